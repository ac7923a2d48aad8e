package platform_test

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/keys"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
)

var testRing = sync.OnceValues(func() (keys.Ring, error) { return keys.Ring{}.Rotate(0, 0) })

// install returns an install with the required fields and these further ones.
func install(g Gomega, spec string) *v1alpha1.KlovercloudCD {
	cd := &v1alpha1.KlovercloudCD{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "cd"}}
	cd.Spec.DB = v1alpha1.Database{ServerURL: "db", UserName: "u", Password: "p"}
	cd.Spec.Security.User = v1alpha1.Administrator{Email: "a@example.com", Password: "p"}
	g.Expect(yaml.UnmarshalStrict([]byte(spec), &cd.Spec)).To(Succeed())
	return cd
}

func workloads(g Gomega, cd *v1alpha1.KlovercloudCD) map[string]platform.Workload {
	ring, err := testRing()
	g.Expect(err).NotTo(HaveOccurred())
	layout := platform.NewInstall(cd)
	credentials, err := layout.Credentials(nil, platform.Stored{Keys: ring, KeysCreated: time.Unix(0, 0)}, time.Unix(1, 0))
	g.Expect(err).NotTo(HaveOccurred())
	list, err := layout.Workloads(credentials, nil, true)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(slices.IsSortedFunc(list, func(a, b platform.Workload) int { return a.Stage - b.Stage })).To(BeTrue())
	byName := map[string]platform.Workload{}
	for _, workload := range list {
		byName[workload.Name] = workload
	}
	return byName
}

func container(w platform.Workload) corev1.Container {
	return w.Deployment.Spec.Template.Spec.Containers[0]
}

func env(w platform.Workload) map[string]string {
	values := map[string]string{}
	if w.Secret != nil {
		for name, value := range w.Secret.Data {
			values[name] = string(value)
		}
	}
	for _, variable := range container(w).Env {
		values[variable.Name] = variable.Value
	}
	return values
}

const everything = `{light_house: {enabled: "true"}, terminal: {enabled: "true"}}`

func TestEachOriginalSettingReachesItsVariable(t *testing.T) {
	g := NewWithT(t)
	all := workloads(g, install(g, `
db: {type: MONGO, server_url: host, server_port: "1", user_name: user, password: secret}
security:
  user: {first_name: F, last_name: L, email: e@example.com, password: P, phone: "2", company_name: C}
  mail_server_host_email: m@example.com
  mail_server_host_email_secret: M
  smtp_host: smtp
  smtp_port: "3"
integration_manager:
  per_day_total_process: "4"
  concurrent_process: "5"
  github_webhook_consuming_url: http://g
  bitbucket_webhook_consuming_url: http://b
  pipeline_purging: DISABLE
core_engine: {number_of_concurrent_process: 6}
agent: {pull_size: "7", light_house_enabled: "True", terminal_base_url: "http://t", terminal_api_version: v, event_store_url: "http://hub"}
`))
	for component, variables := range map[string]string{
		platform.Security: "MONGO_SERVER=host MONGO_PORT=1 MONGO_USERNAME=user MONGO_PASSWORD=secret USER_FIRST_NAME=F USER_LAST_NAME=L " +
			"USER_PASSWORD=P USER_PHONE=2 COMPANY_NAME=C MAIL_SERVER_HOST_EMAIL=m@example.com " +
			"MAIL_SERVER_HOST_EMAIL_SECRET=M SMTP_HOST=smtp SMTP_PORT=3",
		platform.IntegrationManager: "DEFAULT_PER_DAY_TOTAL_PROCESS=4 DEFAULT_NUMBER_OF_CONCURRENT_PROCESS=5 " +
			"GITHUB_WEBHOOK_CONSUMING_URL=http://g BITBUCKET_WEBHOOK_CONSUMING_URL=http://b PIPELINE_PURGING=DISABLE",
		platform.CoreEngine:        "ALLOWED_CONCURRENT_BUILD=6 EVENT_STORE_URL=http://cd-event-bank.team.svc/api/v1",
		platform.Agent:             "PULL_SIZE=7 LIGHTHOUSE_ENABLED=true TERMINAL_BASE_URL=http://t TERMINAL_API_VERSION=v API_SERVICE_URL=http://hub/api/v1",
		platform.LightHouseCommand: "DATABASE_NAME=team_cd-lighthouse",
		platform.LightHouseQuery:   "DATABASE_NAME=team_cd-lighthouse",
	} {
		for variable := range strings.FieldsSeq(variables) {
			name, value, _ := strings.Cut(variable, "=")
			g.Expect(env(all[component])).To(HaveKeyWithValue(name, value), component)
		}
	}
}

func TestEveryComponentHasItsOwnSizeAndResources(t *testing.T) {
	for component, path := range map[string]string{
		platform.Security: "security: %", platform.APIService: "api_service: %", platform.IntegrationManager: "integration_manager: %",
		platform.EventBank: "event_bank: %", platform.CoreEngine: "core_engine: %", platform.Agent: "agent: %", platform.Terminal: "terminal: %",
		platform.LightHouseCommand: "light_house: {command: %}", platform.LightHouseQuery: "light_house: {query: %}",
	} {
		g := NewWithT(t)
		cd := install(g, strings.Replace(path, "%", "{size: 3, resources: {limits: {cpu: 7}}}", 1))
		cd.Spec.LightHouse.Enabled, cd.Spec.Terminal.Enabled = "true", "true"
		for name, workload := range workloads(g, cd) {
			limits := container(workload).Resources.Limits
			g.Expect(*workload.Deployment.Spec.Replicas == 3).To(Equal(name == component), name)
			g.Expect(limits.Cpu().Value() == 7).To(Equal(name == component), name)
		}
	}
}

func TestAComponentsSettingsComeBeforeTheInstalls(t *testing.T) {
	g := NewWithT(t)
	all := workloads(g, install(g, `
registry: mirror
version: v2
image_pull_policy: Always
image_pull_secrets: [{name: common}]
scheduling: {node_selector: {pool: cd}, priority_class_name: high}
env: [{name: A, value: common}, {name: B, value: "$(A) $$"}]
event_bank:
  version: v3
  image_pull_secrets: [{name: own}]
  scheduling: {tolerations: [{key: k}]}
  env: [{name: A, value: own}, {name: RUN_MODE, value: own}]
agent: {image: "other@sha256:1"}
`))
	api, bank := all[platform.APIService], all[platform.EventBank]
	g.Expect(container(api)).To(And(HaveField("Image", "mirror/ci-api-service:v2"), HaveField("ImagePullPolicy", corev1.PullAlways)))
	g.Expect(container(bank).Image).To(Equal("mirror/ci-event-bank:v3"))
	g.Expect(container(all[platform.Agent]).Image).To(Equal("other@sha256:1"))
	g.Expect(api.Deployment.Spec.Template.Spec).To(And(
		HaveField("ImagePullSecrets", ConsistOf(HaveField("Name", "common"))), HaveField("NodeSelector", HaveKey("pool")), HaveField("PriorityClassName", "high")))
	g.Expect(bank.Deployment.Spec.Template.Spec).To(And(
		HaveField("ImagePullSecrets", ConsistOf(HaveField("Name", "own"))), HaveField("NodeSelector", BeEmpty()), HaveField("Tolerations", HaveLen(1))))
	g.Expect(env(bank)).To(And(HaveKeyWithValue("A", "own"), HaveKeyWithValue("RUN_MODE", "own"), HaveKeyWithValue("B", "$$(A) $$$$")))
}

func TestDefaultsAreSmallAndLockedDown(t *testing.T) {
	g := NewWithT(t)
	g.Expect(workloads(g, install(g, `{agent: {light_house_enabled: ""}}`))).To(HaveLen(6))
	g.Expect(platform.NewInstall(install(g, everything)).Routes).To(BeEmpty())

	all := workloads(g, install(g, everything))
	g.Expect(workloads(g, install(g, everything))[platform.Security].Deployment).To(Equal(all[platform.Security].Deployment), "rendering is repeatable")
	for name, workload := range all {
		usesKubernetes := name == platform.CoreEngine || name == platform.Agent || name == platform.Terminal
		g.Expect(workload.Deployment.Spec.Template.Spec.AutomountServiceAccountToken).To(HaveValue(Equal(usesKubernetes)), name)
		g.Expect(container(workload).SecurityContext).To(And(HaveField("RunAsNonRoot", HaveValue(BeTrue())), HaveField("ReadOnlyRootFilesystem", HaveValue(BeTrue()))))
		g.Expect(workload.Deployment.Spec.Selector.MatchLabels).To(Equal(map[string]string{"app.kubernetes.io/name": name, "app.kubernetes.io/instance": "cd"}))
		g.Expect(env(workload)).NotTo(ContainElement(ContainSubstring("cluster.local")))
	}
	g.Expect(env(all[platform.APIService])).To(HaveKeyWithValue("ENABLE_AUTHENTICATION", "true"))
	g.Expect(env(all[platform.Terminal])).To(HaveKeyWithValue("ENABLE_AUTHENTICATION", "true"))
	g.Expect(env(all[platform.CoreEngine])).To(HaveKeyWithValue("NON_PURGE_ABLE_TASKS", "git-clone,buildpacks,trigger-jenkins-job"))
}

// admitted returns, for each component, the other components that may connect, "clients", or "anyone".
func admitted(cd *v1alpha1.KlovercloudCD) map[string]string {
	result := map[string]string{}
	for _, obj := range platform.NewInstall(cd).Supporting {
		policy, ok := obj.(*networkingv1.NetworkPolicy)
		if !ok {
			continue
		}
		component, peers := policy.Spec.PodSelector.MatchLabels[platform.ComponentLabel], policy.Spec.Ingress[0].From
		var names []string
		if len(peers) == 0 {
			names = append(names, "anyone")
		}
		for _, peer := range peers {
			if peer.PodSelector == nil {
				names = append(names, "clients")
			} else if name := peer.PodSelector.MatchLabels[platform.ComponentLabel]; name != component {
				names = append(names, name)
			}
		}
		result[component] = strings.Join(names, " ")
	}
	return result
}

func TestBackendsAdmitOnlyTheComponentsThatCallThem(t *testing.T) {
	g := NewWithT(t)
	cd := install(g, everything)
	want := map[string]string{
		"integration-manager": "api-service security", "event-bank": "integration-manager api-service core-engine",
		"core-engine": "integration-manager event-bank", "light-house-command": "api-service", "light-house-query": "api-service",
		"api-service": "anyone", "security": "", "terminal": "", "agent": "",
	}
	g.Expect(admitted(cd)).To(Equal(want))

	cd.Spec.Expose = &v1alpha1.Expose{Route: v1alpha1.Route{Ingress: &v1alpha1.Ingress{}}, Security: &v1alpha1.Endpoint{Host: "login"}}
	want["security"] = "anyone"
	g.Expect(admitted(cd)).To(Equal(want))

	cd.Spec.NetworkPolicy.Clients = []networkingv1.NetworkPolicyPeer{{NamespaceSelector: &metav1.LabelSelector{}}}
	want["api-service"], want["security"], want["terminal"] = "security agent clients", "clients", "clients"
	g.Expect(admitted(cd)).To(Equal(want))

	cd.Spec.NetworkPolicy.Disabled = true
	g.Expect(admitted(cd)).To(BeEmpty())
}

func TestBuildsNeverRunBesideTheKeysOrInANamespaceThatThePolicyForbids(t *testing.T) {
	g := NewWithT(t)
	access := platform.NewInstall(install(g, `{core_engine: {build_namespace: team}}`)).Access(platform.Policy{Namespaces: map[string][]string{"team": {"*"}}})
	g.Expect(access.Bindings).To(BeEmpty())
	g.Expect(access.Refused).To(MatchError(ContainSubstring("could read the platform's keys")))

	access = platform.NewInstall(install(g, `{agent: {deploy_namespaces: ["*", a]}}`)).Access(platform.Policy{Namespaces: map[string][]string{"other": {"*"}}})
	g.Expect(access.Bindings).To(BeEmpty())
	g.Expect(access.BuildNamespace).To(BeNil())
	g.Expect(access.Refused).To(MatchError(And(ContainSubstring("createBuildNamespaces"), ContainSubstring(`add "*"`), ContainSubstring(`add "a"`))))
}

func TestInstallsOfOneNameInTwoNamespacesShareNoBinding(t *testing.T) {
	g := NewWithT(t)
	one, other := install(g, `{agent: {light_house_enabled: "true"}}`), install(g, `{agent: {light_house_enabled: "true"}}`)
	other.Namespace = "other"
	policy := platform.Policy{Inventory: []string{one.Namespace, other.Namespace}}
	first, second := platform.NewInstall(one).Access(policy), platform.NewInstall(other).Access(policy)
	g.Expect(first.Bindings).To(HaveLen(1))
	g.Expect(second.Bindings).To(HaveLen(1))
	g.Expect(first.Bindings[0].GetName()).NotTo(Equal(second.Bindings[0].GetName()))
}

func TestAnyDatabaseLoginSurvivesTheConnectionString(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		cd := install(g, "{}")
		cd.Spec.DB.Password = "x" + rapid.String().Draw(t, "password") + "x"
		escaped := env(workloads(g, cd)[platform.EventBank])["MONGO_PASSWORD"]
		g.Expect(escaped).To(MatchRegexp(`^[-A-Za-z0-9._~%]+$`))
		// Drivers differ in which of the two they use.
		g.Expect(url.QueryUnescape(escaped)).To(Equal(cd.Spec.DB.Password))
		g.Expect(url.PathUnescape(escaped)).To(Equal(cd.Spec.DB.Password))
	})
}

func TestDerivedNamesAreValidAndBelongToOneInstall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		part := rapid.StringMatching(`[a-z]([-a-z]{0,16}[a-z])?`)
		a, b, c := strings.Repeat(part.Draw(t, "a"), 2), part.Draw(t, "b"), part.Draw(t, "c")
		one, other := install(g, everything), install(g, everything)
		one.Namespace, one.Name, other.Namespace, other.Name = a+"-"+b, c, a, b+"-"+c
		first, second := platform.NewInstall(one), platform.NewInstall(other)

		g.Expect(validation.IsDNS1123Label(first.BuildNamespace())).To(BeEmpty())
		g.Expect(first.BuildNamespace()).NotTo(Equal(second.BuildNamespace()))
		g.Expect(first.Databases()).To(HaveEach(And(MatchRegexp(`^[-\w]{1,63}$`), Not(BeElementOf(second.Databases())))))
	})
}

// These say where users' data and builds are, so a new release must find them again.
func TestDerivedNamesNeverChange(t *testing.T) {
	g := NewWithT(t)
	cd := install(g, "{}")
	g.Expect(platform.NewInstall(cd).Databases()).To(Equal([]string{"team_cd-eventBank", "team_cd-integration-manager", "team_cd-security"}))
	g.Expect(platform.NewInstall(cd).BuildNamespace()).To(Equal("team-cd-builds-b0bad40fd2"))
	cd.Namespace = strings.Repeat("n", 50)
	g.Expect(platform.NewInstall(cd).Databases()).To(ContainElement(strings.Repeat("n", 32) + "_82f2ff93cd-security"))
}
