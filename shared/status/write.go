package status

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The events.k8s.io API refuses a longer note.
const maxEventNote = 1024

// Write patches the status if it differs from before, and records an Event if Ready has a new
// status or reason. An object that is gone is not an error.
//
// Before may come from a cache that lacks the previous write. The event for that write puts it
// right, so a controller must not filter out status updates of its own kind.
func Write(ctx context.Context, c client.Client, recorder events.EventRecorder, before, after Object) error {
	diff, err := client.MergeFrom(before).Data(after)
	if err != nil {
		return fmt.Errorf("comparing status: %w", err)
	}
	var changes struct {
		Status json.RawMessage `json:"status"`
	}
	if err := json.Unmarshal(diff, &changes); err != nil {
		return fmt.Errorf("comparing status: %w", err)
	}
	if changes.Status == nil {
		return nil
	}
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"status":%s}`, changes.Status))
	if err := c.Status().Patch(ctx, after, patch); err != nil {
		return client.IgnoreNotFound(fmt.Errorf("writing status: %w", err))
	}
	recordTransition(recorder, before, after)
	return nil
}

func recordTransition(recorder events.EventRecorder, before, after Object) {
	was := meta.FindStatusCondition(before.GetConditions(), Ready)
	now := meta.FindStatusCondition(after.GetConditions(), Ready)
	if now == nil || was != nil && was.Status == now.Status && was.Reason == now.Reason {
		return
	}
	eventType := corev1.EventTypeNormal
	lostReadiness := was != nil && was.Status == metav1.ConditionTrue && was.ObservedGeneration == now.ObservedGeneration &&
		now.Status != metav1.ConditionTrue && after.GetDeletionTimestamp().IsZero()
	if lostReadiness || now.Reason == ReasonFailed || meta.IsStatusConditionTrue(after.GetConditions(), Stalled) {
		eventType = corev1.EventTypeWarning
	}
	recorder.Eventf(after, nil, eventType, now.Reason, "Reconcile", "%s", truncate(now.Message, maxEventNote))
}
