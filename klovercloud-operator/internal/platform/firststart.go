package platform

import (
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// security's first start fills an empty database, and nothing mends it afterwards if it goes wrong.
//
//   - The released program stores the administrator before the roles, which leaves an account that
//     can do nothing. So a sidecar runs it without an administrator first, and the Pods of later
//     starts are not told of one at all.
//   - It asks integration-manager for the company once, as soon as it starts. The sidecar's time
//     also lets the network plugin learn of the Pod, and admit that request.
//   - It checks for the account and inserts it without a lock. So there is only one such Pod.
const (
	// On security's Deployment, these name the database that it is filling, or has filled.
	// Should they be lost, the first start is repeated, which changes nothing in a filled database.
	seedingAnnotation = Domain + "seeding"
	// This one is also on security's Secret, whose password the administrator was then given.
	seededAnnotation = Domain + "seeded"

	sidecarPort = 8081
	// A program answers /health while it is still writing in the background.
	settleSeconds = 3
)

// Seeded reports whether the first start on the spec's database is over, given security's
// Deployment, which may be nil, and whether that has rolled out.
func (i *Install) Seeded(live *appsv1.Deployment, rolledOut bool) bool {
	return live != nil && (live.Annotations[seededAnnotation] == i.databaseIdentity() ||
		live.Annotations[seedingAnnotation] == i.databaseIdentity() && rolledOut && live.Status.AvailableReplicas > 0)
}

// GuardFirstStart shuts everyone out of security unless its Deployment, which may be nil, runs on
// a database that has its administrator. A visitor could otherwise register that address.
func (i *Install) GuardFirstStart(live *appsv1.Deployment) {
	if live != nil && live.Annotations[seededAnnotation] != "" {
		return
	}
	i.Routes = slices.DeleteFunc(i.Routes, func(route client.Object) bool { return route.GetLabels()[ComponentLabel] == Security })
	i.admitOnlyCallers(Security)
}

// RecallPassword notes in stored the administrator's password that security's Secrets hold.
func (i *Install) RecallPassword(stored *Stored, live *appsv1.Deployment, seeded bool, secrets []corev1.Secret) {
	stored.Seeded = seeded
	for _, secret := range secrets {
		password := string(secret.Data[adminPasswordVar])
		if secret.Annotations[seededAnnotation] == i.databaseIdentity() {
			stored.LastPassword, stored.Seeded = password, true
			return
		}
		if stored.LastPassword == "" || live != nil && secret.Name == SecretNameOf(live) {
			stored.LastPassword = password
		}
	}
}

// seed turns security's workload into that of the first start.
func seed(workload *Workload, email, database string) {
	workload.Unfinished = "is creating the administrator"
	deployment := workload.Deployment
	deployment.Spec.Replicas, deployment.Spec.MinReadySeconds = new(min(workload.size(), 1)), settleSeconds
	delete(deployment.Annotations, autoscaledAnnotation)

	pod := &deployment.Spec.Template.Spec
	sidecar := pod.Containers[0].DeepCopy()
	sidecar.Name, sidecar.RestartPolicy = "roles", new(corev1.ContainerRestartPolicyAlways)
	sidecar.Ports, sidecar.ReadinessProbe, sidecar.LivenessProbe = nil, nil, nil
	sidecar.StartupProbe.InitialDelaySeconds, sidecar.StartupProbe.HTTPGet.Port = settleSeconds, intstr.FromInt32(sidecarPort)
	setEnv(sidecar, portVar, strconv.Itoa(sidecarPort))
	setEnv(sidecar, adminEmailVar, "")
	setEnv(&pod.Containers[0], adminEmailVar, email)
	pod.InitContainers = []corev1.Container{*sidecar}

	deployment.Annotations[seedingAnnotation], deployment.Annotations[revisionAnnotation] = database, digest(deployment.Spec.Template)
}

func setEnv(container *corev1.Container, name, value string) {
	container.Env = append(slices.DeleteFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == name }), literal(name, value))
}
