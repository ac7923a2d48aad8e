package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ExternalAgent deploys into this cluster for an installation that runs elsewhere.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=klovercloud
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Agent",type=string,JSONPath=`.status.agent_name`
// +kubebuilder:printcolumn:name="Expires",type=string,JSONPath=`.status.token_expires`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')",message="metadata.name is part of labels and Pod names: use up to 40 lower-case letters, digits and hyphens, and start with a letter"
type ExternalAgent struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is the desired agent.
	Spec ExternalAgentSpec `json:"spec"`

	// status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status ExternalAgentStatus `json:"status,omitzero"`
}

// ExternalAgentSpec describes an agent.
// +kubebuilder:validation:XValidation:rule="has(self.agent.token_secret_ref) || (has(self.agent.token) && size(self.agent.token) > 0 && has(self.agent.event_store_url) && size(self.agent.event_store_url) > 0)",message="set agent.token_secret_ref, or agent.token and agent.event_store_url"
type ExternalAgentSpec struct {
	Settings `json:",inline"`

	// suspend stops the operator from changing this agent.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// agent holds the settings of the component.
	Agent Agent `json:"agent"`
}

// ExternalAgentStatus is the state of an agent.
type ExternalAgentStatus struct {
	CommonStatus `json:",inline"`

	// agent_name is the name in the token, by which pipelines choose the agent.
	// +optional
	AgentName string `json:"agent_name,omitempty"`

	// hub_url is the api-service that the agent polls.
	// +optional
	HubURL string `json:"hub_url,omitempty"`

	// token_expires is when the token ends.
	// +optional
	TokenExpires *metav1.Time `json:"token_expires,omitempty"`

	// agent_pods lists the Pods.
	// +optional
	AgentPods []string `json:"agent_pods,omitempty"`
}

// ExternalAgentList is a list of agents.
// +kubebuilder:object:root=true
type ExternalAgentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ExternalAgent `json:"items"`
}

// GetConditions returns the conditions of the status.
func (e *ExternalAgent) GetConditions() []metav1.Condition { return e.Status.Conditions }

// SetConditions replaces the conditions of the status.
func (e *ExternalAgent) SetConditions(conditions []metav1.Condition) {
	e.Status.Conditions = conditions
}
