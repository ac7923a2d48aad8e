package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

const (
	// A regional cluster gets this many zones.
	regionalZones = 3
	// Nodes may trail the control plane by this many minors.
	maxSkew = 2
)

// Pool is all that decides the calls for a node pool.
type Pool struct {
	Pool         *infrav1.GCPManagedMachinePool
	ControlPlane *infrav1.GCPManagedControlPlane
	Managed      []string

	// These come from the MachinePool.
	Replicas       int32
	VersionFloor   string
	FailureDomains []string
	// SizedElsewhere says that Replicas follows the pool, and not the other way round.
	SizedElsewhere bool

	// Cluster is nil while the pool is part of a cluster's creation.
	Cluster *pb.Cluster
	// Size is how many VMs the pool has, in all zones. The pool's initialNodeCount does not tell.
	Size int32
	// Versions is needed only while the version floor is not met.
	Versions *pb.ServerConfig
}

// Live returns the node pool of this name, or nil.
func (n *Pool) Live() *pb.NodePool {
	for _, live := range n.Cluster.GetNodePools() {
		if live.GetName() == PoolName(n.Pool) {
			return live
		}
	}
	return nil
}

// Path returns the node pool's resource name.
func (n *Pool) Path() string {
	return ClusterPath(n.ControlPlane) + "/nodePools/" + PoolName(n.Pool)
}

// Mark identifies the node pool. It needs no owner ID, because the cluster's mark has one.
func (n *Pool) Mark() string { return Mark(n.Pool.Namespace, n.Pool.Name, "") }

// Plan returns the calls that bring the node pool to its spec.
func (n *Pool) Plan() Plan[proto.Message] {
	live := n.Live()
	if live == nil {
		return n.planCreation()
	}
	p := newPlanner[proto.Message](n.Managed)
	// Size comes first: it is the most urgent, and must not queue behind a replacement of every node.
	n.planSize(p, live)
	n.planRollout(p, live)
	n.planMetadata(p, live.GetConfig())
	p.after("upgradeSettings", func() {
		n.planMachines(p, live.GetConfig())
		n.planKubelet(p, live.GetConfig().GetKubeletConfig())
		n.planVersion(p, live)
	})
	n.planFixed(p, live)
	return p.plan()
}

func (n *Pool) planCreation() Plan[proto.Message] {
	nodePool := n.nodePool()
	version, held := n.versionTarget()
	nodePool.Version = version
	// Planning against the request itself finds the settings that it puts under management.
	created := *n
	created.Cluster = &pb.Cluster{NodePools: []*pb.NodePool{nodePool}}
	return Plan[proto.Message]{Managed: created.Plan().Managed, Changes: []Change[proto.Message]{{
		Field: "nodePool", Summary: "create " + nodePool.GetName(), Held: held,
		Request: &pb.CreateNodePoolRequest{Parent: ClusterPath(n.ControlPlane), NodePool: nodePool},
	}}}
}

func (n *Pool) planSize(p *gkePlanner, live *pb.NodePool) {
	wanted := n.autoscaling()
	var want *string
	if wanted != nil {
		if wanted.GetEnabled() && wanted.GetLocationPolicy() == 0 {
			wanted.LocationPolicy = live.GetAutoscaling().GetLocationPolicy()
		}
		want = new(autoscalingText(wanted))
	}
	setting(p, "scaling", want, autoscalingText(live.GetAutoscaling()), autoscalingText(nil), func(string) proto.Message {
		return &pb.SetNodePoolAutoscalingRequest{Name: n.Path(), Autoscaling: cmp.Or(wanted, &pb.NodePoolAutoscaling{})}
	})
	locations := func() {
		sticky(p, "nodeLocations", given(listText(n.zones())), listText(live.GetLocations()), func(string) proto.Message {
			return n.update(&pb.UpdateNodePoolRequest{Locations: n.zones()})
		})
	}
	// During an upgrade the pool has spare VMs, which are no reason to shrink it.
	if n.SizedElsewhere || wanted.GetEnabled() || live.GetStatus() == pb.NodePool_RECONCILING && n.Size > n.Replicas {
		locations()
		return
	}

	// Growing comes before a change of zones, and shrinking after, so the pool is never short of nodes.
	zones := max(int32(len(live.GetLocations())), 1)
	fewest := min(zones, cmp.Or(int32(sets.New(n.zones()...).Len()), zones))
	if each := perZone(n.Replicas, fewest); each*zones > n.Size && (n.Size != n.Replicas || fewest < zones) {
		p.after("scaling", func() { n.planResize(p, live, each, zones) })
		locations()
		return
	}
	locations()
	if n.Size != n.Replicas {
		p.after("scaling", func() {
			p.after("nodeLocations", func() { n.planResize(p, live, perZone(n.Replicas, zones), zones) })
		})
	}
}

func (n *Pool) planResize(p *gkePlanner, live *pb.NodePool, each, zones int32) {
	change := Change[proto.Message]{Field: "replicas", Summary: transition(n.Size, each*zones), Request: &pb.SetNodePoolSizeRequest{Name: n.Path(), NodeCount: each}}
	switch {
	case live.GetAutoscaling().GetEnabled():
		change.Impossible = "GKE autoscales this pool: set scaling.enableAutoscaling to say whether it should"
	case n.Size == each*zones:
		change.Summary = transition(n.Size, n.Replicas)
		change.Impossible = fmt.Sprintf("GKE gives each of the pool's %d zones the same size: choose a multiple of %[1]d, or other nodeLocations", zones)
	}
	p.add(change)
}

// planRollout comes before the changes that replace nodes, because it says how they are replaced.
func (n *Pool) planRollout(p *gkePlanner, live *pb.NodePool) {
	management := n.Pool.Spec.Management
	have := nodeManagement{live.GetManagement().GetAutoUpgrade(), live.GetManagement().GetAutoRepair()}
	want := nodeManagement{
		target(p, "management.autoUpgrade", management.AutoUpgrade, have.autoUpgrade, true),
		target(p, "management.autoRepair", management.AutoRepair, have.autoRepair, true),
	}
	sticky(p, "management", &want, have, func(v nodeManagement) proto.Message {
		return &pb.SetNodePoolManagementRequest{Name: n.Path(), Management: &pb.NodeManagement{AutoUpgrade: v.autoUpgrade, AutoRepair: v.autoRepair}}
	})

	wanted, cleared := n.upgradeSettings(), surge(1, 0)
	setting(p, "upgradeSettings", given(upgradeText(wanted)), upgradeText(live.GetUpgradeSettings()), upgradeText(cleared), func(string) proto.Message {
		return n.update(&pb.UpdateNodePoolRequest{UpgradeSettings: cmp.Or(wanted, cleared)})
	})
}

func (n *Pool) planMetadata(p *gkePlanner, live *pb.NodeConfig) {
	spec := &n.Pool.Spec
	entries(p, "kubernetesLabels", spec.KubernetesLabels, live.GetLabels(), func(labels map[string]string) proto.Message {
		delete(labels, sandboxKey)
		return n.update(&pb.UpdateNodePoolRequest{Labels: &pb.NodeLabels{Labels: labels}})
	})
	wantTaints := taintMap(n.taints())
	entries(p, "kubernetesTaints", wantTaints, taintMap(live.GetTaints()), func(taints map[string]string) proto.Message {
		maps.DeleteFunc(taints, func(key, _ string) bool {
			_, wanted := wantTaints[key]
			return !wanted && addedByGKE(key, live)
		})
		return n.update(&pb.UpdateNodePoolRequest{Taints: &pb.NodeTaints{Taints: taintList(taints)}})
	})
	entries(p, "nodeNetwork.tags", keySet(spec.NodeNetwork.Tags), keySet(live.GetTags()), func(tags map[string]string) proto.Message {
		return n.update(&pb.UpdateNodePoolRequest{Tags: &pb.NetworkTags{Tags: sortedKeys(tags)}})
	})
	entries(p, "additionalLabels", spec.AdditionalLabels, live.GetResourceLabels(), func(labels map[string]string) proto.Message {
		maps.DeleteFunc(labels, func(key, _ string) bool { return strings.HasPrefix(key, "goog-gke-") })
		return n.update(&pb.UpdateNodePoolRequest{ResourceLabels: &pb.ResourceLabels{Labels: labels}})
	})
}

func (n *Pool) planMachines(p *gkePlanner, live *pb.NodeConfig) {
	want, first := n.nodeConfig(), len(p.changes)
	sticky(p, "machineType", given(want.GetMachineType()), live.GetMachineType(), func(v string) proto.Message {
		return n.update(&pb.UpdateNodePoolRequest{MachineType: v})
	})
	sticky(p, "diskType", given(want.GetDiskType()), live.GetDiskType(), func(v string) proto.Message {
		return n.update(&pb.UpdateNodePoolRequest{DiskType: v})
	})
	sticky(p, "diskSizeGb", given(want.GetDiskSizeGb()), live.GetDiskSizeGb(), func(v int32) proto.Message {
		return n.update(&pb.UpdateNodePoolRequest{DiskSizeGb: int64(v)})
	})
	// Some machines and disks are valid only together, and each call would replace every node.
	for len(p.changes) > first+1 {
		joint, next := &p.changes[first], p.changes[first+1]
		joint.Field, joint.Summary = joint.Field+","+next.Field, joint.Summary+", "+next.Summary
		proto.Merge(joint.Request, next.Request)
		p.changes = slices.Delete(p.changes, first+1, first+2)
	}
	sticky(p, "imageType", given(want.GetImageType()), strings.ToUpper(live.GetImageType()), func(v string) proto.Message {
		return n.update(&pb.UpdateNodePoolRequest{ImageType: v})
	})
	accelerators := inheritDrivers(want.GetAccelerators(), live.GetAccelerators())
	sticky(p, "accelerators", given(acceleratorsText(accelerators)), acceleratorsText(live.GetAccelerators()), func(string) proto.Message {
		return n.update(&pb.UpdateNodePoolRequest{Accelerators: accelerators})
	})

	linux := func(edit func(*pb.LinuxNodeConfig)) proto.Message {
		config := &pb.LinuxNodeConfig{}
		proto.Merge(config, live.GetLinuxNodeConfig())
		edit(config)
		return n.update(&pb.UpdateNodePoolRequest{LinuxNodeConfig: config})
	}
	entries(p, "linuxNodeConfig.sysctls", want.GetLinuxNodeConfig().GetSysctls(), live.GetLinuxNodeConfig().GetSysctls(), func(v map[string]string) proto.Message {
		return linux(func(config *pb.LinuxNodeConfig) { config.Sysctls = v })
	})
	setting(p, "linuxNodeConfig.cgroupMode", given(want.GetLinuxNodeConfig().GetCgroupMode()), live.GetLinuxNodeConfig().GetCgroupMode(), 0, func(v pb.LinuxNodeConfig_CgroupMode) proto.Message {
		return linux(func(config *pb.LinuxNodeConfig) { config.CgroupMode = v })
	})
}

// planKubelet makes one call for all settings, since each call replaces every node.
func (n *Pool) planKubelet(p *gkePlanner, live *pb.NodeKubeletConfig) {
	spec, have := n.Pool.Spec.KubeletConfig, readKubelet(live)
	want := kubelet{
		cpuManagerPolicy: target(p, "kubeletConfig.cpuManagerPolicy", given(spec.CPUManagerPolicy), have.cpuManagerPolicy, "none"),
		cfsQuota:         target(p, "kubeletConfig.cpuCFSQuota", spec.CPUCFSQuota, have.cfsQuota, true),
		cfsQuotaPeriod:   target(p, "kubeletConfig.cpuCFSQuotaPeriod", given(spec.CPUCFSQuotaPeriod), have.cfsQuotaPeriod, ""),
		podPidsLimit:     target(p, "kubeletConfig.podPidsLimit", given(spec.PodPidsLimit), have.podPidsLimit, 0),
		logMaxSize:       target(p, "kubeletConfig.containerLogMaxSize", given(spec.ContainerLogMaxSize), have.logMaxSize, ""),
		logMaxFiles:      target(p, "kubeletConfig.containerLogMaxFiles", given(spec.ContainerLogMaxFiles), have.logMaxFiles, 0),
	}
	sticky(p, "kubeletConfig", &want, have, func(v kubelet) proto.Message {
		return n.update(&pb.UpdateNodePoolRequest{KubeletConfig: v.over(live)})
	})
}

func (n *Pool) planVersion(p *gkePlanner, live *pb.NodePool) {
	if !Meets(live.GetVersion(), n.VersionFloor) {
		version, held := n.versionTarget()
		p.add(Change[proto.Message]{Field: "version", Summary: transition(live.GetVersion(), version), Held: held, Request: n.update(&pb.UpdateNodePoolRequest{NodeVersion: version})})
	}
}

// versionTarget returns the version that meets the floor, and why it has to wait, if it does.
func (n *Pool) versionTarget() (version, held string) {
	master := n.Cluster.GetCurrentMasterVersion()
	switch {
	case n.VersionFloor == "":
		return "", ""
	case !Meets(master, n.VersionFloor):
		if live := n.Live(); live != nil && parseVersion(master)[1]-parseVersion(live.GetVersion())[1] >= maxSkew {
			return master, "" // The control plane can go no further until the pool has caught up.
		}
		return strings.TrimPrefix(n.VersionFloor, "v"), "nodes cannot be newer than the control plane, which runs " + master
	}
	version = resolve(n.VersionFloor, offeredIn(n.Versions, n.Cluster.GetReleaseChannel().GetChannel(), n.Versions.GetValidNodeVersions()))
	if behind := parseVersion(master)[1] - parseVersion(version)[1]; behind <= 0 || behind > maxSkew {
		return master, "" // The one version that is certain to be valid.
	}
	return version, ""
}

func (n *Pool) planFixed(p *gkePlanner, live *pb.NodePool) {
	spec, config := &n.Pool.Spec, live.GetConfig()
	security := spec.NodeSecurity
	fixed(p, "spot", given(spec.Spot), config.GetSpot())
	fixed(p, "preemptible", given(spec.Preemptible), config.GetPreemptible())
	fixed(p, "localSsdCount", given(spec.LocalSSDCount), config.GetLocalSsdCount())
	fixed(p, "maxPodsPerNode", given(spec.MaxPodsPerNode), live.GetMaxPodsConstraint().GetMaxPodsPerNode())
	fixed(p, "nodeNetwork.podRangeName", given(spec.NodeNetwork.PodRangeName), live.GetNetworkConfig().GetPodRange())
	fixed(p, "nodeNetwork.podRangeCidrBlock", exactRange(spec.NodeNetwork.PodRangeCIDRBlock), live.GetNetworkConfig().GetPodIpv4CidrBlock())
	fixed(p, "nodeSecurity.serviceAccount.email", given(security.ServiceAccount.Email), config.GetServiceAccount())
	fixed(p, "nodeSecurity.sandboxType", given(security.SandboxType != ""), config.GetSandboxConfig().GetType() == pb.SandboxConfig_GVISOR)
	fixed(p, "nodeSecurity.enableSecureBoot", security.EnableSecureBoot, config.GetShieldedInstanceConfig().GetEnableSecureBoot())
	fixed(p, "nodeSecurity.enableIntegrityMonitoring", security.EnableIntegrityMonitoring, config.GetShieldedInstanceConfig().GetEnableIntegrityMonitoring())
}

func (n *Pool) update(request *pb.UpdateNodePoolRequest) proto.Message {
	request.Name = n.Path()
	return request
}

// zones returns the zones that the user chose, if any.
func (n *Pool) zones() []string {
	if len(n.Pool.Spec.NodeLocations) > 0 {
		return n.Pool.Spec.NodeLocations
	}
	return n.FailureDomains
}

// initialCount returns the size of each zone at creation. The autoscaler does not grow a pool to
// its minimum, so the pool has to start there.
func (n *Pool) initialCount() int32 {
	total := n.Replicas
	if scaling := n.autoscaling(); scaling.GetEnabled() {
		total = min(max(total, scaling.GetTotalMinNodeCount()), scaling.GetTotalMaxNodeCount())
	}
	defaultZones := 1
	if location := n.ControlPlane.Spec.Location; region(location) == location {
		defaultZones = regionalZones
	}
	return perZone(total, int32(cmp.Or(len(n.zones()), len(n.Cluster.GetLocations()), defaultZones)))
}

// perZone rounds up: a node too many costs less than a workload that does not fit.
func perZone(total, zones int32) int32 {
	return int32((int64(total) + int64(zones) - 1) / int64(zones))
}

func (n *Pool) autoscaling() *pb.NodePoolAutoscaling {
	scaling := n.Pool.Spec.Scaling
	switch {
	case scaling == nil:
		return nil
	case !ptr.Deref(scaling.EnableAutoscaling, true):
		return &pb.NodePoolAutoscaling{}
	default:
		return &pb.NodePoolAutoscaling{
			Enabled:           true,
			TotalMinNodeCount: scaling.MinCount,
			TotalMaxNodeCount: cmp.Or(scaling.MaxCount, 1),
			LocationPolicy:    enum[pb.NodePoolAutoscaling_LocationPolicy](pb.NodePoolAutoscaling_LocationPolicy_value, "", scaling.LocationPolicy),
		}
	}
}
