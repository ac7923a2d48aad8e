package v1beta1

// The values that the API server fills in.
const (
	DefaultMTU           = 1460
	DefaultMinPortsPerVM = 64
	DefaultSubnetPurpose = "PRIVATE_RFC_1918"
	DefaultStackType     = "IPV4_ONLY"
)

// NetworkSpec is a VPC network.
type NetworkSpec struct {
	// name defaults to "default". A missing network is created, with a router and Cloud NAT.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name,omitempty"`
	// autoCreateSubnetworks gives a new network a subnet in every region. It defaults to true.
	// +optional
	AutoCreateSubnetworks *bool `json:"autoCreateSubnetworks,omitempty"`
	// hostProject is the Shared VPC host. The network and subnets must exist there, and are never changed.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[a-z0-9][-a-z0-9.:]*$`
	HostProject string `json:"hostProject,omitempty"`
	// mtu is the network's maximum transmission unit.
	// +optional
	// +kubebuilder:default=1460
	// +kubebuilder:validation:Minimum=1300
	// +kubebuilder:validation:Maximum=8896
	MTU int64 `json:"mtu,omitempty"`
	// minPortsPerVm is how many NAT ports each node gets at least.
	// +optional
	// +kubebuilder:default=64
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=65536
	MinPortsPerVM int64 `json:"minPortsPerVm,omitempty"`
	// subnets are created if missing. A new GKE cluster uses the first private one in its region.
	// +optional
	// +kubebuilder:validation:MaxItems=64
	Subnets []SubnetSpec `json:"subnets,omitempty"`
	// firewall must be empty, or say Managed.
	// +optional
	// +kubebuilder:validation:XValidation:rule="(!has(self.firewallRules) || size(self.firewallRules) == 0) && self.defaultRulesManagement == 'Managed'",message="GKE manages a cluster's firewall rules itself: create others outside Cluster API"
	Firewall *FirewallSpec `json:"firewall,omitempty"`
	// loadBalancerBackendPort is refused.
	// +optional
	// +kubebuilder:validation:XValidation:rule="false",message="GKE's API server always listens on port 443"
	LoadBalancerBackendPort *int32 `json:"loadBalancerBackendPort,omitempty"`
}

// FirewallSpec exists so that its fields are refused with a reason rather than dropped.
type FirewallSpec struct {
	// defaultRulesManagement must be Managed.
	// +optional
	// +kubebuilder:default=Managed
	// +kubebuilder:validation:Enum=Managed;Unmanaged
	DefaultRulesManagement string `json:"defaultRulesManagement,omitempty"`
	// firewallRules is refused.
	// +optional
	FirewallRules []Refused `json:"firewallRules,omitempty"`
}

// SubnetSpec is a subnet.
// +kubebuilder:validation:XValidation:rule="!has(self.ipv6AccessType) || self.stackType != 'IPV4_ONLY'",message="ipv6AccessType needs a stackType with IPv6"
type SubnetSpec struct {
	// name is the subnet's name.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
	// region defaults to spec.region.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z][-a-z0-9]*$`
	Region string `json:"region,omitempty"`
	// cidrBlock is the primary range. It can be widened later, but not narrowed or moved.
	// +optional
	// +kubebuilder:validation:MaxLength=43
	CIDRBlock string `json:"cidrBlock,omitempty"`
	// description is fixed when the subnet is created. The operator's mark is appended to it.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Description string `json:"description,omitempty"`
	// secondaryCidrBlocks are the secondary ranges, by name.
	// +optional
	SecondaryCIDRBlocks map[string]string `json:"secondaryCidrBlocks,omitempty"`
	// privateGoogleAccess lets nodes without an external address reach Google's APIs.
	// +optional
	PrivateGoogleAccess *bool `json:"privateGoogleAccess,omitempty"`
	// enableFlowLogs turns VPC flow logs on.
	// +optional
	EnableFlowLogs *bool `json:"enableFlowLogs,omitempty"`
	// purpose is fixed when the subnet is created.
	// +optional
	// +kubebuilder:default=PRIVATE_RFC_1918
	// +kubebuilder:validation:Enum=INTERNAL_HTTPS_LOAD_BALANCER;PRIVATE_RFC_1918;PRIVATE;PRIVATE_SERVICE_CONNECT;REGIONAL_MANAGED_PROXY
	Purpose string `json:"purpose,omitempty"`
	// stackType says which IP families the subnet has.
	// +optional
	// +kubebuilder:default=IPV4_ONLY
	// +kubebuilder:validation:Enum=IPV4_ONLY;IPV4_IPV6;IPV6_ONLY
	StackType string `json:"stackType,omitempty"`
	// ipv6AccessType is sent along with a stackType that has IPv6, for which Compute Engine needs it.
	// +optional
	// +kubebuilder:validation:Enum=INTERNAL;EXTERNAL
	IPv6AccessType string `json:"ipv6AccessType,omitempty"`
}
