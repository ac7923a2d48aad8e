// Package v1beta1 holds GKEConfig, the bootstrap kind that a ClusterClass needs for GKE node pools.
//
// +kubebuilder:object:generate=true
// +groupName=bootstrap.cluster.x-k8s.io
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

// GroupVersion is the API group and version of these kinds.
var GroupVersion = schema.GroupVersion{Group: "bootstrap.cluster.x-k8s.io", Version: "v1beta1"}

// AddToScheme registers these kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &GKEConfig{}, &GKEConfigList{}, &GKEConfigTemplate{}, &GKEConfigTemplateList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// GKEConfig stands where Cluster API expects bootstrap data. GKE bootstraps its nodes itself.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=gkec,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-gke"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels['cluster\.x-k8s\.io/cluster-name']`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type GKEConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	// +kubebuilder:default={}
	Spec GKEConfigSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={observedGeneration:-1}
	Status GKEConfigStatus `json:"status,omitzero"`
}

// GKEConfigList is a list of GKEConfig objects.
// +kubebuilder:object:root=true
type GKEConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GKEConfig `json:"items"`
}

// GetConditions returns the conditions in status.
func (c *GKEConfig) GetConditions() []metav1.Condition { return c.Status.Conditions }

// SetConditions replaces the conditions in status.
func (c *GKEConfig) SetConditions(conditions []metav1.Condition) { c.Status.Conditions = conditions }

// GKEConfigSpec is empty.
type GKEConfigSpec struct{}

// GKEConfigStatus tells Cluster API that there is nothing to wait for.
type GKEConfigStatus struct {
	// observedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// conditions are Ready and Paused.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// ready repeats initialization.dataSecretCreated.
	// +optional
	Ready bool `json:"ready,omitempty"`
	// initialization lets the MachinePool go ahead.
	// +optional
	Initialization Initialization `json:"initialization,omitzero"`
	// dataSecretName is a name, because Cluster API insists on one. Nothing reads it, and no such Secret is made.
	// +optional
	DataSecretName string `json:"dataSecretName,omitempty"`
}

// Initialization lets a MachinePool go ahead.
type Initialization struct {
	// dataSecretCreated is true once the operator has seen the object.
	// +optional
	DataSecretCreated bool `json:"dataSecretCreated,omitempty"`
}

// GKEConfigTemplate is a GKEConfig for a ClusterClass.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=gkect,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-gke"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
type GKEConfigTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GKEConfigTemplateSpec `json:"spec"`
}

// GKEConfigTemplateList is a list of GKEConfigTemplate objects.
// +kubebuilder:object:root=true
type GKEConfigTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GKEConfigTemplate `json:"items"`
}

// GKEConfigTemplateSpec holds the template.
type GKEConfigTemplateSpec struct {
	// template is what each GKEConfig starts from.
	Template GKEConfigTemplateResource `json:"template"`
}

// GKEConfigTemplateResource is the metadata and spec of a GKEConfig.
type GKEConfigTemplateResource struct {
	// metadata holds its labels and annotations.
	// +optional
	Metadata infrav1.TemplateMetadata `json:"metadata,omitzero"`
	// spec is its spec.
	// +optional
	Spec GKEConfigSpec `json:"spec"`
}
