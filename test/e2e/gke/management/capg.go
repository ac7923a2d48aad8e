package management

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/demo/gke"
)

// CAPGVariable names a checkout of cluster-api-provider-gcp, with its manager built as bin/manager.
const CAPGVariable = "CAPG_DIR"

// CAPGEndpoints is the value of spec.serviceEndpoints that keeps CAPG on a simulator.
func CAPGEndpoints(sim gke.Simulator) map[string]any {
	// CAPG hands these to gRPC unchanged, which cannot dial a URL.
	address := strings.TrimPrefix(sim.URL, "https://")
	return map[string]any{"container": address, "iam": address, "resourceManager": address, "compute": sim.URL + "/compute/v1/"}
}

// StartCAPG installs CAPG's CRDs and webhooks, and runs it with GKE enabled. Every GCPManagedCluster
// must have CAPGEndpoints.
func (c *Cluster) StartCAPG(sim gke.Simulator, args ...string) *Process {
	c.t.Helper()
	dir := os.Getenv(CAPGVariable)
	crds := envtest.CRDInstallOptions{Paths: []string{filepath.Join(dir, "config", "crd", "bases")}, ErrorIfPathMissing: true}
	c.g.Expect(envtest.ReadCRDFiles(&crds)).To(gomega.Succeed())
	for _, crd := range crds.CRDs {
		crd.Labels = map[string]string{
			"cluster.x-k8s.io/v1beta1": "v1beta1", "cluster.x-k8s.io/provider": "infrastructure-gcp", "clusterctl.cluster.x-k8s.io": "",
		}
		// The one change to CAPG: its pattern for endpoints would refuse the only form that it can dial.
		endpoints := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["serviceEndpoints"].Properties
		for name, schema := range endpoints {
			schema.Pattern, schema.Format = "", ""
			endpoints[name] = schema
		}
	}
	_, err := envtest.InstallCRDs(c.Config, envtest.CRDInstallOptions{CRDs: crds.CRDs, MaxTime: operatortest.Patience})
	c.g.Expect(err).NotTo(gomega.HaveOccurred())

	webhooks := &envtest.WebhookInstallOptions{Paths: []string{filepath.Join(dir, "config", "webhook", "manifests.yaml")}, LocalServingHost: "127.0.0.1"}
	c.g.Expect(webhooks.Install(c.Config)).To(gomega.Succeed())
	c.t.Cleanup(func() { _ = webhooks.Cleanup() })

	port := strconv.Itoa(webhooks.LocalServingPort)
	process := c.start(filepath.Join(dir, "bin", "manager"), append([]string{
		"--kubeconfig=" + c.Kubeconfig, "--feature-gates=GKE=true,MachinePool=true",
		"--webhook-port=" + port, "--webhook-cert-dir=" + webhooks.LocalServingCertDir,
		"--health-addr=0", "--diagnostics-address=0",
	}, args...), "SSL_CERT_FILE="+sim.CAFile, "GOOGLE_APPLICATION_CREDENTIALS="+sim.CredentialsFile, "GCE_METADATA_HOST="+sim.MetadataHost)

	c.g.Eventually(func() error {
		connection, err := net.Dial("tcp", net.JoinHostPort(webhooks.LocalServingHost, port))
		if err == nil {
			err = connection.Close()
		}
		return err
	}).WithTimeout(operatortest.Patience).Should(gomega.Succeed())
	return process
}
