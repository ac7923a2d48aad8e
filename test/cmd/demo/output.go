package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"
)

// progress prints each line with the time so far and the operator that it is about.
type progress struct {
	operator string
	started  time.Time
}

func (p progress) Write(line []byte) (int, error) {
	_, err := fmt.Printf("%4.0f s  %-21s %s", time.Since(p.started).Seconds(), p.operator, line)
	return len(line), err
}

// review prints how each act went, and returns how many failed.
func review(ctx context.Context, out io.Writer, acts []*act) (failed int) {
	// Logs come first, so that the causes are what stays on the screen.
	for _, a := range acts {
		if a.err != nil {
			failed++
			fmt.Fprintf(out, "\n=== Logs for %s\n%s", a.Operator, a.stage.Diagnose(ctx, a.Operator))
		}
	}
	for _, a := range acts {
		if a.err != nil {
			fmt.Fprintf(out, "\nFAILED  %s\n%s", a.Operator, indent(a.err.Error()))
		} else {
			fmt.Fprintf(out, "\nok  %s\n%s", a.Operator, indent(a.report.Findings...))
		}
	}
	fmt.Fprint(out, "\nTry next:\n", indent("bin/sandbox exec -- kubectl get pods --all-namespaces"))
	for _, a := range acts {
		fmt.Fprint(out, indent(a.report.Try...))
	}
	fmt.Fprintf(out, "\nIt all keeps running until `make demo-down`.\n%d passed, %d failed\n", len(acts)-failed, failed)
	return failed
}

func indent(texts ...string) string {
	var indented strings.Builder
	for _, text := range texts {
		for line := range strings.Lines(text) {
			fmt.Fprintf(&indented, "    %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	return indented.String()
}
