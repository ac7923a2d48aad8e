package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"k8s.io/client-go/tools/clientcmd"
)

// instance is what Up records for later commands.
type instance struct {
	Init process
	// APIAddress is where the API server is reached from outside.
	APIAddress string
}

func (s Sandbox) instancePath() string    { return s.Path("sandbox.json") }
func (s Sandbox) initializedPath() string { return s.Path("run", "initialized") }

func (s Sandbox) running() (instance, bool) {
	var current instance
	err := readJSON(s.instancePath(), &current)
	return current, err == nil && current.Init.alive()
}

// Up starts the sandbox, or repairs the one that runs, and waits until its node is ready.
func (s Sandbox) Up(ctx context.Context) error {
	started := time.Now()
	current, running := s.running()
	if !running {
		if err := s.Check(ctx); err != nil {
			return err
		}
		// What a reboot or a kill left behind cannot be resumed.
		if err := s.Down(ctx); err != nil {
			return err
		}
		fmt.Println("Starting a one-node Kubernetes in private namespaces.")
		var err error
		if current, err = s.startInit(ctx); err != nil {
			return cannotRun("%v", err)
		}
	}
	boot, err := s.command(ctx, current, s.Checkout("bin", "sandbox"), "boot")
	if err != nil {
		return err
	}
	boot.Stdout, boot.Stderr = os.Stdout, os.Stderr
	if err := boot.Run(); err != nil {
		return cannotRun("Kubernetes did not start, for the reason above. Its logs are in %s until `make demo-down`", s.Path("log"))
	}
	fmt.Printf("The node is ready (%.0f s).\n", time.Since(started).Seconds())
	return s.writeOutsideKubeconfig(current.APIAddress)
}

func (s Sandbox) startInit(ctx context.Context) (instance, error) {
	// Down removes only a directory that has this file, so it is written first.
	if err := writeJSON(s.instancePath(), instance{}); err != nil {
		return instance{}, err
	}
	for _, dir := range []string{"log", "run", "var/lib", "var/log"} {
		if err := os.MkdirAll(s.Path(dir), 0o755); err != nil {
			return instance{}, err
		}
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return instance{}, err
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return instance{}, err
	}
	defer socket.Close()

	command := exec.Command(s.Checkout("bin", "sandbox"), "init")
	command.Env, command.ExtraFiles, command.SysProcAttr = s.environment(), []*os.File{socket}, privateNamespaces()
	current := instance{APIAddress: listener.Addr().String()}
	if current.Init, err = s.startLogged("init", command); err != nil {
		return instance{}, err
	}
	if err := writeJSON(s.instancePath(), current); err != nil {
		return instance{}, errors.Join(err, current.Init.kill(ctx))
	}
	err = current.Init.await(ctx, "the first process", func(context.Context) error { _, err := os.Stat(s.initializedPath()); return err })
	if err != nil {
		return instance{}, fmt.Errorf("%w: %s", err, s.LogTail("init"))
	}
	return current, nil
}

func (s Sandbox) writeOutsideKubeconfig(address string) error {
	config, err := clientcmd.LoadFromFile(s.Kubeconfig())
	if err != nil {
		return err
	}
	for _, cluster := range config.Clusters {
		cluster.Server = "https://" + address
	}
	path := s.Path("kubeconfig")
	if err := clientcmd.WriteToFile(*config, path); err != nil {
		return err
	}
	if user, err := strconv.Atoi(os.Getenv("SUDO_UID")); err == nil {
		return os.Chown(path, user, -1)
	}
	return nil
}

// Exec replaces this process with a command inside the sandbox.
func (s Sandbox) Exec(ctx context.Context, args []string) error {
	current, running := s.running()
	if !running {
		return errors.New("the sandbox is not running: start it with `make demo` or `make sandbox-up`")
	}
	command, err := s.command(ctx, current, args...)
	if err != nil {
		return err
	}
	return syscall.Exec(command.Path, command.Args, command.Environ())
}

func (s Sandbox) command(ctx context.Context, current instance, args ...string) (*exec.Cmd, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// nsenter's own --wd would open the directory among the machine's mounts.
	enter := []string{"--target", strconv.Itoa(current.Init.PID), "--net", "--mount", "--pid", "--uts", "--ipc", "--", "env", "--chdir", dir, "--"}
	command := exec.CommandContext(ctx, "nsenter", append(enter, args...)...)
	command.Env = s.environment()
	return command, command.Err
}

func (s Sandbox) environment() []string {
	return append(os.Environ(),
		dirVariable+"="+s.Dir,
		rootVariable+"="+s.Root,
		"KUBECONFIG="+s.Kubeconfig(),
		"PATH="+s.Tool()+":"+os.Getenv("PATH"),
		// No proxy can be reached from inside.
		"NO_PROXY=*", "no_proxy=*",
		// Nothing that runs inside should leave files in the user's home.
		"KUBECACHEDIR="+s.Path("cache", "kubectl"),
		"HELM_CACHE_HOME="+s.Path("cache", "helm"),
	)
}

// Down ends every process of the sandbox and removes its state.
func (s Sandbox) Down(ctx context.Context) error {
	var current instance
	if err := readJSON(s.instancePath(), &current); errors.Is(err, fs.ErrNotExist) {
		if entries, _ := os.ReadDir(s.Dir); len(entries) > 0 {
			return fmt.Errorf("%s is not a sandbox and not empty, so it is left alone", s.Dir)
		}
		return nil
	} else if err != nil {
		return fmt.Errorf("reading %s: %w", s.instancePath(), err)
	}
	// The kernel ends the other processes and drops the mounts before the first one is gone.
	if err := current.Init.kill(ctx); err != nil {
		return err
	}
	if err := s.removeCgroups(ctx); err != nil {
		return err
	}
	// The record goes last, so that an interrupted removal can be repeated.
	entries, err := os.ReadDir(s.Dir)
	for _, entry := range entries {
		if path := s.Path(entry.Name()); path != s.instancePath() {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(s.Dir)
}

// removeCgroups removes the cgroups that runc made for the containers that were running.
// They are all that a namespace does not take with it. Each is named after its container.
func (s Sandbox) removeCgroups(ctx context.Context) error {
	tasks, err := fs.Glob(os.DirFS(s.Dir), "nodes/*/containerd/io.containerd.runtime.v2.task/k8s.io/*")
	if err != nil || len(tasks) == 0 {
		return err
	}
	return Await(ctx, "the containers' cgroups to empty", func(context.Context) error {
		return filepath.WalkDir("/sys/fs/cgroup", func(path string, entry fs.DirEntry, err error) error {
			// Other cgroups come and go during the walk, so an error is no concern.
			if err != nil || !slices.ContainsFunc(tasks, func(task string) bool { return filepath.Base(task) == entry.Name() }) {
				return nil
			}
			if err := os.Remove(path); err != nil {
				return err
			}
			return filepath.SkipDir
		})
	})
}
