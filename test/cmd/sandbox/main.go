// Command sandbox runs a real one-node Kubernetes in private Linux namespaces.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/quintet-operators/quintet/test/sandbox"
)

const usage = `usage: sandbox COMMAND

  check                       say whether the node can run here, and install the packages it lacks
  up                          start the node, or repair the running one
  exec -- CMD [ARG...]        run CMD inside, as root, with KUBECONFIG set and bin/tools on PATH
  down                        end everything inside and remove the state
  install PROGRAM=PACKAGE...  install the Debian package of each program that is missing

The state is in .sandbox, or in SANDBOX_DIR if that is set.`

func main() {
	if len(os.Args) < 2 || os.Args[1] == "help" || os.Args[1] == "--help" || os.Args[1] == "-h" {
		fmt.Println(usage)
		return
	}
	if err := run(context.Background(), os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, name string, args []string) error {
	box, err := sandbox.Locate()
	if err != nil {
		return err
	}
	command, known := map[string]func(context.Context) error{
		"check":   box.Check,
		"up":      box.Up,
		"down":    box.Down,
		"exec":    func(ctx context.Context) error { return execute(ctx, box, args) },
		"install": func(ctx context.Context) error { return install(ctx, args) },
		// The sandbox runs these three itself, inside.
		"init":   box.Init,
		"boot":   inside(box.Boot),
		"addons": inside(box.ServeAddons),
	}[name]
	if !known {
		return fmt.Errorf("unknown command %q\n%s", name, usage)
	}
	if _, err := os.Stat(box.Dir); name == "down" && errors.Is(err, os.ErrNotExist) {
		return nil // No reason to ask for a password.
	}
	if err := box.BecomeRoot(); err != nil {
		return err
	}
	return command(ctx)
}

// inside keeps a command that starts servers from running on the machine itself.
func inside(command func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if _, found := sandbox.Current(); !found {
			return errors.New("this command is for `sandbox up` to run")
		}
		return command(ctx)
	}
}

func execute(ctx context.Context, box sandbox.Sandbox, args []string) error {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return errors.New("exec needs a command, as in: sandbox exec -- kubectl get nodes")
	}
	return box.Exec(ctx, args)
}

func install(ctx context.Context, args []string) error {
	packageOf := map[string]string{}
	for _, arg := range args {
		program, name, found := strings.Cut(arg, "=")
		if !found {
			return fmt.Errorf("%q is not of the form PROGRAM=PACKAGE", arg)
		}
		packageOf[program] = name
	}
	return sandbox.InstallPrograms(ctx, packageOf)
}
