package record

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// Health is what is known of a Machine's API server.
type Health int

// The zero value is Unknown.
const (
	Unknown Health = iota
	Up
	Down
)

// APIServerPodHealthy is the condition that KubeadmControlPlane sets on its Machines.
const APIServerPodHealthy = "APIServerPodHealthy"

// Conditions returns the fewest conditions that report h.
func (h Health) Conditions() []metav1.Condition {
	status := [...]metav1.ConditionStatus{Unknown: metav1.ConditionUnknown, Up: metav1.ConditionTrue, Down: metav1.ConditionFalse}[h]
	return []metav1.Condition{{Type: APIServerPodHealthy, Status: status}}
}

// ReportedHealth reads Cluster API's view of a Machine. The Ready condition is of no use for that:
// it waits for a CNI, and drops during in-place updates while the API server goes on serving.
func ReportedHealth(conditions []metav1.Condition) Health {
	node := meta.FindStatusCondition(conditions, clusterv1.MachineNodeReadyCondition)
	if meta.IsStatusConditionFalse(conditions, clusterv1.MachineHealthCheckSucceededCondition) ||
		meta.IsStatusConditionFalse(conditions, clusterv1.MachineInfrastructureReadyCondition) ||
		node != nil && node.Reason == clusterv1.MachineNodeDeletedReason {
		return Down
	}
	serving := meta.FindStatusCondition(conditions, APIServerPodHealthy)
	if serving == nil {
		serving = node // Other control-plane providers say nothing of the API server.
	}
	switch {
	case serving == nil || serving.Status == metav1.ConditionUnknown:
		return Unknown
	case serving.Status == metav1.ConditionTrue:
		return Up
	default:
		return Down
	}
}
