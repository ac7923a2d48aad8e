//go:build e2e

package gke_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/test/demo/gke"
	"github.com/quintet-operators/quintet/test/e2e/gke/management"
	"github.com/quintet-operators/quintet/test/sandbox"
)

func TestPausedClusterIsLeftAlone(t *testing.T) {
	t.Parallel()
	u := withSample(t)
	u.patch(capiCluster, u.name, `{"spec": {"paused": true}}`)
	for kind, name := range map[string]string{infraCluster: u.name, controlPlane: u.name, infraPool: u.pool()} {
		u.Eventually(u.condition).WithArguments(kind, name, "Paused").Should(HavePrefix("True"))
	}
	before := u.writes()

	u.scale(6)
	u.patch(controlPlane, u.name, `{"spec": {"binaryAuthorization": "project_singleton_policy_enforce"}}`)
	u.Consistently(u.writes, "5s", "500ms").Should(Equal(before))

	u.patch(capiCluster, u.name, `{"spec": {"paused": false}}`)
	u.Expect(u.provisioned()).To(HaveLen(6))
	u.Eventually(u.writes).Should(HaveKey("UpdateCluster"))
	u.deleteCluster()
}

func TestReplacedNodesReachClusterAPI(t *testing.T) {
	t.Parallel()
	u := withSample(t)
	old := u.provisioned()
	u.patch(infraPool, u.pool(), `{"spec": {"machineType": "n2-standard-4"}}`)
	u.Eventually(u.provisioned).Should(And(HaveLen(3), Not(ContainElement(BeElementOf(old)))))
	u.Expect(u.writes()).To(And(HaveKeyWithValue("UpdateNodePool", 1), Not(HaveKey("DeleteNodePool"))))
	u.deleteCluster()
}

func TestFailedCreationShowsOnTheClusterAndCanBeDeleted(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.inject(`"method": "CreateCluster", "effect": "FailOperation", "code": "RESOURCE_EXHAUSTED", "message": "[GCE_STOCKOUT]: No room."`)
	u.Expect(box.Apply(t.Context(), management.Sample(t, u.name, u.name))).To(Succeed())
	u.Eventually(u.condition).WithArguments(capiCluster, u.name, "ControlPlaneAvailable").
		Should(And(HavePrefix("False"), ContainSubstring("GCE_STOCKOUT")))
	u.deleteCluster()
}

// This one is not parallel, because it takes the operator away.
func TestRestartDuringCreationMakesNothingTwice(t *testing.T) {
	u := newUser(t)
	finish := u.inject(`"method": "CreateCluster", "effect": "Hold"`)
	u.Expect(box.Apply(t.Context(), management.Sample(t, u.name, u.name))).To(Succeed())
	u.Eventually(u.writes).Should(HaveKey("CreateCluster"))
	before := u.writes()

	for _, args := range [][]string{{"restart"}, {"status", "--timeout", sandbox.Patience.String()}} {
		_, err := box.Kubectl(t.Context(), append(append([]string{"rollout"}, args...), "deployment", gke.Operator, "--namespace", gke.Operator)...)
		u.Expect(err).NotTo(HaveOccurred())
	}
	finish()
	u.Expect(u.provisioned()).To(HaveLen(3))
	u.Expect(u.writes()).To(Equal(before))
	u.deleteCluster()
}

// A bootstrap cluster makes the GKE cluster and hands it to the sandbox, where it has no status and new UIDs.
func TestClusterctlMoveKeepsTheCluster(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	bootstrap := management.Start(t)
	bootstrap.StartClusterAPI()
	bootstrap.StartOperator(gke.SandboxSimulator(box))
	bootstrap.Apply(management.Sample(t, u.name, u.name))
	nodes, err := gke.AwaitProvisioned(t.Context(), bootstrap.Client, u.key())
	u.Expect(nodes, err).To(HaveLen(3))
	before := u.writes()

	u.clusterctl(nil, "move", "--kubeconfig", bootstrap.Kubeconfig, "--to-kubeconfig", box.Kubeconfig(), "--namespace", u.namespace)
	u.Expect(bootstrap.Run("kubectl", "get", capiCluster+","+ourKinds, "--output=name")).To(BeEmpty())
	u.Expect(u.provisioned()).To(Equal(nodes))
	u.Expect(u.writes()).To(Equal(before))

	u.scale(6)
	u.Expect(u.provisioned()).To(And(HaveLen(6), ContainElements(nodes)))
	u.deleteCluster()
}
