package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Conditions of a KlovercloudCD, beside Ready, Reconciling and Stalled.
const (
	// DatabaseReachable is true while the components' own reads from MongoDB succeed.
	DatabaseReachable = "DatabaseReachable"
	// BuildsAvailable is true while the cluster has a Tekton that core-engine can use.
	// Logins and deployments work without one, so Ready does not depend on it.
	BuildsAvailable = "BuildsAvailable"
	// CredentialsIgnored is present while a password or token that was given has no effect.
	CredentialsIgnored = "CredentialsIgnored"
)

// Reasons of conditions.
const (
	ReasonProgressing          = "Progressing"
	ReasonRolloutFailed        = "RolloutFailed"
	ReasonScaledToZero         = "ScaledToZero"
	ReasonSuspended            = "Suspended"
	ReasonSecretMissing        = "SecretMissing"
	ReasonInvalidSettings      = "InvalidSettings"
	ReasonInvalidKeys          = "InvalidKeys"
	ReasonInvalidToken         = "InvalidToken"
	ReasonNotGranted           = "NotGranted"
	ReasonDatabaseUnreachable  = "DatabaseUnreachable"
	ReasonTektonMissing        = "TektonMissing"
	ReasonTektonIncompatible   = "TektonIncompatible"
	ReasonGatewayAPIMissing    = "GatewayAPIMissing"
	ReasonInstallMissing       = "InstallMissing"
	ReasonMigrationNeedsPrefix = "MigrationNeedsPrefix"
	ReasonNotInEffect          = "NotInEffect"
)

// CommonStatus is the part of the status that all three kinds have.
type CommonStatus struct {
	// observedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// conditions follow kstatus: Ready, and Reconciling or Stalled while they are true.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// version is the last version that was rolled out completely.
	// +optional
	Version string `json:"version,omitempty"`

	// components are listed in the order in which they start.
	// +listType=map
	// +listMapKey=name
	// +optional
	Components []ComponentStatus `json:"components,omitempty"`
}

// ComponentStatus is the state of one component.
type ComponentStatus struct {
	// name of the component.
	Name string `json:"name"`

	// ready is true when all of its Pods run the current settings and are available.
	Ready bool `json:"ready"`

	// version is the tag or digest of the image in its Deployment.
	// +optional
	Version string `json:"version,omitempty"`

	// message says why it is not ready.
	// +optional
	Message string `json:"message,omitempty"`
}

// KlovercloudCDStatus is the state of an installation.
type KlovercloudCDStatus struct {
	CommonStatus `json:",inline"`
	PodNames     `json:",inline"`

	// urls are the published addresses, or else those inside the cluster.
	// +optional
	URLs URLs `json:"urls,omitzero"`

	// databases are the MongoDB databases in use.
	// +optional
	Databases []string `json:"databases,omitempty"`

	// build_namespace is where builds run.
	// +optional
	BuildNamespace string `json:"build_namespace,omitempty"`

	// admin_secret is the Secret with the administrator's generated password.
	// +optional
	AdminSecret string `json:"admin_secret,omitempty"`

	// remote_agents lists the Secrets to carry to other clusters.
	// +listType=map
	// +listMapKey=name
	// +optional
	RemoteAgents []RemoteAgentStatus `json:"remote_agents,omitempty"`
}

// PodNames lists the Pods of each component.
type PodNames struct {
	// +optional
	SecurityPods []string `json:"security_pods,omitempty"`
	// +optional
	APIServicePods []string `json:"api_service_pods,omitempty"`
	// +optional
	IntegrationManagerPods []string `json:"integration_manager_pods,omitempty"`
	// +optional
	EventBankPods []string `json:"event_bank_pods,omitempty"`
	// +optional
	CoreEnginePods []string `json:"core_engine_pods,omitempty"`
	// +optional
	AgentPods []string `json:"agent_pods,omitempty"`
	// +optional
	TerminalPods []string `json:"terminal_pods,omitempty"`
	// +optional
	LightHouseCommandPods []string `json:"light_house_command_pods,omitempty"`
	// +optional
	LightHouseQueryPods []string `json:"light_house_query_pods,omitempty"`
}

// URLs are the addresses of an installation.
type URLs struct {
	// api_service is the base URL of the API.
	// +optional
	APIService string `json:"api_service,omitempty"`

	// security is the base URL of logins.
	// +optional
	Security string `json:"security,omitempty"`

	// terminal is the terminal's address.
	// +optional
	Terminal string `json:"terminal,omitempty"`

	// github_webhook is where GitHub sends pushes.
	// +optional
	GitHubWebhook string `json:"github_webhook,omitempty"`

	// bitbucket_webhook is where Bitbucket sends pushes.
	// +optional
	BitbucketWebhook string `json:"bitbucket_webhook,omitempty"`
}

// RemoteAgentStatus says where a remote agent's token is.
type RemoteAgentStatus struct {
	// name of the agent.
	Name string `json:"name"`

	// secret has the keys token and url.
	Secret string `json:"secret"`

	// expires is when the token now in that Secret ends.
	Expires metav1.Time `json:"expires"`
}
