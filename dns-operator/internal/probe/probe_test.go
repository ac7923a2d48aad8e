package probe

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/dns-operator/internal/record"
)

func TestVerdictChangesOnlyAfterThreeResultsInARow(t *testing.T) {
	const results, want = "++-+++--+---++-+++", "?????UUUUUUDDDDDDU"
	var h hysteresis
	var verdicts strings.Builder
	for _, result := range results {
		before := h.verdict
		changed := h.add(result == '+')
		NewWithT(t).Expect(changed).To(Equal(h.verdict != before))
		verdicts.WriteByte("?UD"[h.verdict])
	}
	NewWithT(t).Expect(verdicts.String()).To(Equal(want))
}

func TestWhatCountsAsReady(t *testing.T) {
	serve := func(handler http.HandlerFunc) netip.AddrPort {
		server := httptest.NewTLSServer(handler)
		t.Cleanup(server.Close)
		return netip.MustParseAddrPort(server.Listener.Addr().String())
	}
	answer := func(code int) netip.AddrPort {
		return serve(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/readyz" || r.TLS.ServerName != "api.example.test" {
				t.Errorf("unexpected request for %s at %s", r.URL, r.TLS.ServerName)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(code)
		})
	}
	targets := map[string]Target{}
	for name, addresses := range map[string][]netip.AddrPort{
		"ready":        {answer(http.StatusOK)},
		"no anonymous": {answer(http.StatusUnauthorized)},
		"redirect":     {answer(http.StatusFound)},
		"one family":   {answer(http.StatusInternalServerError), answer(http.StatusOK)},
		"not ready":    {answer(http.StatusInternalServerError)},
		"silent":       {serve(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })},
	} {
		targets[name] = Target{ServerName: "api.example.test", Addresses: addresses}
	}

	g := NewWithT(t)
	cluster := types.NamespacedName{Name: "example"}
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	defer queue.ShutDown()
	prober := New(300*time.Millisecond, nil)
	g.Expect(prober.Start(t.Context(), queue)).To(Succeed())
	prober.Watch(cluster, targets)
	verdicts := func() map[string]record.Health {
		prober.Watch(cluster, targets) // As each reconcile does. It must not start the count again.
		return prober.Verdicts(cluster)
	}
	g.Eventually(verdicts, 2*time.Minute).Should(Equal(map[string]record.Health{
		"ready": record.Up, "no anonymous": record.Up, "redirect": record.Up, "one family": record.Up, "not ready": record.Down, "silent": record.Down,
	}))
	g.Eventually(queue.Len, 2*time.Minute).Should(Equal(1))
	prober.Watch(cluster, nil)
	g.Expect(prober.clusters).To(BeEmpty())
}
