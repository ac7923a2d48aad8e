// Package sandbox runs a real one-node Kubernetes in private Linux namespaces with no route out.
//
// Up starts the namespaces' first process (Init), and then Boot inside them, which starts
// Kubernetes. Killing that first process ends everything.
package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The sandbox's network, as seen from inside.
const (
	NodeName = "sandbox"
	// NodeIP is where Pods reach a server that runs beside the node.
	NodeIP = "10.99.0.1"
	// DNSIP resolves the names of Services.
	DNSIP       = "10.99.0.10"
	PodCIDR     = "10.244.0.0/22"
	ServiceCIDR = "10.96.0.0/16"

	apiServerAddress = NodeIP + ":6443"
)

// The variables that tell a command inside which sandbox it is in. Users may set the first.
const (
	dirVariable  = "SANDBOX_DIR"
	rootVariable = "SANDBOX_CHECKOUT"
)

// Sandbox names one sandbox, running or not.
type Sandbox struct {
	// Root is the checkout.
	Root string
	// Dir holds all of the sandbox's state.
	Dir string
}

// Locate returns the sandbox of the checkout that the running bin/sandbox is in.
func Locate() (Sandbox, error) {
	self, err := os.Executable()
	if err != nil {
		return Sandbox{}, err
	}
	root := filepath.Dir(filepath.Dir(self))
	dir, err := filepath.Abs(cmp.Or(os.Getenv(dirVariable), filepath.Join(root, ".sandbox")))
	return Sandbox{Root: root, Dir: dir}, err
}

// Current returns the sandbox that this process runs in, if any.
func Current() (Sandbox, bool) {
	current := Sandbox{Root: os.Getenv(rootVariable), Dir: os.Getenv(dirVariable)}
	return current, current.Root != "" && current.Dir != ""
}

// Path returns the path of a file in the sandbox's state.
func (s Sandbox) Path(elements ...string) string {
	return filepath.Join(s.Dir, filepath.Join(elements...))
}

// Checkout returns the path of a file in the checkout.
func (s Sandbox) Checkout(elements ...string) string {
	return filepath.Join(s.Root, filepath.Join(elements...))
}

// Tool returns the path of a program or manifest in bin/tools.
func (s Sandbox) Tool(elements ...string) string {
	return s.Checkout("bin", "tools", filepath.Join(elements...))
}

// Kubeconfig returns the path of the administrator's kubeconfig for use inside.
func (s Sandbox) Kubeconfig() string { return s.Path("kubernetes", "super-admin.conf") }

// Run runs a program to its end and returns its output. An error includes what it printed.
func Run(ctx context.Context, program string, args ...string) (string, error) {
	return Output(exec.CommandContext(ctx, program, args...))
}

// Output is Run for a prepared command.
func Output(command *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s%s", filepath.Base(command.Path), strings.Join(command.Args[1:], " "), err, stdout, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(stdout), err
}
