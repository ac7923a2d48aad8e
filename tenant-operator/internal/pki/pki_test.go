package pki

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/cert"
	"pgregory.net/rapid"
)

var now = time.Now()

func newCA(g Gomega) *CA {
	pair, err := NewCA("test", now)
	g.Expect(err).NotTo(HaveOccurred())
	ca, err := ParseCA(pair)
	g.Expect(err).NotTo(HaveOccurred())
	return ca
}

func TestACertificateMatchesItsDescriptionHoweverHostsAreSpelled(t *testing.T) {
	ca := newCA(NewWithT(t))
	host := rapid.OneOf(
		rapid.StringMatching(`(\*\.)?[a-zA-Z]{1,5}(\.[a-zA-Z]{1,5}){0,2}`),
		rapid.SampledFrom([]string{"10.0.0.1", "::ffff:10.0.0.1", "FD00:0:0::1", "fd00::1"}))
	rapid.Check(t, func(t *rapid.T) {
		leaf := Leaf{CommonName: "server", Hosts: rapid.SliceOf(host).Draw(t, "hosts")}
		pair, err := ca.Issue(leaf, now)
		slices.Reverse(leaf.Hosts)
		if err != nil || !ca.Good(pair, leaf, now) {
			t.Fatalf("it would be issued again and again: %v", err)
		}
	})
}

func TestACertificateIsReplacedWhenItNoLongerFits(t *testing.T) {
	g := NewWithT(t)
	ca, leaf := newCA(g), Leaf{CommonName: "server", Hosts: []string{"a", "b"}}
	pair, err := ca.Issue(leaf, now)
	g.Expect(err).NotTo(HaveOccurred())
	const day = 24 * time.Hour

	g.Expect(ca.Ensure(pair, leaf, now.Add(240*day))).To(Equal(pair))
	g.Expect(ca.Good(pair, leaf, now.Add(245*day))).To(BeFalse(), "two thirds of its life are over")
	g.Expect(newCA(g).Good(pair, leaf, now)).To(BeFalse(), "another CA of the same name")
	g.Expect(ca.Good(pair, Leaf{CommonName: "server", Hosts: []string{"a"}}, now)).To(BeFalse(), "a host was removed")
	g.Expect(ca.Good(pair, Leaf{CommonName: "other", Hosts: leaf.Hosts}, now)).To(BeFalse(), "another name")
	g.Expect(ca.Good(Pair{Cert: pair.Cert, Key: ca.Key}, leaf, now)).To(BeFalse(), "another key")
	g.Expect(ca.Issue(leaf, now.Add(caLifetime+day))).Error().To(MatchError(ContainSubstring("expired")))

	parsed, err := cert.ParseCertsPEM(pair.Cert)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(parsed[0].PublicKeyAlgorithm).To(Equal(x509.ECDSA))
	g.Expect(parsed[0].SerialNumber.BitLen()).To(BeNumerically(">", 64))
	g.Expect(ParseCA(pair)).Error().To(MatchError(ContainSubstring("not a CA")))
}

func TestACAsKeyMayBeInAnyCommonForm(t *testing.T) {
	g := NewWithT(t)
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	g.Expect(err).NotTo(HaveOccurred())
	rsaCA, err := cert.NewSelfSignedCACert(cert.Config{CommonName: "rsa"}, key)
	g.Expect(err).NotTo(HaveOccurred())
	encode := func(kind string, der []byte) []byte { return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}) }
	pkcs8 := func(key any) []byte {
		der, err := x509.MarshalPKCS8PrivateKey(key)
		g.Expect(err).NotTo(HaveOccurred())
		return encode("PRIVATE KEY", der)
	}
	ec, rsaCert := newCA(g), encode("CERTIFICATE", rsaCA.Raw)
	for name, pair := range map[string]Pair{
		"RSA in PKCS #1": {rsaCert, encode("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))},
		"RSA in PKCS #8": {rsaCert, pkcs8(key)},
		"EC in SEC 1":    ec.Pair,
		"EC in PKCS #8":  {ec.Cert, pkcs8(ec.signer)},
	} {
		ca, err := ParseCA(pair)
		g.Expect(err).NotTo(HaveOccurred(), name)
		g.Expect(ca.Issue(Leaf{CommonName: "client"}, now)).Error().NotTo(HaveOccurred(), name)
	}
}
