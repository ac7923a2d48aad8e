package platform

import (
	"cmp"
	"strconv"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
)

// The names of the components.
const (
	IntegrationManager = "integration-manager"
	EventBank          = "event-bank"
	LightHouseCommand  = "light-house-command"
	LightHouseQuery    = "light-house-query"
	APIService         = "api-service"
	CoreEngine         = "core-engine"
	Security           = "security"
	Agent              = "agent"
	Terminal           = "terminal"
	Console            = "console"
	ExternalAgent      = "external-agent"
)

// The order in which an install starts and is upgraded. security creates the first company, and
// the agent registers, with one request each that is never repeated.
const (
	stageStores = iota
	stageServices
	stageLogins
	stageClients
)

// audience says who, beside the components that call it, may connect to a component.
type audience int

const (
	nobody audience = iota
	// onRequest is for what must not be reachable until the administrator says so.
	onRequest
	anyone
)

// vars are environment variables. Those with an empty value are left out.
type vars map[string]string

// Component describes one of the platform's programs.
type Component struct {
	Name string
	// Stage is when it starts or changes: after all components of lower stages are ready.
	Stage int
	// Essential components make the platform useless while they have no Pods.
	Essential bool
	// DatabaseProbe is a path that fails unless the component can read its database.
	// It serves as the readiness probe, because /health answers 200 whatever is wrong.
	DatabaseProbe string

	image    string
	database string
	audience audience
	// calls maps an environment variable to the component whose URL it holds.
	// The NetworkPolicies follow from it.
	calls map[string]string
	// noHealthPath components are probed by connecting to their port.
	noHealthPath bool
	// noService components only make requests.
	noService bool
	// usesKubernetes components get a ServiceAccount, and no others get a token.
	usesKubernetes bool
	// editsItsImage components start as root and rewrite their own files.
	editsItsImage bool

	settings func(*v1alpha1.KlovercloudCDSpec) (settings v1alpha1.Workload, enabled bool)
	env      func(*Install, *Credentials) vars
}

// installComponents is in the order of the stages.
var installComponents = []Component{
	{
		Name: IntegrationManager, Stage: stageStores, Essential: true,
		image: "ci-integration-manager", database: "integration-manager",
		DatabaseProbe: apiPath + "/agents/.probe",
		calls:         map[string]string{"KLOVERCLOUD_CI_CORE_URL": CoreEngine, "EVENT_STORE_URL": EventBank},
		settings: func(s *v1alpha1.KlovercloudCDSpec) (v1alpha1.Workload, bool) {
			return s.IntegrationManager.Workload, true
		},
		env: func(i *Install, _ *Credentials) vars {
			spec, urls := i.spec.IntegrationManager, i.URLs()
			return vars{
				"ENVIRONMENT":                          "PRODUCTION", // Anything else wires in mock Git services.
				"ENABLE_AUTHENTICATION":                "false",      // It never loads a key to check with.
				"DEFAULT_PER_DAY_TOTAL_PROCESS":        string(cmp.Or(spec.PerDayTotalProcess, "30")),
				"DEFAULT_NUMBER_OF_CONCURRENT_PROCESS": string(cmp.Or(spec.ConcurrentProcess, "10")),
				"GITHUB_WEBHOOK_CONSUMING_URL":         urls.GitHubWebhook,
				"BITBUCKET_WEBHOOK_CONSUMING_URL":      urls.BitbucketWebhook,
				"PIPELINE_PURGING":                     cmp.Or(spec.PipelinePurging, "ENABLE"),
			}
		},
	},
	{
		Name: EventBank, Stage: stageStores, Essential: true,
		image: "ci-event-bank", database: "eventBank",
		// This claims the named agent's jobs. No agent that the operator declares can have the name.
		DatabaseProbe: apiPath + "/process_life_cycle_events?count=1&agent=.probe",
		calls:         map[string]string{"KLOVERCLOUD_CI_CORE_URL": CoreEngine},
		settings:      func(s *v1alpha1.KlovercloudCDSpec) (v1alpha1.Workload, bool) { return s.EventBank, true },
		env:           func(*Install, *Credentials) vars { return vars{"ENABLE_AUTHENTICATION": "false"} },
	},
	{
		Name: LightHouseCommand, Stage: stageStores,
		image: "ci-light-house-command", database: "lighthouse",
		settings: func(s *v1alpha1.KlovercloudCDSpec) (v1alpha1.Workload, bool) {
			return s.LightHouse.Command, hasLightHouse(s)
		},
	},
	{
		Name: LightHouseQuery, Stage: stageStores,
		image: "ci-light-house-query", database: "lighthouse",
		settings: func(s *v1alpha1.KlovercloudCDSpec) (v1alpha1.Workload, bool) {
			return s.LightHouse.Query, hasLightHouse(s)
		},
	},
	{
		Name: APIService, Stage: stageServices, Essential: true,
		image: "ci-api-service", audience: anyone,
		calls: map[string]string{
			"KLOVERCLOUD_CI_INTEGRATION_MANAGER_URL": IntegrationManager,
			"KLOVERCLOUD_CI_EVENT_STORE":             EventBank,
			"LIGHTHOUSE_COMMAND_SERVER_URL":          LightHouseCommand,
			"LIGHTHOUSE_QUERY_SERVER_URL":            LightHouseQuery,
		},
		settings: func(s *v1alpha1.KlovercloudCDSpec) (v1alpha1.Workload, bool) { return s.APIService, true },
		env: func(i *Install, c *Credentials) vars {
			return vars{
				"ENABLE_AUTHENTICATION":         "true",
				"PUBLIC_KEY":                    c.Keys.User.PublicPEM(),
				"PUBLIC_KEY_INTERNAL_CALL":      c.Keys.Agent.PublicPEM(),
				"KLOVERCLOUD_CI_EVENT_STORE_WS": i.Owner.serviceURL("ws", EventBank) + apiPath,
				"ENABLE_OPENTRACING":            "false",
			}
		},
	},
	{
		Name: CoreEngine, Stage: stageServices,
		image: "ci-core", usesKubernetes: true,
		calls:    map[string]string{"EVENT_STORE_URL": EventBank},
		settings: func(s *v1alpha1.KlovercloudCDSpec) (v1alpha1.Workload, bool) { return s.CoreEngine.Workload, true },
		env: func(i *Install, _ *Credentials) vars {
			return vars{
				"CI_NAMESPACE":             i.BuildNamespace(),
				"ALLOWED_CONCURRENT_BUILD": strconv.Itoa(int(cmp.Or(i.spec.CoreEngine.NumberOfConcurrentProcess, 5))),
				"KLOVERCLOUD_KANIKO":       "gcr.io/kaniko-project/executor:v0.14.0",
				// It refers to these Tasks by name, and yet would delete them when it starts.
				"NON_PURGE_ABLE_TASKS":  "git-clone,buildpacks,trigger-jenkins-job",
				"USE_LOCAL_EVENT_STORE": "false",
				"ENABLE_AUTHENTICATION": "false",
				"ENABLE_OPENTRACING":    "false",
			}
		},
	},
	{
		Name: Security, Stage: stageLogins, Essential: true,
		image: "ci-security", database: "security", audience: onRequest,
		calls:    map[string]string{"API_SERVER_URL": APIService, "INTEGRATION_MANAGER_URL": IntegrationManager},
		settings: func(s *v1alpha1.KlovercloudCDSpec) (v1alpha1.Workload, bool) { return s.Security.Workload, true },
		env: func(i *Install, c *Credentials) vars {
			spec := i.spec.Security
			return vars{
				"PRIVATE_KEY":                   c.Keys.User.PrivatePEM(),
				"PUBLIC_KEY":                    c.Keys.User.PublicPEM(),
				"REGULAR_TOKEN_LIFETIME":        "300000", // Both are in milliseconds.
				"CTL_TOKEN_LIFETIME":            "311040000000",
				"RESOURCES":                     "user,pipeline,process,company,repository,application,role,permission",
				"PERMISSIONS":                   "CREATE,READ,UPDATE,DELETE",
				"APPLICATION_CREATION_ENABLED":  "true",
				adminPasswordVar:                c.AdminPassword,
				"USER_FIRST_NAME":               cmp.Or(spec.User.FirstName, "Platform"),
				"USER_LAST_NAME":                cmp.Or(spec.User.LastName, "Administrator"),
				"USER_PHONE":                    spec.User.Phone,
				"USER_AUTH_TYPE":                "password",
				"COMPANY_NAME":                  cmp.Or(spec.User.CompanyName, i.Owner.Name),
				"MAIL_SERVER_HOST_EMAIL":        spec.MailServerHostEmail,
				"MAIL_SERVER_HOST_EMAIL_SECRET": c.MailPassword,
				"SMTP_HOST":                     spec.SMTPHost,
				"SMTP_PORT":                     string(cmp.Or(spec.SMTPPort, "587")),
			}
		},
	},
	{
		Name: Agent, Stage: stageClients,
		image: "ci-agent", usesKubernetes: true, noService: true,
		calls:    map[string]string{hubURLVar: APIService},
		settings: func(s *v1alpha1.KlovercloudCDSpec) (v1alpha1.Workload, bool) { return s.Agent.Workload, true },
		env: func(i *Install, c *Credentials) vars {
			return agentEnv(&i.spec.Agent, c.AgentToken, string(i.spec.Agent.EventStoreURL), i.publicURL(Terminal))
		},
	},
	{
		Name: Terminal, Stage: stageClients,
		image: "ci-terminal", audience: onRequest, usesKubernetes: true, noHealthPath: true,
		settings: func(s *v1alpha1.KlovercloudCDSpec) (v1alpha1.Workload, bool) {
			return s.Terminal.Workload, s.Terminal.Enabled.On()
		},
		env: func(_ *Install, c *Credentials) vars {
			return vars{"ENABLE_AUTHENTICATION": "true", "PUBLIC_KEY": c.Keys.User.PublicPEM()}
		},
	},
}

// These two are the only components of their kinds, whose own files supply settings and environment.
var (
	consoleComponent = Component{
		Name: Console, Essential: true,
		image: "ci-console", audience: anyone, noHealthPath: true, editsItsImage: true,
	}
	externalAgentComponent = Component{
		Name: ExternalAgent, Essential: true,
		image: "ci-agent", usesKubernetes: true, noService: true,
	}
)

const (
	apiPath = "/api/v1"

	adminEmailVar    = "USER_EMAIL"
	adminPasswordVar = "USER_PASSWORD"
	hubURLVar        = "API_SERVICE_URL"
)

// confidentialVars reach a Pod through a Secret.
var confidentialVars = []string{
	"MONGO_USERNAME", "MONGO_PASSWORD", "MONGO_PORT", // The port carries the options, which can hold a password.
	"PRIVATE_KEY", adminPasswordVar, "MAIL_SERVER_HOST_EMAIL_SECRET", "TOKEN",
}

func hasLightHouse(s *v1alpha1.KlovercloudCDSpec) bool {
	return s.LightHouse.Enabled.On() || s.Agent.LightHouseEnabled.On()
}
