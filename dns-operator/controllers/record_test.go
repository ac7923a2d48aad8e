package controllers_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/dns-operator/controllers"
	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/dns-operator/internal/settings"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

func TestRecordFollowsTheMachines(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.start()
	f.cluster.Spec = clusterv1.ClusterSpec{Paused: new(false)}
	f.create(f.cluster)
	f.addMachine(1, metav1.ConditionUnknown)
	f.reconcile(f.cluster, f.machine(1))
	f.Expect(f.endpoint()).To(BeNil())

	f.edit(f.cluster, func() {
		f.cluster.Spec.ControlPlaneEndpoint = clusterv1.APIEndpoint{Host: strings.ToUpper(f.host) + ".", Port: 6443}
	})
	f.expectTargets(1)
	f.expectEvent(`Normal DNSRecordChanged example: machine-1 is in: .* first Machine.* Requested \[192.0.2.1\] for ` + f.host)

	f.setStatus(1, metav1.ConditionTrue, address(1))
	f.addMachine(2, metav1.ConditionUnknown)
	f.expectEvent(`machine-2 is out: it does not serve yet`)
	f.expectTargets(1)
	f.setStatus(2, metav1.ConditionTrue, address(2))
	f.expectTargets(1, 2)

	f.setStatus(1, metav1.ConditionFalse, address(1))
	f.expectTargets(2)
	f.expectEvent(`Warning DNSRecordChanged example: machine-1 is out: Cluster API does not report it healthy`)
	f.Eventually(f.metrics).Should(ContainElements(
		"quintet_dns_records 1", "quintet_dns_addresses 1",
		"quintet_dns_machine_not_serving example false machine-1 Failed 1",
		"quintet_dns_machines true Serving 1",
	))

	f.setStatus(2, metav1.ConditionUnknown, address(2))
	f.expectEvent(`machine-2 is in: its health is unknown`)
	f.remove(f.machine(1))
	f.remove(f.machine(2))
	f.expectEvent(`Warning DNSRecordChanged example: .*machine-2 is in: no Machine is known to serve`)
	f.expectTargets(2)
}

// metrics returns each series as its name, its label values without the namespace, and its value.
func (f *fixture) metrics() []string {
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(f.reconciler.Metrics())
	families, err := registry.Gather()
	f.Expect(err).NotTo(HaveOccurred())
	var lines []string
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			line := family.GetName()
			for _, label := range metric.GetLabel() {
				if label.GetName() != "cluster_namespace" {
					line += " " + label.GetValue()
				}
			}
			lines = append(lines, fmt.Sprint(line, " ", metric.GetGauge().GetValue()+metric.GetCounter().GetValue()))
		}
	}
	return lines
}

func TestOnlyTheClustersOwnControlPlaneCounts(t *testing.T) {
	f := running(t)
	worker, stranger := f.newMachine(3), f.newMachine(4)
	delete(worker.Labels, clusterv1.MachineControlPlaneLabel)
	stranger.Spec.ClusterName = "other"
	f.create(worker)
	f.create(stranger)
	for n, value := range map[int]string{5: "true", 6: "false"} {
		machine := f.newMachine(n)
		machine.Labels[clusterv1.MachineControlPlaneLabel] = value
		f.create(machine)
	}
	for n := 3; n <= 6; n++ {
		f.setStatus(n, metav1.ConditionTrue, address(n))
	}
	f.expectTargets(1, 2, 5, 6)
	f.Expect(f.cache.Get(f.ctx(), client.ObjectKeyFromObject(worker), worker)).To(MatchError(ContainSubstring("not found")))
	f.Expect(f.reconciler.MachineToEndpointMapFunc(f.ctx(), f.machine(3))).To(BeEmpty())
}

func TestAnnotationsShapeTheRecord(t *testing.T) {
	f := running(t, "--labels=dns=public", "--domain-filter=Example.Test.")
	f.setStatus(1, metav1.ConditionTrue, "172.17.0.1", "2001:0DB8::0001", address(1))
	f.annotate("exclude-cidrs", "172.17.0.0/16")
	f.annotate("ttl", "5")
	f.annotate("labels", "team=a")
	f.annotate("provider-specific", "cloudflare-proxied=false")
	f.annotate("extra-names", "b."+f.host+", outside.example.com")

	var want []externaldns.Endpoint
	for _, name := range []string{f.host, "b." + f.host} {
		properties := []externaldns.Property{{Name: "cloudflare-proxied", Value: "false"}}
		want = append(want,
			externaldns.Endpoint{DNSName: name, RecordType: "A", RecordTTL: 5, Targets: []string{address(1), address(2)}, ProviderSpecific: properties},
			externaldns.Endpoint{DNSName: name, RecordType: "AAAA", RecordTTL: 5, Targets: []string{"2001:db8::1"}, ProviderSpecific: properties})
	}
	f.Eventually(f.entries).Should(Equal(want))
	f.Expect(f.endpoint().Labels).To(Equal(map[string]string{"dns": "public", "team": "a", apply.ManagedByLabel: controllers.Name}))
	f.expectEvent(`DNSInvalidAnnotation .* outside.example.com is outside --domain-filter`)
	f.awaitCache(f.endpoint())
	operatortest.ExpectSilentReconcile(t, f.writes, f.reconciler, f.cluster)

	f.annotate("address-types", "InternalIP")
	f.Eventually(f.entries).Should(HaveEach(HaveField("Targets", ConsistOf("10.0.0.1", "10.0.0.2"))))
}

func TestBadValuesNeverCostTheRecord(t *testing.T) {
	f := running(t)
	f.setStatus(1, metav1.ConditionTrue, "192.0.2.999", address(1))
	f.expectEvent(`Warning DNSInvalidAddress example: Machine machine-1: "192.0.2.999"`)
	f.annotate("ttl", "soon")
	f.annotate("extra-names", strings.Repeat("bad..name"+strings.Repeat("é", 60)+",", 50))
	f.expectEvent(`Warning DNSInvalidAnnotation example: dns.quintet.dev/extra-names: "bad..name`)
	f.Eventually(f.metrics).Should(ContainElement("quintet_dns_problem example DNSInvalidAnnotation 1"))
	f.expectTargets(1, 2)

	f.annotate("ttl", "10m")
	f.expectEvent(`Warning DNSTTLTooLong`)
	f.annotate("ttl", "30")

	f.annotate("cidrs", "192.0.2.0/33")
	f.awaitCache(f.cluster)
	f.setStatus(1, metav1.ConditionTrue, "172.17.0.1", address(1))
	f.reconcile(f.machine(1))
	f.expectTargets(1, 2)

	f.annotate("cidrs", "198.51.100.0/24")
	f.expectEvent(`Warning DNSNoAddress example: Machine machine-1 has no usable address of type \[ExternalIP\]`)
	f.expectTargets(1, 2)
}

func TestHostsThatGetNoRecord(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.cluster.Spec.ControlPlaneEndpoint.Host = "192.0.2.100"
	f.populate()
	f.start("--domain-filter=example.test")
	for _, host := range []string{"192.0.2.100", "2001:db8::1", "lb.example.com", "notexample.test", "bad..example.test"} {
		f.edit(f.cluster, func() { f.cluster.Spec.ControlPlaneEndpoint.Host = host })
		f.reconcile(f.cluster)
		f.Expect(f.endpoint()).To(BeNil(), host)
		f.Expect(f.machine(1).Annotations).To(BeEmpty(), host)
	}
	f.expectEvent(`Warning DNSInvalidHost example: spec.controlPlaneEndpoint.host`)
}

func TestMetadataIsCopiedByAllowListOnly(t *testing.T) {
	f := running(t, "--copy-labels=team,example.com/*", "--copy-annotations=*")
	endpoint := f.endpoint()
	f.edit(endpoint, func() { endpoint.Labels["added-by"] = "another" })
	f.edit(f.cluster, func() {
		f.cluster.Labels["team"], f.cluster.Labels["example.com/x"], f.cluster.Labels["app.kubernetes.io/instance"] = "a", "", "argo"
		f.cluster.Annotations = map[string]string{"note": "n", corev1.LastAppliedConfigAnnotation: "{}", settings.Prefix + "ttl": "30"}
	})
	f.Eventually(f.endpoint).Should(HaveField("Labels",
		Equal(map[string]string{"team": "a", "example.com/x": "", "added-by": "another", apply.ManagedByLabel: controllers.Name})))
	f.Expect(f.endpoint().Annotations).To(And(HaveLen(2), HaveKey("note"), HaveKey(record.StateAnnotation)))

	f.edit(f.cluster, func() { delete(f.cluster.Labels, "team"); delete(f.cluster.Annotations, "note") })
	f.Eventually(f.endpoint).Should(And(HaveField("Labels", And(HaveLen(3), HaveKey("added-by"))), HaveField("Annotations", HaveLen(1))))
}

func TestDriftIsRepaired(t *testing.T) {
	f := running(t)
	for _, drift := range []func(*externaldns.DNSEndpoint){
		func(e *externaldns.DNSEndpoint) { e.Spec.Endpoints[0].Targets = []string{"203.0.113.1"} },
		func(e *externaldns.DNSEndpoint) { e.Spec.Endpoints[0].SetIdentifier = "x" },
		func(e *externaldns.DNSEndpoint) { e.Spec.Endpoints = nil },
		func(e *externaldns.DNSEndpoint) { e.Annotations[record.StateAnnotation] = "damaged" },
	} {
		endpoint := f.endpoint()
		f.edit(endpoint, func() { drift(endpoint) })
		f.expectTargets(1, 2)
	}
	f.Eventually(f.endpoint).Should(HaveField("Annotations", HaveKeyWithValue(record.StateAnnotation, ContainSubstring("machine-2"))))
	f.delete(f.endpoint())
	f.expectTargets(1, 2)

	machine := f.machine(1)
	f.edit(machine, func() { machine.Annotations = nil })
	f.expectHook(1, true)
}

func TestEachWriteIsMadeOnceAndARestartMakesNone(t *testing.T) {
	f := running(t)
	f.expectEvent("DNSRecordChanged")
	f.reconcile(f.endpoint(), f.machine(1), f.machine(2))
	f.stop()
	f.Expect(f.writes.All()).To(ConsistOf(HaveSuffix("/dnsendpoints"), HaveSuffix("/machine-1"), HaveSuffix("/machine-2"), HaveSuffix("/events")))

	f.start()
	f.reconcile()
	f.stop()
	f.Expect(f.writes.All()).To(BeEmpty())
}

func TestProbesTakeADeadMachineOutAndBackIn(t *testing.T) {
	t.Parallel()
	apiServer := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Connection", "close") }))
	t.Cleanup(apiServer.Close)
	var dead atomic.Value // The start of the addresses that refuse connections.
	dead.Store("none")
	f := newFixture(t)
	f.dial = func(ctx context.Context, network, target string) (net.Conn, error) {
		if strings.HasPrefix(target, dead.Load().(string)) || !strings.HasSuffix(target, ":6443") {
			return nil, errors.New("connection refused")
		}
		return new(net.Dialer).DialContext(ctx, network, apiServer.Listener.Addr().String())
	}
	f.cluster.Annotations[settings.Prefix+"probe"] = "true"
	f.populate()
	f.start("--probe-interval=300ms")
	f.expectTargets(1, 2)

	dead.Store(address(1))
	f.expectTargets(2)
	f.expectEvent(`Warning DNSRecordChanged example: machine-1 is out: it fails the probes`)
	dead.Store("none")
	f.expectTargets(1, 2)

	dead.Store(address(2))
	f.expectTargets(1)
	dead.Store("")
	f.expectEvent(`Warning DNSProbesFailing`)
	f.expectTargets(1, 2)
}

func TestEqualDNSEndpoints(t *testing.T) {
	g := NewWithT(t)
	a := &externaldns.DNSEndpoint{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"a": ""}},
		Spec: externaldns.Spec{Endpoints: []externaldns.Endpoint{
			{DNSName: "a.test", RecordType: "AAAA", Targets: []string{"2001:db8::1"}},
			{DNSName: "a.test", RecordType: "A", Targets: []string{address(2), address(1)}},
		}},
	}
	b := a.DeepCopy()
	b.Annotations, b.ResourceVersion, b.Status.ObservedGeneration = map[string]string{}, "2", 2
	slices.Reverse(b.Spec.Endpoints)
	slices.Reverse(b.Spec.Endpoints[0].Targets)
	g.Expect(controllers.EqualDNSEndpoints(a, b)).To(BeTrue())
	g.Expect(a.Spec.Endpoints[1].Targets).To(Equal([]string{address(2), address(1)}))
	g.Expect(controllers.EqualDNSEndpoints(a, nil)).To(BeFalse())

	for i, change := range []func(*externaldns.DNSEndpoint){
		func(e *externaldns.DNSEndpoint) { e.Labels = map[string]string{"b": ""} },
		func(e *externaldns.DNSEndpoint) { e.Annotations = map[string]string{"b": ""} },
		func(e *externaldns.DNSEndpoint) { e.Spec.Endpoints = e.Spec.Endpoints[:1] },
		func(e *externaldns.DNSEndpoint) { e.Spec.Endpoints[0].RecordTTL = 1 },
		func(e *externaldns.DNSEndpoint) { e.Spec.Endpoints[0].SetIdentifier = "x" },
		func(e *externaldns.DNSEndpoint) {
			e.Spec.Endpoints[0].ProviderSpecific = []externaldns.Property{{Name: "x"}}
		},
	} {
		changed := a.DeepCopy()
		change(changed)
		g.Expect(controllers.EqualDNSEndpoints(a, changed)).To(BeFalse(), "change %d", i)
	}
}
