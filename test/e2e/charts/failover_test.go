//go:build e2e

package charts_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// killLeader kills the leading process, and returns how long it took another to hold the Lease.
// Its container is restarted in a new process, which has no head start on the standby.
func (r release) killLeader() time.Duration {
	holder, hostname := r.holder(), []byte("HOSTNAME="+r.leader()+"\x00")
	// The sandbox's /proc has only its own processes.
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	var processes []int
	for _, path := range environments {
		if environment, _ := os.ReadFile(path); bytes.Contains(environment, hostname) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			processes = append(processes, pid)
		}
	}
	r.Expect(processes).To(HaveLen(1))
	killed := time.Now()
	r.Expect(syscall.Kill(processes[0], syscall.SIGKILL)).To(Succeed())
	r.Eventually(r.holder).WithPolling(20 * time.Millisecond).ShouldNot(BeElementOf(holder, ""))
	return time.Since(killed)
}

// stopLeader deletes the leading Pod, and returns how long it took another to hold the Lease.
func (r release) stopLeader() time.Duration {
	leader := r.leader()
	r.kubectl("delete", "pod", leader, "--wait=false")
	stopped := time.Now()
	r.Eventually(r.leader).WithPolling(20 * time.Millisecond).ShouldNot(BeElementOf(leader, ""))
	return time.Since(stopped)
}

func TestAStandbyTakesOver(t *testing.T) {
	forEachRelease(t, func(_ *testing.T, r release) {
		r.addStandby()
		r.Expect(r.kubectl("get", "poddisruptionbudget", r.Operator, "--output=jsonpath={.spec.maxUnavailable}")).To(Equal("1"))
		r.stopLeader()
		r.expectToAct()
		r.addStandby()
		r.killLeader()
		r.expectToAct()
	})
}

func BenchmarkFailover(b *testing.B) {
	for _, part := range selected(b) {
		b.Run(part.Operator, func(b *testing.B) {
			r := install(b, part)
			var slowest time.Duration
			for range 3 {
				r.addStandby()
				slowest = max(slowest, r.stopLeader())
			}
			r.addStandby()
			b.ReportMetric(slowest.Seconds(), "s/stop-worst-of-3")
			b.ReportMetric(r.killLeader().Seconds(), "s/kill")
			b.ReportMetric(0, "ns/op")
		})
	}
}
