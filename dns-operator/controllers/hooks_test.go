package controllers_test

import (
	"net"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/quintet-operators/quintet/dns-operator/controllers"
)

const otherHook = clusterv1.PreDrainDeleteHookAnnotationPrefix + "/other"

func (f *fixture) hook(n int) string { return f.machine(n).Annotations[controllers.HookAnnotation] }

func (f *fixture) releaseTime(n int) (release time.Time) {
	f.t.Helper()
	f.Eventually(func() (err error) { release, err = time.Parse(time.RFC3339, f.hook(n)); return err }).Should(Succeed())
	return release
}

func TestTTLCountsFromWhenDNSHasDroppedTheAddress(t *testing.T) {
	flags := []string{"--ttl=1h", "--propagation-delay=1m", "--hook-timeout=2h"}
	f := running(t, flags...)
	f.answer.Store(new(net.ParseIP(address(1))))
	f.acknowledge()

	f.delete(f.machine(1))
	f.expectTargets(2)
	f.reconcile(f.endpoint())
	f.Expect(f.hook(1)).To(Equal(controllers.Name), "external-dns has not read the change")
	f.Expect(f.lookups.Load()).To(BeZero())

	f.acknowledge()
	f.Eventually(f.lookups.Load).Should(BeNumerically(">=", 2))
	f.Expect(f.hook(1)).To(Equal(controllers.Name), "external-dns has read the change, but not made it")

	withdrawn := time.Now()
	f.answer.Store(new(net.ParseIP(address(2))))
	release := f.releaseTime(1)
	f.Expect(release).To(BeTemporally(">=", withdrawn.Add(time.Hour+time.Minute)))

	f.stop()
	f.start(flags...)
	f.reconcile()
	f.Expect(f.releaseTime(1)).To(Equal(release))
}

func TestHookIsReleasedAloneOnceTheTTLHasRunOut(t *testing.T) {
	f := running(t, "--ttl=1", "--propagation-delay=0")
	machine := f.machine(1)
	f.edit(machine, func() { machine.Annotations[otherHook] = "theirs" })
	f.delete(machine)
	f.expectTargets(2)
	withdrawn := time.Now()
	f.acknowledge()

	f.expectHook(1, false)
	f.Expect(time.Now()).To(BeTemporally(">=", withdrawn.Add(time.Second)))
	f.Expect(f.machine(1).Annotations).To(Equal(map[string]string{otherHook: "theirs"}))
	f.expectEvent(`Normal DNSHookReleased machine-1`)
	f.Expect(f.metrics()).To(ContainElement("quintet_dns_hook_releases_total DNSHookReleased 1"))
}

func TestWaitStartsAgainIfTheAddressStillResolvesAtItsEnd(t *testing.T) {
	f := running(t, "--ttl=1h", "--hook-timeout=2h")
	f.delete(f.machine(1))
	f.expectTargets(2)
	f.acknowledge()
	f.releaseTime(1)

	f.answer.Store(new(net.ParseIP(address(1))))
	machine := f.machine(1)
	f.edit(machine, func() { machine.Annotations[controllers.HookAnnotation] = time.Now().Format(time.RFC3339Nano) })
	f.Eventually(f.hook).WithArguments(1).Should(Equal(controllers.Name))
}

func TestDeadlineHoldsWhenTheDNSEndpointCannotBeWritten(t *testing.T) {
	f := running(t, "--ttl=1", "--propagation-delay=0", "--hook-timeout=2s", "--copy-annotations=large")
	// Each fits in one object's annotations, and both do not.
	endpoint, large := f.endpoint(), strings.Repeat("x", 200<<10)
	f.edit(endpoint, func() { endpoint.Annotations["other"] = large })
	f.edit(f.cluster, func() { f.cluster.Annotations = map[string]string{"large": large} })
	f.expectEvent(`Warning DNSWriteFailed`)
	f.delete(f.machine(1))
	f.expectHook(1, false)
	f.expectTargets(1, 2)
}

func TestHookOutlastsATTLThatWasJustLowered(t *testing.T) {
	f := running(t, "--ttl=1h", "--hook-timeout=2h")
	lowered := time.Now()
	f.annotate("ttl", "1")
	f.delete(f.machine(1))
	f.Eventually(f.entries).Should(ConsistOf(And(HaveField("RecordTTL", int64(1)), HaveField("Targets", HaveLen(1)))))
	f.acknowledge()
	f.Expect(f.releaseTime(1)).To(BeTemporally(">=", lowered.Add(time.Hour)))
}

func TestFailingNameserverConfirmsNothing(t *testing.T) {
	f := running(t, "--ttl=1", "--propagation-delay=0", "--hook-timeout=1h")
	f.failing.Store(true)
	f.delete(f.machine(1))
	f.expectTargets(2)
	f.acknowledge()
	f.reconcile(f.endpoint())
	f.Expect(f.hook(1)).To(Equal(controllers.Name))
	f.failing.Store(false)
	f.expectHook(1, false)
}

func TestDeadlineHoldsForAClusterThatIsInNoShard(t *testing.T) {
	f := running(t, "--ttl=1", "--propagation-delay=0", "--hook-timeout=1100ms")
	f.edit(f.cluster, func() { f.cluster.Labels = nil })
	f.Eventually(f.metrics).Should(ContainElement("quintet_dns_records 0"))
	f.delete(f.machine(1))
	f.expectHook(1, false)
	f.expectEvent(`DNSHookTimedOut machine-1: .* no shard`)
}

func TestDeadlineEndsEveryHold(t *testing.T) {
	f := running(t, "--ttl=1", "--propagation-delay=0", "--hook-timeout=2s")
	f.delete(f.machine(1))
	f.expectHook(1, false)
	f.expectEvent(`Warning DNSHookTimedOut machine-1: .* external-dns has not read`)

	f.delete(f.machine(2))
	f.expectHook(2, false)
	f.expectEvent(`Warning DNSHookTimedOut machine-2: .* could not be taken out`)
	f.expectTargets(2)
}

func TestDeadlineCountsFromTheEndOfAPause(t *testing.T) {
	const timeout = 2 * time.Second
	f := running(t, "--ttl=1", "--propagation-delay=0", "--hook-timeout="+timeout.String())
	f.pause(true)
	f.delete(f.machine(1))
	f.Eventually(time.Now).Should(BeTemporally(">", f.machine(1).DeletionTimestamp.Add(timeout)))
	resumed := time.Now()
	f.pause(false)
	f.expectHook(1, false)
	f.Expect(time.Now()).To(BeTemporally(">=", resumed.Add(timeout)))
}

func TestMachineThatWasNeverPublishedIsNotHeld(t *testing.T) {
	f := running(t)
	f.addMachine(3, metav1.ConditionUnknown)
	f.reconcile(f.machine(3))
	f.Expect(f.machine(3).Annotations).To(BeEmpty())
}

func TestHookIsReleasedWhenItHasNoMoreUse(t *testing.T) {
	for name, change := range map[string]func(*fixture){
		"hook turned off": func(f *fixture) { f.annotate("pre-drain-hook", "false") },
		"opted out":       func(f *fixture) { f.annotate("enabled", "false") },
		"Cluster deleted": func(f *fixture) {
			f.edit(f.cluster, func() { f.cluster.Finalizers = []string{clusterv1.ClusterFinalizer} })
			f.delete(f.cluster)
		},
		"control-plane label removed": func(f *fixture) {
			for _, n := range []int{1, 2} {
				machine := f.machine(n)
				f.edit(machine, func() { delete(machine.Labels, clusterv1.MachineControlPlaneLabel) })
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := running(t)
			f.delete(f.machine(1))
			f.expectTargets(2)
			change(f)
			f.expectHook(1, false)
			f.expectHook(2, false)
		})
	}
}

func TestReleaseHooksFreesOnlyItsOwnShard(t *testing.T) {
	mine, theirs := newFixture(t), newFixture(t)
	for _, f := range []*fixture{mine, theirs} {
		f.cluster.Spec.Paused = new(true)
		f.create(f.cluster)
		machine := f.newMachine(1)
		machine.Annotations = map[string]string{controllers.HookAnnotation: controllers.Name, otherHook: ""}
		f.create(machine)
	}
	shard := labels.SelectorFromSet(labels.Set{shardLabel: mine.cluster.Namespace})
	mine.Expect(controllers.ReleaseHooks(t.Context(), admin, shard)).Error().NotTo(HaveOccurred())
	mine.Expect(mine.machine(1).Annotations).To(Equal(map[string]string{otherHook: ""}))
	theirs.Expect(theirs.hook(1)).To(Equal(controllers.Name))
}

// The state is all that remembers such a Machine, so a crash between the two writes must not lose it.
func TestStrayMachineIsReleasedBeforeItIsForgotten(t *testing.T) {
	f := running(t)
	earlier, machine := len(f.writes.All()), f.machine(1)
	f.edit(machine, func() { delete(machine.Labels, clusterv1.MachineControlPlaneLabel) })
	f.expectTargets(2)
	f.Expect(f.writes.All()[earlier]).To(HaveSuffix("/machine-1"))
}
