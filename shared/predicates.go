package shared

import (
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

// DeletionTimestampChangedPredicate passes the updates that change the deletion timestamp,
// and all events of other types.
type DeletionTimestampChangedPredicate struct{ predicate.Funcs }

// Update implements predicate.Predicate.
func (DeletionTimestampChangedPredicate) Update(e event.UpdateEvent) bool {
	return e.ObjectOld != nil && e.ObjectNew != nil &&
		!e.ObjectOld.GetDeletionTimestamp().Equal(e.ObjectNew.GetDeletionTimestamp())
}

// OwnerReferencesChangedPredicate passes the updates that change the owner references,
// and all events of other types.
type OwnerReferencesChangedPredicate struct{ predicate.Funcs }

// Update implements predicate.Predicate.
func (OwnerReferencesChangedPredicate) Update(e event.UpdateEvent) bool {
	return e.ObjectOld != nil && e.ObjectNew != nil &&
		!equality.Semantic.DeepEqual(e.ObjectOld.GetOwnerReferences(), e.ObjectNew.GetOwnerReferences())
}
