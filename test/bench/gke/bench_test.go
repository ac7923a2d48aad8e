//go:build e2e

// Package gke_test measures gcp-managed-operator beside CAPG, on the same simulator.
package gke_test

import (
	"flag"
	"fmt"
	"os"
	"path"
	"slices"
	"sync"
	"testing"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quintet-operators/quintet/test/clusterapi"
	"github.com/quintet-operators/quintet/test/e2e/gke/management"
	"github.com/quintet-operators/quintet/test/gkesim"
)

const (
	// driftInterval is both providers' --sync-period. Calls at rest are counted over two of them.
	driftInterval = 30 * time.Second
	// operationTime is long enough for CAPG to see its own updates running, and so to wait, as it would with GKE.
	operationTime = 8 * time.Second
	// pollWindow is how long every creation runs at least, while polling is counted.
	pollWindow = 5 * time.Second
	// finishEvery is the time between the ends of two clusters' creation.
	finishEvery = 150 * time.Millisecond
)

var largeFleet = flag.Int("clusters", 200, "size of the large fleet, at most 200")

// run takes one provider's fleet from nothing to rest, on an API server and a simulator of its own.
type run struct {
	fleet

	provider string
	sim      *gkesim.Simulator
	process  *management.Process
	figures  map[string]float64
}

const (
	ours = "quintet"
	capg = "capg"
)

// Most of a run is waiting, so runs overlap. Only provisioning is timed, and that they do in turn.
func BenchmarkFleet(b *testing.B) {
	log.SetLogger(logr.Discard())
	SetDefaultEventuallyTimeout(10 * time.Minute)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	runs := []*run{newRun(b, capg, 1), newRun(b, ours, 1), newRun(b, ours, *largeFleet), newRun(b, capg, *largeFleet)}
	if os.Getenv(management.CAPGVariable) == "" {
		b.Logf("Leaving CAPG out: %s names no built checkout of cluster-api-provider-gcp", management.CAPGVariable)
		runs = slices.DeleteFunc(runs, func(r *run) bool { return r.provider == capg })
	}

	var waiting sync.WaitGroup
	defer waiting.Wait()
	for _, r := range runs {
		if r.provider == capg && r.size == 1 {
			// This is a minute of sleep, which disturbs nothing.
			waiting.Go(func() { r.provision(); r.rest() })
			continue
		}
		r.provision()
		waiting.Go(r.rest)
	}
	waiting.Wait()

	for _, r := range runs {
		b.Run(fmt.Sprintf("clusters=%d/%s", r.size, r.provider), func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			for unit, value := range r.figures {
				b.ReportMetric(value, unit)
			}
		})
	}
}

func newRun(b *testing.B, provider string, size int) *run {
	return &run{fleet: fleet{WithT: NewWithT(b), b: b, size: size}, provider: provider, figures: map[string]float64{}}
}

// start returns what the provider needs in a GCPManagedCluster to reach the simulator.
func (r *run) start() (extraSpec map[string]any) {
	r.cluster = management.Start(r.b)
	r.Expect(clusterapi.InstallCRDs(r.cluster.Config)).To(Succeed())
	sim, access := management.StartSimulator(r.b, gkesim.Options{OperationTime: operationTime})
	r.sim = sim
	if r.provider == ours {
		r.process = r.cluster.StartOperator(access, "--set", "syncPeriod="+driftInterval.String())
		return nil
	}
	r.process = r.cluster.StartCAPG(access, "--sync-period="+driftInterval.String())
	return map[string]any{"serviceEndpoints": management.CAPGEndpoints(access)}
}

// provision has all clusters in creation at once, and then lets them finish one by one.
func (r *run) provision() {
	extraSpec := r.start()
	networks, controlPlanes, pools := r.watch("gcpmanagedclusters"), r.watch("gcpmanagedcontrolplanes"), r.watch("gcpmanagedmachinepools")
	finishes := make([]func(), r.size)
	for i := range finishes {
		finishes[i] = r.sim.Inject(gkesim.Fault{Method: "CreateCluster", Times: 1, Effect: gkesim.Hold})
	}
	r.createAll(extraSpec)
	r.Eventually(networks.count).Should(Equal(r.size))
	r.each(func(i int) error { return r.initialize(nameOf(i), "infrastructureProvisioned") })
	r.Eventually(r.countCreations).WithPolling(time.Second).Should(Equal(r.size))

	// The first window lets the reads that follow each creation pass.
	time.Sleep(pollWindow)
	r.figures["calls/s-while-creating"] = float64(len(r.callsDuring(pollWindow))) / pollWindow.Seconds()
	for _, finish := range finishes {
		finish()
		time.Sleep(finishEvery)
	}
	r.Eventually(controlPlanes.count).Should(Equal(r.size))
	r.measureDelays(controlPlanes.all())
	r.each(func(i int) error { return r.initialize(nameOf(i), "controlPlaneInitialized") })
	r.Eventually(pools.count).Should(Equal(r.size * poolsPerCluster))
	r.b.Logf("%s provisioned %d clusters, %.0f s into the benchmark", r.provider, r.size, r.b.Elapsed().Seconds())
}

// countCreations also prods CAPG for the clusters that it has yet to create. It pairs a cluster's pools
// with their MachinePools by the order of two unordered lists, and backs off each time they differ.
func (r *run) countCreations() int {
	created := map[string]bool{}
	for _, cluster := range r.sim.Clusters(project) {
		created[cluster.GetName()] = true
	}
	if r.provider == capg {
		r.each(func(i int) error {
			if created[nameOf(i)] {
				return nil
			}
			return r.touchControlPlane(nameOf(i))
		})
	}
	return len(created)
}

// measureDelays times each cluster from the end of its creation to its control plane's being ready.
func (r *run) measureDelays(ready map[string]time.Time) {
	list, err := r.sim.Container().ListOperations(r.b.Context(), &pb.ListOperationsRequest{Parent: "projects/" + project + "/locations/-"})
	r.Expect(err).NotTo(HaveOccurred())
	var delays []float64
	for _, operation := range list.GetOperations() {
		if operation.GetOperationType() == pb.Operation_CREATE_CLUSTER {
			ended, err := time.Parse(time.RFC3339Nano, operation.GetEndTime())
			r.Expect(err).NotTo(HaveOccurred())
			delays = append(delays, ready[path.Base(operation.GetTargetLink())].Sub(ended).Seconds())
		}
	}
	r.Expect(delays).To(HaveLen(r.size))
	slices.Sort(delays)
	r.figures["s-to-notice-median"], r.figures["s-to-notice-worst"] = delays[len(delays)/2], delays[len(delays)-1]
}

func (r *run) callsDuring(window time.Duration) gkesim.Calls {
	start := time.Now()
	time.Sleep(window)
	return r.sim.Calls("").Since(start)
}

// rest counts what a provider does while nothing changes.
func (r *run) rest() {
	defer r.process.Stop()
	time.Sleep(pollWindow)
	const intervals = 2
	calls := r.callsDuring(intervals * driftInterval)
	perCluster := func(calls gkesim.Calls) float64 { return float64(len(calls)) / intervals / float64(r.size) }
	r.figures["calls/cluster/interval"] = perCluster(calls)
	r.figures["writes/cluster/interval"] = perCluster(calls.Writes())
	// Fewer calls would be no merit if clusters went unchecked.
	r.figures["GetCluster/cluster/interval"] = perCluster(calls.Of("GetCluster"))
	r.b.Logf("At rest, %s with %d clusters called %v", r.provider, r.size, calls.Counts())

	for unit, figure := range map[string]string{"MiB-at-rest": "VmRSS", "MiB-peak": "VmHWM"} {
		var err error
		r.figures[unit], err = r.process.Memory(figure)
		r.Expect(err).NotTo(HaveOccurred())
	}
}
