// Package etcdserver describes the etcd that the operator runs for a Cluster.
//
// Each member has a Service of its own, and is reached at its cluster IP. So neither etcd nor the
// tenants depend on the host's DNS.
package etcdserver

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pod"
)

const (
	// Name is the name of the StatefulSet, and of the Secret that the members mount.
	Name = "etcd"
	// CASecret holds ca.crt and ca.key. No Pod mounts it.
	CASecret = "etcd-ca"
	// ClientPort is where members serve clients.
	ClientPort = 2379

	peerPort    = 2380
	metricsPort = 2381
	// peerName tells members from tenants, whose certificates come from the same CA.
	peerName = "etcd-member"
	filesDir = "/run/etcd"
	maxQuota = 8 << 30
)

// Meta returns the metadata of an object in the Cluster's etcd namespace.
func Meta(cluster *v1alpha1.Cluster, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: cluster.EtcdNamespace(), Labels: podLabels(cluster)}
}

func podLabels(cluster *v1alpha1.Cluster) map[string]string {
	return map[string]string{"app": Name, v1alpha1.ClusterLabel: cluster.Name}
}

// Services returns one Service for each member.
func Services(cluster *v1alpha1.Cluster) []*corev1.Service {
	services := make([]*corev1.Service, cluster.Spec.Etcd.Managed.Members)
	for i := range services {
		member := fmt.Sprintf("%s-%d", Name, i)
		services[i] = &corev1.Service{ObjectMeta: Meta(cluster, member), Spec: corev1.ServiceSpec{
			Selector: map[string]string{appsv1.StatefulSetPodNameLabel: member},
			Ports:    []corev1.ServicePort{pod.Port("client", ClientPort), pod.Port("peer", peerPort)},
			// Members become ready only by reaching each other.
			PublishNotReadyAddresses: true,
		}}
	}
	return services
}

// Address is where clients reach the member behind a live Service.
func Address(service *corev1.Service) string {
	return net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(ClientPort))
}

func hostname(service *corev1.Service) string { return service.Name + "." + service.Namespace + ".svc" }

// Secret returns the members' files, renewing the certificate in current if it is due.
// etcd reads it at every handshake, so a new one needs no restart.
func Secret(cluster *v1alpha1.Cluster, services []*corev1.Service, ca *pki.CA, current pki.Files, now time.Time) (*corev1.Secret, error) {
	leaf := pki.Leaf{CommonName: peerName, Peer: true}
	for _, service := range services {
		leaf.Hosts = append(leaf.Hosts, hostname(service), service.Spec.ClusterIP)
	}
	pair, err := ca.Ensure(current.Pair("member"), leaf, now)
	files := pki.Files{"ca.crt": ca.Cert}
	files.SetPair("member", pair)
	return &corev1.Secret{ObjectMeta: Meta(cluster, Name), Data: files}, err
}

// Budget keeps a drain from breaking the quorum of three members.
func Budget(cluster *v1alpha1.Cluster) *policyv1.PodDisruptionBudget {
	return pod.Budget(Meta(cluster, Name), podLabels(cluster))
}

// StatefulSet returns the members, given their live Services.
func StatefulSet(cluster *v1alpha1.Cluster, services []*corev1.Service) *appsv1.StatefulSet {
	managed := cluster.Spec.Etcd.Managed
	spec := pod.Spec(managed.Scheduling)
	pod.Spread(&spec, podLabels(cluster))
	// Otherwise the kubelet loosens the data directory's mode at every start.
	spec.SecurityContext.FSGroupChangePolicy = new(corev1.FSGroupChangeOnRootMismatch)
	for _, service := range services {
		spec.HostAliases = append(spec.HostAliases, corev1.HostAlias{IP: service.Spec.ClusterIP, Hostnames: []string{hostname(service)}})
	}

	container := pod.Container(Name, managed.Image, "etcd", arguments(cluster, services)...)
	container.Env = []corev1.EnvVar{pod.FieldEnv("POD_NAME", "metadata.name")}
	container.Resources = pod.Requests("100m", "256Mi")
	if managed.Resources != nil {
		container.Resources = *managed.Resources
	}
	container.StartupProbe = pod.Probe(corev1.URISchemeHTTP, metricsPort, "/readyz", 1, 1800)
	container.ReadinessProbe = pod.Probe(corev1.URISchemeHTTP, metricsPort, "/readyz", 5, 3)
	container.LivenessProbe = pod.Probe(corev1.URISchemeHTTP, metricsPort, "/livez", 10, 30)
	container.VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/var/lib/etcd"}}
	pod.Mount(&spec, &container, "files", filesDir, pod.Secret(Name))
	spec.Containers = []corev1.Container{container}

	return &appsv1.StatefulSet{ObjectMeta: Meta(cluster, Name), Spec: appsv1.StatefulSetSpec{
		Replicas:            &managed.Members,
		ServiceName:         Name,
		PodManagementPolicy: appsv1.ParallelPodManagement,
		Selector:            &metav1.LabelSelector{MatchLabels: podLabels(cluster)},
		Template:            corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: podLabels(cluster)}, Spec: spec},
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{
			ObjectMeta: metav1.ObjectMeta{Name: "data"},
			Spec: corev1.PersistentVolumeClaimSpec{
				AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
				StorageClassName: managed.StorageClassName,
				Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: *managed.Storage}},
			},
		}},
	}}
}

func arguments(cluster *v1alpha1.Cluster, services []*corev1.Service) []string {
	var peers []string
	for _, service := range services {
		peers = append(peers, fmt.Sprintf("%s=https://%s:%d", service.Name, hostname(service), peerPort))
	}
	self := "https://$(POD_NAME)." + cluster.EtcdNamespace() + ".svc"
	return []string{
		"--name=$(POD_NAME)",
		"--data-dir=/var/lib/etcd/data",
		"--initial-cluster=" + strings.Join(peers, ","),
		"--initial-cluster-token=" + cluster.EtcdNamespace(),
		fmt.Sprintf("--listen-client-urls=https://0.0.0.0:%d", ClientPort),
		fmt.Sprintf("--listen-peer-urls=https://0.0.0.0:%d", peerPort),
		fmt.Sprintf("--listen-metrics-urls=http://0.0.0.0:%d", metricsPort),
		fmt.Sprintf("--advertise-client-urls=%s:%d", self, ClientPort),
		fmt.Sprintf("--initial-advertise-peer-urls=%s:%d", self, peerPort),
		"--client-cert-auth",
		"--trusted-ca-file=" + filesDir + "/ca.crt",
		"--cert-file=" + filesDir + "/member.crt",
		"--key-file=" + filesDir + "/member.key",
		"--peer-client-cert-auth",
		"--peer-trusted-ca-file=" + filesDir + "/ca.crt",
		"--peer-cert-file=" + filesDir + "/member.crt",
		"--peer-key-file=" + filesDir + "/member.key",
		"--peer-cert-allowed-cn=" + peerName,
		// Peers call from their Pod's address, which no certificate can know.
		"--peer-skip-client-san-verification",
		"--enable-grpc-gateway=false",
		// For when the operator is down.
		"--auto-compaction-mode=periodic",
		"--auto-compaction-retention=" + etcd.Retention.String(),
		fmt.Sprintf("--quota-backend-bytes=%d", min(cluster.Spec.Etcd.Managed.Storage.Value()/5*2, maxQuota)),
		"--watch-progress-notify-interval=5s",
	}
}
