//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim_test

import (
	"fmt"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"github.com/googleapis/gax-go/v2/apierror"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quintet-operators/quintet/test/gkesim"
)

func (u *user) inject(fault gkesim.Fault) (remove func()) {
	fault.Project = u.project
	remove = u.sim.Inject(fault)
	u.t.Cleanup(remove)
	return remove
}

func inChannel(channel pb.ReleaseChannel_Channel, version string) *pb.Cluster {
	cluster := withPools("a")
	cluster.InitialClusterVersion, cluster.ReleaseChannel = version, &pb.ReleaseChannel{Channel: channel}
	return cluster
}

func TestClusterPassesThroughItsStates(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	during := func(want pb.Cluster_Status, call func() (*pb.Operation, error)) {
		release := u.inject(gkesim.Fault{Effect: gkesim.Hold})
		op := u.started(call())
		u.Expect(u.cluster().GetStatus()).To(Equal(want))
		release()
		u.Expect(u.finish(op, nil).GetError()).To(BeNil())
	}
	during(pb.Cluster_PROVISIONING, func() (*pb.Operation, error) { return u.create(withPools("a")) })
	u.Expect(u.cluster().GetStatus()).To(Equal(pb.Cluster_RUNNING))
	during(pb.Cluster_RECONCILING, func() (*pb.Operation, error) { return u.resize("a", 2) })
	during(pb.Cluster_STOPPING, func() (*pb.Operation, error) {
		return u.gke.DeleteCluster(t.Context(), &pb.DeleteClusterRequest{Name: u.path()})
	})
	u.Expect(u.cluster()).To(BeNil())
}

func TestOperationsExcludeEachOther(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	u.finish(u.create(withPools("a", "b", "c", "d", "e", "f")))
	u.inject(gkesim.Fault{Effect: gkesim.Hold})
	first := u.started(u.resize("a", 2))

	_, err := u.resize("a", 3)
	u.Expect(err).To(beRefused(codes.FailedPrecondition, first.GetName()))
	details, _ := apierror.FromError(err)
	u.Expect(details.Reason()).To(Equal("CLUSTER_ALREADY_HAS_OPERATION"))
	_, err = u.update(&pb.ClusterUpdate{DesiredMasterVersion: "-"})
	u.Expect(err).To(beRefused(codes.FailedPrecondition, first.GetName()))

	for _, pool := range []string{"b", "c", "d", "e"} {
		u.started(u.resize(pool, 2))
	}
	_, err = u.resize("f", 2)
	u.Expect(err).To(beRefused(codes.ResourceExhausted, "Too many operations"))
}

func TestOwnOperationsBlockAndUpgrade(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	u.finish(u.create(withPools("a")))

	finish, err := sim.Repair(u.path())
	u.Expect(err).NotTo(HaveOccurred())
	_, err = u.resize("a", 2)
	u.Expect(err).To(beRefused(codes.FailedPrecondition, "incompatible operation"))
	finish()
	u.Eventually(sim.Idle).WithArguments(u.project).Should(BeTrue())

	before := u.nodes("a")
	u.Expect(sim.AutoUpgrade(u.path(), "1.35.9-gke.1")).To(Succeed())
	u.Eventually(sim.Idle).WithArguments(u.project).Should(BeTrue())
	u.Expect(u.cluster().GetNodePools()[0].GetVersion()).To(Equal("1.35.9-gke.1"))
	u.Expect(u.nodes("a")).To(And(HaveLen(3), Not(ContainElement(BeElementOf(before)))))

	list, err := u.gke.ListOperations(t.Context(), &pb.ListOperationsRequest{Parent: "projects/" + u.project + "/locations/-"})
	u.Expect(err).NotTo(HaveOccurred())
	u.Expect(list.GetOperations()).To(HaveExactElements(
		HaveField("OperationType", pb.Operation_CREATE_CLUSTER),
		HaveField("OperationType", pb.Operation_REPAIR_CLUSTER),
		HaveField("OperationType", pb.Operation_UPGRADE_MASTER)))
}

func TestBadClustersAreRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	for text, edit := range map[string]func(*pb.Cluster){
		"cluster.name":       func(c *pb.Cluster) { c.Name = "Upper" },
		"initial_node_count": func(c *pb.Cluster) { c.NodePools = nil },
		"both":               func(c *pb.Cluster) { c.InitialNodeCount = 1 },
		"unsupported":        func(c *pb.Cluster) { c.InitialClusterVersion = "v1.35.6" },
		"does not exist":     func(c *pb.Cluster) { c.Network = "missing" },
		"Secondary range":    func(c *pb.Cluster) { c.IpAllocationPolicy = &pb.IPAllocationPolicy{ClusterSecondaryRangeName: "pods"} },
		"Shared VPC":         func(c *pb.Cluster) { c.Network = "projects/host/global/networks/default" },
		"Autopilot":          func(c *pb.Cluster) { c.Autopilot = &pb.Autopilot{Enabled: true} },
		"resource label":     func(c *pb.Cluster) { c.ResourceLabels = map[string]string{"a/b": "c"} },
		"valid zone":         func(c *pb.Cluster) { c.NodePools[0].Locations = []string{"europe-west4-a"} },
		"auto_repair":        func(c *pb.Cluster) { c.NodePools[0].Management = &pb.NodeManagement{AutoUpgrade: true} },
		"at least 1":         func(c *pb.Cluster) { c.NodePools[0].Autoscaling = &pb.NodePoolAutoscaling{Enabled: true} },
		"managed by GKE": func(c *pb.Cluster) {
			c.NodePools[0].Config = &pb.NodeConfig{Labels: map[string]string{"sandbox.gke.io/runtime": "gvisor"}}
		},
	} {
		cluster := withPools("a")
		edit(cluster)
		_, err := u.create(cluster)
		u.Expect(err).To(beRefused(codes.InvalidArgument, text))
	}
	u.Expect(sim.Clusters(u.project)).To(BeEmpty())
}

func TestBadUpdatesAreRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	u.finish(u.create(inChannel(pb.ReleaseChannel_REGULAR, "1.33")))
	for text, update := range map[string]*pb.ClusterUpdate{
		"Exactly one field": {DesiredMasterVersion: "1.34", DesiredShieldedNodes: &pb.ShieldedNodes{}},
		"specify both":      {DesiredLoggingService: "none"},
		"one minor version": {DesiredMasterVersion: "1.35"},
		"unsupported":       {DesiredMasterVersion: "1.36"},
		"does not offer":    {DesiredReleaseChannel: &pb.ReleaseChannel{Channel: pb.ReleaseChannel_RAPID}},
		"greater than":      {DesiredNodePoolId: "a", DesiredNodeVersion: "1.34"},
	} {
		_, err := u.update(update)
		u.Expect(err).To(beRefused(codes.InvalidArgument, text))
	}
	_, err := u.update(&pb.ClusterUpdate{DesiredMasterVersion: "1.34", Etag: "stale"})
	u.Expect(err).To(beRefused(codes.Aborted, "etag"))
	_, err = u.update(&pb.ClusterUpdate{DesiredFleet: &pb.Fleet{}})
	u.Expect(err).To(beRefused(codes.Unimplemented, "desired_fleet"))
	_, err = u.updatePool("a", &pb.UpdateNodePoolRequest{})
	u.Expect(err).To(beRefused(codes.InvalidArgument, "At least one field"))
	_, err = u.gke.SetLabels(t.Context(), &pb.SetLabelsRequest{Name: u.path()})
	u.Expect(err).To(beRefused(codes.FailedPrecondition, "fingerprint"))
	_, err = u.create(withPools("a"))
	u.Expect(err).To(beRefused(codes.AlreadyExists, "main"))

	u.finish(u.update(&pb.ClusterUpdate{DesiredMasterVersion: "1.34", Etag: u.cluster().GetEtag()}))
	u.Expect(u.cluster().GetCurrentMasterVersion()).To(Equal("1.34.10-gke.1020000"))
}

func TestSizesArePerZone(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	u.finish(u.create(withPools("a")))
	u.finish(u.resize("a", 2))
	u.Expect(u.nodes("a")).To(HaveLen(6))
	u.finish(u.updatePool("a", &pb.UpdateNodePoolRequest{Locations: []string{region + "-a", region + "-f"}}))
	u.Expect(u.nodes("a")).To(HaveLen(4))

	u.Expect(sim.Autoscale(u.poolPath("a"), 5)).To(Succeed())
	u.Expect(u.nodes("a")).To(HaveLen(10))
	u.Expect(u.cluster().GetNodePools()[0].GetInitialNodeCount()).To(BeEquivalentTo(2))
}

func TestSurgeUpgradeRunsAnExtraNode(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	u.finish(u.create(withPools("a")))
	old := u.nodes("a")

	release := u.inject(gkesim.Fault{Effect: gkesim.Hold})
	op := u.started(u.updatePool("a", &pb.UpdateNodePoolRequest{DiskSizeGb: 50}))
	u.Expect(u.nodes("a")).To(And(HaveLen(4), ContainElements(old)))
	release()
	u.finish(op, nil)
	u.Expect(u.nodes("a")).To(And(HaveLen(3), Not(ContainElement(BeElementOf(old)))))
}

func TestIgnoredLabelsStillChangeTheFingerprint(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	u.finish(u.create(withPools("a")))
	request := &pb.SetLabelsRequest{
		Name: u.path(), LabelFingerprint: u.cluster().GetLabelFingerprint(), ResourceLabels: map[string]string{"a": "b"},
	}
	u.inject(gkesim.Fault{Effect: gkesim.Ignore})
	u.finish(u.gke.SetLabels(t.Context(), request))
	u.Expect(u.cluster().GetResourceLabels()).To(BeEmpty())
	u.Expect(u.cluster().GetLabelFingerprint()).NotTo(Equal(request.GetLabelFingerprint()))
}

func TestBlueGreenUpgradeRunsBothSetsOfGroups(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	cluster := withPools("a")
	cluster.NodePools[0].UpgradeSettings = &pb.NodePool_UpgradeSettings{Strategy: pb.NodePoolUpdateStrategy_BLUE_GREEN.Enum()}
	u.finish(u.create(cluster))
	blue := u.nodes("a")

	release := u.inject(gkesim.Fault{Effect: gkesim.Hold})
	op := u.started(u.updatePool("a", &pb.UpdateNodePoolRequest{MachineType: "n2-standard-4"}))
	u.Expect(u.cluster().GetNodePools()[0].GetInstanceGroupUrls()).To(HaveLen(6))
	release()
	u.finish(op, nil)
	u.Expect(u.nodes("a")).To(And(HaveLen(3), Not(ContainElement(BeElementOf(blue)))))
}

func TestOwnLabelsAndTaintsComeBack(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	cluster := withPools("a")
	cluster.NodePools[0].Config = &pb.NodeConfig{MachineType: "t2a-standard-1", ImageType: "ubuntu_containerd"}
	u.finish(u.create(cluster))
	u.finish(u.updatePool("a", &pb.UpdateNodePoolRequest{
		Taints: &pb.NodeTaints{}, ResourceLabels: &pb.ResourceLabels{}, LinuxNodeConfig: &pb.LinuxNodeConfig{},
	}))
	config := u.cluster().GetNodePools()[0].GetConfig()
	u.Expect(config.GetTaints()).To(ConsistOf(HaveField("Key", "kubernetes.io/arch")))
	u.Expect(config.GetResourceLabels()).To(HaveKey("goog-gke-node-pool-provisioning-model"))
	u.Expect(config.GetImageType()).To(Equal("UBUNTU_CONTAINERD"))
	u.Expect(config.GetLinuxNodeConfig()).To(BeNil())
}

func TestAutopilotHidesItsPools(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	u.finish(u.create(&pb.Cluster{Autopilot: &pb.Autopilot{Enabled: true}}))
	u.Expect(u.cluster().GetInstanceGroupUrls()).To(HaveEach(ContainSubstring("/gk3-")))

	_, err := u.gke.ListNodePools(t.Context(), &pb.ListNodePoolsRequest{Parent: u.path()})
	u.Expect(err).To(beRefused(codes.InvalidArgument, "Autopilot"))
	_, err = u.update(&pb.ClusterUpdate{DesiredGatewayApiConfig: &pb.GatewayAPIConfig{}})
	u.Expect(err).To(beRefused(codes.InvalidArgument, "Autopilot"))
	zone, group := groupOf(u.cluster().GetInstanceGroupUrls()[0])
	_, err = u.compute.InstanceGroupManagers.Get(u.project, zone, group).Do()
	u.Expect(err).To(MatchError(ContainSubstring("notFound")))
}

func TestFaults(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	u.finish(u.create(withPools("a")))

	u.inject(gkesim.Fault{Method: "SetNodePoolSize", Times: 1})
	_, err := u.resize("a", 2)
	u.Expect(status.Code(err)).To(Equal(codes.Unavailable))
	u.inject(gkesim.Fault{Resource: "nodePools/a", Times: 1, Effect: gkesim.Ignore})
	u.Expect(u.finish(u.resize("a", 2)).GetError()).To(BeNil())
	u.Expect(u.nodes("a")).To(HaveLen(3))

	u.inject(gkesim.Fault{Times: 1, Effect: gkesim.LoseReply})
	_, err = u.resize("a", 2)
	u.Expect(status.Code(err)).To(Equal(codes.Unavailable))
	u.Eventually(u.nodes).WithArguments("a").Should(HaveLen(6))

	u.inject(gkesim.Fault{Times: 1, Effect: gkesim.FailOperation, Err: gkesim.ErrStockout})
	op := u.finish(u.createPool(&pb.NodePool{Name: "b", InitialNodeCount: 1}))
	u.Expect(op.GetError().GetMessage()).To(ContainSubstring("GCE_STOCKOUT"))
	u.Expect(u.cluster().GetNodePools()[1]).To(And(
		HaveField("Status", pb.NodePool_ERROR),
		HaveField("Conditions", ConsistOf(HaveField("Code", pb.StatusCondition_GCE_STOCKOUT)))))
	u.finish(u.gke.DeleteNodePool(t.Context(), &pb.DeleteNodePoolRequest{Name: u.poolPath("b")}))

	writes := sim.Calls(u.project).Writes()
	u.Expect(writes.Counts()).To(Equal(map[string]int{
		"CreateCluster": 1, "SetNodePoolSize": 3, "CreateNodePool": 1, "DeleteNodePool": 1,
	}))
	u.Expect(writes.Failed()).To(HaveLen(2))
	u.Expect(writes).To(HaveEach(HaveField("Principal", gkesim.TestAccount)))
}

func TestQuotas(t *testing.T) {
	t.Parallel()
	u := newUser(t, startWith(t, gkesim.Options{RequestsPerMinute: 1}))
	u.Eventually(func() error {
		_, err := u.gke.GetServerConfig(t.Context(), &pb.GetServerConfigRequest{Name: u.parent()})
		return err
	}).Should(beRefused(codes.ResourceExhausted, "Requests per minute"))

	var err error
	for i := 0; i <= 100 && err == nil; i++ {
		_, err = u.sim.Container().CreateCluster(t.Context(), &pb.CreateClusterRequest{
			Parent: u.parent(), Cluster: &pb.Cluster{Name: fmt.Sprint("c", i), InitialNodeCount: 1},
		})
	}
	u.Expect(err).To(beRefused(codes.ResourceExhausted, "100 clusters"))
	u.Expect(u.sim.Clusters(u.project)).To(HaveLen(100))
}
