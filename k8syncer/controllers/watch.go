package controllers

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/quintet-operators/quintet/k8syncer/internal/cluster"
	"github.com/quintet-operators/quintet/k8syncer/internal/mirror"
	"github.com/quintet-operators/quintet/k8syncer/persist"
	"github.com/quintet-operators/quintet/shared"
)

// changesFile passes the updates of a custom resource that can change its file.
// Its generation counts every change outside metadata and status, which built-in kinds do not promise.
var changesFile = predicate.Or[client.Object](
	predicate.GenerationChangedPredicate{},
	predicate.LabelChangedPredicate{},
	predicate.AnnotationChangedPredicate{},
	shared.OwnerReferencesChangedPredicate{},
	shared.DeletionTimestampChangedPredicate{},
)

// watch feeds one kind, in one namespace or all, to each storage of a sync.
type watch struct {
	*Controller
	query cluster.Query
	// scopes has one element for each of StorageConfigs.
	scopes []*mirror.Scope

	definition cluster.Definition
	listing    int
	// rendered holds the metadata of custom resources, to pass over their many updates of status.
	rendered map[types.NamespacedName]*metav1.PartialObjectMetadata
}

func (c *Controller) newWatches(kind cluster.Kind) []*watch {
	var watches []*watch
	for _, namespace := range c.Sync.Resource.WatchedNamespaces() {
		w := &watch{Controller: c, query: cluster.Query{Kind: kind, Namespace: namespace}}
		if !c.Sync.Finalize { // Otherwise an object that stops matching would keep our finalizer, unseen.
			w.query.LabelSelector = c.Sync.Resource.LabelSelector
		}
		source := mirror.Source{Resource: &c.Sync.Resource, Kind: kind.GroupVersionKind, Namespace: namespace, Shard: c.Shard, Notify: c.onProgress}
		for _, s := range c.StorageConfigs {
			w.scopes = append(w.scopes, s.Storage.Open(s.Dir(), source))
		}
		watches = append(watches, w)
	}
	return watches
}

func (w *watch) run(ctx context.Context, onNotFound func()) {
	ctx = logr.NewContext(ctx, logr.FromContextOrDiscard(ctx).WithValues("kind", w.query.Kind.Kind, "namespace", w.query.Namespace))
	var failure health
	for delay := minRetry; ctx.Err() == nil; delay = min(2*delay, maxRetry) {
		version, err := w.list(ctx, func() {})
		if err == nil {
			began := time.Now()
			working := time.AfterFunc(time.Second, func() { failure.report(ctx, &w.failing, nil) })
			err = w.cluster.Watch(ctx, w.query, version, func(change apiwatch.EventType, obj *unstructured.Unstructured) error {
				return w.onEvent(ctx, change, obj)
			})
			working.Stop()
			w.interrupt()
			if time.Since(began) > maxRetry {
				delay = minRetry
			}
		}
		if apierrors.IsNotFound(err) {
			onNotFound()
		}
		if !apierrors.IsResourceExpired(err) { // Which is routine.
			failure.report(ctx, &w.failing, err)
		}
		pause(ctx, delay)
	}
	failure.report(ctx, &w.failing, nil)
	w.forgetRecords(w, func(record) bool { return true })
	for _, scope := range w.scopes {
		scope.Close()
	}
}

// list hands over every object. Only if that worked, and the cluster and the kind
// are still the ones it began with, may the storages prune the rest.
func (w *watch) list(ctx context.Context, seen func()) (version string, err error) {
	id, err := w.cluster.ID(ctx)
	if err != nil {
		return "", err
	}
	definition, err := w.cluster.Definition(ctx, w.query.Kind)
	if err != nil {
		return "", err
	}
	if definition.UID == "" && w.definition.UID != "" { // An API server may serve the kind a moment longer, with no objects.
		return "", fmt.Errorf("its definition is gone or no longer readable: %w", apierrors.NewNotFound(schema.GroupResource{Resource: "kind"}, w.query.Kind.Kind))
	}
	w.definition = definition
	w.listing++
	w.rendered = map[types.NamespacedName]*metav1.PartialObjectMetadata{}
	for _, scope := range w.scopes {
		scope.BeginList(id, w.definition.UID)
	}
	version, err = w.cluster.List(ctx, w.query, func(obj *unstructured.Unstructured) error {
		seen()
		return w.observe(ctx, obj)
	})
	vanishing := false
	if err == nil {
		_, err = w.cluster.ID(ctx)
	}
	if err == nil {
		vanishing, err = w.kindIsVanishing(ctx)
	}
	if err != nil || vanishing { // A vanishing kind is still watched, to let go of its objects.
		w.interrupt()
		return version, err
	}
	for _, scope := range w.scopes {
		scope.EndList()
	}
	w.forgetRecords(w, func(r record) bool { return r.listing != w.listing })
	return version, nil
}

func (w *watch) interrupt() {
	for _, scope := range w.scopes {
		scope.Interrupt()
	}
}

// kindIsVanishing reports whether objects go because their definition does.
// That is the accident that a mirror is there for, so their files stay.
func (w *watch) kindIsVanishing(ctx context.Context) (bool, error) {
	if w.definition.UID == "" || w.definition.Deleting {
		return w.definition.Deleting, nil
	}
	now, err := w.cluster.Definition(ctx, w.query.Kind)
	return now != w.definition, err
}

func (w *watch) onEvent(ctx context.Context, change apiwatch.EventType, obj *unstructured.Unstructured) error {
	if change != apiwatch.Deleted {
		return w.observe(ctx, obj)
	}
	name := client.ObjectKeyFromObject(obj)
	delete(w.rendered, name)
	w.forgetRecord(name)
	vanishing, err := w.kindIsVanishing(ctx)
	if err != nil || vanishing {
		return err
	}
	for _, scope := range w.scopes {
		scope.Withdraw(w.key(name))
	}
	return nil
}

// observe tells the storages what an object's file should be, and then Reconcile what the object shows.
func (w *watch) observe(ctx context.Context, obj *unstructured.Unstructured) error {
	name := client.ObjectKeyFromObject(obj)
	key, objectLabels := w.key(name), labels.Set(obj.GetLabels())
	selected := w.Sync.Resource.SelectsNamespace(name.Namespace) && w.selector.Matches(objectLabels)
	inShard := w.Shard.Matches(objectLabels)
	var renderErr error
	switch {
	case !w.mayHaveChanged(name, obj):
	case !selected:
		for _, scope := range w.scopes {
			scope.Withdraw(key)
		}
	case !inShard:
		w.hold(key)
	case obj.GetDeletionTimestamp() != nil:
		if err := w.remove(ctx, key); err != nil {
			return err
		}
	default:
		if renderErr = w.store(key, obj); renderErr != nil {
			delete(w.rendered, name)
			logr.FromContextOrDiscard(ctx).Error(renderErr, "The object cannot be stored", "object", key.String())
		}
	}
	if inShard {
		w.remember(w, obj, selected, renderErr)
	} else {
		w.forgetRecord(name)
	}
	return nil
}

func (w *watch) mayHaveChanged(name types.NamespacedName, obj *unstructured.Unstructured) bool {
	if w.definition.UID == "" {
		return true
	}
	annotations := maps.Clone(obj.GetAnnotations())
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	before, now := w.rendered[name], &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
		Generation:        obj.GetGeneration(),
		Labels:            obj.GetLabels(),
		Annotations:       annotations,
		OwnerReferences:   obj.GetOwnerReferences(),
		DeletionTimestamp: obj.GetDeletionTimestamp(),
	}}
	w.rendered[name] = now
	return before == nil || changesFile.Update(event.UpdateEvent{ObjectOld: before, ObjectNew: now})
}

func (w *watch) store(key persist.Key, obj *unstructured.Unstructured) error {
	var errs error
	for i, scope := range w.scopes {
		file, err := w.StorageConfigs[i].render(obj, w.dropped)
		if err != nil {
			scope.Hold(key)
			errs = errors.Join(errs, err)
			continue
		}
		scope.Put(key, file)
	}
	return errs
}

func (w *watch) remove(ctx context.Context, key persist.Key) error {
	switch vanishing, err := w.kindIsVanishing(ctx); {
	case err != nil:
		return err
	case vanishing:
		w.hold(key)
	default:
		for _, scope := range w.scopes {
			scope.Put(key, mirror.File{})
		}
	}
	return nil
}

func (w *watch) hold(key persist.Key) {
	for _, scope := range w.scopes {
		scope.Hold(key)
	}
}

// progress reports whether any storage has yet to accept the last word on an object, and what stops it.
func (w *watch) progress(name types.NamespacedName) (pending bool, errs error) {
	for i, scope := range w.scopes {
		waiting, err := scope.Progress(w.key(name))
		pending = pending || waiting
		if err != nil {
			errs = errors.Join(errs, fmt.Errorf("storage %s: %w", w.StorageConfigs[i].Name, err))
		}
	}
	return pending, errs
}

func (w *watch) key(name types.NamespacedName) persist.Key {
	return persist.Key{GroupVersionKind: w.query.Kind.GroupVersionKind, Namespace: name.Namespace, Name: name.Name}
}

// health logs the failures of a loop, and counts it as failing from one until its next success.
type health struct{ failing atomic.Bool }

func (h *health) report(ctx context.Context, count *atomic.Int64, err error) {
	if err != nil && ctx.Err() == nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Watching failed; the files are kept")
	}
	switch was := h.failing.Swap(err != nil); {
	case err != nil && !was:
		count.Add(1)
	case err == nil && was:
		count.Add(-1)
	}
}
