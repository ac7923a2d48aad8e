//go:build e2e

package tenant

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quintet-operators/quintet/test/image"
	"github.com/quintet-operators/quintet/test/sandbox"
)

const (
	serverImage = "registry.k8s.io/kas-network-proxy/proxy-server:v0.36.0"
	agentImage  = "registry.k8s.io/kas-network-proxy/proxy-agent:v0.36.0"
	dnsImage    = "registry.k8s.io/coredns/coredns:v1.14.7"
	shellImage  = "example.com/shell:1"
)

func TestAWorkerJoinsRunsAPodAndIsReachedThroughTheTunnel(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	atRoot := func(tool string) image.Spec {
		return image.Spec{Program: s.Tool(tool), Files: map[string]string{"/" + tool: s.Tool(tool)}}
	}
	g.Expect(s.LoadImage(ctx, serverImage, atRoot("proxy-server"))).Error().NotTo(HaveOccurred())
	f := create(t, "service: {type: NodePort, address: %s}, workers: {joinTokens: [{name: nodes, expiresAt: %q}]}",
		sandbox.NodeIP, time.Now().Add(time.Hour).Format(time.RFC3339))

	// The tenant's own edit, which the operator keeps: kube-proxy must leave the machine's settings alone.
	configs := f.admin().CoreV1().ConfigMaps("kube-system")
	proxy, err := configs.Get(ctx, "kube-proxy", metav1.GetOptions{})
	g.Expect(err).NotTo(HaveOccurred())
	proxy.Data["config.conf"] += "oomScoreAdj: 0\nconntrack: {maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}\n"
	g.Expect(configs.Update(ctx, proxy, metav1.UpdateOptions{})).Error().NotTo(HaveOccurred())

	w := startWorker(t, "worker-"+f.Name)
	defer func() {
		if t.Failed() {
			t.Log(f.kubectl("get", "nodes,pods", "--all-namespaces"))
			t.Log(s.LogTail(w.name + "-kubelet"))
		}
	}()
	for reference, spec := range map[string]image.Spec{
		agentImage: atRoot("proxy-agent"),
		dnsImage:   atRoot("coredns"),
		"registry.k8s.io/kube-proxy:" + f.Status.Version: {Program: s.Tool("kube-proxy"), User: "0", Files: systemPrograms(t, "iptables", "iptables-save", "iptables-restore")},
		shellImage: {Program: s.Tool("kubectl"), Files: systemPrograms(t, "sh", "sleep", "getent")},
	} {
		g.Expect(sandbox.ImportImage(ctx, w.Socket, reference, spec)).To(Succeed())
	}
	join := strings.Fields(string(f.secret("join-tokens").Data["nodes.command"]))
	g.Expect(join[0]).To(Equal("kubeadm"))
	g.Expect(w.run(ctx, s.Tool("kubeadm"), append(join[1:], "--cri-socket=unix://"+w.Socket, "--ignore-preflight-errors=all")...)).To(ContainSubstring("This node has joined the cluster"))

	g.Expect(f.kubectl("run", "shell", "--image="+shellImage, "--command", "--", "sh", "-c", "echo hello from the worker; exec sleep 3600")).Error().NotTo(HaveOccurred())
	g.Eventually(f.kubectl).WithArguments("logs", "shell").Should(Equal("hello from the worker"))
	inPod := func(command string) (string, error) { return f.kubectl("exec", "shell", "--", "sh", "-c", command) }
	g.Eventually(inPod).WithArguments("getent hosts kubernetes").Should(MatchRegexp(`^10\.101\.0\.1 +kubernetes\.default\.svc\.cluster\.local`))
	g.Eventually(inPod).WithArguments("kubectl auth whoami").Should(ContainSubstring("system:serviceaccount:default:default"))

	// The tunnel comes back by itself after the API server's Pod is replaced.
	f.patch("apiServer: {extraArgs: [--v=1]}")
	f.awaitAPIServers(1)
	g.Eventually(f.kubectl).WithArguments("logs", "shell").Should(Equal("hello from the worker"))
}

// worker is a second machine: network, mount and host name namespaces inside the sandbox's.
type worker struct {
	sandbox.Node
	name string
	// enter holds nsenter's arguments.
	enter []string
}

// The overlays take what kubeadm and containerd write. Nothing from outside can open a connection
// to the worker, so whatever reaches its kubelet has come through the tunnel.
const workerSetup = `set -e
mount --make-rshared /
hostname "$1"
cd "$2"
mkdir -p var/lib var/log
for dir in /etc /usr/lib; do
	mkdir -p "upper$dir" "work$dir"
	mount -t overlay overlay -o "lowerdir=$dir,upperdir=$PWD/upper$dir,workdir=$PWD/work$dir" "$dir"
done
mount --bind var/lib /var/lib
mount --bind var/log /var/log
rm -f /etc/resolv.conf
echo "nameserver $3" > /etc/resolv.conf
ip link add eth0 type veth peer name worker netns 1
nsenter --target 1 --net sh -c 'ip address add 10.98.0.1/24 dev worker && ip link set worker up'
ip address add 10.98.0.2/24 dev eth0
ip link set lo up
ip link set eth0 up
ip route add default via 10.98.0.1
echo 1 > /proc/sys/net/ipv4/ip_forward
iptables --table mangle --append PREROUTING --in-interface eth0 --match conntrack --ctstate NEW --jump DROP
iptables --table nat --append POSTROUTING --out-interface eth0 --jump MASQUERADE
echo $$ > pid
exec sleep infinity`

// This stands in for systemd, which would start the kubelet once kubeadm has written its files.
const kubeletUnit = `until [ -s /var/lib/kubelet/config.yaml ] && [ -s /var/lib/kubelet/kubeadm-flags.env ]; do sleep 0.2; done
exec "$1" --config=/var/lib/kubelet/config.yaml --config-dir="$2" \
	--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --kubeconfig=/etc/kubernetes/kubelet.conf`

func startWorker(t *testing.T, name string) *worker {
	t.Helper()
	g, ctx := NewWithT(t), context.WithoutCancel(t.Context())
	w := &worker{name: name, Node: sandbox.Node{Dir: s.Path("nodes", name), Socket: "/run/" + name + "/containerd.sock", PodCIDR: "10.100.0.0/24"}}
	start := func(server sandbox.Server) {
		t.Cleanup(func() { g.Expect(s.StopServer(ctx, server.Name)).To(Succeed()) })
		g.Expect(s.StartServer(ctx, server)).To(Succeed())
	}
	config, err := w.WriteContainerdConfig()
	g.Expect(err).NotTo(HaveOccurred())
	start(sandbox.Server{
		Name: name, Program: "unshare", Args: []string{"--net", "--mount", "--uts", "sh", "-c", workerSetup, "sh", name, w.Dir, sandbox.DNSIP},
		Ready: func(context.Context) error {
			pid, err := os.ReadFile(filepath.Join(w.Dir, "pid"))
			if len(pid) == 0 {
				return fmt.Errorf("no process ID yet: %w", err)
			}
			w.enter = []string{"--target", strings.TrimSpace(string(pid)), "--net", "--mount", "--uts"}
			return nil
		},
	})
	t.Cleanup(func() { g.Expect(sandbox.Run(ctx, "ip", "link", "delete", "worker")).Error().NotTo(HaveOccurred()) })
	start(sandbox.Server{
		Name: name + "-containerd", Program: "nsenter", Args: slices.Concat(w.enter, []string{"containerd", "--config", config}),
		Ready: func(context.Context) error { _, err := os.Stat(w.Socket); return err },
	})
	t.Cleanup(func() {
		g.Expect(w.run(ctx, "sh", "-c", `ctr="ctr --address $0 --namespace k8s.io tasks"; $ctr list --quiet | xargs -r $ctr delete --force || true`, w.Socket)).Error().NotTo(HaveOccurred())
	})
	g.Expect(s.ImportPauseImage(ctx, w.Node)).To(Succeed())

	dropIns := filepath.Join(w.Dir, "kubelet.d")
	g.Expect(os.MkdirAll(dropIns, 0o755)).To(Succeed())
	settings := strings.Replace(w.KubeletSettings(), `resolvConf: ""`, "resolvConf: /etc/resolv.conf", 1)
	g.Expect(os.WriteFile(filepath.Join(dropIns, "sandbox.conf"), []byte(settings), 0o644)).To(Succeed())
	start(sandbox.Server{Name: name + "-kubelet", Program: "nsenter", Args: slices.Concat(w.enter, []string{"sh", "-c", kubeletUnit, "sh", s.Tool("kubelet"), dropIns})})
	return w
}

func (w *worker) run(ctx context.Context, program string, args ...string) (string, error) {
	return sandbox.Run(ctx, "nsenter", slices.Concat(w.enter, []string{program}, args)...)
}

// systemPrograms returns the files for an image with some of this machine's programs: they, their libraries, and iptables' extensions.
func systemPrograms(t *testing.T, names ...string) map[string]string {
	t.Helper()
	g, files := NewWithT(t), map[string]string{}
	for _, name := range names {
		path, err := exec.LookPath(name)
		g.Expect(err).NotTo(HaveOccurred())
		files["/usr/bin/"+name] = path
	}
	if slices.Contains(names, "iptables") {
		extensions, _ := filepath.Glob("/usr/lib/*/xtables/*.so")
		for _, path := range append(extensions, "/etc/protocols") {
			files[path] = path
		}
	}
	// ldd fails for the files that are no programs, and still lists the rest.
	listing, _ := exec.CommandContext(t.Context(), "ldd", slices.Collect(maps.Values(files))...).Output()
	for _, match := range regexp.MustCompile(`=> (/\S+)|\t(/\S+)`).FindAllStringSubmatch(string(listing), -1) {
		files[match[1]+match[2]] = match[1] + match[2]
	}
	return files
}
