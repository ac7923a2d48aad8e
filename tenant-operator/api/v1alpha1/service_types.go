package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Service says how clients reach a tenant's API server.
//
// +kubebuilder:validation:XValidation:rule="self.type != 'NodePort' || has(self.address)",message="type NodePort needs address: an IP address or name that leads to the host's nodes"
// +kubebuilder:validation:XValidation:rule="self.type == 'NodePort' || !has(self.nodePort)",message="nodePort needs type NodePort"
// +kubebuilder:validation:XValidation:rule="self.type == 'LoadBalancer' || !(has(self.loadBalancerClass) || has(self.loadBalancerSourceRanges))",message="loadBalancerClass and loadBalancerSourceRanges need type LoadBalancer"
// +kubebuilder:validation:XValidation:rule="!(has(self.ingress) && has(self.gateway))",message="set ingress or gateway, not both"
// +kubebuilder:validation:XValidation:rule="!(has(self.ingress) || has(self.gateway)) || (self.type == 'ClusterIP' && has(self.address) && !isIP(self.address))",message="ingress and gateway need type ClusterIP, and a DNS name in address"
// +kubebuilder:validation:XValidation:rule="!has(self.aliases) || has(self.ingress) || has(self.gateway)",message="aliases needs ingress or gateway; otherwise use extraSANs"
type Service struct {
	// type is the type of the Service kube-apiserver.
	// +kubebuilder:default=ClusterIP
	// +kubebuilder:validation:Enum=ClusterIP;NodePort;LoadBalancer
	// +optional
	Type corev1.ServiceType `json:"type,omitempty"`

	// address is the IP address or DNS name that clients use. It defaults to the cluster IP, or to the load balancer's address.
	// +kubebuilder:validation:MaxLength=240
	// +kubebuilder:validation:XValidation:rule="isIP(self) || self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?[.])*[a-z]([-a-z0-9]*[a-z0-9])?$')",message="must be an IP address or a lower-case DNS name, with no scheme or port"
	// +optional
	Address string `json:"address,omitempty"`

	// aliases are further DNS names that the Ingress or Gateway routes to the API server, such as an earlier address that nodes still use.
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MaxLength=240
	// +kubebuilder:validation:items:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?\.)*[a-z]([-a-z0-9]*[a-z0-9])?$`
	// +listType=set
	// +optional
	Aliases []string `json:"aliases,omitempty"`

	// nodePort is the API server's port on the host's nodes. By default the host picks one.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	NodePort int32 `json:"nodePort,omitempty"`

	// annotations go on the Service.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`

	// loadBalancerClass chooses the load balancer implementation.
	// +optional
	LoadBalancerClass *string `json:"loadBalancerClass,omitempty"`

	// loadBalancerSourceRanges lists the networks that the load balancer lets in.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	LoadBalancerSourceRanges []CIDR `json:"loadBalancerSourceRanges,omitempty"`

	// ingress routes address, on port 443, through an Ingress controller that passes TLS through.
	// +optional
	Ingress *Ingress `json:"ingress,omitempty"`

	// gateway routes address through a Gateway's TLS listener in Passthrough mode, with a TLSRoute.
	// +optional
	Gateway *Gateway `json:"gateway,omitempty"`
}

// Ingress describes the Ingress of a tenant.
type Ingress struct {
	// className is the IngressClass.
	// +optional
	ClassName *string `json:"className,omitempty"`

	// annotations go on the Ingress, beside those that ask ingress-nginx and HAProxy for TLS passthrough.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Gateway names the Gateway that a tenant's TLSRoutes attach to.
type Gateway struct {
	// name is the Gateway's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// namespace is the Gateway's namespace.
	// +kubebuilder:validation:MinLength=1
	Namespace string `json:"namespace"`

	// port is the port of its listener.
	// +kubebuilder:default=443
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	Port int32 `json:"port,omitempty"`
}
