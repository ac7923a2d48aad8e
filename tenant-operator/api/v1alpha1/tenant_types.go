package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Tenant is a Kubernetes control plane of its own, run as Pods on a Cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:selectablefield:JSONPath=".spec.clusterName"
// +kubebuilder:selectablefield:JSONPath=".spec.etcdPrefix"
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=".status.version"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Endpoint",type=string,JSONPath=".status.endpoint"
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=".spec.clusterName"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Status",type=string,priority=1,JSONPath=".status.conditions[?(@.type==\"Ready\")].message"
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 56 && !self.metadata.name.contains('.')",message="metadata.name must have at most 56 characters and no dots, since it names the namespace tenant-<name>"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.etcdPrefix) || self.spec.etcdPrefix.split('/')[2] == self.metadata.name",message="spec.etcdPrefix belongs to a Tenant of another name: leave it out"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.status) || !has(oldSelf.status.version) || !has(self.spec.version) || (has(oldSelf.spec.version) && self.spec.version == oldSelf.spec.version) || int(self.spec.version.split('.')[1]) * 1000 + int(self.spec.version.split('.')[2]) >= int(oldSelf.status.version.split('.')[1]) * 1000 + int(oldSelf.status.version.split('.')[2])",message="spec.version must not be older than status.version"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.status) || !has(oldSelf.status.version) || !has(self.spec.version) || (has(oldSelf.spec.version) && self.spec.version == oldSelf.spec.version) || int(self.spec.version.split('.')[1]) <= int(oldSelf.status.version.split('.')[1]) + 1",message="spec.version must be at most one minor version ahead of status.version"
type Tenant struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +kubebuilder:default={}
	// +optional
	Spec TenantSpec `json:"spec,omitzero"`
	// +optional
	Status TenantStatus `json:"status,omitzero"`
}

// TenantSpec describes a control plane. Every field is optional.
//
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.etcdPrefix) || (has(self.etcdPrefix) && self.etcdPrefix == oldSelf.etcdPrefix)",message="etcdPrefix cannot be changed or removed"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.etcdPrefix) || (has(self.clusterName) && self.clusterName == oldSelf.clusterName)",message="clusterName cannot be changed or removed once the Tenant is placed"
// +kubebuilder:validation:XValidation:rule="!has(self.etcdPrefix) || (has(self.clusterName) && has(self.version))",message="a placed Tenant, one with etcdPrefix, needs clusterName and version"
type TenantSpec struct {
	// version is the Kubernetes version, from v1.31 on, such as v1.37.2. If empty, the operator writes its default here, once.
	// It can go up by one minor version at a time, and never down.
	// +kubebuilder:validation:MaxLength=10
	// +kubebuilder:validation:Pattern=`^v?1\.(3[1-9]|[4-9][0-9])\.(0|[1-9][0-9]{0,2})$`
	// +optional
	Version string `json:"version,omitempty"`

	// replicas is the number of Pods of each component. Several are spread over nodes and zones, and get a PodDisruptionBudget.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=9
	// +optional
	Replicas int32 `json:"replicas,omitempty"`

	// clusterName is the Cluster that the tenant runs on. If empty, the operator chooses one and writes it here, once.
	// +kubebuilder:validation:MaxLength=50
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	ClusterName string `json:"clusterName,omitempty"`

	// etcdPrefix is where the tenant's keys are in etcd. The operator writes it when it places the tenant.
	// Set it yourself only to make a lost Tenant object again, over its old data.
	// +kubebuilder:validation:MaxLength=82
	// +kubebuilder:validation:Pattern=`^/tenants/[-a-z0-9]+/[0-9a-f]{16}$`
	// +optional
	EtcdPrefix string `json:"etcdPrefix,omitempty"`

	// network holds the address ranges inside the tenant.
	// +kubebuilder:default={serviceCIDRs:{"10.101.0.0/16"},podCIDRs:{"10.100.0.0/16"}}
	// +optional
	Network Network `json:"network,omitzero"`

	// service says how clients reach the API server.
	// +kubebuilder:default={type:ClusterIP}
	// +optional
	Service Service `json:"service,omitzero"`

	// extraSANs are further names and addresses for the API server's certificate.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:XValidation:rule="isIP(self) || self.matches('^([*][.])?([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?[.])*[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$')",message="must be an IP address or a DNS name, with no scheme or port"
	// +listType=atomic
	// +optional
	ExtraSANs []string `json:"extraSANs,omitempty"`

	// allowedEgress lists the networks that the API server may call, for webhooks with a URL or a private OIDC issuer.
	// Without it the API server reaches only etcd, and the public address of an OIDC issuer.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	AllowedEgress []CIDR `json:"allowedEgress,omitempty"`

	// oidc lets users sign in with tokens from an OpenID Connect provider.
	// +optional
	OIDC *OIDC `json:"oidc,omitempty"`

	// auditPolicy is an audit.k8s.io/v1 Policy in YAML. The events go to the API server's standard output.
	// +kubebuilder:validation:MaxLength=262144
	// +optional
	AuditPolicy string `json:"auditPolicy,omitempty"`

	// registry is where the images of the control plane and the add-ons come from, laid out as registry.k8s.io is.
	// +kubebuilder:default="registry.k8s.io"
	// +kubebuilder:validation:MaxLength=200
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9._:/]*[a-z0-9])?$`
	// +optional
	Registry string `json:"registry,omitempty"`

	// imagePullSecrets names Secrets in the tenant's namespace for the control plane's images.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	// +listType=set
	// +optional
	ImagePullSecrets []string `json:"imagePullSecrets,omitempty"`

	// scheduling places the control plane's Pods on the host's nodes.
	// +optional
	Scheduling Scheduling `json:"scheduling,omitzero"`

	// apiServer tunes kube-apiserver.
	// +kubebuilder:validation:XValidation:rule="!has(self.extraArgs) || self.extraArgs.all(a, !a.matches('^--(etcd-|storage-|encryption-provider-|egress-selector-|authorization-(mode|config)|authentication-config|oidc-|client-ca-|tls-(cert|private)|requestheader-|proxy-client-|kubelet-client-|peer-|service-account-(key|signing|issuer)|service-cluster-ip|advertise-address|bind-address|secure-port|endpoint-reconciler|anonymous-auth|enable-bootstrap-token|audit-(policy-file|log-path)|shutdown-|emulated-version|disable-admission-plugins(=.*NodeRestriction|$))'))",message="extraArgs holds a flag that the operator sets or that would break isolation; the guide lists them"
	// +optional
	APIServer Component `json:"apiServer,omitzero"`

	// controllerManager tunes kube-controller-manager.
	// +kubebuilder:validation:XValidation:rule="!has(self.extraArgs) || self.extraArgs.all(a, !a.matches('^--(kubeconfig|master|authentication-|authorization-|bind-address|secure-port|leader-elect(=|$)|root-ca-file|cluster-signing-.*-file|service-account-private|use-service-account|cluster-cidr|cluster-name|service-cluster-ip|allocate-node-cidrs|emulated-version)'))",message="extraArgs holds a flag that the operator sets or that would break isolation; the guide lists them"
	// +optional
	ControllerManager Component `json:"controllerManager,omitzero"`

	// scheduler tunes kube-scheduler.
	// +kubebuilder:validation:XValidation:rule="!has(self.extraArgs) || self.extraArgs.all(a, !a.matches('^--(kubeconfig|master|authentication-|authorization-|bind-address|secure-port|leader-elect(=|$)|emulated-version)'))",message="extraArgs holds a flag that the operator sets or that would break isolation; the guide lists them"
	// +optional
	Scheduler Component `json:"scheduler,omitzero"`

	// workers prepares the tenant for kubeadm join, and installs the add-ons that nodes need.
	// +optional
	Workers *Workers `json:"workers,omitempty"`
}

// Network holds the address ranges inside a tenant. They cannot change.
//
// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="network cannot be changed"
// +kubebuilder:validation:XValidation:rule="self.serviceCIDRs.map(c, c.contains(':')) == self.podCIDRs.map(c, c.contains(':')) && (size(self.podCIDRs) == 1 || self.podCIDRs[0].contains(':') != self.podCIDRs[1].contains(':'))",message="serviceCIDRs and podCIDRs must list the same IP families in the same order, each at most once"
// +kubebuilder:validation:XValidation:rule="self.serviceCIDRs.all(s, self.podCIDRs.all(p, !cidr(s).containsCIDR(cidr(p)) && !cidr(p).containsCIDR(cidr(s))))",message="serviceCIDRs and podCIDRs must not overlap"
type Network struct {
	// serviceCIDRs is the range of Service addresses, or one for each IP family. The tenth address of the first is cluster DNS.
	// +kubebuilder:default={"10.101.0.0/16"}
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:XValidation:rule="self.all(c, cidr(c).prefixLength() - (c.contains(':') ? 108 : 12) in [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16])",message="the prefix length must be 12 to 28 for IPv4, and 108 to 124 for IPv6"
	// +listType=atomic
	// +optional
	ServiceCIDRs []CIDR `json:"serviceCIDRs,omitempty"`

	// podCIDRs is the range of Pod addresses, or one for each IP family. Each node gets a /24 or a /64.
	// +kubebuilder:default={"10.100.0.0/16"}
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:XValidation:rule="self.all(c, cidr(c).prefixLength() - (c.contains(':') ? 48 : 8) in [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16])",message="the prefix length must be 8 to 24 for IPv4, and 48 to 64 for IPv6"
	// +listType=atomic
	// +optional
	PodCIDRs []CIDR `json:"podCIDRs,omitempty"`

	// dnsDomain is the suffix of Service names.
	// +kubebuilder:default="cluster.local"
	// +kubebuilder:validation:MaxLength=200
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?\.)*[a-z]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	DNSDomain string `json:"dnsDomain,omitempty"`
}

// OIDC describes an OpenID Connect provider.
type OIDC struct {
	// issuerURL is the provider's https address, as it stands in its tokens.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && url(self).getScheme() == 'https' && !self.matches('[?#@]')",message="must be an https URL with no user, query or fragment"
	IssuerURL string `json:"issuerURL"`

	// clientID is the audience that tokens must have.
	// +kubebuilder:validation:MinLength=1
	ClientID string `json:"clientID"`

	// usernameClaim is the claim that holds the user's name.
	// +kubebuilder:default="sub"
	// +kubebuilder:validation:MinLength=1
	// +optional
	UsernameClaim string `json:"usernameClaim,omitempty"`

	// groupsClaim is the claim that holds the user's groups.
	// +optional
	GroupsClaim string `json:"groupsClaim,omitempty"`

	// prefix goes before user and group names, so that the provider cannot name system:masters.
	// +kubebuilder:default="oidc:"
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self != '-' && !'system:'.startsWith(self) && !self.startsWith('system:')",message="must keep names apart from system:"
	// +optional
	Prefix string `json:"prefix,omitempty"`

	// certificateAuthority is the PEM certificate that the provider's is checked against, in place of the public roots.
	// +kubebuilder:validation:MaxLength=65536
	// +optional
	CertificateAuthority string `json:"certificateAuthority,omitempty"`
}

// Scheduling places Pods on the host's nodes. The fields mean what they do in a Pod.
type Scheduling struct {
	// nodeSelector lists labels that a node must have.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// nodeAffinity chooses nodes by expression.
	// +optional
	NodeAffinity *corev1.NodeAffinity `json:"nodeAffinity,omitempty"`
	// tolerations lets the Pods run on tainted nodes.
	// +listType=atomic
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// priorityClassName is the Pods' PriorityClass.
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

// Component tunes one program of the control plane.
type Component struct {
	// resources replaces the default requests.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	// extraArgs are flags in the form --name or --name=value. They follow the operator's own, in this order and unchanged.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=2048
	// +kubebuilder:validation:items:Pattern=`^--[a-z0-9][-a-z0-9]*(=.*)?$`
	// +listType=atomic
	// +optional
	ExtraArgs []string `json:"extraArgs,omitempty"`

	// volumes are Secrets and ConfigMaps of the tenant's namespace, mounted read-only.
	// +kubebuilder:validation:MaxItems=16
	// +listType=map
	// +listMapKey=mountPath
	// +optional
	Volumes []Volume `json:"volumes,omitempty"`
}

// Volume mounts a Secret or a ConfigMap.
//
// +kubebuilder:validation:XValidation:rule="has(self.secretName) != has(self.configMapName)",message="set either secretName or configMapName"
type Volume struct {
	// mountPath is the directory in the container.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^(/[-_a-zA-Z0-9][-._a-zA-Z0-9]*)+$`
	// +kubebuilder:validation:XValidation:rule="!(self + '/').startsWith('/run/tenant/') && self != '/run'",message="/run/tenant holds the operator's files"
	MountPath string `json:"mountPath"`

	// secretName is the Secret to mount. It cannot be one of the operator's.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="!self.startsWith('kubeconfig-') && !(self in ['root-keys', 'kube-apiserver', 'konnectivity-server', 'join-tokens'])",message="the operator's Secrets cannot be mounted"
	// +optional
	SecretName string `json:"secretName,omitempty"`

	// configMapName is the ConfigMap to mount.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +optional
	ConfigMapName string `json:"configMapName,omitempty"`
}

// TenantStatus is what the operator last saw of a Tenant.
type TenantStatus struct {
	// observedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// phase is Pending, Provisioning, Provisioned (answering, while a change is applied), Ready, Failed or Terminating.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// version is the last version that all components ran.
	// +kubebuilder:validation:MaxLength=10
	// +optional
	Version string `json:"version,omitempty"`
	// endpoint is the URL of the API server.
	// +optional
	Endpoint string `json:"endpoint,omitempty"`
	// conditions are Ready, Available and Provisioned, and Reconciling or Stalled while not ready.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// HostNamespace is the namespace that holds the tenant's Pods and keys.
func (t *Tenant) HostNamespace() string { return "tenant-" + t.Name }

// Placed reports whether the tenant has a Cluster, and may have data there.
func (t *Tenant) Placed() bool { return t.Spec.EtcdPrefix != "" }

// GetConditions returns the status conditions.
func (t *Tenant) GetConditions() []metav1.Condition { return t.Status.Conditions }

// SetConditions replaces the status conditions.
func (t *Tenant) SetConditions(conditions []metav1.Condition) { t.Status.Conditions = conditions }

// TenantList is a list of Tenants.
//
// +kubebuilder:object:root=true
type TenantList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Tenant `json:"items"`
}
