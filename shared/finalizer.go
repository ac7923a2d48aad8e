package shared

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// AddFinalizer puts finalizer on obj, unless it is there or obj is being deleted.
// A write replaces obj with the server's reply, so call it before changing the status.
func AddFinalizer(ctx context.Context, c client.Client, obj client.Object, finalizer string) error {
	before := obj.DeepCopyObject().(client.Object)
	if !obj.GetDeletionTimestamp().IsZero() || !controllerutil.AddFinalizer(obj, finalizer) {
		return nil
	}
	return patchFinalizers(ctx, c, before, obj)
}

// RemoveFinalizer takes finalizer off obj. An object that is already gone is not an error.
func RemoveFinalizer(ctx context.Context, c client.Client, obj client.Object, finalizer string) error {
	before := obj.DeepCopyObject().(client.Object)
	if !controllerutil.RemoveFinalizer(obj, finalizer) {
		return nil
	}
	return client.IgnoreNotFound(patchFinalizers(ctx, c, before, obj))
}

// A merge patch replaces the whole list, so without the lock it could drop another controller's entry.
func patchFinalizers(ctx context.Context, c client.Client, before, after client.Object) error {
	if err := c.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("patching finalizers: %w", err)
	}
	return nil
}
