package management

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/onsi/gomega"
)

// Process is a running provider.
type Process struct {
	// Stop kills it, and may be called again.
	Stop func()

	pid int
}

func (c *Cluster) start(program string, args []string, env ...string) *Process {
	c.t.Helper()
	log, err := os.Create(filepath.Join(c.t.TempDir(), "log"))
	c.g.Expect(err).NotTo(gomega.HaveOccurred())
	defer log.Close()

	ctx, kill := context.WithCancel(context.Background())
	command := exec.CommandContext(ctx, program, args...)
	command.Env = append(os.Environ(), env...)
	command.Stdout, command.Stderr = log, log
	c.g.Expect(command.Start()).To(gomega.Succeed())

	p := &Process{pid: command.Process.Pid, Stop: sync.OnceFunc(func() {
		kill()
		_ = command.Wait()
	})}
	c.t.Cleanup(func() {
		p.Stop()
		if text, err := os.ReadFile(log.Name()); err == nil && c.t.Failed() {
			c.t.Logf("The end of %s's log:\n%s", filepath.Base(program), tail(string(text)))
		}
	})
	return p
}

func tail(log string) string {
	lines := strings.Split(log, "\n")
	return strings.Join(lines[max(0, len(lines)-25):], "\n")
}

// Memory returns a figure of /proc/<pid>/status, such as VmRSS, in MiB.
func (p *Process) Memory(figure string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.pid))
	m := regexp.MustCompile(figure + `:\s*(\d+) kB`).FindSubmatch(status)
	if m == nil {
		return 0, errors.Join(fmt.Errorf("process %d reports no %s", p.pid, figure), err)
	}
	kib, err := strconv.ParseFloat(string(m[1]), 64)
	return kib / 1024, err
}
