package workers

import (
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	bootstrapapi "k8s.io/cluster-bootstrap/token/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
)

// joinGroup is the group that kubeadm gives its own tokens, so `kubeadm token create` works too.
const joinGroup = "system:bootstrappers:kubeadm:default-node-token"

// join is what kubeadm join reads, and the rights by which a kubelet gets and renews its certificate.
func (s *Setup) join() (feature, error) {
	discovery, err := clientcmd.Write(clientcmdapi.Config{Clusters: map[string]*clientcmdapi.Cluster{
		"": {Server: s.Endpoints.API.URL(), CertificateAuthorityData: s.Keys.CA.Cert},
	}})
	spec, network := s.Tenant.Spec, s.Tenant.Spec.Network
	joining, nodes := subject(rbacv1.GroupKind, joinGroup), subject(rbacv1.GroupKind, "system:nodes")
	objects := []client.Object{
		configMap(metav1.ObjectMeta{Name: bootstrapapi.ConfigMapClusterInfo, Namespace: metav1.NamespacePublic}, bootstrapapi.KubeConfigKey, string(discovery)),
		configMap(system("kubeadm-config"), "ClusterConfiguration", fmt.Sprintf(clusterConfiguration,
			s.Tenant.Name, s.Version, s.Endpoints.API, spec.Registry,
			network.DNSDomain, controlplane.JoinCIDRs(network.ServiceCIDRs), controlplane.JoinCIDRs(network.PodCIDRs))),
		clusterRole("get-nodes", rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"nodes"}, Verbs: []string{"get"}}),
		bind("get-nodes", rbacPrefix+"get-nodes", joining),
		bind("request-certificate", "system:node-bootstrapper", joining),
		bind("approve-certificate", "system:certificates.k8s.io:certificatesigningrequests:nodeclient", joining),
		bind("renew-certificate", "system:certificates.k8s.io:certificatesigningrequests:selfnodeclient", nodes),
		bind("call-kubelets", "system:kubelet-api-admin", subject(rbacv1.UserKind, controlplane.KubeletClientUser)),
	}
	// While the name does not resolve, its last known addresses are better than none.
	if len(s.APIAddresses) > 0 || spec.Workers == nil {
		objects = append(objects, s.apiEndpoints())
	}
	return feature{
		name:   "join configuration",
		wanted: spec.Workers != nil,
		objects: slices.Concat(objects,
			letRead(metav1.NamespacePublic, []string{bootstrapapi.ConfigMapClusterInfo}, subject(rbacv1.UserKind, "system:anonymous")),
			letRead(metav1.NamespaceSystem, []string{"kubeadm-config", "kubelet-config", kubeProxy}, joining, nodes)),
		defaults: []*corev1.ConfigMap{
			configMap(system("kubelet-config"), "kubelet", fmt.Sprintf(kubeletConfiguration, s.dnsIP(), network.DNSDomain)),
		},
	}, err
}

// apiEndpoints leads the kubernetes Service to the address that nodes use.
func (s *Setup) apiEndpoints() *discoveryv1.EndpointSlice {
	slice := &discoveryv1.EndpointSlice{
		ObjectMeta: metav1.ObjectMeta{Name: "kubernetes", Namespace: metav1.NamespaceDefault, Labels: map[string]string{
			discoveryv1.LabelServiceName: "kubernetes", discoveryv1.LabelManagedBy: "tenant.quintet.dev",
		}},
		AddressType: discoveryv1.AddressTypeIPv4,
		Ports:       []discoveryv1.EndpointPort{{Name: new("https"), Port: new(s.Endpoints.API.Port), Protocol: new(corev1.ProtocolTCP)}},
	}
	ipv6 := netip.MustParseAddr(s.dnsIP()).Is6()
	if ipv6 {
		slice.AddressType = discoveryv1.AddressTypeIPv6
	}
	for _, address := range s.APIAddresses {
		if address.Is6() == ipv6 {
			slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{
				Addresses: []string{address.String()}, Conditions: discoveryv1.EndpointConditions{Ready: new(true)},
			})
		}
	}
	return slice
}

func (s *Setup) dnsIP() string { return controlplane.ServiceIP(s.Tenant, 10) }

const clusterConfiguration = `apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
clusterName: %q
kubernetesVersion: %q
controlPlaneEndpoint: %q
imageRepository: %q
networking:
  dnsDomain: %q
  serviceSubnet: %q
  podSubnet: %q
`

// kubeadm fills in the rest, authentication and certificate rotation included.
const kubeletConfiguration = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
clusterDNS: [%q]
clusterDomain: %q
`
