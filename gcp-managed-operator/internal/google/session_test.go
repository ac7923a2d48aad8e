package google

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

func TestATokenIsRenewedAtHalfLifeAndOutlivesAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		var (
			issued int
			outage error
		)
		cache := tokenCache{issue: func(context.Context) (Token, error) {
			issued++
			return Token{Value: strconv.Itoa(issued), Expiry: time.Now().Add(time.Hour)}, outage
		}}
		after := func(delay time.Duration) (string, error) {
			time.Sleep(delay) // The bubble's clock is not real.
			token, err := cache.get(t.Context())
			return token.Value, err
		}
		g.Expect(after(0)).To(Equal("1"))
		g.Expect(after(29 * time.Minute)).To(Equal("1"))
		g.Expect(after(2 * time.Minute)).To(Equal("2"))
		outage = errors.New("down")
		g.Expect(after(45 * time.Minute)).To(Equal("2"))
		g.Expect(after(20 * time.Minute)).Error().To(MatchError(ErrNoToken))
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	g := NewWithT(t)
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect))
	defer server.Close()
	reply, err := httpClient(server.Client().Transport).Get(server.URL)
	g.Expect(err).NotTo(HaveOccurred())
	defer reply.Body.Close()
	g.Expect(reply.StatusCode).To(Equal(http.StatusTemporaryRedirect))
}
