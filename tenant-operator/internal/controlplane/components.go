package controlplane

import (
	"fmt"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pod"
)

const (
	// TunnelVersion is the version of konnectivity's server and agent.
	TunnelVersion = "v0.36.0"
	// TunnelAgent is the name of the agents' ServiceAccount in kube-system.
	TunnelAgent = "konnectivity-agent"

	versionLabel = "app.kubernetes.io/version"
	filesDir     = "/run/tenant/files/"
	socketDir    = "/run/tenant/socket"
	tunnelSocket = socketDir + "/konnectivity"
)

// Workload is one component: the Secrets that it mounts, and its Pods.
type Workload struct {
	Secrets    []*corev1.Secret
	Deployment *appsv1.Deployment
	// Budget is for a tenant with several replicas.
	Budget *policyv1.PodDisruptionBudget
}

// APIServer returns kube-apiserver at a version.
func (p *Plane) APIServer(version string) (*Workload, error) {
	secret, err := p.apiServerSecret()
	if err != nil {
		return nil, err
	}
	secrets := []*corev1.Secret{secret}
	spec := p.podSpec(APIServer, version, secret, p.Tenant.Spec.APIServer, p.apiServerArgs(), pod.Requests("100m", "200Mi"))
	container := &spec.Containers[0]
	container.Args = append([]string{"--advertise-address=$(POD_IP)"}, container.Args...)
	container.Env = append(container.Env, pod.FieldEnv("POD_IP", "status.podIP"))
	container.StartupProbe = pod.Probe(corev1.URISchemeHTTPS, APIPort, "/readyz", 1, 600)
	container.ReadinessProbe = pod.Probe(corev1.URISchemeHTTPS, APIPort, "/readyz", 5, 3)
	// A restart does not bring etcd back.
	container.LivenessProbe = pod.Probe(corev1.URISchemeHTTPS, APIPort, "/livez?exclude=etcd", 10, 6)
	pod.AllowLowPorts(container)
	// The shutdown delay, and then the longest request.
	spec.TerminationGracePeriodSeconds = new(int64(80))
	if Tunnelled(p.Tenant) {
		tunnel, err := p.tunnelSecret()
		if err != nil {
			return nil, err
		}
		secrets = append(secrets, tunnel)
		p.addTunnel(&spec)
	}
	return p.workload(APIServer, version, spec, secrets...), nil
}

func (p *Plane) apiServerArgs() []string {
	spec := p.Tenant.Spec
	args := []string{
		"--secure-port=" + strconv.Itoa(APIPort),
		"--etcd-servers=" + strings.Join(p.Store.Endpoints, ","),
		"--etcd-prefix=" + spec.EtcdPrefix,
		"--etcd-cafile=" + filesDir + "etcd-ca.crt",
		"--etcd-certfile=" + filesDir + "etcd-client.crt",
		"--etcd-keyfile=" + filesDir + "etcd-client.key",
		// Compaction is for the whole etcd, so it is the Cluster's job.
		"--etcd-compaction-interval=0",
		"--encryption-provider-config=" + filesDir + "encryption.yaml",
		"--client-ca-file=" + filesDir + "ca.crt",
		"--tls-cert-file=" + filesDir + "apiserver.crt",
		"--tls-private-key-file=" + filesDir + "apiserver.key",
		"--kubelet-client-certificate=" + filesDir + "kubelet-client.crt",
		"--kubelet-client-key=" + filesDir + "kubelet-client.key",
		"--proxy-client-cert-file=" + filesDir + "front-proxy-client.crt",
		"--proxy-client-key-file=" + filesDir + "front-proxy-client.key",
		"--requestheader-client-ca-file=" + filesDir + "front-proxy-ca.crt",
		"--requestheader-allowed-names=" + frontProxyUser,
		"--requestheader-username-headers=X-Remote-User",
		"--requestheader-group-headers=X-Remote-Group",
		"--requestheader-extra-headers-prefix=X-Remote-Extra-",
		"--service-account-issuer=https://kubernetes.default.svc." + spec.Network.DNSDomain,
		"--service-account-key-file=" + filesDir + "sa.pub",
		"--service-account-signing-key-file=" + filesDir + "sa.key",
		"--service-cluster-ip-range=" + JoinCIDRs(spec.Network.ServiceCIDRs),
		"--authorization-mode=Node,RBAC",
		"--enable-bootstrap-token-auth=true",
		// Nodes cannot reach the Pod's address, so the operator keeps the endpoints of the kubernetes Service.
		"--endpoint-reconciler-type=none",
		// A Pod goes on serving until the Service has dropped it, and then tells clients to come again.
		"--shutdown-delay-duration=10s",
		"--shutdown-send-retry-after=true",
		"--shutdown-watch-termination-grace-period=5s",
		"--enable-admission-plugins=NodeRestriction",
		"--allow-privileged=true",
		"--kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname",
		"--profiling=false",
	}
	if p.SpecFiles[auditPolicyFile] != nil {
		args = append(args, "--audit-policy-file="+filesDir+auditPolicyFile, "--audit-log-path=-")
	}
	if Tunnelled(p.Tenant) {
		args = append(args, "--egress-selector-config-file="+filesDir+"egress.yaml")
	}
	return append(args, p.oidcArgs()...)
}

func (p *Plane) oidcArgs() []string {
	oidc := p.Tenant.Spec.OIDC
	if oidc == nil {
		return nil
	}
	args := []string{
		"--oidc-issuer-url=" + oidc.IssuerURL,
		"--oidc-client-id=" + oidc.ClientID,
		"--oidc-signing-algs=RS256,RS384,RS512,ES256,ES384,ES512,PS256,PS384,PS512",
		"--oidc-username-claim=" + oidc.UsernameClaim,
		"--oidc-username-prefix=" + oidc.Prefix,
	}
	if oidc.GroupsClaim != "" {
		args = append(args, "--oidc-groups-claim="+oidc.GroupsClaim, "--oidc-groups-prefix="+oidc.Prefix)
	}
	if p.SpecFiles[oidcCAFile] != nil {
		args = append(args, "--oidc-ca-file="+filesDir+oidcCAFile)
	}
	return args
}

// addTunnel adds the konnectivity server as a sidecar, which outlives the API server when the Pod stops.
func (p *Plane) addTunnel(spec *corev1.PodSpec) {
	const healthPort = 8134
	server := pod.Container(TunnelSecret, p.Tenant.Spec.Registry+"/kas-network-proxy/proxy-server:"+TunnelVersion, "/proxy-server",
		// Its default logs every packet.
		"--v=1",
		"--mode=grpc",
		"--uds-name="+tunnelSocket,
		"--delete-existing-uds-file=true",
		"--server-port=0",
		"--agent-port="+strconv.Itoa(tunnelPort),
		"--health-port="+strconv.Itoa(healthPort),
		"--cluster-cert="+filesDir+"server.crt",
		"--cluster-key="+filesDir+"server.key",
		"--kubeconfig="+filesDir+"konnectivity.conf",
		"--agent-namespace="+metav1.NamespaceSystem,
		"--agent-service-account="+TunnelAgent,
		"--authentication-audience="+TunnelUser,
		fmt.Sprintf("--server-count=%d", p.Tenant.Spec.Replicas),
	)
	server.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	server.Resources = pod.Requests("10m", "24Mi")
	server.LivenessProbe = pod.Probe(corev1.URISchemeHTTP, healthPort, "/healthz", 10, 6)
	socket := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}}
	pod.Mount(spec, &server, "tunnel-files", filesDir, pod.Secret(TunnelSecret))
	pod.Mount(spec, &server, "tunnel-socket", socketDir, socket)
	pod.Mount(spec, &spec.Containers[0], "tunnel-socket", socketDir, socket)
	spec.InitContainers = []corev1.Container{server}
}

// ControllerManager returns kube-controller-manager at a version.
func (p *Plane) ControllerManager(version string) (*Workload, error) {
	const kubeconfig = "controller-manager.conf"
	secret, err := p.kubeconfigSecret(controllerManagerSecret, kubeconfig, p.Endpoints.Internal.URL(), pki.Leaf{CommonName: "system:" + ControllerManager})
	if err != nil {
		return nil, err
	}
	pki.Files(secret.Data).SetPair("ca", p.Keys.CA.Pair)
	secret.Data["sa.key"] = p.Keys.ServiceAccountKey
	network := p.Tenant.Spec.Network
	spec := p.podSpec(ControllerManager, version, secret, p.Tenant.Spec.ControllerManager, append(clientArgs(kubeconfig),
		"--cluster-name="+p.Tenant.Name,
		"--root-ca-file="+filesDir+"ca.crt",
		"--cluster-signing-cert-file="+filesDir+"ca.crt",
		"--cluster-signing-key-file="+filesDir+"ca.key",
		"--service-account-private-key-file="+filesDir+"sa.key",
		"--use-service-account-credentials=true",
		"--allocate-node-cidrs=true",
		"--cluster-cidr="+JoinCIDRs(network.PodCIDRs),
		"--service-cluster-ip-range="+JoinCIDRs(network.ServiceCIDRs),
		"--controllers=*,bootstrapsigner,tokencleaner",
	), pod.Requests("25m", "64Mi"))
	probeHealth(&spec.Containers[0], 10257)
	return p.workload(ControllerManager, version, spec, secret), nil
}

// Scheduler returns kube-scheduler at a version.
func (p *Plane) Scheduler(version string) (*Workload, error) {
	const kubeconfig = "scheduler.conf"
	secret, err := p.kubeconfigSecret(schedulerSecret, kubeconfig, p.Endpoints.Internal.URL(), pki.Leaf{CommonName: "system:" + Scheduler})
	if err != nil {
		return nil, err
	}
	spec := p.podSpec(Scheduler, version, secret, p.Tenant.Spec.Scheduler, clientArgs(kubeconfig), pod.Requests("10m", "32Mi"))
	probeHealth(&spec.Containers[0], 10259)
	return p.workload(Scheduler, version, spec, secret), nil
}

// Even one replica needs a leader, because a rollout starts the new Pod first.
func clientArgs(kubeconfig string) []string {
	return []string{
		"--kubeconfig=" + filesDir + kubeconfig,
		"--authentication-kubeconfig=" + filesDir + kubeconfig,
		"--authorization-kubeconfig=" + filesDir + kubeconfig,
		"--leader-elect=true",
		"--profiling=false",
	}
}

func probeHealth(container *corev1.Container, port int32) {
	container.StartupProbe = pod.Probe(corev1.URISchemeHTTPS, port, "/healthz", 1, 600)
	container.LivenessProbe = pod.Probe(corev1.URISchemeHTTPS, port, "/healthz", 10, 6)
}

func (p *Plane) podSpec(component, version string, files *corev1.Secret, tuning v1alpha1.Component, args []string, requests corev1.ResourceRequirements) corev1.PodSpec {
	tenant := p.Tenant.Spec
	spec := pod.Spec(tenant.Scheduling)
	// Also for one replica, so that a second does not change the template.
	pod.Spread(&spec, podLabels(p.Tenant, component))
	for _, name := range tenant.ImagePullSecrets {
		spec.ImagePullSecrets = append(spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	// Extra arguments come last, where one that lacks its value cannot swallow one of ours.
	container := pod.Container(strings.TrimPrefix(component, "kube-"), tenant.Registry+"/"+component+":"+version, component,
		pod.Literal(append(args, tuning.ExtraArgs...)...)...)
	container.Resources, container.Env = memorySettings(tuning.Resources, requests)
	pod.Mount(&spec, &container, "files", filesDir, pod.Secret(files.Name))
	for i, volume := range tuning.Volumes {
		source := pod.ConfigMap(volume.ConfigMapName)
		if volume.SecretName != "" {
			source = pod.Secret(volume.SecretName)
		}
		pod.Mount(&spec, &container, fmt.Sprintf("extra-%d", i), volume.MountPath, source)
	}
	spec.Containers = []corev1.Container{container}
	return spec
}

// memorySettings trades some CPU for a small heap, since most tenants are idle most of the time.
// A component that was given resources is expected to work, and collects garbage at Go's usual pace.
func memorySettings(given *corev1.ResourceRequirements, defaults corev1.ResourceRequirements) (corev1.ResourceRequirements, []corev1.EnvVar) {
	if given == nil {
		return defaults, []corev1.EnvVar{{Name: "GOGC", Value: "30"}}
	}
	if limit := given.Limits.Memory(); !limit.IsZero() {
		return *given, []corev1.EnvVar{{Name: "GOMEMLIMIT", Value: strconv.FormatInt(limit.Value()/10*9, 10)}}
	}
	return *given, nil
}

func (p *Plane) workload(component, version string, spec corev1.PodSpec, secrets ...*corev1.Secret) *Workload {
	var files []map[string][]byte
	for _, secret := range secrets {
		files = append(files, secret.Data)
	}
	selector, labels := podLabels(p.Tenant, component), podLabels(p.Tenant, component)
	labels[versionLabel] = version
	return &Workload{
		Secrets: secrets,
		Budget:  pod.Budget(Meta(p.Tenant, component), selector),
		Deployment: &appsv1.Deployment{ObjectMeta: Meta(p.Tenant, component), Spec: appsv1.DeploymentSpec{
			Replicas:             new(p.Tenant.Spec.Replicas),
			RevisionHistoryLimit: new(int32(1)),
			Selector:             &metav1.LabelSelector{MatchLabels: selector},
			Strategy: appsv1.DeploymentStrategy{Type: appsv1.RollingUpdateDeploymentStrategyType, RollingUpdate: &appsv1.RollingUpdateDeployment{
				MaxUnavailable: new(intstr.FromInt32(0)), MaxSurge: new(intstr.FromString("100%")),
			}},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels, Annotations: map[string]string{pod.DigestAnnotation: pod.Digest(files...)}},
				Spec:       spec,
			},
		}},
	}
}

// JoinCIDRs spells networks as Kubernetes flags do.
func JoinCIDRs(networks []v1alpha1.CIDR) string {
	texts := make([]string, len(networks))
	for i, network := range networks {
		texts[i] = string(network)
	}
	return strings.Join(texts, ",")
}
