package workers

import (
	"fmt"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pod"
)

const (
	// CoreDNSVersion is the version of cluster DNS.
	CoreDNSVersion = "v1.14.7"

	coreDNS   = "coredns"
	kubeProxy = "kube-proxy"
	// accountDir is where the kubelet puts a Pod's token and the cluster's CA.
	accountDir = "/var/run/secrets/kubernetes.io/serviceaccount"
)

// In each add-on the workload comes first. If the tenant has its own by that name, nothing else is touched.

func (s *Setup) coreDNS() feature {
	workers, labels := s.Tenant.Spec.Workers, map[string]string{"k8s-app": "kube-dns"}
	container := pod.Container(coreDNS, s.Tenant.Spec.Registry+"/coredns/coredns:"+CoreDNSVersion, "/coredns", "-conf", "/etc/coredns/Corefile")
	pod.AllowLowPorts(&container)
	container.Env = s.apiEnv()
	container.Resources = pod.Requests("50m", "70Mi")
	container.ReadinessProbe = pod.Probe(corev1.URISchemeHTTP, 8181, "/ready", 2, 3)
	container.LivenessProbe = pod.Probe(corev1.URISchemeHTTP, 8080, "/health", 10, 12)
	spec := corev1.PodSpec{
		ServiceAccountName: coreDNS,
		PriorityClassName:  "system-cluster-critical",
		DNSPolicy:          corev1.DNSDefault,
		NodeSelector:       map[string]string{corev1.LabelOSStable: "linux"},
		SecurityContext:    pod.SecurityContext(),
	}
	pod.Spread(&spec, labels)
	spec.SecurityContext.Sysctls = []corev1.Sysctl{{Name: "net.ipv4.ip_unprivileged_port_start", Value: "53"}}
	pod.Mount(&spec, &container, "config", "/etc/coredns", pod.ConfigMap(coreDNS))
	spec.Containers = []corev1.Container{container}

	udp := pod.Port("dns", 53)
	udp.Protocol = corev1.ProtocolUDP
	service := &corev1.Service{ObjectMeta: system("kube-dns"), Spec: corev1.ServiceSpec{
		ClusterIP: s.dnsIP(), Selector: labels, Ports: []corev1.ServicePort{udp, pod.Port("dns-tcp", 53), pod.Port("metrics", 9153)},
	}}
	service.Labels = labels
	watch := []string{"list", "watch"}
	return feature{
		name:   "CoreDNS",
		wanted: workers != nil && !workers.CoreDNS.Disabled,
		objects: []client.Object{
			&appsv1.Deployment{ObjectMeta: system(coreDNS), Spec: appsv1.DeploymentSpec{
				Selector: &metav1.LabelSelector{MatchLabels: labels},
				Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec},
			}},
			service,
			&corev1.ServiceAccount{ObjectMeta: system(coreDNS)},
			clusterRole(coreDNS,
				rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"endpoints", "namespaces", "pods", "services"}, Verbs: watch},
				rbacv1.PolicyRule{APIGroups: []string{"discovery.k8s.io"}, Resources: []string{"endpointslices"}, Verbs: watch}),
			bind(coreDNS, rbacPrefix+coreDNS, subject(rbacv1.ServiceAccountKind, coreDNS)),
		},
		defaults: []*corev1.ConfigMap{configMap(system(coreDNS), "Corefile", fmt.Sprintf(corefile, s.Tenant.Spec.Network.DNSDomain))},
	}
}

const corefile = `.:53 {
    kubernetes %s in-addr.arpa ip6.arpa {
        pods insecure
        fallthrough in-addr.arpa ip6.arpa
    }
    forward . /etc/resolv.conf
    cache 30
    loadbalance
    loop
    reload
    errors
    ready
    health {
        lameduck 5s
    }
    prometheus :9153
}
`

func (s *Setup) kubeProxy() feature {
	workers := s.Tenant.Spec.Workers
	container := pod.Container(kubeProxy, s.Tenant.Spec.Registry+"/kube-proxy:"+s.Version, kubeProxy,
		"--config=/var/lib/kube-proxy/config.conf", "--hostname-override=$(NODE_NAME)")
	container.SecurityContext = &corev1.SecurityContext{Privileged: new(true)}
	container.Env = append(s.apiEnv(), pod.FieldEnv("NODE_NAME", "spec.nodeName"))
	container.Resources = pod.Requests("50m", "32Mi")
	spec := nodePod(kubeProxy)
	pod.Mount(&spec, &container, "config", "/var/lib/kube-proxy", pod.ConfigMap(kubeProxy))
	pod.Mount(&spec, &container, "modules", "/lib/modules", corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/lib/modules"}})
	const lock = "/run/xtables.lock"
	spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "lock", VolumeSource: corev1.VolumeSource{
		HostPath: &corev1.HostPathVolumeSource{Path: lock, Type: new(corev1.HostPathFileOrCreate)},
	}})
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: "lock", MountPath: lock})
	spec.Containers = []corev1.Container{container}
	return feature{
		name:   kubeProxy,
		wanted: workers != nil && !workers.KubeProxy.Disabled,
		objects: []client.Object{
			daemonSet(kubeProxy, spec),
			&corev1.ServiceAccount{ObjectMeta: system(kubeProxy)},
			bind(kubeProxy, "system:node-proxier", subject(rbacv1.ServiceAccountKind, kubeProxy)),
		},
		defaults: []*corev1.ConfigMap{
			configMap(system(kubeProxy), "config.conf", fmt.Sprintf(kubeProxyConfiguration, controlplane.JoinCIDRs(s.Tenant.Spec.Network.PodCIDRs))),
		},
	}
}

const kubeProxyConfiguration = `apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clusterCIDR: %q
`

func (s *Setup) konnectivity() feature {
	const name, healthPort = controlplane.TunnelAgent, 8093
	container := pod.Container(name, s.Tenant.Spec.Registry+"/kas-network-proxy/proxy-agent:"+controlplane.TunnelVersion, "/proxy-agent",
		"--proxy-server-host="+s.Endpoints.Tunnel.Host,
		fmt.Sprintf("--proxy-server-port=%d", s.Endpoints.Tunnel.Port),
		"--ca-cert="+accountDir+"/ca.crt",
		"--service-account-token-path=/run/konnectivity/token",
		"--health-server-port="+strconv.Itoa(healthPort),
		// It has to find the servers that a rollout brings, while it still has the old ones.
		"--sync-forever=true",
		"--sync-interval-cap=5s",
		"--v=1",
	)
	container.Resources = pod.Requests("10m", "24Mi")
	container.LivenessProbe = pod.Probe(corev1.URISchemeHTTP, healthPort, "/healthz", 10, 6)
	spec := nodePod(name)
	spec.SecurityContext = pod.SecurityContext()
	pod.Mount(&spec, &container, "token", "/run/konnectivity", corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
		Sources: []corev1.VolumeProjection{{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token", Audience: controlplane.TunnelUser}}},
	}})
	spec.Containers = []corev1.Container{container}
	return feature{
		name:   "konnectivity",
		wanted: controlplane.Tunnelled(s.Tenant),
		objects: []client.Object{
			daemonSet(name, spec),
			&corev1.ServiceAccount{ObjectMeta: system(name)},
			bind("konnectivity-server", "system:auth-delegator", subject(rbacv1.UserKind, controlplane.TunnelUser)),
		},
	}
}

// apiEnv sends an add-on straight to the endpoint. The kubernetes Service does not work before
// kube-proxy does, or behind a proxy that routes by name.
func (s *Setup) apiEnv() []corev1.EnvVar {
	return []corev1.EnvVar{
		{Name: "KUBERNETES_SERVICE_HOST", Value: s.Endpoints.API.Host},
		{Name: "KUBERNETES_SERVICE_PORT", Value: strconv.Itoa(int(s.Endpoints.API.Port))},
	}
}

// nodePod runs on every node, and before the node has a Pod network.
func nodePod(account string) corev1.PodSpec {
	return corev1.PodSpec{
		ServiceAccountName: account,
		PriorityClassName:  "system-node-critical",
		HostNetwork:        true,
		NodeSelector:       map[string]string{corev1.LabelOSStable: "linux"},
		Tolerations:        []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
	}
}

func daemonSet(name string, spec corev1.PodSpec) *appsv1.DaemonSet {
	labels := map[string]string{"k8s-app": name}
	return &appsv1.DaemonSet{ObjectMeta: system(name), Spec: appsv1.DaemonSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec},
	}}
}
