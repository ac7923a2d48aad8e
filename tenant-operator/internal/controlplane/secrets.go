package controlplane

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
)

const (
	// AdminSecret holds the administrator's kubeconfig, under AdminKey.
	AdminSecret = "kubeconfig-admin"
	// AdminKey is the key of the kubeconfig in AdminSecret.
	AdminKey = "admin.conf"
	// TunnelSecret holds the files of the konnectivity server.
	TunnelSecret = "konnectivity-server"

	// KubeletClientUser is who the API server is to kubelets.
	KubeletClientUser = "kube-apiserver-kubelet-client"
	// TunnelUser is who the konnectivity server is to the API server, and the audience of its agents' tokens.
	TunnelUser = "system:konnectivity-server"

	controllerManagerSecret = "kubeconfig-controller-manager"
	schedulerSecret         = "kubeconfig-scheduler"
	frontProxyUser          = "front-proxy-client"
	kubeconfigType          = "kcp/kubeconfig"

	// formerHostsAnnotation keeps earlier endpoints in the serving certificate, for the nodes that joined there.
	formerHostsAnnotation = "tenant.quintet.dev/former-hosts"
	maxFormerHosts        = 8
)

// Store says how a tenant's Pods reach etcd.
type Store struct {
	Endpoints []string
	ServerCA  []byte
	ClientCA  *pki.CA
	Egress    []networkingv1.NetworkPolicyEgressRule
	NeedsDNS  bool
}

// Plane is all that a tenant's Secrets and Deployments are computed from.
type Plane struct {
	Tenant    *v1alpha1.Tenant
	Endpoints Endpoints
	Store     Store
	Keys      *RootKeys
	SpecFiles pki.Files
	// Secrets are the live Secrets of the tenant's namespace. Their certificates are kept while they are good.
	Secrets map[string]corev1.Secret
	// Now is the same for all certificates, so that those issued together are renewed together.
	Now time.Time
}

// ServiceIP returns the nth address of the tenant's first Service range.
func ServiceIP(tenant *v1alpha1.Tenant, n int) string {
	network, _ := netip.ParsePrefix(string(tenant.Spec.Network.ServiceCIDRs[0]))
	address := network.Addr()
	for range n {
		address = address.Next()
	}
	return address.String()
}

// Published returns the server in the live admin kubeconfig, if there is one.
func (p *Plane) Published() (Address, bool) {
	server, _ := readKubeconfig(p.Secrets[AdminSecret].Data[AdminKey])
	host, port, err := net.SplitHostPort(strings.TrimPrefix(server, "https://"))
	return Address{host, intstr.Parse(port).IntVal}, err == nil
}

// Admin returns the administrator's Secret, for the API server at this URL.
func (p *Plane) Admin(server string) (*corev1.Secret, error) {
	return p.kubeconfigSecret(AdminSecret, AdminKey, server, pki.Leaf{CommonName: "kubernetes-admin", Groups: []string{"system:masters"}})
}

func (p *Plane) apiServerSecret() (*corev1.Secret, error) {
	secret := &corev1.Secret{ObjectMeta: Meta(p.Tenant, APIServer), Data: pki.Files{
		"ca.crt":             p.Keys.CA.Cert,
		"front-proxy-ca.crt": p.Keys.FrontProxyCA.Cert,
		"etcd-ca.crt":        p.Store.ServerCA,
		"sa.key":             p.Keys.ServiceAccountKey,
		"sa.pub":             p.Keys.ServiceAccountPublicKey,
		"encryption.yaml":    fmt.Appendf(nil, encryptionConfig, base64.StdEncoding.EncodeToString(p.Keys.EncryptionKey)),
	}}
	maps.Copy(secret.Data, p.SpecFiles)
	if Tunnelled(p.Tenant) {
		secret.Data["egress.yaml"] = []byte(egressConfig)
	}
	hosts := p.servingHosts()
	if former := p.formerHosts(); len(former) > 0 {
		secret.Annotations = map[string]string{formerHostsAnnotation: strings.Join(former, " ")}
		hosts = append(hosts, former...)
	}
	return secret, p.issue(secret,
		certificate{"apiserver", p.Keys.CA, pki.Leaf{CommonName: APIServer, Hosts: hosts}},
		certificate{"kubelet-client", p.Keys.CA, pki.Leaf{CommonName: KubeletClientUser}},
		certificate{"front-proxy-client", p.Keys.FrontProxyCA, pki.Leaf{CommonName: frontProxyUser}},
		certificate{"etcd-client", p.Store.ClientCA, pki.Leaf{CommonName: etcd.Prefix(p.Tenant.Spec.EtcdPrefix).User()}},
	)
}

func (p *Plane) servingHosts() []string {
	service := APIServer + "." + p.Tenant.HostNamespace()
	return append([]string{
		p.Endpoints.API.Host, p.Endpoints.Internal.Host, service, service + ".svc", service + ".svc.cluster.local", "localhost", "127.0.0.1",
		ServiceIP(p.Tenant, 1), "kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc." + p.Tenant.Spec.Network.DNSDomain,
	}, slices.Concat(p.Tenant.Spec.ExtraSANs, p.Tenant.Spec.Service.Aliases)...)
}

func (p *Plane) formerHosts() []string {
	former := strings.Fields(p.Secrets[APIServer].Annotations[formerHostsAnnotation])
	if published, exists := p.Published(); exists && published.Host != p.Endpoints.API.Host && !slices.Contains(former, published.Host) {
		former = append(former, published.Host)
	}
	return former[max(0, len(former)-maxFormerHosts):]
}

func (p *Plane) tunnelSecret() (*corev1.Secret, error) {
	secret, err := p.kubeconfigSecret(TunnelSecret, "konnectivity.conf", Address{"127.0.0.1", APIPort}.URL(), pki.Leaf{CommonName: TunnelUser})
	if err != nil {
		return nil, err
	}
	// Agents move to a new address only after the servers have.
	hosts := append(p.formerHosts(), p.Endpoints.API.Host)
	for _, host := range hosts {
		if net.ParseIP(host) == nil {
			hosts = append(hosts, tunnelHost(host))
		}
	}
	return secret, p.issue(secret, certificate{"server", p.Keys.CA, pki.Leaf{CommonName: TunnelSecret, Hosts: hosts}})
}

type certificate struct {
	name string
	ca   *pki.CA
	leaf pki.Leaf
}

// issue adds certificates to secret. If one of the live ones has to be replaced then all are,
// since the Pods restart anyway and will then not have to again for the others.
func (p *Plane) issue(secret *corev1.Secret, certificates ...certificate) error {
	live, files := pki.Files(p.Secrets[secret.Name].Data), pki.Files(secret.Data)
	allGood := true
	for _, c := range certificates {
		allGood = allGood && c.ca.Good(live.Pair(c.name), c.leaf, p.Now)
	}
	for _, c := range certificates {
		pair := live.Pair(c.name)
		if !allGood {
			var err error
			if pair, err = c.ca.Issue(c.leaf, p.Now); err != nil {
				return err
			}
		}
		files.SetPair(c.name, pair)
	}
	return nil
}

func (p *Plane) kubeconfigSecret(name, key, server string, user pki.Leaf) (*corev1.Secret, error) {
	_, current := readKubeconfig(p.Secrets[name].Data[key])
	pair, err := p.Keys.CA.Ensure(current, user, p.Now)
	if err != nil {
		return nil, err
	}
	cluster := p.Tenant.Name
	userName := cluster + "-" + user.CommonName
	context := userName + "@" + cluster
	kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{cluster: {Server: server, CertificateAuthorityData: p.Keys.CA.Cert}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{userName: {ClientCertificateData: pair.Cert, ClientKeyData: pair.Key}},
		Contexts:       map[string]*clientcmdapi.Context{context: {Cluster: cluster, AuthInfo: userName}},
		CurrentContext: context,
	})
	return &corev1.Secret{ObjectMeta: Meta(p.Tenant, name), Type: kubeconfigType, Data: pki.Files{key: kubeconfig}}, err
}

// readKubeconfig returns nothing for a kubeconfig that is missing or damaged, which gets it replaced.
func readKubeconfig(kubeconfig []byte) (server string, user pki.Pair) {
	config, err := clientcmd.Load(kubeconfig)
	if err != nil {
		return "", user
	}
	for _, cluster := range config.Clusters {
		server = cluster.Server
	}
	for _, auth := range config.AuthInfos {
		user = pki.Pair{Cert: auth.ClientCertificateData, Key: auth.ClientKeyData}
	}
	return server, user
}

// The key's name is stored with every Secret that it encrypts, so it must never change.
const encryptionConfig = `apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
- resources: [secrets]
  providers:
  - secretbox:
      keys:
      - {name: key1, secret: %q}
`

const egressConfig = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
- name: cluster
  connection:
    proxyProtocol: GRPC
    transport:
      uds: {udsName: ` + tunnelSocket + `}
`
