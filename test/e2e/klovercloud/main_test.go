//go:build e2e

// Package klovercloud_test runs klovercloud-operator from its chart, on a real node.
package klovercloud_test

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/test/demo/klovercloud"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

var s *stage.Stage

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(sandbox.Patience)
	SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	var err error
	if s, err = stage.Connect(); err == nil {
		scenario := klovercloud.Scenario{HelmArgs: []string{
			"--set-json", `grants={"kc-granted": {"namespaces": ["kc-target"], "inventory": true}}`,
		}}
		err = scenario.Install(context.Background(), s)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	if code != 0 {
		fmt.Fprint(os.Stderr, s.Diagnose(context.Background(), klovercloud.Operator))
	}
	os.Exit(code)
}

func TestDemo(t *testing.T) {
	g := NewWithT(t)
	report, err := klovercloud.Scenario{}.Check(t.Context(), s)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Findings).To(ContainElement(ContainSubstring("STAND-IN")))
}
