package controllers_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/controllers"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/shared/status"
)

// rights lists each binding of one of the namespace's ServiceAccounts as "account role namespace".
func (f *fixture) rights() []string {
	var local rbacv1.RoleBindingList
	var global rbacv1.ClusterRoleBindingList
	f.Expect(k8s.List(f.t.Context(), &local)).To(Succeed())
	f.Expect(k8s.List(f.t.Context(), &global)).To(Succeed())
	var rights []string
	add := func(subjects []rbacv1.Subject, role, where string) {
		if i := slices.IndexFunc(subjects, func(s rbacv1.Subject) bool { return s.Namespace == f.namespace }); i >= 0 {
			rights = append(rights, subjects[i].Name+" "+role+" "+where)
		}
	}
	for _, binding := range local.Items {
		add(binding.Subjects, binding.RoleRef.Name, binding.Namespace)
	}
	for _, binding := range global.Items {
		add(binding.Subjects, binding.RoleRef.Name, "*")
	}
	return rights
}

func (f *fixture) clusterNamespace(name string) *corev1.Namespace {
	namespace := &corev1.Namespace{}
	f.Expect(k8s.Get(f.t.Context(), client.ObjectKey{Name: name}, namespace)).To(Succeed())
	return namespace
}

func (f *fixture) granting(inventory bool, namespaces ...string) func(*controllers.Base) {
	return func(b *controllers.Base) {
		b.Policy.Namespaces = map[string][]string{f.namespace: namespaces}
		if inventory {
			b.Policy.Inventory = []string{f.namespace}
		}
	}
}

func TestByDefaultOnlyBuildsHaveRightsAndOnlyInTheirOwnNamespace(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall()
	builds := cd.Status.BuildNamespace
	f.Expect(f.rights()).To(ConsistOf("cd-core-engine test-builder " + builds))
	f.Expect(f.env("cd-core-engine")).To(HaveKeyWithValue("CI_NAMESPACE", builds))
	f.Expect(f.clusterNamespace(builds).Labels).To(HaveKeyWithValue("pod-security.kubernetes.io/enforce", "baseline"))

	f.delete(cd)
	f.awaitAbsent(cd, "cd")
	f.Expect(f.rights()).To(BeEmpty())
	f.Expect(f.clusterNamespace(builds).DeletionTimestamp).NotTo(BeNil())
}

func TestRightsBeyondTheNamespaceFollowTheGrants(t *testing.T) {
	f := parallelFixture(t)
	target, builds := operatortest.Namespace(t, k8s), operatortest.Namespace(t, k8s)
	usersNamespace := f.clusterNamespace(builds)
	operator := f.startOperator(nil)
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) {
		s.Agent.DeployNamespaces, s.Agent.LightHouseEnabled, s.Terminal.Enabled = []string{f.namespace, target}, "true", "true"
		s.CoreEngine.BuildNamespace, s.CoreEngine.InputNamespaces = v1alpha1.NamespaceName(builds), []v1alpha1.NamespaceName{v1alpha1.NamespaceName(target)}
	})
	own := []string{"cd-agent test-deployer " + f.namespace, "cd-terminal test-shell " + f.namespace}
	f.settleAt(cd, v1alpha1.ReasonNotGranted, `spec.agent.deploy_namespaces: add "`+target+`" to grants.`+f.namespace+`.namespaces`)
	f.Expect(f.rights()).To(ConsistOf(own))
	f.awaitCondition(cd, v1alpha1.BuildsAvailable, v1alpha1.ReasonNotGranted, "")
	operator.stop()

	operator = f.startOperator(f.granting(true, target, builds))
	f.settle(cd)
	f.Expect(f.rights()).To(ConsistOf(append(slices.Clone(own),
		"cd-agent test-deployer "+target, "cd-terminal test-shell "+target, "cd-agent test-inventory *",
		"cd-core-engine test-builder "+builds, "cd-core-engine test-build-inputs "+target,
	)))
	f.edit(cd, func() { cd.Spec.Suspend = true })
	f.awaitCondition(cd, status.Ready, v1alpha1.ReasonSuspended, "")
	operator.stop()

	f.startOperator(nil)
	f.Eventually(f.rights).Should(ConsistOf(own), "suspending must not keep a right that is no longer granted")
	f.delete(cd)
	f.awaitAbsent(cd, "cd")
	f.Expect(f.clusterNamespace(builds)).To(Equal(usersNamespace))
}

func TestDeletionRemovesClusterWideRightsOfThatInstallAlone(t *testing.T) {
	f := parallelFixture(t)
	f.startOperator(f.granting(false, platform.Everywhere))
	agents := map[string]*v1alpha1.ExternalAgent{}
	for _, name := range []string{"leaving", "staying"} {
		agents[name] = &v1alpha1.ExternalAgent{ObjectMeta: f.meta(name), Spec: v1alpha1.ExternalAgentSpec{Agent: v1alpha1.Agent{
			DeployNamespaces: []string{platform.Everywhere}, TokenSecretRef: &v1alpha1.SecretKeyRef{Name: "absent"},
		}}}
		f.create(agents[name])
	}
	f.Eventually(f.rights).Should(HaveLen(2))
	f.delete(agents["leaving"])
	f.awaitAbsent(&v1alpha1.ExternalAgent{}, "leaving")
	f.Expect(f.rights()).To(ConsistOf("staying-external-agent test-deployer *"))
}

func TestANamespaceThatHasTheBuildNamespacesNameIsNeitherUsedNorDeleted(t *testing.T) {
	f := parallelFixture(t)
	cd := f.minimal("cd")
	theirs := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: platform.NewInstall(cd).BuildNamespace()}}
	f.create(theirs)
	f.create(cd)
	f.awaitCondition(cd, status.Ready, apply.ReasonNotOwned, theirs.Name)
	f.Expect(f.rights()).To(BeEmpty())
	f.delete(cd)
	f.awaitAbsent(cd, "cd")
	f.Expect(f.clusterNamespace(theirs.Name).ResourceVersion).To(Equal(theirs.ResourceVersion))
}

func TestABuildNamespaceWithAUsersSecretStays(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall()
	f.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: cd.Status.BuildNamespace, Name: "git-login"}})
	f.delete(cd)
	f.awaitAbsent(&v1alpha1.KlovercloudCD{}, "cd")
	f.Expect(f.clusterNamespace(cd.Status.BuildNamespace).DeletionTimestamp).To(BeNil())
	f.Expect(f.rights()).To(BeEmpty())
}

// Not parallel: the CRD concerns every install.
func TestTektonIsReportedAndNeverDeleted(t *testing.T) {
	f := newFixture(t)
	cd := f.readyInstall()
	f.awaitCondition(cd, v1alpha1.BuildsAvailable, v1alpha1.ReasonTektonMissing, "tekton.dev/v1alpha1")

	anything := &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object"}}
	crd := &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: "taskruns.tekton.dev"},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: "tekton.dev", Scope: apiextensionsv1.NamespaceScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Plural: "taskruns", Kind: "TaskRun"},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{
				{Name: "v1alpha1", Schema: anything}, {Name: "v1beta1", Served: true, Storage: true, Schema: anything},
			},
		},
	}
	f.create(crd)
	// Also for the operator's cache, since with Tekton no build namespace is ever deleted.
	defer func() {
		f.delete(crd)
		witness := f.minimal("witness")
		f.create(witness)
		f.awaitCondition(witness, v1alpha1.BuildsAvailable, v1alpha1.ReasonTektonMissing, "")
	}()
	f.awaitCondition(cd, v1alpha1.BuildsAvailable, v1alpha1.ReasonTektonIncompatible, "0.37")
	f.edit(crd, func() { crd.Spec.Versions[0].Served = true })
	f.awaitCondition(cd, v1alpha1.BuildsAvailable, status.ReasonSucceeded, "")

	f.delete(cd)
	f.awaitAbsent(&v1alpha1.KlovercloudCD{}, "cd")
	f.Expect(f.clusterNamespace(cd.Status.BuildNamespace).DeletionTimestamp).To(BeNil())
	f.Eventually(f.events).Should(ContainElement(HaveField("Note", ContainSubstring("may hold Tekton"))))
}
