package controllers

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/status"
)

// ConsoleReconciler runs the platform's web interface.
type ConsoleReconciler struct{ *Base }

// SetupWithManager adds the controller to mgr.
func (r *ConsoleReconciler) SetupWithManager(ctx context.Context, mgr manager.Manager) error {
	kind := ownerKind{
		name: v1alpha1.ConsoleKind, object: &v1alpha1.Console{}, list: &v1alpha1.ConsoleList{},
		secretNames: func(obj client.Object) []string {
			return platform.NewFrontend(obj.(*v1alpha1.Console), nil).SecretNames()
		},
	}
	description, err := newController(ctx, mgr, kind)
	if err != nil {
		return err
	}
	neighbours := kind.enqueue(r.Client, func(install client.Object) []client.ListOption {
		return []client.ListOption{client.InNamespace(install.GetNamespace())}
	})
	controller, err := description.Watches(&v1alpha1.KlovercloudCD{}, neighbours).Build(r)
	r.httpRoutes.add(controller, kind.name)
	return err
}

// Reconcile brings one console in line with its spec.
func (r *ConsoleReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	console := &v1alpha1.Console{}
	if err := r.Client.Get(ctx, request.NamespacedName, console); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	var install *v1alpha1.KlovercloudCD
	if ref := console.Spec.InstallRef; ref != nil {
		var err error
		if install, err = find[v1alpha1.KlovercloudCD](ctx, r.Client, console.Namespace, ref.Name); err != nil {
			return reconcile.Result{}, err
		}
	}
	frontend := platform.NewFrontend(console, install)
	return r.run(ctx, pass{
		object: console, status: &console.Status.CommonStatus, suspended: console.Spec.Suspend, layout: &frontend.Layout,
		converge: func() (outcome, error) {
			return outcome{readyMessage: "The console is ready."}, r.converge(ctx, console, install, frontend)
		},
	})
}

func (r *ConsoleReconciler) converge(ctx context.Context, console *v1alpha1.Console, install *v1alpha1.KlovercloudCD, frontend *platform.Frontend) error {
	console.Status.URL = frontend.URL
	if err := r.prepare(ctx, &frontend.Layout); err != nil {
		return err
	}
	publishErr := r.publish(ctx, frontend.Routes)

	var waitFor string
	if ref := console.Spec.InstallRef; ref != nil {
		if install == nil {
			return status.Wait(v1alpha1.ReasonInstallMissing, 0, "spec.install_ref: there is no KlovercloudCD %s in this namespace", ref.Name)
		}
		if version := platform.NewInstall(install).Version; install.Status.Version != version {
			waitFor = "KlovercloudCD " + ref.Name + " to roll out " + version
		}
	}
	secrets, err := r.readSecrets(ctx, console.Namespace, frontend.SecretNames())
	if err != nil {
		return err
	}
	workload, err := frontend.Workload(secrets)
	if err != nil {
		return err
	}
	components, err := r.rollOut(ctx, frontend.Owner, []platform.Workload{workload}, waitFor)
	if err != nil {
		return err
	}
	console.Status.ConsolePods = components.podNames(platform.Console)
	return errors.Join(components.report(&console.Status.CommonStatus, frontend.Version), publishErr)
}
