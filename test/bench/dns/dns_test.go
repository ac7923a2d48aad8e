//go:build e2e

// Package dns_test measures bin/dns-operator against a real API server.
package dns_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quintet-operators/quintet/shared/operatortest"
)

const (
	changes          = 300
	plainParallelism = 32
	metricsAddress   = "127.0.0.1:18080"
)

var largeFleet = flag.Int("clusters", 5000, "Clusters in the larger fleet.")

// BenchmarkFleet takes one reading of each figure, so run it with -benchtime=1x.
func BenchmarkFleet(b *testing.B) {
	log.SetLogger(logr.Discard())
	for _, size := range []int{10, *largeFleet} {
		b.Run(fmt.Sprint("clusters=", size), func(b *testing.B) {
			f := newFleet(b, size)
			b.ReportMetric(0, "ns/op")

			var running *operator
			firstPass := f.timeFirstPass(func() { running = f.startOperator() })
			running.awaitRest()
			b.ReportMetric(running.writes()/float64(size), "writes/cluster")

			latencies := f.timeChanges()
			b.ReportMetric(latencies[changes/2].Seconds()*1000, "change-p50-ms")
			b.ReportMetric(latencies[changes*99/100].Seconds()*1000, "change-p99-ms")

			running.awaitRest()
			before := running.writes()
			time.Sleep(3 * time.Second)
			b.ReportMetric(running.writes()-before, "writes-at-rest")
			peak := running.peakMemory()
			running.stop()

			restarted := time.Now()
			running = f.startOperator()
			running.awaitRest()
			b.ReportMetric(time.Since(restarted).Seconds(), "restart-s")
			b.ReportMetric(running.writes(), "writes-after-restart")
			b.ReportMetric(max(peak, running.peakMemory()), "peak-RSS-MiB")
			running.stop()

			plain := f.timeFirstPass(f.plainClient())
			b.ReportMetric(firstPass.whole.Seconds(), "first-pass-s")
			b.ReportMetric(plain.whole.Seconds(), "plain-client-s")
			b.ReportMetric(firstPass.whole.Seconds()/plain.whole.Seconds(), "first-pass-ratio")
			b.ReportMetric(firstPass.writing.Seconds()/plain.writing.Seconds(), "ratio-from-first-write")
		})
	}
}

// timeChanges fails and heals Machines, one at a time. It returns the sorted times from the commit of
// the Machine to that of its DNSEndpoint.
func (f *fleet) timeChanges() []time.Duration {
	ctx, cancel := context.WithTimeout(f.b.Context(), 10*time.Minute)
	defer cancel()
	commits := f.watch(ctx)
	var latencies []time.Duration
	for i := range changes {
		cluster, status := i/2*31%f.size, []string{"False", "True"}[i%2]
		patch := fmt.Appendf(nil, `[{"op": "replace", "path": "/status/conditions/0/status", "value": %q}]`, status)
		f.Expect(f.api.Patch(types.JSONPatchType).AbsPath(machinesPath, machineName(cluster, 0), "status").Body(patch).Do(ctx).Error()).To(Succeed())
		machine, endpoint := <-commits, <-commits
		f.Expect(endpoint.key).To(Equal(endpointKeys + clusterName(cluster)))
		latencies = append(latencies, endpoint.at.Sub(machine.at))
	}
	slices.Sort(latencies)
	return latencies
}

// plainClient returns a function that makes the writes of a first pass again under other names, with
// no reads and without decoding the replies.
func (f *fleet) plainClient() func() {
	const (
		events = "/apis/events.k8s.io/v1/namespaces/default/events"
		hook   = `{"metadata": {"annotations": {"pre-drain.delete.hook.machine.cluster.x-k8s.io/plain-client": "plain-client"}}}`
	)
	ctx := f.b.Context()
	endpoint, event := f.firstOf(endpointsPath), f.firstOf(events)
	return func() {
		var writers errgroup.Group
		writers.SetLimit(plainParallelism)
		for i := range f.size {
			writers.Go(func() error {
				errs := []error{f.api.Post().AbsPath(endpointsPath).Body(endpoint).Do(ctx).Error(), f.api.Post().AbsPath(events).Body(event).Do(ctx).Error()}
				for j := range controlPlanes {
					errs = append(errs, f.api.Patch(types.MergePatchType).AbsPath(machinesPath, machineName(i, j)).Body([]byte(hook)).Do(ctx).Error())
				}
				return errors.Join(errs...)
			})
		}
		f.Expect(writers.Wait()).To(Succeed())
	}
}

// firstOf returns the first object of a collection, ready to be created any number of times.
func (f *fleet) firstOf(path string) []byte {
	text, err := f.api.Get().AbsPath(path).Param("limit", "1").DoRaw(f.b.Context())
	f.Expect(err).NotTo(HaveOccurred())
	var list unstructured.UnstructuredList
	f.Expect(list.UnmarshalJSON(text)).To(Succeed())
	object := list.Items[0]
	for _, field := range []string{"name", "uid", "resourceVersion", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	object.SetGenerateName("plain-")
	text, err = object.MarshalJSON()
	f.Expect(err).NotTo(HaveOccurred())
	return text
}

// operator is a process of bin/dns-operator with its default settings.
type operator struct {
	*fleet
	pid  int
	stop func()
}

func (f *fleet) startOperator() *operator {
	kubeconfig := filepath.Join(f.b.TempDir(), "kubeconfig")
	f.Expect(os.WriteFile(kubeconfig, f.server.KubeConfig, 0o600)).To(Succeed())
	command := exec.Command(operatortest.Path("bin", "dns-operator"),
		"--kubeconfig="+kubeconfig, "--metrics-bind-address="+metricsAddress, "--health-probe-bind-address=0")
	f.Expect(command.Start()).To(Succeed())
	o := &operator{fleet: f, pid: command.Process.Pid, stop: sync.OnceFunc(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})}
	f.b.Cleanup(o.stop)
	return o
}

func (o *operator) metrics() (string, error) {
	response, err := http.Get("http://" + metricsAddress + "/metrics")
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

// sum adds up the numbers that follow a pattern at the start of a line.
func sum(text, pattern string) (total float64) {
	for _, match := range regexp.MustCompile(`(?m)^`+pattern+`\s+(\S+)`).FindAllStringSubmatch(text, -1) {
		value, _ := strconv.ParseFloat(match[1], 64)
		total += value
	}
	return total
}

// awaitRest waits until the operator has seen to every Cluster and has nothing left to do.
func (o *operator) awaitRest() {
	o.Eventually(func(g Gomega) {
		metrics, err := o.metrics()
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(sum(metrics, "quintet_dns_addresses")).To(BeEquivalentTo(controlPlanes * o.size))
		g.Expect(sum(metrics, `(?:workqueue_depth|controller_runtime_active_workers)\S+`)).To(BeZero())
	}).WithPolling(500 * time.Millisecond).Should(Succeed())
}

// writes counts the operator's requests, so also those that failed or changed nothing.
func (o *operator) writes() float64 {
	metrics, err := o.metrics()
	o.Expect(err).NotTo(HaveOccurred())
	o.Expect(metrics).To(ContainSubstring(`method="GET"`))
	return sum(metrics, `rest_client_requests_total\S+method="(?:POST|PUT|PATCH|DELETE)"}`)
}

func (o *operator) peakMemory() (mebibytes float64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", o.pid))
	o.Expect(err).NotTo(HaveOccurred())
	return sum(string(status), "VmHWM:") / 1024
}
