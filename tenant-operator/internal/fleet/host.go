package fleet

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"

	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
)

// Host is a Kubernetes cluster that runs tenants.
type Host struct {
	apply.Applier
	config *rest.Config
	core   kubernetes.Interface
	// dial is nil for a remote host, whose Services can be reached only through its API server.
	dial DialFunc
}

// DialFunc is the type of net.Dialer's DialContext.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

func newHost(c cluster.Cluster, dial DialFunc) (*Host, error) {
	core, err := kubernetes.NewForConfigAndClient(c.GetConfig(), c.GetHTTPClient())
	return &Host{
		Applier: apply.Applier{Client: c.GetClient(), APIReader: c.GetAPIReader(), Operator: v1alpha1.OperatorName},
		config:  c.GetConfig(), core: core, dial: dial,
	}, err
}

// WatchedKinds returns the kinds that the operator makes on a host.
func WatchedKinds() []client.Object {
	return []client.Object{
		&corev1.Namespace{}, &corev1.Service{}, &appsv1.Deployment{}, &appsv1.StatefulSet{},
		&networkingv1.NetworkPolicy{}, &networkingv1.Ingress{}, &policyv1.PodDisruptionBudget{},
		&metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}},
	}
}

// NarrowCache makes a host's cache hold only the operator's objects, and no Secret's data.
// Reading Secrets live also means that a lagging cache never gets a key made twice.
func NarrowCache(cacheOptions *cache.Options, clientOptions *client.Options) {
	cacheOptions.DefaultLabelSelector = apply.Selector(v1alpha1.OperatorName)
	cacheOptions.DefaultTransform = apply.TrimManagedFields
	clientOptions.Cache = &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}}}
	clientOptions.FieldOwner = v1alpha1.OperatorName
}

// Version returns the host's Kubernetes version.
func (h *Host) Version(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	info, err := h.core.Discovery().ServerVersionWithContext(ctx)
	if err != nil {
		return "", err
	}
	return info.GitVersion, nil
}

// Dial connects to a port of a live Service.
func (h *Host) Dial(ctx context.Context, service *corev1.Service, port int) (net.Conn, error) {
	if h.dial == nil {
		return h.forward(ctx, service, port)
	}
	return h.dial(ctx, "tcp", net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(port)))
}

// parseKubeconfig refuses whatever would run a program or read a file in the operator's Pod, such as its own token.
func parseKubeconfig(kubeconfig []byte) (*rest.Config, error) {
	raw, err := clientcmd.Load(kubeconfig)
	if err != nil {
		// The parser's message may quote the file.
		return nil, errors.New("it is not a kubeconfig")
	}
	for name, user := range raw.AuthInfos {
		if user.Exec != nil || user.AuthProvider != nil || user.TokenFile != "" || user.ClientCertificate != "" || user.ClientKey != "" {
			return nil, fmt.Errorf("user %q must have its credentials inline, with no exec, auth-provider or file", name)
		}
	}
	for name, server := range raw.Clusters {
		if server.CertificateAuthority != "" {
			return nil, fmt.Errorf("cluster %q must have certificate-authority-data, not a file", name)
		}
	}
	config, err := clientcmd.NewDefaultClientConfig(*raw, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS, config.UserAgent = -1, v1alpha1.OperatorName
	return config, nil
}
