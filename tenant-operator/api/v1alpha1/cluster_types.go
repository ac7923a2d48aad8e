package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Cluster is a place where tenants run: a Kubernetes cluster, and the etcd that they share there.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=tenantcluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Tenants",type=integer,JSONPath=".status.tenants"
// +kubebuilder:printcolumn:name="Kubernetes",type=string,JSONPath=".status.kubernetesVersion"
// +kubebuilder:printcolumn:name="Etcd",type=string,JSONPath=".status.etcd.version"
// +kubebuilder:printcolumn:name="Size",type=string,JSONPath=".status.etcd.size"
// +kubebuilder:printcolumn:name="Quota",type=string,JSONPath=".status.etcd.quota"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Status",type=string,priority=1,JSONPath=".status.conditions[?(@.type==\"Ready\")].message"
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 50 && !self.metadata.name.contains('.')",message="metadata.name must have at most 50 characters and no dots, since it names the namespace tenants-etcd-<name>"
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:default={}
	// +optional
	Spec ClusterSpec `json:"spec,omitzero"`
	// +optional
	Status ClusterStatus `json:"status,omitzero"`
}

// ClusterSpec describes a place for tenants. An empty one is this cluster, with an etcd that the operator runs.
//
// +kubebuilder:validation:XValidation:rule="has(self.kubeconfigSecretRef) == has(oldSelf.kubeconfigSecretRef)",message="kubeconfigSecretRef cannot be added or removed"
type ClusterSpec struct {
	// kubeconfigSecretRef names a Secret whose key "value" is a kubeconfig for the host cluster, with its
	// credentials inline. Without it the host is the cluster that the operator runs in.
	// +optional
	KubeconfigSecretRef *SecretReference `json:"kubeconfigSecretRef,omitempty"`

	// etcd is the store that the tenants share.
	// +kubebuilder:default={managed:{members:1,storage:"10Gi"}}
	// +optional
	Etcd Etcd `json:"etcd,omitzero"`

	// maxTenants is how many tenants may be placed here. Zero closes the Cluster to new ones.
	// +kubebuilder:default=250
	// +kubebuilder:validation:Minimum=0
	// +optional
	MaxTenants *int32 `json:"maxTenants,omitempty"`
}

// SecretReference names a Secret in the operator's namespace.
type SecretReference struct {
	// name is the Secret's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// namespace can be another than the operator's only for the Secret that --etcd-secret names.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// Etcd is either run by the operator or by someone else.
//
// +kubebuilder:validation:XValidation:rule="has(self.managed) != has(self.external)",message="set either managed or external"
// +kubebuilder:validation:XValidation:rule="has(self.managed) == has(oldSelf.managed)",message="a Cluster cannot switch between managed and external etcd"
type Etcd struct {
	// managed is an etcd that the operator runs in the namespace tenants-etcd-<name> of the host cluster.
	// +optional
	Managed *ManagedEtcd `json:"managed,omitempty"`

	// external is an etcd of your own. It must check client certificates, and have authentication on.
	// +optional
	External *ExternalEtcd `json:"external,omitempty"`
}

// ManagedEtcd describes an etcd that the operator runs.
//
// +kubebuilder:validation:XValidation:rule="self.members == oldSelf.members && quantity(string(self.storage)).compareTo(quantity(string(oldSelf.storage))) == 0 && has(self.storageClassName) == has(oldSelf.storageClassName) && (!has(self.storageClassName) || self.storageClassName == oldSelf.storageClassName)",message="members, storage and storageClassName cannot be changed"
type ManagedEtcd struct {
	// members is 1, or 3 to outlast the loss of a node.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Enum=1;3
	// +optional
	Members int32 `json:"members,omitempty"`

	// storage is the size of each member's volume. The database may fill 40% of it, up to 8Gi,
	// since defragmenting needs room for a copy.
	// +kubebuilder:default="10Gi"
	// +kubebuilder:validation:XValidation:rule="quantity(string(self)).compareTo(quantity('2Gi')) >= 0",message="must be at least 2Gi"
	// +optional
	Storage *resource.Quantity `json:"storage,omitempty"`

	// storageClassName is the StorageClass of the volumes. Without it the host's default is used.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	StorageClassName *string `json:"storageClassName,omitempty"`

	// image is the etcd image, at version 3.7 or later.
	// +kubebuilder:default="gcr.io/etcd-development/etcd:v3.7.4"
	// +kubebuilder:validation:MinLength=1
	// +optional
	Image string `json:"image,omitempty"`

	// resources replaces the default requests.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	// scheduling places the members on the host's nodes.
	// +optional
	Scheduling Scheduling `json:"scheduling,omitzero"`
}

// ExternalEtcd describes an etcd that someone else runs.
type ExternalEtcd struct {
	// endpoints are the client URLs, one for each member. The operator and the tenants' Pods must both reach them.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=9
	// +kubebuilder:validation:items:MaxLength=270
	// +kubebuilder:validation:items:Pattern=`^https://([-a-zA-Z0-9.]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}$`
	// +listType=atomic
	Endpoints []string `json:"endpoints"`

	// secretRef names a Secret with etcd-ca.crt, and apiserver-etcd-client.crt and .key for a user with the root role.
	// To sign tenants' certificates it also needs etcd-ca.key, or client-ca.crt and client-ca.key of another CA that etcd trusts.
	SecretRef SecretReference `json:"secretRef"`

	// disableMaintenance leaves compaction and defragmentation to you. Tenants never compact.
	// +optional
	DisableMaintenance bool `json:"disableMaintenance,omitempty"`
}

// ClusterStatus is what the operator last saw of a Cluster.
type ClusterStatus struct {
	// observedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// phase is Provisioning, Ready, Failed or Terminating.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// kubernetesVersion is the version of the host cluster.
	// +optional
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// tenants is how many tenants are placed here.
	// +optional
	Tenants *int32 `json:"tenants,omitempty"`
	// etcd describes the store.
	// +optional
	Etcd *EtcdStatus `json:"etcd,omitempty"`
	// conditions are Ready and AcceptingTenants, and Reconciling or Stalled while not ready.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// EtcdStatus describes an etcd.
type EtcdStatus struct {
	// version is the oldest member's version.
	Version string `json:"version"`
	// members is the number of members.
	Members int32 `json:"members"`
	// healthyMembers is how many of them answer and have a leader.
	HealthyMembers int32 `json:"healthyMembers"`
	// size is the largest member's database file, rounded up to 16Mi.
	Size resource.Quantity `json:"size"`
	// quota is the size at which etcd refuses writes.
	Quota resource.Quantity `json:"quota"`
}

// EtcdNamespace is the namespace of a managed etcd. No tenant's can have this name.
func (c *Cluster) EtcdNamespace() string { return "tenants-etcd-" + c.Name }

// GetConditions returns the status conditions.
func (c *Cluster) GetConditions() []metav1.Condition { return c.Status.Conditions }

// SetConditions replaces the status conditions.
func (c *Cluster) SetConditions(conditions []metav1.Condition) { c.Status.Conditions = conditions }

// ClusterList is a list of Clusters.
//
// +kubebuilder:object:root=true
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Cluster `json:"items"`
}
