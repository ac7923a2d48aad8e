package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// GCPManagedMachinePool is a GKE node pool. Its size and version come from its MachinePool.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=gcpmmp,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-gke"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Replicas",type=integer,JSONPath=`.status.replicas`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type GCPManagedMachinePool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	// +kubebuilder:default={}
	Spec GCPManagedMachinePoolSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration:-1}
	Status GCPManagedMachinePoolStatus `json:"status,omitzero"`
}

// GCPManagedMachinePoolList is a list of GCPManagedMachinePool objects.
// +kubebuilder:object:root=true
type GCPManagedMachinePoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GCPManagedMachinePool `json:"items"`
}

// GetConditions returns the conditions in status.
func (p *GCPManagedMachinePool) GetConditions() []metav1.Condition { return p.Status.Conditions }

// SetConditions replaces the conditions in status.
func (p *GCPManagedMachinePool) SetConditions(conditions []metav1.Condition) {
	p.Status.Conditions = conditions
}

// Progress returns the part of status that the three kinds share.
func (p *GCPManagedMachinePool) Progress() *Progress { return &p.Status.Progress }

// GCPManagedMachinePoolSpec is the desired state of a GCPManagedMachinePool.
// +kubebuilder:validation:XValidation:rule=`(has(self.nodePoolName) ? self.nodePoolName : "") == (has(oldSelf.nodePoolName) ? oldSelf.nodePoolName : "")`,message="nodePoolName is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule=`(self.?nodeNetwork.?podRangeName.hasValue() ? self.nodeNetwork.podRangeName : "") == (oldSelf.?nodeNetwork.?podRangeName.hasValue() ? oldSelf.nodeNetwork.podRangeName : "")`,message="nodeNetwork.podRangeName is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule=`(self.?nodeNetwork.?podRangeCidrBlock.hasValue() ? self.nodeNetwork.podRangeCidrBlock : "") == (oldSelf.?nodeNetwork.?podRangeCidrBlock.hasValue() ? oldSelf.nodeNetwork.podRangeCidrBlock : "")`,message="nodeNetwork.podRangeCidrBlock is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule=`(self.?nodeSecurity.?sandboxType.hasValue() ? self.nodeSecurity.sandboxType : "") == (oldSelf.?nodeSecurity.?sandboxType.hasValue() ? oldSelf.nodeSecurity.sandboxType : "")`,message="nodeSecurity.sandboxType is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule=`(self.?nodeSecurity.?serviceAccount.?email.hasValue() ? self.nodeSecurity.serviceAccount.email : "") == (oldSelf.?nodeSecurity.?serviceAccount.?email.hasValue() ? oldSelf.nodeSecurity.serviceAccount.email : "")`,message="nodeSecurity.serviceAccount.email is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule=`(self.?nodeSecurity.?serviceAccount.?scopes.hasValue() ? self.nodeSecurity.serviceAccount.scopes : []) == (oldSelf.?nodeSecurity.?serviceAccount.?scopes.hasValue() ? oldSelf.nodeSecurity.serviceAccount.scopes : [])`,message="nodeSecurity.serviceAccount.scopes is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule="self.?localSsdCount.orValue(0) == oldSelf.?localSsdCount.orValue(0)",message="localSsdCount is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule="self.?maxPodsPerNode.orValue(0) == oldSelf.?maxPodsPerNode.orValue(0)",message="maxPodsPerNode is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule="self.?preemptible.orValue(false) == oldSelf.?preemptible.orValue(false)",message="preemptible is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule="self.?spot.orValue(false) == oldSelf.?spot.orValue(false)",message="spot is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule="self.?nodeNetwork.?createPodRange.orValue(false) == oldSelf.?nodeNetwork.?createPodRange.orValue(false)",message="nodeNetwork.createPodRange is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule="self.?nodeSecurity.?enableSecureBoot.orValue(false) == oldSelf.?nodeSecurity.?enableSecureBoot.orValue(false)",message="nodeSecurity.enableSecureBoot is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule="self.?nodeSecurity.?enableIntegrityMonitoring.orValue(true) == oldSelf.?nodeSecurity.?enableIntegrityMonitoring.orValue(true)",message="nodeSecurity.enableIntegrityMonitoring is immutable: GKE cannot change it, so create another pool"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.accelerators) || has(self.accelerators)",message="GKE cannot remove a pool's last accelerator, so create another pool"
type GCPManagedMachinePoolSpec struct {
	GCPManagedMachinePoolClassSpec `json:",inline"`

	// providerIDList is filled in by the operator.
	// +optional
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=512
	ProviderIDList []string `json:"providerIDList,omitempty"`
}

// GCPManagedMachinePoolClassSpec is what a GCPManagedMachinePool and its template share.
// +kubebuilder:validation:XValidation:rule="!(self.?spot.orValue(false) && self.?preemptible.orValue(false))",message="set spot or preemptible, not both"
// +kubebuilder:validation:XValidation:rule="!has(self.machineType) || !has(self.instanceType) || self.machineType == self.instanceType",message="machineType and instanceType are one setting, and disagree"
// +kubebuilder:validation:XValidation:rule="!has(self.diskSizeGb) || !has(self.diskSizeGB) || self.diskSizeGb == self.diskSizeGB",message="diskSizeGb and diskSizeGB are one setting, and disagree"
type GCPManagedMachinePoolClassSpec struct {
	// nodePoolName defaults to this object's name, or to a hash of it if GKE would refuse that.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^([a-z]([-a-z0-9]*[a-z0-9])?)?$`
	NodePoolName string `json:"nodePoolName,omitempty"`
	// machineType is the Compute Engine machine type. Changing it replaces the nodes.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	MachineType string `json:"machineType,omitempty"`
	// instanceType is another name of machineType.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	InstanceType string `json:"instanceType,omitempty"`
	// diskSizeGb is the boot disk's size. Changing it replaces the nodes.
	// +optional
	// +kubebuilder:validation:Minimum=10
	DiskSizeGb int32 `json:"diskSizeGb,omitempty"`
	// diskSizeGB is another name of diskSizeGb.
	// +optional
	// +kubebuilder:validation:Minimum=10
	DiskSizeGB int32 `json:"diskSizeGB,omitempty"`
	// diskType is the boot disk's type. Changing it replaces the nodes.
	// +optional
	// +kubebuilder:validation:Enum=pd-standard;pd-ssd;pd-balanced;hyperdisk-balanced
	DiskType string `json:"diskType,omitempty"`
	// imageType is the node image, such as COS_CONTAINERD. Changing it replaces the nodes.
	// +optional
	ImageType string `json:"imageType,omitempty"`
	// localSsdCount is how many local SSDs each node has.
	// +optional
	// +kubebuilder:validation:Minimum=0
	LocalSSDCount int32 `json:"localSsdCount,omitempty"`
	// accelerators are the GPUs of each node. Changing them replaces the nodes.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MinItems=1
	Accelerators []Accelerator `json:"accelerators,omitempty"`
	// preemptible uses preemptible VMs.
	// +optional
	Preemptible bool `json:"preemptible,omitempty"`
	// spot uses Spot VMs.
	// +optional
	Spot bool `json:"spot,omitempty"`
	// maxPodsPerNode limits the Pods on each node.
	// +optional
	// +kubebuilder:validation:Minimum=8
	// +kubebuilder:validation:Maximum=256
	MaxPodsPerNode int64 `json:"maxPodsPerNode,omitempty"`
	// nodeLocations are the pool's zones. They default to the MachinePool's failureDomains, then to the cluster's zones.
	// +optional
	NodeLocations []string `json:"nodeLocations,omitempty"`
	// scaling turns GKE's cluster autoscaler on, unless it says enableAutoscaling: false.
	// +optional
	Scaling *Scaling `json:"scaling,omitempty"`
	// management turns automatic upgrades and repairs on and off.
	// +optional
	Management Management `json:"management,omitzero"`
	// upgradeSettings say how nodes are replaced.
	// +optional
	UpgradeSettings *UpgradeSettings `json:"upgradeSettings,omitempty"`
	// kubernetesLabels are labels of the Nodes.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!('sandbox.gke.io/runtime' in self)",message="GKE sets sandbox.gke.io/runtime itself: use nodeSecurity.sandboxType"
	KubernetesLabels map[string]string `json:"kubernetesLabels,omitempty"`
	// kubernetesTaints are taints of the Nodes.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	KubernetesTaints []Taint `json:"kubernetesTaints,omitempty"`
	// additionalLabels are resource labels of the pool's VMs.
	// +optional
	AdditionalLabels ResourceLabels `json:"additionalLabels,omitempty"`
	// nodeNetwork holds network tags and the Pod range.
	// +optional
	NodeNetwork NodeNetwork `json:"nodeNetwork,omitzero"`
	// nodeSecurity holds the nodes' identity and isolation.
	// +optional
	NodeSecurity NodeSecurity `json:"nodeSecurity,omitzero"`
	// linuxNodeConfig tunes the kernel. Changing it replaces the nodes.
	// +optional
	LinuxNodeConfig LinuxNodeConfig `json:"linuxNodeConfig,omitzero"`
	// kubeletConfig tunes the kubelet. Changing it replaces the nodes.
	// +optional
	KubeletConfig KubeletConfig `json:"kubeletConfig,omitzero"`
	// deletionPolicy Orphan keeps the node pool when this object is deleted. It defaults to the control plane's.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// GCPManagedMachinePoolStatus is the observed state of a GCPManagedMachinePool.
type GCPManagedMachinePoolStatus struct {
	Progress `json:",inline"`

	// ready repeats initialization.provisioned. It is what the MachinePool controller reads.
	// +optional
	Ready bool `json:"ready,omitempty"`
	// initialization says whether the node pool has been provisioned.
	// +optional
	Initialization Initialization `json:"initialization,omitzero"`
	// replicas is how many VMs the pool has, in all zones.
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`
	// version is the nodes' version, as GKE spells it.
	// +optional
	Version string `json:"version,omitempty"`
	// infrastructureMachineKind stays empty, because nodes have no Machines.
	// +optional
	InfrastructureMachineKind string `json:"infrastructureMachineKind,omitempty"`
}
