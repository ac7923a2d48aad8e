package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quintet-operators/quintet/klovercloud-operator/internal/rollout"
)

func deployment(status appsv1.DeploymentStatus) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "d", Generation: 2}, Spec: appsv1.DeploymentSpec{Replicas: new(int32(1))}, Status: status}
}

func TestOnlyTheCurrentRolloutCounts(t *testing.T) {
	g := NewWithT(t)
	g.Expect(rollout.Complete(deployment(appsv1.DeploymentStatus{ObservedGeneration: 2, Replicas: 1, UpdatedReplicas: 1, AvailableReplicas: 1}))).To(BeTrue())
	g.Expect(rollout.Complete(deployment(appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 1, UpdatedReplicas: 1, AvailableReplicas: 1}))).To(BeFalse())
	g.Expect(rollout.Complete(deployment(appsv1.DeploymentStatus{ObservedGeneration: 2, Replicas: 2, UpdatedReplicas: 1, AvailableReplicas: 1}))).To(BeFalse())

	late := []appsv1.DeploymentCondition{{Type: appsv1.DeploymentProgressing, Reason: "ProgressDeadlineExceeded"}}
	g.Expect(rollout.Judge(deployment(appsv1.DeploymentStatus{ObservedGeneration: 2, Conditions: late}), nil, time.Now()).Failed).To(BeTrue())
	g.Expect(rollout.Judge(deployment(appsv1.DeploymentStatus{ObservedGeneration: 1, Conditions: late}), nil, time.Now()).Failed).To(BeFalse())
}

func TestAPodsTroubleIsNamedInWordsThatDoNotFlicker(t *testing.T) {
	now := time.Now()
	waiting := func(reason string, restarts int32) corev1.ContainerStatus {
		return corev1.ContainerStatus{Image: "i", RestartCount: restarts, State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}}
	}
	running := func(started bool, age time.Duration, restarts int32) corev1.ContainerStatus {
		return corev1.ContainerStatus{
			Started: &started, RestartCount: restarts,
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(now.Add(-age))}},
		}
	}
	const pull, exits = "cannot pull i: check registry, version and image_pull_secrets", "keeps exiting: see kubectl logs --previous pod/p -c app"
	for _, test := range []struct {
		container corev1.ContainerStatus
		want      rollout.State
	}{
		{waiting("ErrImagePull", 0), rollout.State{Message: pull}},
		{waiting("ImagePullBackOff", 0), rollout.State{Message: pull}},
		{waiting("CrashLoopBackOff", 2), rollout.State{Message: exits}},
		{running(false, time.Second, 3), rollout.State{Message: exits}},
		{waiting("CreateContainerConfigError", 0), rollout.State{Message: "cannot start: see kubectl describe pod/p"}},
		{waiting("ContainerCreating", 0), rollout.State{Message: "is rolling out"}},
		{running(true, time.Second, 0), rollout.State{Message: "is rolling out", Probing: true}},
		{running(true, time.Minute, 0), rollout.State{Message: "is running but fails its readiness probe", Unready: true}},
	} {
		test.container.Name = "app"
		pod := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "p"}, Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{test.container}}}
		NewWithT(t).Expect(rollout.Judge(deployment(appsv1.DeploymentStatus{}), []corev1.Pod{pod}, now)).To(Equal(test.want))
	}
}

func TestTheVersionIsTheTagOrDigest(t *testing.T) {
	for image, version := range map[string]string{"host:5000/a:v1": "v1", "host:5000/a": "latest", "a:v1@sha256:12": "sha256:12"} {
		d := deployment(appsv1.DeploymentStatus{})
		d.Spec.Template.Spec.Containers = []corev1.Container{{Image: image}}
		NewWithT(t).Expect(rollout.Version(d)).To(Equal(version))
	}
}
