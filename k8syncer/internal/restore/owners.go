package restore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"

	"github.com/quintet-operators/quintet/k8syncer/internal/cluster"
	"github.com/quintet-operators/quintet/k8syncer/persist"
	"github.com/quintet-operators/quintet/k8syncer/transform"
)

// unownedAnnotation marks an object that still lacks its owners, for a later
// run to find. With their old UIDs, the garbage collector would delete it.
const unownedAnnotation = transform.Prefix + "owners-pending"

// dependent is a restored object that had owners.
type dependent struct {
	key     persist.Key
	objects dynamic.ResourceInterface
	owners  []metav1.OwnerReference
}

func markUnowned(obj *unstructured.Unstructured) {
	annotations := map[string]string{unownedAnnotation: "true"}
	maps.Copy(annotations, obj.GetAnnotations())
	obj.SetAnnotations(annotations)
}

func isUnowned(obj *unstructured.Unstructured) bool {
	return obj.GetAnnotations()[unownedAnnotation] != ""
}

// mend points an object at the owners that now have the names of its old ones.
func (r *restorer) mend(ctx context.Context, d dependent) {
	owners, missing, err := r.findOwners(ctx, d)
	if err == nil {
		err = retry.RetryOnConflict(retry.DefaultBackoff, func() error { return setOwners(ctx, d, owners, len(missing) == 0) })
	}
	switch {
	case err != nil:
		r.report(Result{Subject: d.key.String(), Outcome: Failed, Reason: "setting its owners: " + err.Error()})
	case len(missing) > 0:
		r.report(Result{Subject: d.key.String(), Outcome: Orphaned, Reason: "missing owner " + strings.Join(missing, ", ")})
	}
}

func (r *restorer) findOwners(ctx context.Context, d dependent) (found []metav1.OwnerReference, missing []string, err error) {
	for _, ref := range d.owners {
		var owner *unstructured.Unstructured
		kind, err := r.find(ctx, schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind))
		if err == nil {
			namespace := ""
			if kind.Namespaced {
				namespace = d.key.Namespace
			}
			owner, err = r.cluster.Objects(kind, namespace).Get(ctx, ref.Name, metav1.GetOptions{})
		}
		switch {
		case apierrors.IsNotFound(err), errors.Is(err, cluster.ErrNotServed), err == nil && owner.GetDeletionTimestamp() != nil:
			missing = append(missing, fmt.Sprintf("%s %s", ref.Kind, ref.Name))
		case err != nil:
			return nil, nil, err
		default:
			ref.UID = owner.GetUID()
			found = append(found, ref)
		}
	}
	return found, missing, nil
}

func setOwners(ctx context.Context, d dependent, owners []metav1.OwnerReference, complete bool) error {
	obj, err := d.objects.Get(ctx, d.key.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	refs := obj.GetOwnerReferences()
	for _, owner := range owners {
		// A controller may have adopted the object meanwhile, and there can be only one.
		taken := slices.ContainsFunc(refs, func(ref metav1.OwnerReference) bool {
			return ref.UID == owner.UID || ptr.Deref(ref.Controller, false) && ptr.Deref(owner.Controller, false)
		})
		if !taken {
			refs = append(refs, owner)
		}
	}
	obj.SetOwnerReferences(refs)
	if complete {
		unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", unownedAnnotation)
	}
	_, err = d.objects.Update(ctx, obj, metav1.UpdateOptions{FieldManager: fieldManager})
	return err
}
