//go:build e2e

// Package dns_test runs dns-operator from its chart, with the real Cluster API controller, external-dns and BIND.
package dns_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/test/demo/dns"
	"github.com/quintet-operators/quintet/test/stage"
)

func TestSampleResolves(t *testing.T) {
	g := NewWithT(t)
	s, err := stage.Connect()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(dns.Scenario{}.Install(t.Context(), s)).To(Succeed())
	report, err := dns.Scenario{}.Check(t.Context(), s)
	g.Expect(err).NotTo(HaveOccurred())
	t.Log(report)
}
