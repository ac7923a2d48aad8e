package controllers

import (
	"context"
	"errors"
	"fmt"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/status"
)

// prepare removes the children that the layout has no place for, and applies those that Pods need.
func (b *Base) prepare(ctx context.Context, layout *platform.Layout) error {
	kinds := []client.ObjectList{
		&networkingv1.IngressList{}, &appsv1.DeploymentList{}, &corev1.ServiceList{},
		&corev1.SecretList{}, &corev1.ServiceAccountList{}, &networkingv1.NetworkPolicyList{},
	}
	if b.httpRoutes.started.Load() {
		kinds = append(kinds, &gatewayv1.HTTPRouteList{})
	}
	// A user's copy of a child has our labels too, but no controller.
	keep := func(child client.Object) bool {
		return layout.Wants(child) || metav1.GetControllerOfNoCopy(child) == nil
	}
	if err := b.prune(ctx, b.Client, kinds, keep, client.InNamespace(layout.Owner.Namespace), client.MatchingLabels(layout.Owner.Labels())); err != nil {
		return err
	}
	return inParallel(len(layout.Supporting), func(i int) error {
		if policy, ok := layout.Supporting[i].(*networkingv1.NetworkPolicy); ok {
			return b.applyPolicy(ctx, policy)
		}
		return b.applyAll(ctx, layout.Supporting[i])
	})
}

// applyPolicy also undoes what other programs added, since in a policy that can admit more.
func (b *Base) applyPolicy(ctx context.Context, policy *networkingv1.NetworkPolicy) error {
	wanted := policy.Spec.DeepCopy()
	if err := b.applyAll(ctx, policy); err != nil || equality.Semantic.DeepEqual(wanted, &policy.Spec) {
		return err
	}
	patch := client.MergeFrom(policy.DeepCopy())
	policy.Spec = *wanted
	return b.Client.Patch(ctx, policy, patch)
}

// prune deletes the matching objects of these kinds, except those to keep.
func (b *Base) prune(ctx context.Context, reader client.Reader, kinds []client.ObjectList, keep func(client.Object) bool, matching ...client.ListOption) error {
	for _, kind := range kinds {
		objects, err := list(ctx, reader, kind, matching...)
		if err != nil {
			return err
		}
		for _, obj := range objects {
			if keep(obj) || !obj.GetDeletionTimestamp().IsZero() {
				continue
			}
			if err := b.Client.Delete(ctx, obj, client.Preconditions{UID: new(obj.GetUID())}); client.IgnoreNotFound(err) != nil {
				return fmt.Errorf("deleting %s: %w", obj.GetName(), err)
			}
		}
	}
	return nil
}

// applyAll applies objects that do not depend on each other, all at once.
func (b *Base) applyAll(ctx context.Context, objects ...client.Object) error {
	return inParallel(len(objects), func(i int) error {
		_, err := b.Apply(ctx, objects[i])
		if apierrors.IsInvalid(err) {
			return status.Stall(v1alpha1.ReasonInvalidSettings, "%w", err)
		}
		return err
	})
}

// inParallel joins the errors in a fixed order, so that the same trouble gives the same message.
func inParallel(count int, do func(i int) error) error {
	errs := make([]error, count)
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { errs[i] = do(i) })
	}
	group.Wait()
	return errors.Join(errs...)
}

// list returns the matching objects of the kind that prototype lists. They share memory with
// the cache, so they must not be changed.
func list(ctx context.Context, reader client.Reader, prototype client.ObjectList, matching ...client.ListOption) ([]client.Object, error) {
	result := prototype.DeepCopyObject().(client.ObjectList)
	if err := reader.List(ctx, result, append([]client.ListOption{client.UnsafeDisableDeepCopy}, matching...)...); err != nil {
		return nil, err
	}
	var objects []client.Object
	err := meta.EachListItem(result, func(item runtime.Object) error {
		objects = append(objects, item.(client.Object))
		return nil
	})
	return objects, err
}

// find returns the named object, or nil if there is none.
func find[T any, P interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, namespace, name string) (P, error) {
	obj := P(new(T))
	if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return obj, nil
}
