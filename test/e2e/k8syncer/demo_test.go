//go:build e2e

// Package k8syncer_test runs k8syncer from its chart, against real git servers.
package k8syncer_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/test/demo/k8syncer"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

func connect(t *testing.T) (*WithT, *stage.Stage) {
	t.Helper()
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(sandbox.Patience)
	g.SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	s, err := stage.Connect()
	g.Expect(err).NotTo(HaveOccurred())
	s.Operators, s.Progress = []string{"k8syncer"}, t.Output()
	return g, s
}

func TestMirrorsTheWholeCluster(t *testing.T) {
	g, s := connect(t)
	g.Expect(k8syncer.Scenario{}.Install(t.Context(), s)).To(Succeed())
	report, err := k8syncer.Scenario{}.Check(t.Context(), s)
	g.Expect(err).NotTo(HaveOccurred(), func() string { return s.Diagnose(t.Context(), "k8syncer") })
	t.Log(report.Findings)
}
