// Package apply keeps an operator's child objects as it wants them, and writes only when they are not.
package apply

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
)

const (
	// ManagedByLabel marks an object as an operator's own. Its value is the operator's name.
	ManagedByLabel = "app.kubernetes.io/managed-by"

	// ReasonNotOwned is the reason of the failure for a name that someone else's object has.
	ReasonNotOwned = "NotOwned"

	// fieldsAnnotation is a digest of which fields were applied last. A comparison with the live
	// object cannot tell a field that we no longer set from one that the server defaulted.
	fieldsAnnotation = "quintet.dev/applied-fields"
)

// Selector matches the objects of the named operator. Use it to keep caches small.
func Selector(operator string) labels.Selector {
	return labels.SelectorFromSet(labels.Set{ManagedByLabel: operator})
}

// Applier writes one operator's objects.
type Applier struct {
	// Client writes, and reads from the cache.
	Client client.Client
	// APIReader confirms that an object is missing, since the cache holds only ours.
	APIReader client.Reader
	// Operator is the field manager, and the value of ManagedByLabel.
	Operator string
}

// Apply makes the fields that obj sets true on the server, drops those that it set before and no
// longer does, and reads the live object into obj. Fields that were added with kubectl go too;
// metadata and what other controllers added stay. It reports whether it had to write, and fails
// with ReasonNotOwned rather than take over an object.
//
// The comparison needs obj to be spelled as the server stores it: a Secret's Data rather than
// StringData, and a Service's TargetPort given.
func (a Applier) Apply(ctx context.Context, obj client.Object) (bool, error) {
	desired, err := a.configuration(obj)
	if err != nil {
		return false, err
	}
	name := describe(desired.GetKind(), obj)
	live, err := a.read(ctx, obj)
	if err != nil {
		return false, fmt.Errorf("reading %s: %w", name, err)
	}
	if live != nil {
		if !a.owns(live, obj) {
			// Nothing watches the other object, so its removal is found by retrying.
			return false, status.Retry(ReasonNotOwned, "%s exists and belongs to something else: remove it or choose another name", name)
		}
		current, err := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
		if err != nil {
			return false, err
		}
		// Typed reads leave the kind empty.
		current["apiVersion"], current["kind"] = desired.GetAPIVersion(), desired.GetKind()
		if len(handEdits(live)) > 0 {
			if err := a.claimHandEdits(ctx, obj); err != nil {
				return false, fmt.Errorf("undoing edits to %s: %w", name, err)
			}
		} else if contains(current, desired.Object) {
			return false, decodeInto(obj, current)
		}
	}
	err = a.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(desired), client.FieldOwner(a.Operator), client.ForceOwnership)
	if err != nil {
		return false, fmt.Errorf("applying %s: %w", name, err)
	}
	return true, decodeInto(obj, desired.Object)
}

// Delete removes the object with obj's name if it is ours, and reports whether it did.
// It asks only the cache, so that an object that stays absent costs no request.
func (a Applier) Delete(ctx context.Context, obj client.Object) (bool, error) {
	live := emptyLike(obj)
	if err := a.Client.Get(ctx, client.ObjectKeyFromObject(obj), live); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	if !a.owns(live, obj) || !live.GetDeletionTimestamp().IsZero() {
		return false, nil
	}
	err := a.Client.Delete(ctx, live, client.Preconditions{UID: new(live.GetUID())}, client.PropagationPolicy(metav1.DeletePropagationBackground))
	return err == nil, client.IgnoreNotFound(err)
}

// configuration returns what to send for obj: its own fields, and our marks.
func (a Applier) configuration(obj client.Object) (*unstructured.Unstructured, error) {
	gvk, err := a.Client.GroupVersionKindFor(obj)
	if err != nil {
		return nil, err
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj.DeepCopyObject())
	if err != nil {
		return nil, err
	}
	delete(fields, "status")
	dropNulls(fields)
	desired := &unstructured.Unstructured{Object: fields}
	desired.SetGroupVersionKind(gvk)
	desired.SetLabels(with(desired.GetLabels(), ManagedByLabel, a.Operator))
	desired.SetAnnotations(with(desired.GetAnnotations(), fieldsAnnotation, digestFields(fields)))
	return desired, nil
}

// read returns the object with obj's name, or nil if there is none.
func (a Applier) read(ctx context.Context, obj client.Object) (client.Object, error) {
	key, live := client.ObjectKeyFromObject(obj), emptyLike(obj)
	err := a.Client.Get(ctx, key, live)
	if apierrors.IsNotFound(err) {
		err = a.APIReader.Get(ctx, key, live)
	}
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return live, nil
}

// owns reports whether live has our mark, and no other controller than the one that desired names.
// Controllers are compared by name, because a restore changes their UID.
func (a Applier) owns(live, desired client.Object) bool {
	have, want := metav1.GetControllerOfNoCopy(live), metav1.GetControllerOfNoCopy(desired)
	if have != nil && want != nil && (have.Kind != want.Kind || have.Name != want.Name) {
		return false
	}
	return live.GetLabels()[ManagedByLabel] == a.Operator ||
		// Losing the label is drift like any other.
		slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
			return entry.Manager == a.Operator && entry.Operation == metav1.ManagedFieldsOperationApply
		})
}

func emptyLike(obj client.Object) client.Object {
	empty := reflect.New(reflect.TypeOf(obj).Elem()).Interface().(client.Object)
	empty.GetObjectKind().SetGroupVersionKind(obj.GetObjectKind().GroupVersionKind())
	return empty
}

func decodeInto(obj client.Object, fields map[string]any) error {
	reflect.ValueOf(obj).Elem().SetZero()
	return runtime.DefaultUnstructuredConverter.FromUnstructured(fields, obj)
}

func with(entries map[string]string, key, value string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, entries)
	all[key] = value
	return all
}

func describe(kind string, obj client.Object) string {
	if obj.GetNamespace() == "" {
		return kind + " " + obj.GetName()
	}
	return kind + " " + obj.GetNamespace() + "/" + obj.GetName()
}
