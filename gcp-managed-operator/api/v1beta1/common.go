package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The finalizers are those of cluster-api-provider-gcp, so that either provider can follow the other.
const (
	ClusterFinalizer             = "gcpmanagedcluster.infrastructure.cluster.x-k8s.io"
	ManagedControlPlaneFinalizer = "gcpmanagedcontrolplane.infrastructure.cluster.x-k8s.io"
	ManagedMachinePoolFinalizer  = "gcpmanagedmachinepool.infrastructure.cluster.x-k8s.io"
)

// Annotations that users set.
const (
	// ImportAnnotation, when "true", lets an object take charge of an existing cloud resource
	// that no other object has marked. The operator sets it to "capg" on objects that it inherits
	// from cluster-api-provider-gcp.
	ImportAnnotation = "gke.quintet.dev/import"
	// PlanOnlyAnnotation, when "true" on an object or its Cluster, lists the changes in status and makes none.
	PlanOnlyAnnotation = "gke.quintet.dev/plan-only"
	// AllowedNamespacesAnnotation, on a credentials Secret, lists the other namespaces that may use it,
	// separated by commas.
	AllowedNamespacesAnnotation = "gke.quintet.dev/allowed-namespaces"
)

// Annotations that the operator sets. They hold what has to outlive status and the UID.
const (
	// OwnerIDAnnotation tells an object from one of the same name in another management cluster.
	OwnerIDAnnotation = "gke.quintet.dev/owner-id"
	// ManagedFieldsAnnotation is a JSON list of the settings that were set, so that removing one can clear it.
	ManagedFieldsAnnotation = "gke.quintet.dev/managed-fields"
	// TokenExpiryAnnotation, on a kubeconfig Secret, is when its token expires.
	TokenExpiryAnnotation = "gke.quintet.dev/token-expiry"
	// TokenRenewalAnnotation, on a kubeconfig Secret, is when its token is due to be replaced.
	TokenRenewalAnnotation = "gke.quintet.dev/token-renewal"
)

// Condition reasons.
const (
	ReasonWaitingForOwner          = "WaitingForOwner"
	ReasonWaitingForInfrastructure = "WaitingForInfrastructure"
	ReasonWaitingForControlPlane   = "WaitingForGKEControlPlane"
	ReasonWaitingForNodePool       = "GKEControlPlaneRequiresAtLeastOneNodePool"
	ReasonWaitingForOperation      = "WaitingForOperation"
	ReasonWaitingForDependants     = "WaitingForDependants"
	ReasonApplying                 = "Applying"
	ReasonChangeHeld               = "ChangeHeld"
	ReasonChangeStalled            = "ChangeStalled"
	ReasonPlanOnly                 = "PlanOnly"
	ReasonNotOwned                 = "NotOwned"
	ReasonUnhealthy                = "Unhealthy"
	ReasonInvalidSpec              = "InvalidSpec"
	ReasonCredentialsUnusable      = "CredentialsUnusable" //nolint:gosec // A reason, not a credential.
)

// DeletionPolicy says what deleting an object does to its cloud resources.
// +kubebuilder:validation:Enum=Delete;Orphan
type DeletionPolicy string

// The deletion policies.
const (
	DeletionPolicyDelete DeletionPolicy = "Delete"
	DeletionPolicyOrphan DeletionPolicy = "Orphan"
)

// APIEndpoint is the address of a Kubernetes API server.
type APIEndpoint struct {
	// host is an IP address or a DNS name.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	Host string `json:"host,omitempty"`
	// port is the TCP port.
	// +optional
	Port int32 `json:"port,omitempty"`
}

// Progress is the part of status that the three kinds share.
type Progress struct {
	// observedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// conditions are Ready, Reconciling, Stalled, Paused, Deleting and, on a control plane, Available.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// pendingChanges are the differences between the spec and the cloud, in the order they will be removed.
	// +optional
	PendingChanges []PendingChange `json:"pendingChanges,omitempty"`
	// operation is the cloud operation that this object is waiting for.
	// +optional
	Operation *Operation `json:"operation,omitempty"`
}

// PendingChange is one call that has yet to take effect.
type PendingChange struct {
	// field names the setting.
	Field string `json:"field"`
	// change says what the call does.
	Change string `json:"change"`
	// digest identifies the call, so that an edit is tried at once.
	Digest string `json:"digest"`
	// stalled says that the change has been set aside, so that the others can go ahead.
	// +optional
	Stalled bool `json:"stalled,omitempty"`
	// problem says why the change is not going ahead.
	// +optional
	Problem string `json:"problem,omitempty"`
	// attempts counts the calls that did not remove the difference.
	// +optional
	Attempts int32 `json:"attempts,omitempty"`
	// retryAfter is when the call is made again. Editing the setting ends the wait.
	// +optional
	RetryAfter *metav1.Time `json:"retryAfter,omitempty"`
}

// Operation is a running GKE or Compute Engine operation.
type Operation struct {
	// name is the operation's full resource name.
	Name string `json:"name"`
	// type is the kind of operation, as Google names it.
	// +optional
	Type string `json:"type,omitempty"`
	// field names the pending change that started it. It is empty if someone else did.
	// +optional
	Field string `json:"field,omitempty"`
	// digest is that pending change's digest.
	// +optional
	Digest string `json:"digest,omitempty"`
}

// Initialization reports the end of the first provisioning to Cluster API.
type Initialization struct {
	// provisioned turns true once, and stays true.
	// +optional
	Provisioned bool `json:"provisioned,omitempty"`
}
