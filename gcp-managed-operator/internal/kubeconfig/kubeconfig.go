// Package kubeconfig writes the kubeconfigs of a GKE cluster.
package kubeconfig

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/plan"
)

// Server is how to reach a cluster's API server.
type Server struct {
	name    string
	address string
	ca      []byte
}

// For returns a cluster's API server: by its DNS name if the spec asks for that and GKE serves it.
func For(controlPlane *infrav1.GCPManagedControlPlane, live *pb.Cluster) (Server, error) {
	spec := &controlPlane.Spec
	server := Server{name: fmt.Sprintf("gke_%s_%s_%s", spec.Project, spec.Location, plan.ClusterName(controlPlane)), address: live.GetEndpoint()}
	dns := live.GetControlPlaneEndpointsConfig().GetDnsEndpointConfig()
	if wanted := spec.ClusterNetwork.EnableDNSEndpoint; wanted != nil && *wanted && dns.GetAllowExternalTraffic() {
		server.address = dns.GetEndpoint()
	}
	if server.address == "" {
		return server, errors.New("GKE reports no endpoint")
	}
	// That name has a publicly trusted certificate, which the cluster's CA would fail to verify.
	if strings.HasSuffix(server.Endpoint().Host, ".gke.goog") {
		return server, nil
	}
	var err error
	if server.ca, err = base64.StdEncoding.DecodeString(live.GetMasterAuth().GetClusterCaCertificate()); err != nil {
		return server, fmt.Errorf("decoding the cluster's CA: %w", err)
	}
	return server, nil
}

// Endpoint returns the server's host and port.
func (s Server) Endpoint() infrav1.APIEndpoint {
	if host, port, err := net.SplitHostPort(s.address); err == nil {
		number, _ := strconv.ParseUint(port, 10, 16)
		return infrav1.APIEndpoint{Host: host, Port: int32(number)}
	}
	return infrav1.APIEndpoint{Host: s.address, Port: 443}
}

// Digest identifies the server's address and CA.
func (s Server) Digest() string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q", s.address, s.ca))
	return hex.EncodeToString(digest[:])
}

// WithToken returns a kubeconfig for controllers.
func (s Server) WithToken(token string) ([]byte, error) {
	return s.write(&clientcmdapi.AuthInfo{Token: token})
}

// WithPlugin returns a kubeconfig for people, who sign in as themselves. It holds no secret.
func (s Server) WithPlugin() ([]byte, error) {
	return s.write(&clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{
		APIVersion:         "client.authentication.k8s.io/v1beta1",
		Command:            "gke-gcloud-auth-plugin",
		InstallHint:        "Run: gcloud components install gke-gcloud-auth-plugin",
		ProvideClusterInfo: true,
		InteractiveMode:    clientcmdapi.IfAvailableExecInteractiveMode,
	}})
}

func (s Server) write(user *clientcmdapi.AuthInfo) ([]byte, error) {
	return clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{s.name: {Server: "https://" + s.address, CertificateAuthorityData: s.ca}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{s.name: user},
		Contexts:       map[string]*clientcmdapi.Context{s.name: {Cluster: s.name, AuthInfo: s.name}},
		CurrentContext: s.name,
	})
}

// Parse returns the server and the token of a kubeconfig that WithToken wrote, or false for anything else.
func Parse(data []byte) (server Server, token string, ok bool) {
	config, err := clientcmd.Load(data)
	if err != nil {
		return Server{}, "", false
	}
	name := config.CurrentContext
	cluster, user := config.Clusters[name], config.AuthInfos[name]
	if cluster == nil || user == nil || user.Token == "" {
		return Server{}, "", false
	}
	return Server{name: name, address: strings.TrimPrefix(cluster.Server, "https://"), ca: cluster.CertificateAuthorityData}, user.Token, true
}
