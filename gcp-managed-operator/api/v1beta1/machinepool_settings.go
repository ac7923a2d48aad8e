package v1beta1

// Scaling configures GKE's cluster autoscaler for a pool.
// +kubebuilder:validation:XValidation:rule="self.?enableAutoscaling.orValue(true) || !(has(self.minCount) || has(self.maxCount) || has(self.locationPolicy))",message="minCount, maxCount and locationPolicy need autoscaling"
// +kubebuilder:validation:XValidation:rule="self.?minCount.orValue(0) <= self.?maxCount.orValue(1)",message="minCount must not exceed maxCount, which defaults to 1"
type Scaling struct {
	// enableAutoscaling defaults to true.
	// +optional
	EnableAutoscaling *bool `json:"enableAutoscaling,omitempty"`
	// minCount is the fewest nodes, in all zones together.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MinCount int32 `json:"minCount,omitempty"`
	// maxCount is the most nodes, in all zones together. It defaults to 1.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MaxCount int32 `json:"maxCount,omitempty"`
	// locationPolicy says how nodes are spread over zones.
	// +optional
	// +kubebuilder:validation:Enum=balanced;any
	LocationPolicy string `json:"locationPolicy,omitempty"`
}

// Management turns automatic upgrades and repairs on and off. GKE's default is on for both.
type Management struct {
	// autoUpgrade keeps the nodes at the control plane's version.
	// +optional
	AutoUpgrade *bool `json:"autoUpgrade,omitempty"`
	// autoRepair replaces unhealthy nodes.
	// +optional
	AutoRepair *bool `json:"autoRepair,omitempty"`
}

// UpgradeSettings say how nodes are replaced.
// +kubebuilder:validation:XValidation:rule="has(self.surge) != has(self.blueGreen)",message="set one of surge and blueGreen"
type UpgradeSettings struct {
	// surge replaces a few nodes at a time.
	// +optional
	Surge *SurgeUpgrade `json:"surge,omitempty"`
	// blueGreen builds a whole new set of nodes, then drains the old one.
	// +optional
	BlueGreen *BlueGreenUpgrade `json:"blueGreen,omitempty"`
}

// SurgeUpgrade replaces a few nodes at a time.
// +kubebuilder:validation:XValidation:rule="self.?maxSurge.orValue(0) + self.?maxUnavailable.orValue(0) > 0",message="maxSurge or maxUnavailable must be above 0"
type SurgeUpgrade struct {
	// maxSurge is how many extra nodes a zone may have.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxSurge int32 `json:"maxSurge,omitempty"`
	// maxUnavailable is how many nodes a zone may lack.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxUnavailable int32 `json:"maxUnavailable,omitempty"`
}

// BlueGreenUpgrade builds a whole new set of nodes, then drains the old one.
type BlueGreenUpgrade struct {
	// batchNodeCount is how many old nodes are drained at a time.
	// +optional
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	BatchNodeCount int32 `json:"batchNodeCount,omitempty"`
	// batchSoakSeconds is the pause after each batch.
	// +optional
	// +kubebuilder:validation:Minimum=0
	BatchSoakSeconds int32 `json:"batchSoakSeconds,omitempty"`
	// nodePoolSoakSeconds is how long the drained nodes are kept for a rollback.
	// +optional
	// +kubebuilder:default=3600
	// +kubebuilder:validation:Minimum=1
	NodePoolSoakSeconds int32 `json:"nodePoolSoakSeconds,omitempty"`
}

// Accelerator is a kind of GPU on each node.
type Accelerator struct {
	// type is the accelerator type, such as nvidia-l4.
	// +kubebuilder:validation:MinLength=1
	Type string `json:"type"`
	// count is how many each node has.
	// +kubebuilder:validation:Minimum=1
	Count int64 `json:"count"`
	// partitionSize splits each GPU, such as 1g.5gb.
	// +optional
	PartitionSize string `json:"partitionSize,omitempty"`
	// driverVersion says which driver GKE installs.
	// +optional
	// +kubebuilder:validation:Enum=default;latest;installation_disabled
	DriverVersion string `json:"driverVersion,omitempty"`
}

// Taint is a taint of a pool's Nodes.
type Taint struct {
	// key is the taint's key.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317
	// +kubebuilder:validation:XValidation:rule="self != 'sandbox.gke.io/runtime'",message="GKE sets sandbox.gke.io/runtime itself: use nodeSecurity.sandboxType"
	Key string `json:"key"`
	// value is the taint's value.
	// +optional
	Value string `json:"value,omitempty"`
	// effect is the taint's effect.
	// +kubebuilder:validation:Enum=NoSchedule;NoExecute;PreferNoSchedule
	Effect string `json:"effect"`
}

// NodeNetwork holds a pool's network tags and Pod range.
// +kubebuilder:validation:XValidation:rule="!has(self.podRangeCidrBlock) || self.?createPodRange.orValue(false)",message="podRangeCidrBlock needs createPodRange"
type NodeNetwork struct {
	// tags are network tags, which firewall rules select.
	// +optional
	Tags []string `json:"tags,omitempty"`
	// createPodRange gives the pool a new secondary range for its Pods.
	// +optional
	CreatePodRange bool `json:"createPodRange,omitempty"`
	// podRangeName names that range, or an existing one.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	PodRangeName string `json:"podRangeName,omitempty"`
	// podRangeCidrBlock is the new range.
	// +optional
	// +kubebuilder:validation:MaxLength=43
	PodRangeCIDRBlock string `json:"podRangeCidrBlock,omitempty"`
}

// NodeSecurity holds the nodes' identity and isolation.
type NodeSecurity struct {
	// serviceAccount is the identity of the VMs.
	// +optional
	ServiceAccount ServiceAccount `json:"serviceAccount,omitzero"`
	// sandboxType runs Pods in GKE Sandbox.
	// +optional
	// +kubebuilder:validation:Enum=GVISOR;gvisor
	SandboxType string `json:"sandboxType,omitempty"`
	// enableSecureBoot defaults to false.
	// +optional
	EnableSecureBoot *bool `json:"enableSecureBoot,omitempty"`
	// enableIntegrityMonitoring defaults to true.
	// +optional
	EnableIntegrityMonitoring *bool `json:"enableIntegrityMonitoring,omitempty"`
}

// ServiceAccount is the identity of a pool's VMs.
type ServiceAccount struct {
	// email defaults to the project's Compute Engine service account.
	// +optional
	// +kubebuilder:validation:MaxLength=254
	Email string `json:"email,omitempty"`
	// scopes are OAuth scopes.
	// +optional
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=256
	Scopes []string `json:"scopes,omitempty"`
}

// LinuxNodeConfig tunes the kernel.
type LinuxNodeConfig struct {
	// sysctls are kernel parameters.
	// +optional
	Sysctls []Sysctl `json:"sysctls,omitempty"`
	// cgroupMode is the cgroup version.
	// +optional
	// +kubebuilder:validation:Enum=1;2
	CgroupMode int32 `json:"cgroupMode,omitempty"`
}

// Sysctl is a kernel parameter.
type Sysctl struct {
	// parameter is its name.
	// +kubebuilder:validation:MinLength=1
	Parameter string `json:"parameter"`
	// value is its value.
	Value string `json:"value"`
}

// KubeletConfig tunes the kubelet.
type KubeletConfig struct {
	// cpuManagerPolicy static gives Guaranteed Pods cores of their own.
	// +optional
	// +kubebuilder:validation:Enum=none;static
	CPUManagerPolicy string `json:"cpuManagerPolicy,omitempty"`
	// cpuCFSQuota enforces CPU limits.
	// +optional
	CPUCFSQuota *bool `json:"cpuCFSQuota,omitempty"`
	// cpuCFSQuotaPeriod is the period of that quota, such as 100ms.
	// +optional
	// +kubebuilder:validation:Pattern=`^[0-9]+(us|ms|s)$`
	CPUCFSQuotaPeriod string `json:"cpuCFSQuotaPeriod,omitempty"`
	// podPidsLimit limits the processes of each Pod.
	// +optional
	// +kubebuilder:validation:Minimum=1024
	// +kubebuilder:validation:Maximum=4194303
	PodPidsLimit int64 `json:"podPidsLimit,omitempty"`
	// containerLogMaxSize is the size at which a container's log is rotated, such as 50Mi.
	// +optional
	// +kubebuilder:validation:Pattern=`^[0-9]+(Ki|Mi|Gi)$`
	ContainerLogMaxSize string `json:"containerLogMaxSize,omitempty"`
	// containerLogMaxFiles is how many log files a container keeps.
	// +optional
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=10
	ContainerLogMaxFiles int32 `json:"containerLogMaxFiles,omitempty"`
}
