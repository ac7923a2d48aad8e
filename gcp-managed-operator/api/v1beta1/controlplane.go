package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// GCPManagedControlPlane is a GKE cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=gcpmcp,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-gke"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Endpoint",type=string,JSONPath=`.spec.controlPlaneEndpoint.host`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type GCPManagedControlPlane struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GCPManagedControlPlaneSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration:-1}
	Status GCPManagedControlPlaneStatus `json:"status,omitzero"`
}

// GCPManagedControlPlaneList is a list of GCPManagedControlPlane objects.
// +kubebuilder:object:root=true
type GCPManagedControlPlaneList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GCPManagedControlPlane `json:"items"`
}

// GetConditions returns the conditions in status.
func (c *GCPManagedControlPlane) GetConditions() []metav1.Condition { return c.Status.Conditions }

// SetConditions replaces the conditions in status.
func (c *GCPManagedControlPlane) SetConditions(conditions []metav1.Condition) {
	c.Status.Conditions = conditions
}

// Progress returns the part of status that the three kinds share.
func (c *GCPManagedControlPlane) Progress() *Progress { return &c.Status.Progress }

// GCPManagedControlPlaneSpec is the desired state of a GCPManagedControlPlane.
// +kubebuilder:validation:XValidation:rule=`(has(self.project) ? self.project : "") == (has(oldSelf.project) ? oldSelf.project : "")`,message="project is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule=`(has(self.location) ? self.location : "") == (has(oldSelf.location) ? oldSelf.location : "")`,message="location is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule=`(has(self.description) ? self.description : "") == (has(oldSelf.description) ? oldSelf.description : "")`,message="description is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule=`(self.?clusterNetwork.?pod.?cidrBlock.hasValue() ? self.clusterNetwork.pod.cidrBlock : "") == (oldSelf.?clusterNetwork.?pod.?cidrBlock.hasValue() ? oldSelf.clusterNetwork.pod.cidrBlock : "")`,message="clusterNetwork.pod.cidrBlock is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule=`(self.?clusterNetwork.?pod.?rangeName.hasValue() ? self.clusterNetwork.pod.rangeName : "") == (oldSelf.?clusterNetwork.?pod.?rangeName.hasValue() ? oldSelf.clusterNetwork.pod.rangeName : "")`,message="clusterNetwork.pod.rangeName is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule=`(self.?clusterNetwork.?service.?cidrBlock.hasValue() ? self.clusterNetwork.service.cidrBlock : "") == (oldSelf.?clusterNetwork.?service.?cidrBlock.hasValue() ? oldSelf.clusterNetwork.service.cidrBlock : "")`,message="clusterNetwork.service.cidrBlock is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule=`(self.?clusterNetwork.?service.?rangeName.hasValue() ? self.clusterNetwork.service.rangeName : "") == (oldSelf.?clusterNetwork.?service.?rangeName.hasValue() ? oldSelf.clusterNetwork.service.rangeName : "")`,message="clusterNetwork.service.rangeName is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule=`(self.?clusterNetwork.?privateCluster.?controlPlaneCidrBlock.hasValue() ? self.clusterNetwork.privateCluster.controlPlaneCidrBlock : "") == (oldSelf.?clusterNetwork.?privateCluster.?controlPlaneCidrBlock.hasValue() ? oldSelf.clusterNetwork.privateCluster.controlPlaneCidrBlock : "")`,message="clusterNetwork.privateCluster.controlPlaneCidrBlock is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule="self.?enableAutopilot.orValue(false) == oldSelf.?enableAutopilot.orValue(false)",message="enableAutopilot is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule="self.?clusterNetwork.?useIPAliases.orValue(false) == oldSelf.?clusterNetwork.?useIPAliases.orValue(false)",message="clusterNetwork.useIPAliases is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule="self.?clusterNetwork.?enableDataplaneV2.orValue(false) == oldSelf.?clusterNetwork.?enableDataplaneV2.orValue(false)",message="clusterNetwork.enableDataplaneV2 is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule=`!has(oldSelf.clusterName) || size(oldSelf.clusterName) == 0 || has(self.clusterName) && self.clusterName == oldSelf.clusterName`,message="clusterName is immutable: GKE cannot change it"
// +kubebuilder:validation:XValidation:rule="!has(self.version) || !has(self.controlPlaneVersion)",message="set version or controlPlaneVersion, not both"
type GCPManagedControlPlaneSpec struct {
	GCPManagedControlPlaneClassSpec `json:",inline"`

	// description describes the GKE cluster.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	Description string `json:"description,omitempty"`
	// version is the oldest version that the control plane may run, such as v1.34, v1.34.9 or
	// 1.34.9-gke.1200. GKE may upgrade past it. "latest" applies only when the cluster is created.
	// +optional
	// +kubebuilder:validation:Pattern=`^(latest|-|v?[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,4}(-gke\.[0-9]{1,9})?)?)$`
	Version string `json:"version,omitempty"`
	// controlPlaneVersion is an older name of version.
	// +optional
	// +kubebuilder:validation:Pattern=`^(latest|-|v?[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,4}(-gke\.[0-9]{1,9})?)?)$`
	ControlPlaneVersion string `json:"controlPlaneVersion,omitempty"`
	// controlPlaneEndpoint is filled in by the operator.
	// +optional
	ControlPlaneEndpoint APIEndpoint `json:"controlPlaneEndpoint,omitzero"`
	// endpoint repeats controlPlaneEndpoint.
	// +optional
	Endpoint APIEndpoint `json:"endpoint,omitzero"`
}

// GCPManagedControlPlaneClassSpec is what a GCPManagedControlPlane and its template share.
// +kubebuilder:validation:XValidation:rule="!self.?enableAutopilot.orValue(false) || !(has(self.loggingService) || has(self.monitoringService))",message="Autopilot chooses loggingService and monitoringService itself"
// +kubebuilder:validation:XValidation:rule="!self.?enableAutopilot.orValue(false) || self.?clusterNetwork.?gatewayAPIChannel.orValue('standard') == 'standard'",message="Autopilot always has the standard Gateway API channel"
// +kubebuilder:validation:XValidation:rule="self.?clusterNetwork.?enableIPEndpoints.orValue(true) || self.?clusterNetwork.?enableDNSEndpoint.orValue(false)",message="enableIPEndpoints: false needs enableDNSEndpoint: true, or nothing could reach the cluster"
// +kubebuilder:validation:XValidation:rule="self.?clusterNetwork.?enableIPEndpoints.orValue(true) || !(has(self.master_authorized_networks_config) || self.?clusterNetwork.?privateCluster.?enablePrivateEndpoint.hasValue() || self.?clusterNetwork.?privateCluster.?controlPlaneGlobalAccess.hasValue())",message="authorized networks, enablePrivateEndpoint and controlPlaneGlobalAccess apply to the IP endpoints, which are off"
type GCPManagedControlPlaneClassSpec struct {
	// clusterName is the GKE cluster's name. It defaults to <namespace>-<name>, or to a hash of that.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^([a-z]([-a-z0-9]*[a-z0-9])?)?$`
	ClusterName string `json:"clusterName,omitempty"`
	// project is the Google Cloud project of the GKE cluster.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[a-z0-9][-a-z0-9.:]*$`
	Project string `json:"project"`
	// location is a region, or a zone for a zonal cluster.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z][-a-z0-9]*$`
	Location string `json:"location"`
	// enableAutopilot leaves the nodes to GKE. Such a cluster has no machine pools.
	// +optional
	EnableAutopilot bool `json:"enableAutopilot,omitempty"`
	// enableIdentityService turns on Identity Service for GKE.
	// +optional
	EnableIdentityService *bool `json:"enableIdentityService,omitempty"`
	// releaseChannel is the channel of automatic upgrades. Removing it leaves the cluster where it is.
	// +optional
	// +kubebuilder:validation:Enum=rapid;regular;stable;extended
	ReleaseChannel string `json:"releaseChannel,omitempty"`
	// binaryAuthorization is the evaluation mode of Binary Authorization.
	// +optional
	// +kubebuilder:validation:Enum=disabled;project_singleton_policy_enforce
	BinaryAuthorization string `json:"binaryAuthorization,omitempty"`
	// loggingService is where logs go.
	// +optional
	// +kubebuilder:validation:Enum=none;"logging.googleapis.com/kubernetes"
	LoggingService string `json:"loggingService,omitempty"`
	// monitoringService is where metrics go.
	// +optional
	// +kubebuilder:validation:Enum=none;"monitoring.googleapis.com/kubernetes"
	MonitoringService string `json:"monitoringService,omitempty"`
	// master_authorized_networks_config limits who can reach the API server's IP endpoints.
	// +optional
	AuthorizedNetworks *AuthorizedNetworks `json:"master_authorized_networks_config,omitempty"`
	// clusterNetwork holds the address ranges and endpoints.
	// +optional
	ClusterNetwork ClusterNetwork `json:"clusterNetwork,omitzero"`
	// clusterSecurity holds identity and encryption settings.
	// +optional
	ClusterSecurity ClusterSecurity `json:"clusterSecurity,omitzero"`
	// resourceLabels are labels of the GKE cluster. They win over the GCPManagedCluster's additionalLabels.
	// +optional
	ResourceLabels ResourceLabels `json:"resourceLabels,omitempty"`
	// addons turns GKE's add-ons on and off.
	// +optional
	Addons Addons `json:"addons,omitzero"`
	// maintenancePolicy says when GKE may upgrade the cluster.
	// +optional
	MaintenancePolicy MaintenancePolicy `json:"maintenancePolicy,omitzero"`
	// deletionPolicy Orphan keeps the GKE cluster when this object is deleted.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
	// machineTemplate is empty. ClusterClass expects it to exist.
	// +optional
	MachineTemplate *MachineTemplate `json:"machineTemplate,omitempty"`
}

// MachineTemplate is empty, because GKE's control plane has no Machines.
type MachineTemplate struct{}

// GCPManagedControlPlaneStatus is the observed state of a GCPManagedControlPlane.
type GCPManagedControlPlaneStatus struct {
	Progress `json:",inline"`

	// ready repeats the Available condition.
	// +optional
	Ready bool `json:"ready,omitempty"`
	// initialized repeats initialization.controlPlaneInitialized.
	// +optional
	Initialized bool `json:"initialized,omitempty"`
	// initialization says whether the API server has ever been up.
	// +optional
	Initialization ControlPlaneInitialization `json:"initialization,omitzero"`
	// externalManagedControlPlane tells Cluster API that there are no control plane Nodes.
	// +optional
	ExternalManagedControlPlane bool `json:"externalManagedControlPlane,omitempty"`
	// versions holds the version that the control plane runs.
	// +optional
	Versions []StatusVersion `json:"versions,omitempty"`
	// version repeats it.
	// +optional
	Version string `json:"version,omitempty"`
	// serverDigest identifies the API server's address and CA. A kubeconfig Secret that names others gets no token.
	// +optional
	ServerDigest string `json:"serverDigest,omitempty"`
	// currentVersion is the running version as GKE spells it.
	// +optional
	CurrentVersion string `json:"currentVersion,omitempty"`
}

// ControlPlaneInitialization reports the end of the first provisioning to Cluster API.
type ControlPlaneInitialization struct {
	// controlPlaneInitialized turns true once, and stays true.
	// +optional
	ControlPlaneInitialized bool `json:"controlPlaneInitialized,omitempty"`
}

// StatusVersion is a Kubernetes version in use.
type StatusVersion struct {
	// version is a semantic version with a leading v.
	Version string `json:"version"`
}
