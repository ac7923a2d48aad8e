//go:build e2e

package dns_test

import (
	"context"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/clientcmd"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/quintet-operators/quintet/dns-operator/controllers"
	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/clusterapi"
	"github.com/quintet-operators/quintet/test/demo/dns"
	"github.com/quintet-operators/quintet/test/sandbox"
)

// syncs is long enough for external-dns to act twice.
const syncs = 12 * time.Second

func TestUninstallReleasesAHeldDeletionAndKeepsTheRecord(t *testing.T) {
	c := newCluster(t, "")
	t.Cleanup(func() { c.Expect(install(context.WithoutCancel(t.Context()))).To(Succeed()) })
	c.Expect(management.StopServer(t.Context(), dns.ExternalDNS)).To(Succeed())
	held := c.machines[0]
	c.delete(&clusterv1.Machine{}, held.name)
	c.Eventually(c.get).WithArguments(held).Should(HaveField("Status.Conditions",
		ContainElement(HaveField("Reason", clusterv1.MachineDeletingWaitingForPreDrainHookReason))))

	c.Expect(management.Helm(t.Context(), "uninstall", dns.Operator, "--namespace", dns.Operator)).Error().NotTo(HaveOccurred())
	c.expectGone(&clusterv1.Machine{}, held.name)
	for _, m := range c.machines[1:] {
		c.Expect(c.get(m)).To(HaveField("Annotations", Not(HaveKey(controllers.HookAnnotation))))
	}
	c.Eventually(func() (string, error) {
		return management.Kubectl(t.Context(), "get", "pods,jobs,serviceaccounts,clusterroles,clusterrolebindings",
			"--all-namespaces", "--selector=app.kubernetes.io/name="+dns.Operator, "--output=name")
	}).Should(BeEmpty())

	c.Expect(dns.StartExternalDNS(t.Context(), management)).To(Succeed())
	c.expectRecord(c.machines[1:]...)
}

// The Cluster moves into its own workload cluster.
func TestClusterctlMoveKeepsTheLiveRecord(t *testing.T) {
	c := newCluster(t, "")
	c.Expect(clusterapi.InstallCRDs(workload.Config)).To(Succeed())
	c.Expect(envtest.InstallCRDs(workload.Config, envtest.CRDInstallOptions{
		Paths: []string{management.Checkout("deploy", "samples", dns.Operator, "static-provider")}, MaxTime: operatortest.Patience,
	})).Error().NotTo(HaveOccurred())
	home := t.TempDir()
	target := filepath.Join(home, "kubeconfig")
	c.Expect(clientcmd.WriteToFile(clusterapi.Kubeconfig(workload.Config), target)).To(Succeed())

	move := exec.CommandContext(t.Context(), management.Tool("clusterctl"), "move",
		"--namespace", c.namespace, "--kubeconfig", management.Kubeconfig(), "--to-kubeconfig", target)
	move.Env = []string{"HOME=" + home, "CLUSTERCTL_DISABLE_VERSIONCHECK=true"}
	c.Expect(sandbox.Output(move)).Error().NotTo(HaveOccurred())

	c.expectGone(&clusterv1.Cluster{}, clusterName)
	c.Eventually(c.reasons).Should(ContainElement(controllers.ReasonOrphaned))
	c.Consistently(c.resolvesTo(c.machines...), syncs, 200*time.Millisecond).Should(Succeed())
	c.Expect(management.Kubectl(t.Context(), "--kubeconfig", target, "get", "machines", "--namespace", c.namespace, "--output=yaml")).
		To(ContainSubstring(controllers.HookAnnotation))

	c.delete(&externaldns.DNSEndpoint{}, clusterName)
	c.expectRecord()
}
