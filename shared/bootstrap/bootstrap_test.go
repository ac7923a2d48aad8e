package bootstrap_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quintet-operators/quintet/shared/bootstrap"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

var server = operatortest.NewAPIServer()

func TestMain(m *testing.M) { operatortest.Main(m, server, nil) }

// newCommand returns an operator's command, and a channel that is closed once it leads.
func newCommand(t *testing.T, args ...string) (*cobra.Command, chan struct{}) {
	t.Helper()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	NewWithT(t).Expect(os.WriteFile(kubeconfig, server.KubeConfig, 0o600)).To(Succeed())
	t.Setenv("KUBECONFIG", kubeconfig)

	leading := make(chan struct{})
	operator := bootstrap.New("sample", "1.2.3\n")
	operator.Setup = func(_ context.Context, mgr manager.Manager) error {
		return mgr.Add(manager.RunnableFunc(func(context.Context) error { close(leading); return nil }))
	}
	command := operator.Command()
	bootstrap.Alias(command.PersistentFlags(), "verbosity", "v", "log-level")
	command.SetArgs(append([]string{"--metrics-bind-address=0", "--health-probe-bind-address=0", "-v=error"}, args...))
	return command, leading
}

func start(t *testing.T, args ...string) (leading chan struct{}, stop func() error) {
	t.Helper()
	command, leading := newCommand(t, args...)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- command.ExecuteContext(ctx) }()
	stop = sync.OnceValue(func() error { cancel(); return <-done })
	t.Cleanup(func() { _ = stop() })
	return leading, stop
}

func TestVersion(t *testing.T) {
	g := NewWithT(t)
	command, _ := newCommand(t, "--version")
	var out bytes.Buffer
	command.SetOut(&out)
	g.Expect(command.Execute()).To(Succeed())
	g.Expect(out.String()).To(Equal("sample version 1.2.3\n"))
}

func TestABadFlagIsNamed(t *testing.T) {
	for arg, complaint := range map[string]string{
		"--watch-label-selector=a in b": "--watch-label-selector",
		"--concurrency=0":               "--concurrency",
		"--log-level=loud":              "--log-level",
		"--log-format=xml":              "--log-format",
		"--kubeconfig=/no/such/file":    "/no/such/file",
		"stray":                         "stray",
	} {
		command, _ := newCommand(t, arg)
		NewWithT(t).Expect(command.ExecuteContext(t.Context())).To(MatchError(ContainSubstring(complaint)))
	}
}

func TestEachShardHasOneLeaderAndAStopHandsOver(t *testing.T) {
	g := NewWithT(t)
	c, err := client.New(server.Config, client.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	namespace := operatortest.Namespace(t, c)
	replica := func(shard string, args ...string) (chan struct{}, func() error) {
		// With a Lease of an hour, only its release lets the standby in.
		return start(t, append(args, "--leader-elect", "--leader-elect-resource-namespace="+namespace, "--watch-label-selector=shard="+shard,
			"--leader-elect-lease-duration=1h", "--leader-elect-renew-deadline=5m", "--leader-elect-retry-period=100ms")...)
	}

	first, stopFirst := replica("a")
	g.Eventually(first).Should(BeClosed())
	standby, _ := replica("a")
	otherShard, _ := replica("b")
	g.Eventually(otherShard).Should(BeClosed())
	g.Consistently(standby, "500ms").ShouldNot(BeClosed())

	g.Expect(stopFirst()).To(Succeed())
	g.Eventually(standby).Should(BeClosed())
	var leases coordinationv1.LeaseList
	g.Expect(c.List(t.Context(), &leases, client.InNamespace(namespace))).To(Succeed())
	g.Expect(leases.Items).To(HaveLen(2))

	before, _ := replica("c", "--leader-elect-resource-name=release")
	g.Eventually(before).Should(BeClosed())
	afterEditingTheSelector, _ := replica("d", "--leader-elect-resource-name=release")
	g.Consistently(afterEditingTheSelector, "500ms").ShouldNot(BeClosed())
}
