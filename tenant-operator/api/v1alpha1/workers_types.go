package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Workers prepares a tenant for nodes.
type Workers struct {
	// joinTokens are the tokens that kubeadm join accepts. Each appears in the Secret join-tokens
	// of the tenant's namespace. Removing one revokes it.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	// +optional
	JoinTokens []JoinToken `json:"joinTokens,omitempty"`

	// coreDNS is cluster DNS.
	// +optional
	CoreDNS Addon `json:"coreDNS,omitzero"`

	// kubeProxy implements Services on the nodes.
	// +optional
	KubeProxy Addon `json:"kubeProxy,omitzero"`

	// konnectivity is the tunnel by which the API server reaches kubelets, webhooks and aggregated APIs.
	// Without it, allowedEgress must cover the nodes.
	// +optional
	Konnectivity Addon `json:"konnectivity,omitzero"`
}

// JoinToken asks for a bootstrap token.
type JoinToken struct {
	// name is the token's key in the Secret.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// expiresAt is when the token stops working. Another time gives another token.
	ExpiresAt metav1.Time `json:"expiresAt"`
}

// Addon is a program that the operator runs for a tenant's nodes.
type Addon struct {
	// disabled removes the add-on, or leaves its place to one of your own.
	// +optional
	Disabled bool `json:"disabled,omitempty"`
}
