package operatortest

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Writes records the requests of a client that could change something.
type Writes struct {
	mu       sync.Mutex
	requests []string
}

// RecordWrites returns a copy of cfg whose writes are recorded.
func RecordWrites(cfg *rest.Config) (*rest.Config, *Writes) {
	writes := &Writes{}
	cfg = rest.CopyConfig(cfg)
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper { return recorder{next: next, writes: writes} })
	return cfg, writes
}

// All returns the writes so far, each as "METHOD path".
func (w *Writes) All() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requests)
}

// ExpectSilentReconcile reconciles a settled object once more, and fails the test if that errs or
// writes. The reconciler's clients must come from RecordWrites, and serve no other test meanwhile.
// Events do not count, because those of earlier passes may still be on their way.
func ExpectSilentReconcile(t testing.TB, writes *Writes, r reconcile.Reconciler, obj client.Object) {
	t.Helper()
	earlier := len(writes.All())
	if _, err := r.Reconcile(t.Context(), reconcile.Request{NamespacedName: client.ObjectKeyFromObject(obj)}); err != nil {
		t.Errorf("reconciling the settled %s: %v", obj.GetName(), err)
	}
	made := slices.DeleteFunc(writes.All()[earlier:], func(request string) bool { return strings.Contains(request, " /apis/events.k8s.io/") })
	if len(made) > 0 {
		t.Errorf("reconciling the settled %s wrote:\n%s", obj.GetName(), strings.Join(made, "\n"))
	}
}

type recorder struct {
	next   http.RoundTripper
	writes *Writes
}

func (r recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		r.writes.mu.Lock()
		r.writes.requests = append(r.writes.requests, request.Method+" "+request.URL.Path)
		r.writes.mu.Unlock()
	}
	return r.next.RoundTrip(request)
}
