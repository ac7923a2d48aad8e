package v1beta1

import (
	"bytes"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// GCPManagedCluster is the project, the credentials and the network of a GKE cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=gcpmc,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-gke"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Network",type=string,JSONPath=`.spec.network.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type GCPManagedCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GCPManagedClusterSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration:-1}
	Status GCPManagedClusterStatus `json:"status,omitzero"`
}

// GCPManagedClusterList is a list of GCPManagedCluster objects.
// +kubebuilder:object:root=true
type GCPManagedClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GCPManagedCluster `json:"items"`
}

// GetConditions returns the conditions in status.
func (c *GCPManagedCluster) GetConditions() []metav1.Condition { return c.Status.Conditions }

// SetConditions replaces the conditions in status.
func (c *GCPManagedCluster) SetConditions(conditions []metav1.Condition) {
	c.Status.Conditions = conditions
}

// Progress returns the part of status that the three kinds share.
func (c *GCPManagedCluster) Progress() *Progress { return &c.Status.Progress }

// GCPManagedClusterSpec is the desired state of a GCPManagedCluster.
// +kubebuilder:validation:XValidation:rule=`(has(self.project) ? self.project : "") == (has(oldSelf.project) ? oldSelf.project : "")`,message="project is immutable: the cluster cannot move"
// +kubebuilder:validation:XValidation:rule=`(has(self.region) ? self.region : "") == (has(oldSelf.region) ? oldSelf.region : "")`,message="region is immutable: the cluster cannot move"
// +kubebuilder:validation:XValidation:rule=`(self.?network.?name.hasValue() ? self.network.name : "default") == (oldSelf.?network.?name.hasValue() ? oldSelf.network.name : "default")`,message="network.name is immutable: the cluster cannot move"
// +kubebuilder:validation:XValidation:rule=`(self.?network.?hostProject.hasValue() ? self.network.hostProject : "") == (oldSelf.?network.?hostProject.hasValue() ? oldSelf.network.hostProject : "")`,message="network.hostProject is immutable: the cluster cannot move"
// +kubebuilder:validation:XValidation:rule="self.?network.?autoCreateSubnetworks.orValue(true) == oldSelf.?network.?autoCreateSubnetworks.orValue(true)",message="network.autoCreateSubnetworks is immutable: it is chosen when the network is created"
// +kubebuilder:validation:XValidation:rule=`!has(self.network) || !has(self.network.subnets) || !has(oldSelf.network) || !has(oldSelf.network.subnets) || self.network.subnets.all(s, oldSelf.network.subnets.all(o, s.name != o.name || (has(s.region) ? s.region : "") != (has(o.region) ? o.region : "") || (s.purpose == o.purpose && (has(s.description) ? s.description : "") == (has(o.description) ? o.description : ""))))`,message="a subnet's purpose and description are immutable"
type GCPManagedClusterSpec struct {
	GCPManagedClusterClassSpec `json:",inline"`
}

// GCPManagedClusterClassSpec is what a GCPManagedCluster and its template share.
// +kubebuilder:validation:XValidation:rule="!has(self.kubeconfigServiceAccount) || has(self.credentialsRef)",message="kubeconfigServiceAccount needs credentialsRef: the operator's own credentials impersonate only the account that its flag names"
type GCPManagedClusterClassSpec struct {
	// project is the Google Cloud project of the network, unless network.hostProject is set.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[a-z0-9][-a-z0-9.:]*$`
	Project string `json:"project"`
	// region holds the router, and the subnets that name no other.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z][-a-z0-9]*$`
	Region string `json:"region"`
	// controlPlaneEndpoint is filled in by the operator.
	// +optional
	ControlPlaneEndpoint APIEndpoint `json:"controlPlaneEndpoint,omitzero"`
	// network is the VPC network. One that exists already is used as it is.
	// +optional
	Network NetworkSpec `json:"network,omitzero"`
	// additionalLabels are resource labels of the GKE cluster.
	// +optional
	AdditionalLabels ResourceLabels `json:"additionalLabels,omitempty"`
	// resourceManagerTags are existing tag values to bind to the GKE cluster.
	// +optional
	// +kubebuilder:validation:MaxItems=50
	ResourceManagerTags []ResourceManagerTag `json:"resourceManagerTags,omitempty"`
	// credentialsRef names a Secret whose key "credentials" holds a Google credential file.
	// Without it the operator's own credentials are used.
	// +optional
	CredentialsRef *SecretReference `json:"credentialsRef,omitempty"`
	// kubeconfigServiceAccount is a service account that credentialsRef impersonates for the
	// token in the kubeconfig Secret. Without it, that token is the credential's own.
	// +optional
	// +kubebuilder:validation:MaxLength=254
	// +kubebuilder:validation:Pattern=`^[-a-z0-9._]+@[-a-z0-9.]+$`
	KubeconfigServiceAccount string `json:"kubeconfigServiceAccount,omitempty"`
	// serviceEndpoints replace the addresses of Google's APIs. Each must be a Private Service
	// Connect name under p.googleapis.com, or be listed in the operator's --allowed-endpoints.
	// +optional
	ServiceEndpoints ServiceEndpoints `json:"serviceEndpoints,omitzero"`
	// loadBalancer must be empty.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!has(self.apiServerInstanceGroupTagOverride) && !has(self.loadBalancerType) && !has(self.internalLoadBalancer)",message="GKE runs the API server's load balancer itself: use clusterNetwork.privateCluster on the control plane"
	LoadBalancer *LoadBalancerSpec `json:"loadBalancer,omitempty"`
	// deletionPolicy Orphan keeps the network, subnets and router when this object is deleted.
	// They are also kept while any GKE cluster of the project uses the network.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// ResourceLabels are Google Cloud labels.
// +kubebuilder:validation:MaxProperties=60
// +kubebuilder:validation:XValidation:rule="!('quintet-owner' in self)",message="the label quintet-owner is the operator's mark"
type ResourceLabels map[string]string

// SecretReference names a Secret.
type SecretReference struct {
	// name is the Secret's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// namespace defaults to this object's. A Secret elsewhere must list this namespace in its
	// gke.quintet.dev/allowed-namespaces annotation.
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// ServiceEndpoints are addresses of Google's APIs.
type ServiceEndpoints struct {
	// compute is the Compute Engine API.
	// +optional
	// +kubebuilder:validation:Pattern=`^https://`
	Compute string `json:"compute,omitempty"`
	// container is the GKE API.
	// +optional
	// +kubebuilder:validation:Pattern=`^https://`
	Container string `json:"container,omitempty"`
	// iam is the IAM Credentials API, which issues tokens for a kubeconfig service account.
	// +optional
	// +kubebuilder:validation:Pattern=`^https://`
	IAM string `json:"iam,omitempty"`
	// resourceManager is the Resource Manager API of the cluster's location, which binds tags.
	// +optional
	// +kubebuilder:validation:Pattern=`^https://`
	ResourceManager string `json:"resourceManager,omitempty"`
}

// ResourceManagerTag names a tag value.
type ResourceManagerTag struct {
	// parentID is the organization number or project ID that defines the tag.
	// +kubebuilder:validation:Pattern=`^([1-9][0-9]{0,31}|[a-z][-a-z0-9]{4,28}[a-z0-9])$`
	ParentID string `json:"parentID"`
	// key is the tag key's short name.
	// +kubebuilder:validation:Pattern=`^[^/]{1,256}$`
	Key string `json:"key"`
	// value is the tag value's short name.
	// +kubebuilder:validation:Pattern=`^[^/]{1,256}$`
	Value string `json:"value"`
}

// LoadBalancerSpec exists so that its fields are refused with a reason rather than dropped.
type LoadBalancerSpec struct {
	// apiServerInstanceGroupTagOverride is refused.
	// +optional
	APIServerInstanceGroupTagOverride string `json:"apiServerInstanceGroupTagOverride,omitempty"`
	// loadBalancerType is refused.
	// +optional
	LoadBalancerType string `json:"loadBalancerType,omitempty"`
	// internalLoadBalancer is refused.
	// +optional
	InternalLoadBalancer *Refused `json:"internalLoadBalancer,omitempty"`
}

// Refused is an object that means nothing for GKE, whatever it holds.
// +kubebuilder:pruning:PreserveUnknownFields
type Refused struct{}

// GCPManagedClusterStatus is the observed state of a GCPManagedCluster.
type GCPManagedClusterStatus struct {
	Progress `json:",inline"`

	// ready repeats initialization.provisioned.
	// +optional
	Ready bool `json:"ready,omitempty"`
	// initialization says whether the network has been provisioned.
	// +optional
	Initialization Initialization `json:"initialization,omitzero"`
	// failureDomains are the zones of the region.
	// +optional
	FailureDomains FailureDomains `json:"failureDomains,omitempty"`
	// network links to the network and its router.
	// +optional
	Network NetworkStatus `json:"network,omitzero"`
}

// FailureDomains is a list of zones.
type FailureDomains []FailureDomain

// UnmarshalJSON reads the map that cluster-api-provider-gcp stores here as an empty list.
// One such object would otherwise keep the operator from listing any.
func (d *FailureDomains) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		*d = nil
		return nil
	}
	return json.Unmarshal(data, (*[]FailureDomain)(d))
}

// FailureDomain is a zone.
type FailureDomain struct {
	// name is the zone's name.
	Name string `json:"name"`
	// controlPlane is false, because GKE places the control plane.
	// +optional
	ControlPlane bool `json:"controlPlane"`
}

// NetworkStatus links to Compute Engine resources.
type NetworkStatus struct {
	// selfLink is the network's URL.
	// +optional
	SelfLink string `json:"selfLink,omitempty"`
	// router is the router's URL, if the operator made the network.
	// +optional
	Router string `json:"router,omitempty"`
}
