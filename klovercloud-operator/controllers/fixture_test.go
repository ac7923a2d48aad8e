package controllers_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/shared/status"
)

// fixture is a test's namespace. The API server runs alone, so the fixture also reports what
// the Deployment controller and the kubelet would.
type fixture struct {
	*WithT

	t         *testing.T
	namespace string
	labels    map[string]string
}

func newFixture(t *testing.T) *fixture {
	return &fixture{WithT: NewWithT(t), t: t, namespace: operatortest.Namespace(t, k8s)}
}

func parallelFixture(t *testing.T) *fixture {
	t.Parallel()
	return newFixture(t)
}

func (f *fixture) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.namespace, Name: name, Labels: f.labels}
}

func (f *fixture) create(obj client.Object) {
	f.t.Helper()
	f.Expect(k8s.Create(f.t.Context(), obj)).To(Succeed())
}

func (f *fixture) delete(obj client.Object) {
	f.t.Helper()
	f.Expect(k8s.Delete(f.t.Context(), obj)).To(Succeed())
}

func (f *fixture) createSecret(name string, data map[string]string) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: f.meta(name), StringData: data}
	f.create(secret)
	return secret
}

// minimal returns an install with only the required fields, before it is created.
func (f *fixture) minimal(name string) *v1alpha1.KlovercloudCD {
	return &v1alpha1.KlovercloudCD{ObjectMeta: f.meta(name), Spec: v1alpha1.KlovercloudCDSpec{
		DB:       v1alpha1.Database{ServerURL: "mongodb", UserName: "platform", Password: "database-password"},
		Security: v1alpha1.Security{User: v1alpha1.Administrator{Email: "admin@example.com"}},
	}}
}

// install creates the install "cd".
func (f *fixture) install(changes ...func(*v1alpha1.KlovercloudCDSpec)) *v1alpha1.KlovercloudCD {
	f.t.Helper()
	cd := f.minimal("cd")
	for _, change := range changes {
		change(&cd.Spec)
	}
	f.create(cd)
	return cd
}

// readyInstall creates the install "cd" and lets all of its components start.
func (f *fixture) readyInstall(changes ...func(*v1alpha1.KlovercloudCDSpec)) *v1alpha1.KlovercloudCD {
	f.t.Helper()
	cd := f.install(changes...)
	f.settle(cd)
	return cd
}

// edit patches obj with what change does to it.
func (f *fixture) edit(obj client.Object, change func()) {
	f.t.Helper()
	f.Expect(f.tryEdit(obj, change)).To(Succeed())
}

func (f *fixture) tryEdit(obj client.Object, change func()) error {
	before := obj.DeepCopyObject().(client.Object)
	change()
	return k8s.Patch(f.t.Context(), obj, client.MergeFrom(before))
}

// await reads the named object of the namespace until it exists and passes the checks.
func await[T any, P interface {
	*T
	client.Object
}](f *fixture, name string, checks ...func(Gomega, P)) P {
	f.t.Helper()
	var obj P
	f.Eventually(func(g Gomega) {
		obj = new(T)
		g.Expect(k8s.Get(f.t.Context(), client.ObjectKey{Namespace: f.namespace, Name: name}, obj)).To(Succeed())
		for _, check := range checks {
			check(g, obj)
		}
	}).Should(Succeed())
	return obj
}

func (f *fixture) isAbsent(kind client.Object, name string) bool {
	return apierrors.IsNotFound(k8s.Get(f.t.Context(), client.ObjectKey{Namespace: f.namespace, Name: name}, kind))
}

func (f *fixture) awaitAbsent(kind client.Object, name string) {
	f.t.Helper()
	f.Eventually(f.isAbsent).WithArguments(kind, name).Should(BeTrue(), "%T %s should go", kind, name)
}

func (f *fixture) deployments() []appsv1.Deployment {
	var list appsv1.DeploymentList
	f.Expect(k8s.List(f.t.Context(), &list, client.InNamespace(f.namespace))).To(Succeed())
	return list.Items
}

// templates returns the Pod template of each Deployment, for seeing which ones roll.
func (f *fixture) templates() map[string]string {
	templates := map[string]string{}
	for _, deployment := range f.deployments() {
		templates[deployment.Name] = deployment.Spec.Template.String()
	}
	return templates
}

func (f *fixture) rolledSince(before map[string]string) []string {
	var rolled []string
	for name, template := range f.templates() {
		if before[name] != template {
			rolled = append(rolled, name)
		}
	}
	return rolled
}

// finish reports the Deployment as rolled out, unless it has changed since it was read.
func (f *fixture) finish(deployment *appsv1.Deployment) {
	count := *deployment.Spec.Replicas
	deployment.Status = appsv1.DeploymentStatus{
		ObservedGeneration: deployment.Generation, Replicas: count, UpdatedReplicas: count, ReadyReplicas: count, AvailableReplicas: count,
	}
	if err := k8s.Status().Update(f.t.Context(), deployment); !apierrors.IsConflict(err) {
		f.Expect(client.IgnoreNotFound(err)).To(Succeed())
	}
}

func (f *fixture) finishAll(except ...string) {
	for _, deployment := range f.deployments() {
		if deployment.Status.ObservedGeneration != deployment.Generation && !slices.Contains(except, deployment.Name) {
			f.finish(&deployment)
		}
	}
}

// settle lets every rollout succeed until obj is Ready.
func (f *fixture) settle(obj status.Object) {
	f.t.Helper()
	f.settleAt(obj, status.ReasonSucceeded, "")
}

// settleAt lets every rollout but those excepted succeed, until Ready has this reason and text.
func (f *fixture) settleAt(obj status.Object, reason, text string, except ...string) {
	f.t.Helper()
	f.Eventually(func(g Gomega) {
		f.finishAll(except...)
		f.expectCondition(g, obj, status.Ready, reason, text)
	}).Should(Succeed())
}

func (f *fixture) awaitCondition(obj status.Object, conditionType, reason, text string) {
	f.t.Helper()
	f.Eventually(func(g Gomega) { f.expectCondition(g, obj, conditionType, reason, text) }).Should(Succeed())
}

func (f *fixture) expectCondition(g Gomega, obj status.Object, conditionType, reason, text string) {
	g.Expect(k8s.Get(f.t.Context(), client.ObjectKeyFromObject(obj), obj)).To(Succeed())
	g.Expect(operatortest.CheckKStatus(obj)).To(Succeed())
	g.Expect(meta.FindStatusCondition(obj.GetConditions(), conditionType)).To(
		And(Not(BeNil()), HaveField("Reason", reason), HaveField("Message", ContainSubstring(text))))
}

// runPod makes a Pod for the Deployment, with this state of its container.
func (f *fixture) runPod(deployment *appsv1.Deployment, state corev1.ContainerStatus) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: f.meta(deployment.Name + "-pod"), Spec: deployment.Spec.Template.Spec}
	pod.Labels = deployment.Spec.Template.Labels
	f.create(pod)
	state.Name, state.Image = "app", pod.Spec.Containers[0].Image
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{state}
	f.Expect(k8s.Status().Update(f.t.Context(), pod)).To(Succeed())
	return pod
}

func longUnready() corev1.ContainerStatus {
	running := &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(time.Now().Add(-time.Hour))}
	return corev1.ContainerStatus{Started: new(true), State: corev1.ContainerState{Running: running}}
}

// env returns the variables that the Deployment's program would see.
func (f *fixture) env(name string) map[string]string {
	var env map[string]string
	// The Secret goes when the Deployment has moved on to another.
	await(f, name, func(g Gomega, deployment *appsv1.Deployment) {
		container := deployment.Spec.Template.Spec.Containers[0]
		env = map[string]string{}
		for _, source := range container.EnvFrom {
			var secret corev1.Secret
			g.Expect(k8s.Get(f.t.Context(), client.ObjectKey{Namespace: f.namespace, Name: source.SecretRef.Name}, &secret)).To(Succeed())
			for key, value := range secret.Data {
				env[key] = string(value)
			}
		}
		for _, variable := range container.Env {
			env[variable.Name] = strings.ReplaceAll(variable.Value, "$$", "$")
		}
	})
	return env
}

// secretOf returns the Secret that the Deployment's Pods read.
func (f *fixture) secretOf(deployment string) *corev1.Secret {
	return await[corev1.Secret](f, platform.SecretNameOf(await[appsv1.Deployment](f, deployment)))
}

func (f *fixture) secretNames() []string {
	var list corev1.SecretList
	f.Expect(k8s.List(f.t.Context(), &list, client.InNamespace(f.namespace))).To(Succeed())
	var names []string
	for _, secret := range list.Items {
		names = append(names, secret.Name)
	}
	return names
}

// settleUntil lets rollouts succeed until the Deployment has this value, and obj is Ready after that.
func (f *fixture) settleUntil(obj status.Object, deployment, variable, value string) {
	f.t.Helper()
	f.Eventually(func() map[string]string {
		f.finishAll()
		return f.env(deployment)
	}).Should(HaveKeyWithValue(variable, value))
	// A change of the spec is what lets the status show that a later pass has ended.
	if cd, ok := obj.(*v1alpha1.KlovercloudCD); ok {
		f.touch(cd)
	}
	f.settle(obj)
}

// touch raises the generation with an edit that changes no child.
func (f *fixture) touch(cd *v1alpha1.KlovercloudCD) {
	f.edit(cd, func() { cd.Spec.DB.Type = map[string]string{"": "MONGO"}[cd.Spec.DB.Type] })
}

func image(deployment *appsv1.Deployment) string {
	return deployment.Spec.Template.Spec.Containers[0].Image
}
