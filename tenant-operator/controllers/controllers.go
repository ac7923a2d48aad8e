// Package controllers holds the reconcilers of Tenants and Clusters.
package controllers

import (
	"cmp"
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/fleet"
)

// +kubebuilder:rbac:groups=trident.kcp.io,resources=tenants,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=trident.kcp.io,resources=clusters,verbs=get;list;watch;create;update;patch
// +kubebuilder:rbac:groups=trident.kcp.io,resources=tenants/status;clusters/status,verbs=patch
// +kubebuilder:rbac:groups="",resources=namespaces;secrets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=services,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups="",resources=pods,verbs=list
// +kubebuilder:rbac:groups=apps,resources=deployments;statefulsets,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups=networking.k8s.io,resources=ingresses,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=gateway.networking.k8s.io,resources=tlsroutes,verbs=get;create;patch;delete
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// ConfigureManager registers the kinds and narrows the cache. A shard caches only its own Tenants,
// but every Cluster, since its tenants may run on any.
func ConfigureManager(options *manager.Options, shard labels.Selector) error {
	fleet.NarrowCache(&options.Cache, &options.Client)
	options.Cache.ByObject = map[client.Object]cache.ByObject{
		&v1alpha1.Tenant{}:  {Label: shard},
		&v1alpha1.Cluster{}: {Label: labels.Everything()},
	}
	return v1alpha1.AddToScheme(options.Scheme)
}

// newController starts a controller for owner that also watches its objects on every host.
func newController(mgr manager.Manager, hosts *fleet.Fleet, owner client.Object, label string, concurrency int) *builder.Builder {
	b := builder.ControllerManagedBy(mgr).
		For(owner).
		WithOptions(controller.Options{RateLimiter: status.Backoff(), MaxConcurrentReconciles: concurrency}).
		WatchesRawSource(hosts.RemoteEvents(label))
	toOwner := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, obj client.Object) []reconcile.Request {
		return requestFor(obj.GetLabels()[label])
	})
	for _, kind := range fleet.WatchedKinds() {
		b = b.Watches(kind, toOwner)
	}
	return b
}

func requestFor(name string) []reconcile.Request {
	if name == "" {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Name: name}}}
}

// resultEvery is status.Result for an object that is looked at again whatever the outcome,
// because no watch reports an outage or an ageing certificate.
func resultEvery(interval time.Duration, err error) (reconcile.Result, error) {
	var after time.Duration
	if err != nil {
		failure := status.Classify(err)
		if failure.Kind == status.Retrying {
			return status.Result(err)
		}
		after = failure.After
	}
	return reconcile.Result{RequeueAfter: cmp.Or(after, wait.Jitter(interval, 0.2))}, nil
}

// tenantsOn lists the Tenants that are placed on a Cluster. It takes an uncached reader, to see those of every shard.
func tenantsOn(ctx context.Context, reader client.Reader, cluster string) ([]string, error) {
	placed := fields.AndSelectors(fields.OneTermEqualSelector("spec.clusterName", cluster), fields.OneTermNotEqualSelector("spec.etcdPrefix", ""))
	tenants := &metav1.PartialObjectMetadataList{}
	tenants.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("TenantList"))
	if err := reader.List(ctx, tenants, client.MatchingFieldsSelector{Selector: placed}); err != nil {
		return nil, err
	}
	names := make([]string, len(tenants.Items))
	for i := range tenants.Items {
		names[i] = tenants.Items[i].Name
	}
	return names, nil
}
