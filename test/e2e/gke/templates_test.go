//go:build e2e

package gke_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/demo/gke"
	"github.com/quintet-operators/quintet/test/e2e/gke/management"
)

func (u *user) variables() []string {
	return []string{
		"CLUSTER_NAME=" + u.name, "CLUSTER_CLASS_NAME=" + u.name, "KUBERNETES_VERSION=" + u.version, "WORKER_MACHINE_COUNT=3",
		"GCP_PROJECT=" + u.name, "GCP_REGION=" + region, "GCP_NETWORK_NAME=" + u.name,
	}
}

// applyTemplates has clusterctl fill in the variables of CAPG's templates, and changes nothing else.
func (u *user) applyTemplates(flavors ...string) {
	u.t.Helper()
	for _, flavor := range flavors {
		template := operatortest.ReferenceData(u.t, "gke-templates", "cluster-template-"+flavor+".yaml")
		manifests := u.clusterctl(u.variables(), "generate", "yaml", "--from", template)
		u.Expect(box.Apply(u.t.Context(), manifests)).To(Succeed())
	}
}

func TestTemplatesOfCAPGWorkUnchanged(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		flavors   []string
		nodes     int
		autopilot bool
	}{
		{flavors: []string{"gke"}, nodes: 3},
		{flavors: []string{"gke-clusterclass", "gke-topology"}, nodes: 2},
		{flavors: []string{"gke-autopilot"}, autopilot: true},
		{flavors: []string{"gke-autopilot-clusterclass", "gke-autopilot-topology"}, autopilot: true},
	} {
		t.Run(test.flavors[0], func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.applyTemplates(test.flavors...)
			// A topology's pools appear a moment after its Cluster.
			u.Eventually(u.provisioned).Should(HaveLen(test.nodes))
			u.Expect(u.inGKE()).To(ConsistOf(And(
				HaveField("Status", "RUNNING"), HaveField("Location", region), HaveField("Network", u.name),
				HaveField("Autopilot.Enabled", test.autopilot))))
			u.Expect(u.writes()).To(HaveKeyWithValue("CreateCluster", 1))
			u.deleteCluster()
		})
	}
}

// Cluster API compares a topology's version with the kubelets' as text, so it has to be a full GKE version.
func TestTopologyUpgradesControlPlaneAndPools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const target = "1.35.6-gke.1250000"
	u.version = "v1.34.10-gke.1020000"
	u.applyTemplates("gke-clusterclass", "gke-topology")
	u.Eventually(u.provisioned).Should(HaveLen(2))

	u.patch(capiCluster, u.name, `{"spec": {"topology": {"version": "v`+target+`"}}}`)
	u.Eventually(u.inGKE).Should(ConsistOf(And(
		HaveField("CurrentMasterVersion", target),
		HaveField("NodePools", And(HaveLen(2), HaveEach(HaveField("Version", target)))))))
	u.Expect(u.provisioned()).To(HaveLen(2))
	u.deleteCluster()
}

// generate runs `clusterctl generate` on the provider files that make renders from the chart.
func (u *user) generate(args ...string) string {
	u.t.Helper()
	version, err := os.ReadFile(box.Checkout(gke.Operator, "VERSION"))
	u.Expect(err).NotTo(HaveOccurred())
	release := "v" + strings.TrimSpace(string(version))
	components := box.Checkout("dist", "clusterctl", "infrastructure-gke", release, "infrastructure-components.yaml")
	config := filepath.Join(u.t.TempDir(), "clusterctl.yaml")
	providers := fmt.Appendf(nil, "providers: [{name: gke, type: InfrastructureProvider, url: %q}]", components)
	u.Expect(os.WriteFile(config, providers, 0o600)).To(Succeed())
	return u.clusterctl(u.variables(), append([]string{"generate", "--config", config, "--infrastructure", "gke:" + release}, args...)...)
}

func TestProviderFilesWorkWithClusterctl(t *testing.T) {
	t.Parallel()
	t.Run("components", func(t *testing.T) {
		t.Parallel()
		u := newUser(t)
		cluster := management.Start(t)
		cluster.Apply(u.generate("provider"))
		u.Expect(cluster.Run("kubectl", "get", "deployments", "--all-namespaces", "--selector=cluster.x-k8s.io/provider=infrastructure-gke",
			"--output=jsonpath={.items[*].spec.template.spec.containers[*].name}")).To(Equal("manager"))
	})
	for flavor, nodes := range map[string]int{"": 3, "autopilot": 0} {
		t.Run("flavor="+flavor, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			manifests := u.generate("cluster", u.name, "--flavor", flavor, "--target-namespace", u.namespace)
			u.Expect(box.Apply(t.Context(), manifests)).To(Succeed())
			u.Expect(u.provisioned()).To(HaveLen(nodes))
			u.deleteCluster()
		})
	}
}
