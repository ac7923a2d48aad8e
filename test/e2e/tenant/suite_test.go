//go:build e2e

// Package tenant tests tenant-operator from its chart, with real Pods on the sandbox's node.
package tenant

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	demo "github.com/quintet-operators/quintet/test/demo/tenant"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

var s *stage.Stage

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(sandbox.Patience)
	SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	var err error
	if s, err = stage.Connect(); err == nil {
		err = demo.Scenario{}.Install(context.Background(), s)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// fixture is a Tenant that lasts for one test.
type fixture struct {
	*WithT
	t *testing.T
	*v1alpha1.Tenant
	// dial, if set, opens the connections to the tenant.
	dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// create makes a Tenant with a spec in YAML's flow style, and waits until it is ready.
func create(t *testing.T, spec string, args ...any) *fixture {
	t.Helper()
	f := &fixture{WithT: NewWithT(t), t: t, Tenant: &v1alpha1.Tenant{ObjectMeta: metav1.ObjectMeta{Name: "e2e-" + rand.String(5)}}}
	f.Expect(s.Apply(t.Context(), fmt.Sprintf("apiVersion: trident.kcp.io/v1alpha1\nkind: Tenant\nmetadata: {name: %s}\nspec: {%s}", f.Name, fmt.Sprintf(spec, args...)))).To(Succeed())
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(s.Diagnose(context.WithoutCancel(t.Context()), v1alpha1.OperatorName))
		}
		remove(t, f.Tenant)
	})
	f.awaitReady()
	return f
}

// remove deletes an object and waits until it is gone. It works in a test's clean-up too.
func remove(t *testing.T, obj client.Object) {
	t.Helper()
	g, ctx := NewWithT(t), context.WithoutCancel(t.Context())
	g.Expect(client.IgnoreNotFound(s.Client.Delete(ctx, obj))).To(Succeed())
	g.Eventually(s.Client.Get).WithArguments(ctx, client.ObjectKeyFromObject(obj), obj).Should(MatchError(apierrors.IsNotFound, "not found"))
}

func (f *fixture) awaitReady() {
	f.t.Helper()
	tenant, err := demo.AwaitReady(f.t.Context(), s, f.Name)
	f.Expect(err).NotTo(HaveOccurred())
	f.Tenant = tenant
}

// patch merges YAML into the spec, and waits until that is done.
func (f *fixture) patch(spec string, args ...any) {
	f.t.Helper()
	f.Expect(f.tryPatch(fmt.Sprintf(spec, args...))).To(Succeed())
	f.awaitReady()
}

func (f *fixture) tryPatch(spec string) error {
	_, err := s.Kubectl(f.t.Context(), "patch", "tenant", f.Name, "--type=merge", "--patch=spec: {"+spec+"}")
	return err
}

func (f *fixture) config() *rest.Config {
	f.t.Helper()
	config, err := clientcmd.RESTConfigFromKubeConfig(f.secret("kubeconfig-admin").Data["admin.conf"])
	f.Expect(err).NotTo(HaveOccurred())
	config.QPS, config.Dial, config.Proxy = -1, f.dial, http.ProxyURL(nil)
	return config
}

func (f *fixture) admin() *kubernetes.Clientset { return kubernetes.NewForConfigOrDie(f.config()) }

func (f *fixture) kubectl(args ...string) (string, error) {
	kubeconfig, err := demo.SaveKubeconfig(f.t.Context(), s, f.Tenant)
	if err != nil {
		return "", err
	}
	output, err := s.Kubectl(f.t.Context(), append([]string{"--kubeconfig", kubeconfig}, args...)...)
	return strings.TrimSpace(output), err
}

func (f *fixture) get(name string, obj client.Object) {
	f.t.Helper()
	f.Expect(s.Client.Get(f.t.Context(), client.ObjectKey{Namespace: f.HostNamespace(), Name: name}, obj)).To(Succeed())
}

func (f *fixture) secret(name string) *corev1.Secret {
	f.t.Helper()
	secret := &corev1.Secret{}
	f.get(name, secret)
	return secret
}

// revision counts the API server's rollouts.
func (f *fixture) revision() string {
	f.t.Helper()
	deployment := &appsv1.Deployment{}
	f.get("kube-apiserver", deployment)
	return deployment.Annotations["deployment.kubernetes.io/revision"]
}

// awaitAPIServers waits until there are this many Pods, none of them on its way in or out.
func (f *fixture) awaitAPIServers(count int) {
	f.t.Helper()
	f.Eventually(func(g Gomega) {
		var pods corev1.PodList
		g.Expect(s.Client.List(f.t.Context(), &pods, client.InNamespace(f.HostNamespace()), client.MatchingLabels{"app": "kube-apiserver"})).To(Succeed())
		g.Expect(len(pods.Items)).To(Equal(count))
		for _, pod := range pods.Items {
			g.Expect(pod.DeletionTimestamp).To(BeNil())
			g.Expect(pod.Status.ContainerStatuses).To(ConsistOf(HaveField("Ready", true)))
		}
	}).Should(Succeed())
}

// underTraffic writes to the tenant for as long as action takes, by turns on a lasting connection and on a
// new one. No write may fail, and every one must be there afterwards.
func (f *fixture) underTraffic(action func()) {
	f.t.Helper()
	ctx, config, run := f.t.Context(), f.config(), rand.String(5)
	reconnecting := rest.CopyConfig(config)
	reconnecting.NextProtos = []string{"http/1.1"}
	once, err := rest.HTTPClientFor(reconnecting)
	f.Expect(err).NotTo(HaveOccurred())
	fresh, err := kubernetes.NewForConfigAndClient(reconnecting, once)
	f.Expect(err).NotTo(HaveOccurred())
	clients := []*kubernetes.Clientset{kubernetes.NewForConfigOrDie(config), fresh}

	var (
		failures []error
		writes   int
		done     = make(chan struct{})
	)
	writing, stop := context.WithCancel(ctx)
	go func() {
		defer close(done)
		for pace := time.Tick(100 * time.Millisecond); writing.Err() == nil; <-pace {
			utilnet.CloseIdleConnectionsFor(once.Transport)
			item := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(run, "-", writes), Labels: map[string]string{"run": run}}}
			if _, err := clients[writes%2].CoreV1().ConfigMaps("default").Create(ctx, item, metav1.CreateOptions{}); err != nil {
				failures = append(failures, err)
			}
			writes++
		}
	}()
	defer stop()
	action()
	stop()
	<-done
	f.t.Logf("%d writes, %d failed", writes, len(failures))
	f.Expect(failures).To(BeEmpty())
	stored, err := f.admin().CoreV1().ConfigMaps("default").List(ctx, metav1.ListOptions{LabelSelector: "run=" + run})
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(len(stored.Items)).To(And(Equal(writes), BeNumerically(">", 10)))
}
