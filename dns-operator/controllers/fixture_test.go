package controllers_test

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/miekg/dns"
	. "github.com/onsi/gomega"
	"github.com/spf13/pflag"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/dns-operator/controllers"
	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/probe"
	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/dns-operator/internal/settings"
	"github.com/quintet-operators/quintet/shared/bootstrap"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

// The CRDs are upstream's. The tests play Cluster API's controllers and external-dns.
var (
	server = operatortest.NewAPIServer(
		operatortest.Tool("manifests", "cluster-api", "crd", "bases", "cluster.x-k8s.io_clusters.yaml"),
		operatortest.Tool("manifests", "cluster-api", "crd", "bases", "cluster.x-k8s.io_machines.yaml"),
		operatortest.Tool("manifests", "external-dns"))
	admin client.Client
)

func TestMain(m *testing.M) {
	operatortest.Main(m, server, func() (err error) {
		scheme := runtime.NewScheme()
		builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, clusterv1.AddToScheme, externaldns.AddToScheme)
		if err := builder.AddToScheme(scheme); err != nil {
			return err
		}
		admin, err = client.New(server.Config, client.Options{Scheme: scheme})
		return err
	})
}

const (
	clusterName = "example"
	shardLabel  = "shard"
)

// fixture is a namespace with one Cluster, and an operator for it.
type fixture struct {
	*WithT
	t       *testing.T
	cluster *clusterv1.Cluster
	host    string
	shard   string
	// allNamespaces lets the operator see other fixtures' objects.
	allNamespaces bool
	dial          probe.DialFunc

	// answer is the address that the name server gives for every name. Without one, no name exists.
	answer  atomic.Pointer[net.IP]
	lookups atomic.Int64
	// failing makes the name server answer SERVFAIL.
	failing atomic.Bool

	reconciler *controllers.ClusterReconciler
	cache      client.Reader
	writes     *operatortest.Writes
	stop       func()
}

func newFixture(t *testing.T) *fixture {
	namespace := operatortest.Namespace(t, admin)
	f := &fixture{WithT: NewWithT(t), t: t, shard: namespace, host: "api." + namespace + ".example.test"}
	f.SetDefaultEventuallyTimeout(operatortest.Patience)
	f.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	f.cluster = &clusterv1.Cluster{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: clusterName, Labels: map[string]string{shardLabel: namespace}, Annotations: map[string]string{}},
		Spec:       clusterv1.ClusterSpec{ControlPlaneEndpoint: clusterv1.APIEndpoint{Host: f.host, Port: 6443}},
	}
	return f
}

// running returns a fixture whose Cluster has two serving Machines in its record.
func running(t *testing.T, flags ...string) *fixture {
	t.Parallel()
	f := newFixture(t)
	f.populate()
	f.start(flags...)
	f.expectTargets(1, 2)
	f.expectHook(1, true)
	f.expectHook(2, true)
	return f
}

func (f *fixture) populate() {
	f.create(f.cluster)
	f.addMachine(1, metav1.ConditionTrue)
	f.addMachine(2, metav1.ConditionTrue)
}

func (f *fixture) start(args ...string) {
	f.reconciler = &controllers.ClusterReconciler{Options: controllers.DefaultOptions(), Dial: f.dial}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.reconciler.AddFlags(flags)
	f.Expect(flags.Parse(append(args, "--nameserver="+f.serveDNS()))).To(Succeed())

	operator := bootstrap.New(controllers.Name, "test")
	operator.MetricsAddress, operator.HealthProbeAddress = "0", "0"
	operator.Setup = f.reconciler.SetupWithManager
	operator.Configure = func(options *manager.Options) error {
		if !f.allNamespaces {
			options.Cache.DefaultFieldSelector = fields.OneTermEqualSelector("metadata.namespace", f.cluster.Namespace)
		}
		return f.reconciler.Configure(options, labels.SelectorFromSet(labels.Set{shardLabel: f.shard}))
	}
	config, writes := operatortest.RecordWrites(server.Config)
	mgr, err := operator.NewManager(f.t.Context(), config)
	f.Expect(err).NotTo(HaveOccurred())

	f.cache, f.writes, f.stop = mgr.GetCache(), writes, operatortest.StartManager(f.t, mgr)
	f.Expect(mgr.GetCache().WaitForCacheSync(f.t.Context())).To(BeTrue())
}

func (f *fixture) serveDNS() string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	f.Expect(err).NotTo(HaveOccurred())
	f.t.Cleanup(func() { _ = conn.Close() })
	go dns.ActivateAndServe(nil, conn, dns.HandlerFunc(func(w dns.ResponseWriter, request *dns.Msg) { //nolint:errcheck // It ends with conn.
		reply, question := new(dns.Msg).SetReply(request), request.Question[0]
		reply.Authoritative = true
		if answer := f.answer.Load(); f.failing.Load() {
			reply.Rcode = dns.RcodeServerFailure
		} else if answer == nil {
			reply.Rcode = dns.RcodeNameError
		} else if question.Qtype == dns.TypeA {
			reply.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: question.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: *answer}}
			f.lookups.Add(1)
		}
		_ = w.WriteMsg(reply)
	}))
	return conn.LocalAddr().String()
}

func (f *fixture) ctx() context.Context { return f.t.Context() }

func (f *fixture) create(object client.Object) {
	f.t.Helper()
	f.Expect(admin.Create(f.ctx(), object)).To(Succeed())
}

func (f *fixture) delete(object client.Object) {
	f.t.Helper()
	f.Expect(admin.Delete(f.ctx(), object)).To(Succeed())
}

// edit reads object, changes it and patches it.
func (f *fixture) edit(object client.Object, change func()) {
	f.t.Helper()
	f.Expect(admin.Get(f.ctx(), client.ObjectKeyFromObject(object), object)).To(Succeed())
	before := object.DeepCopyObject().(client.Object)
	change()
	f.Expect(admin.Patch(f.ctx(), object, client.MergeFrom(before))).To(Succeed())
}

func (f *fixture) annotate(name, value string) {
	f.edit(f.cluster, func() { metav1.SetMetaDataAnnotation(&f.cluster.ObjectMeta, settings.Prefix+name, value) })
}

func (f *fixture) pause(paused bool) {
	f.edit(f.cluster, func() { f.cluster.Spec.Paused = &paused })
	f.awaitCache(f.cluster)
}

func address(n int) string { return fmt.Sprintf("192.0.2.%d", n) }

func (f *fixture) newMachine(n int) *clusterv1.Machine {
	return &clusterv1.Machine{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: f.cluster.Namespace, Name: fmt.Sprint("machine-", n), Finalizers: []string{clusterv1.MachineFinalizer},
			Labels: map[string]string{clusterv1.ClusterNameLabel: f.cluster.Name, clusterv1.MachineControlPlaneLabel: ""},
		},
		Spec: clusterv1.MachineSpec{
			ClusterName:       f.cluster.Name,
			Bootstrap:         clusterv1.Bootstrap{DataSecretName: new("none")},
			InfrastructureRef: clusterv1.ContractVersionedObjectReference{APIGroup: "example.com", Kind: "Example", Name: "none"},
		},
	}
}

func (f *fixture) addMachine(n int, serving metav1.ConditionStatus) {
	f.create(f.newMachine(n))
	f.setStatus(n, serving, address(n))
}

func (f *fixture) machine(n int) *clusterv1.Machine {
	f.t.Helper()
	machine := &clusterv1.Machine{}
	f.Expect(admin.Get(f.ctx(), client.ObjectKeyFromObject(f.newMachine(n)), machine)).To(Succeed())
	return machine
}

func (f *fixture) setStatus(n int, serving metav1.ConditionStatus, externalIPs ...string) {
	f.t.Helper()
	machine := f.machine(n)
	before := machine.DeepCopy()
	machine.Status = clusterv1.MachineStatus{
		Conditions: []metav1.Condition{{Type: record.APIServerPodHealthy, Status: serving, Reason: "Test", LastTransitionTime: metav1.Now()}},
		Addresses:  clusterv1.MachineAddresses{{Type: clusterv1.MachineInternalIP, Address: fmt.Sprint("10.0.0.", n)}},
	}
	if serving != metav1.ConditionUnknown || before.Status.NodeRef.IsDefined() {
		machine.Status.NodeRef.Name = machine.Name
	}
	for _, ip := range externalIPs {
		machine.Status.Addresses = append(machine.Status.Addresses, clusterv1.MachineAddress{Type: clusterv1.MachineExternalIP, Address: ip})
	}
	f.Expect(admin.Status().Patch(f.ctx(), machine, client.MergeFrom(before))).To(Succeed())
}

// remove deletes an object and strips its finalizers.
func (f *fixture) remove(object client.Object) {
	f.t.Helper()
	f.delete(object)
	strip := client.RawPatch("application/merge-patch+json", []byte(`{"metadata":{"finalizers":null}}`))
	f.Expect(client.IgnoreNotFound(admin.Patch(f.ctx(), object, strip))).To(Succeed())
}

// endpoint returns the Cluster's DNSEndpoint, or nil.
func (f *fixture) endpoint() *externaldns.DNSEndpoint {
	endpoint := &externaldns.DNSEndpoint{}
	err := admin.Get(f.ctx(), client.ObjectKeyFromObject(f.cluster), endpoint)
	if f.Expect(client.IgnoreNotFound(err)).To(Succeed()); err != nil {
		return nil
	}
	return endpoint
}

func (f *fixture) entries() []externaldns.Endpoint {
	if endpoint := f.endpoint(); endpoint != nil {
		return endpoint.Spec.Endpoints
	}
	return nil
}

func (f *fixture) expectTargets(machines ...int) {
	f.t.Helper()
	entry := externaldns.Endpoint{DNSName: f.host, RecordType: "A", RecordTTL: int64(f.reconciler.Defaults.TTL.Seconds())}
	for _, n := range machines {
		entry.Targets = append(entry.Targets, address(n))
	}
	f.Eventually(f.entries).Should(Equal([]externaldns.Endpoint{entry}))
}

func (f *fixture) expectHook(n int, present bool) {
	f.t.Helper()
	f.Eventually(func() bool { _, found := f.machine(n).Annotations[controllers.HookAnnotation]; return found }).Should(Equal(present))
}

// acknowledge does what external-dns does on reading the DNSEndpoint.
func (f *fixture) acknowledge() {
	endpoint := f.endpoint()
	before := endpoint.DeepCopy()
	endpoint.Status.ObservedGeneration = endpoint.Generation
	f.Expect(admin.Status().Patch(f.ctx(), endpoint, client.MergeFrom(before))).To(Succeed())
}

func (f *fixture) events() []string {
	var events eventsv1.EventList
	f.Expect(admin.List(f.ctx(), &events, client.InNamespace(f.cluster.Namespace))).To(Succeed())
	var lines []string
	for _, event := range events.Items {
		lines = append(lines, fmt.Sprintf("%s %s %s: %s", event.Type, event.Reason, event.Regarding.Name, event.Note))
	}
	return lines
}

func (f *fixture) expectEvent(pattern string) {
	f.t.Helper()
	f.Eventually(f.events).Should(ContainElement(MatchRegexp(pattern)))
}

// awaitCache waits until the operator sees these objects as the API server has them.
func (f *fixture) awaitCache(objects ...client.Object) {
	f.t.Helper()
	for _, object := range objects {
		live, cached := object.DeepCopyObject().(client.Object), object.DeepCopyObject().(client.Object)
		f.Eventually(func(g Gomega) {
			g.Expect(admin.Get(f.ctx(), client.ObjectKeyFromObject(object), live)).To(Succeed())
			g.Expect(f.cache.Get(f.ctx(), client.ObjectKeyFromObject(object), cached)).To(Succeed())
			g.Expect(cached.GetResourceVersion()).To(Equal(live.GetResourceVersion()))
		}).Should(Succeed())
	}
}

// reconcile runs one pass that has seen these objects, so that a test can show what it does not do.
func (f *fixture) reconcile(seen ...client.Object) {
	f.t.Helper()
	f.awaitCache(seen...)
	_, err := f.reconciler.Reconcile(f.ctx(), reconcile.Request{NamespacedName: client.ObjectKeyFromObject(f.cluster)})
	f.Expect(err).NotTo(HaveOccurred())
}
