//go:build e2e

package sandbox_test

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

func connect(t *testing.T) (*WithT, *stage.Stage) {
	t.Helper()
	g := NewWithT(t)
	s, err := stage.Connect()
	g.Expect(err).NotTo(HaveOccurred())
	return g, s
}

// This reads the routes rather than try them, so that a fault sends nothing anywhere.
func TestTheDefaultRouteEndsInside(t *testing.T) {
	g, _ := connect(t)
	g.Expect(sandbox.Run(t.Context(), "ip", "route", "show", "default")).To(HavePrefix("default dev eth0 scope link"))

	output, err := sandbox.Run(t.Context(), "ip", "-json", "link", "show", "eth0")
	g.Expect(err).NotTo(HaveOccurred())
	var links []struct{ Link string }
	g.Expect(json.Unmarshal([]byte(output), &links)).To(Succeed())
	g.Expect(links).To(ConsistOf(HaveField("Link", "dead-end")), "the other end of eth0 is in this namespace")
}

func TestAServerIsReusedUntilItsArgumentsChange(t *testing.T) {
	g, s := connect(t)
	const name = "reuse-test"
	g.Expect(os.RemoveAll(s.LogPath(name))).To(Succeed())
	t.Cleanup(func() { g.Expect(s.StopServer(context.WithoutCancel(t.Context()), name)).To(Succeed()) })

	for _, word := range []string{"first", "first", "second"} {
		g.Expect(s.StartServer(t.Context(), sandbox.Server{Name: name, Program: "sh", Args: []string{"-c", "echo " + word + "; exec sleep 600"}})).To(Succeed())
		g.Eventually(s.LogTail, sandbox.Patience).WithArguments(name).Should(HaveSuffix(word))
	}
	g.Expect(strings.Fields(s.LogTail(name))).To(Equal([]string{"first", "second"}))
}

func TestAServerThatExitsIsReportedWithItsLog(t *testing.T) {
	g, s := connect(t)
	g.Expect(s.StartServer(t.Context(), sandbox.Server{
		Name: "exit-test", Program: "sh", Args: []string{"-c", "echo the port is taken"},
		Ready: func(context.Context) error { return os.ErrNotExist },
	})).To(MatchError(And(ContainSubstring("has exited"), ContainSubstring("the port is taken"))))
}
