package controllers

import (
	"context"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/shared/status"
)

const clusterIndex = "cluster"

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// waker is the source through which the end of a cloud operation reaches a controller's queue.
type waker struct{ queue atomic.Pointer[queue] }

func (w *waker) Start(_ context.Context, q queue) error {
	w.queue.Store(&q)
	return nil
}

func (w *waker) String() string { return "cloud operations" }

func (w *waker) wake(key client.ObjectKey) {
	(*w.queue.Load()).Add(reconcile.Request{NamespacedName: key})
}

// controllerFor starts a controller that follows its own kind and the Cluster.
// Every pass costs calls to Google, so only the changes that can matter start one.
func (r *Reconciler) controllerFor(mgr manager.Manager, kind client.Object, list client.ObjectList) *builder.Builder {
	r.waker = &waker{}
	return builder.ControllerManagedBy(mgr).
		WithOptions(controller.Options{RateLimiter: status.Backoff()}).
		For(kind, whenChanged(func(obj client.Object) any {
			return []any{obj.GetGeneration(), obj.GetLabels(), usersAnnotations(obj), obj.GetOwnerReferences(), obj.GetDeletionTimestamp()}
		})).
		WatchesRawSource(r.waker).
		Watches(&clusterv1.Cluster{}, r.sameCluster(list), whenChanged(func(c *clusterv1.Cluster) any {
			return []any{c.Spec.Paused, c.Spec.InfrastructureRef, c.Spec.ControlPlaneRef, asksForPlan(c), c.DeletionTimestamp}
		}))
}

func usersAnnotations(obj client.Object) map[string]string {
	annotations := map[string]string{}
	for key, value := range obj.GetAnnotations() {
		if key != infrav1.OwnerIDAnnotation && key != infrav1.ManagedFieldsAnnotation {
			annotations[key] = value
		}
	}
	return annotations
}

// whenChanged passes creations, deletions, and the updates that change a view of the object.
func whenChanged[T client.Object](view func(T) any) builder.Predicates {
	return builder.WithPredicates(predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
		return !equality.Semantic.DeepEqual(view(update.ObjectOld.(T)), view(update.ObjectNew.(T)))
	}})
}

// sameCluster maps an object to those of the list's kind that belong to its Cluster.
func (r *Reconciler) sameCluster(kind client.ObjectList) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, obj client.Object) []reconcile.Request {
		list := kind.DeepCopyObject().(client.ObjectList)
		var requests []reconcile.Request
		err := r.listInCluster(ctx, obj, list)
		if err == nil {
			err = meta.EachListItem(list, func(item runtime.Object) error {
				requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(item.(client.Object))})
				return nil
			})
		}
		if err != nil {
			log.FromContext(ctx).Error(err, "Listing the objects of a Cluster")
		}
		return requests
	})
}

func (r *Reconciler) listInCluster(ctx context.Context, member client.Object, list client.ObjectList) error {
	name := clusterNameOf(member)
	if name == "" {
		return nil
	}
	return r.Client.List(ctx, list, client.InNamespace(member.GetNamespace()), client.MatchingFields{clusterIndex: name})
}
