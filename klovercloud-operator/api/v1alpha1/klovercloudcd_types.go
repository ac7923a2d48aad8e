package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// KlovercloudCD is one installation of the platform.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=klovercloudcds,shortName=kcd,categories=klovercloud
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Builds",type=string,JSONPath=`.status.conditions[?(@.type=="BuildsAvailable")].status`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="API",type=string,JSONPath=`.status.urls.api_service`,priority=1
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')",message="metadata.name is part of Service names: use up to 40 lower-case letters, digits and hyphens, and start with a letter"
type KlovercloudCD struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is the desired installation.
	Spec KlovercloudCDSpec `json:"spec"`

	// status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status KlovercloudCDStatus `json:"status,omitzero"`
}

// KlovercloudCDSpec describes an installation. Only a database and an administrator are required.
// +kubebuilder:validation:XValidation:rule="!self.?expose.?terminal.hasValue() || (self.?terminal.?enabled.hasValue() && self.terminal.enabled.lowerAscii() == 'true')",message="expose.terminal needs terminal.enabled"
type KlovercloudCDSpec struct {
	Settings `json:",inline"`

	// suspend stops the operator from changing this installation.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// db is the MongoDB server, which you supply. The operator never changes or deletes it.
	DB Database `json:"db"`

	// security manages users and logins.
	Security Security `json:"security"`

	// api_service is the gateway to all other components.
	// +optional
	APIService Workload `json:"api_service,omitzero"`

	// integration_manager manages companies, repositories and Git webhooks.
	// +optional
	IntegrationManager IntegrationManager `json:"integration_manager,omitzero"`

	// event_bank stores logs and events, and queues jobs.
	// +optional
	EventBank Workload `json:"event_bank,omitzero"`

	// core_engine runs builds through Tekton.
	// +optional
	CoreEngine CoreEngine `json:"core_engine,omitzero"`

	// agent deploys into this cluster.
	// +optional
	Agent Agent `json:"agent,omitzero"`

	// light_house keeps an inventory of the objects in the agents' clusters.
	// +optional
	LightHouse LightHouse `json:"light_house,omitzero"`

	// terminal opens shells in the Pods of agent.deploy_namespaces.
	// +optional
	Terminal Terminal `json:"terminal,omitzero"`

	// remote_agents are the agents of other clusters. Each gets a Secret to carry there.
	// +kubebuilder:validation:MaxItems=256
	// +listType=map
	// +listMapKey=name
	// +optional
	RemoteAgents []RemoteAgent `json:"remote_agents,omitempty"`

	// keys asks for new signing keys.
	// +optional
	Keys Keys `json:"keys,omitzero"`

	// expose publishes components outside the cluster. Without it nothing is.
	// +optional
	Expose *Expose `json:"expose,omitempty"`

	// network_policy says who may connect to the components.
	// +optional
	NetworkPolicy NetworkPolicy `json:"network_policy,omitzero"`
}

// Database is a MongoDB server and a login for it.
// +kubebuilder:validation:XValidation:rule="(has(self.user_name) && size(self.user_name) > 0) != has(self.user_name_secret_ref)",message="set either user_name or user_name_secret_ref"
// +kubebuilder:validation:XValidation:rule="(has(self.password) && size(self.password) > 0) != has(self.password_secret_ref)",message="set either password or password_secret_ref"
// +kubebuilder:validation:XValidation:rule="!has(self.options) || !has(self.server_port) || !self.server_port.contains('/')",message="server_port already carries options"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.database_prefix) || has(self.database_prefix)",message="database_prefix cannot be removed, which would leave the data behind"
type Database struct {
	// type is MONGO, the only database that the platform supports.
	// +kubebuilder:validation:Enum=MONGO;""
	// +optional
	Type string `json:"type,omitempty"`

	// server_url is the server's host name, with no scheme and no port.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([-A-Za-z0-9._]+(:[0-9]+)?,)*([-A-Za-z0-9._]+|[[][0-9A-Fa-f:.]+[]])$')`,message="must be a host name such as mongodb.example.com, with no scheme and no port"
	ServerURL string `json:"server_url"`

	// server_port defaults to "27017".
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(/\S*)?)?$`
	// +optional
	ServerPort string `json:"server_port,omitempty"`

	// options are options of the connection string, such as authSource=platform&replicaSet=rs0.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^[A-Za-z]+=[^\s&]+(&[A-Za-z]+=[^\s&]+)*$`
	// +optional
	Options string `json:"options,omitempty"`

	// user_name is a user with readWrite on each database of status.databases.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	UserName string `json:"user_name,omitempty"`

	// user_name_secret_ref takes the user from a Secret. The key defaults to username.
	// +optional
	UserNameSecretRef *SecretKeyRef `json:"user_name_secret_ref,omitempty"`

	// password is that user's password, as it is: the operator does the percent-encoding.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Password string `json:"password,omitempty"`

	// password_secret_ref takes the password from a Secret. The key defaults to password.
	// +optional
	PasswordSecretRef *SecretKeyRef `json:"password_secret_ref,omitempty"`

	// database_prefix starts the name of each database. Defaults to NAMESPACE_NAME, so that
	// installs can share a server. The databases of klovercloudcd-operator have klovercloudcd.
	// +kubebuilder:validation:Pattern=`^[-A-Za-z0-9_]{1,43}$`
	// +optional
	DatabasePrefix string `json:"database_prefix,omitempty"`
}

// Security holds the settings of the component that manages users.
// +kubebuilder:validation:XValidation:rule="!(has(self.mail_server_host_email_secret) && size(self.mail_server_host_email_secret) > 0 && has(self.mail_server_host_email_secret_ref))",message="set mail_server_host_email_secret or mail_server_host_email_secret_ref, not both"
type Security struct {
	Workload `json:",inline"`

	// user is the first administrator.
	User Administrator `json:"user"`

	// mail_server_host_email is the sender of one-time codes, and the SMTP user.
	// +optional
	MailServerHostEmail string `json:"mail_server_host_email,omitempty"`

	// mail_server_host_email_secret is the SMTP password.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	MailServerHostEmailSecret string `json:"mail_server_host_email_secret,omitempty"`

	// mail_server_host_email_secret_ref takes it from a Secret. The key defaults to password.
	// +optional
	MailServerHostEmailSecretRef *SecretKeyRef `json:"mail_server_host_email_secret_ref,omitempty"`

	// smtp_host is the mail server. Without it no mail is sent.
	// +optional
	SMTPHost string `json:"smtp_host,omitempty"`

	// smtp_port defaults to "587".
	// +optional
	SMTPPort Count `json:"smtp_port,omitempty"`
}

// Administrator is the account that the platform creates at its first start.
// The platform never reads these fields again, so they cannot be edited.
// +kubebuilder:validation:XValidation:rule="!(has(self.password) && size(self.password) > 0 && has(self.password_secret_ref))",message="set password or password_secret_ref, not both"
// +kubebuilder:validation:XValidation:rule="(has(self.first_name) ? has(oldSelf.first_name) && self.first_name == oldSelf.first_name : !has(oldSelf.first_name)) && (has(self.last_name) ? has(oldSelf.last_name) && self.last_name == oldSelf.last_name : !has(oldSelf.last_name)) && (has(self.phone) ? has(oldSelf.phone) && self.phone == oldSelf.phone : !has(oldSelf.phone)) && (has(self.company_name) ? has(oldSelf.company_name) && self.company_name == oldSelf.company_name : !has(oldSelf.company_name))",message="first_name, last_name, phone and company_name are read only at the first start, so they cannot be changed here"
type Administrator struct {
	// email is the login.
	// +kubebuilder:validation:MaxLength=254
	// +kubebuilder:validation:Pattern=`^[^\s@]+@[^\s@]+$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed: the platform would create a second administrator"
	Email string `json:"email"`

	// password is the initial password. Without it or password_secret_ref, one is generated
	// into the Secret NAME-admin. Later changes are made in the platform, not here.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Password string `json:"password,omitempty"`

	// password_secret_ref takes the initial password from a Secret. The key defaults to password.
	// +optional
	PasswordSecretRef *SecretKeyRef `json:"password_secret_ref,omitempty"`

	// first_name defaults to Platform.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	FirstName string `json:"first_name,omitempty"`

	// last_name defaults to Administrator.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	LastName string `json:"last_name,omitempty"`

	// phone is the administrator's number.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Phone string `json:"phone,omitempty"`

	// company_name names the first company. Defaults to the object's name.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	CompanyName string `json:"company_name,omitempty"`
}

// IntegrationManager holds the settings of the component that manages companies and repositories.
type IntegrationManager struct {
	Workload `json:",inline"`

	// per_day_total_process is the daily quota that a new company gets. Defaults to "30".
	// +optional
	PerDayTotalProcess Count `json:"per_day_total_process,omitempty"`

	// concurrent_process is how many pipelines a new company may run at once. Defaults to "10".
	// +optional
	ConcurrentProcess Count `json:"concurrent_process,omitempty"`

	// github_webhook_consuming_url is where GitHub sends pushes. Defaults to the published api-service.
	// +optional
	GitHubWebhookURL URL `json:"github_webhook_consuming_url,omitempty"`

	// bitbucket_webhook_consuming_url is the same for Bitbucket.
	// +optional
	BitbucketWebhookURL URL `json:"bitbucket_webhook_consuming_url,omitempty"`

	// pipeline_purging is ENABLE, the default, or DISABLE to keep the objects of finished runs.
	// +kubebuilder:validation:Enum=ENABLE;DISABLE;""
	// +optional
	PipelinePurging string `json:"pipeline_purging,omitempty"`
}

// CoreEngine holds the settings of the component that runs builds.
// Whenever one of its Pods starts, it deletes the builds that are running, so keep size at 1.
type CoreEngine struct {
	Workload `json:",inline"`

	// number_of_concurrent_process is how many builds run at once. Defaults to 5.
	// +kubebuilder:validation:Minimum=0
	// +optional
	NumberOfConcurrentProcess int32 `json:"number_of_concurrent_process,omitempty"`

	// build_namespace is an existing namespace for builds, which the operator's chart must grant.
	// core-engine deletes the Tasks, TaskRuns and PipelineResources that it finds there.
	// Without it, the operator makes a namespace.
	// +optional
	BuildNamespace NamespaceName `json:"build_namespace,omitempty"`

	// input_namespaces are further namespaces whose Secrets and ConfigMaps build steps may
	// read. The operator's chart must grant all but the object's own.
	// +kubebuilder:validation:MaxItems=256
	// +listType=set
	// +optional
	InputNamespaces []NamespaceName `json:"input_namespaces,omitempty"`
}

// LightHouse holds the settings of the inventory.
type LightHouse struct {
	// enabled runs both parts. So does agent.light_house_enabled. Defaults to "false".
	// +optional
	Enabled Switch `json:"enabled,omitempty"`

	// command stores what agents report.
	// +optional
	Command Workload `json:"command,omitzero"`

	// query answers questions about it.
	// +optional
	Query Workload `json:"query,omitzero"`
}

// Terminal holds the settings of the component that opens shells.
type Terminal struct {
	Workload `json:",inline"`

	// enabled runs the terminal. Defaults to "false".
	// +optional
	Enabled Switch `json:"enabled,omitempty"`
}

// RemoteAgent declares an agent in another cluster.
type RemoteAgent struct {
	// name is how pipelines choose the agent.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// url is where the agent reaches api-service. Defaults to the host in expose.api_service,
	// or else to the Service, which only an agent in this cluster can reach.
	// +optional
	URL URL `json:"url,omitempty"`

	// token_lifetime_days is how long a token is valid. The Secret gets a new one after half
	// of that time. Defaults to 365.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=3650
	// +optional
	TokenLifetimeDays int32 `json:"token_lifetime_days,omitempty"`
}

// Keys holds a counter for each signing key. Raising a counter replaces its key.
type Keys struct {
	// user_rotation counts the keys that sign logins. A new key logs everyone out.
	// +kubebuilder:validation:Minimum=0
	// +optional
	UserRotation int32 `json:"user_rotation,omitempty"`

	// agent_rotation counts the keys that sign agents' tokens. A new key ends all of those
	// tokens, so each remote agent needs its Secret again.
	// +kubebuilder:validation:Minimum=0
	// +optional
	AgentRotation int32 `json:"agent_rotation,omitempty"`
}

// KlovercloudCDList is a list of installations.
// +kubebuilder:object:root=true
type KlovercloudCDList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []KlovercloudCD `json:"items"`
}

// GetConditions returns the conditions of the status.
func (k *KlovercloudCD) GetConditions() []metav1.Condition { return k.Status.Conditions }

// SetConditions replaces the conditions of the status.
func (k *KlovercloudCD) SetConditions(conditions []metav1.Condition) {
	k.Status.Conditions = conditions
}
