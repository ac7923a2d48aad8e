package controllers

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	bootstrapv1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/bootstrap/v1beta1"
	"github.com/quintet-operators/quintet/shared/status"
)

// GKEConfigReconciler tells Cluster API that a GKE node pool has no bootstrap data to wait for.
type GKEConfigReconciler struct{ Reconciler }

// SetupWithManager adds the controller to a manager.
func (r *GKEConfigReconciler) SetupWithManager(mgr manager.Manager) error {
	return r.controllerFor(mgr, &bootstrapv1.GKEConfig{}, &bootstrapv1.GKEConfigList{}).Complete(r)
}

// Reconcile makes one pass over a GKEConfig.
func (r *GKEConfigReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	config := &bootstrapv1.GKEConfig{}
	if mine, err := r.read(ctx, request, config); !mine {
		return reconcile.Result{}, err
	}
	family, err := r.familyOf(ctx, config)
	if err != nil {
		return reconcile.Result{}, err
	}
	before := config.DeepCopy()
	dropInheritedConditions(config)
	setPaused(config, family.paused(config))
	if !family.paused(config) {
		config.Status.ObservedGeneration, config.Status.DataSecretName = config.Generation, config.Name
		config.Status.Ready, config.Status.Initialization.DataSecretCreated = true, true
		status.Summarize(config, nil, "GKE bootstraps the nodes")
	}
	return reconcile.Result{}, status.Write(ctx, r.Client, r.Recorder, before, config)
}
