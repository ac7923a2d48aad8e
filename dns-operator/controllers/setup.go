package controllers

import (
	"context"
	"errors"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/probe"
	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/dns-operator/internal/settings"
	"github.com/quintet-operators/quintet/shared/status"
)

const (
	// clusterIndex finds Machines by the name of their Cluster.
	clusterIndex = "cluster"
	// nameIndex finds the Clusters that want a DNS name, and the DNSEndpoints that hold it.
	nameIndex = "dnsName"

	deleteForMoveAnnotation = "clusterctl.cluster.x-k8s.io/delete-for-move"
)

// indexed lists from an index of the cache, without waiting for the writes of other Clusters.
type indexed struct{ index, value string }

func (i indexed) ApplyToList(options *client.ListOptions) {
	client.MatchingFields{i.index: i.value}.ApplyToList(options)
	client.DisableReadYourWritesConsistency.ApplyToList(options)
}

// Configure prepares a manager for the Clusters that selector matches. DNSEndpoints are cached whoever
// made them, because a name can be taken by another shard or by hand.
func (r *ClusterReconciler) Configure(options *manager.Options, selector labels.Selector) error {
	// Cluster API tests only that this label exists, whatever its value.
	controlPlane, err := labels.Parse(clusterv1.MachineControlPlaneLabel)
	options.Cache.ByObject = map[client.Object]cache.ByObject{
		&clusterv1.Cluster{}: {Label: selector, Transform: r.trimCluster},
		&clusterv1.Machine{}: {Label: controlPlane, Transform: trimMachine},
	}
	// Each write causes another reconcile, which would otherwise repeat it.
	options.Client.Cache = &client.CacheOptions{EnableReadYourWritesConsistency: new(true)}
	return errors.Join(err, r.Complete(), clusterv1.AddToScheme(options.Scheme), externaldns.AddToScheme(options.Scheme))
}

// SetupWithManager adds the controller to a manager that was made with Configure.
func (r *ClusterReconciler) SetupWithManager(ctx context.Context, mgr manager.Manager) error {
	r.client, r.apiReader, r.recorder = mgr.GetClient(), mgr.GetAPIReader(), mgr.GetEventRecorder(Name)
	r.prober = probe.New(r.ProbeInterval, r.Dial)

	indexer := mgr.GetFieldIndexer()
	err := errors.Join(
		indexer.IndexField(ctx, &clusterv1.Machine{}, clusterIndex, func(object client.Object) []string {
			return []string{object.(*clusterv1.Machine).Spec.ClusterName}
		}),
		indexer.IndexField(ctx, &clusterv1.Cluster{}, nameIndex, func(object client.Object) []string {
			return r.intentOf(object.(*clusterv1.Cluster)).names
		}),
		indexer.IndexField(ctx, &externaldns.DNSEndpoint{}, nameIndex, func(object client.Object) []string {
			return heldNames(object.(*externaldns.DNSEndpoint))
		}),
	)
	if err != nil {
		return err
	}
	return builder.ControllerManagedBy(mgr).Named("cluster").
		WithOptions(controller.Options{RateLimiter: status.Backoff()}).
		Watches(&clusterv1.Cluster{}, handler.EnqueueRequestsFromMapFunc(r.ClusterToEndpointMapFunc), builder.WithPredicates(r.noteDeletions())).
		Watches(&clusterv1.Machine{}, handler.EnqueueRequestsFromMapFunc(r.MachineToEndpointMapFunc)).
		Watches(&externaldns.DNSEndpoint{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, endpoint client.Object) []reconcile.Request {
			return r.withRivals(ctx, endpoint, heldNames(endpoint.(*externaldns.DNSEndpoint)))
		})).
		WatchesRawSource(r.prober).
		Complete(r)
}

// ClusterToEndpointMapFunc returns a request for a Cluster's DNSEndpoint, and one for each other
// Cluster that wants one of its names.
func (r *ClusterReconciler) ClusterToEndpointMapFunc(ctx context.Context, object client.Object) []reconcile.Request {
	cluster, ok := object.(*clusterv1.Cluster)
	if !ok {
		return nil
	}
	return r.withRivals(ctx, cluster, r.intentOf(cluster).names)
}

// MachineToEndpointMapFunc returns a request for the DNSEndpoint of a control-plane Machine's Cluster.
func (r *ClusterReconciler) MachineToEndpointMapFunc(_ context.Context, object client.Object) []reconcile.Request {
	machine, ok := object.(*clusterv1.Machine)
	if _, controlPlane := object.GetLabels()[clusterv1.MachineControlPlaneLabel]; !ok || !controlPlane {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: machine.Namespace, Name: machine.Spec.ClusterName}}}
}

func (r *ClusterReconciler) withRivals(ctx context.Context, object client.Object, names []string) []reconcile.Request {
	requests := []reconcile.Request{{NamespacedName: client.ObjectKeyFromObject(object)}}
	for _, name := range names {
		var clusters clusterv1.ClusterList
		if err := r.client.List(ctx, &clusters, indexed{nameIndex, name}); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot find the Clusters that want a name", "name", name)
		}
		for i := range clusters.Items {
			if request := (reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&clusters.Items[i])}); request != requests[0] {
				requests = append(requests, request)
			}
		}
	}
	return requests
}

// noteDeletions tells a deleted Cluster from a moved one, which only its last state can.
func (r *ClusterReconciler) noteDeletions() predicate.Predicate {
	return predicate.Funcs{
		CreateFunc: func(e event.CreateEvent) bool {
			r.deleted.Delete(client.ObjectKeyFromObject(e.Object))
			return true
		},
		DeleteFunc: func(e event.DeleteEvent) bool {
			cluster := e.Object.(*clusterv1.Cluster)
			moved := clusterPaused(cluster) || annotated(cluster, deleteForMoveAnnotation)
			// With a finalizer and no deletion timestamp, it has only left this shard.
			if !moved && (!cluster.DeletionTimestamp.IsZero() || len(cluster.Finalizers) == 0 && !e.DeleteStateUnknown) {
				r.deleted.Store(client.ObjectKeyFromObject(cluster), true)
			}
			return true
		},
	}
}

// The caches keep only what is read, which is a small part of a real Cluster or Machine.

func trimMetadata(object *metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: object.Namespace, Name: object.Name, UID: object.UID, ResourceVersion: object.ResourceVersion,
		CreationTimestamp: object.CreationTimestamp, DeletionTimestamp: object.DeletionTimestamp,
	}
}

func (r *ClusterReconciler) trimCluster(object any) (any, error) {
	cluster, ok := object.(*clusterv1.Cluster)
	if !ok {
		return object, nil
	}
	trimmed := &clusterv1.Cluster{
		ObjectMeta: trimMetadata(&cluster.ObjectMeta),
		Spec:       clusterv1.ClusterSpec{Paused: cluster.Spec.Paused, ControlPlaneEndpoint: cluster.Spec.ControlPlaneEndpoint},
	}
	trimmed.Finalizers = cluster.Finalizers
	trimmed.Labels = allowed(cluster.Labels, r.CopyLabels...)
	trimmed.Annotations = allowed(cluster.Annotations,
		slices.Concat(r.CopyAnnotations, []string{settings.Prefix + "*", clusterv1.PausedAnnotation, deleteForMoveAnnotation})...)
	return trimmed, nil
}

// Cached Machines share these maps, which would otherwise be a third of their size.
var (
	controlPlaneLabels = map[string]string{clusterv1.MachineControlPlaneLabel: ""}
	hookAnnotations    = map[string]string{HookAnnotation: Name}
)

func trimMachine(object any) (any, error) {
	machine, ok := object.(*clusterv1.Machine)
	if !ok {
		return object, nil
	}
	trimmed := &clusterv1.Machine{
		ObjectMeta: trimMetadata(&machine.ObjectMeta),
		Spec:       clusterv1.MachineSpec{ClusterName: machine.Spec.ClusterName},
		Status:     clusterv1.MachineStatus{NodeRef: machine.Status.NodeRef, Addresses: machine.Status.Addresses},
	}
	trimmed.Labels = controlPlaneLabels
	trimmed.Annotations = allowed(machine.Annotations, HookAnnotation, clusterv1.PausedAnnotation)
	if maps.Equal(trimmed.Annotations, hookAnnotations) {
		trimmed.Annotations = hookAnnotations
	}
	trimmed.Status.Conditions = record.HealthConditions(machine.Status.Conditions)
	return trimmed, nil
}
