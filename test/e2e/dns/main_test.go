//go:build e2e

// Package dns_test runs dns-operator from its chart, with the real Cluster API controller, external-dns and BIND.
package dns_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/demo/dns"
	"github.com/quintet-operators/quintet/test/stage"
)

var (
	management *stage.Stage
	// workload is the API server behind every Machine, and the place of their Nodes.
	workload = operatortest.NewAPIServer()
)

func TestMain(m *testing.M) {
	operatortest.Main(m, workload, func() (err error) {
		if management, err = stage.Connect(); err != nil {
			return err
		}
		if err := externaldns.AddToScheme(management.Client.Scheme()); err != nil {
			return err
		}
		return install(context.Background())
	})
}

// install leaves the hook almost no slack beyond the TTL.
func install(ctx context.Context) error {
	if err := (dns.Scenario{}).Install(ctx, management); err != nil {
		return err
	}
	return dns.InstallChart(ctx, management, "--set", "propagationDelay=1s")
}

func TestSampleResolves(t *testing.T) {
	NewWithT(t).Expect(dns.Scenario{}.Check(t.Context(), management)).Error().NotTo(HaveOccurred())
}
