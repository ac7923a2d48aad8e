package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

const ownClusterAdvice = `
The operators do not need the sandbox. To try one on a cluster of your own:

  make push OPERATORS=k8syncer REGISTRY=<your registry>
  helm install k8syncer oci://<your registry>/charts/k8syncer

"make test" works without it too.`

// The Debian package of each program that the node needs.
var nodePackages = map[string]string{
	"containerd": "containerd",
	"ctr":        "containerd",
	"runc":       "runc",
	"iptables":   "iptables",
	"ip":         "iproute2",
	"nsenter":    "util-linux",
}

func cannotRun(format string, args ...any) error {
	return fmt.Errorf("this machine cannot run the node: %s.\n%s", fmt.Sprintf(format, args...), ownClusterAdvice)
}

// BecomeRoot runs this command again under sudo, unless it is root already.
// It returns only if it is, or if it cannot be.
func (s Sandbox) BecomeRoot() error {
	if runtime.GOOS != "linux" {
		return cannotRun("it needs Linux, and this is %s", runtime.GOOS)
	}
	if os.Geteuid() == 0 {
		// The user must be able to reach the kubeconfig and the logs.
		syscall.Umask(0o022)
		// A user's PATH, or cron's, may lack the administrator's programs.
		return os.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin:/sbin")
	}
	sudo, err := exec.LookPath("sudo")
	if err != nil {
		return cannotRun("it needs root, and there is no sudo")
	}
	args := []string{"sudo", "--preserve-env", "--prompt=The sandbox needs root for its namespaces. Password of %p: ", "--", s.Checkout("bin", "sandbox")}
	return syscall.Exec(sudo, append(args, os.Args[1:]...), os.Environ())
}

// Check says why the node cannot run here, if so, and installs the system packages that it lacks.
func (s Sandbox) Check(ctx context.Context) error {
	for _, covered := range []string{"/run/", "/var/lib/", "/var/log/"} {
		if strings.HasPrefix(s.Root, covered) || strings.HasPrefix(s.Dir, covered) {
			return cannotRun("the sandbox has a %s of its own, which would hide this checkout", covered)
		}
	}
	probe := exec.CommandContext(ctx, "true")
	probe.SysProcAttr = privateNamespaces()
	if err := probe.Run(); err != nil {
		return cannotRun("it may not create namespaces (%v); in a container, that takes --privileged", err)
	}
	kernelLog, err := os.Open("/dev/kmsg")
	if err != nil {
		return cannotRun("the kubelet needs the kernel's log (%v)", err)
	}
	_ = kernelLog.Close()

	missing := missingPackages(nodePackages)
	if cniPluginDir() == "" {
		missing = append(missing, "containernetworking-plugins")
	}
	if err := installPackages(ctx, missing); err != nil {
		return cannotRun("%v", err)
	}
	return nil
}

// InstallPrograms installs the Debian package of each program that is not on PATH.
func InstallPrograms(ctx context.Context, packageOf map[string]string) error {
	return installPackages(ctx, missingPackages(packageOf))
}

func missingPackages(packageOf map[string]string) []string {
	var missing []string
	for program, name := range packageOf {
		if _, err := exec.LookPath(program); err != nil {
			missing = append(missing, name)
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

func installPackages(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return nil
	}
	list := strings.Join(names, ", ")
	if _, err := exec.LookPath("apt-get"); err != nil {
		return errors.New("install what Debian calls " + list + ", and try again")
	}
	fmt.Printf("Installing system packages that are missing: %s. They stay when the sandbox is removed, with their services off.\n", list)
	for _, args := range [][]string{{"update"}, append([]string{"install", "--yes", "--no-remove", "--no-install-recommends", "--"}, names...)} {
		command := exec.CommandContext(ctx, "apt-get", args...)
		command.Env = append(os.Environ(), "DEBIAN_FRONTEND=noninteractive", "SYSTEMD_OFFLINE=1")
		if _, err := Output(command); err != nil {
			return err
		}
	}
	return disableServices(ctx, names)
}

// disableServices keeps the servers that we installed off the machine's own network.
// Debian enables a package's services, and but for SYSTEMD_OFFLINE would have started them.
func disableServices(ctx context.Context, packages []string) error {
	if _, err := os.Stat("/run/systemd/system"); err != nil {
		return nil // Nothing here starts services.
	}
	files, err := Run(ctx, "dpkg", append([]string{"--listfiles"}, packages...)...)
	if err != nil {
		return err
	}
	for _, unit := range regexp.MustCompile(`(?m)/systemd/system/([\w.-]+\.(?:service|socket))$`).FindAllStringSubmatch(files, -1) {
		if _, err := Run(ctx, "systemctl", "disable", "--now", unit[1]); err != nil {
			return err
		}
	}
	return nil
}
