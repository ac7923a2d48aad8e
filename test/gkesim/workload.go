package gkesim

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"reflect"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apply "k8s.io/client-go/applyconfigurations/core/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

// clusterLabel tells the Nodes of different clusters apart in the API server that they share.
const clusterLabel = "gkesim.quintet.dev/cluster"

// workload is the real API server behind every cluster's endpoint.
type workload struct {
	nodes   coreclient.NodeInterface
	proxy   *httputil.ReverseProxy
	changed chan struct{}
	// applied is what the API server has been told, by Node name. Only keepNodes uses it.
	applied map[string]*apply.NodeApplyConfiguration
}

func newWorkload(config *rest.Config) (*workload, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	client, clientErr := coreclient.NewForConfig(config)
	transport, transportErr := rest.TransportFor(config)
	target, _, urlErr := rest.DefaultServerUrlFor(config)
	if err := errors.Join(clientErr, transportErr, urlErr); err != nil {
		return nil, fmt.Errorf("connect to the workload API server: %w", err)
	}
	return &workload{
		nodes:   client.Nodes(),
		changed: make(chan struct{}, 1),
		applied: map[string]*apply.NodeApplyConfiguration{},
		proxy: &httputil.ReverseProxy{
			Transport:     transport,
			FlushInterval: -1,
			ErrorLog:      quietLog(),
			Rewrite: func(r *httputil.ProxyRequest) {
				r.SetURL(target)
				r.Out.Header.Del("Authorization")
			},
		},
	}, nil
}

// openEndpoint gives a cluster a certificate authority and an address, and serves it if there is an
// API server to stand behind it.
func (s *Simulator) openEndpoint(c *cluster) error {
	ca, err := newAuthority()
	if err != nil {
		return err
	}
	c.state.MasterAuth = &pb.MasterAuth{
		ClusterCaCertificate:    base64.StdEncoding.EncodeToString(ca.pem),
		ClientCertificateConfig: &pb.ClientCertificateConfig{},
	}
	s.lastEndpoint = s.lastEndpoint.Next()
	c.address = s.lastEndpoint.String()
	if s.workload == nil {
		return nil
	}

	handler, addresses := s.endpointHandler(nodeLabel(c)), s.options.EndpointRange
	switch {
	case addresses.Contains(s.lastEndpoint):
		c.endpoint, err = serve(netip.AddrPortFrom(s.lastEndpoint, 443).String(), ca, handler)
	case addresses.IsValid():
		err = fmt.Errorf("no address is left in %s", addresses)
	default:
		if c.endpoint, err = serve(anyLoopbackPort, ca, handler); err == nil {
			c.address = c.endpoint.Addr
		}
	}
	return err
}

func (c *cluster) closeEndpoint() {
	if c.endpoint != nil {
		_ = c.endpoint.Close()
	}
}

func nodeLabel(c *cluster) string { return c.state.GetId()[:16] }

// endpointHandler admits Google access tokens, as a GKE control plane does, and lists only the
// cluster's own Nodes.
func (s *Simulator) endpointHandler(cluster string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, ok := s.Principal(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")); !ok {
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
			return
		}
		if r.URL.Path == "/api/v1/nodes" {
			query := r.URL.Query()
			query.Set("labelSelector", strings.TrimPrefix(query.Get("labelSelector")+","+clusterLabel+"="+cluster, ","))
			r.URL.RawQuery = query.Encode()
		}
		s.workload.proxy.ServeHTTP(w, r)
	})
}

func (w *workload) notify() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// keepNodes stands in for the kubelets: it registers a Ready Node for every instance.
func (s *Simulator) keepNodes(ctx context.Context) {
	var retry <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.workload.changed:
		case <-retry:
		}
		if err := s.workload.sync(ctx, s.wantedNodes()); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "Cannot register Nodes", "error", err)
			retry = time.After(time.Second)
		}
	}
}

func (w *workload) sync(ctx context.Context, wanted map[string]*apply.NodeApplyConfiguration) error {
	options := metav1.ApplyOptions{FieldManager: "gkesim", Force: true}
	for name, node := range wanted {
		if reflect.DeepEqual(node, w.applied[name]) {
			continue
		}
		if _, err := w.nodes.Apply(ctx, node, options); err != nil {
			return err
		}
		if _, err := w.nodes.ApplyStatus(ctx, node, options); err != nil {
			return err
		}
		w.applied[name] = node
	}
	for name := range w.applied {
		if wanted[name] != nil {
			continue
		}
		if err := w.nodes.Delete(ctx, name, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
			return err
		}
		delete(w.applied, name)
	}
	return nil
}

func (s *Simulator) wantedNodes() map[string]*apply.NodeApplyConfiguration {
	s.mu.Lock()
	defer s.mu.Unlock()
	nodes := map[string]*apply.NodeApplyConfiguration{}
	for _, p := range s.projects {
		for _, c := range p.clusters {
			for _, g := range c.groups {
				for _, instance := range g.instances {
					nodes[instance] = g.node(instance)
				}
			}
		}
	}
	return nodes
}

var taintEffects = map[pb.NodeTaint_Effect]corev1.TaintEffect{
	pb.NodeTaint_NO_SCHEDULE:        corev1.TaintEffectNoSchedule,
	pb.NodeTaint_PREFER_NO_SCHEDULE: corev1.TaintEffectPreferNoSchedule,
	pb.NodeTaint_NO_EXECUTE:         corev1.TaintEffectNoExecute,
}

func (g *instanceGroup) node(instance string) *apply.NodeApplyConfiguration {
	pool := findPool(g.cluster.state, g.pool)
	spec := apply.NodeSpec().WithProviderID(g.providerID(instance))
	for _, t := range pool.GetConfig().GetTaints() {
		spec.WithTaints(apply.Taint().WithKey(t.GetKey()).WithValue(t.GetValue()).WithEffect(taintEffects[t.GetEffect()]))
	}
	return apply.Node(instance).
		WithLabels(pool.GetConfig().GetLabels()).
		WithLabels(map[string]string{
			clusterLabel:                    nodeLabel(g.cluster),
			"cloud.google.com/gke-nodepool": g.pool,
			corev1.LabelTopologyZone:        g.zone,
			corev1.LabelInstanceTypeStable:  pool.GetConfig().GetMachineType(),
		}).
		WithSpec(spec).
		WithStatus(apply.NodeStatus().
			WithNodeInfo(apply.NodeSystemInfo().WithKubeletVersion("v" + pool.GetVersion())).
			WithConditions(apply.NodeCondition().
				WithType(corev1.NodeReady).WithStatus(corev1.ConditionTrue).WithReason("KubeletReady")))
}
