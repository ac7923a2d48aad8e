// Package dns shows dns-operator between the real Cluster API controller, external-dns and BIND.
package dns

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/test/clusterapi"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

// Operator is the name of the chart, its release and its namespace.
const Operator = "dns-operator"

// The sample.
const (
	namespace = "dns-demo"
	host      = "api.edge." + Zone
	replicas  = 3
)

// Scenario implements stage.Scenario.
type Scenario struct{}

// Install starts Cluster API, BIND and external-dns, and installs the chart.
func (Scenario) Install(ctx context.Context, s *stage.Stage) error {
	if err := clusterv1.AddToScheme(s.Client.Scheme()); err != nil {
		return err
	}
	s.Logf("Starting BIND and external-dns")
	if err := startBIND(ctx, s); err != nil {
		return err
	}
	if err := StartExternalDNS(ctx, s); err != nil {
		return err
	}
	if err := applyCRDs(ctx, s, s.Checkout("deploy", "samples", Operator, "static-provider")); err != nil {
		return err
	}
	if err := clusterapi.Ensure(ctx, s); err != nil {
		return err
	}
	return InstallChart(ctx, s)
}

// InstallChart installs the operator for BIND's zone.
func InstallChart(ctx context.Context, s *stage.Stage, helmArgs ...string) error {
	return s.InstallChart(ctx, Operator, append([]string{"--set", "domainFilter={" + Zone + "}", "--set", "nameserver=" + Nameserver}, helmArgs...)...)
}

// Check waits until the sample Cluster's host resolves to all of its control-plane Machines.
func (Scenario) Check(ctx context.Context, s *stage.Stage) (stage.Report, error) {
	if err := s.ApplySamples(ctx, Operator); err != nil {
		return stage.Report{}, err
	}
	s.Logf("Waiting for Cluster API to report the Machines' addresses")
	var addresses []string
	err := sandbox.Await(ctx, "the Machines' addresses", func(ctx context.Context) (err error) {
		addresses, err = markServing(ctx, s.Client)
		return err
	})
	if err != nil {
		return stage.Report{}, err
	}
	s.Logf("Waiting for %s to resolve", host)
	if err := sandbox.Await(ctx, "BIND", func(ctx context.Context) error { return ResolvesTo(ctx, host, addresses...) }); err != nil {
		return stage.Report{}, err
	}
	return stage.Report{
		Findings: []string{
			fmt.Sprintf("%s resolves in BIND, through external-dns, to its %d control-plane Machines:", host, replicas),
			"  " + strings.Join(addresses, " "),
			"The Machines are stand-ins with no server behind them. The demo marked them healthy, as KubeadmControlPlane would.",
		},
		Try: []string{
			"bin/sandbox exec -- kubectl --namespace " + namespace + " delete machine edge-1",
			"bin/sandbox exec -- kubectl --namespace " + namespace + " events --for cluster/edge",
			"bin/sandbox exec -- kubectl --namespace " + namespace + " get dnsendpoint edge --output yaml",
		},
	}, nil
}

// markServing plays the control-plane provider, and returns the Machines' addresses.
func markServing(ctx context.Context, c client.Client) ([]string, error) {
	var machines clusterv1.MachineList
	if err := c.List(ctx, &machines, client.InNamespace(namespace)); err != nil {
		return nil, err
	}
	if len(machines.Items) != replicas {
		return nil, fmt.Errorf("there are %d Machines, not %d", len(machines.Items), replicas)
	}
	var addresses []string
	for _, machine := range machines.Items {
		if len(machine.Status.Addresses) == 0 {
			return nil, fmt.Errorf("%s has no address", machine.Name)
		}
		for _, address := range machine.Status.Addresses {
			addresses = append(addresses, address.Address)
		}
		if meta.SetStatusCondition(&machine.Status.Conditions, metav1.Condition{Type: "APIServerPodHealthy", Status: metav1.ConditionTrue, Reason: "Running"}) {
			if err := c.Status().Update(ctx, &machine); err != nil {
				return nil, err
			}
		}
	}
	return addresses, nil
}
