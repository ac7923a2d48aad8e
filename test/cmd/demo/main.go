// Command demo takes the operators in OPERATORS down their main paths, inside the sandbox, and reports.
package main

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/quintet-operators/quintet/test/demo"
	"github.com/quintet-operators/quintet/test/stage"
)

// act is one operator's scenario, and how it went.
type act struct {
	demo.Part
	stage  *stage.Stage
	report stage.Report
	err    error
}

func main() {
	acts, err := cast()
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

func cast() ([]*act, error) {
	parts, err := demo.Selected()
	if err != nil {
		return nil, err
	}
	started := time.Now()
	var acts []*act
	for _, part := range parts {
		s, err := stage.Connect()
		if err != nil {
			return nil, err
		}
		for _, other := range parts {
			s.Operators = append(s.Operators, other.Operator)
		}
		s.Progress = progress{operator: part.Operator, started: started}
		acts = append(acts, &act{Part: part, stage: s})
	}
	return acts, nil
}

func perform(ctx context.Context, acts []*act) {
	var running sync.WaitGroup
	for _, a := range acts {
		running.Go(func() {
			if a.err = a.Install(ctx, a.stage); !a.Last {
				a.check(ctx)
			}
		})
	}
	running.Wait()
	for _, a := range acts {
		if a.Last {
			a.check(ctx)
		}
	}
}

func (a *act) check(ctx context.Context) {
	if a.err == nil {
		a.report, a.err = a.Check(ctx, a.stage)
	}
	if a.err != nil {
		a.stage.Logf("FAILED. The cause follows below.")
		return
	}
	a.stage.Logf("Done")
}
