package controllers_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/dns-operator/controllers"
	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

// rivals returns two Clusters with one host, in different namespaces and shards. Their operators
// see all namespaces, so these tests do not run in parallel.
func rivals(t *testing.T) (first, second *fixture) {
	first, second = newFixture(t), newFixture(t)
	first.allNamespaces, second.allNamespaces = true, true
	second.host, second.cluster.Spec.ControlPlaneEndpoint.Host = first.host, first.host
	return first, second
}

func TestFirstToPublishKeepsANameAcrossShards(t *testing.T) {
	first, second := rivals(t)
	second.populate() // Being older does not take a name that is in use.
	first.populate()
	first.start()
	first.expectTargets(1, 2)

	second.start()
	second.expectEvent(`Warning DNSNameConflict example: .* DNSEndpoint ` + first.cluster.Namespace + `/example had it first`)
	second.Expect(second.endpoint()).To(BeNil())
	first.expectTargets(1, 2)

	first.delete(first.endpoint())
	first.expectTargets(1, 2)
	second.Expect(second.endpoint()).To(BeNil())

	first.annotate("enabled", "false")
	second.expectTargets(1, 2)
	first.Expect(first.endpoint()).To(BeNil())
}

func TestEarlierClaimWinsARaceBetweenShards(t *testing.T) {
	first, second := rivals(t)
	for i, f := range []*fixture{second, first} {
		f.populate()
		endpoint := f.handMade(clusterName)
		endpoint.Labels = map[string]string{apply.ManagedByLabel: controllers.Name}
		claim := record.State{Names: map[string]time.Time{f.host: time.Now().Add(time.Duration(2-i) * time.Minute)}}
		endpoint.Annotations = map[string]string{record.StateAnnotation: claim.String()}
		f.create(endpoint)
	}
	first.start()
	second.start()
	first.expectTargets(1, 2)
	second.Eventually(second.endpoint).Should(BeNil())
	second.expectEvent(`DNSNameConflict`)
}

func TestOlderClusterGetsANameThatNeitherHasPublished(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	older := f.cluster.DeepCopy()
	older.Name = "earlier"
	f.create(older)
	f.populate()
	f.start()
	f.expectEvent(`Warning DNSNameConflict example: .* Cluster .*/earlier had it first`)
	f.Expect(f.endpoint()).To(BeNil())
	f.delete(older)
	f.expectTargets(1, 2)
}

func TestNameReturnsToItsHolderWhenItsDNSEndpointIsLost(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	older := f.cluster.DeepCopy()
	older.Name, older.Spec.ControlPlaneEndpoint.Host = "earlier", "earlier."+f.host
	f.create(older)
	f.populate()
	f.start()
	f.expectHook(1, true)
	f.edit(older, func() { older.Spec.ControlPlaneEndpoint.Host = f.host })
	f.awaitCache(older, f.machine(1))
	f.delete(f.endpoint())
	f.expectTargets(1, 2)
}

func TestCopyOfADNSEndpointTakesNoName(t *testing.T) {
	f := running(t)
	// Creation times have whole seconds.
	f.Eventually(time.Now).Should(BeTemporally(">", f.endpoint().CreationTimestamp.Add(time.Second)))
	duplicate := f.handMade("copy")
	duplicate.Labels = f.endpoint().Labels
	duplicate.Annotations = map[string]string{record.StateAnnotation: record.State{Names: map[string]time.Time{f.host: time.Unix(1, 0)}}.String()}
	f.create(duplicate)
	f.expectEvent(`DNSNameConflict example: .* is also in DNSEndpoint .*/copy`)
	f.expectTargets(1, 2)
}

func (f *fixture) handMade(name string) *externaldns.DNSEndpoint {
	return &externaldns.DNSEndpoint{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.cluster.Namespace, Name: name},
		Spec:       externaldns.Spec{Endpoints: []externaldns.Endpoint{{DNSName: f.host + ".", RecordType: "A", Targets: []string{"203.0.113.1"}}}},
	}
}

func TestForeignDNSEndpointIsLeftAloneUntilHandedOver(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	foreign := f.handMade(clusterName)
	f.create(foreign)
	f.populate()
	f.start()
	f.expectEvent(`Warning DNSEndpointNotOurs`)
	f.annotate("enabled", "false")
	f.reconcile(f.cluster)
	f.Expect(f.endpoint().ResourceVersion).To(Equal(foreign.ResourceVersion))
	f.Expect(f.machine(1).Annotations).To(BeEmpty())

	f.annotate("enabled", "true")
	f.awaitCache(f.cluster)
	f.edit(foreign, func() { foreign.Labels = map[string]string{apply.ManagedByLabel: controllers.Name} })
	f.expectTargets(1, 2)
}

func TestHandMadeRecordBlocksANameButNeverTakesOne(t *testing.T) {
	f := running(t)
	foreign := f.handMade("by-hand")
	foreign.Spec.Endpoints = append(foreign.Spec.Endpoints, externaldns.Endpoint{DNSName: "www." + f.host, RecordType: "CNAME", Targets: []string{"example.com"}})
	f.create(foreign)
	f.awaitCache(foreign)
	f.annotate("extra-names", "www."+f.host)
	f.expectEvent(`(?s)DNSNameConflict .* is also in DNSEndpoint .*by-hand.*www.* is not published`)
	f.expectTargets(1, 2)
}

func TestPauseStopsEveryWrite(t *testing.T) {
	for name, pause := range map[string]func(*fixture, bool){
		"field": (*fixture).pause,
		"annotation": func(f *fixture, paused bool) {
			f.edit(f.cluster, func() {
				if f.cluster.Annotations = nil; paused {
					f.cluster.Annotations = map[string]string{clusterv1.PausedAnnotation: ""}
				}
			})
			f.awaitCache(f.cluster)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := running(t)
			pause(f, true)
			f.addMachine(3, metav1.ConditionTrue)
			f.delete(f.machine(1))
			f.awaitCache(f.machine(1), f.machine(3))
			operatortest.ExpectSilentReconcile(t, f.writes, f.reconciler, f.cluster)
			f.expectTargets(1, 2)
			pause(f, false)
			f.expectTargets(2, 3)
		})
	}
}

func TestRecordOfADeletedClusterGoesWithItsLastMachine(t *testing.T) {
	f := running(t)
	f.Expect(f.endpoint().OwnerReferences).To(BeEmpty())
	f.edit(f.cluster, func() { f.cluster.Finalizers = []string{clusterv1.ClusterFinalizer} })
	f.delete(f.cluster)
	f.Eventually(f.endpoint).Should(HaveField("OwnerReferences", ConsistOf(HaveField("UID", f.cluster.UID))))
	f.Expect(f.cluster.Finalizers).To(HaveLen(1))
	f.remove(f.machine(1))
	f.expectTargets(2)
	f.remove(f.machine(2))
	f.Eventually(f.endpoint).Should(BeNil())
}

func TestRecordGoesWithAClusterThatVanishesAtOnce(t *testing.T) {
	f := running(t)
	f.delete(f.cluster)
	f.Eventually(f.endpoint).Should(BeNil())
	f.Eventually(f.metrics).Should(ContainElement("quintet_dns_records 0"))
}

// The steps are those of clusterctl's mover, with another namespace as the target.
func TestMoveKeepsTheRecordOnBothSides(t *testing.T) {
	source := running(t)
	target := newFixture(t)
	target.host, target.cluster.Spec = source.host, *source.cluster.Spec.DeepCopy()
	target.start()

	source.pause(true)
	target.cluster.Spec.Paused = new(true)
	target.create(target.cluster)
	for _, n := range []int{1, 2} {
		machine := target.newMachine(n)
		machine.Annotations = source.machine(n).Annotations
		target.create(machine)
	}
	for _, object := range []client.Object{source.machine(1), source.machine(2), source.cluster} {
		source.edit(object, func() { object.SetAnnotations(map[string]string{"clusterctl.cluster.x-k8s.io/delete-for-move": ""}) })
		source.remove(object)
	}
	source.expectEvent(`Warning DNSEndpointOrphaned`)
	source.stop()
	source.start()
	source.reconcile()
	source.expectTargets(1, 2)
	source.Expect(source.endpoint().OwnerReferences).To(BeEmpty())

	target.pause(false)
	target.reconcile(target.machine(1), target.machine(2))
	target.Expect(target.endpoint()).To(BeNil())
	target.setStatus(1, metav1.ConditionUnknown, address(1))
	target.setStatus(2, metav1.ConditionUnknown, address(2))
	target.expectTargets(1, 2)
}

func TestClusterMovesBetweenShardsAndLosesNothing(t *testing.T) {
	f := running(t)
	other := &fixture{WithT: f.WithT, t: t, cluster: f.cluster, host: f.host, shard: "other"}
	other.start()
	f.addMachine(3, metav1.ConditionTrue)
	f.expectTargets(1, 2, 3)
	f.expectHook(3, true)
	other.reconcile(f.endpoint(), f.machine(3))
	f.Expect(other.writes.All()).To(BeEmpty())

	before := f.endpoint()
	f.edit(f.cluster, func() { f.cluster.Labels[shardLabel] = other.shard })
	f.Eventually(f.metrics).Should(ContainElement("quintet_dns_records 0"))
	f.Eventually(other.metrics).Should(ContainElement("quintet_dns_records 1"))
	f.Expect(f.endpoint()).To(Equal(before))
	f.Expect(f.hook(1)).To(Equal(controllers.Name))

	f.setStatus(3, metav1.ConditionFalse, address(3))
	f.expectTargets(1, 2)
	f.Expect(other.writes.All()).To(ContainElement(HavePrefix("PUT")))
	f.awaitCache(f.endpoint())
	operatortest.ExpectSilentReconcile(t, f.writes, f.reconciler, f.cluster)
}

func TestDeletionThatAFinalizerHoldsIsMadeOnce(t *testing.T) {
	f := running(t)
	endpoint := f.endpoint()
	f.edit(endpoint, func() { endpoint.Finalizers = []string{"example.com/hold"} })
	f.annotate("enabled", "false")
	f.expectEvent("DNSRecordDeleted")
	f.expectHook(2, false)
	f.reconcile(f.endpoint())
	f.Expect(slices.DeleteFunc(f.events(), func(line string) bool { return !strings.Contains(line, "DNSRecordDeleted") })).To(HaveLen(1))
}

func TestNarrowerFlagsKeepTheRecordAndFreeTheMachines(t *testing.T) {
	for _, flag := range []string{"--domain-filter=example.com", "--enabled=false"} {
		t.Run(flag, func(t *testing.T) {
			f := running(t)
			f.stop()
			f.annotate("extra-names", "api.example.com")
			f.start(flag)
			f.expectEvent(`Warning DNSEndpointUnmanaged`)
			f.expectHook(1, false)
			f.expectTargets(1, 2)
		})
	}
}
