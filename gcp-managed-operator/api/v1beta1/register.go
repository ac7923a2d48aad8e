// Package v1beta1 holds the Cluster API infrastructure kinds for GKE.
//
// +kubebuilder:object:generate=true
// +groupName=infrastructure.cluster.x-k8s.io
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of these kinds.
var GroupVersion = schema.GroupVersion{Group: "infrastructure.cluster.x-k8s.io", Version: "v1beta1"}

// AddToScheme registers these kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&GCPManagedCluster{}, &GCPManagedClusterList{},
		&GCPManagedControlPlane{}, &GCPManagedControlPlaneList{},
		&GCPManagedMachinePool{}, &GCPManagedMachinePoolList{},
		&GCPManagedClusterTemplate{}, &GCPManagedClusterTemplateList{},
		&GCPManagedControlPlaneTemplate{}, &GCPManagedControlPlaneTemplateList{},
		&GCPManagedMachinePoolTemplate{}, &GCPManagedMachinePoolTemplateList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
