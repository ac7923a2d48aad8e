package gke_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/test/gkesim"
)

// Each shard has a Google account of its own, which tells its calls apart.
func shardAccount(shard string) string { return shard + "@gkesim.iam.gserviceaccount.com" }

func (f *fixture) startShards(shards ...string) {
	for _, shard := range shards {
		f.start(oftenSyncing, "--watch-label-selector=shard="+shard, "--credentials-file="+f.file(f.sim.ServiceAccountKey(shardAccount(shard))))
	}
}

func (f *fixture) sharded() []client.Object {
	return []client.Object{f.infrastructure, f.controlPlane, f.pool}
}

func (f *fixture) createIn(shard string) {
	for _, obj := range f.sharded() {
		obj.GetLabels()["shard"] = shard
	}
	f.create()
}

func (f *fixture) moveTo(shard string, objects ...client.Object) {
	for _, obj := range objects {
		f.patch(obj, "metadata: {labels: {shard: "+shard+"}}")
	}
}

// actors lists the accounts of the calls about the fixture's GKE cluster and its pools.
func (f *fixture) actors(calls gkesim.Calls) []string {
	var accounts []string
	for _, call := range calls {
		if strings.HasPrefix(call.Resource, f.path()) {
			accounts = append(accounts, call.Principal)
		}
	}
	return accounts
}

func TestShardsActOnlyOnTheirShare(t *testing.T) {
	red := newFixture(t)
	blue, unclaimed := red.another("blue"), red.another("unclaimed")
	red.startShards("red", "blue")
	unclaimed.createIn("green")
	red.createIn("red")
	blue.createIn("blue")

	for shard, f := range map[string]*fixture{"red": red, "blue": blue} {
		f.allReady()
		f.driftChecks()
		f.Expect(f.actors(f.calls())).To(HaveEach(shardAccount(shard)))
		f.Expect(f.tokenHolder()).To(Equal(shardAccount(shard)))
	}
	red.Expect(unclaimed.gke()).To(BeNil())
	for _, obj := range unclaimed.sharded() {
		red.Expect(kube.Get(t.Context(), client.ObjectKeyFromObject(obj), obj)).To(Succeed())
		red.Expect(obj.GetFinalizers()).To(BeEmpty())
	}
}

// To the old shard's cache, an object whose label changes looks deleted.
func TestMovingBetweenShardsLosesNothing(t *testing.T) {
	f := newFixture(t)
	f.set(f.infrastructure, "network: {name: own}")
	f.startShards("red", "blue")
	f.createIn("red")
	f.allReady()
	id, nodes, kubeconfig := f.gke().GetId(), f.nodes(), f.secret("-kubeconfig").UID
	moved := time.Now()

	// The objects go one by one, so each shard sees a Cluster with parts missing.
	for _, obj := range f.sharded() {
		f.moveTo("blue", obj)
		f.driftChecks()
		f.allReady()
	}
	f.Expect(f.calls().Since(moved).Writes()).To(BeEmpty())

	// And back, while an operation of the shard that they leave is running.
	finish := f.inject(gkesim.Fault{Method: "SetNodePoolSize", Effect: gkesim.Hold})
	f.patch(f.machinePool, "spec: {replicas: 6}")
	f.Eventually(func() gkesim.Calls { return f.calls().Of("SetNodePoolSize") }).ShouldNot(BeEmpty())
	f.moveTo("red", f.sharded()...)
	f.driftChecks()
	finish()
	f.hasReplicas(6)
	f.allReady()

	f.Expect(f.calls().Since(moved).Writes()).To(HaveEach(HaveField("Method", "SetNodePoolSize")))
	f.Expect(f.calls().Of("SetNodePoolSize")[0].Principal).To(Equal(shardAccount("blue")))
	f.Expect(f.gke().GetId()).To(Equal(id))
	f.Expect(f.nodes()).To(ContainElements(nodes))
	f.Expect(f.secret("-kubeconfig").UID).To(Equal(kubeconfig))
	f.Expect(f.tokenHolder()).NotTo(BeEmpty())

	deleted := time.Now()
	f.deleteAll()
	f.Expect(f.calls().Since(deleted).Writes()).To(HaveEach(HaveField("Principal", shardAccount("red"))))
	f.Expect(f.gke()).To(BeNil())
	f.Expect(f.sim.Network(f.project, "own")).To(BeNil())
}
