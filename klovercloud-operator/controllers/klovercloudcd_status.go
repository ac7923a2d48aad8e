package controllers

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/status"
)

// Of the kinds that core-engine needs, TaskRun was the first to lose its version, in Tekton 0.38.
const taskRunCRD = "taskruns.tekton.dev"

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=taskruns.tekton.dev,verbs=list;watch

// reportBuilds sets BuildsAvailable, and returns what Ready should say when it is true.
func (r *KlovercloudCDReconciler) reportBuilds(ctx context.Context, cd *v1alpha1.KlovercloudCD, install *platform.Install) (string, error) {
	const need = "Builds need tekton.dev/v1alpha1, which Tekton Pipelines serves up to 0.37."
	crd, err := find[apiextensionsv1.CustomResourceDefinition](ctx, r.Client, "", taskRunCRD)
	size := cd.Spec.CoreEngine.Size
	switch {
	case err != nil:
		return "", err
	case !install.MayBuild(r.Policy):
		status.Set(cd, v1alpha1.BuildsAvailable, metav1.ConditionFalse, v1alpha1.ReasonNotGranted, "core-engine has no rights in the build namespace.")
	case crd == nil:
		status.Set(cd, v1alpha1.BuildsAvailable, metav1.ConditionFalse, v1alpha1.ReasonTektonMissing, "Tekton is not installed. "+need)
	case !slices.ContainsFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == "v1alpha1" && v.Served }):
		status.Set(cd, v1alpha1.BuildsAvailable, metav1.ConditionFalse, v1alpha1.ReasonTektonIncompatible, "The installed Tekton is too new. "+need)
	case size != nil && *size == 0:
		status.Set(cd, v1alpha1.BuildsAvailable, metav1.ConditionFalse, v1alpha1.ReasonScaledToZero, "core-engine has size 0.")
	default:
		status.Set(cd, v1alpha1.BuildsAvailable, metav1.ConditionTrue, status.ReasonSucceeded, "Tekton serves the API that builds need.")
		return "All components are ready.", nil
	}
	return "All components are ready, but builds cannot run: see the condition BuildsAvailable.", nil
}

// reportComponents fills in the status, and returns why the install is not ready.
func reportComponents(cd *v1alpha1.KlovercloudCD, install *platform.Install, all components) error {
	cd.Status.PodNames = v1alpha1.PodNames{
		SecurityPods:           all.podNames(platform.Security),
		APIServicePods:         all.podNames(platform.APIService),
		IntegrationManagerPods: all.podNames(platform.IntegrationManager),
		EventBankPods:          all.podNames(platform.EventBank),
		CoreEnginePods:         all.podNames(platform.CoreEngine),
		AgentPods:              all.podNames(platform.Agent),
		TerminalPods:           all.podNames(platform.Terminal),
		LightHouseCommandPods:  all.podNames(platform.LightHouseCommand),
		LightHouseQueryPods:    all.podNames(platform.LightHouseQuery),
	}
	err := all.report(&cd.Status.CommonStatus, install.Version)
	if trouble := reportDatabase(cd, install, all); trouble != "" && err != nil {
		// This is the likely cause, but whether to wait or to stall is still the rollout's to say.
		failure := status.Classify(err)
		failure.Reason, failure.Err = v1alpha1.ReasonDatabaseUnreachable, fmt.Errorf("%s (%w)", trouble, err)
		return &failure
	}
	return err
}

// reportComponentsUnknown is for a pass that did not get as far as looking at them.
func reportComponentsUnknown(cd *v1alpha1.KlovercloudCD, install *platform.Install) {
	cd.Status.PodNames = v1alpha1.PodNames{}
	reportDatabase(cd, install, nil)
}

// reportDatabase goes by the readiness probes that read from MongoDB. Unlike a connection from
// the operator, they have the Pods' own network, DNS and login, and let no user aim the operator at a host.
func reportDatabase(cd *v1alpha1.KlovercloudCD, install *platform.Install, all components) (trouble string) {
	var failing []string
	proven := len(all) > 0
	for _, c := range all {
		if c.DatabaseProbe == "" {
			continue
		}
		if c.Unready {
			failing = append(failing, c.Name)
		}
		proven = proven && c.live != nil && c.live.Status.AvailableReplicas > 0
	}
	switch {
	case len(failing) > 0:
		message := fmt.Sprintf("%s cannot read from MongoDB at %s: check the address, the login, and its rights on status.databases",
			strings.Join(failing, " and "), install.DatabaseAddress())
		status.Set(cd, v1alpha1.DatabaseReachable, metav1.ConditionFalse, v1alpha1.ReasonDatabaseUnreachable, message)
		return message
	case proven:
		status.Set(cd, v1alpha1.DatabaseReachable, metav1.ConditionTrue, status.ReasonSucceeded, "Reads from MongoDB at "+install.DatabaseAddress()+" succeed.")
	default:
		status.Set(cd, v1alpha1.DatabaseReachable, metav1.ConditionUnknown, v1alpha1.ReasonProgressing, "No component has shown yet that it can read from MongoDB.")
	}
	return ""
}
