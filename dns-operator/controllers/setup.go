package controllers

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/workqueue"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/probe"
	"github.com/quintet-operators/quintet/shared/status"
)

const deleteForMoveAnnotation = "clusterctl.cluster.x-k8s.io/delete-for-move"

// Configure prepares a manager for the Clusters that selector matches. DNSEndpoints are cached whoever
// made them, because a name can be taken by another shard or by hand.
func (r *ClusterReconciler) Configure(options *manager.Options, selector labels.Selector) error {
	// Cluster API tests only that this label exists, whatever its value.
	controlPlane, err := labels.Parse(clusterv1.MachineControlPlaneLabel)
	options.Cache.ByObject = map[client.Object]cache.ByObject{
		&clusterv1.Cluster{}:       {Label: selector, Transform: r.packCluster},
		&clusterv1.Machine{}:       {Label: controlPlane, Transform: packMachine},
		&externaldns.DNSEndpoint{}: {Transform: trimEndpoint},
	}
	// Each write causes another reconcile, which would otherwise repeat it.
	options.Client.Cache = &client.CacheOptions{EnableReadYourWritesConsistency: new(true)}
	return errors.Join(err, r.Complete(), clusterv1.AddToScheme(options.Scheme), externaldns.AddToScheme(options.Scheme))
}

// SetupWithManager adds the controller to a manager that was made with Configure.
func (r *ClusterReconciler) SetupWithManager(ctx context.Context, mgr manager.Manager) error {
	r.client, r.apiReader = mgr.GetClient(), mgr.GetAPIReader()
	r.prober = probe.New(r.ProbeInterval, r.Dial)

	err := errors.Join(
		r.machinesByCluster.add(ctx, mgr.GetCache(), &clusterv1.Machine{}, func(machine *clusterv1.Machine) []string {
			return []string{clusterOf(machine).String()}
		}),
		r.clustersByName.add(ctx, mgr.GetCache(), &clusterv1.Cluster{}, func(cluster *clusterv1.Cluster) []string {
			return r.intentOf(cluster).names
		}),
		r.endpointsByName.add(ctx, mgr.GetCache(), &externaldns.DNSEndpoint{}, heldNames),
	)
	if err != nil {
		return err
	}
	return builder.ControllerManagedBy(mgr).Named("cluster").
		WithOptions(controller.Options{RateLimiter: status.Backoff()}).
		Watches(&clusterv1.Cluster{}, enqueueUnpacked(r.ClusterToEndpointMapFunc), builder.WithPredicates(r.noteDeletions())).
		Watches(&clusterv1.Machine{}, enqueueUnpacked(r.MachineToEndpointMapFunc)).
		Watches(&externaldns.DNSEndpoint{}, endpointHandler{handler.EnqueueRequestsFromMapFunc(r.endpointToClusters), r}).
		WatchesRawSource(r.prober).
		Complete(r)
}

func enqueueUnpacked(mapFunc handler.MapFunc) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []reconcile.Request {
		return mapFunc(ctx, unpack[client.Object](object))
	})
}

func (r *ClusterReconciler) endpointToClusters(_ context.Context, endpoint client.Object) []reconcile.Request {
	return r.withRivals(endpoint, heldNames(endpoint.(*externaldns.DNSEndpoint)))
}

// endpointHandler lets a Cluster make its DNSEndpoint again before others hear that its names are free.
// Those of another shard would not know that it still wants them.
type endpointHandler struct {
	handler.EventHandler
	reconciler *ClusterReconciler
}

func (h endpointHandler) Delete(ctx context.Context, e event.DeleteEvent, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) {
	requests := h.reconciler.endpointToClusters(ctx, e.Object)
	queue.Add(requests[0])
	for _, rival := range requests[1:] {
		queue.AddAfter(rival, repairTime)
	}
}

// ClusterToEndpointMapFunc returns a request for a Cluster's DNSEndpoint, and one for each other
// Cluster that wants one of its names.
func (r *ClusterReconciler) ClusterToEndpointMapFunc(_ context.Context, object client.Object) []reconcile.Request {
	cluster, ok := object.(*clusterv1.Cluster)
	if !ok {
		return nil
	}
	return r.withRivals(cluster, r.intentOf(cluster).names)
}

// MachineToEndpointMapFunc returns a request for the DNSEndpoint of a control-plane Machine's Cluster.
func (r *ClusterReconciler) MachineToEndpointMapFunc(_ context.Context, object client.Object) []reconcile.Request {
	machine, ok := object.(*clusterv1.Machine)
	if _, controlPlane := object.GetLabels()[clusterv1.MachineControlPlaneLabel]; !ok || !controlPlane {
		return nil
	}
	return []reconcile.Request{{NamespacedName: clusterOf(machine)}}
}

func clusterOf(machine *clusterv1.Machine) client.ObjectKey {
	return client.ObjectKey{Namespace: machine.Namespace, Name: machine.Spec.ClusterName}
}

// withRivals returns the object's own request first.
func (r *ClusterReconciler) withRivals(object client.Object, names []string) []reconcile.Request {
	requests := []reconcile.Request{{NamespacedName: client.ObjectKeyFromObject(object)}}
	for _, name := range names {
		for _, cluster := range r.clustersByName.find(name) {
			if request := (reconcile.Request{NamespacedName: client.ObjectKeyFromObject(cluster)}); request != requests[0] {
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
			cluster := unpack[*clusterv1.Cluster](e.Object)
			moved := clusterPaused(cluster) || annotated(cluster, deleteForMoveAnnotation)
			// With a finalizer and no deletion timestamp, it has only left this shard.
			if !moved && (!cluster.DeletionTimestamp.IsZero() || len(cluster.Finalizers) == 0 && !e.DeleteStateUnknown) {
				r.deleted.Store(client.ObjectKeyFromObject(cluster), true)
			}
			return true
		},
	}
}
