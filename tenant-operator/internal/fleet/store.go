package fleet

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcdserver"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pod"
)

// Etcd returns the administrator's client for a Cluster's etcd. Callers share it, and do not close it.
func (f *Fleet) Etcd(ctx context.Context, c *v1alpha1.Cluster, host *Host) (*etcd.Client, error) {
	describe := f.externalEtcd
	if c.Spec.Etcd.Managed != nil {
		describe = host.managedEtcd
	}
	config, err := describe(ctx, c)
	if err != nil {
		return nil, err
	}
	digest := pod.Digest(pki.Files{
		"endpoints": []byte(strings.Join(config.Endpoints, ",")),
		"server":    config.ServerCA, "admin": config.Admin.Cert, "client": config.ClientCA.Cert,
		// A managed etcd's administrator has a certificate that exists only here. This renews it.
		"month": []byte(time.Now().Format("2006-01")),
	})
	s := f.lock(c.Name)
	defer s.Unlock()
	if s.etcd != nil && s.etcdDigest == digest {
		return s.etcd, nil
	}
	if c.Spec.Etcd.Managed != nil {
		if config.Admin, err = config.ClientCA.Issue(pki.Leaf{CommonName: etcd.RootUser}, time.Now()); err != nil {
			return nil, err
		}
	}
	connection, err := etcd.Connect(config)
	if err != nil {
		return nil, status.Stall(v1alpha1.ReasonInvalidSecret, "etcd-ca.crt, apiserver-etcd-client.crt or apiserver-etcd-client.key: %w", err)
	}
	if s.etcd != nil {
		s.etcd.Close()
	}
	s.etcd, s.etcdDigest = connection, digest
	return connection, nil
}

func (f *Fleet) externalEtcd(ctx context.Context, c *v1alpha1.Cluster) (etcd.Config, error) {
	const field = "spec.etcd.external.secretRef"
	external := c.Spec.Etcd.External
	files, err := f.readSecret(ctx, field, external.SecretRef)
	if err != nil {
		return etcd.Config{}, err
	}
	signer := "etcd-ca"
	if _, separate := files["client-ca.crt"]; separate {
		signer = "client-ca"
	}
	ca, err := pki.ParseCA(files.Pair(signer))
	if err != nil {
		return etcd.Config{}, status.Stall(v1alpha1.ReasonEtcdUntrusted, "%s needs %s.crt and %[2]s.key, to give each tenant a certificate of its own: %w", field, signer, err)
	}
	return etcd.Config{
		Endpoints: external.Endpoints, ServerCA: files["etcd-ca.crt"], Admin: files.Pair("apiserver-etcd-client"), ClientCA: ca,
		Dial: func(ctx context.Context, address string) (net.Conn, error) {
			return f.options.Dial(ctx, "tcp", address)
		},
	}, nil
}

func (h *Host) managedEtcd(ctx context.Context, c *v1alpha1.Cluster) (etcd.Config, error) {
	var secret corev1.Secret
	if err := h.APIReader.Get(ctx, client.ObjectKey{Namespace: c.EtcdNamespace(), Name: etcdserver.CASecret}, &secret); err != nil {
		return etcd.Config{}, fmt.Errorf("reading etcd's CA: %w", err)
	}
	ca, err := pki.ParseCA(pki.Files(secret.Data).Pair("ca"))
	if err != nil {
		return etcd.Config{}, fmt.Errorf("reading etcd's CA: %w", err)
	}
	config := etcd.Config{ServerCA: ca.Cert, ClientCA: ca}
	members := map[string]*corev1.Service{}
	for _, wanted := range etcdserver.Services(c) {
		service := &corev1.Service{}
		if err := h.Client.Get(ctx, client.ObjectKeyFromObject(wanted), service); err != nil {
			return config, status.Wait(v1alpha1.ReasonEtcdUnavailable, time.Second, "Waiting for etcd's Services: %w", err)
		}
		members[etcdserver.Address(service)] = service
		config.Endpoints = append(config.Endpoints, "https://"+etcdserver.Address(service))
	}
	config.Dial = func(ctx context.Context, address string) (net.Conn, error) {
		service, known := members[address]
		if !known {
			return nil, fmt.Errorf("%s is no member of this etcd", address)
		}
		return h.Dial(ctx, service, etcdserver.ClientPort)
	}
	return config, nil
}

// Store says how the tenants of a Cluster reach its etcd.
func Store(ctx context.Context, c *v1alpha1.Cluster, config etcd.Config) (controlplane.Store, error) {
	store := controlplane.Store{Endpoints: config.Endpoints, ServerCA: config.ServerCA, ClientCA: config.ClientCA}
	allow := func(port int32, peers ...networkingv1.NetworkPolicyPeer) {
		store.Egress = append(store.Egress, networkingv1.NetworkPolicyEgressRule{To: peers, Ports: []networkingv1.NetworkPolicyPort{controlplane.TCP(port)}})
	}
	if c.Spec.Etcd.Managed != nil {
		allow(etcdserver.ClientPort, inNamespace(c.EtcdNamespace()))
		return store, nil
	}
	for _, endpoint := range config.Endpoints {
		parsed, err := url.Parse(endpoint)
		if err != nil {
			return store, err
		}
		name, port := parsed.Hostname(), intstr.Parse(parsed.Port()).IntVal
		store.NeedsDNS = store.NeedsDNS || net.ParseIP(name) == nil
		// A policy sees the Pod behind a Service, not the address that its name resolves to.
		parts := strings.Split(name, ".")
		if svc := slices.Index(parts, "svc"); svc >= 2 && (svc == len(parts)-1 || parts[len(parts)-1] == "local") {
			allow(port, inNamespace(parts[svc-1]))
			continue
		}
		addresses, err := Resolve(ctx, name)
		if err != nil {
			return store, err
		}
		for _, address := range addresses {
			allow(port, networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: netip.PrefixFrom(address, address.BitLen()).String()}})
		}
	}
	return store, nil
}

func inNamespace(name string) networkingv1.NetworkPolicyPeer {
	return networkingv1.NetworkPolicyPeer{NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: name}}}
}

// Resolve returns the addresses of a host name or IP address, in a stable order.
func Resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		// The resolver's message has a random port in it.
		return nil, fmt.Errorf("%s does not resolve", host)
	}
	for i, address := range addresses {
		addresses[i] = address.Unmap()
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return slices.Compact(addresses), nil
}
