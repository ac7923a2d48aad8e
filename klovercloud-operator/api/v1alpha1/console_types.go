package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Console is the platform's web interface.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=klovercloud
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.status.url`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')",message="metadata.name is part of a Service's name: use up to 40 lower-case letters, digits and hyphens, and start with a letter"
type Console struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is the desired console.
	Spec ConsoleSpec `json:"spec"`

	// status is what the operator last saw.
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status ConsoleStatus `json:"status,omitzero"`
}

// ConsoleSpec describes a console.
// +kubebuilder:validation:XValidation:rule="has(self.install_ref) || (has(self.console) && has(self.console.auth_endpoint) && size(self.console.auth_endpoint) > 0 && has(self.console.api_endpoint) && size(self.console.api_endpoint) > 0)",message="set install_ref, or console.auth_endpoint and console.api_endpoint"
type ConsoleSpec struct {
	Settings `json:",inline"`

	// suspend stops the operator from changing this console.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// install_ref names a KlovercloudCD in the same namespace. The console takes its published
	// URLs, version, registry and pull settings as defaults, and is upgraded after it.
	// +optional
	InstallRef *InstallRef `json:"install_ref,omitempty"`

	// console holds the settings of the component.
	// +optional
	Console ConsoleWorkload `json:"console,omitzero"`

	// expose publishes the console outside the cluster.
	// +optional
	Expose *ConsoleExpose `json:"expose,omitempty"`
}

// InstallRef names a KlovercloudCD.
type InstallRef struct {
	// name of the KlovercloudCD.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=40
	Name string `json:"name"`
}

// ConsoleWorkload holds the console's settings. Its endpoints are URLs as a browser reaches
// them; /api/v1/ is added where it is missing.
type ConsoleWorkload struct {
	Workload `json:",inline"`

	// auth_endpoint is the URL of security.
	// +optional
	AuthEndpoint URL `json:"auth_endpoint,omitempty"`

	// api_endpoint is the URL of api-service.
	// +optional
	APIEndpoint URL `json:"api_endpoint,omitempty"`

	// api_endpoint_ws is the WebSocket URL of api-service. Defaults to api_endpoint with ws or wss.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:Pattern=`^(wss?://[^\s/?#@&\\]+[^\s?#@&\\]*)?$`
	// +optional
	APIEndpointWS string `json:"api_endpoint_ws,omitempty"`
}

// ConsoleExpose publishes a console.
// +kubebuilder:validation:XValidation:rule="!(has(self.gateway) && has(self.tls_secret_name))",message="tls_secret_name is for an ingress: a gateway's listener holds the certificate"
type ConsoleExpose struct {
	Route    `json:",inline"`
	Endpoint `json:",inline"`
}

// ConsoleStatus is the state of a console.
type ConsoleStatus struct {
	CommonStatus `json:",inline"`

	// url is the published address, or else the one inside the cluster.
	// +optional
	URL string `json:"url,omitempty"`

	// console_pods lists the Pods.
	// +optional
	ConsolePods []string `json:"console_pods,omitempty"`
}

// ConsoleList is a list of consoles.
// +kubebuilder:object:root=true
type ConsoleList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Console `json:"items"`
}

// GetConditions returns the conditions of the status.
func (c *Console) GetConditions() []metav1.Condition { return c.Status.Conditions }

// SetConditions replaces the conditions of the status.
func (c *Console) SetConditions(conditions []metav1.Condition) { c.Status.Conditions = conditions }
