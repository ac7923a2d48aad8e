package stage

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/quintet-operators/quintet/test/image"
	"github.com/quintet-operators/quintet/test/sandbox"
)

// LoadOperatorImage gives the node the image of bin/<operator>, under the name that its chart
// pulls by default. It returns an ID that changes when the image does.
func (s *Stage) LoadOperatorImage(ctx context.Context, operator string) (string, error) {
	version, err := os.ReadFile(s.Checkout(operator, "VERSION"))
	if err != nil {
		return "", err
	}
	reference := fmt.Sprintf("ghcr.io/quintet-operators/%s:v%s", operator, strings.TrimSpace(string(version)))
	return s.LoadImage(ctx, reference, image.Spec{Program: s.Checkout("bin", operator)})
}

// CreateNamespace makes a namespace that admits only Pods of the restricted security level.
func (s *Stage) CreateNamespace(ctx context.Context, name string) error {
	return s.Apply(ctx, fmt.Sprintf(`apiVersion: v1
kind: Namespace
metadata:
  name: %q
  labels: {pod-security.kubernetes.io/enforce: restricted}
`, name))
}

// InstallChart installs or upgrades an operator from its chart, and waits until it is ready.
// The release and its namespace are named after the operator. Values come only from helmArgs.
func (s *Stage) InstallChart(ctx context.Context, operator string, helmArgs ...string) error {
	s.Logf("Building the image and installing the chart")
	source, err := s.chartSource(ctx, operator)
	if err != nil {
		return err
	}
	if err := s.CreateNamespace(ctx, operator); err != nil {
		return err
	}
	_, err = s.Helm(ctx, slices.Concat([]string{"upgrade", "--install", operator}, source, []string{
		"--namespace", operator, "--reset-values", "--force-conflicts", "--wait", "--timeout", sandbox.Patience.String(),
	}, helmArgs)...)
	return err
}

// chartSource returns the arguments that give helm the chart, once its image can be had.
func (s *Stage) chartSource(ctx context.Context, operator string) ([]string, error) {
	if s.Registry != "" {
		return []string{"oci://" + s.Registry + "/charts/" + operator, "--plain-http"}, nil
	}
	id, err := s.LoadOperatorImage(ctx, operator)
	// The tag stays the same when the code changes, so the annotation is what rolls the Pod.
	return []string{s.Checkout("deploy", "charts", operator), "--set-string", "podAnnotations.image-id=" + id}, err
}

// Helm runs helm and returns its output.
func (s *Stage) Helm(ctx context.Context, args ...string) (string, error) {
	return sandbox.Run(ctx, s.Tool("helm"), args...)
}
