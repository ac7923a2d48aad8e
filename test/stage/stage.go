// Package stage is the view from inside a running sandbox, for the demo, the end-to-end tests and
// the benchmarks. Images, servers and paths come from the embedded sandbox.Sandbox.
package stage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quintet-operators/quintet/test/sandbox"
)

// Scenario is one operator's part of the demo. Both steps can be repeated, and run beside the
// steps of other scenarios.
type Scenario interface {
	// Install starts what the operator needs, and installs its chart.
	Install(context.Context, *Stage) error
	// Check applies the operator's samples, waits, and verifies what it did.
	Check(context.Context, *Stage) (Report, error)
}

// Report is what a scenario shows the user.
type Report struct {
	// Findings are short sentences about what was observed.
	Findings []string
	// Try are commands for the user to run next, from the checkout and outside the sandbox.
	Try []string
}

// Stage is an administrator's connection to the sandbox. Give each goroutine its own.
type Stage struct {
	sandbox.Sandbox
	Config *rest.Config
	// Client is uncached. Its scheme is its own, and starts with the built-in kinds.
	Client client.Client
	// Operators are those of this run of the demo.
	Operators []string
	// Registry, if set, is where InstallChart takes the chart and the image from, instead of the checkout.
	Registry string
	// Progress gets the lines of Logf.
	Progress io.Writer

	servers []string
}

// Connect returns the stage of the sandbox that this process runs in.
func Connect() (*Stage, error) {
	box, inside := sandbox.Current()
	if !inside {
		return nil, errors.New("this must run inside the sandbox: use `make e2e`, or `bin/sandbox exec --`")
	}
	log.SetLogger(logr.Discard())
	config, err := box.RESTConfig()
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := clientgoscheme.AddToScheme(scheme); err != nil {
		return nil, err
	}
	c, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return nil, err
	}
	return &Stage{Sandbox: box, Config: config, Client: c, Progress: os.Stderr}, nil
}

// Logf reports progress.
func (s *Stage) Logf(format string, args ...any) {
	fmt.Fprintf(s.Progress, format+"\n", args...)
}

// StartServer starts a server as the sandbox does, and has Diagnose show its log.
func (s *Stage) StartServer(ctx context.Context, server sandbox.Server) error {
	s.servers = append(s.servers, server.Name)
	return s.Sandbox.StartServer(ctx, server)
}

// Kubectl runs kubectl and returns its output.
func (s *Stage) Kubectl(ctx context.Context, args ...string) (string, error) {
	return sandbox.Run(ctx, s.Tool("kubectl"), args...)
}

// Apply applies manifests that are given as text.
func (s *Stage) Apply(ctx context.Context, manifests string) error {
	command := exec.CommandContext(ctx, s.Tool("kubectl"), "apply", "--server-side", "--force-conflicts", "--filename=-")
	command.Stdin = strings.NewReader(manifests)
	_, err := sandbox.Output(command)
	return err
}

// ApplySamples applies the files in deploy/samples/<operator>, but not those of its subdirectories.
func (s *Stage) ApplySamples(ctx context.Context, operator string) error {
	s.Logf("Applying deploy/samples/%s", operator)
	_, err := s.Kubectl(ctx, "apply", "--filename", s.Checkout("deploy", "samples", operator))
	return err
}
