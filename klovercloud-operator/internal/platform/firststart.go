package platform

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// On security's Deployment. Should they be lost, the steps are taken again, which does no harm.
const (
	firstStartAnnotation = Domain + "first-start"
	databaseAnnotation   = Domain + "database"
)

// FirstStartStep is how far security has come in filling an empty database.
//
// The released security stores the administrator before the roles that it should have, which
// leaves an account that can do nothing, for good. So it starts once with no administrator.
// It also checks for the account and inserts it without a lock, so both steps run one Pod.
type FirstStartStep string

// The steps, in order.
const (
	StepRoles         FirstStartStep = "roles"
	StepAdministrator FirstStartStep = "administrator"
	StepDone          FirstStartStep = "done"
)

// A Pod answers /health while it is still writing in the background.
const firstStartSettleSeconds = 2

// FirstStartStep returns the step to take, given security's Deployment, which may be nil, and
// whether that has rolled out.
func (i *Install) FirstStartStep(live *appsv1.Deployment, rolledOut bool) FirstStartStep {
	if !i.startedOnThisDatabase(live) {
		return StepRoles
	}
	finished := rolledOut && live.Status.AvailableReplicas > 0
	switch step := FirstStartStep(live.Annotations[firstStartAnnotation]); {
	case step == StepDone, step == StepAdministrator && finished:
		return StepDone
	case step == StepAdministrator, step == StepRoles && finished:
		return StepAdministrator
	default:
		return StepRoles
	}
}

// FirstStartDone reports whether security's Deployment, which may be nil, is past all steps.
func (i *Install) FirstStartDone(live *appsv1.Deployment) bool {
	return i.FirstStartStep(live, false) == StepDone
}

func (i *Install) startedOnThisDatabase(live *appsv1.Deployment) bool {
	return live != nil && live.Annotations[databaseAnnotation] == i.databaseIdentity()
}

// SeededPassword returns the administrator's password from security's Secret, which may be nil.
func SeededPassword(secret *corev1.Secret) string {
	if secret == nil {
		return ""
	}
	return string(secret.Data[adminPasswordVar])
}

func (s FirstStartStep) adjustEnv(env vars) {
	if s == StepRoles {
		delete(env, adminEmailVar)
	}
}

func (s FirstStartStep) adjustWorkload(workload *Workload, database string) {
	deployment := workload.Deployment
	deployment.Annotations[firstStartAnnotation], deployment.Annotations[databaseAnnotation] = string(s), database
	if s == StepDone {
		return
	}
	workload.Unfinished = "is creating the " + string(s)
	deployment.Spec.Replicas = new(min(workload.size(), 1))
	deployment.Spec.MinReadySeconds = firstStartSettleSeconds
}
