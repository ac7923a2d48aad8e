package shared_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/quintet-operators/quintet/shared"
)

func TestEachPredicatePassesOnlyItsOwnChange(t *testing.T) {
	plain, deleted, owned := configMap("a"), configMap("a"), configMap("a")
	deleted.DeletionTimestamp = new(metav1.Now())
	owned.OwnerReferences = []metav1.OwnerReference{{Name: "owner", Controller: new(true)}}
	deletion := event.UpdateEvent{ObjectOld: plain, ObjectNew: deleted}
	adoption := event.UpdateEvent{ObjectOld: plain, ObjectNew: owned}

	for name, test := range map[string]struct {
		predicate      predicate.Predicate
		passes, blocks event.UpdateEvent
	}{
		"deletion timestamp": {shared.DeletionTimestampChangedPredicate{}, deletion, adoption},
		"owner references":   {shared.OwnerReferencesChangedPredicate{}, adoption, deletion},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			changed := test.passes.ObjectNew
			g.Expect(test.predicate.Update(test.passes)).To(BeTrue())
			g.Expect(test.predicate.Update(test.blocks)).To(BeFalse())
			g.Expect(test.predicate.Update(event.UpdateEvent{ObjectOld: changed, ObjectNew: changed})).To(BeFalse())
			g.Expect(test.predicate.Update(event.UpdateEvent{ObjectNew: changed})).To(BeFalse())
			g.Expect(test.predicate.Create(event.CreateEvent{Object: plain})).To(BeTrue())
		})
	}
}
