package v1alpha1

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Switch is "true" or "false", in quotes.
// +kubebuilder:validation:MaxLength=5
// +kubebuilder:validation:Pattern=`^(?i:true|false)?$`
type Switch string

// On reports whether the switch is set to true.
func (s Switch) On() bool { return strings.EqualFold(string(s), "true") }

// Count is a positive number, in quotes.
// +kubebuilder:validation:Pattern=`^([1-9][0-9]{0,8})?$`
type Count string

// URL is an http or https URL with no query.
// +kubebuilder:validation:MaxLength=2048
// +kubebuilder:validation:Pattern=`^(https?://[^\s/?#@&\\]+[^\s?#@&\\]*)?$`
type URL string

// NamespaceName is the name of a namespace.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
type NamespaceName string

// SecretKeyRef points to one value of a Secret in the object's own namespace.
type SecretKeyRef struct {
	// name of the Secret.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// key within the Secret. The field that holds this reference names the default.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Key string `json:"key,omitempty"`
}

// Settings can be given for a whole object and for each of its components.
// A component's own value replaces the object's, except that env is merged by name.
type Settings struct {
	// version is the image tag. Defaults to v0.0.1-beta.
	// +kubebuilder:validation:Pattern=`^([A-Za-z0-9_][A-Za-z0-9_.-]{0,127})?$`
	// +optional
	Version string `json:"version,omitempty"`

	// registry is what stands before the image's name. Defaults to quay.io/klovercloud.
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][-A-Za-z0-9.]*(:[0-9]+)?(/[-a-z0-9._]+)*$`
	// +optional
	Registry string `json:"registry,omitempty"`

	// image_pull_policy defaults to IfNotPresent.
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	// +optional
	ImagePullPolicy corev1.PullPolicy `json:"image_pull_policy,omitempty"`

	// image_pull_secrets are the Secrets with the registry's credentials.
	// +kubebuilder:validation:MaxItems=16
	// +optional
	ImagePullSecrets []corev1.LocalObjectReference `json:"image_pull_secrets,omitempty"`

	// resources of each Pod. Defaults to requests of 20m CPU and 64Mi, and a limit of 512Mi.
	// +optional
	Resources *Resources `json:"resources,omitempty"`

	// scheduling says where Pods may run.
	// +optional
	Scheduling *Scheduling `json:"scheduling,omitempty"`

	// env adds environment variables, or replaces those that the operator sets.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []EnvVar `json:"env,omitempty"`
}

// Workload holds the settings of one component.
// +kubebuilder:validation:XValidation:rule="!(has(self.size) && has(self.autoscaled) && self.autoscaled)",message="size cannot be set together with autoscaled"
// +kubebuilder:validation:XValidation:rule="!has(self.image) || !(has(self.version) || has(self.registry))",message="image is a whole reference: set it, or version and registry"
type Workload struct {
	Settings `json:",inline"`

	// size is the number of Pods. Defaults to 1.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Size *int32 `json:"size,omitempty"`

	// autoscaled leaves the number of Pods to something else, such as a HorizontalPodAutoscaler.
	// +optional
	Autoscaled bool `json:"autoscaled,omitempty"`

	// image is a whole image reference, used instead of registry and version.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	Image string `json:"image,omitempty"`
}

// Resources are the compute resources of a container.
type Resources struct {
	// limits are the most that it may use.
	// +optional
	Limits corev1.ResourceList `json:"limits,omitempty"`

	// requests are what is reserved for it.
	// +optional
	Requests corev1.ResourceList `json:"requests,omitempty"`
}

// Scheduling holds the fields of a Pod that choose its node.
// Whatever they allow, a component's Pods prefer different nodes.
type Scheduling struct {
	// node_selector lists labels that the node must have.
	// +optional
	NodeSelector map[string]string `json:"node_selector,omitempty"`

	// node_affinity is the Pod's affinity.nodeAffinity.
	// +optional
	NodeAffinity *corev1.NodeAffinity `json:"node_affinity,omitempty"`

	// tolerations are the Pod's tolerations.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// priority_class_name is the Pod's PriorityClass.
	// +optional
	PriorityClassName string `json:"priority_class_name,omitempty"`
}

// EnvVar is an environment variable.
// +kubebuilder:validation:XValidation:rule="!(has(self.value) && has(self.secret_ref))",message="set value or secret_ref, not both"
type EnvVar struct {
	// name of the variable.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_]*$`
	Name string `json:"name"`

	// value is taken literally: $(NAME) is not expanded.
	// +optional
	Value string `json:"value,omitempty"`

	// secret_ref takes the value from a Secret. The key defaults to the variable's name.
	// +optional
	SecretRef *SecretKeyRef `json:"secret_ref,omitempty"`
}

// Agent holds the settings of the component that deploys into a cluster.
// +kubebuilder:validation:XValidation:rule="!(has(self.token) && size(self.token) > 0 && has(self.token_secret_ref))",message="set token or token_secret_ref, not both"
type Agent struct {
	Workload `json:",inline"`

	// token is the agent's JWT, which also holds its name. An ExternalAgent needs it or
	// token_secret_ref. A KlovercloudCD mints and renews one for the name local_agent, and uses
	// this one instead only while its own agent key vouches for it.
	// +kubebuilder:validation:MaxLength=8192
	// +optional
	Token string `json:"token,omitempty"`

	// token_secret_ref takes the token from a Secret. The key defaults to token.
	// +optional
	TokenSecretRef *SecretKeyRef `json:"token_secret_ref,omitempty"`

	// event_store_url is the URL of api-service. A KlovercloudCD defaults it to its own Service,
	// and an ExternalAgent to the key url of the token's Secret.
	// +optional
	EventStoreURL URL `json:"event_store_url,omitempty"`

	// pull_size is how many jobs the agent runs at once. Defaults to "4".
	// +optional
	PullSize Count `json:"pull_size,omitempty"`

	// light_house_enabled has the agent report the whole cluster's objects, except Secrets, to
	// LightHouse. The operator's chart must grant the inventory. Defaults to "false".
	// +optional
	LightHouseEnabled Switch `json:"light_house_enabled,omitempty"`

	// terminal_base_url is the terminal's address that the agent announces. Defaults to the
	// published terminal, or else http://localhost:8080.
	// +optional
	TerminalBaseURL URL `json:"terminal_base_url,omitempty"`

	// terminal_api_version is announced with that address. Defaults to api/v1.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	TerminalAPIVersion string `json:"terminal_api_version,omitempty"`

	// deploy_namespaces are where pipelines may deploy, or "*" for everywhere. The operator's
	// chart must grant all but the object's own. Defaults to none, because whoever deploys into a
	// namespace can read its Secrets.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^(\*|[a-z0-9]([-a-z0-9]*[a-z0-9])?)$`
	// +listType=set
	// +optional
	DeployNamespaces []string `json:"deploy_namespaces,omitempty"`
}
