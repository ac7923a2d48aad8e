// Package rollout judges a Deployment and its Pods.
package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// ProbeGrace is how long a container that is up may fail its readiness probe before that means anything.
const ProbeGrace = 15 * time.Second

// State is what a Deployment is doing.
type State struct {
	// Complete is true when all wanted Pods, which may be none, are current and available.
	Complete bool
	// Failed is true when the Deployment has passed its progress deadline.
	Failed bool
	// Message says, after the component's name, why it is not complete.
	Message string
	// Unready is true when a container has been up but not ready for longer than ProbeGrace.
	// Probing is true when one is still within that time.
	Unready, Probing bool
}

// Complete reports whether all of the Deployment's Pods are current and available.
// Available alone would also hold while a new version fails beside the old one.
func Complete(deployment *appsv1.Deployment) bool {
	wanted, status := *deployment.Spec.Replicas, deployment.Status
	return status.ObservedGeneration >= deployment.Generation &&
		status.Replicas == wanted && status.UpdatedReplicas == wanted && status.AvailableReplicas == wanted
}

// Judge returns the state of a Deployment with these Pods.
func Judge(deployment *appsv1.Deployment, pods []corev1.Pod, now time.Time) State {
	if Complete(deployment) {
		return State{Complete: true}
	}
	var state State
	for i := range pods {
		state.Message = cmp.Or(state.Message, obstacle(&pods[i]))
		for _, container := range pods[i].Status.ContainerStatuses {
			if running := container.State.Running; running != nil && container.Started != nil && *container.Started && !container.Ready {
				overdue := now.Sub(running.StartedAt.Time) > ProbeGrace
				state.Unready, state.Probing = state.Unready || overdue, state.Probing || !overdue
			}
		}
	}
	for _, condition := range deployment.Status.Conditions {
		switch {
		case deployment.Status.ObservedGeneration < deployment.Generation:
			// The condition is about an earlier spec.
		case condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue:
			state.Message = "cannot get its Pods: " + condition.Message
		case condition.Type == appsv1.DeploymentProgressing && condition.Reason == "ProgressDeadlineExceeded":
			state.Failed = true
		}
	}
	switch {
	case deployment.Spec.Paused:
		state.Message = "is paused: run kubectl rollout resume deployment/" + deployment.Name
	case state.Unready:
		state.Message = cmp.Or(state.Message, "is running but fails its readiness probe")
	case state.Failed:
		state.Message = cmp.Or(state.Message, "did not roll out in time: see kubectl describe deployment/"+deployment.Name)
	default:
		state.Message = cmp.Or(state.Message, "is rolling out")
	}
	return state
}

// obstacle says what keeps a Pod from running. The words stay the same while the kubelet goes
// back and forth between trying and backing off, so that this causes no status writes.
func obstacle(pod *corev1.Pod) string {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable {
			return "fits on no node: see kubectl describe pod/" + pod.Name
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := cmp.Or(container.State.Waiting, &corev1.ContainerStateWaiting{}).Reason
		switch {
		case container.Ready:
		case strings.Contains(waiting, "Image"):
			return fmt.Sprintf("cannot pull %s: check registry, version and image_pull_secrets", container.Image)
		case strings.HasSuffix(waiting, "Error"):
			return "cannot start: see kubectl describe pod/" + pod.Name
		case container.RestartCount > 0 && (container.Started == nil || !*container.Started):
			return "keeps exiting: see kubectl logs --previous pod/" + pod.Name + " -c " + container.Name
		}
	}
	return ""
}

// Version returns the digest or tag of the Deployment's image.
func Version(deployment *appsv1.Deployment) string {
	image := deployment.Spec.Template.Spec.Containers[0].Image
	if _, digest, found := strings.Cut(image, "@"); found {
		return digest
	}
	_, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	return cmp.Or(tag, "latest")
}
