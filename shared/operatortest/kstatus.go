package operatortest

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quintet-operators/quintet/shared/status"
)

// CheckKStatus returns an error for each rule of kstatus that a reconciled object breaks.
// These are the rules that kubectl wait, Flux and Argo CD rely on.
func CheckKStatus(obj status.Object) error {
	conditions := obj.GetConditions()
	ready := meta.FindStatusCondition(conditions, status.Ready)
	if ready == nil {
		return errors.New("there is no Ready condition")
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	if err != nil {
		return err
	}

	var broken []error
	rule := func(holds bool, format string, args ...any) {
		if !holds {
			broken = append(broken, fmt.Errorf(format, args...))
		}
	}
	observed, _, _ := unstructured.NestedInt64(fields, "status", "observedGeneration")
	rule(observed == obj.GetGeneration(), "status.observedGeneration is %d, not %d", observed, obj.GetGeneration())
	rule(!meta.IsStatusConditionTrue(conditions, status.Reconciling) || !meta.IsStatusConditionTrue(conditions, status.Stalled),
		"both Reconciling and Stalled are true")
	for _, c := range conditions {
		if c.Type == status.Reconciling || c.Type == status.Stalled {
			rule(c.Status == metav1.ConditionTrue, "%s is %s instead of absent", c.Type, c.Status)
			rule(ready.Status == metav1.ConditionFalse, "Ready is %s beside %s", ready.Status, c.Type)
		}
		if c.Type == status.Ready || ready.Status == metav1.ConditionTrue {
			rule(c.ObservedGeneration == obj.GetGeneration(), "%s is of generation %d, not %d", c.Type, c.ObservedGeneration, obj.GetGeneration())
		}
	}
	rule(ready.Status == metav1.ConditionTrue || ready.Message != "", "Ready is %s and does not say why", ready.Status)
	return errors.Join(broken...)
}
