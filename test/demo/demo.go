// Package demo lists the operators' scenarios, for the demo and for the tests that all operators share.
package demo

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/quintet-operators/quintet/test/demo/dns"
	"github.com/quintet-operators/quintet/test/demo/gke"
	"github.com/quintet-operators/quintet/test/demo/k8syncer"
	"github.com/quintet-operators/quintet/test/demo/klovercloud"
	"github.com/quintet-operators/quintet/test/demo/tenant"
	"github.com/quintet-operators/quintet/test/stage"
)

// Part is one operator's part of the demo.
type Part struct {
	stage.Scenario
	Operator string
	// Last is for a scenario that looks at what the others made.
	Last bool
}

// Selected returns the parts of the operators that the variable OPERATORS names, as make sets it.
func Selected() ([]Part, error) {
	names := strings.Fields(os.Getenv("OPERATORS"))
	parts := slices.DeleteFunc([]Part{
		{Operator: "tenant-operator", Scenario: tenant.Scenario{}},
		{Operator: "gcp-managed-operator", Scenario: gke.Scenario{}},
		{Operator: "dns-operator", Scenario: dns.Scenario{}},
		{Operator: "klovercloud-operator", Scenario: klovercloud.Scenario{}},
		{Operator: "k8syncer", Scenario: k8syncer.Scenario{}, Last: true},
	}, func(part Part) bool { return !slices.Contains(names, part.Operator) })
	if len(parts) == 0 || len(parts) != len(names) {
		return nil, fmt.Errorf("OPERATORS must name operators, each once, not %q", strings.Join(names, " "))
	}
	return parts, nil
}
