package plan

import (
	"errors"
	"flag"
	"os"
	"testing"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	. "github.com/onsi/gomega"
	"google.golang.org/api/compute/v1"
	"google.golang.org/protobuf/proto"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

var now = time.Date(2025, time.June, 1, 0, 0, 0, 0, time.UTC)

func TestMain(m *testing.M) {
	// The command line is parsed later, and can choose another seed.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "300")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// parse reads the inside of a YAML flow mapping.
func parse[T any](fields string) *T {
	value := new(T)
	if err := yaml.UnmarshalStrict([]byte("{"+fields+"}"), value); err != nil {
		panic(err)
	}
	return value
}

func clusterOf(spec string) *Cluster {
	return &Cluster{
		ControlPlane:   parse[infrav1.GCPManagedControlPlane]("spec: {clusterName: c, project: p, location: us-central1, " + spec + "}"),
		Infrastructure: &infrav1.GCPManagedClusterClassSpec{Project: "p", Region: "us-central1"},
		Mark:           "mark", Now: now,
	}
}

func poolOf(spec string) *Pool {
	return &Pool{Pool: parse[infrav1.GCPManagedMachinePool]("metadata: {name: pool}, spec: {" + spec + "}"), ControlPlane: clusterOf("").ControlPlane}
}

func summaries[R any](plan Plan[R]) []string {
	var lines []string
	for _, change := range plan.Changes {
		lines = append(lines, change.Field+": "+change.Summary)
	}
	return lines
}

func TestDefaultNamesAreThoseOfCAPG(t *testing.T) {
	g := NewWithT(t)
	name := func(metadata string) string {
		return ClusterName(parse[infrav1.GCPManagedControlPlane]("metadata: {" + metadata + "}"))
	}
	g.Expect(name("namespace: default, name: shop.eu")).To(Equal("default-shop-eu"))
	g.Expect(name("namespace: production, name: a-control-plane-with-a-long-name")).To(Equal("capg-cyx1pyuopl3x1wg2ybubew9v98v"))
	g.Expect(name("namespace: 1st, name: shop")).To(MatchRegexp("^capg-[0-9a-z]{27}$"))
	g.Expect(PoolName(poolOf("").Pool)).To(Equal("pool"))
	g.Expect(PoolName(parse[infrav1.GCPManagedMachinePool]("metadata: {name: pool.eu}"))).To(HavePrefix("capg-"))
}

// Cloud resources store the mark, so a change to it would disown them all.
func TestTheMarkNeverChanges(t *testing.T) {
	NewWithT(t).Expect(Mark("default", "shop", "id")).To(Equal("71e2e0ecba85c838ec141d0ea975962b"))
}

func TestAFloorResolvesToAVersionOnOffer(t *testing.T) {
	g := NewWithT(t)
	offered := []string{"1.35.1-gke.5", "1.34.10-gke.1", "1.34.9-gke.100", "1.34.9-gke.20"}
	for floor, want := range map[string]string{
		"": "", "latest": "latest", "v1.34": "1.34",
		"v1.34.0": "1.34.9-gke.100", "v1.34.10": "1.34.10-gke.1",
		"1.34.9-gke.20": "1.34.9-gke.20", "1.34.9-gke.21": "1.34.9-gke.100",
		"v1.34.11": "1.34.11", "v1.31": "1.34.9-gke.100", "v1.31.4": "1.34.9-gke.100",
	} {
		g.Expect(resolve(floor, offered)).To(Equal(want), floor)
	}
	g.Expect(upgradeStep("1.32.4-gke.1", "v1.35.1", offered)).To(Equal("1.33"))
	g.Expect(SemanticVersion("1.34.9-gke.20", "v1.34.9")).To(Equal("v1.34.9"))
	g.Expect(SemanticVersion("1.34.9-gke.20", "v1.34.9-gke.100")).To(Equal("v1.34.9-gke.20"))
}

func TestAnExclusionThatIsOverPlansNothing(t *testing.T) {
	cluster := clusterOf(`maintenancePolicy: {exclusions: [{name: old, startTime: "2020-01-01T00:00:00Z", endTime: "2020-01-02T00:00:00Z"}]}`)
	cluster.Live = &pb.Cluster{ResourceLabels: cluster.labels()}
	NewWithT(t).Expect(cluster.Plan().Changes).To(BeEmpty())
}

func TestAPoolThatAutoscalesUnaskedIsReportedRatherThanResized(t *testing.T) {
	pool := poolOf("")
	pool.Replicas, pool.Size = 3, 1
	pool.Cluster = &pb.Cluster{NodePools: []*pb.NodePool{{Name: "pool", Autoscaling: &pb.NodePoolAutoscaling{Enabled: true, TotalMaxNodeCount: 1}}}}
	NewWithT(t).Expect(pool.Plan().Changes).To(ConsistOf(HaveField("Impossible", ContainSubstring("scaling.enableAutoscaling"))))
}

func TestAnImportThatDiffersInAFixedSettingSaysSo(t *testing.T) {
	cluster := clusterOf("clusterNetwork: {enableDataplaneV2: true}")
	cluster.Live = &pb.Cluster{ResourceLabels: cluster.labels()}
	NewWithT(t).Expect(cluster.Plan().Changes).To(ConsistOf(HaveField("Impossible", Not(BeEmpty()))))
}

func TestSetbacksBackOffUntilTheCallChanges(t *testing.T) {
	g := NewWithT(t)
	resize := func(count int32) Plan[proto.Message] {
		return Only[proto.Message]("replicas", "resize", &pb.SetNodePoolSizeRequest{NodeCount: count})
	}
	var (
		pending []infrav1.PendingChange
		delays  []time.Duration
	)
	for range 100 {
		pending = resize(1).Pending(pending)
		Failed.Record(&pending[0], "no", now)
		delays = append(delays, pending[0].RetryAfter.Sub(now))
	}
	g.Expect(delays[:3]).To(HaveExactElements(15*time.Second, 30*time.Second, time.Minute))
	g.Expect(delays[7:]).To(HaveEach(30 * time.Minute))
	g.Expect(resize(2).Pending(pending)[0].RetryAfter).To(BeNil())
}

func livePool(spec string, replicas int32, live *pb.NodePool) *Pool {
	pool := poolOf(spec)
	live.Name, live.Locations, live.UpgradeSettings = "pool", []string{"a", "b", "c"}, surge(1, 0)
	pool.Replicas, pool.Size, pool.Cluster = replicas, 30, &pb.Cluster{CurrentMasterVersion: "1.36.2-gke.1", NodePools: []*pb.NodePool{live}}
	return pool
}

// ready returns the fields of the changes that may be sent even if all before them stall.
func ready[R any](plan Plan[R]) (fields []string) {
	for _, change := range plan.Changes {
		if change.Held+change.Impossible == "" {
			fields = append(fields, change.Field)
		}
	}
	return fields
}

func TestAChangeIsHeldUntilItsPrerequisiteHasTakenEffect(t *testing.T) {
	g := NewWithT(t)
	cluster := clusterOf("clusterNetwork: {enableDNSEndpoint: true, enableIPEndpoints: false}")
	cluster.Live = &pb.Cluster{ResourceLabels: cluster.labels()}
	g.Expect(ready(cluster.Plan())).To(ConsistOf(dnsEndpointField))

	cluster.Live.ControlPlaneEndpointsConfig, cluster.Managed = cluster.initialEndpoints(), cluster.Plan().Managed
	cluster.ControlPlane.Spec.ClusterNetwork = infrav1.ClusterNetwork{}
	g.Expect(ready(cluster.Plan())).To(ConsistOf(ipEndpointsField))

	pool := livePool("upgradeSettings: {blueGreen: {}}, machineType: n2, kubernetesLabels: {a: b}", 30, &pb.NodePool{})
	g.Expect(ready(pool.Plan())).To(ConsistOf("upgradeSettings", "kubernetesLabels"))
}

func TestAPoolIsNeverShortOfNodesWhileItsZonesChange(t *testing.T) {
	g := NewWithT(t)
	g.Expect(summaries(livePool("nodeLocations: [a]", 30, &pb.NodePool{}).Plan())).To(HaveExactElements("replicas: 30 -> 90", "nodeLocations: a,b,c -> a"))
	g.Expect(ready(livePool("nodeLocations: [a, b, mistyped]", 60, &pb.NodePool{}).Plan())).To(HaveExactElements("replicas", "nodeLocations"))
	g.Expect(ready(livePool("nodeLocations: [a]", 3, &pb.NodePool{}).Plan())).To(HaveExactElements("nodeLocations"))
	g.Expect(livePool("", 27, &pb.NodePool{Status: pb.NodePool_RECONCILING}).Plan().Changes).To(BeEmpty(), "surge nodes")
}

func TestMachineAndDiskChangeInOneCall(t *testing.T) {
	changes := livePool("machineType: n4, diskType: hyperdisk-balanced, diskSizeGb: 50", 30, &pb.NodePool{}).Plan().Changes
	NewWithT(t).Expect(changes).To(ConsistOf(HaveField("Request", And(HaveField("MachineType", "n4"), HaveField("DiskType", "hyperdisk-balanced"), HaveField("DiskSizeGb", int64(50))))))
}

func TestAPoolKeepsWithinReachOfTheControlPlane(t *testing.T) {
	g := NewWithT(t)
	pool := livePool("", 30, &pb.NodePool{Version: "1.34.1-gke.1"})
	pool.VersionFloor = "v1.37.0"
	g.Expect(ready(pool.Plan())).To(ConsistOf("version"), "or the control plane could not take its last step")

	pool.VersionFloor, pool.Cluster.NodePools = "v1.32.0", nil
	g.Expect(pool.Plan().Changes[0].Request).To(HaveField("NodePool.Version", "1.36.2-gke.1"))
}

func TestANewFingerprintIsNotANewChange(t *testing.T) {
	digests := func(fingerprint string) []infrav1.PendingChange {
		cluster := clusterOf(`maintenancePolicy: {dailyWindow: {startTime: "03:00"}}`)
		cluster.Live = &pb.Cluster{LabelFingerprint: fingerprint, MaintenancePolicy: &pb.MaintenancePolicy{ResourceVersion: fingerprint}}
		subnet := Only("subnet", "", ComputeCall{Subnet: &compute.Subnetwork{Fingerprint: fingerprint}})
		return append(cluster.Plan().Pending(nil), subnet.Pending(nil)...)
	}
	NewWithT(t).Expect(digests("a")).To(And(HaveLen(3), Equal(digests("b"))))
}
