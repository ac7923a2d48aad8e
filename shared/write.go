package shared

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// CreateIfNotExists calls mutate and creates obj if there is no object of its name.
// Otherwise it reads the existing object into obj and writes nothing.
// It fails if mutate changes the name or namespace.
func CreateIfNotExists(ctx context.Context, c client.Client, obj client.Object, mutate controllerutil.MutateFn) (controllerutil.OperationResult, error) {
	key := client.ObjectKeyFromObject(obj)
	if err := c.Get(ctx, key, obj); !apierrors.IsNotFound(err) {
		return controllerutil.OperationResultNone, err
	}
	if err := mutate(); err != nil {
		return controllerutil.OperationResultNone, err
	}
	if client.ObjectKeyFromObject(obj) != key {
		return controllerutil.OperationResultNone, errors.New("MutateFn cannot mutate object name and/or object namespace")
	}
	if err := c.Create(ctx, obj); err != nil {
		return controllerutil.OperationResultNone, err
	}
	return controllerutil.OperationResultCreated, nil
}

// UpdateIfExists reads obj, calls mutate and updates the object if that changed it.
// It does nothing for a missing object, and fails if mutate changes the name or namespace.
func UpdateIfExists(ctx context.Context, c client.Client, obj client.Object, mutate controllerutil.MutateFn) (controllerutil.OperationResult, error) {
	return ignoreMissing(controllerutil.CreateOrUpdate(ctx, existingOnly{c}, obj, mutate))
}

// PatchIfExists is like UpdateIfExists, but sends merge patches: one for the body and one for the status.
func PatchIfExists(ctx context.Context, c client.Client, obj client.Object, mutate controllerutil.MutateFn) (controllerutil.OperationResult, error) {
	return ignoreMissing(controllerutil.CreateOrPatch(ctx, existingOnly{c}, obj, mutate))
}

var errMissing = errors.New("the object does not exist")

// existingOnly hides NotFound from controllerutil, which would go on to create the object.
type existingOnly struct{ client.Client }

func (c existingOnly) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	err := c.Client.Get(ctx, key, obj, opts...)
	if apierrors.IsNotFound(err) {
		return errMissing
	}
	return err
}

func ignoreMissing(result controllerutil.OperationResult, err error) (controllerutil.OperationResult, error) {
	if errors.Is(err, errMissing) {
		return controllerutil.OperationResultNone, nil
	}
	return result, err
}
