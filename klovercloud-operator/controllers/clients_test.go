package controllers_test

import (
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/shared/status"
)

func (f *fixture) console(spec v1alpha1.ConsoleSpec) *v1alpha1.Console {
	console := &v1alpha1.Console{ObjectMeta: f.meta("web"), Spec: spec}
	f.create(console)
	return console
}

func (f *fixture) externalAgent(agent v1alpha1.Agent) *v1alpha1.ExternalAgent {
	external := &v1alpha1.ExternalAgent{ObjectMeta: f.meta("cd"), Spec: v1alpha1.ExternalAgentSpec{Agent: agent}}
	f.create(external)
	return external
}

// foreignToken returns a token of some hub, which an ExternalAgent cannot verify.
func (f *fixture) foreignToken(name string, validFor time.Duration) string {
	claims := jwt.MapClaims{"exp": time.Now().Add(validFor).Unix(), "data": map[string]string{"name": name}}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte("key"))
	f.Expect(err).NotTo(HaveOccurred())
	return token
}

func TestAConsoleGetsEndpointsThatEndInASlashAndFollowsEdits(t *testing.T) {
	f := parallelFixture(t)
	console := f.console(v1alpha1.ConsoleSpec{
		Console: v1alpha1.ConsoleWorkload{AuthEndpoint: "http://login.example.com/api/v1", APIEndpoint: "http://api.example.com"},
	})
	f.settle(console)
	f.Expect(f.env("web-console")).To(And(
		HaveKeyWithValue("V1_AUTH_ENDPOINT", "http://login.example.com/api/v1/"),
		HaveKeyWithValue("V1_API_ENDPOINT", "http://api.example.com/api/v1/"),
		HaveKeyWithValue("V1_API_ENDPOINT_WS", "ws://api.example.com/api/v1/"),
	))
	f.Expect(f.ingresses()).To(BeEmpty())

	f.delete(await[corev1.Service](f, "web-console"))
	await[corev1.Service](f, "web-console")

	f.edit(console, func() {
		console.Spec.Console.Size = new(int32(2))
		console.Spec.Expose = &v1alpha1.ConsoleExpose{Route: v1alpha1.Route{Ingress: &v1alpha1.Ingress{}}, Endpoint: v1alpha1.Endpoint{Host: "cd.example.com"}}
	})
	f.settle(console)
	f.Expect(await[appsv1.Deployment](f, "web-console").Spec.Replicas).To(HaveValue(BeEquivalentTo(2)))
	f.Expect(f.ingresses()).To(HaveLen(1))
	f.Expect(console.Status.URL).To(Equal("https://cd.example.com"))
}

func TestAConsoleWaitsForItsInstallAndIsUpgradedAfterIt(t *testing.T) {
	f := parallelFixture(t)
	console := f.console(v1alpha1.ConsoleSpec{InstallRef: &v1alpha1.InstallRef{Name: "cd"}})
	f.awaitCondition(console, status.Ready, v1alpha1.ReasonInstallMissing, "no KlovercloudCD cd")
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) { s.Registry = "mirror.example.com" })
	f.awaitCondition(console, status.Stalled, v1alpha1.ReasonInvalidSettings, "publish both")
	f.edit(cd, func() { cd.Spec.Expose = published() })
	f.settle(console)

	f.edit(cd, func() { cd.Spec.Version = "v2" })
	f.awaitCondition(console, status.Ready, v1alpha1.ReasonProgressing, "waits for KlovercloudCD cd to roll out v2")
	f.Expect(image(await[appsv1.Deployment](f, "web-console"))).To(Equal("mirror.example.com/ci-console:v0.0.1-beta"))
	f.settle(console)
	f.Expect(image(await[appsv1.Deployment](f, "web-console"))).To(Equal("mirror.example.com/ci-console:v2"))
}

func TestAnExternalAgentPollsItsHubUnderTheNameInItsToken(t *testing.T) {
	f := parallelFixture(t)
	token := f.foreignToken("edge", time.Hour)
	agent := f.externalAgent(v1alpha1.Agent{Token: token, EventStoreURL: "https://hub.example.com/api/v1/"})
	f.settle(agent)
	f.Expect(f.env("cd-external-agent")).To(And(
		HaveKeyWithValue("API_SERVICE_URL", "https://hub.example.com/api/v1"), HaveKeyWithValue("AGENT_NAME", "edge"), HaveKeyWithValue("TOKEN", token)))
	f.Expect(agent.Status.AgentName).To(Equal("edge"))
	f.Expect(f.rights()).To(BeEmpty(), "where it deploys is the administrator's choice")
	f.Expect(await[networkingv1.NetworkPolicy](f, "cd-external-agent").Spec.Ingress).To(ConsistOf(HaveField("From", HaveLen(1))))
}

func TestAnExternalAgentSaysWhatIsWrongWithItsSecret(t *testing.T) {
	f := parallelFixture(t)
	secret := f.createSecret("hub", map[string]string{"token": "nonsense"})
	agent := f.externalAgent(v1alpha1.Agent{TokenSecretRef: &v1alpha1.SecretKeyRef{Name: "hub"}})
	f.awaitCondition(agent, status.Stalled, v1alpha1.ReasonInvalidToken, "spec.agent.token_secret_ref: it is not a JWT")
	set := func(key, value string) { f.edit(secret, func() { secret.Data[key] = []byte(value) }) }

	set("token", f.foreignToken("edge", -time.Hour))
	f.awaitCondition(agent, status.Ready, v1alpha1.ReasonSecretMissing, "has no key url")
	set("url", "hub.example.com")
	f.awaitCondition(agent, status.Stalled, v1alpha1.ReasonInvalidSettings, "http or https URL")
	set("url", "https://hub.example.com\n")
	f.awaitCondition(agent, status.Stalled, v1alpha1.ReasonInvalidToken, "expired")
	set("token", f.foreignToken("edge", time.Hour)+"\n")
	f.settle(agent)

	before, renewed := f.templates(), f.foreignToken("edge", 2*time.Hour)
	set("token", renewed)
	f.Eventually(f.rolledSince).WithArguments(before).Should(ConsistOf("cd-external-agent"))
	f.Expect(f.env("cd-external-agent")).To(HaveKeyWithValue("TOKEN", renewed))
}

func TestAnExternalAgentRunsBesideAnInstallOfTheSameName(t *testing.T) {
	f := parallelFixture(t)
	agent := f.externalAgent(v1alpha1.Agent{TokenSecretRef: &v1alpha1.SecretKeyRef{Name: "cd-remote-far"}})
	cd := f.readyInstall(withRemoteAgent)
	f.settle(agent)
	f.Expect(agent.Status.HubURL).To(Equal(cd.Status.URLs.APIService))
	f.Expect(f.verify(f.env("cd-external-agent")["TOKEN"], time.Now())).To(Succeed())
	f.Expect(f.templates()).To(HaveLen(7))
}
