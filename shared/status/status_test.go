package status_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/shared/status"
)

var server = operatortest.NewAPIServer()

func TestMain(m *testing.M) { operatortest.Main(m, server, nil) }

// budget is a built-in kind whose status has the shape of ours.
type budget struct {
	policyv1.PodDisruptionBudget `json:",inline"`
}

func (b *budget) GetConditions() []metav1.Condition  { return b.Status.Conditions }
func (b *budget) SetConditions(c []metav1.Condition) { b.Status.Conditions = c }
func (b *budget) DeepCopyObject() runtime.Object     { return b.copy() }
func (b *budget) copy() *budget                      { return &budget{*b.DeepCopy()} }

var (
	errPlain = errors.New("plain")
	errRetry = status.Retry("Unreachable", "dialing: %w", context.DeadlineExceeded)
	errSoon  = status.Wait("Soon", time.Second, "soon")
	errLater = status.Wait("Later", time.Minute, "later")
	errEvent = status.Wait("Event", 0, "on an event")
	errStall = status.Stall("Invalid", "edit spec.x")
)

func TestResultOfEachKind(t *testing.T) {
	g := NewWithT(t)
	g.Expect(status.Result(nil)).To(BeZero())
	g.Expect(status.Result(errEvent)).To(BeZero())
	g.Expect(status.Result(fmt.Errorf("step: %w", errSoon))).To(Equal(reconcile.Result{RequeueAfter: time.Second}))
	g.Expect(status.Result(errStall)).Error().To(MatchError(reconcile.TerminalError(nil)))
	g.Expect(status.Result(errRetry)).Error().To(And(MatchError(context.DeadlineExceeded), Not(MatchError(reconcile.TerminalError(nil)))))
}

func TestOfJoinedErrorsTheOneDueFirstDecidesInAnyOrder(t *testing.T) {
	byUrgency := []error{errPlain, errSoon, errLater, errEvent, errStall}
	rapid.Check(t, func(t *rapid.T) {
		present := byUrgency[rapid.IntRange(0, len(byUrgency)-1).Draw(t, "first"):]
		var joined error
		for _, err := range rapid.Permutation(present).Draw(t, "order") {
			joined = fmt.Errorf("step: %w", errors.Join(joined, err))
		}
		got, want := status.Classify(joined), status.Classify(present[0])
		if got.Kind != want.Kind || got.Reason != want.Reason || got.After != want.After {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestAnyHistoryOfOutcomesObeysKStatus(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		obj := &budget{}
		for _, outcome := range rapid.SliceOf(rapid.SampledFrom([]error{nil, errPlain, errRetry, errSoon, errStall})).Draw(t, "outcomes") {
			obj.Generation += rapid.Int64Range(0, 1).Draw(t, "edits")
			obj.Status.ObservedGeneration = obj.Generation
			status.Summarize(obj, outcome, "Works.")
			if err := operatortest.CheckKStatus(obj); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestTheKStatusCheckFindsEachBrokenRule(t *testing.T) {
	set := func(conditionType string, value metav1.ConditionStatus) func(*budget) {
		return func(b *budget) { status.Set(b, conditionType, value, "Reason", "") }
	}
	for complaint, spoil := range map[string]func(*budget){
		"no Ready condition":        func(b *budget) { status.Remove(b, status.Ready) },
		"status.observedGeneration": func(b *budget) { b.Status.ObservedGeneration = 7 },
		"Ready is of generation":    func(b *budget) { b.Status.Conditions[0].ObservedGeneration = 7 },
		"both":                      set(status.Stalled, metav1.ConditionTrue),
		"instead of absent":         set(status.Reconciling, metav1.ConditionFalse),
		"beside Reconciling":        set(status.Ready, metav1.ConditionTrue),
		"does not say why":          set(status.Ready, metav1.ConditionFalse),
	} {
		obj := &budget{}
		status.Summarize(obj, errSoon, "")
		spoil(obj)
		NewWithT(t).Expect(operatortest.CheckKStatus(obj)).To(MatchError(ContainSubstring(complaint)))
	}
}

func TestWriteIsSilentUnlessTheStatusChanged(t *testing.T) {
	g := NewWithT(t)
	scheme := runtime.NewScheme()
	g.Expect(corev1.AddToScheme(scheme)).To(Succeed())
	scheme.AddKnownTypeWithName(policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"), &budget{})
	metav1.AddToGroupVersion(scheme, policyv1.SchemeGroupVersion)
	cfg, writes := operatortest.RecordWrites(server.Config)
	cfg.ContentType = runtime.ContentTypeJSON
	c, err := client.New(cfg, client.Options{Scheme: scheme})
	g.Expect(err).NotTo(HaveOccurred())
	obj := &budget{}
	obj.Namespace, obj.Name = operatortest.Namespace(t, c), "a"
	g.Expect(c.Create(t.Context(), obj)).To(Succeed())
	recorder := events.NewFakeRecorder(10)
	finish := func(outcome error) error {
		before := obj.copy()
		status.Summarize(obj, outcome, "100% fine.")
		return status.Write(t.Context(), c, recorder, before, obj)
	}

	g.Expect(finish(nil)).To(Succeed())
	g.Expect(recorder.Events).To(Receive(Equal("Normal Succeeded 100% fine.")))
	operatortest.ExpectSilentReconcile(t, writes, reconcile.Func(func(context.Context, reconcile.Request) (reconcile.Result, error) {
		return reconcile.Result{}, finish(nil)
	}), obj)
	g.Expect(recorder.Events).NotTo(Receive())

	g.Expect(finish(status.Wait("Down", 0, "x%s", strings.Repeat("é", 40000)))).To(Succeed(), "the server takes a huge message")
	g.Expect(recorder.Events).To(Receive(And(HavePrefix("Warning Down"), Satisfy(utf8.ValidString))))

	g.Expect(c.Delete(t.Context(), obj)).To(Succeed())
	g.Expect(finish(errStall)).To(Succeed())
}
