package shared_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quintet-operators/quintet/shared"
)

func configMap(namespace string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "settings"}}
}

func paint(obj *corev1.ConfigMap, colour string) controllerutil.MutateFn {
	return func() error {
		obj.Data = map[string]string{"colour": colour}
		return nil
	}
}

func rename(obj client.Object) controllerutil.MutateFn {
	return func() error {
		obj.SetName("other")
		return nil
	}
}

func TestCreateIfNotExistsLeavesAnExistingObjectAlone(t *testing.T) {
	g := NewWithT(t)
	c, _, namespace := connect(t)

	renamed := configMap(namespace)
	_, err := shared.CreateIfNotExists(t.Context(), c, renamed, rename(renamed))
	g.Expect(err).To(MatchError(ContainSubstring("name")))
	first, second := configMap(namespace), configMap(namespace)
	g.Expect(shared.CreateIfNotExists(t.Context(), c, first, paint(first, "red"))).To(Equal(controllerutil.OperationResultCreated))
	g.Expect(shared.CreateIfNotExists(t.Context(), c, second, paint(second, "blue"))).To(Equal(controllerutil.OperationResultNone))
	g.Expect(second.Data).To(HaveKeyWithValue("colour", "red"))
}

func TestIfExistsHelpersWriteOnlyAChangeToAnExistingObject(t *testing.T) {
	type helper func(context.Context, client.Client, client.Object, controllerutil.MutateFn) (controllerutil.OperationResult, error)
	for name, write := range map[string]helper{"update": shared.UpdateIfExists, "patch": shared.PatchIfExists} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			c, writes, namespace := connect(t)
			obj := configMap(namespace)

			g.Expect(write(t.Context(), c, obj, paint(obj, "red"))).To(Equal(controllerutil.OperationResultNone))
			g.Expect(c.Get(t.Context(), client.ObjectKeyFromObject(obj), obj)).To(Satisfy(apierrors.IsNotFound))

			g.Expect(c.Create(t.Context(), configMap(namespace))).To(Succeed())
			g.Expect(write(t.Context(), c, obj, paint(obj, "red"))).To(Equal(controllerutil.OperationResultUpdated))
			settled := writes.All()
			g.Expect(write(t.Context(), c, obj, paint(obj, "red"))).To(Equal(controllerutil.OperationResultNone))
			_, err := write(t.Context(), c, obj, rename(obj))
			g.Expect(err).To(MatchError(ContainSubstring("name")))
			g.Expect(writes.All()).To(Equal(settled))
		})
	}
}

func TestPatchIfExistsWritesBodyAndStatus(t *testing.T) {
	g := NewWithT(t)
	c, _, namespace := connect(t)
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "quota"}}
	g.Expect(c.Create(t.Context(), quota)).To(Succeed())

	g.Expect(shared.PatchIfExists(t.Context(), c, quota, func() error {
		quota.Labels = map[string]string{"a": "b"}
		quota.Status.Used = corev1.ResourceList{corev1.ResourcePods: {}}
		return nil
	})).To(Equal(controllerutil.OperationResultUpdatedStatus))

	var stored corev1.ResourceQuota
	g.Expect(c.Get(t.Context(), client.ObjectKeyFromObject(quota), &stored)).To(Succeed())
	g.Expect(stored.Labels).To(HaveKey("a"))
	g.Expect(stored.Status.Used).To(HaveKey(corev1.ResourcePods))
}

func TestFinalizersOfOthersSurviveAStaleWrite(t *testing.T) {
	g := NewWithT(t)
	c, _, namespace := connect(t)
	obj := configMap(namespace)
	g.Expect(c.Create(t.Context(), obj)).To(Succeed())
	stale := obj.DeepCopy()

	g.Expect(shared.AddFinalizer(t.Context(), c, obj, "example.com/theirs")).To(Succeed())
	g.Expect(shared.AddFinalizer(t.Context(), c, stale, "quintet.dev/ours")).To(Satisfy(apierrors.IsConflict))
}

func TestADeletedObjectGetsNoNewFinalizerAndGoesWithItsLast(t *testing.T) {
	g := NewWithT(t)
	c, _, namespace := connect(t)
	obj := configMap(namespace)
	g.Expect(c.Create(t.Context(), obj)).To(Succeed())
	g.Expect(shared.AddFinalizer(t.Context(), c, obj, "quintet.dev/first")).To(Succeed())
	g.Expect(c.Delete(t.Context(), obj)).To(Succeed())
	g.Expect(c.Get(t.Context(), client.ObjectKeyFromObject(obj), obj)).To(Succeed())
	cached := obj.DeepCopy()

	g.Expect(shared.AddFinalizer(t.Context(), c, obj, "quintet.dev/second")).To(Succeed())
	g.Expect(shared.RemoveFinalizer(t.Context(), c, obj, "quintet.dev/first")).To(Succeed())
	g.Expect(c.Get(t.Context(), client.ObjectKeyFromObject(obj), obj)).To(Satisfy(apierrors.IsNotFound))
	g.Expect(shared.RemoveFinalizer(t.Context(), c, cached, "quintet.dev/first")).To(Succeed())
}
