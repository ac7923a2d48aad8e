package apply

import (
	"context"
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// TrimManagedFields is a cache transform that drops managed fields, which are most of a small
// object's size. It keeps the rare entries that tell Apply of a hand edit.
func TrimManagedFields(in any) (any, error) {
	if obj, ok := in.(metav1.Object); ok && obj.GetManagedFields() != nil {
		obj.SetManagedFields(handEdits(obj))
	}
	return in, nil
}

// handEdits returns the entries for what someone set with kubectl, beyond metadata.
// What another controller sets does not count: undoing that would start a fight without end.
func handEdits(obj metav1.Object) []metav1.ManagedFieldsEntry {
	var edits []metav1.ManagedFieldsEntry
	for _, entry := range obj.GetManagedFields() {
		// Undoing `kubectl rollout restart` would restart the Pods once more.
		if strings.HasPrefix(entry.Manager, "kubectl-") && entry.Manager != "kubectl-rollout" &&
			entry.Operation == metav1.ManagedFieldsOperationUpdate && entry.Subresource == "" && !onlyMetadata(entry) {
			edits = append(edits, entry)
		}
	}
	return edits
}

func onlyMetadata(entry metav1.ManagedFieldsEntry) bool {
	var sections map[string]json.RawMessage
	if entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &sections) != nil {
		return true
	}
	delete(sections, "f:metadata")
	return len(sections) == 0
}

// claimHandEdits makes the fields that were set by hand ours, so that the next apply removes them.
func (a Applier) claimHandEdits(ctx context.Context, obj client.Object) error {
	live := emptyLike(obj)
	// The cache has only some of the managed fields.
	if err := a.APIReader.Get(ctx, client.ObjectKeyFromObject(obj), live); err != nil {
		return err
	}
	before := live.DeepCopyObject().(client.Object)
	editors := sets.New[string]()
	for _, edit := range handEdits(live) {
		editors.Insert(edit.Manager)
	}
	if err := csaupgrade.UpgradeManagedFields(live, editors, a.Operator); err != nil {
		return err
	}
	// Should we be killed before that apply, the missing digest still calls for it.
	delete(live.GetAnnotations(), fieldsAnnotation)
	return a.Client.Patch(ctx, live, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}
