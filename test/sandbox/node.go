package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/quintet-operators/quintet/test/image"
)

const pauseImage = "registry.k8s.io/pause:3.10"

// Node is a container runtime and a kubelet. The sandbox has one, and a test can add more.
type Node struct {
	// Dir holds the node's configuration and images. Down cleans up after each Dir below "nodes".
	Dir string
	// Socket is where containerd listens. Its runtime state goes beside it.
	Socket  string
	PodCIDR string
}

// WriteContainerdConfig writes the configuration of containerd and of the Pod network,
// and returns the path for containerd's --config.
//
// Containers get no limits of their own, which would need a cgroup tree that the machine may not grant.
// Routed links rather than a bridge let Services work without the br_netfilter module.
func (n Node) WriteContainerdConfig() (string, error) {
	path := filepath.Join(n.Dir, "containerd.toml")
	return path, errors.Join(
		writeFile(path, fmt.Sprintf(`version = 2
root = %q
state = %q
disabled_plugins = ["io.containerd.internal.v1.opt"]
[grpc]
  address = %q
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = %q
  restrict_oom_score_adj = true
  disable_cgroup = true
  disable_apparmor = true
  [plugins."io.containerd.grpc.v1.cri".cni]
    bin_dir = %q
    conf_dir = %q
`, filepath.Join(n.Dir, "containerd"), filepath.Dir(n.Socket), n.Socket, pauseImage, cniPluginDir(), filepath.Join(n.Dir, "cni"))),
		writeFile(filepath.Join(n.Dir, "cni", "pods.conflist"), fmt.Sprintf(`{
  "cniVersion": "1.0.0",
  "name": "pods",
  "plugins": [{
    "type": "ptp",
    "ipam": {"type": "host-local", "dataDir": %q, "ranges": [[{"subnet": %q}]], "routes": [{"dst": "0.0.0.0/0"}]}
  }]
}`, filepath.Join(n.Dir, "addresses"), n.PodCIDR)))
}

// KubeletSettings returns the lines of a KubeletConfiguration that let it run in the sandbox:
// no cgroups, no eviction on a full machine, and no directories outside the sandbox.
func (n Node) KubeletSettings() string {
	return fmt.Sprintf(`apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: %q
volumePluginDir: %q
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
oomScoreAdj: 0
resolvConf: ""
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: "0%%", imagefs.available: "0%%"}
`, "unix://"+n.Socket, filepath.Join(n.Dir, "volume-plugins"))
}

// ImportPauseImage gives the node the image that every Pod needs.
func (s Sandbox) ImportPauseImage(ctx context.Context, node Node) error {
	return ImportImage(ctx, node.Socket, pauseImage, image.Spec{Program: s.Checkout("bin", "test", "pause")})
}

func (s Sandbox) startNode(ctx context.Context) error {
	node := Node{Dir: s.Path("nodes", NodeName), Socket: ContainerdSocket, PodCIDR: PodCIDR}
	containerdConfig, err := node.WriteContainerdConfig()
	if err != nil {
		return err
	}
	if err := s.StartServer(ctx, Server{
		Name: "containerd", Program: "containerd", Args: []string{"--config", containerdConfig},
		Ready: func(context.Context) error { _, err := os.Stat(node.Socket); return err },
	}); err != nil {
		return err
	}
	if err := s.ImportPauseImage(ctx, node); err != nil {
		return err
	}
	kubeletConfig := filepath.Join(node.Dir, "kubelet.yaml")
	if err := writeFile(kubeletConfig, node.KubeletSettings()+fmt.Sprintf(`maxPods: 500
clusterDNS: [%s]
clusterDomain: %s
authentication: {x509: {clientCAFile: %q}}
`, DNSIP, clusterDomain, s.pki("ca.crt"))); err != nil {
		return err
	}
	if err := s.StartServer(ctx, Server{Name: "kube-proxy", Program: s.Tool("kube-proxy"), Args: []string{
		"--kubeconfig=" + s.Kubeconfig(), "--proxy-mode=iptables", "--cluster-cidr=" + PodCIDR, "--oom-score-adj=0",
		// Zeros leave the machine's connection tracking as it is.
		"--conntrack-max-per-core=0", "--conntrack-tcp-timeout-established=0", "--conntrack-tcp-timeout-close-wait=0",
	}}); err != nil {
		return err
	}
	return s.StartServer(ctx, Server{
		Name: "kubelet", Program: s.Tool("kubelet"), Ready: s.nodeReady,
		Args: []string{"--config=" + kubeletConfig, "--kubeconfig=" + s.Path("kubernetes", "kubelet.conf"), "--node-ip=" + NodeIP},
	})
}

// cniPluginDir returns where this distribution keeps the CNI plugins, or "" if they are missing.
func cniPluginDir() string {
	for _, dir := range []string{"/usr/lib/cni", "/usr/libexec/cni", "/opt/cni/bin"} {
		if _, err := os.Stat(filepath.Join(dir, "ptp")); err == nil {
			return dir
		}
	}
	return ""
}
