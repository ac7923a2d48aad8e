package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/pflag"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/quintet-operators/quintet/dns-operator/controllers"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

var server = operatortest.NewAPIServer()

func TestMain(m *testing.M) { operatortest.Main(m, server, nil) }

func execute(ctx context.Context, t *testing.T, args ...string) error {
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(kubeconfig, server.KubeConfig, 0o600); err != nil {
		return err
	}
	command := newCommand()
	command.SetErr(io.Discard)
	command.SetArgs(append(args, "--kubeconfig="+kubeconfig))
	return command.ExecuteContext(ctx)
}

func TestMissingCRDsAreWaitedFor(t *testing.T) {
	g := NewWithT(t)
	g.Expect(execute(t.Context(), t, "release-hooks")).To(Succeed(), "an uninstall needs no CRDs")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(listener.Close()).To(Succeed())
	get := func(path string) (string, error) {
		response, err := http.Get("http://" + listener.Addr().String() + path)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		return fmt.Sprintf("%d %s", response.StatusCode, body), err
	}
	install := func(paths ...string) {
		g.Expect(envtest.InstallCRDs(server.Config, envtest.CRDInstallOptions{Paths: paths, MaxTime: operatortest.Patience})).Error().NotTo(HaveOccurred())
	}

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	done := make(chan error, 1)
	go func() {
		done <- execute(ctx, t, "--metrics-bind-address=0", "--health-probe-bind-address="+listener.Addr().String())
	}()
	g.Eventually(get).WithArguments("/readyz").Should(MatchRegexp(`(?s)^503 clusters.* install Cluster API.*dnsendpoints.* install external-dns`))
	g.Expect(get("/healthz")).To(HavePrefix("200"))

	bases := operatortest.Tool("manifests", "cluster-api", "crd", "bases")
	install(filepath.Join(bases, "cluster.x-k8s.io_clusters.yaml"), filepath.Join(bases, "cluster.x-k8s.io_machines.yaml"))
	g.Eventually(get).WithArguments("/readyz").Should(HavePrefix("503 dnsendpoints"))
	install(operatortest.Tool("manifests", "external-dns"))
	g.Eventually(get).WithArguments("/readyz").Should(HavePrefix("200"))

	stop()
	g.Eventually(done).Should(Receive(BeNil()))
}

func TestBadFlagIsNamed(t *testing.T) {
	for flag, value := range map[string]string{
		"--domain-filter": "a..b", "--nameserver": "127.0.0.1", "--hook-timeout": "30s", "--propagation-delay": "-1s", "--probe-interval": "0", "--cidrs": "x",
	} {
		NewWithT(t).Expect(execute(t.Context(), t, flag+"="+value)).To(MatchError(ContainSubstring(flag)))
	}
}

func TestReferenceHasEveryFlag(t *testing.T) {
	reference, err := os.ReadFile(operatortest.Path("docs", "dns-operator", "reference.md"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	flags, options := pflag.NewFlagSet("", pflag.ContinueOnError), controllers.DefaultOptions()
	options.AddFlags(flags)
	flags.VisitAll(func(flag *pflag.Flag) {
		NewWithT(t).Expect(string(reference)).To(ContainSubstring("`--" + flag.Name + "`"))
	})
}
