package v1alpha1

import networkingv1 "k8s.io/api/networking/v1"

// Route says what carries requests from outside to a published host.
// +kubebuilder:validation:XValidation:rule="has(self.ingress) != has(self.gateway)",message="set either ingress or gateway"
type Route struct {
	// ingress publishes through an Ingress with TLS.
	// +optional
	Ingress *Ingress `json:"ingress,omitempty"`

	// gateway publishes through an HTTPRoute.
	// +optional
	Gateway *Gateway `json:"gateway,omitempty"`
}

// Ingress holds the settings of the Ingress of each published host.
type Ingress struct {
	// class_name is the IngressClass. Defaults to the cluster's default class.
	// +optional
	ClassName string `json:"class_name,omitempty"`

	// annotations are put on each Ingress.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Gateway names an HTTPS listener of a Gateway, which holds the certificate.
type Gateway struct {
	// name of the Gateway.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// namespace of the Gateway. Defaults to the object's own.
	// +optional
	Namespace NamespaceName `json:"namespace,omitempty"`

	// section_name is the name of the HTTPS listener. It is required, since a route without it
	// would also attach to listeners that do not encrypt.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	SectionName string `json:"section_name"`
}

// Endpoint is a published host.
type Endpoint struct {
	// host is the DNS name at which the component is reached over HTTPS.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	Host string `json:"host"`

	// tls_secret_name is the Secret with the Ingress's certificate. Defaults to the ingress
	// controller's own certificate.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	TLSSecretName string `json:"tls_secret_name,omitempty"`
}

// Expose lists the components of an install to publish. Only those with a host are.
// +kubebuilder:validation:XValidation:rule="has(self.api_service) || has(self.security) || has(self.terminal)",message="give api_service, security or terminal a host"
// +kubebuilder:validation:XValidation:rule="!has(self.gateway) || !(self.?api_service.?tls_secret_name.hasValue() || self.?security.?tls_secret_name.hasValue() || self.?terminal.?tls_secret_name.hasValue())",message="tls_secret_name is for an ingress: a gateway's listener holds the certificate"
// +kubebuilder:validation:XValidation:rule="!(has(self.api_service) && has(self.security) && self.api_service.host == self.security.host || has(self.api_service) && has(self.terminal) && self.api_service.host == self.terminal.host || has(self.security) && has(self.terminal) && self.security.host == self.terminal.host)",message="each component needs a host of its own"
type Expose struct {
	Route `json:",inline"`

	// api_service serves users, Git webhooks and remote agents.
	// +optional
	APIService *Endpoint `json:"api_service,omitempty"`

	// security serves logins. Whoever reaches it can register an account, and with that deploy
	// wherever an agent may, so restrict who can reach this host.
	// +optional
	Security *Endpoint `json:"security,omitempty"`

	// terminal serves shells in Pods to users who have logged in.
	// +optional
	Terminal *Endpoint `json:"terminal,omitempty"`
}

// NetworkPolicy holds the settings of an install's NetworkPolicies.
type NetworkPolicy struct {
	// disabled leaves the policies out. The backends do not authenticate their callers, so
	// something else must then shield them.
	// +optional
	Disabled bool `json:"disabled,omitempty"`

	// clients are who may connect to api-service, security and the terminal, such as an ingress
	// controller. Without it, api-service and the published components accept anyone, and the
	// others only the platform itself.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Clients []networkingv1.NetworkPolicyPeer `json:"clients,omitempty"`
}
