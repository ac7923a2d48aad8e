//go:build e2e

package klovercloud_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/test/demo/klovercloud"
	"github.com/quintet-operators/quintet/test/image"
	"github.com/quintet-operators/quintet/test/sandbox"
)

const databasePassword = "p@ss/w:rd%41 +$?"

// TestTheRealPlatform runs the platform's own programs as the Pods that the operator makes.
// KLOVERCLOUD_BINARIES lists folders, as PATH does. Each has one build of the platform: static
// Linux binaries that are named after their images. MONGOD is the path of mongod.
func TestTheRealPlatform(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("KLOVERCLOUD_BINARIES"))
	if len(folders) == 0 {
		t.Skip("set KLOVERCLOUD_BINARIES to a folder with the platform's binaries: see docs/klovercloud-operator/testing.md")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			hub := startPlatform(t, folder)
			hub.administratorLogsInAndHasACompany(t)
			hub.agentRoutesTakeOnlyAgentTokens(t)
			hub.agentIsRegistered(t, "local_agent")
			hub.externalAgentRegistersAndDeploys(t)
			hub.rotationEndsOldTokens(t)
		})
	}
}

type hub struct{ cd *v1alpha1.KlovercloudCD }

func startPlatform(t *testing.T, folder string) hub {
	g, version := NewWithT(t), filepath.Base(folder)
	for _, name := range append([]string{"ci-light-house-command", "ci-light-house-query", "ci-terminal"}, klovercloud.CoreImages...) {
		g.Expect(s.LoadImage(t.Context(), "platform.test/"+name+":"+version, image.Spec{Program: filepath.Join(folder, name)})).Error().To(Succeed())
	}
	namespace := freshNamespace(t, "kc-hub")
	apply(t, `
apiVersion: base.cd.klovercloud.com/v1alpha1
kind: KlovercloudCD
metadata: {name: cd, namespace: %s}
spec:
  registry: platform.test
  version: %q
  db: {server_url: %s, server_port: %q, user_name: team@example, password_secret_ref: {name: mongodb}}
  security:
    size: 2
    user: {email: admin@example.com, company_name: Example $(HOME) Ltd}
  integration_manager: {per_day_total_process: "77"}
  agent: {light_house_enabled: "true"}
  terminal: {enabled: "true"}
  remote_agents: [{name: edge}]
`, namespace, version, sandbox.NodeIP, mongoPort)
	cd := &v1alpha1.KlovercloudCD{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "cd"}}
	awaitTrouble(t, cd, v1alpha1.ReasonSecretMissing, "mongodb")

	startMongoDB(t, cmp.Or(os.Getenv("MONGOD"), "mongod"), "team@example", databasePassword, cd.Status.Databases)
	setPassword := func(password string) {
		apply(t, `{apiVersion: v1, kind: Secret, metadata: {name: mongodb, namespace: %s}, stringData: {password: %q}}`, namespace, password)
	}
	setPassword("wrong")
	awaitTrouble(t, cd, v1alpha1.ReasonDatabaseUnreachable, "integration-manager and event-bank cannot read")
	setPassword(databasePassword + "\n")
	awaitReady(t, cd)

	var pods corev1.PodList
	g.Expect(s.Client.List(t.Context(), &pods, client.InNamespace(namespace))).To(Succeed())
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp.IsZero() {
			g.Expect(pod.Status.ContainerStatuses).To(HaveEach(HaveField("RestartCount", BeZero())), pod.Name)
		}
	}
	return hub{cd}
}

// call sends a request to a component's Service, decodes the reply's data, and returns its status code.
// A header is a name and a value.
func (h hub) call(g Gomega, t *testing.T, component, request, body string, data any, header ...string) int {
	method, path, _ := strings.Cut(request, " ")
	url := fmt.Sprintf("http://cd-%s.%s.svc.cluster.local/api/v1%s", component, h.cd.Namespace, path)
	outgoing, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	g.Expect(err).NotTo(HaveOccurred())
	outgoing.Header.Set("Content-Type", "application/json")
	if len(header) > 0 {
		outgoing.Header.Set(header[0], header[1])
	}
	response, err := klovercloud.HTTPClient.Do(outgoing)
	g.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	g.Expect(err).NotTo(HaveOccurred())
	if data != nil && response.StatusCode == http.StatusOK {
		g.Expect(json.Unmarshal(reply, &struct{ Data any }{data})).To(Succeed())
	}
	return response.StatusCode
}

func (h hub) logIn(t *testing.T) string {
	var session struct {
		AccessToken string `json:"access_token"`
	}
	login := fmt.Sprintf(`{"email": "admin@example.com", "password": %q}`, secretValue(t, h.cd.Namespace, h.cd.Status.AdminSecret, "password"))
	NewWithT(t).Eventually(func(g Gomega) int {
		return h.call(g, t, "security", "POST /oauth/login?grant_type=password", login, &session)
	}).Should(Equal(http.StatusOK))
	return session.AccessToken
}

func (h hub) administratorLogsInAndHasACompany(t *testing.T) {
	g, token := NewWithT(t), h.logIn(t)
	var claims struct {
		jwt.RegisteredClaims
		Data struct {
			Resources []struct{ Roles []struct{ Name string } }
			Metadata  struct {
				CompanyID string `json:"company_id"`
			}
		}
	}
	g.Expect(jwt.NewParser().ParseUnverified(token, &claims)).Error().To(Succeed())
	g.Expect(claims.ExpiresAt.Sub(claims.IssuedAt.Time).Seconds()).To(BeNumerically("~", 300, 1))
	g.Expect(claims.Data.Resources).To(And(HaveLen(8), HaveEach(HaveField("Roles", ConsistOf(HaveField("Name", "ADMIN"))))))

	var company struct {
		Name     string
		Metadata struct {
			PerDay int `json:"total_process_per_day"`
		} `json:"_metadata"`
	}
	request := "GET /companies/" + claims.Data.Metadata.CompanyID
	g.Eventually(func(g Gomega) {
		g.Expect(h.call(g, t, "api-service", request, "", &company, "Authorization", "Bearer "+token)).To(Equal(http.StatusOK))
	}).Should(Succeed())
	g.Expect(company.Name).To(Equal("Example $(HOME) Ltd"))
	g.Expect(company.Metadata.PerDay).To(Equal(77))
	g.Expect(h.call(g, t, "api-service", request, "", nil)).To(Equal(http.StatusUnauthorized))
	t.Log("The administrator logs in with 8 resources, and the company is there")
}

func (h hub) poll(g Gomega, t *testing.T, token string) int {
	return h.call(g, t, "api-service", "GET /process_life_cycle_events?count=1&agent=edge", "", nil, "token", token)
}

func (h hub) remoteToken(t *testing.T) string {
	return secretValue(t, h.cd.Namespace, "cd-remote-edge", "token")
}

func (h hub) agentRoutesTakeOnlyAgentTokens(t *testing.T) {
	g := NewWithT(t)
	g.Expect(h.poll(g, t, h.remoteToken(t))).To(Equal(http.StatusOK))
	g.Expect(h.poll(g, t, h.logIn(t))).To(Equal(http.StatusUnauthorized))
}

// agentIsRegistered asks integration-manager, because api-service answers 200 even if storing failed.
func (h hub) agentIsRegistered(t *testing.T, name string) {
	NewWithT(t).Eventually(func(g Gomega) {
		var agent struct{ Name string }
		g.Expect(h.call(g, t, "integration-manager", "GET /agents/"+name, "", &agent)).To(Equal(http.StatusOK))
		g.Expect(agent.Name).To(Equal(name))
	}).Should(Succeed())
	t.Logf("The agent %s has registered", name)
}

func (h hub) externalAgentRegistersAndDeploys(t *testing.T) {
	g, namespace := NewWithT(t), freshNamespace(t, "kc-spoke")
	apply(t, `
{apiVersion: v1, kind: Secret, metadata: {name: hub, namespace: %[1]s}, stringData: {token: %[2]q, url: %[3]q}}
---
apiVersion: base.cd.klovercloud.com/v1alpha1
kind: ExternalAgent
metadata: {name: edge, namespace: %[1]s}
spec: {registry: platform.test, version: %[4]q, agent: {token_secret_ref: {name: hub}, deploy_namespaces: [%[1]s]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: %[1]s, labels: {app: app}}
spec:
  replicas: 0
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec: {containers: [{name: app, image: "app:1"}]}
`, namespace, h.remoteToken(t), secretValue(t, h.cd.Namespace, "cd-remote-edge", "url"), h.cd.Spec.Version)
	awaitReady(t, &v1alpha1.ExternalAgent{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "edge"}})
	h.agentIsRegistered(t, "edge")

	// This is a pipeline after its build. A job that is due is "paused" in the release, and "queued" later.
	step := fmt.Sprintf(`"type": "DEPLOY", "descriptors": [], "params": {"type": "deployment", "name": "app", "namespace": %q, "images": "app:2"}`, namespace)
	job := fmt.Sprintf(`{"events": [
		{"process_id": "1", "step": "build", "step_type": "BUILD", "status": "completed",
			"pipeline": {"process_id": "1", "_metadata": {"company_id": "1"}, "steps": [{"name": "a", %[1]s}, {"name": "b", %[1]s}]}},
		{"process_id": "1", "step": "a", "step_type": "DEPLOY", "status": "paused", "trigger": "AUTO", "agent": "edge"},
		{"process_id": "1", "step": "b", "step_type": "DEPLOY", "status": "queued", "trigger": "AUTO", "agent": "edge"}]}`, step)
	g.Expect(h.call(g, t, "event-bank", "POST /process_life_cycle_events", job, nil)).To(Equal(http.StatusOK))
	g.Eventually(func() string {
		return kubectl(t, "get", "deployment/app", "--namespace", namespace, "--output=jsonpath={.spec.template.spec.containers[0].image}")
	}).Should(Equal("app:2"))
	t.Log("The ExternalAgent took a job and changed a Deployment's image, with the chart's role")
}

func (h hub) rotationEndsOldTokens(t *testing.T) {
	g, old := NewWithT(t), h.remoteToken(t)
	patch(t, h.cd, `{"keys": {"user_rotation": 1, "agent_rotation": 1}}`)
	awaitReady(t, h.cd)
	g.Eventually(func(g Gomega) int { return h.poll(g, t, old) }).Should(Equal(http.StatusUnauthorized))
	h.administratorLogsInAndHasACompany(t)
	h.agentRoutesTakeOnlyAgentTokens(t)
	t.Log("After a rotation the old token is refused, and the new keys work")
}
