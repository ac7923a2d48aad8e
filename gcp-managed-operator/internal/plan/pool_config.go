package plan

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"
	"k8s.io/utils/ptr"
)

// GKE puts this label and taint on sandboxed pools, and refuses them from anyone else.
const sandboxKey = "sandbox.gke.io/runtime"

var taintEffects = map[string]pb.NodeTaint_Effect{
	"NoSchedule":       pb.NodeTaint_NO_SCHEDULE,
	"PreferNoSchedule": pb.NodeTaint_PREFER_NO_SCHEDULE,
	"NoExecute":        pb.NodeTaint_NO_EXECUTE,
}

// nodePool returns the pool to create. It has no version, so that in a new cluster it gets the control plane's.
func (n *Pool) nodePool() *pb.NodePool {
	spec := &n.Pool.Spec
	pool := &pb.NodePool{
		Name:             PoolName(n.Pool),
		InitialNodeCount: n.initialCount(),
		Locations:        n.zones(),
		Config:           n.nodeConfig(),
		Autoscaling:      n.autoscaling(),
		UpgradeSettings:  n.upgradeSettings(),
	}
	if management := spec.Management; given(management) != nil {
		pool.Management = &pb.NodeManagement{AutoUpgrade: ptr.Deref(management.AutoUpgrade, true), AutoRepair: ptr.Deref(management.AutoRepair, true)}
	}
	if spec.MaxPodsPerNode != 0 {
		pool.MaxPodsConstraint = &pb.MaxPodsConstraint{MaxPodsPerNode: spec.MaxPodsPerNode}
	}
	if network := spec.NodeNetwork; network.CreatePodRange || network.PodRangeName != "" {
		pool.NetworkConfig = &pb.NodeNetworkConfig{CreatePodRange: network.CreatePodRange, PodRange: network.PodRangeName, PodIpv4CidrBlock: network.PodRangeCIDRBlock}
	}
	return pool
}

func (n *Pool) nodeConfig() *pb.NodeConfig {
	spec := &n.Pool.Spec
	security := spec.NodeSecurity
	config := &pb.NodeConfig{
		MachineType:     cmp.Or(spec.InstanceType, spec.MachineType),
		DiskSizeGb:      cmp.Or(spec.DiskSizeGB, spec.DiskSizeGb),
		DiskType:        spec.DiskType,
		ImageType:       strings.ToUpper(spec.ImageType),
		LocalSsdCount:   spec.LocalSSDCount,
		Preemptible:     spec.Preemptible,
		Spot:            spec.Spot,
		Labels:          spec.KubernetesLabels,
		Taints:          n.taints(),
		Tags:            spec.NodeNetwork.Tags,
		ResourceLabels:  union(spec.AdditionalLabels, map[string]string{OwnerLabel: n.Mark(), CAPGMark(ClusterName(n.ControlPlane)): "owned"}),
		ServiceAccount:  security.ServiceAccount.Email,
		OauthScopes:     security.ServiceAccount.Scopes,
		LinuxNodeConfig: n.linuxConfig(),
		KubeletConfig:   n.kubeletConfig(),
	}
	if security.EnableSecureBoot != nil || security.EnableIntegrityMonitoring != nil {
		config.ShieldedInstanceConfig = &pb.ShieldedInstanceConfig{
			EnableSecureBoot:          isTrue(security.EnableSecureBoot),
			EnableIntegrityMonitoring: ptr.Deref(security.EnableIntegrityMonitoring, true),
		}
	}
	if security.SandboxType != "" {
		config.SandboxConfig = &pb.SandboxConfig{Type: pb.SandboxConfig_GVISOR}
	}
	for _, gpu := range spec.Accelerators {
		accelerator := &pb.AcceleratorConfig{AcceleratorType: gpu.Type, AcceleratorCount: gpu.Count, GpuPartitionSize: gpu.PartitionSize}
		if gpu.DriverVersion != "" {
			driver := enum[pb.GPUDriverInstallationConfig_GPUDriverVersion](pb.GPUDriverInstallationConfig_GPUDriverVersion_value, "", gpu.DriverVersion)
			accelerator.GpuDriverInstallationConfig = &pb.GPUDriverInstallationConfig{GpuDriverVersion: &driver}
		}
		config.Accelerators = append(config.Accelerators, accelerator)
	}
	return config
}

func (n *Pool) linuxConfig() *pb.LinuxNodeConfig {
	spec := n.Pool.Spec.LinuxNodeConfig
	if len(spec.Sysctls) == 0 && spec.CgroupMode == 0 {
		return nil
	}
	config := &pb.LinuxNodeConfig{CgroupMode: pb.LinuxNodeConfig_CgroupMode(spec.CgroupMode), Sysctls: map[string]string{}}
	for _, sysctl := range spec.Sysctls {
		config.Sysctls[sysctl.Parameter] = sysctl.Value
	}
	return config
}

func (n *Pool) kubeletConfig() *pb.NodeKubeletConfig {
	spec := n.Pool.Spec.KubeletConfig
	if given(spec) == nil {
		return nil
	}
	return kubelet{
		cpuManagerPolicy: cmp.Or(spec.CPUManagerPolicy, "none"), cfsQuota: ptr.Deref(spec.CPUCFSQuota, true), cfsQuotaPeriod: spec.CPUCFSQuotaPeriod,
		podPidsLimit: spec.PodPidsLimit, logMaxSize: spec.ContainerLogMaxSize, logMaxFiles: spec.ContainerLogMaxFiles,
	}.over(nil)
}

// kubelet holds the kubelet settings that a spec can set, with GKE's defaults filled in.
type kubelet struct {
	cpuManagerPolicy, cfsQuotaPeriod, logMaxSize string
	cfsQuota                                     bool
	podPidsLimit                                 int64
	logMaxFiles                                  int32
}

func readKubelet(config *pb.NodeKubeletConfig) kubelet {
	return kubelet{
		cpuManagerPolicy: cmp.Or(config.GetCpuManagerPolicy(), "none"),
		cfsQuota:         config.GetCpuCfsQuota() == nil || config.GetCpuCfsQuota().GetValue(),
		cfsQuotaPeriod:   config.GetCpuCfsQuotaPeriod(),
		podPidsLimit:     config.GetPodPidsLimit(),
		logMaxSize:       config.GetContainerLogMaxSize(),
		logMaxFiles:      config.GetContainerLogMaxFiles(),
	}
}

// over returns live with these settings in it.
func (k kubelet) over(live *pb.NodeKubeletConfig) *pb.NodeKubeletConfig {
	config := &pb.NodeKubeletConfig{}
	proto.Merge(config, live)
	config.CpuManagerPolicy, config.CpuCfsQuota, config.CpuCfsQuotaPeriod = k.cpuManagerPolicy, wrapperspb.Bool(k.cfsQuota), k.cfsQuotaPeriod
	config.PodPidsLimit, config.ContainerLogMaxSize, config.ContainerLogMaxFiles = k.podPidsLimit, k.logMaxSize, k.logMaxFiles
	return config
}

func (k kubelet) String() string {
	return fmt.Sprintf("cpuManagerPolicy=%s cpuCFSQuota=%t cpuCFSQuotaPeriod=%s podPidsLimit=%d containerLogMaxSize=%s containerLogMaxFiles=%d",
		k.cpuManagerPolicy, k.cfsQuota, k.cfsQuotaPeriod, k.podPidsLimit, k.logMaxSize, k.logMaxFiles)
}

type nodeManagement struct{ autoUpgrade, autoRepair bool }

func (m nodeManagement) String() string {
	return fmt.Sprintf("autoUpgrade=%t autoRepair=%t", m.autoUpgrade, m.autoRepair)
}

func (n *Pool) upgradeSettings() *pb.NodePool_UpgradeSettings {
	spec := n.Pool.Spec.UpgradeSettings
	switch {
	case spec == nil:
		return nil
	case spec.Surge != nil:
		return surge(spec.Surge.MaxSurge, spec.Surge.MaxUnavailable)
	}
	seconds := func(count int32) *durationpb.Duration { return durationpb.New(time.Duration(count) * time.Second) }
	return &pb.NodePool_UpgradeSettings{Strategy: new(pb.NodePoolUpdateStrategy_BLUE_GREEN), BlueGreenSettings: &pb.BlueGreenSettings{
		NodePoolSoakDuration: seconds(spec.BlueGreen.NodePoolSoakSeconds),
		RolloutPolicy: &pb.BlueGreenSettings_StandardRolloutPolicy_{StandardRolloutPolicy: &pb.BlueGreenSettings_StandardRolloutPolicy{
			UpdateBatchSize:   &pb.BlueGreenSettings_StandardRolloutPolicy_BatchNodeCount{BatchNodeCount: spec.BlueGreen.BatchNodeCount},
			BatchSoakDuration: seconds(spec.BlueGreen.BatchSoakSeconds),
		}},
	}}
}

func surge(maxSurge, maxUnavailable int32) *pb.NodePool_UpgradeSettings {
	return &pb.NodePool_UpgradeSettings{Strategy: new(pb.NodePoolUpdateStrategy_SURGE), MaxSurge: maxSurge, MaxUnavailable: maxUnavailable}
}

// upgradeText leaves out the settings of the other strategy, which GKE may keep.
func upgradeText(settings *pb.NodePool_UpgradeSettings) string {
	switch {
	case settings == nil:
		return ""
	case settings.GetStrategy() == pb.NodePoolUpdateStrategy_BLUE_GREEN:
		blueGreen := settings.GetBlueGreenSettings()
		rollout := blueGreen.GetStandardRolloutPolicy()
		return fmt.Sprintf("blue-green in batches of %d, soaking %s each and %s at the end",
			rollout.GetBatchNodeCount(), rollout.GetBatchSoakDuration().AsDuration(), blueGreen.GetNodePoolSoakDuration().AsDuration())
	default:
		return fmt.Sprintf("surge by %d with %d unavailable", settings.GetMaxSurge(), settings.GetMaxUnavailable())
	}
}

func autoscalingText(scaling *pb.NodePoolAutoscaling) string {
	switch {
	case !scaling.GetEnabled():
		return "off"
	case scaling.GetTotalMaxNodeCount() == 0:
		return fmt.Sprintf("%d to %d nodes in each zone", scaling.GetMinNodeCount(), scaling.GetMaxNodeCount())
	default:
		return fmt.Sprintf("%d to %d nodes, %s", scaling.GetTotalMinNodeCount(), scaling.GetTotalMaxNodeCount(),
			strings.ToLower(cmp.Or(scaling.GetLocationPolicy(), pb.NodePoolAutoscaling_BALANCED).String()))
	}
}

// inheritDrivers keeps what GKE or another tool chose for a GPU where the spec is silent.
func inheritDrivers(want, live []*pb.AcceleratorConfig) []*pb.AcceleratorConfig {
	for _, wanted := range want {
		for _, running := range live {
			if running.GetAcceleratorType() == wanted.GetAcceleratorType() {
				wanted.GpuDriverInstallationConfig = cmp.Or(wanted.GetGpuDriverInstallationConfig(), running.GetGpuDriverInstallationConfig())
				wanted.GpuSharingConfig = running.GetGpuSharingConfig()
			}
		}
	}
	return want
}

func acceleratorsText(accelerators []*pb.AcceleratorConfig) string {
	var texts []string
	for _, gpu := range accelerators {
		text := strings.TrimSpace(fmt.Sprintf("%d %s %s", gpu.GetAcceleratorCount(), gpu.GetAcceleratorType(), gpu.GetGpuPartitionSize()))
		if driver := gpu.GetGpuDriverInstallationConfig().GetGpuDriverVersion(); driver != 0 {
			text += " driver " + strings.ToLower(driver.String())
		}
		texts = append(texts, text)
	}
	return listText(texts)
}

func (n *Pool) taints() []*pb.NodeTaint {
	var taints []*pb.NodeTaint
	for _, taint := range n.Pool.Spec.KubernetesTaints {
		taints = append(taints, &pb.NodeTaint{Key: taint.Key, Value: taint.Value, Effect: taintEffects[taint.Effect]})
	}
	return taints
}

// taintMap indexes values by "key:effect", which is what identifies a taint.
func taintMap(taints []*pb.NodeTaint) map[string]string {
	values := map[string]string{}
	for _, taint := range taints {
		values[taint.GetKey()+":"+taint.GetEffect().String()] = taint.GetValue()
	}
	return values
}

func taintList(values map[string]string) []*pb.NodeTaint {
	var taints []*pb.NodeTaint
	for _, identity := range sortedKeys(values) {
		key, effect, _ := strings.Cut(identity, ":")
		taints = append(taints, &pb.NodeTaint{Key: key, Value: values[identity], Effect: enum[pb.NodeTaint_Effect](pb.NodeTaint_Effect_value, "", effect)})
	}
	return taints
}

// addedByGKE reports whether a taint follows from the pool's machines, so that GKE keeps it unasked.
func addedByGKE(identity string, config *pb.NodeConfig) bool {
	key, _, _ := strings.Cut(identity, ":")
	return key == sandboxKey || key == "kubernetes.io/arch" || key == "nvidia.com/gpu" && len(config.GetAccelerators()) > 0
}

func keySet(keys []string) map[string]string {
	set := make(map[string]string, len(keys))
	for _, key := range keys {
		set[key] = ""
	}
	return set
}
