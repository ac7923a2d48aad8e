package controllers_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

func TestEveryOriginalFieldIsInTheSchemaWithItsType(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	table, err := os.ReadFile(operatortest.ReferenceData(t, "fields", "klovercloud.tsv"))
	g.Expect(err).NotTo(HaveOccurred())
	schemas := map[string]apiextensionsv1.JSONSchemaProps{}
	for _, crd := range server.CRDs {
		schemas[crd.Spec.Names.Kind] = *crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	}
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	g.Expect(len(rows)).To(BeNumerically(">", 100))
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		schema := schemas[cells[0]]
		for name := range strings.SplitSeq(cells[1], ".") {
			schema = schema.Properties[name]
		}
		g.Expect(schema.Type).To(Equal(cells[2]), row)
	}
}

func TestAManifestInTheOriginalsStyleGetsReady(t *testing.T) {
	f := parallelFixture(t)
	obj := &unstructured.Unstructured{}
	f.Expect(yaml.Unmarshal([]byte(`
apiVersion: base.cd.klovercloud.com/v1alpha1
kind: KlovercloudCD
metadata: {name: old}
spec:
  version: v0.0.1-beta
  db: {type: MONGO, server_url: 10.0.0.5, server_port: "27017/?authSource=admin", user_name: u, password: p}
  security:
    size: 1
    user: {first_name: A, last_name: B, email: a@example.com, password: p, phone: "", company_name: C}
    mail_server_host_email: ""
    mail_server_host_email_secret: ""
    smtp_host: ""
    smtp_port: ""
  api_service: {size: 1, resources: {requests: {cpu: 66m, memory: 256Mi}, limits: {cpu: 1}}}
  integration_manager:
    size: 1
    per_day_total_process: "200"
    concurrent_process: ""
    github_webhook_consuming_url: http://cd.example.com/api/v1/githubs
    bitbucket_webhook_consuming_url: ""
    pipeline_purging: ENABLE
  event_bank: {size: 1}
  core_engine: {size: 1, number_of_concurrent_process: 0}
  light_house: {enabled: "false", command: {size: 1}, query: {size: 1}}
  agent: {size: 1, pull_size: "5", light_house_enabled: "false", token: "", event_store_url: "", terminal_base_url: ""}
  terminal: {enabled: "false", size: 0}
`), obj)).To(Succeed())
	obj.SetNamespace(f.namespace)
	f.Expect(k8s.Create(t.Context(), obj, client.FieldValidation("Strict"))).To(Succeed())
	f.settle(&v1alpha1.KlovercloudCD{ObjectMeta: f.meta("old")})
	f.Expect(f.templates()).To(HaveLen(6))
	f.Expect(f.env("old-security")).To(HaveKeyWithValue("MONGO_PORT", "27017/?authSource=admin"))
}

func TestTheSamplesAreAccepted(t *testing.T) {
	f := parallelFixture(t)
	dir := operatortest.Path("deploy", "samples", platform.Operator)
	files, err := filepath.Glob(filepath.Join(dir, "more", "*.yaml"))
	f.Expect(err).NotTo(HaveOccurred())
	kinds := map[string]bool{}
	for _, file := range append(files, filepath.Join(dir, "klovercloudcd.yaml")) {
		text, err := os.ReadFile(file)
		f.Expect(err).NotTo(HaveOccurred())
		for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(string(text))); ; {
			obj := &unstructured.Unstructured{}
			if err := decoder.Decode(obj); err != nil {
				f.Expect(err).To(MatchError(io.EOF), file)
				break
			}
			obj.SetNamespace(f.namespace)
			f.Expect(k8s.Create(t.Context(), obj, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed(), file)
			kinds[obj.GetKind()] = true
		}
	}
	f.Expect(kinds).To(And(HaveKey(v1alpha1.KlovercloudCDKind), HaveKey(v1alpha1.ConsoleKind), HaveKey(v1alpha1.ExternalAgentKind)))
}

func TestBadInputIsRefusedWithTheField(t *testing.T) {
	f := parallelFixture(t)
	ref := &v1alpha1.SecretKeyRef{Name: "secret"}
	type cd = v1alpha1.KlovercloudCD
	for message, change := range map[string]func(*cd){
		"metadata.name is part of":       func(c *cd) { c.Name = strings.Repeat("a", 41) },
		"spec.db.server_url":             func(c *cd) { c.Spec.DB.ServerURL = "mongodb://db:27017" },
		"spec.db.server_port":            func(c *cd) { c.Spec.DB.ServerPort = "mongo" },
		"spec.db.type":                   func(c *cd) { c.Spec.DB.Type = "POSTGRES" },
		"either user_name":               func(c *cd) { c.Spec.DB.UserName = "" },
		"either password":                func(c *cd) { c.Spec.DB.PasswordSecretRef = ref },
		"already carries options":        func(c *cd) { c.Spec.DB.ServerPort, c.Spec.DB.Options = "1/?a=b", "c=d" },
		"spec.security.user.email":       func(c *cd) { c.Spec.Security.User.Email = "admin" },
		"spec.agent.pull_size":           func(c *cd) { c.Spec.Agent.PullSize = "0" },
		"spec.agent.light_house_enabled": func(c *cd) { c.Spec.Agent.LightHouseEnabled = "yes" },
		"github_webhook_consuming_url":   func(c *cd) { c.Spec.IntegrationManager.GitHubWebhookURL = "https://a.example.com/x?y=z" },
		"together with autoscaled":       func(c *cd) { c.Spec.Security.Size, c.Spec.Security.Autoscaled = new(int32(1)), true },
		"image is a whole reference":     func(c *cd) { c.Spec.EventBank.Image, c.Spec.EventBank.Version = "a", "b" },
		"spec.remote_agents[0].name":     func(c *cd) { c.Spec.RemoteAgents = []v1alpha1.RemoteAgent{{Name: "local_agent"}} },
		"either ingress or gateway":      func(c *cd) { c.Spec.Expose = &v1alpha1.Expose{Security: published().Security} },
		"a host of its own":              func(c *cd) { c.Spec.Expose = published(); c.Spec.Expose.Security = c.Spec.Expose.APIService },
		"needs terminal.enabled":         func(c *cd) { c.Spec.Expose = published(); c.Spec.Expose.Terminal = &v1alpha1.Endpoint{Host: "t"} },
	} {
		bad := f.minimal("cd")
		change(bad)
		f.Expect(k8s.Create(t.Context(), bad, client.DryRunAll)).To(MatchError(ContainSubstring(message)))
	}

	for message, bad := range map[string]client.Object{
		"set install_ref": &v1alpha1.Console{ObjectMeta: f.meta("web")},
		// The image's start script puts the value into a sed command.
		"spec.console.api_endpoint": &v1alpha1.Console{ObjectMeta: f.meta("web"), Spec: v1alpha1.ConsoleSpec{
			Console: v1alpha1.ConsoleWorkload{AuthEndpoint: "http://a", APIEndpoint: "http://user@b"},
		}},
		"agent.event_store_url": &v1alpha1.ExternalAgent{ObjectMeta: f.meta("far"), Spec: v1alpha1.ExternalAgentSpec{Agent: v1alpha1.Agent{Token: "t"}}},
	} {
		f.Expect(k8s.Create(t.Context(), bad, client.DryRunAll)).To(MatchError(ContainSubstring(message)))
	}
}

func TestWhatThePlatformReadsOnlyOnceCannotBeEdited(t *testing.T) {
	f := parallelFixture(t)
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) { s.Suspend = true })
	edited := cd.DeepCopy()
	f.Expect(f.tryEdit(edited, func() { edited.Spec.Security.User.Email = "other@example.com" })).To(MatchError(ContainSubstring("second administrator")))
	f.Expect(f.tryEdit(cd, func() { cd.Spec.Security.User.CompanyName = "Other" })).To(MatchError(ContainSubstring("only at the first start")))
}
