package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// TemplateMetadata is the metadata that a template gives its objects.
type TemplateMetadata struct {
	// labels are copied to each object.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// annotations are copied to each object.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// GCPManagedClusterTemplate is a GCPManagedCluster for a ClusterClass.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=gcpmct,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-gke"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
type GCPManagedClusterTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GCPManagedClusterTemplateSpec `json:"spec"`
}

// GCPManagedClusterTemplateList is a list of GCPManagedClusterTemplate objects.
// +kubebuilder:object:root=true
type GCPManagedClusterTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GCPManagedClusterTemplate `json:"items"`
}

// GCPManagedClusterTemplateSpec holds the template.
type GCPManagedClusterTemplateSpec struct {
	// template is what each GCPManagedCluster starts from.
	Template GCPManagedClusterTemplateResource `json:"template"`
}

// GCPManagedClusterTemplateResource is the metadata and spec of a GCPManagedCluster.
type GCPManagedClusterTemplateResource struct {
	// metadata holds its labels and annotations.
	// +optional
	Metadata TemplateMetadata `json:"metadata,omitzero"`
	// spec is its spec.
	Spec GCPManagedClusterClassSpec `json:"spec"`
}

// GCPManagedControlPlaneTemplate is a GCPManagedControlPlane for a ClusterClass.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=gcpmcpt,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-gke"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
type GCPManagedControlPlaneTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GCPManagedControlPlaneTemplateSpec `json:"spec"`
}

// GCPManagedControlPlaneTemplateList is a list of GCPManagedControlPlaneTemplate objects.
// +kubebuilder:object:root=true
type GCPManagedControlPlaneTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GCPManagedControlPlaneTemplate `json:"items"`
}

// GCPManagedControlPlaneTemplateSpec holds the template.
type GCPManagedControlPlaneTemplateSpec struct {
	// template is what each GCPManagedControlPlane starts from.
	Template GCPManagedControlPlaneTemplateResource `json:"template"`
}

// GCPManagedControlPlaneTemplateResource is the metadata and spec of a GCPManagedControlPlane.
type GCPManagedControlPlaneTemplateResource struct {
	// metadata holds its labels and annotations.
	// +optional
	Metadata TemplateMetadata `json:"metadata,omitzero"`
	// spec is its spec.
	Spec GCPManagedControlPlaneClassSpec `json:"spec"`
}

// GCPManagedMachinePoolTemplate is a GCPManagedMachinePool for a ClusterClass.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=gcpmmpt,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-gke"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io="
type GCPManagedMachinePoolTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec GCPManagedMachinePoolTemplateSpec `json:"spec"`
}

// GCPManagedMachinePoolTemplateList is a list of GCPManagedMachinePoolTemplate objects.
// +kubebuilder:object:root=true
type GCPManagedMachinePoolTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GCPManagedMachinePoolTemplate `json:"items"`
}

// GCPManagedMachinePoolTemplateSpec holds the template.
type GCPManagedMachinePoolTemplateSpec struct {
	// template is what each GCPManagedMachinePool starts from.
	Template GCPManagedMachinePoolTemplateResource `json:"template"`
}

// GCPManagedMachinePoolTemplateResource is the metadata and spec of a GCPManagedMachinePool.
type GCPManagedMachinePoolTemplateResource struct {
	// metadata holds its labels and annotations.
	// +optional
	Metadata TemplateMetadata `json:"metadata,omitzero"`
	// spec is its spec.
	Spec GCPManagedMachinePoolClassSpec `json:"spec"`
}
