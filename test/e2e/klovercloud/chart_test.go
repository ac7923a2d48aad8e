//go:build e2e

package klovercloud_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/test/demo/klovercloud"
)

// standInInstall returns an install for the stand-in images, before it is created.
func standInInstall(namespace string) *v1alpha1.KlovercloudCD {
	return &v1alpha1.KlovercloudCD{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "cd"}, Spec: v1alpha1.KlovercloudCDSpec{
		DB:       v1alpha1.Database{ServerURL: "mongodb." + klovercloud.Namespace, UserName: "user", Password: "password"},
		Security: v1alpha1.Security{User: v1alpha1.Administrator{Email: "admin@example.com"}},
	}}
}

// can asks the API server whether a ServiceAccount may do something such as "create pods/exec" or "get deployments.apps".
func can(t *testing.T, namespace, account, action, where string) bool {
	t.Helper()
	verb, resource, _ := strings.Cut(action, " ")
	resource, subresource, _ := strings.Cut(resource, "/")
	resource, group, _ := strings.Cut(resource, ".")
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               "system:serviceaccount:" + namespace + ":" + account,
		ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: where, Verb: verb, Group: group, Resource: resource, Subresource: subresource},
	}}
	NewWithT(t).Expect(s.Client.Create(t.Context(), review)).To(Succeed())
	return review.Status.Allowed
}

func TestComponentsGetTheGrantedRightsAndDeletionLeavesNothing(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	g.Expect(klovercloud.LoadStandIns(t.Context(), s, "v0.0.1-beta", "ci-terminal", "ci-light-house-command", "ci-light-house-query")).To(Succeed())
	namespace, target := freshNamespace(t, "kc-rights"), freshNamespace(t, "kc-rights-target")
	cd := standInInstall(namespace)
	cd.Spec.Agent = v1alpha1.Agent{DeployNamespaces: []string{target, "kube-system"}, LightHouseEnabled: "true"}
	cd.Spec.Terminal.Enabled = "true"
	g.Expect(s.Client.Create(t.Context(), cd)).To(Succeed())
	awaitTrouble(t, cd, v1alpha1.ReasonNotGranted, `"kube-system"`)

	for _, check := range []struct {
		account, action, where string
		allowed                bool
	}{
		{"cd-agent", "patch deployments.apps", target, true},
		{"cd-agent", "patch deployments.apps", "kube-system", false},
		{"cd-agent", "create pods", namespace, false},
		{"cd-agent", "create rolebindings.rbac.authorization.k8s.io", target, false},
		{"cd-agent", "list pods", "", true},
		{"cd-agent", "list secrets", "", false},
		{"cd-terminal", "create pods/exec", target, true},
		{"cd-terminal", "create pods/exec", namespace, false},
		{"cd-core-engine", "create taskruns.tekton.dev", cd.Status.BuildNamespace, true},
		{"cd-core-engine", "get secrets", namespace, false},
	} {
		g.Expect(can(t, namespace, check.account, check.action, check.where)).To(Equal(check.allowed), "%+v", check)
	}
	const roles = " clusterroles.rbac.authorization.k8s.io"
	for _, action := range []string{"bind" + roles, "escalate" + roles, "create" + roles, "create pods/exec", "delete tasks.tekton.dev"} {
		g.Expect(can(t, klovercloud.Operator, klovercloud.Operator, action, "")).To(BeFalse(), action)
	}

	g.Expect(s.Client.Delete(t.Context(), cd)).To(Succeed())
	g.Eventually(func() string {
		return kubectl(t, "get", "--all-namespaces", "--output=name", "--selector=klovercloud.quintet.dev/owner-namespace="+namespace,
			"namespaces,clusterrolebindings,rolebindings,deployments,pods,services,serviceaccounts,networkpolicies,secrets")
	}).Should(Equal("secret/cd-admin\nsecret/cd-keys\n"))
}

func TestTroubleOnARealNodeIsNamedAndContained(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	g.Expect(klovercloud.LoadStandIns(t.Context(), s, "next", klovercloud.CoreImages...)).To(Succeed())
	cd := standInInstall(freshNamespace(t, "kc-upgrade"))
	cd.Spec.DB.ServerURL, cd.Spec.ImagePullPolicy = "localhost", "Never"
	g.Expect(s.Client.Create(t.Context(), cd)).To(Succeed())
	awaitTrouble(t, cd, v1alpha1.ReasonDatabaseUnreachable, "MongoDB at localhost:27017")
	patch(t, cd, `{"db": {"server_url": "mongodb.klovercloud"}}`)
	awaitReady(t, cd)
	before := cd.Status.DeepCopy()

	patch(t, cd, `{"version": "absent"}`)
	awaitTrouble(t, cd, v1alpha1.ReasonProgressing, "cannot pull quay.io/klovercloud/ci-event-bank:absent")
	g.Expect(cd.Status.EventBankPods).To(ContainElements(before.EventBankPods), "the old Pod goes on serving")
	g.Expect(cd.Status.APIServicePods).To(Equal(before.APIServicePods))
	g.Expect(cd.Status.CoreEnginePods).To(Equal(before.CoreEnginePods))

	patch(t, cd, `{"version": "next"}`)
	awaitReady(t, cd)
	g.Expect(cd.Status.Components).To(HaveEach(HaveField("Version", "next")))
}

func TestAConsoleIsPublishedBesideItsInstall(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	g.Expect(klovercloud.LoadStandIns(t.Context(), s, "v0.0.1-beta", "ci-console")).To(Succeed())
	namespace := freshNamespace(t, "kc-console")
	// The console's image starts as root.
	kubectl(t, "label", "namespace", namespace, "--overwrite", "pod-security.kubernetes.io/enforce=baseline")
	cd, via := standInInstall(namespace), v1alpha1.Route{Ingress: &v1alpha1.Ingress{}}
	cd.Spec.Expose = &v1alpha1.Expose{Route: via, APIService: &v1alpha1.Endpoint{Host: "api.example.com"}, Security: &v1alpha1.Endpoint{Host: "login.example.com"}}
	console := &v1alpha1.Console{ObjectMeta: cd.ObjectMeta, Spec: v1alpha1.ConsoleSpec{
		InstallRef: &v1alpha1.InstallRef{Name: cd.Name},
		Expose:     &v1alpha1.ConsoleExpose{Route: via, Endpoint: v1alpha1.Endpoint{Host: "cd.example.com"}},
	}}
	g.Expect(s.Client.Create(t.Context(), cd)).To(Succeed())
	g.Expect(s.Client.Create(t.Context(), console)).To(Succeed())
	awaitReady(t, console)
	g.Expect(console.Status.ConsolePods).To(HaveLen(1))
	g.Expect(strings.Fields(kubectl(t, "get", "ingresses", "--namespace", namespace, "--output=jsonpath={..tls[0].hosts[0]}"))).
		To(ConsistOf("api.example.com", "login.example.com", "cd.example.com"))
}

func TestAnAuthorNeedsTheRightsThatTheObjectWouldGiveThem(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	namespace := freshNamespace(t, "kc-author")
	allow := func(name, verb, resource string) {
		kubectl(t, "create", "role", name, "--namespace", namespace, "--verb", verb, "--resource", resource)
		kubectl(t, "create", "rolebinding", name, "--namespace", namespace, "--role", name, "--user", "author")
	}
	config := rest.CopyConfig(s.Config)
	config.Impersonate.UserName = "author"
	author, err := client.New(config, client.Options{Scheme: s.Client.Scheme()})
	g.Expect(err).NotTo(HaveOccurred())
	create := func() error {
		cd := standInInstall(namespace)
		cd.Spec.Expose = &v1alpha1.Expose{Route: v1alpha1.Route{Ingress: &v1alpha1.Ingress{}}, APIService: &v1alpha1.Endpoint{Host: "api.example.com"}}
		return author.Create(t.Context(), cd, client.DryRunAll)
	}

	allow("installs", "create", "klovercloudcds")
	g.Eventually(create).Should(MatchError(ContainSubstring("allowed to get Secrets")))
	allow("secrets", "get", "secrets")
	g.Eventually(create).Should(MatchError(ContainSubstring("allowed to create Deployments")))
	allow("deployments", "create", "deployments")
	g.Eventually(create).Should(MatchError(ContainSubstring("spec.expose makes Ingresses")))
	allow("ingresses", "create", "ingresses")
	g.Eventually(create).Should(Succeed())
}
