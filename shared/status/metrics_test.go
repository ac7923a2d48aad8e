package status_test

import (
	"context"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/testutil"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
)

type budgetList struct {
	metav1.TypeMeta
	metav1.ListMeta
	Items []budget
}

func (l *budgetList) DeepCopyObject() runtime.Object { return new(*l) }

// cached is a cache that holds these objects.
type cached struct {
	client.Reader
	objects []budget
}

func (c cached) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	list.(*budgetList).Items = c.objects
	return nil
}

func TestTheCensusCountsByStateAndReason(t *testing.T) {
	objects := make([]budget, 6)
	for i, outcome := range []error{nil, nil, errSoon, errStall, errRetry} {
		status.Summarize(&objects[i], outcome, "")
	}
	objects[4].DeletionTimestamp = new(metav1.Now())

	NewWithT(t).Expect(testutil.CollectAndCompare(status.Census(cached{objects: objects}, &budgetList{}), strings.NewReader(`
# HELP quintet_objects Objects by kind, state (ready, reconciling, stalled or deleting) and the reason of their Ready condition.
# TYPE quintet_objects gauge
quintet_objects{kind="budget",reason="Invalid",state="stalled"} 1
quintet_objects{kind="budget",reason="New",state="reconciling"} 1
quintet_objects{kind="budget",reason="Soon",state="reconciling"} 1
quintet_objects{kind="budget",reason="Succeeded",state="ready"} 2
quintet_objects{kind="budget",reason="Unreachable",state="deleting"} 1
`))).To(Succeed())
}
