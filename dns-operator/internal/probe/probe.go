// Package probe asks API servers directly whether they are ready.
package probe

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/dns-operator/internal/record"
)

// How many results in a row change a verdict.
const (
	failuresToFall  = 3
	successesToRise = 3
)

// Target is the API server of one Machine.
type Target struct {
	// ServerName is sent in the TLS handshake, as the Cluster's clients send it.
	ServerName string
	// Addresses are tried in order. One answer is enough, since the operator may lack one IP family.
	Addresses []netip.AddrPort
}

// DialFunc opens a connection.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// Prober probes the Machines of many Clusters. It is a source of requests for a controller.
type Prober struct {
	ctx      context.Context
	stop     context.CancelFunc
	interval time.Duration
	dial     DialFunc
	changed  chan types.NamespacedName

	mu       sync.Mutex
	clusters map[types.NamespacedName]map[string]*watch
}

type watch struct {
	Target
	stop   context.CancelFunc
	health record.Health
}

// New returns a Prober whose probes may each take up to interval. A nil dial uses the network.
func New(interval time.Duration, dial DialFunc) *Prober {
	if dial == nil {
		// The transport lets a dial outlive its request, so the dial needs a limit of its own.
		dial = (&net.Dialer{Timeout: interval}).DialContext
	}
	p := &Prober{interval: interval, dial: dial, changed: make(chan types.NamespacedName), clusters: map[types.NamespacedName]map[string]*watch{}}
	p.ctx, p.stop = context.WithCancel(context.Background())
	return p
}

// Start queues a Cluster after each new verdict on one of its Machines. All probes end with ctx.
func (p *Prober) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	go func() {
		defer p.stop()
		for {
			select {
			case cluster := <-p.changed:
				queue.Add(reconcile.Request{NamespacedName: cluster})
			case <-ctx.Done():
				return
			}
		}
	}()
	return nil
}

// String names the source in the controller's log.
func (*Prober) String() string { return "API server probes" }

// Watch replaces a Cluster's targets, which are keyed by Machine name. Unchanged ones keep their verdict.
func (p *Prober) Watch(cluster types.NamespacedName, targets map[string]Target) {
	p.mu.Lock()
	defer p.mu.Unlock()
	watches := map[string]*watch{}
	for machine, w := range p.clusters[cluster] {
		if target := targets[machine]; target.ServerName == w.ServerName && slices.Equal(target.Addresses, w.Addresses) {
			watches[machine] = w
		} else {
			w.stop()
		}
	}
	for machine, target := range targets {
		if watches[machine] == nil {
			ctx, stop := context.WithCancel(p.ctx)
			watches[machine] = &watch{Target: target, stop: stop}
			go p.run(ctx, cluster, watches[machine])
		}
	}
	if p.clusters[cluster] = watches; len(watches) == 0 {
		delete(p.clusters, cluster)
	}
}

// Verdicts returns the health of each of a Cluster's targets.
func (p *Prober) Verdicts(cluster types.NamespacedName) map[string]record.Health {
	p.mu.Lock()
	defer p.mu.Unlock()
	verdicts := map[string]record.Health{}
	for machine, w := range p.clusters[cluster] {
		verdicts[machine] = w.health
	}
	return verdicts
}

func (p *Prober) run(ctx context.Context, cluster types.NamespacedName, w *watch) {
	transport := &http.Transport{
		DialContext: p.dial,
		// Verifying would take read access to every Cluster's CA Secret, which holds its key too.
		// Nothing is sent that needs protection, and only the status code is read.
		TLSClientConfig:     &tls.Config{ServerName: w.ServerName, InsecureSkipVerify: true},
		TLSHandshakeTimeout: p.interval,
	}
	defer transport.CloseIdleConnections()

	var results hysteresis
	wait.JitterUntilWithContext(ctx, func(ctx context.Context) {
		ready := slices.ContainsFunc(w.Addresses, func(address netip.AddrPort) bool { return p.ready(ctx, transport, address) })
		if results.add(ready) && ctx.Err() == nil {
			p.mu.Lock()
			w.health = results.verdict
			p.mu.Unlock()
			select {
			case p.changed <- cluster:
			case <-ctx.Done():
			}
		}
	}, p.interval, 0.1, false)
}

func (p *Prober) ready(ctx context.Context, transport *http.Transport, address netip.AddrPort) bool {
	ctx, cancel := context.WithTimeout(ctx, p.interval)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+address.String()+"/readyz", nil)
	if err != nil {
		return false
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10) // A drained connection is used again.
	// A server that refuses anonymous requests, or is busy, is still there.
	return response.StatusCode < http.StatusInternalServerError
}

type hysteresis struct {
	verdict             record.Health
	successes, failures int
}

// add takes one result, and reports whether it changed the verdict.
func (h *hysteresis) add(success bool) bool {
	before := h.verdict
	if success {
		h.successes, h.failures = h.successes+1, 0
	} else {
		h.successes, h.failures = 0, h.failures+1
	}
	switch {
	case h.successes == successesToRise:
		h.verdict = record.Up
	case h.failures == failuresToFall:
		h.verdict = record.Down
	}
	return h.verdict != before
}
