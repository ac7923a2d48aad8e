package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

// The kubelet writes these machine-wide settings unless they have its values already.
// It is shown files with those values instead, and the machine keeps its own.
var kubeletSysctls = map[string]string{
	"vm/overcommit_memory":      "1",
	"vm/panic_on_oom":           "0",
	"kernel/panic":              "10",
	"kernel/panic_on_oops":      "1",
	"kernel/keys/root_maxkeys":  "1000000",
	"kernel/keys/root_maxbytes": "25000000",
}

func privateNamespaces() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Setsid:     true,
		Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS | syscall.CLONE_NEWPID | syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC,
	}
}

// Init is the first process of the sandbox. It furnishes the namespaces, and then carries
// connections from outside to the API server until it is killed.
func (s Sandbox) Init(ctx context.Context) error {
	if os.Getpid() != 1 {
		return errors.New("init is for `sandbox up` to run")
	}
	// The listener was opened outside, and stays in the machine's network.
	inherited := os.NewFile(3, "listener")
	outside, err := net.FileListener(inherited)
	if err != nil {
		return err
	}
	_ = inherited.Close()
	if err := s.mountFileSystems(); err != nil {
		return err
	}
	if err := setUpNetwork(ctx); err != nil {
		return err
	}
	// From here on the kernel reaps the orphans that fall to this process.
	signal.Ignore(syscall.SIGCHLD)
	if err := writeFile(s.initializedPath(), ""); err != nil {
		return err
	}
	for {
		connection, err := outside.Accept()
		if err != nil {
			return err
		}
		go forward(connection, apiServerAddress)
	}
}

func (s Sandbox) mountFileSystems() error {
	// This is often a link into /run, which is about to be covered.
	resolvConf, err := filepath.EvalSymlinks("/etc/resolv.conf")
	if err != nil {
		return err
	}
	for _, m := range []mount{
		// First cut the ties to the machine's mounts. The kubelet then wants them shared among its own.
		{target: "/", flags: syscall.MS_REC | syscall.MS_PRIVATE},
		{target: "/", flags: syscall.MS_REC | syscall.MS_SHARED},
		{source: "proc", target: "/proc", fsType: "proc"},
		{source: "tmpfs", target: "/run", fsType: "tmpfs"},
		{source: s.Path("var", "lib"), target: "/var/lib", flags: syscall.MS_BIND},
		{source: s.Path("var", "log"), target: "/var/log", flags: syscall.MS_BIND},
	} {
		if err := m.do(); err != nil {
			return err
		}
	}
	for name, value := range kubeletSysctls {
		if err := s.cover("/proc/sys/"+name, value+"\n"); err != nil {
			return err
		}
	}
	resolver := fmt.Sprintf("nameserver %s\nsearch %s\noptions ndots:5\n", DNSIP, clusterDomain)
	if strings.HasPrefix(resolvConf, "/run/") {
		return writeFile(resolvConf, resolver)
	}
	return s.cover(resolvConf, resolver)
}

// cover makes a file read as content, inside the sandbox only.
func (s Sandbox) cover(path, content string) error {
	replacement := s.Path("covers", path)
	if err := writeFile(replacement, content); err != nil {
		return err
	}
	return mount{source: replacement, target: path, flags: syscall.MS_BIND}.do()
}

type mount struct {
	source, target, fsType string
	flags                  uintptr
}

func (m mount) do() error {
	if err := syscall.Mount(m.source, m.target, m.fsType, m.flags, ""); err != nil {
		return fmt.Errorf("mounting %s: %w", m.target, err)
	}
	return nil
}

// setUpNetwork gives the node an address, and a default route that leads nowhere:
// both ends of the link are inside.
func setUpNetwork(ctx context.Context) error {
	if err := syscall.Sethostname([]byte(NodeName)); err != nil {
		return err
	}
	for _, args := range []string{
		"link set lo up",
		"link add eth0 type veth peer name dead-end",
		"address add " + NodeIP + "/24 dev eth0",
		"address add " + DNSIP + "/24 dev eth0",
		"link set eth0 up",
		"link set dead-end up",
		"route add default dev eth0",
	} {
		if _, err := Run(ctx, "ip", strings.Fields(args)...); err != nil {
			return err
		}
	}
	// This setting belongs to the network namespace.
	return os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0o644)
}

func forward(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}
