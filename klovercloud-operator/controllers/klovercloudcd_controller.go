package controllers

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/rollout"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/status"
)

// KlovercloudCDReconciler runs the installations of the platform.
type KlovercloudCDReconciler struct{ *Base }

// SetupWithManager adds the controller to mgr.
func (r *KlovercloudCDReconciler) SetupWithManager(ctx context.Context, mgr manager.Manager) error {
	kind := ownerKind{
		name: v1alpha1.KlovercloudCDKind, object: &v1alpha1.KlovercloudCD{}, list: &v1alpha1.KlovercloudCDList{},
		secretNames: func(obj client.Object) []string {
			return platform.NewInstall(obj.(*v1alpha1.KlovercloudCD)).SecretNames()
		},
	}
	description, err := newController(ctx, mgr, kind)
	if err != nil {
		return err
	}
	everyInstall := kind.enqueue(r.Client, func(client.Object) []client.ListOption { return nil })
	controller, err := description.Watches(&apiextensionsv1.CustomResourceDefinition{}, everyInstall).Build(r)
	r.httpRoutes.add(controller, kind.name)
	return err
}

// Reconcile brings one installation in line with its spec.
func (r *KlovercloudCDReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	cd := &v1alpha1.KlovercloudCD{}
	if err := r.Client.Get(ctx, request.NamespacedName, cd); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	install := platform.NewInstall(cd)
	return r.run(ctx, pass{
		object: cd, status: &cd.Status.CommonStatus, suspended: cd.Spec.Suspend, layout: &install.Layout,
		converge: func() (outcome, error) { return r.converge(ctx, cd, install) },
	})
}

func (r *KlovercloudCDReconciler) converge(ctx context.Context, cd *v1alpha1.KlovercloudCD, install *platform.Install) (outcome, error) {
	cd.Status.URLs, cd.Status.Databases, cd.Status.BuildNamespace = install.URLs(), install.Databases(), install.BuildNamespace()
	readyMessage, err := r.reportBuilds(ctx, cd, install)
	if err != nil {
		return outcome{}, err
	}
	if err := r.checkMigration(ctx, cd); err != nil {
		return outcome{}, err
	}
	components, credentials, err := r.rollOutInstall(ctx, cd, install)
	if err != nil {
		reportComponentsUnknown(cd, install)
		return outcome{}, err
	}
	return outcome{readyMessage: readyMessage, due: credentials.Renewal}, errors.Join(
		reportComponents(cd, install, components), r.handOutTokens(ctx, cd, credentials, components), r.publish(ctx, install.Routes))
}

func (r *KlovercloudCDReconciler) rollOutInstall(ctx context.Context, cd *v1alpha1.KlovercloudCD, install *platform.Install) (components, *platform.Credentials, error) {
	security, err := r.readSecurity(ctx, install)
	if err != nil {
		return nil, nil, err
	}
	seeded := install.Seeded(security, security != nil && rollout.Complete(security))
	install.GuardFirstStart(security)
	if err := r.prepare(ctx, &install.Layout); err != nil {
		return nil, nil, err
	}
	secrets, err := r.readSecrets(ctx, cd.Namespace, install.SecretNames())
	if err != nil {
		return nil, nil, err
	}
	credentials, err := r.credentials(ctx, cd, install, secrets, security, seeded)
	if err != nil {
		return nil, nil, err
	}
	workloads, err := install.Workloads(credentials, secrets, seeded)
	if err != nil {
		return nil, nil, err
	}
	components, err := r.rollOut(ctx, install.Owner, workloads, "")
	return components, credentials, err
}

// checkMigration stops an install that klovercloudcd-operator ran from starting over on empty databases.
func (r *KlovercloudCDReconciler) checkMigration(ctx context.Context, cd *v1alpha1.KlovercloudCD) error {
	if cd.Spec.DB.DatabasePrefix != "" || len(cd.Status.Components) > 0 {
		return nil
	}
	earlier, err := find[appsv1.Deployment](ctx, r.APIReader, cd.Namespace, "klovercloud-security")
	if earlier == nil || !metav1.IsControlledBy(earlier, cd) || earlier.Labels[apply.ManagedByLabel] == platform.Operator {
		return err
	}
	return status.Stall(v1alpha1.ReasonMigrationNeedsPrefix,
		"klovercloudcd-operator ran this install: set spec.db.database_prefix to klovercloudcd to keep its data")
}

// readSecurity returns security's Deployment, or nil.
func (r *KlovercloudCDReconciler) readSecurity(ctx context.Context, install *platform.Install) (*appsv1.Deployment, error) {
	namespace, name := install.Owner.Namespace, install.Owner.ChildName(platform.Security)
	security, err := find[appsv1.Deployment](ctx, r.Client, namespace, name)
	if err != nil || install.Seeded(security, false) {
		return security, err
	}
	// A cache that lags would begin the first start again.
	return find[appsv1.Deployment](ctx, r.APIReader, namespace, name)
}
