//go:build e2e

package dns_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/dns-operator/controllers"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/clusterapi"
	"github.com/quintet-operators/quintet/test/demo/dns"
	"github.com/quintet-operators/quintet/test/sandbox"
)

const (
	clusterName   = "example"
	apiServerPort = "7443"
	ttl           = 5 * time.Second
)

// cluster plays the infrastructure and control-plane providers of one Cluster. A Machine is an address
// of the sandbox that forwards to the workload API server, from when it joins until its deletion is no
// longer held.
type cluster struct {
	*WithT
	t               *testing.T
	namespace, host string
	workload        client.Client
	machines        []*machine
}

type machine struct {
	name, address string
	listener      net.Listener
}

// Addresses are from the block that is reserved for benchmarks.
var lastAddress atomic.Int32

// newCluster returns a running Cluster of three Machines, with these dns.quintet.dev annotations.
func newCluster(t *testing.T, annotations string) *cluster {
	c := &cluster{WithT: NewWithT(t), t: t, namespace: operatortest.Namespace(t, management.Client)}
	c.host = "api." + c.namespace + "." + dns.Zone
	c.SetDefaultEventuallyTimeout(sandbox.Patience)
	c.SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		if t.Failed() {
			t.Log(management.Diagnose(ctx, dns.Operator))
		}
		c.Expect(management.Client.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.namespace}})).To(Succeed())
	})

	var err error
	c.workload, err = client.New(workload.Config, client.Options{})
	c.Expect(err).NotTo(HaveOccurred())
	kubeconfig, err := clientcmd.Write(clusterapi.Kubeconfig(workload.Config))
	c.Expect(err).NotTo(HaveOccurred())
	c.Expect(management.Client.Create(t.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: clusterName + "-kubeconfig", Labels: map[string]string{clusterv1.ClusterNameLabel: clusterName}},
		Data:       map[string][]byte{"value": kubeconfig},
	})).To(Succeed())
	c.Expect(management.Apply(t.Context(), fmt.Sprintf(`
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: StaticCluster
metadata: {namespace: %[1]s, name: %[2]s}
status: {initialization: {provisioned: true}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  namespace: %[1]s
  name: %[2]s
  annotations: {dns.quintet.dev/ttl: %[5]s, %[6]s}
spec:
  controlPlaneEndpoint: {host: %[3]s, port: %[4]s}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: StaticCluster, name: %[2]s}
`, c.namespace, clusterName, c.host, apiServerPort, ttl, annotations))).To(Succeed())

	// As with kubeadm init, the first Machine cannot start before the name resolves.
	first := c.provision()
	c.expectRecord(first)
	c.join(first)
	c.join(c.provision())
	c.join(c.provision())
	c.expectRecord(c.machines...)
	return c
}

// provision returns once Cluster API has given a new Machine its address. Nothing listens there yet.
func (c *cluster) provision() *machine {
	n := lastAddress.Add(1)
	m := &machine{name: fmt.Sprint("machine-", n), address: fmt.Sprint("198.18.0.", n)}
	c.Expect(sandbox.Run(c.t.Context(), "ip", "address", "replace", m.address+"/32", "dev", "lo")).Error().NotTo(HaveOccurred())
	c.Expect(management.Apply(c.t.Context(), fmt.Sprintf(`
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: StaticMachine
metadata: {namespace: %[1]s, name: %[2]s}
spec: {providerID: "static://%[2]s"}
status:
  initialization: {provisioned: true}
  addresses: [{type: ExternalIP, address: %[3]s}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  namespace: %[1]s
  name: %[2]s
  labels: {cluster.x-k8s.io/control-plane: ""}
spec:
  clusterName: %[4]s
  bootstrap: {dataSecretName: none}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: StaticMachine, name: %[2]s}
`, c.namespace, m.name, m.address, clusterName))).To(Succeed())
	c.Eventually(c.get).WithArguments(m).ShouldNot(HaveField("Status.Addresses", BeEmpty()))
	return m
}

func (c *cluster) join(m *machine) {
	c.listen(m)
	c.Expect(c.workload.Create(c.t.Context(), &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: m.name},
		Spec:       corev1.NodeSpec{ProviderID: "static://" + m.name},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	})).To(Succeed())
	c.machines = append(c.machines, m)
}

func (c *cluster) listen(m *machine) {
	listener, err := net.Listen("tcp", net.JoinHostPort(m.address, apiServerPort))
	c.Expect(err).NotTo(HaveOccurred())
	c.t.Cleanup(func() { _ = listener.Close() })
	m.listener = listener
	go func() {
		running, die := context.WithCancel(context.Background())
		defer die()
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go forward(running, conn)
		}
	}()
}

func forward(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	upstream, err := net.Dial("tcp", workload.ControlPlane.APIServer.HostPort())
	if err != nil {
		return
	}
	ctx, done := context.WithCancel(ctx)
	go func() { _, _ = io.Copy(upstream, conn); done() }()
	go func() { _, _ = io.Copy(conn, upstream); done() }()
	<-ctx.Done()
	_ = upstream.Close()
}

// retire deletes the oldest Machine, and stops it the moment that no hook holds it.
func (c *cluster) retire() {
	m := c.machines[0]
	c.machines = c.machines[1:]
	c.delete(&clusterv1.Machine{}, m.name)
	c.Eventually(func() (map[string]string, error) {
		object, err := c.get(m)
		return object.Annotations, client.IgnoreNotFound(err)
	}).ShouldNot(HaveKey(controllers.HookAnnotation))
	c.Expect(m.listener.Close()).To(Succeed())
	c.expectGone(&clusterv1.Machine{}, m.name)
}

func (c *cluster) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: c.namespace, Name: name}
}

func (c *cluster) get(m *machine) (*clusterv1.Machine, error) {
	object := &clusterv1.Machine{}
	return object, management.Client.Get(c.t.Context(), c.key(m.name), object)
}

func (c *cluster) delete(object client.Object, name string) {
	object.SetNamespace(c.namespace)
	object.SetName(name)
	c.Expect(management.Client.Delete(c.t.Context(), object)).To(Succeed())
}

func (c *cluster) expectGone(object client.Object, name string) {
	c.t.Helper()
	c.Eventually(func() error { return management.Client.Get(c.t.Context(), c.key(name), object) }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func (c *cluster) resolvesTo(machines ...*machine) func() error {
	var addresses []string
	for _, m := range machines {
		addresses = append(addresses, m.address)
	}
	return func() error { return dns.ResolvesTo(c.t.Context(), c.host, addresses...) }
}

func (c *cluster) expectRecord(machines ...*machine) {
	c.t.Helper()
	c.Eventually(c.resolvesTo(machines...)).Should(Succeed())
}

// reasons returns the reasons of the namespace's Events.
func (c *cluster) reasons() ([]string, error) {
	output, err := management.Kubectl(c.t.Context(), "get", "events", "--namespace", c.namespace, "--output=jsonpath={.items[*].reason}")
	return strings.Fields(output), err
}
