package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Boot starts whatever part of Kubernetes is not running, and waits for the node.
// It runs inside the sandbox.
func (s Sandbox) Boot(ctx context.Context) error {
	for _, step := range []func(context.Context) error{s.makeCredentials, s.startControlPlane, s.startNode, s.startAddons, s.checkUnawaited} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// checkUnawaited looks after the servers that no step waits for, so that one that cannot
// run on this machine is named now, and not felt later as a Pod that never works.
func (s Sandbox) checkUnawaited(ctx context.Context) error {
	alive := func(context.Context) error { return nil }
	return errors.Join(
		s.awaitServer(ctx, "kube-controller-manager", alive),
		s.awaitServer(ctx, "kube-scheduler", alive),
		s.awaitServer(ctx, "kube-proxy", func(ctx context.Context) error {
			connection, err := (&net.Dialer{Timeout: time.Second}).DialContext(ctx, "tcp", "kubernetes.default.svc:443")
			if err != nil {
				return err
			}
			return connection.Close()
		}),
	)
}

// RESTConfig returns the administrator's connection, for use inside.
func (s Sandbox) RESTConfig() (*rest.Config, error) {
	config, err := clientcmd.BuildConfigFromFlags("", s.Kubeconfig())
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	return config, nil
}

func (s Sandbox) pki(file string) string { return s.Path("kubernetes", "pki", file) }

// makeCredentials has kubeadm make the certificates and kubeconfigs. It keeps those that exist.
func (s Sandbox) makeCredentials(ctx context.Context) error {
	// Without a version, kubeadm would ask the internet for the latest.
	version, err := Run(ctx, s.Tool("kubeadm"), "version", "--output=short")
	if err != nil {
		return err
	}
	config := s.Path("kubernetes", "kubeadm.yaml")
	if err := writeFile(config, fmt.Sprintf(`apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: %s}
nodeRegistration: {name: %s, criSocket: "unix://%s"}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
clusterName: sandbox
kubernetesVersion: %s
certificatesDir: %q
encryptionAlgorithm: ECDSA-P256
networking: {serviceSubnet: %s}
apiServer: {certSANs: [127.0.0.1]}
`, NodeIP, NodeName, ContainerdSocket, strings.TrimSpace(version), s.pki(""), ServiceCIDR)); err != nil {
		return err
	}
	if _, err := Run(ctx, s.Tool("kubeadm"), "init", "phase", "certs", "all", "--config", config); err != nil {
		return err
	}
	_, err = Run(ctx, s.Tool("kubeadm"), "init", "phase", "kubeconfig", "all", "--config", config, "--kubeconfig-dir", s.Path("kubernetes"))
	return err
}

func (s Sandbox) startControlPlane(ctx context.Context) error {
	const etcdURL = "http://127.0.0.1:2379"
	controller := func(name string, args ...string) Server {
		return Server{Name: "kube-" + name, Program: s.Tool("kube-" + name), Args: append(args,
			"--kubeconfig="+s.Path("kubernetes", name+".conf"), "--leader-elect=false", "--secure-port=0")}
	}
	for _, server := range []Server{
		{Name: "etcd", Program: s.Tool("etcd"), Args: []string{
			"--data-dir=" + s.Path("etcd"), "--unsafe-no-fsync", "--listen-client-urls=" + etcdURL, "--advertise-client-urls=" + etcdURL,
		}},
		{Name: "kube-apiserver", Program: s.Tool("kube-apiserver"), Ready: s.apiServerReady, Args: []string{
			"--etcd-servers=" + etcdURL,
			"--advertise-address=" + NodeIP,
			"--service-cluster-ip-range=" + ServiceCIDR,
			"--authorization-mode=Node,RBAC",
			"--allow-privileged",
			"--client-ca-file=" + s.pki("ca.crt"),
			"--tls-cert-file=" + s.pki("apiserver.crt"),
			"--tls-private-key-file=" + s.pki("apiserver.key"),
			"--service-account-issuer=https://kubernetes.default.svc",
			"--service-account-key-file=" + s.pki("sa.pub"),
			"--service-account-signing-key-file=" + s.pki("sa.key"),
			"--kubelet-client-certificate=" + s.pki("apiserver-kubelet-client.crt"),
			"--kubelet-client-key=" + s.pki("apiserver-kubelet-client.key"),
			"--kubelet-preferred-address-types=InternalIP",
		}},
		controller("controller-manager", "--use-service-account-credentials", "--root-ca-file="+s.pki("ca.crt"),
			"--service-account-private-key-file="+s.pki("sa.key"), "--flex-volume-plugin-dir="+s.Path("kubernetes", "volume-plugins")),
		controller("scheduler"),
	} {
		if err := s.StartServer(ctx, server); err != nil {
			return err
		}
	}
	return nil
}

func (s Sandbox) clientset() (*kubernetes.Clientset, error) {
	config, err := s.RESTConfig()
	if err != nil {
		return nil, err
	}
	return kubernetes.NewForConfig(config)
}

func (s Sandbox) apiServerReady(ctx context.Context) error {
	clients, err := s.clientset()
	if err != nil {
		return err
	}
	return clients.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
}

func (s Sandbox) nodeReady(ctx context.Context) error {
	clients, err := s.clientset()
	if err != nil {
		return err
	}
	node, err := clients.CoreV1().Nodes().Get(ctx, NodeName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	}) {
		return errors.New("the node is not ready")
	}
	if len(node.Spec.Taints) > 0 {
		return fmt.Errorf("the node has the taint %s", node.Spec.Taints[0].Key)
	}
	return nil
}
