// Package management runs a management cluster with no node: a real API server, with the providers
// beside it as processes. It is for tests that need a second cluster, or other CRDs than the sandbox's.
package management

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/clusterapi"
	"github.com/quintet-operators/quintet/test/demo/gke"
	"github.com/quintet-operators/quintet/test/sandbox"
)

// Cluster is a management cluster. It and its providers stop when the test ends.
type Cluster struct {
	Config *rest.Config
	Client client.WithWatch
	// Kubeconfig is the path of the administrator's.
	Kubeconfig string

	t testing.TB
	g *gomega.WithT
}

// Start starts an empty management cluster.
func Start(t testing.TB) *Cluster {
	t.Helper()
	c := &Cluster{t: t, g: gomega.NewWithT(t)}
	server := operatortest.NewAPIServer()
	var err error
	c.Config, err = server.Start()
	c.g.Expect(err).NotTo(gomega.HaveOccurred())
	t.Cleanup(func() { c.g.Expect(server.Stop()).To(gomega.Succeed()) })

	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, clusterv1.AddToScheme)
	c.g.Expect(kinds.AddToScheme(scheme)).To(gomega.Succeed())
	c.Client, err = client.NewWithWatch(c.Config, client.Options{Scheme: scheme})
	c.g.Expect(err).NotTo(gomega.HaveOccurred())
	c.Kubeconfig = c.saveKubeconfig(c.Config)
	return c
}

// StartClusterAPI installs Cluster API, and runs its core controller.
func (c *Cluster) StartClusterAPI() {
	c.t.Helper()
	controller, err := clusterapi.Start(c.t.Context(), c.Config)
	c.g.Expect(err).NotTo(gomega.HaveOccurred())
	c.t.Cleanup(func() {
		if c.t.Failed() {
			c.t.Logf("The end of Cluster API's log:\n%s", tail(controller.Logs()))
		}
		controller.Stop()
	})
}

func (c *Cluster) saveKubeconfig(config *rest.Config) string {
	path := filepath.Join(c.t.TempDir(), "kubeconfig")
	c.g.Expect(clientcmd.WriteToFile(clusterapi.Kubeconfig(config), path)).To(gomega.Succeed())
	return path
}

// Run runs kubectl or helm against the cluster, and returns its output.
func (c *Cluster) Run(tool string, args ...string) string {
	c.t.Helper()
	return c.pipe("", tool, args...)
}

// Apply applies manifests that are given as text, as a user does.
func (c *Cluster) Apply(manifests string) {
	c.t.Helper()
	c.pipe(manifests, "kubectl", "apply", "--filename=-")
}

func (c *Cluster) pipe(input, tool string, args ...string) string {
	c.t.Helper()
	command := exec.CommandContext(c.t.Context(), operatortest.Tool(tool), args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig)
	command.Stdin = strings.NewReader(input)
	output, err := sandbox.Output(command)
	c.g.Expect(err).NotTo(gomega.HaveOccurred())
	return output
}

// StartOperator installs the chart, and runs bin/gcp-managed-operator as the chart's Pod would run:
// with its arguments, and as its ServiceAccount.
func (c *Cluster) StartOperator(sim gke.Simulator, helmArgs ...string) *Process {
	c.t.Helper()
	c.Run("helm", slices.Concat([]string{
		"install", gke.Operator, operatortest.Path("deploy", "charts", gke.Operator),
		"--namespace", gke.Operator, "--create-namespace",
	}, sim.HelmArgs(), helmArgs)...)
	c.Run("kubectl", "wait", "--for=condition=Established", "customresourcedefinitions", "--all")

	var deployment appsv1.Deployment
	key := client.ObjectKey{Namespace: gke.Operator, Name: gke.Operator}
	c.g.Expect(c.Client.Get(c.t.Context(), key, &deployment)).To(gomega.Succeed())
	pod := deployment.Spec.Template.Spec
	config := rest.AnonymousClientConfig(c.Config)
	config.BearerToken = strings.TrimSpace(c.Run("kubectl", "create", "token", pod.ServiceAccountName, "--namespace", gke.Operator, "--duration=12h"))

	// Later flags win, and these replace what only a Pod has.
	local := []string{
		"--kubeconfig=" + c.saveKubeconfig(config), "--leader-elect-resource-namespace=" + gke.Operator,
		"--credentials-file=" + sim.CredentialsFile, "--google-ca-file=" + sim.CAFile,
		"--metrics-bind-address=0", "--health-probe-bind-address=0",
	}
	return c.start(operatortest.Path("bin", gke.Operator), slices.Concat(pod.Containers[0].Args, local),
		"POD_NAMESPACE="+gke.Operator, "GCE_METADATA_HOST="+sim.MetadataHost)
}
