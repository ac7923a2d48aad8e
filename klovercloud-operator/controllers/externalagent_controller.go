package controllers

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/status"
)

// ExternalAgentReconciler runs the agents of installations in other clusters.
type ExternalAgentReconciler struct{ *Base }

// SetupWithManager adds the controller to mgr.
func (r *ExternalAgentReconciler) SetupWithManager(ctx context.Context, mgr manager.Manager) error {
	description, err := newController(ctx, mgr, ownerKind{
		name: v1alpha1.ExternalAgentKind, object: &v1alpha1.ExternalAgent{}, list: &v1alpha1.ExternalAgentList{},
		secretNames: func(obj client.Object) []string {
			return platform.NewSpoke(obj.(*v1alpha1.ExternalAgent)).SecretNames()
		},
	})
	if err != nil {
		return err
	}
	return description.Complete(r)
}

// Reconcile brings one agent in line with its spec.
func (r *ExternalAgentReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	agent := &v1alpha1.ExternalAgent{}
	if err := r.Client.Get(ctx, request.NamespacedName, agent); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	spoke := platform.NewSpoke(agent)
	return r.run(ctx, pass{
		object: agent, status: &agent.Status.CommonStatus, suspended: agent.Spec.Suspend, layout: &spoke.Layout,
		converge: func() (outcome, error) { return r.converge(ctx, agent, spoke) },
	})
}

func (r *ExternalAgentReconciler) converge(ctx context.Context, agent *v1alpha1.ExternalAgent, spoke *platform.Spoke) (outcome, error) {
	if err := r.prepare(ctx, &spoke.Layout); err != nil {
		return outcome{}, err
	}
	secrets, err := r.readSecrets(ctx, agent.Namespace, spoke.SecretNames())
	if err != nil {
		return outcome{}, err
	}
	hub, err := spoke.Hub(secrets)
	if err != nil {
		return outcome{}, err
	}
	expires := hub.Token.Expires
	agent.Status.AgentName, agent.Status.HubURL, agent.Status.TokenExpires = hub.Token.Agent, hub.URL, &metav1.Time{Time: expires}
	// The agent would look healthy, while the hub refuses every request.
	if !expires.After(r.Now()) {
		return outcome{}, status.Stall(v1alpha1.ReasonInvalidToken, "the token expired at %s: copy the agent's Secret from the hub again", expires.UTC().Format(time.RFC3339))
	}

	workload, err := spoke.Workload(hub, secrets)
	if err != nil {
		return outcome{}, err
	}
	components, err := r.rollOut(ctx, spoke.Owner, []platform.Workload{workload}, "")
	if err != nil {
		return outcome{}, err
	}
	agent.Status.AgentPods = components.podNames(platform.ExternalAgent)
	return outcome{readyMessage: "The agent is running.", due: expires}, components.report(&agent.Status.CommonStatus, spoke.Version)
}
