package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AuthorizedNetworks are the addresses that may reach the API server.
type AuthorizedNetworks struct {
	// cidr_blocks is the whole list: any other entry is removed.
	// +optional
	// +kubebuilder:validation:MaxItems=100
	CIDRBlocks []AuthorizedNetwork `json:"cidr_blocks,omitempty"`
	// gcp_public_cidrs_access_enabled also admits Google Cloud's public addresses.
	// +optional
	GCPPublicCIDRsAccessEnabled *bool `json:"gcp_public_cidrs_access_enabled,omitempty"`
}

// AuthorizedNetwork is one range that may reach the API server.
type AuthorizedNetwork struct {
	// cidr_block is a range, or one address.
	// +kubebuilder:validation:MaxLength=43
	// +kubebuilder:validation:XValidation:rule="isCIDR(self) || isIP(self)",message="must be a CIDR range or an IP address"
	CIDRBlock string `json:"cidr_block"`
	// display_name describes it.
	// +optional
	DisplayName string `json:"display_name,omitempty"`
}

// ClusterNetwork holds a GKE cluster's address ranges and endpoints.
type ClusterNetwork struct {
	// useIPAliases asks for a VPC-native cluster. That is also GKE's default, and a pod or service range implies it.
	// +optional
	UseIPAliases bool `json:"useIPAliases,omitempty"`
	// pod is the range of Pod addresses.
	// +optional
	Pod AddressRange `json:"pod,omitzero"`
	// service is the range of Service addresses.
	// +optional
	Service AddressRange `json:"service,omitzero"`
	// privateCluster keeps nodes or the API server off the internet.
	// +optional
	PrivateCluster PrivateCluster `json:"privateCluster,omitzero"`
	// enableDataplaneV2 creates the cluster with GKE Dataplane V2.
	// +optional
	EnableDataplaneV2 bool `json:"enableDataplaneV2,omitempty"`
	// gatewayAPIChannel says which Gateway API CRDs GKE installs.
	// +optional
	// +kubebuilder:validation:Enum=disabled;standard
	GatewayAPIChannel string `json:"gatewayAPIChannel,omitempty"`
	// enableDNSEndpoint opens the API server's DNS name to clients, and puts it in the kubeconfigs.
	// +optional
	EnableDNSEndpoint *bool `json:"enableDNSEndpoint,omitempty"`
	// enableIPEndpoints, when false, leaves the DNS name as the only way in.
	// +optional
	EnableIPEndpoints *bool `json:"enableIPEndpoints,omitempty"`
}

// AddressRange is a secondary range of the cluster's subnet.
// +kubebuilder:validation:XValidation:rule="!has(self.cidrBlock) || !has(self.rangeName)",message="set cidrBlock or rangeName, not both"
type AddressRange struct {
	// cidrBlock is a range, or a size such as /20, for GKE to create.
	// +optional
	// +kubebuilder:validation:MaxLength=43
	CIDRBlock string `json:"cidrBlock,omitempty"`
	// rangeName is an existing secondary range. Shared VPC needs one.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	RangeName string `json:"rangeName,omitempty"`
}

// PrivateCluster keeps nodes or the API server off the internet.
type PrivateCluster struct {
	// enablePrivateEndpoint turns the API server's public address off, and authorized networks on.
	// +optional
	EnablePrivateEndpoint *bool `json:"enablePrivateEndpoint,omitempty"`
	// enablePrivateNodes gives the nodes of pools created from now on no external address.
	// +optional
	EnablePrivateNodes *bool `json:"enablePrivateNodes,omitempty"`
	// controlPlaneCidrBlock is the /28 of the control plane's private address.
	// +optional
	// +kubebuilder:validation:MaxLength=43
	ControlPlaneCIDRBlock string `json:"controlPlaneCidrBlock,omitempty"`
	// controlPlaneGlobalAccess opens the private address to other regions.
	// +optional
	ControlPlaneGlobalAccess *bool `json:"controlPlaneGlobalAccess,omitempty"`
	// disableDefaultSNAT keeps Pods' own source addresses.
	// +optional
	DisableDefaultSNAT *bool `json:"disableDefaultSNAT,omitempty"`
}

// ClusterSecurity holds identity and encryption settings.
type ClusterSecurity struct {
	// workloadIdentityConfig turns Workload Identity on, for the pools that are created from then on.
	// +optional
	WorkloadIdentityConfig WorkloadIdentityConfig `json:"workloadIdentityConfig,omitzero"`
	// authenticatorGroupConfig turns Google Groups for RBAC on.
	// +optional
	AuthenticatorGroupConfig AuthenticatorGroupConfig `json:"authenticatorGroupConfig,omitzero"`
	// secretsEncryption encrypts Secrets with a Cloud KMS key.
	// +optional
	SecretsEncryption SecretsEncryption `json:"secretsEncryption,omitzero"`
}

// WorkloadIdentityConfig turns Workload Identity on.
type WorkloadIdentityConfig struct {
	// workloadPool is <project>.svc.id.goog.
	WorkloadPool string `json:"workloadPool"`
}

// AuthenticatorGroupConfig turns Google Groups for RBAC on.
type AuthenticatorGroupConfig struct {
	// securityGroups is gke-security-groups@<domain>.
	SecurityGroups string `json:"securityGroups"`
}

// SecretsEncryption encrypts Secrets with a Cloud KMS key.
type SecretsEncryption struct {
	// keyName is projects/P/locations/L/keyRings/R/cryptoKeys/K.
	// +kubebuilder:validation:Pattern=`^projects/[^/]+/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]+$`
	KeyName string `json:"keyName"`
}

// Addons turns GKE's add-ons on and off.
type Addons struct {
	// httpLoadBalancing is the Ingress and Gateway controller.
	// +optional
	HTTPLoadBalancing *bool `json:"httpLoadBalancing,omitempty"`
	// horizontalPodAutoscaling feeds HorizontalPodAutoscalers.
	// +optional
	HorizontalPodAutoscaling *bool `json:"horizontalPodAutoscaling,omitempty"`
	// dnsCache is NodeLocal DNSCache.
	// +optional
	DNSCache *bool `json:"dnsCache,omitempty"`
	// persistentDiskCSIDriver mounts Compute Engine disks.
	// +optional
	PersistentDiskCSIDriver *bool `json:"persistentDiskCSIDriver,omitempty"`
	// filestoreCSIDriver mounts Filestore shares.
	// +optional
	FilestoreCSIDriver *bool `json:"filestoreCSIDriver,omitempty"`
	// gcsFuseCSIDriver mounts Cloud Storage buckets.
	// +optional
	GCSFuseCSIDriver *bool `json:"gcsFuseCSIDriver,omitempty"`
	// backupAgent is Backup for GKE.
	// +optional
	BackupAgent *bool `json:"backupAgent,omitempty"`
	// configConnector is Config Connector.
	// +optional
	ConfigConnector *bool `json:"configConnector,omitempty"`
}

// MaintenancePolicy says when GKE may upgrade a cluster.
// +kubebuilder:validation:XValidation:rule="!has(self.dailyWindow) || !has(self.recurringWindow)",message="set dailyWindow or recurringWindow, not both"
type MaintenancePolicy struct {
	// dailyWindow is four hours of every day.
	// +optional
	DailyWindow *DailyWindow `json:"dailyWindow,omitempty"`
	// recurringWindow repeats by a rule.
	// +optional
	RecurringWindow *RecurringWindow `json:"recurringWindow,omitempty"`
	// exclusions are times without upgrades.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=20
	Exclusions []MaintenanceExclusion `json:"exclusions,omitempty"`
}

// DailyWindow is four hours of every day.
type DailyWindow struct {
	// startTime is HH:MM in UTC.
	// +kubebuilder:validation:Pattern=`^([01][0-9]|2[0-3]):[0-5][0-9]$`
	StartTime string `json:"startTime"`
}

// TimeWindow is a span of time.
// +kubebuilder:validation:XValidation:rule="self.startTime < self.endTime",message="endTime must be after startTime"
type TimeWindow struct {
	// startTime is when it begins.
	StartTime metav1.Time `json:"startTime"`
	// endTime is when it ends.
	EndTime metav1.Time `json:"endTime"`
}

// RecurringWindow is a first window, and the rule by which it repeats.
type RecurringWindow struct {
	TimeWindow `json:",inline"`

	// recurrence is an RFC 5545 rule, such as FREQ=WEEKLY;BYDAY=SA,SU.
	// +kubebuilder:validation:MinLength=1
	Recurrence string `json:"recurrence"`
}

// MaintenanceExclusion is a time without upgrades.
type MaintenanceExclusion struct {
	TimeWindow `json:",inline"`

	// name identifies it.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// scope says which upgrades are held back. It defaults to all of them.
	// +optional
	// +kubebuilder:validation:Enum=no_upgrades;no_minor_upgrades;no_minor_or_node_upgrades
	Scope string `json:"scope,omitempty"`
}
