//go:build e2e

package charts_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/test/sandbox"
)

const upgradeMark = "Upgraded."

// crds returns the names of the chart's CRDs. Two of the charts have none.
func (r release) crds() []string {
	files, _ := os.ReadDir(r.Checkout("deploy", "charts", r.Operator, "generated", "crds"))
	var names []string
	for _, file := range files {
		group, plural, _ := strings.Cut(strings.TrimSuffix(file.Name(), ".yaml"), "_")
		names = append(names, plural+"."+group)
	}
	return names
}

// nextChart returns a copy of the chart in which each CRD's description is upgradeMark.
func (r release) nextChart(t *testing.T) string {
	t.Helper()
	chart := filepath.Join(t.TempDir(), r.Operator)
	_, err := sandbox.Run(r.ctx, "cp", "-RL", r.Checkout("deploy", "charts", r.Operator), chart)
	r.Expect(err).NotTo(HaveOccurred())
	paths, _ := filepath.Glob(filepath.Join(chart, "generated", "crds", "*.yaml"))
	for _, path := range paths {
		var crd apiextensionsv1.CustomResourceDefinition
		text, err := os.ReadFile(path)
		r.Expect(errors.Join(err, yaml.Unmarshal(text, &crd))).To(Succeed())
		crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Description = upgradeMark
		text, err = yaml.Marshal(struct {
			metav1.TypeMeta `json:",inline"`
			Metadata        metav1.ObjectMeta                            `json:"metadata"`
			Spec            apiextensionsv1.CustomResourceDefinitionSpec `json:"spec"`
		}{crd.TypeMeta, crd.ObjectMeta, crd.Spec})
		r.Expect(errors.Join(err, os.WriteFile(path, text, 0o600))).To(Succeed())
	}
	return chart
}

// belongings lists the user's objects and what the operator made for them, one a line.
// A line changes if its object is made anew, its spec is edited, or its containers restart.
func (r release) belongings() []string {
	const line = `--output=jsonpath={range .items[*]}{.kind}/{.metadata.name} {.metadata.uid} {.metadata.generation} ` +
		`{.status.containerStatuses[*].restartCount}{.metadata.deletionTimestamp}{"\n"}{end}`
	lines := r.kubectl("get", "pods,deployments,statefulsets,services,secrets,persistentvolumeclaims,namespaces", "--all-namespaces",
		"--selector=app.kubernetes.io/managed-by="+r.Operator, "--field-selector=metadata.name!="+expendableSecret, line)
	for _, crd := range r.crds() {
		lines += r.kubectl("get", crd, "--all-namespaces", line)
	}
	switch r.Operator {
	case "dns-operator":
		lines += r.kubectl("get", "machines.cluster.x-k8s.io", "--all-namespaces", line)
		lines += r.kubectl("get", "dnsendpoints", "--all-namespaces", `--output=jsonpath={range .items[*]}{.metadata.uid} {.spec}{"\n"}{end}`)
	case "k8syncer":
		lines += r.kubectl("get", "configmaps,secrets", "--namespace=shop", line)
	}
	return strings.Split(strings.TrimSpace(lines), "\n")
}

func TestUpgradeRollbackAndUninstallDisturbNothing(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		before := r.belongings()
		r.Expect(len(before)).To(BeNumerically(">", 1))
		expectUndisturbed := func() {
			r.Eventually(r.replicas).Should(HaveLen(1))
			r.Eventually(r.leader).Should(BeElementOf(r.replicas()))
			r.expectToAct()
			r.Expect(r.belongings()).To(ContainElements(before))
		}

		first := r.replicas()
		r.helm("upgrade", r.nextChart(t), "--reuse-values", "--set", "logLevel=debug")
		r.Eventually(r.replicas).ShouldNot(ContainElements(first))
		for _, crd := range r.crds() {
			r.Expect(r.kubectl("get", "crd", crd, "--output=jsonpath={..openAPIV3Schema.description}")).To(Equal(upgradeMark))
		}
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
