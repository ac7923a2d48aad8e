package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/quintet-operators/quintet/test/sandbox"
)

const defaultRegistry = "ghcr.io/quintet-operators"

// packageChart packages a copy of the chart whose default image is in the release's registry.
func (r release) packageChart(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "chart")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	chart := filepath.Join(scratch, r.operator)
	// -L puts the library in place of the link to it.
	if _, err := sandbox.Run(ctx, "cp", "-RL", filepath.Join("deploy", "charts", r.operator), chart); err != nil {
		return err
	}
	valuesPath := filepath.Join(chart, "values.yaml")
	values, err := os.ReadFile(valuesPath)
	if err != nil {
		return err
	}
	// Edited as text, to keep the comments that `helm show values` prints.
	values = bytes.Replace(values, []byte("repository: "+defaultRegistry+"/"+r.operator), fmt.Appendf(nil, "repository: %q", r.repository()), 1)
	if err := os.WriteFile(valuesPath, values, 0o644); err != nil {
		return err
	}
	// Helm copies the files' times into the archive.
	fixed := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	if err := filepath.WalkDir(chart, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chtimes(path, fixed, fixed)
	}); err != nil {
		return err
	}
	_, err = sandbox.Run(ctx, helm, "package", chart, "--destination", r.dir(), "--version", r.version, "--app-version", "v"+r.version)
	return err
}

// writeManifest renders the chart with its defaults, for `kubectl apply --server-side`.
// The CRDs get a file of their own, so that `kubectl delete` of the other deletes no user's objects.
func (r release) writeManifest(ctx context.Context) error {
	// Hooks stay out, since kubectl would run at once what is meant for uninstalling.
	rendered, err := sandbox.Run(ctx, helm, "template", r.operator, r.file(".tgz"), "--namespace", r.operator, "--no-hooks")
	if err != nil {
		return err
	}
	var crds, others string
	for document := range strings.SplitSeq(strings.TrimPrefix(rendered, "---\n"), "\n---\n") {
		if strings.Contains(document, "\nkind: CustomResourceDefinition\n") {
			crds += "---\n" + document + "\n"
		} else {
			others += "---\n" + document + "\n"
		}
	}
	if crds != "" {
		if err := os.WriteFile(r.file("-crds.yaml"), []byte(crds), 0o644); err != nil {
			return err
		}
	}
	// The Namespace stays out for the same reason: it may come to hold users' data.
	header := "# First: kubectl create namespace " + r.operator + ", and apply the release's CRDs if it has any.\n"
	return os.WriteFile(r.file("-install.yaml"), []byte(header+others), 0o644)
}
