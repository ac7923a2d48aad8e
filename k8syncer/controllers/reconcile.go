package controllers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/state"
	"github.com/quintet-operators/quintet/k8syncer/transform"
)

// GardenerFinalizer is gardener/k8syncer's finalizer, which is removed where it is found.
const GardenerFinalizer = "finalizer.k8syncer.gardener.cloud"

// progressGrace is how long a change may be under way before the object shows
// it. Most are stored sooner, and cost no write to say so.
const progressGrace = time.Second

// IsFinalizer reports whether a finalizer is that of any sync, or gardener/k8syncer's.
func IsFinalizer(name string) bool {
	return name == GardenerFinalizer || strings.HasPrefix(name, transform.Prefix)
}

// finalizer is the sync's own, so that each sync of an object holds it until its own files are gone.
func (c *Controller) finalizer() string { return transform.Prefix + c.Sync.ID }

// Reconcile brings an object's finalizers and state in line with what the storages have accepted.
func (c *Controller) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	// The record is read first: the storages already know of any change that it shows.
	r, ok := c.recordOf(request.NamespacedName)
	if !ok {
		return reconcile.Result{}, nil
	}
	pending, failure := r.watch.progress(request.NamespacedName)
	failure = errors.Join(r.renderErr, failure)

	finalizers := c.desiredFinalizers(r, pending)
	shown, wait := c.desiredState(r, pending, failure)
	if !pending && failure == nil {
		c.amendRecord(request.NamespacedName, func(now *record) {
			if now.digest == r.digest {
				now.changed = time.Time{}
			}
		})
	}
	if shown == r.shown && slices.Equal(finalizers, r.finalizers) {
		return reconcile.Result{RequeueAfter: wait}, nil
	}
	if err := c.write(ctx, request.NamespacedName, r, finalizers, shown); err != nil && !apierrors.IsConflict(err) {
		return reconcile.Result{}, err
	}
	// After a conflict, the watch brings the newer object.
	return reconcile.Result{RequeueAfter: wait}, nil
}

func (c *Controller) desiredFinalizers(r record, pending bool) []string {
	if r.leaving && pending {
		return r.finalizers
	}
	wanted := c.Sync.Finalize && !r.leaving
	finalizers := slices.DeleteFunc(slices.Clone(r.finalizers), func(name string) bool {
		return name == GardenerFinalizer || name == c.finalizer() && !wanted
	})
	if wanted && !slices.Contains(finalizers, c.finalizer()) {
		finalizers = append(finalizers, c.finalizer())
	}
	return finalizers
}

// desiredState also returns when to look again, if time alone will change the answer.
func (c *Controller) desiredState(r record, pending bool, failure error) (state.SyncState, time.Duration) {
	if c.StateDisplay == nil {
		return r.shown, 0
	}
	working, failed := state.Progressing, state.Error
	if r.leaving {
		working, failed = state.Deleting, state.ErrorDeleting
	}
	desired := state.SyncState{LastSyncedGeneration: r.shown.LastSyncedGeneration}
	switch wait := progressGrace - time.Since(r.changed); {
	case failure != nil:
		desired.Phase, desired.Detail = failed, failure.Error()
	case pending && r.changed.IsZero(), !pending && r.leaving:
		return r.shown, 0
	case pending && wait > 0:
		return r.shown, wait
	case pending:
		desired.Phase = working
	default:
		desired = state.SyncState{LastSyncedGeneration: r.generation, Phase: state.Finished}
	}
	finished := desired.Phase == state.Finished
	desired = c.StateDisplay.Visible(desired)

	// Two syncs may show their state in one place. Bad news wins, and is not fought over.
	saidAlready := desired.Phase == r.written.Phase && desired.Detail == r.written.Detail
	if saidAlready && r.shown.Phase != "" && r.shown.Phase != state.Finished {
		return r.shown, 0
	}
	if finished && desired != r.shown && c.stateRaisesGeneration() {
		desired.LastSyncedGeneration++
	}
	return desired, 0
}

// write uses update and not patch, because that is the right that roles written for gardener/k8syncer give.
func (c *Controller) write(ctx context.Context, name types.NamespacedName, r record, finalizers []string, shown state.SyncState) error {
	objects := c.cluster.Objects(r.watch.query.Kind, name.Namespace)
	obj, err := objects.Get(ctx, name.Name, metav1.GetOptions{})
	if err != nil || obj.GetResourceVersion() != r.resourceVersion { // The watch brings the newer object.
		return client.IgnoreNotFound(err)
	}
	options := metav1.UpdateOptions{FieldManager: "k8syncer"}
	// The status has its own endpoint. If both differ, the finalizers go first, and their event brings us back.
	inStatus := c.Sync.State.Type == config.StateStatus
	showsState := shown != r.shown && (!inStatus || slices.Equal(finalizers, r.finalizers))
	if showsState {
		if err := c.StateDisplay.Write(obj, shown); err != nil {
			return fmt.Errorf("showing the state: %w", err)
		}
	}
	if showsState && inStatus {
		if _, err := objects.UpdateStatus(ctx, obj, options); err != nil {
			return fmt.Errorf("showing the state, which needs a status subresource: %w", err)
		}
	} else {
		obj.SetFinalizers(finalizers)
		if _, err := objects.Update(ctx, obj, options); err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	if showsState {
		c.amendRecord(name, func(now *record) { now.written = shown })
	}
	return nil
}
