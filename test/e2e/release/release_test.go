//go:build e2e

// Package release_test installs what `make dist` made, the way a user gets it: from a registry.
package release_test

import (
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/test/demo"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

// The Makefile packages the charts for this address.
const address = "127.0.0.1:5000"

func TestAPushedChartDoesItsJobAlone(t *testing.T) {
	g := NewWithT(t)
	parts, err := demo.Selected()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(parts).To(HaveLen(1), "`make e2e-release` gives each operator an empty sandbox")
	operator := parts[0].Operator
	s, err := stage.Connect()
	g.Expect(err).NotTo(HaveOccurred())
	s.Operators, s.Registry = []string{operator}, address+"/quintet"

	listener, err := net.Listen("tcp", address)
	g.Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	go http.Serve(listener, registry.New(registry.Logger(log.New(io.Discard, "", 0)))) //nolint:errcheck // It ends with the listener.

	t.Chdir(s.Root)
	_, err = sandbox.Run(t.Context(), "bin/test/release", "-registry", s.Registry, "-architectures", os.Getenv("ARCHITECTURES"), "push", operator)
	g.Expect(err).NotTo(HaveOccurred())

	t.Chdir(filepath.Join("dist", operator))
	released := func(suffix string) string {
		matches, _ := filepath.Glob("*" + suffix)
		g.Expect(matches).To(HaveLen(1))
		return matches[0]
	}
	g.Expect(sandbox.Run(t.Context(), "sha256sum", "--check", released("-checksums.txt"))).To(ContainSubstring("-sbom.cdx.json: OK"))
	g.Expect(s.CreateNamespace(t.Context(), operator)).To(Succeed())
	g.Expect(s.Kubectl(t.Context(), "apply", "--server-side", "--dry-run=server", "--filename", released("-install.yaml"))).
		To(And(ContainSubstring("deployment.apps/"+operator), Not(ContainSubstring("customresourcedefinition"))))
	if _, err := os.Stat(s.Checkout(operator, "api")); err == nil {
		g.Expect(s.Kubectl(t.Context(), "apply", "--server-side", "--dry-run=server", "--filename", released("-crds.yaml"))).
			To(ContainSubstring("customresourcedefinition"))
	}

	g.Expect(parts[0].Install(t.Context(), s)).To(Succeed(), func() string { return s.Diagnose(t.Context(), operator) })
	report, err := parts[0].Check(t.Context(), s)
	g.Expect(err).NotTo(HaveOccurred(), func() string { return s.Diagnose(t.Context(), operator) })
	t.Log(strings.Join(report.Findings, "\n"))
	g.Expect(s.Kubectl(t.Context(), "get", "deployment", operator, "--namespace", operator, "--output=jsonpath={..image}")).
		To(HavePrefix(s.Registry + "/" + operator + ":v"))
	g.Expect(sandbox.Run(t.Context(), "ctr", "--address", sandbox.ContainerdSocket, "images", "import", released("-image.tar"))).
		To(ContainSubstring(s.Registry + "/" + operator))
}
