package controllers_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

func published() *v1alpha1.Expose {
	return &v1alpha1.Expose{
		Route:      v1alpha1.Route{Ingress: &v1alpha1.Ingress{ClassName: "nginx"}},
		APIService: &v1alpha1.Endpoint{Host: "api.example.com", TLSSecretName: "tls"},
		Security:   &v1alpha1.Endpoint{Host: "login.example.com"},
	}
}

func (f *fixture) ingresses() []networkingv1.Ingress {
	var list networkingv1.IngressList
	f.Expect(k8s.List(f.t.Context(), &list, client.InNamespace(f.namespace))).To(Succeed())
	return list.Items
}

func TestAChangedHostReachesEverythingThatIsDerivedFromIt(t *testing.T) {
	f := parallelFixture(t)
	cd := f.install(withRemoteAgent, func(s *v1alpha1.KlovercloudCDSpec) { s.Expose = published() })
	console := f.console(v1alpha1.ConsoleSpec{InstallRef: &v1alpha1.InstallRef{Name: "cd"}})
	f.settleAt(cd, v1alpha1.ReasonProgressing, "security is rolling out", "cd-security")
	f.Expect(f.ingresses()).To(ConsistOf(HaveField("Name", "cd-api-service")), "a visitor could register before the administrator exists")
	f.settle(cd)
	f.Expect(f.ingresses()).To(HaveLen(2))

	f.edit(cd, func() { cd.Spec.Expose.APIService.Host = "new.example.com" })
	f.settle(cd)
	const api = "https://new.example.com/api/v1"
	ingress := await[networkingv1.Ingress](f, "cd-api-service")
	f.Expect(ingress.Spec.TLS).To(ConsistOf(networkingv1.IngressTLS{Hosts: []string{"new.example.com"}, SecretName: "tls"}))
	f.Expect(ingress.Spec.Rules).To(ConsistOf(HaveField("Host", "new.example.com")))
	f.Expect(cd.Status.URLs.APIService).To(Equal(api))
	f.Expect(f.secretValue("cd-remote-far", "url")).To(Equal(api))
	f.Expect(f.env("cd-integration-manager")).To(And(
		HaveKeyWithValue("GITHUB_WEBHOOK_CONSUMING_URL", api+"/githubs"), HaveKeyWithValue("BITBUCKET_WEBHOOK_CONSUMING_URL", api+"/bitbuckets")))
	f.settleUntil(console, "web-console", "V1_API_ENDPOINT", api+"/")
	f.Expect(f.env("web-console")).To(And(
		HaveKeyWithValue("V1_API_ENDPOINT_WS", "wss://new.example.com/api/v1/"), HaveKeyWithValue("V1_AUTH_ENDPOINT", "https://login.example.com/api/v1/")))

	// Taking it off the internet must work even while something else is wrong.
	f.edit(cd, func() {
		cd.Spec.Expose, cd.Spec.DB.Password, cd.Spec.DB.PasswordSecretRef = nil, "", &v1alpha1.SecretKeyRef{Name: "absent"}
	})
	f.Eventually(f.ingresses).Should(BeEmpty())
}

func TestAGatewayWorksOnceItsAPIIsInstalled(t *testing.T) {
	f := parallelFixture(t)
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) {
		s.Expose = &v1alpha1.Expose{
			Route:      v1alpha1.Route{Gateway: &v1alpha1.Gateway{Name: "edge", Namespace: "gateways", SectionName: "https"}},
			APIService: &v1alpha1.Endpoint{Host: "api.example.com"},
		}
	})
	// With -count, an earlier run has installed it.
	if meta.IsNoMatchError(k8s.List(t.Context(), &gatewayv1.HTTPRouteList{})) {
		f.settleAt(cd, v1alpha1.ReasonGatewayAPIMissing, "install the Gateway API")
	}

	module, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "sigs.k8s.io/gateway-api").Output()
	f.Expect(err).NotTo(HaveOccurred())
	crd := filepath.Join(strings.TrimSpace(string(module)), "config", "crd", "standard", "gateway.networking.k8s.io_httproutes.yaml")
	f.Expect(envtest.InstallCRDs(server.Config, envtest.CRDInstallOptions{Paths: []string{crd}, MaxTime: operatortest.Patience})).Error().To(Succeed())
	f.touch(cd)
	f.settle(cd)
	route := await[gatewayv1.HTTPRoute](f, "cd-api-service")
	f.Expect(route.Spec.Hostnames).To(ConsistOf(BeEquivalentTo("api.example.com")))
	f.Expect(route.Spec.ParentRefs).To(ConsistOf(HaveField("SectionName", HaveValue(BeEquivalentTo("https")))))

	f.delete(route)
	await[gatewayv1.HTTPRoute](f, route.Name)

	f.edit(cd, func() { cd.Spec.Expose = published() })
	f.awaitAbsent(route, route.Name)
	f.Eventually(f.ingresses).Should(HaveLen(2))
}
