package status

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The kstatus condition types. Reconciling and Stalled are present only while true, and never together.
const (
	Ready       = "Ready"
	Reconciling = "Reconciling"
	Stalled     = "Stalled"
)

// Reasons for outcomes that bring none of their own.
const (
	ReasonSucceeded = "Succeeded"
	ReasonFailed    = "ReconciliationFailed"
)

// The API server refuses a longer condition message, and with it the whole status.
const maxConditionMessage = 32768

// Object is an API object with conditions.
type Object interface {
	client.Object
	GetConditions() []metav1.Condition
	SetConditions([]metav1.Condition)
}

// Set records a condition for the object's current generation.
// The transition time moves only when the status does.
func Set(obj Object, conditionType string, status metav1.ConditionStatus, reason, message string) {
	conditions := slices.Clone(obj.GetConditions())
	meta.SetStatusCondition(&conditions, metav1.Condition{
		Type:               conditionType,
		Status:             status,
		Reason:             reason,
		Message:            truncate(message, maxConditionMessage),
		ObservedGeneration: obj.GetGeneration(),
	})
	obj.SetConditions(conditions)
}

// Remove drops the conditions of these types.
func Remove(obj Object, conditionTypes ...string) {
	obj.SetConditions(slices.DeleteFunc(slices.Clone(obj.GetConditions()), func(c metav1.Condition) bool {
		return slices.Contains(conditionTypes, c.Type)
	}))
}

// Summarize sets Ready, Reconciling and Stalled from the outcome of a reconcile.
func Summarize(obj Object, err error, readyMessage string) {
	if err == nil {
		Set(obj, Ready, metav1.ConditionTrue, ReasonSucceeded, readyMessage)
		Remove(obj, Reconciling, Stalled)
		return
	}
	failure := Classify(err)
	present, absent := Reconciling, Stalled
	if failure.Kind == Stalling {
		present, absent = Stalled, Reconciling
	}
	Set(obj, Ready, metav1.ConditionFalse, failure.Reason, err.Error())
	Set(obj, present, metav1.ConditionTrue, failure.Reason, err.Error())
	Remove(obj, absent)
}

func truncate(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}
