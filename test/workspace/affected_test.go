package workspace_test

import (
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/sandbox"
)

func TestAChangeAffectsItsOwnOperatorOrElseAll(t *testing.T) {
	const all = `["tenant-operator","gcp-managed-operator","klovercloud-operator","dns-operator","k8syncer"]`
	for paths, want := range map[string]string{
		"":                   `[]`,
		"k8syncer/main.go\n": `["k8syncer"]`,
		"deploy/charts/dns-operator/values.yaml\ndocs/tenant-operator/guide.md\n": `["tenant-operator","dns-operator"]`,
		"k8syncer/main.go\nshared/maps.go\n":                                      all,
		"deploy/charts/library/Chart.yaml\n":                                      all,
	} {
		command := exec.CommandContext(t.Context(), operatortest.Path("hack", "affected"))
		command.Stdin = strings.NewReader(paths)
		NewWithT(t).Expect(sandbox.Output(command)).To(MatchJSON(want), paths)
	}
}
