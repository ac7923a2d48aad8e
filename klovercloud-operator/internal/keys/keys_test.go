package keys_test

import (
	"crypto/x509"
	"encoding/pem"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quintet-operators/quintet/klovercloud-operator/internal/keys"
)

var testRing = sync.OnceValue(func() keys.Ring {
	ring, err := keys.Ring{}.Rotate(0, 0)
	if err != nil {
		panic(err)
	}
	return ring
})

func TestKeysAreInTheOnlyEncodingThatThePlatformReads(t *testing.T) {
	g := NewWithT(t)
	private, _ := pem.Decode([]byte(testRing().User.PrivatePEM()))
	public, _ := pem.Decode([]byte(testRing().User.PublicPEM()))
	g.Expect(private.Type).To(Equal("RSA PRIVATE KEY"))
	g.Expect(public.Type).To(Equal("RSA PUBLIC KEY"))
	key, err := x509.ParsePKCS1PrivateKey(private.Bytes)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(x509.ParsePKCS1PublicKey(public.Bytes)).To(Equal(&key.PublicKey))
}

func TestAKeyThatAUserSavedAsPKCS8WithCRLFIsConverted(t *testing.T) {
	g := NewWithT(t)
	data := testRing().Data()
	key, err := jwt.ParseRSAPrivateKeyFromPEM(data["user.key"])
	g.Expect(err).NotTo(HaveOccurred())
	der, err := x509.MarshalPKCS8PrivateKey(key)
	g.Expect(err).NotTo(HaveOccurred())
	data["user.key"] = []byte(strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})), "\n", "\r\n"))

	parsed, err := keys.Parse(data)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(parsed.Data()).To(Equal(testRing().Data()))
}

func TestADamagedRingIsRefused(t *testing.T) {
	for message, damage := range map[string]func(map[string][]byte){
		"user.key is not":       func(data map[string][]byte) { delete(data, "user.key") },
		"agent.rotation is not": func(data map[string][]byte) { data["agent.rotation"] = []byte("x") },
		"are the same":          func(data map[string][]byte) { data["agent.key"] = data["user.key"] },
	} {
		data := testRing().Data()
		damage(data)
		NewWithT(t).Expect(keys.Parse(data)).Error().To(MatchError(ContainSubstring(message)))
	}
}

func TestATokenHasTheClaimsOfAnAgentAndIsAlwaysTheSame(t *testing.T) {
	g := NewWithT(t)
	ring, term := testRing(), keys.Term{Start: time.Unix(1_000_000, 0), Lifetime: time.Hour}
	token, err := ring.Agent.Mint("edge", term)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(ring.Agent.Mint("edge", term)).To(Equal(token))
	g.Expect(keys.ParseToken(token.Text)).To(Equal(token))
	g.Expect(ring.Agent.Signed(token)).To(BeTrue())
	g.Expect(ring.User.Signed(token)).To(BeFalse())

	claims := jwt.MapClaims{}
	parsed, _, err := jwt.NewParser().ParseUnverified(token.Text, claims)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(parsed.Method.Alg()).To(Equal("RS512"))
	g.Expect(claims).To(Equal(jwt.MapClaims{"iat": 999_400.0, "exp": 1_003_600.0, "data": map[string]any{"name": "edge"}}))
}

func TestTheCurrentTokenAlwaysHasHalfOfItsLifeLeft(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		origin := time.Unix(1_700_000_000, 0)
		lifetime := time.Duration(rapid.IntRange(1, 3650).Draw(t, "days")) * 24 * time.Hour
		now := origin.Add(time.Duration(rapid.Int64Range(-600, 1e9).Draw(t, "seconds")) * time.Second)
		term := keys.CurrentTerm(origin, now, lifetime)

		g.Expect(term.Start.Add(lifetime).Sub(now)).To(BeNumerically(">", lifetime/2))
		g.Expect(term.Renewal()).To(BeTemporally(">", now))
		g.Expect(keys.CurrentTerm(origin, term.Renewal().Add(-time.Second), lifetime)).To(Equal(term))
		g.Expect(keys.CurrentTerm(origin, term.Renewal(), lifetime).Start).To(Equal(term.Renewal()))
	})
}
