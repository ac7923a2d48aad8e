// Command demo takes the named operators down their main paths, inside the sandbox, and reports.
package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/quintet-operators/quintet/test/demo/dns"
	"github.com/quintet-operators/quintet/test/demo/gke"
	"github.com/quintet-operators/quintet/test/demo/k8syncer"
	"github.com/quintet-operators/quintet/test/demo/klovercloud"
	"github.com/quintet-operators/quintet/test/demo/tenant"
	"github.com/quintet-operators/quintet/test/stage"
)

// act is one operator's scenario, and how it went.
type act struct {
	operator string
	scenario stage.Scenario
	// last is for a scenario that looks at what the others made.
	last bool

	stage  *stage.Stage
	report stage.Report
	err    error
}

func main() {
	acts, err := cast(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(2)
	}
	ctx := context.Background()
	perform(ctx, acts)
	if failed := review(ctx, os.Stdout, acts); failed > 0 {
		os.Exit(1)
	}
}

func cast(operators []string) ([]*act, error) {
	acts := slices.DeleteFunc([]*act{
		{operator: "tenant-operator", scenario: tenant.Scenario{}},
		{operator: "gcp-managed-operator", scenario: gke.Scenario{}},
		{operator: "dns-operator", scenario: dns.Scenario{}},
		{operator: "klovercloud-operator", scenario: klovercloud.Scenario{}},
		{operator: "k8syncer", scenario: k8syncer.Scenario{}, last: true},
	}, func(a *act) bool { return !slices.Contains(operators, a.operator) })
	if len(acts) == 0 || len(acts) != len(operators) {
		return nil, fmt.Errorf("name each operator to run once, not %q", strings.Join(operators, " "))
	}
	started := time.Now()
	for _, a := range acts {
		var err error
		if a.stage, err = stage.Connect(); err != nil {
			return nil, err
		}
		a.stage.Operators = operators
		a.stage.Progress = progress{operator: a.operator, started: started}
	}
	return acts, nil
}

func perform(ctx context.Context, acts []*act) {
	var running sync.WaitGroup
	for _, a := range acts {
		running.Go(func() {
			if a.err = a.scenario.Install(ctx, a.stage); !a.last {
				a.check(ctx)
			}
		})
	}
	running.Wait()
	for _, a := range acts {
		if a.last {
			a.check(ctx)
		}
	}
}

func (a *act) check(ctx context.Context) {
	if a.err == nil {
		a.report, a.err = a.scenario.Check(ctx, a.stage)
	}
	if a.err != nil {
		a.stage.Logf("FAILED. The cause follows below.")
		return
	}
	a.stage.Logf("Done")
}
