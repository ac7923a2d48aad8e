package management

import (
	"os"
	"strings"
	"testing"

	"github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/demo/gke"
)

// Sample is the sample Cluster under another name and in another project. Its pool is <name>-workers.
func Sample(t testing.TB, name, project string) string {
	t.Helper()
	text, err := os.ReadFile(operatortest.Path("deploy", "samples", gke.Operator, "cluster.yaml"))
	gomega.NewWithT(t).Expect(err).NotTo(gomega.HaveOccurred())
	return strings.NewReplacer("demo-gke", name, "quintet-demo", project).Replace(string(text))
}
