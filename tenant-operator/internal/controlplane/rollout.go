package controlplane

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/version"
)

// Running is what a live Deployment says about its component. The zero value is one that does not exist.
type Running struct {
	// Version is what the Deployment asks for.
	Version string
	// Serving is true if any Pod is available, and ServingVersion if one of the newest is.
	Serving, ServingVersion bool
	// Done is true if no older Pod is left, and one of the newest is available.
	Done bool
}

// Observe reads a live Deployment.
func Observe(deployment *appsv1.Deployment) Running {
	status := deployment.Status
	current := status.ObservedGeneration >= deployment.Generation
	older := status.Replicas - status.UpdatedReplicas
	return Running{
		Version:        deployment.Spec.Template.Labels[versionLabel],
		Serving:        status.AvailableReplicas > 0,
		ServingVersion: current && status.AvailableReplicas > older,
		Done:           current && older == 0 && status.AvailableReplicas > 0 && status.UpdatedReplicas == *deployment.Spec.Replicas,
	}
}

// Components holds the state of a tenant's three Deployments.
type Components struct{ APIServer, ControllerManager, Scheduler Running }

// Started reports whether an API server has ever been ready. The other two are made only after that.
func (c Components) Started() bool {
	return c.APIServer.Serving || c.ControllerManager.Version != "" || c.Scheduler.Version != ""
}

// APIServerVersion returns the version for the API server, which moves first. Settled is the last
// version that all components ran, if that is known. If the wanted version would break the skew
// policy, it returns the version to stay at and the reason.
//
// A version that never served can be taken back, so that a mistyped one is not a dead end.
func (c Components) APIServerVersion(wanted, settled string) (string, error) {
	wanted = "v" + strings.TrimPrefix(wanted, "v")
	served := []string{settled, c.ControllerManager.Version, c.Scheduler.Version}
	if c.APIServer.ServingVersion {
		served = append(served, c.APIServer.Version)
	}
	target, err := version.ParseSemantic(wanted)
	if err != nil {
		return c.APIServer.Version, err
	}
	var oldest, newest *version.Version
	for _, text := range served {
		if v, err := version.ParseSemantic(text); err == nil {
			if oldest == nil || v.LessThan(oldest) {
				oldest = v
			}
			if newest == nil || v.GreaterThan(newest) {
				newest = v
			}
		}
	}
	switch {
	case newest == nil:
		return wanted, nil
	case target.LessThan(newest):
		return "v" + newest.String(), fmt.Errorf("%s is older than v%s, which has already run", wanted, newest)
	case target.Minor() > oldest.Minor()+1 && !target.EqualTo(newest):
		return "v" + newest.String(), fmt.Errorf("%s skips a minor version: go from v%s to v1.%d first", wanted, oldest, oldest.Minor()+1)
	}
	return wanted, nil
}

// Follow returns the version for a component that must never be newer than any API server.
// It is empty if the component does not exist and has to wait.
func Follow(apiServer, follower Running) string {
	if apiServer.Done {
		return apiServer.Version
	}
	return follower.Version
}
