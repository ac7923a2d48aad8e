//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim

import (
	"cmp"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
)

const (
	maxNodesPerZone = 1000
	minDiskSize     = 10
	maxDiskSize     = 65536
	sandboxKey      = "sandbox.gke.io/runtime"
)

var (
	machineTypePattern = regexp.MustCompile(`^[a-z][a-z0-9]+(-[a-z0-9]+)+$`)
	armMachine         = regexp.MustCompile(`^(t2a|c4a|n4a)-`)
	hyperdiskMachine   = regexp.MustCompile(`^[cn]4[ad]?-`)
	reservedLabel      = regexp.MustCompile(`^((.*\.)?(kubernetes|k8s)\.io/|cloud\.google\.com/gke-nodepool$|sandbox\.gke\.io/)`)
)

func defaultScopes() []string {
	scopes := []string{
		"devstorage.read_only", "logging.write", "monitoring",
		"service.management.readonly", "servicecontrol", "trace.append",
	}
	for i, scope := range scopes {
		scopes[i] = "https://www.googleapis.com/auth/" + scope
	}
	return scopes
}

// completePool checks a pool that is about to join a cluster, and adds what GKE adds.
func completePool(c *pb.Cluster, pool *pb.NodePool) (err error) {
	if !namePattern.MatchString(pool.GetName()) {
		return invalid("Invalid value for field node_pool.name: %q must match %s.", pool.GetName(), namePattern)
	}
	pool.SelfLink = c.GetSelfLink() + "/nodePools/" + pool.GetName()
	if findPool(c, pool.GetName()) != nil {
		return status.Errorf(codes.AlreadyExists, "Already exists: %s.", qualify(pool.GetSelfLink(), ""))
	}
	if pool.Version, err = nodeVersion(c, pool.GetVersion()); err != nil {
		return err
	}
	pool.Status, pool.Etag = pb.NodePool_PROVISIONING, randomHex(16)
	fill(pool, &pb.NodePool{
		Config:            &pb.NodeConfig{},
		Locations:         slices.Clone(c.GetLocations()),
		Management:        &pb.NodeManagement{AutoRepair: true, AutoUpgrade: true},
		MaxPodsConstraint: proto.CloneOf(c.GetDefaultMaxPodsConstraint()),
		UpgradeSettings:   &pb.NodePool_UpgradeSettings{MaxSurge: 1},
	})
	return cmp.Or(
		checkSize(pool.GetInitialNodeCount()),
		checkZones(c, pool.GetLocations()),
		checkManagement(c, pool.GetManagement()),
		checkNodeLabels(pool.GetConfig().GetLabels()),
		checkTaints(pool.GetConfig().GetTaints()),
		completePoolNetwork(c, pool),
		completeAutoscaling(pool.GetAutoscaling()),
		completeUpgradeSettings(pool.GetUpgradeSettings()),
		completeNodeConfig(c, pool.GetConfig()),
	)
}

func completePoolNetwork(c *pb.Cluster, pool *pb.NodePool) error {
	maxPods := pool.GetMaxPodsConstraint().GetMaxPodsPerNode()
	if maxPods < 8 || maxPods > 256 {
		return invalid("The maximum number of Pods per node must be between 8 and 256.")
	}
	// Each node gets twice as many addresses as Pods, rounded up to a power of two.
	pool.PodIpv4CidrSize = int32(31 - bits.Len64(uint64(maxPods-1)))

	policy := c.GetIpAllocationPolicy()
	defaults := &pb.NodeNetworkConfig{
		PodRange:          policy.GetClusterSecondaryRangeName(),
		PodIpv4CidrBlock:  policy.GetClusterIpv4CidrBlock(),
		NetworkTierConfig: proto.CloneOf(policy.GetNetworkTierConfig()),
	}
	if c.GetNetworkConfig().GetDefaultEnablePrivateNodes() {
		defaults.EnablePrivateNodes = new(true)
	}
	if pool.GetNetworkConfig().GetCreatePodRange() {
		defaults.PodRange, defaults.PodIpv4CidrBlock = "gke-"+pool.GetName()+"-pods-"+randomHex(8), "10.116.0.0/14"
	}
	pool.NetworkConfig = fill(pool.GetNetworkConfig(), defaults)
	pool.NetworkConfig.CreatePodRange = false // input only
	pool.NetworkConfig.Subnetwork = c.GetNetworkConfig().GetSubnetwork()
	return nil
}

// completeNodeConfig runs at creation and after every update, so what GKE adds always comes back.
func completeNodeConfig(c *pb.Cluster, config *pb.NodeConfig) error {
	diskType := "pd-balanced"
	if hyperdiskMachine.MatchString(config.GetMachineType()) {
		diskType = "hyperdisk-balanced"
	}
	fill(config, &pb.NodeConfig{
		MachineType:            "e2-medium",
		DiskSizeGb:             100,
		DiskType:               diskType,
		ImageType:              imageTypes[0],
		OauthScopes:            defaultScopes(),
		ServiceAccount:         defaultName,
		ShieldedInstanceConfig: &pb.ShieldedInstanceConfig{EnableIntegrityMonitoring: true},
		WindowsNodeConfig:      &pb.WindowsNodeConfig{},
	})
	config.ImageType = strings.ToUpper(config.GetImageType())
	config.BootDisk = &pb.BootDisk{DiskType: config.GetDiskType(), SizeGb: int64(config.GetDiskSizeGb())}
	config.KubeletConfig = fill(config.GetKubeletConfig(), &pb.NodeKubeletConfig{
		InsecureKubeletReadonlyPortEnabled: new(false),
		MaxParallelImagePulls:              2,
	})
	config.EffectiveCgroupMode = pb.NodeConfig_EFFECTIVE_CGROUP_MODE_V2
	if config.GetLinuxNodeConfig().GetCgroupMode() == pb.LinuxNodeConfig_CGROUP_MODE_V1 {
		config.EffectiveCgroupMode = pb.NodeConfig_EFFECTIVE_CGROUP_MODE_V1
	}
	if proto.Size(config.GetLinuxNodeConfig()) == 0 {
		config.LinuxNodeConfig = nil
	}
	if c.GetWorkloadIdentityConfig().GetWorkloadPool() != "" {
		fill(config, &pb.NodeConfig{
			WorkloadMetadataConfig: &pb.WorkloadMetadataConfig{Mode: pb.WorkloadMetadataConfig_GKE_METADATA},
		})
	}
	addOwnKeys(config)

	switch {
	case !machineTypePattern.MatchString(config.GetMachineType()):
		return invalid("Invalid machine type %q.", config.GetMachineType())
	case !slices.Contains(imageTypes, config.GetImageType()):
		return invalid("Image type %q is not supported.", config.GetImageType())
	case config.GetDiskSizeGb() < minDiskSize || config.GetDiskSizeGb() > maxDiskSize:
		return invalid("The disk size must be between %d and %d GB.", minDiskSize, maxDiskSize)
	case config.GetSpot() && config.GetPreemptible():
		return invalid("Nodes cannot be both Spot and preemptible.")
	}
	return checkResourceLabels(config.GetResourceLabels())
}

// addOwnKeys adds the metadata, labels and taints that GKE keeps beside the user's.
func addOwnKeys(config *pb.NodeConfig) {
	model := "on-demand"
	switch {
	case config.GetSpot():
		model = "spot"
	case config.GetPreemptible():
		model = "preemptible"
	}
	config.Metadata = with(config.GetMetadata(), "disable-legacy-endpoints", "true")
	config.ResourceLabels = with(config.GetResourceLabels(), "goog-gke-node-pool-provisioning-model", model)

	taint := func(key, value string) {
		if !slices.ContainsFunc(config.GetTaints(), func(t *pb.NodeTaint) bool { return t.GetKey() == key }) {
			own := &pb.NodeTaint{Key: key, Value: value, Effect: pb.NodeTaint_NO_SCHEDULE}
			config.Taints = append(slices.Clone(config.GetTaints()), own)
		}
	}
	if config.GetSandboxConfig().GetType() == pb.SandboxConfig_GVISOR {
		config.Labels = with(config.GetLabels(), sandboxKey, "gvisor")
		taint(sandboxKey, "gvisor")
	}
	if armMachine.MatchString(config.GetMachineType()) {
		taint("kubernetes.io/arch", "arm64")
	}
	if gpus := config.GetAccelerators(); len(gpus) > 0 {
		config.ResourceLabels["goog-gke-accelerator-type"] = gpus[0].GetAcceleratorType()
		taint("nvidia.com/gpu", "present")
	}
}

// with is a copy of a map with one more entry.
func with(entries map[string]string, key, value string) map[string]string {
	result := map[string]string{}
	maps.Copy(result, entries)
	result[key] = value
	return result
}

func completeAutoscaling(a *pb.NodePoolAutoscaling) error {
	if !a.GetEnabled() {
		if a != nil {
			a.Reset()
		}
		return nil
	}
	a.LocationPolicy = cmp.Or(a.GetLocationPolicy(), pb.NodePoolAutoscaling_BALANCED)
	switch perZone, total := a.GetMinNodeCount()+a.GetMaxNodeCount(), a.GetTotalMinNodeCount()+a.GetTotalMaxNodeCount(); {
	case perZone != 0 && total != 0:
		return invalid("Node pool autoscaling takes either per-zone or total limits, not both.")
	case a.GetMaxNodeCount() <= 0 && a.GetTotalMaxNodeCount() <= 0:
		return invalid("Node_pool_autoscaling.max_node_count or total_max_node_count must be at least 1.")
	case a.GetMinNodeCount() > a.GetMaxNodeCount() || a.GetTotalMinNodeCount() > a.GetTotalMaxNodeCount():
		return invalid("The minimum number of nodes must not be greater than the maximum.")
	}
	return nil
}

func completeUpgradeSettings(u *pb.NodePool_UpgradeSettings) error {
	if u.GetStrategy() != pb.NodePoolUpdateStrategy_BLUE_GREEN {
		u.Strategy = pb.NodePoolUpdateStrategy_SURGE.Enum()
		switch {
		case u.GetBlueGreenSettings() != nil:
			return invalid("Blue-green settings need the strategy BLUE_GREEN.")
		case u.GetMaxSurge()+u.GetMaxUnavailable() <= 0:
			return invalid("One of max_surge and max_unavailable must be greater than zero.")
		}
		return nil
	}
	u.BlueGreenSettings = fill(u.GetBlueGreenSettings(), &pb.BlueGreenSettings{
		NodePoolSoakDuration: durationpb.New(time.Hour),
	})
	if u.GetBlueGreenSettings().GetRolloutPolicy() == nil {
		u.BlueGreenSettings.RolloutPolicy = &pb.BlueGreenSettings_StandardRolloutPolicy_{
			StandardRolloutPolicy: &pb.BlueGreenSettings_StandardRolloutPolicy{
				UpdateBatchSize: &pb.BlueGreenSettings_StandardRolloutPolicy_BatchNodeCount{BatchNodeCount: 1},
			},
		}
	}
	return nil
}

func checkSize(perZone int32) error {
	if perZone < 0 || perZone > maxNodesPerZone {
		return invalid("A node pool has between 0 and %d nodes in each zone.", maxNodesPerZone)
	}
	return nil
}

func checkManagement(c *pb.Cluster, management *pb.NodeManagement) error {
	channel := c.GetReleaseChannel().GetChannel()
	if channel != pb.ReleaseChannel_UNSPECIFIED && (!management.GetAutoUpgrade() || !management.GetAutoRepair()) {
		return invalid("Auto_upgrade and auto_repair cannot be false when release_channel %s is set.", channel)
	}
	return nil
}

func checkNodeLabels(labels map[string]string) error {
	for key := range labels {
		if reservedLabel.MatchString(key) {
			return invalid("Node labels with key %q are managed by GKE or Kubernetes and must not be specified.", key)
		}
	}
	return nil
}

func checkTaints(taints []*pb.NodeTaint) error {
	for _, taint := range taints {
		switch {
		case taint.GetKey() == sandboxKey:
			return invalid("Node taints with key %q are managed by GKE and must not be specified.", sandboxKey)
		case taint.GetKey() == "" || taint.GetEffect() == pb.NodeTaint_EFFECT_UNSPECIFIED:
			return invalid("A node taint needs a key and an effect.")
		}
	}
	return nil
}
