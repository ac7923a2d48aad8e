//go:build e2e

package gke_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/demo/gke"
	"github.com/quintet-operators/quintet/test/e2e/gke/management"
	"github.com/quintet-operators/quintet/test/gkesim"
)

// The steps between the two providers are those of docs/gcp-managed-operator/from-capg.md.
func TestTakingOverFromCAPGRecreatesNothing(t *testing.T) {
	if os.Getenv(management.CAPGVariable) == "" {
		t.Skipf("%s names no built checkout of cluster-api-provider-gcp", management.CAPGVariable)
	}
	t.Parallel()
	u := newUser(t)
	cluster := management.Start(t)
	sim, access := management.StartSimulator(t, gkesim.Options{Workload: cluster.Config})
	cluster.StartClusterAPI()
	// The short period only spares the test CAPG's waits of a minute.
	capg := cluster.StartCAPG(access, "--sync-period=10s")

	endpoints, err := json.Marshal(management.CAPGEndpoints(access))
	u.Expect(err).NotTo(HaveOccurred())
	cluster.Apply(strings.NewReplacer(
		"  network:\n", "  serviceEndpoints: "+string(endpoints)+"\n  network:\n    autoCreateSubnetworks: false\n"+
			"    subnets: [{name: nodes, region: "+region+", cidrBlock: 10.0.0.0/20, description: Made by CAPG}]\n",
		"  machineType:", "  scaling: {enableAutoscaling: false}\n  kubernetesLabels: {team: blue}\n  machineType:",
	).Replace(management.Sample(t, u.name, u.name)))
	// Under CAPG the MachinePool never counts its replicas, so this is all that there is to wait for.
	cluster.Run("kubectl", "wait", infraPool, u.pool(), "--for=jsonpath={.status.ready}=true", "--timeout=5m")
	cluster.Run("kubectl", "wait", capiCluster, u.name, "--for=jsonpath={.status.initialization.controlPlaneInitialized}=true", "--timeout=5m")

	cluster.Run("kubectl", "annotate", capiCluster, "--all", "--all-namespaces", "gke.quintet.dev/plan-only=true")
	capg.Stop()
	cluster.Run("kubectl", "delete", "mutatingwebhookconfiguration/mutating-webhook-configuration",
		"validatingwebhookconfiguration/validating-webhook-configuration")
	cluster.Run("kubectl", "patch", infraCluster, u.name, "--type=merge", "--patch", `{"spec": {"serviceEndpoints": null}}`)
	u.Eventually(sim.Idle).WithArguments(u.name).Should(BeTrue())
	made := sim.Clusters(u.name)[0]
	nodes := sim.ProviderIDs(u.name, region, made.GetName(), u.pool())
	handover := time.Now()

	cluster.Run("kubectl", "replace", "--filename", operatortest.CRDs(gke.Operator))
	cluster.StartOperator(access, "--take-ownership", "--force-conflicts")
	cluster.Run("kubectl", "wait", ourKinds, "--all", "--for=jsonpath={.status.observedGeneration}", "--timeout=5m")
	u.Eventually(cluster.Run).WithArguments("kubectl", "get", "gcpmcp").Should(ContainSubstring("quintet-owner"))
	u.Expect(sim.Calls(u.name).Since(handover).Writes()).To(BeEmpty())

	cluster.Run("kubectl", "annotate", capiCluster, "--all", "--all-namespaces", "gke.quintet.dev/plan-only-")
	cluster.Run("kubectl", "wait", ourKinds, "--all", "--for=condition=Ready", "--timeout=2m")
	u.Expect(gke.AwaitProvisioned(t.Context(), cluster.Client, u.key())).To(And(HaveLen(3), Equal(nodes)))
	u.Expect(sim.Clusters(u.name)).To(ConsistOf(HaveField("Id", made.GetId())))
	// CAPG leaves no mark on a GKE cluster, so the one write is ours.
	u.Expect(sim.Calls(u.name).Since(handover).Writes()).To(HaveEach(HaveField("Method", "SetLabels")))

	cluster.Run("kubectl", "scale", "machinepool", u.pool(), "--replicas=6")
	u.Expect(gke.AwaitProvisioned(t.Context(), cluster.Client, u.key())).To(And(HaveLen(6), ContainElements(nodes)))
	cluster.Run("kubectl", "delete", capiCluster, u.name, "--timeout=5m")
	u.Expect(sim.Clusters(u.name)).To(BeEmpty())
	u.Expect(sim.Network(u.name, u.name)).To(BeNil())
}
