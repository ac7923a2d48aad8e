// Package v1alpha1 holds the kinds that describe a KloverCloud CD installation.
//
// Field names are in snake case, and some numbers and switches are strings, because manifests
// written for klovercloudcd-operator spell them so. An empty string means the default.
//
// +kubebuilder:object:generate=true
// +groupName=base.cd.klovercloud.com
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The kinds of this group.
const (
	KlovercloudCDKind = "KlovercloudCD"
	ConsoleKind       = "Console"
	ExternalAgentKind = "ExternalAgent"
)

// GroupVersion is the API group and version of these kinds.
var GroupVersion = schema.GroupVersion{Group: "base.cd.klovercloud.com", Version: "v1alpha1"}

// AddToScheme registers the kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&KlovercloudCD{}, &KlovercloudCDList{},
		&Console{}, &ConsoleList{},
		&ExternalAgent{}, &ExternalAgentList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
