package stage

import (
	"context"
	"fmt"
	"os"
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
	id, err := s.LoadOperatorImage(ctx, operator)
	if err != nil {
		return err
	}
	if err := s.CreateNamespace(ctx, operator); err != nil {
		return err
	}
	_, err = s.Helm(ctx, append([]string{
		"upgrade", "--install", operator, s.Checkout("deploy", "charts", operator), "--namespace", operator,
		"--reset-values", "--force-conflicts", "--wait", "--timeout", sandbox.Patience.String(),
		// The tag stays the same when the code changes, so this is what rolls the Pod.
		"--set-string", "podAnnotations.image-id=" + id,
	}, helmArgs...)...)
	return err
}

// Helm runs helm and returns its output.
func (s *Stage) Helm(ctx context.Context, args ...string) (string, error) {
	return sandbox.Run(ctx, s.Tool("helm"), args...)
}
