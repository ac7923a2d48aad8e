// Package v1alpha1 holds the Tenant and Cluster kinds.
//
// +kubebuilder:object:generate=true
// +groupName=trident.kcp.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of these kinds.
var GroupVersion = schema.GroupVersion{Group: "trident.kcp.io", Version: "v1alpha1"}

// AddToScheme registers these kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Tenant{}, &TenantList{}, &Cluster{}, &ClusterList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

const (
	// DefaultVersion is the Kubernetes version of a Tenant that names none, unless the operator is told another.
	DefaultVersion = "v1.37.2"
	// VersionPattern is the form of a Tenant's version.
	VersionPattern = `^v?1\.(3[1-9]|[4-9][0-9])\.(0|[1-9][0-9]{0,2})$`
)

// Finalizers.
const (
	TenantFinalizer  = "trident.kcp.io/tenants"
	ClusterFinalizer = "trident.kcp.io/clusters"
)

// Labels that lead from an object on a host cluster to what it belongs to.
const (
	TenantLabel  = "tenant.quintet.dev/tenant"
	ClusterLabel = "tenant.quintet.dev/cluster"
)

// OperatorName is the field manager, and the value of the managed-by label, of all that the operator writes.
const OperatorName = "tenant-operator"

// Condition types besides kstatus's Ready, Reconciling and Stalled.
const (
	// ConditionProvisioned turns true when a Tenant is first ready, and stays so.
	ConditionProvisioned = "Provisioned"
	// ConditionAvailable is true while a Tenant answers its administrator, during a rollout too.
	ConditionAvailable = "Available"
	// ConditionAcceptingTenants is true while a Cluster is ready and has room.
	ConditionAcceptingTenants = "AcceptingTenants"
)

// Reasons of a Tenant's conditions.
const (
	ReasonUnplaced           = "Unplaced"
	ReasonClusterUnavailable = "ClusterUnavailable"
	ReasonNamespaceTaken     = "NamespaceTaken"
	ReasonAddressPending     = "AddressPending"
	ReasonInvalidSpec        = "InvalidSpec"
	ReasonVersionRefused     = "VersionRefused"
	ReasonRollingOut         = "RollingOut"
	ReasonUnavailable        = "Unavailable"
	ReasonDeletionBlocked    = "DeletionBlocked"
	ReasonDataLost           = "DataLost"
	// ReasonKeysLost is also a Cluster's, for the CA of its managed etcd.
	ReasonKeysLost = "KeysLost"
)

// Reasons of a Cluster's conditions.
const (
	ReasonInvalidSecret    = "InvalidSecret"
	ReasonHostUnreachable  = "HostUnreachable"
	ReasonEtcdUnavailable  = "EtcdUnavailable"
	ReasonEtcdAuthDisabled = "EtcdAuthDisabled"
	ReasonEtcdUntrusted    = "EtcdUntrusted"
	ReasonEtcdAlarm        = "EtcdAlarm"
	ReasonFull             = "Full"
	ReasonTenantsRemain    = "TenantsRemain"
)

// Phase sums up an object's conditions in one word.
type Phase string

// The phases.
const (
	// PhasePending is a Tenant that has no Cluster yet.
	PhasePending Phase = "Pending"
	// PhaseProvisioning has never been ready.
	PhaseProvisioning Phase = "Provisioning"
	// PhaseProvisioned is a Tenant that answers while a change is being applied.
	PhaseProvisioned Phase = "Provisioned"
	// PhaseReady works, and matches its spec.
	PhaseReady Phase = "Ready"
	// PhaseFailed is in an outage, or needs an edit.
	PhaseFailed Phase = "Failed"
	// PhaseTerminating is being deleted.
	PhaseTerminating Phase = "Terminating"
)

// CIDR is an IPv4 or IPv6 network, such as 10.0.0.0/16.
// +kubebuilder:validation:MaxLength=43
// +kubebuilder:validation:XValidation:rule="isCIDR(self) && cidr(self) == cidr(self).masked()",message="must be a network such as 10.0.0.0/16"
type CIDR string
