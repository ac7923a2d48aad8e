package controllers

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/fleet"
)

const tenantInterval = time.Minute

// TenantController runs a control plane for each Tenant.
type TenantController struct {
	Client    client.Client
	APIReader client.Reader
	Recorder  events.EventRecorder
	Fleet     *fleet.Fleet
	// DefaultVersion is written into Tenants that name none.
	DefaultVersion string
	// Concurrency is how many Tenants are reconciled at once. Zero leaves that to the manager.
	Concurrency int
	Now         func() time.Time

	// placing keeps two tenants from taking a Cluster's last place.
	placing sync.Mutex
}

// SetupWithManager adds the controller to mgr.
func (r *TenantController) SetupWithManager(mgr manager.Manager) error {
	return newController(mgr, r.Fleet, &v1alpha1.Tenant{}, v1alpha1.TenantLabel, r.Concurrency).
		Watches(&v1alpha1.Cluster{}, handler.EnqueueRequestsFromMapFunc(r.tenantsAffectedBy), builder.WithPredicates(predicate.Funcs{UpdateFunc: mattersToTenants})).
		Complete(r)
}

// mattersToTenants passes over a Cluster's counters, or each new tenant would wake all its neighbours.
func mattersToTenants(e event.UpdateEvent) bool {
	before, after := e.ObjectOld.(*v1alpha1.Cluster), e.ObjectNew.(*v1alpha1.Cluster)
	changed := func(condition string) bool {
		return meta.IsStatusConditionTrue(before.Status.Conditions, condition) != meta.IsStatusConditionTrue(after.Status.Conditions, condition)
	}
	return before.Status.ObservedGeneration != after.Status.ObservedGeneration || changed(status.Ready) || changed(v1alpha1.ConditionAcceptingTenants)
}

func (r *TenantController) tenantsAffectedBy(ctx context.Context, cluster client.Object) []reconcile.Request {
	var tenants v1alpha1.TenantList
	if err := r.Client.List(ctx, &tenants, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Listing Tenants")
	}
	var requests []reconcile.Request
	for i := range tenants.Items {
		if tenant := &tenants.Items[i]; tenant.Spec.ClusterName == "" || tenant.Spec.ClusterName == cluster.GetName() {
			requests = append(requests, requestFor(tenant.Name)...)
		}
	}
	return requests
}

// Reconcile brings one Tenant in line with its spec.
func (r *TenantController) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	tenant := &v1alpha1.Tenant{}
	if err := r.Client.Get(ctx, request.NamespacedName, tenant); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	deleting := !tenant.DeletionTimestamp.IsZero()
	var err error
	if deleting {
		if err = r.finalize(ctx, tenant); err == nil {
			return reconcile.Result{}, nil
		}
	} else {
		err = r.place(ctx, tenant)
	}
	if apierrors.IsConflict(err) {
		// The cache lags behind, and the newer Tenant is on its way.
		return reconcile.Result{RequeueAfter: time.Second}, nil
	}

	before := tenant.DeepCopy()
	if err == nil {
		err = r.run(ctx, tenant)
	}
	summarizeTenant(tenant, err)
	return resultEvery(tenantInterval, errors.Join(err, status.Write(ctx, r.Client, r.Recorder, before, tenant)))
}

// run converges a placed tenant, and then asks it whether it works, however far that got.
func (r *TenantController) run(ctx context.Context, tenant *v1alpha1.Tenant) error {
	site, err := r.connect(ctx, tenant)
	if err != nil {
		status.Set(tenant, v1alpha1.ConditionAvailable, metav1.ConditionUnknown, v1alpha1.ReasonClusterUnavailable, "The Cluster cannot be reached.")
		return err
	}
	pass := &tenantPass{site: site, Plane: controlplane.Plane{Tenant: tenant, Now: r.Now()}}
	err = pass.converge(ctx)
	if pass.service == nil {
		// Not knowing the tenant's state is not an outage.
		return err
	}
	setbacks := errors.Join(pass.setbacks...)
	api, unavailable := pass.probe(ctx)
	if unavailable != nil {
		status.Set(tenant, v1alpha1.ConditionAvailable, metav1.ConditionFalse, v1alpha1.ReasonUnavailable, unavailable.Error())
		return errors.Join(cmp.Or(err, unavailable), setbacks)
	}
	defer api.Close()
	status.Set(tenant, v1alpha1.ConditionAvailable, metav1.ConditionTrue, status.ReasonSucceeded, "The API server answers its administrator.")
	if err == nil {
		rollout := pass.progress(ctx)
		if rollout == nil {
			tenant.Status.Version = pass.running.APIServer.Version
		}
		err = errors.Join(pass.syncWorkers(ctx, api), rollout)
	}
	return errors.Join(err, setbacks)
}

// site is a Cluster with its connections.
type site struct {
	cluster *v1alpha1.Cluster
	host    *fleet.Host
	etcd    *etcd.Client
}

func (r *TenantController) connect(ctx context.Context, tenant *v1alpha1.Tenant) (site, error) {
	s := site{cluster: &v1alpha1.Cluster{}}
	err := r.Client.Get(ctx, client.ObjectKey{Name: tenant.Spec.ClusterName}, s.cluster)
	if ready := meta.FindStatusCondition(s.cluster.Status.Conditions, status.Ready); ready != nil && ready.Reason == v1alpha1.ReasonHostUnreachable {
		// Trying anyway would tie up the workers that other Clusters' tenants need.
		err = errors.New(ready.Message)
	}
	if err == nil {
		s.host, err = r.Fleet.Host(ctx, s.cluster)
	}
	if err == nil {
		s.etcd, err = r.Fleet.Etcd(ctx, s.cluster, s.host)
	}
	if err != nil {
		return s, status.Retry(v1alpha1.ReasonClusterUnavailable, "Cluster %s: %w", tenant.Spec.ClusterName, err)
	}
	return s, nil
}

// finalize needs only the Tenant and the Cluster's credentials, since the namespace may be gone already.
func (r *TenantController) finalize(ctx context.Context, tenant *v1alpha1.Tenant) error {
	if !controllerutil.ContainsFinalizer(tenant, v1alpha1.TenantFinalizer) {
		return nil
	}
	if tenant.Placed() {
		if err := r.erase(ctx, tenant); err != nil {
			return status.Retry(v1alpha1.ReasonDeletionBlocked, "%w. If the Cluster is gone for good, remove the finalizer %s", err, v1alpha1.TenantFinalizer)
		}
	}
	return shared.RemoveFinalizer(ctx, r.Client, tenant, v1alpha1.TenantFinalizer)
}

func (r *TenantController) erase(ctx context.Context, tenant *v1alpha1.Tenant) error {
	site, err := r.connect(ctx, tenant)
	if err != nil {
		return err
	}
	namespace := &corev1.Namespace{}
	if err := site.host.APIReader.Get(ctx, client.ObjectKey{Name: tenant.HostNamespace()}, namespace); client.IgnoreNotFound(err) != nil {
		return err
	}
	samePrefix := namespace.Annotations[controlplane.PrefixAnnotation] == tenant.Spec.EtcdPrefix
	if samePrefix && heldByAnother(namespace, tenant) {
		// This was a failed attempt to take a tenant over. Neither the data nor the keys are its own.
		return nil
	}
	if err := site.etcd.Erase(ctx, etcd.Prefix(tenant.Spec.EtcdPrefix)); err != nil {
		return err
	}
	if !samePrefix || !namespace.DeletionTimestamp.IsZero() {
		return nil
	}
	return client.IgnoreNotFound(site.host.Client.Delete(ctx, namespace, client.Preconditions{UID: &namespace.UID}))
}

func summarizeTenant(tenant *v1alpha1.Tenant, err error) {
	tenant.Status.ObservedGeneration = tenant.Generation
	status.Summarize(tenant, err, "All components are up to date, and the API server answers its administrator.")
	is := func(condition string) bool { return meta.IsStatusConditionTrue(tenant.Status.Conditions, condition) }
	if err == nil || is(v1alpha1.ConditionProvisioned) {
		status.Set(tenant, v1alpha1.ConditionProvisioned, metav1.ConditionTrue, "Success", "The control plane has been ready.")
	} else {
		status.Set(tenant, v1alpha1.ConditionProvisioned, metav1.ConditionFalse, string(v1alpha1.PhaseProvisioning), "The control plane has not been ready yet.")
	}
	switch {
	case !tenant.DeletionTimestamp.IsZero():
		tenant.Status.Phase = v1alpha1.PhaseTerminating
	case !tenant.Placed():
		tenant.Status.Phase = v1alpha1.PhasePending
	case err == nil:
		tenant.Status.Phase = v1alpha1.PhaseReady
	case is(status.Stalled), is(v1alpha1.ConditionProvisioned) && !is(v1alpha1.ConditionAvailable):
		tenant.Status.Phase = v1alpha1.PhaseFailed
	case is(v1alpha1.ConditionProvisioned):
		tenant.Status.Phase = v1alpha1.PhaseProvisioned
	default:
		tenant.Status.Phase = v1alpha1.PhaseProvisioning
	}
}
