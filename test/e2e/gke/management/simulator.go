package management

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/test/demo/gke"
	"github.com/quintet-operators/quintet/test/gkesim"
)

// StartSimulator runs a GKE simulator in this process until the test ends, and says how to reach it.
func StartSimulator(t testing.TB, options gkesim.Options) (*gkesim.Simulator, gke.Simulator) {
	t.Helper()
	g := gomega.NewWithT(t)
	sim, err := gkesim.Start(options)
	g.Expect(err).NotTo(gomega.HaveOccurred())
	t.Cleanup(sim.Close)

	dir := t.TempDir()
	access := gke.Simulator{
		URL:             sim.URL(),
		MetadataHost:    sim.MetadataHost(),
		CAFile:          filepath.Join(dir, "ca.crt"),
		CredentialsFile: filepath.Join(dir, "credentials.json"),
	}
	g.Expect(os.WriteFile(access.CAFile, sim.CA(), 0o600)).To(gomega.Succeed())
	g.Expect(os.WriteFile(access.CredentialsFile, sim.ServiceAccountKey("provider@gkesim.iam.gserviceaccount.com"), 0o600)).To(gomega.Succeed())
	return sim, access
}
