//go:build e2e

package charts_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// belongings lists the user's objects and what the operator made for them, one a line.
// A line changes if its object is made anew, its spec is edited, or its containers restart.
func (r release) belongings() []string {
	const line = `--output=jsonpath={range .items[*]}{.kind}/{.metadata.name} {.metadata.uid} {.metadata.generation} ` +
		`{.status.containerStatuses[*].restartCount}{.metadata.deletionTimestamp}{"\n"}{end}`
	lines := r.kubectl("get", "pods,deployments,statefulsets,services,secrets,persistentvolumeclaims,namespaces", "--all-namespaces",
		"--selector=app.kubernetes.io/managed-by="+r.Operator, line)
	crds, _ := os.ReadDir(r.Checkout("deploy", "charts", r.Operator, "generated", "crds"))
	for _, crd := range crds {
		group, plural, _ := strings.Cut(strings.TrimSuffix(crd.Name(), ".yaml"), "_")
		lines += r.kubectl("get", plural+"."+group, "--all-namespaces", line)
	}
	switch r.Operator {
	case "dns-operator":
		lines += r.kubectl("get", "dnsendpoints,machines.cluster.x-k8s.io", "--all-namespaces", line)
	case "k8syncer":
		lines += r.kubectl("get", "configmaps,secrets", "--namespace=shop", line)
	}
	return strings.Split(strings.TrimSpace(lines), "\n")
}

func TestUpgradeRollbackAndUninstallDisturbNothing(t *testing.T) {
	forEachRelease(t, func(_ *testing.T, r release) {
		before := r.belongings()
		r.Expect(len(before)).To(BeNumerically(">", 1))
		expectUndisturbed := func() {
			r.Eventually(r.replicas).Should(HaveLen(1))
			r.Eventually(r.leader).Should(BeElementOf(r.replicas()))
			r.expectToWork()
			r.Expect(r.belongings()).To(ContainElements(before))
		}

		first := r.replicas()
		r.upgrade("logLevel=debug")
		r.Eventually(r.replicas).ShouldNot(ContainElements(first))
		expectUndisturbed()

		r.helm("rollback")
		expectUndisturbed()

		r.helm("uninstall")
		r.Eventually(r.replicas).Should(BeEmpty())
		r.Expect(r.belongings()).To(ContainElements(before))
		r.Expect(r.kubectl("get", "clusterroles,clusterrolebindings,roles,rolebindings,serviceaccounts,jobs", "--all-namespaces", "--output=name",
			"--selector=app.kubernetes.io/managed-by=Helm,app.kubernetes.io/instance="+r.Operator)).To(BeEmpty())

		r.Expect(r.Install(r.ctx, r.Stage)).To(Succeed())
		expectUndisturbed()
	})
}
