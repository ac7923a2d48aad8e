package apply_test

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/shared/status"
)

var server = operatortest.NewAPIServer()

func TestMain(m *testing.M) { operatortest.Main(m, server, nil) }

type fixture struct {
	*WithT
	apply.Applier
	writes *operatortest.Writes
	meta   metav1.ObjectMeta
}

func setUp(t *testing.T) fixture {
	t.Helper()
	g := NewWithT(t)
	cfg, writes := operatortest.RecordWrites(server.Config)
	c, err := client.New(cfg, client.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	return fixture{g, apply.Applier{Client: c, APIReader: c, Operator: "test-operator"}, writes,
		metav1.ObjectMeta{Namespace: operatortest.Namespace(t, c), Name: "child"}}
}

func (f fixture) deployment() *appsv1.Deployment {
	labels := map[string]string{"app": "child"}
	return &appsv1.Deployment{ObjectMeta: f.meta, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
			NodeSelector: map[string]string{"disk": "fast"},
			Volumes:      []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
			Containers: []corev1.Container{{
				Name: "app", Image: "app:1", Args: []string{"--a", "--b"},
				Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: 80}},
				Env: []corev1.EnvVar{
					{Name: "A", Value: "1"},
					{Name: "POD", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}},
				},
				Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("0.5")}},
			}},
		}},
	}}
}

func (f fixture) secret(value string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: f.meta, Data: map[string][]byte{"password": []byte(value)}}
}

func (f fixture) roleBinding() *rbacv1.RoleBinding {
	return &rbacv1.RoleBinding{
		ObjectMeta: f.meta,
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: "reader"},
		Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Name: "app"}},
	}
}

func (f fixture) edit(t *testing.T, obj client.Object, manager, jsonPatch string) {
	t.Helper()
	f.Expect(f.Client.Patch(t.Context(), obj, client.RawPatch(types.JSONPatchType, []byte(jsonPatch)), client.FieldOwner(manager))).To(Succeed())
}

func TestASecondApplyWritesNothingDespiteServerDefaults(t *testing.T) {
	f := setUp(t)
	service := &corev1.Service{ObjectMeta: f.meta, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80, TargetPort: intstr.FromString("http")}}}}
	for _, desired := range []client.Object{f.deployment(), f.secret("a"), f.roleBinding(), service} {
		f.Expect(f.Apply(t.Context(), desired.DeepCopyObject().(client.Object))).To(BeTrue())
		settled := f.writes.All()
		f.Expect(f.Apply(t.Context(), desired)).To(BeFalse())
		f.Expect(f.writes.All()).To(Equal(settled))
		f.Expect(desired.GetUID()).NotTo(BeEmpty(), "the live object is read back")
	}
}

func TestWhatIsNoLongerDesiredIsRemoved(t *testing.T) {
	f := setUp(t)
	f.Expect(f.Apply(t.Context(), f.deployment())).To(BeTrue())

	leaner := f.deployment()
	leaner.Spec.Template.Spec.NodeSelector = nil
	leaner.Spec.Template.Spec.Containers[0].Env = leaner.Spec.Template.Spec.Containers[0].Env[:1]
	f.Expect(f.Apply(t.Context(), leaner)).To(BeTrue())
	f.Expect(leaner.Spec.Template.Spec.NodeSelector).To(BeEmpty())
	f.Expect(leaner.Spec.Template.Spec.Containers[0].Env).To(HaveLen(1))
}

func TestHandEditsAreUndone(t *testing.T) {
	const pod = "/spec/template/spec"
	for name, patch := range map[string]string{
		"changed image":   `[{"op":"replace","path":"` + pod + `/containers/0/image","value":"app:2"}]`,
		"added argument":  `[{"op":"add","path":"` + pod + `/containers/0/args/-","value":"--c"}]`,
		"removed env":     `[{"op":"remove","path":"` + pod + `/containers/0/env/0"}]`,
		"added env":       `[{"op":"add","path":"` + pod + `/containers/0/env/-","value":{"name":"B","value":"2"}}]`,
		"added container": `[{"op":"add","path":"` + pod + `/containers/-","value":{"name":"b","image":"b"}}]`,
		"added field":     `[{"op":"add","path":"` + pod + `/hostNetwork","value":true}]`,
		"added selector":  `[{"op":"add","path":"` + pod + `/nodeSelector/zone","value":"a"}]`,
		"removed mark":    `[{"op":"remove","path":"/metadata/labels"}]`,
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			original, repaired := f.deployment(), f.deployment()
			f.Expect(f.Apply(t.Context(), original)).To(BeTrue())
			f.edit(t, f.deployment(), "kubectl-edit", patch)

			f.Expect(f.Apply(t.Context(), repaired)).To(BeTrue())
			f.Expect(repaired.Spec).To(Equal(original.Spec))
			f.Expect(repaired.Labels).To(Equal(original.Labels))
			f.Expect(f.Apply(t.Context(), f.deployment())).To(BeFalse())
		})
	}
}

func TestAnAddedSubjectIsRemoved(t *testing.T) {
	f := setUp(t)
	f.Expect(f.Apply(t.Context(), f.roleBinding())).To(BeTrue())
	f.edit(t, f.roleBinding(), "someone", `[{"op":"add","path":"/subjects/-","value":{"kind":"User","name":"stranger"}}]`)

	repaired := f.roleBinding()
	f.Expect(f.Apply(t.Context(), repaired)).To(BeTrue())
	f.Expect(repaired.Subjects).To(HaveLen(1))
}

func TestMetadataRestartsAndOtherControllersAdditionsStay(t *testing.T) {
	f := setUp(t)
	f.Expect(f.Apply(t.Context(), f.deployment())).To(BeTrue())
	f.edit(t, f.deployment(), "kubectl-label", `[{"op":"add","path":"/metadata/labels/team","value":"a"}]`)
	f.edit(t, f.deployment(), "kubectl-rollout", `[{"op":"add","path":"/spec/template/metadata/annotations","value":{"restartedAt":"now"}}]`)
	f.edit(t, f.deployment(), "mesh", `[{"op":"add","path":"/spec/template/spec/containers/-","value":{"name":"proxy","image":"proxy"}}]`)

	f.Expect(f.Apply(t.Context(), f.deployment())).To(BeFalse())
}

func TestTheCacheKeepsOnlyHandEditsOfManagedFields(t *testing.T) {
	f := setUp(t)
	live := f.secret("a")
	f.Expect(f.Apply(t.Context(), live)).To(BeTrue())
	f.edit(t, live, "kubectl-patch", `[{"op":"add","path":"/data/extra","value":"YQ=="}]`)

	f.Expect(apply.TrimManagedFields(live)).To(HaveField("ManagedFields", ConsistOf(HaveField("Manager", "kubectl-patch"))))
}

func TestASecretsMetadataDoesNotDependOnItsValues(t *testing.T) {
	f := setUp(t)
	first, second := f.secret("a"), f.secret("b")
	f.Expect(f.Apply(t.Context(), first)).To(BeTrue())
	f.Expect(f.Apply(t.Context(), second)).To(BeTrue())
	f.Expect(second.Data).To(HaveKeyWithValue("password", []byte("b")))
	f.Expect(second.Annotations).To(Equal(first.Annotations))
}

func TestSomeoneElsesObjectIsNeitherOverwrittenNorDeleted(t *testing.T) {
	f := setUp(t)
	f.Expect(f.Client.Create(t.Context(), f.secret("theirs"))).To(Succeed())
	before := f.writes.All()

	_, err := f.Apply(t.Context(), f.secret("ours"))
	f.Expect(err).To(MatchError(ContainSubstring("Secret " + f.meta.Namespace + "/child")))
	f.Expect(status.Classify(err).Reason).To(Equal(apply.ReasonNotOwned))
	f.Expect(f.Delete(t.Context(), f.secret(""))).To(BeFalse())
	f.Expect(f.writes.All()).To(Equal(before))
}

func TestAChildBelongsToItsOwnerByName(t *testing.T) {
	f := setUp(t)
	childOf := func(owner string, uid types.UID) *corev1.Secret {
		child := f.secret("a")
		child.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: owner, UID: uid, Controller: new(true)}}
		return child
	}
	f.Expect(f.Apply(t.Context(), childOf("first", "1"))).To(BeTrue())
	f.Expect(f.Apply(t.Context(), childOf("second", "2"))).Error().To(MatchError(ContainSubstring("belongs to something else")))

	restored := childOf("first", "3")
	f.Expect(f.Apply(t.Context(), restored)).To(BeTrue())
	f.Expect(restored.OwnerReferences).To(ConsistOf(HaveField("UID", types.UID("3"))))
}

func TestDeleteRemovesOursOnce(t *testing.T) {
	f := setUp(t)
	f.Expect(f.Apply(t.Context(), f.secret("a"))).To(BeTrue())
	f.Expect(f.Delete(t.Context(), f.secret(""))).To(BeTrue())
	f.Expect(f.Client.Get(t.Context(), client.ObjectKeyFromObject(f.secret("")), &corev1.Secret{})).To(Satisfy(apierrors.IsNotFound))
	f.Expect(f.Delete(t.Context(), f.secret(""))).To(BeFalse())
}
