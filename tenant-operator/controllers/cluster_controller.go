package controllers

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/fleet"
)

const (
	clusterInterval = 30 * time.Second
	// recountDelay gathers a burst of new tenants into one count.
	recountDelay = 5 * time.Second
	// sizeStep keeps a growing database from changing the status at every look.
	sizeStep = 16 << 20
)

// ClusterController keeps each Cluster fit for tenants, and says whether it is.
type ClusterController struct {
	Client    client.Client
	APIReader client.Reader
	Recorder  events.EventRecorder
	Fleet     *fleet.Fleet
	// Selector picks the Clusters that this shard looks after.
	Selector labels.Selector
	// Concurrency is how many Clusters are reconciled at once. Zero leaves that to the manager.
	Concurrency int
	Now         func() time.Time

	upkeep sync.Map // Cluster name to *etcd.Upkeep
}

// SetupWithManager adds the controller to mgr.
func (r *ClusterController) SetupWithManager(mgr manager.Manager) error {
	type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]
	recount := func(obj client.Object, q queue) {
		for _, request := range requestFor(obj.(*v1alpha1.Tenant).Spec.ClusterName) {
			q.AddAfter(request, recountDelay)
		}
	}
	return newController(mgr, r.Fleet, &v1alpha1.Cluster{}, v1alpha1.ClusterLabel, r.Concurrency).
		Watches(&v1alpha1.Tenant{}, handler.Funcs{
			UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) {
				if !e.ObjectOld.(*v1alpha1.Tenant).Placed() {
					recount(e.ObjectNew, q)
				}
			},
			DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { recount(e.Object, q) },
		}).
		Complete(r)
}

// Reconcile checks and maintains one Cluster.
func (r *ClusterController) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	cluster := &v1alpha1.Cluster{}
	if err := r.Client.Get(ctx, request.NamespacedName, cluster); err != nil {
		if apierrors.IsNotFound(err) {
			r.Fleet.Forget(request.Name)
			r.upkeep.Delete(request.Name)
		}
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if !r.Selector.Matches(labels.Set(cluster.Labels)) {
		return reconcile.Result{}, nil
	}
	if err := shared.AddFinalizer(ctx, r.Client, cluster, v1alpha1.ClusterFinalizer); err != nil {
		return reconcile.Result{}, err
	}
	tenants, err := tenantsOn(ctx, r.APIReader, cluster.Name)
	if err != nil {
		return reconcile.Result{}, err
	}

	before := cluster.DeepCopy()
	cluster.Status.Tenants = new(int32(len(tenants)))
	deleting := !cluster.DeletionTimestamp.IsZero()
	var health *etcd.Health
	if deleting && len(tenants) == 0 {
		if err = r.finalize(ctx, cluster); err == nil {
			return reconcile.Result{}, nil
		}
	} else if health, err = r.maintain(ctx, cluster); err == nil && deleting {
		err = status.Wait(v1alpha1.ReasonTenantsRemain, 0, "Deletion waits for %d Tenants, such as %s", len(tenants), strings.Join(tenants[:min(len(tenants), 5)], ", "))
	}
	summarizeCluster(cluster, health, err)
	return resultEvery(clusterInterval, errors.Join(err, status.Write(ctx, r.Client, r.Recorder, before, cluster)))
}

func (r *ClusterController) maintain(ctx context.Context, cluster *v1alpha1.Cluster) (*etcd.Health, error) {
	host, hostErr := r.checkHost(ctx, cluster)
	if cluster.Spec.Etcd.Managed != nil {
		if hostErr != nil {
			return nil, hostErr
		}
		if err := r.runEtcd(ctx, cluster, host); err != nil {
			return nil, err
		}
	}
	// Tenants go on writing to an external etcd while their host's API server is away.
	health, err := r.checkEtcd(ctx, cluster, host)
	return health, errors.Join(hostErr, err)
}

func (r *ClusterController) checkHost(ctx context.Context, cluster *v1alpha1.Cluster) (*fleet.Host, error) {
	host, err := r.Fleet.Host(ctx, cluster)
	if err != nil {
		return nil, err
	}
	version, err := host.Version(ctx)
	if err != nil {
		return nil, status.Retry(v1alpha1.ReasonHostUnreachable, "The host cluster does not answer: %w", err)
	}
	cluster.Status.KubernetesVersion = version
	return host, nil
}

func (r *ClusterController) checkEtcd(ctx context.Context, cluster *v1alpha1.Cluster, host *fleet.Host) (*etcd.Health, error) {
	store, err := r.Fleet.Etcd(ctx, cluster, host)
	if err != nil {
		return nil, err
	}
	health, err := store.Health(ctx)
	if err != nil {
		if cluster.Status.Etcd != nil {
			cluster.Status.Etcd.HealthyMembers = 0
		}
		return nil, status.Retry(v1alpha1.ReasonEtcdUnavailable, "etcd at %s is down, has no quorum, or does not accept the operator's certificate: %w",
			strings.Join(store.Endpoints, ", "), err)
	}
	cluster.Status.Etcd = etcdStatus(health)
	err = r.checkIsolation(ctx, cluster, store)
	// An etcd that was never fit for tenants is not ours to compact.
	if err == nil || *cluster.Status.Tenants > 0 {
		r.keepUp(ctx, cluster, store, health)
	}
	if err != nil {
		return nil, err
	}
	if len(health.Alarms) > 0 {
		return nil, status.Wait(v1alpha1.ReasonEtcdAlarm, 5*time.Second, "etcd has raised the alarm %s, and refuses writes", health.Alarms[0].Alarm)
	}
	return health, nil
}

func (r *ClusterController) checkIsolation(ctx context.Context, cluster *v1alpha1.Cluster, store *etcd.Client) error {
	enabled, err := store.AuthEnabled(ctx)
	switch {
	case err != nil:
		return status.Retry(v1alpha1.ReasonEtcdUnavailable, "Asking etcd whether authentication is on: %w", err)
	case !enabled && cluster.Spec.Etcd.Managed == nil:
		// Switching it on would lock out every other client of this etcd.
		return status.Stall(v1alpha1.ReasonEtcdAuthDisabled, "etcd has authentication off, so tenants could read each other. "+
			"Give the operator's certificate a user with the root role, and run etcdctl auth enable")
	case !enabled:
		if err := store.EnableAuth(ctx); err != nil {
			return fmt.Errorf("switching on etcd's authentication: %w", err)
		}
	}
	switch err := store.CheckIsolation(ctx, r.Now()); {
	case errors.Is(err, etcd.ErrUntrusted):
		return status.Retry(v1alpha1.ReasonEtcdUntrusted, "%w", err)
	case err != nil:
		return status.Retry(v1alpha1.ReasonEtcdUnavailable, "Checking that etcd keeps tenants apart: %w", err)
	}
	return nil
}

// keepUp compacts and defragments. Tenants work without either for a long time, so a failure is only a warning.
func (r *ClusterController) keepUp(ctx context.Context, cluster *v1alpha1.Cluster, store *etcd.Client, health *etcd.Health) {
	if external := cluster.Spec.Etcd.External; external != nil && external.DisableMaintenance {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	upkeep, _ := r.upkeep.LoadOrStore(cluster.Name, &etcd.Upkeep{})
	if err := store.Maintain(ctx, upkeep.(*etcd.Upkeep), health, r.Now()); err != nil {
		log.FromContext(ctx).Error(err, "Maintaining etcd")
		r.Recorder.Eventf(cluster, nil, corev1.EventTypeWarning, "MaintenanceFailed", "Maintain", "%.1000s", err.Error())
	}
}

func (r *ClusterController) finalize(ctx context.Context, cluster *v1alpha1.Cluster) error {
	if !controllerutil.ContainsFinalizer(cluster, v1alpha1.ClusterFinalizer) {
		return nil
	}
	if cluster.Spec.Etcd.Managed != nil {
		if err := r.removeEtcd(ctx, cluster); err != nil {
			return status.Retry(v1alpha1.ReasonDeletionBlocked, "%w. If the host is gone for good, remove the finalizer %s", err, v1alpha1.ClusterFinalizer)
		}
	}
	return shared.RemoveFinalizer(ctx, r.Client, cluster, v1alpha1.ClusterFinalizer)
}

func etcdStatus(health *etcd.Health) *v1alpha1.EtcdStatus {
	first := health.Members[0]
	version, size, quota := first.Version, first.Size, first.Quota
	for _, member := range health.Members {
		size, quota = max(size, member.Size), min(quota, member.Quota)
		if member.Version.LessThan(version) {
			version = member.Version
		}
	}
	return &v1alpha1.EtcdStatus{
		Version:        version.String(),
		Members:        int32(health.Total),
		HealthyMembers: int32(len(health.Members)),
		Size:           *resource.NewQuantity((size+sizeStep-1)/sizeStep*sizeStep, resource.BinarySI),
		Quota:          *resource.NewQuantity(quota>>20<<20, resource.BinarySI),
	}
}

func summarizeCluster(cluster *v1alpha1.Cluster, health *etcd.Health, err error) {
	cluster.Status.ObservedGeneration = cluster.Generation
	status.Summarize(cluster, err, "The host answers, and etcd keeps tenants apart.")
	refuse := func(reason, message string) {
		status.Set(cluster, v1alpha1.ConditionAcceptingTenants, metav1.ConditionFalse, reason, message)
	}
	switch {
	case err != nil:
		refuse(status.Classify(err).Reason, "The Cluster is not ready.")
	case *cluster.Status.Tenants >= *cluster.Spec.MaxTenants:
		refuse(v1alpha1.ReasonFull, "spec.maxTenants is reached.")
	case health.NearQuota():
		refuse(v1alpha1.ReasonFull, "etcd is at 80% of its quota.")
	default:
		status.Set(cluster, v1alpha1.ConditionAcceptingTenants, metav1.ConditionTrue, status.ReasonSucceeded, "The Cluster is ready and has room.")
	}
	switch {
	case !cluster.DeletionTimestamp.IsZero():
		cluster.Status.Phase = v1alpha1.PhaseTerminating
	case err == nil:
		cluster.Status.Phase = v1alpha1.PhaseReady
	case cluster.Status.Etcd == nil && !meta.IsStatusConditionTrue(cluster.Status.Conditions, status.Stalled):
		cluster.Status.Phase = v1alpha1.PhaseProvisioning
	default:
		cluster.Status.Phase = v1alpha1.PhaseFailed
	}
}
