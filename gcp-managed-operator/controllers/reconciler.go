package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/google"
	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/shared/status"
)

// inheritedFromCAPG is the value of the import annotation on an object that
// cluster-api-provider-gcp reconciled first.
const inheritedFromCAPG = "capg"

// Reconciler is what the reconcilers of all kinds have in common.
type Reconciler struct {
	Client    client.Client
	APIReader client.Reader
	Recorder  events.EventRecorder
	Cloud     *google.Cloud

	// SyncPeriod is the time between two checks for drift.
	SyncPeriod time.Duration
	// WatchFilterValue, if set, is the value that an object's watch-filter label must have.
	WatchFilterValue string
	// ReconcileTimeout limits one pass.
	ReconcileTimeout time.Duration

	waker *waker
}

// object is one of the three kinds that stand for cloud resources.
type object interface {
	status.Object
	Progress() *infrav1.Progress
}

// steps is what one kind does in a pass.
type steps struct {
	finalizer    string
	readyMessage string
	sync         func(context.Context, *pass) error
	// remove returns nil once the finalizer may go.
	remove func(context.Context, *pass) error
}

// run makes one pass over an object: read, pause, delete or sync, and write status once.
func (r *Reconciler) run(ctx context.Context, request reconcile.Request, obj object, steps steps) (reconcile.Result, error) {
	if mine, err := r.read(ctx, request, obj); !mine {
		return reconcile.Result{}, err
	}
	before := obj.DeepCopyObject().(object)
	deleting := !obj.GetDeletionTimestamp().IsZero()
	if deleting && !controllerutil.ContainsFinalizer(obj, steps.finalizer) {
		return reconcile.Result{}, nil
	}
	family, err := r.familyOf(ctx, obj)
	if err != nil {
		return reconcile.Result{}, err
	}
	dropInheritedConditions(obj)
	if family.paused(obj) {
		setPaused(obj, true)
		return reconcile.Result{}, status.Write(ctx, r.Client, r.Recorder, before, obj)
	}

	p := &pass{Reconciler: r, obj: obj, family: family}
	work, cancel := context.WithTimeout(ctx, r.ReconcileTimeout)
	defer cancel()
	switch {
	case deleting:
		if err = steps.remove(work, p); err == nil {
			return reconcile.Result{}, shared.RemoveFinalizer(ctx, r.Client, obj, steps.finalizer)
		}
	case family.cluster == nil:
		err = status.Wait(infrav1.ReasonWaitingForOwner, 0, "Waiting for Cluster API to attach this object to a Cluster")
	default:
		if err = r.claim(work, obj, steps.finalizer); err == nil {
			err = steps.sync(work, p)
		}
	}
	if errors.Is(err, google.ErrNoToken) {
		err = status.Retry(infrav1.ReasonCredentialsUnusable, "%w", err)
	}

	summarize(obj, err, steps.readyMessage)
	if err := status.Write(ctx, r.Client, progressRecorder{r.Recorder}, before, obj); err != nil {
		return reconcile.Result{}, err
	}
	return r.result(obj, err)
}

// read gets an object, and reports whether it is this operator's to act on.
func (r *Reconciler) read(ctx context.Context, request reconcile.Request, obj client.Object) (bool, error) {
	// The cache knows whether the object is in this shard. But it may lack the last status,
	// and with it an operation, which would then be started twice.
	if err := r.Client.Get(ctx, request.NamespacedName, obj.DeepCopyObject().(client.Object)); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	if err := r.APIReader.Get(ctx, request.NamespacedName, obj); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	return r.passesFilter(obj), nil
}

func (r *Reconciler) passesFilter(obj client.Object) bool {
	return r.WatchFilterValue == "" || obj.GetLabels()[clusterv1.WatchLabel] == r.WatchFilterValue
}

// claim adds the finalizer and the owner ID in one write. An object that has the first without
// the second has therefore been run by cluster-api-provider-gcp, and its resources come with it.
func (r *Reconciler) claim(ctx context.Context, obj object, finalizer string) error {
	return r.edit(ctx, obj, func() {
		if ownerID(obj) == "" {
			if inherited(obj, finalizer) {
				annotate(obj, infrav1.ImportAnnotation, inheritedFromCAPG)
			}
			annotate(obj, infrav1.OwnerIDAnnotation, string(obj.GetUID()))
		}
		controllerutil.AddFinalizer(obj, finalizer)
	})
}

// edit stores what change does to an object's metadata and spec, and keeps the status in memory.
func (r *Reconciler) edit(ctx context.Context, obj client.Object, change func()) error {
	before := obj.DeepCopyObject().(client.Object)
	change()
	if diff, err := client.MergeFrom(before).Data(obj); err != nil || string(diff) == "{}" {
		return err
	}
	stored := obj.DeepCopyObject().(client.Object)
	err := r.Client.Patch(ctx, stored, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	switch {
	case apierrors.IsConflict(err):
		return status.Wait(infrav1.ReasonApplying, 50*time.Millisecond, "The object changed while it was being read")
	case err != nil:
		return fmt.Errorf("patching %s: %w", obj.GetName(), err)
	}
	obj.SetResourceVersion(stored.GetResourceVersion())
	obj.SetGeneration(stored.GetGeneration())
	return nil
}

// result brings even a stalled object back for the next drift check. All objects of a Cluster
// are due at the same moment, so that they share its reads, and Clusters are spread over the period.
func (r *Reconciler) result(obj object, err error) (reconcile.Result, error) {
	hash := fnv.New64a()
	hash.Write([]byte(obj.GetNamespace() + "/" + clusterNameOf(obj)))
	period := uint64(r.SyncPeriod)
	next := time.Duration(period - (uint64(time.Now().UnixNano())+hash.Sum64()%period)%period)
	if err == nil {
		return reconcile.Result{RequeueAfter: next}, nil
	}
	failure := status.Classify(err)
	if failure.Kind == status.Retrying {
		return status.Result(err)
	}
	return reconcile.Result{RequeueAfter: min(cmp.Or(failure.After, next), next)}, nil
}

// progressRecorder keeps ordinary progress from being a Warning. A pool loses Ready with no new
// generation whenever its MachinePool is edited, which status.Write takes for a fault.
type progressRecorder struct{ events.EventRecorder }

func (r progressRecorder) Eventf(regarding, related runtime.Object, eventType, reason, action, note string, args ...any) {
	switch reason {
	case infrav1.ReasonApplying:
		return // The change has an Event of its own.
	case infrav1.ReasonWaitingForOperation, infrav1.ReasonChangeHeld:
		eventType = corev1.EventTypeNormal
	}
	r.EventRecorder.Eventf(regarding, related, eventType, reason, action, note, args...)
}

func summarize(obj object, err error, readyMessage string) {
	obj.Progress().ObservedGeneration = obj.GetGeneration()
	// An edit in this pass may have raised the generation since a condition was set.
	for i := range obj.GetConditions() {
		obj.GetConditions()[i].ObservedGeneration = obj.GetGeneration()
	}
	status.Summarize(obj, err, readyMessage)
	setPaused(obj, false)
	if !obj.GetDeletionTimestamp().IsZero() {
		status.Set(obj, clusterv1.DeletingCondition, metav1.ConditionTrue, clusterv1.DeletingReason, err.Error())
	}
}

// dropInheritedConditions removes those of cluster-api-provider-gcp, which have no generation.
// Some would fail validation, and nothing would update the others.
func dropInheritedConditions(obj status.Object) {
	obj.SetConditions(slices.DeleteFunc(obj.GetConditions(), func(c metav1.Condition) bool { return c.ObservedGeneration == 0 }))
}

func setPaused(obj status.Object, paused bool) {
	if paused {
		status.Set(obj, clusterv1.PausedCondition, metav1.ConditionTrue, clusterv1.PausedReason, "The object or its Cluster is paused")
	} else {
		status.Set(obj, clusterv1.PausedCondition, metav1.ConditionFalse, clusterv1.NotPausedReason, "")
	}
}

func ownerID(obj client.Object) string { return obj.GetAnnotations()[infrav1.OwnerIDAnnotation] }

// inherited reports whether cluster-api-provider-gcp had the object first.
func inherited(obj object, finalizer string) bool {
	if obj.GetAnnotations()[infrav1.ImportAnnotation] == inheritedFromCAPG {
		return true
	}
	// One of ours that has lost its annotations must not pass for one, or a name clash would become an import.
	if controlPlane, isControlPlane := obj.(*infrav1.GCPManagedControlPlane); isControlPlane && controlPlane.Spec.Endpoint.Host == "" {
		return false
	}
	ready := meta.FindStatusCondition(obj.GetConditions(), status.Ready)
	if ready != nil && (ready.Reason == infrav1.ReasonNotOwned || ready.Reason == status.ReasonSucceeded) {
		return false
	}
	return ownerID(obj) == "" && controllerutil.ContainsFinalizer(obj, finalizer)
}

func importing(obj client.Object) bool {
	return slices.Contains([]string{"true", inheritedFromCAPG}, obj.GetAnnotations()[infrav1.ImportAnnotation])
}

func annotate(obj client.Object, key, value string) {
	annotations := obj.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[key] = value
	obj.SetAnnotations(annotations)
}
