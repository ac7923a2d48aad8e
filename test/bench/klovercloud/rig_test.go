//go:build e2e

package klovercloud_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"
	toolscache "k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/demo/klovercloud"
)

// rig is an API server, and what stands in for the controllers that it lacks.
type rig struct {
	*WithT

	b          *testing.B
	client     client.WithWatch
	kubeconfig string
}

func newRig(b *testing.B) *rig {
	log.SetLogger(logr.Discard())
	r := &rig{WithT: NewWithT(b), b: b, kubeconfig: filepath.Join(b.TempDir(), "kubeconfig")}
	r.SetDefaultEventuallyTimeout(operatortest.Patience)
	r.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	server := operatortest.NewAPIServer(operatortest.CRDs(klovercloud.Operator))
	server.ControlPlane.GetAPIServer().Configure().Set("service-cluster-ip-range", "10.0.0.0/16")
	config, err := server.Start()
	r.Expect(err).NotTo(HaveOccurred())
	b.Cleanup(func() { r.Expect(server.Stop()).To(Succeed()) })
	r.Expect(os.WriteFile(r.kubeconfig, server.KubeConfig, 0o600)).To(Succeed())
	r.Expect(v1alpha1.AddToScheme(scheme.Scheme)).To(Succeed())
	config.QPS = -1
	r.client, err = client.NewWithWatch(config, client.Options{})
	r.Expect(err).NotTo(HaveOccurred())

	deployments := r.watch(&appsv1.DeploymentList{}, "")
	b.Cleanup(deployments.Stop)
	go func() {
		for event := range deployments.ResultChan() {
			if d, ok := event.Object.(*appsv1.Deployment); ok && event.Type != watch.Deleted && d.Status.ObservedGeneration != d.Generation {
				done := fmt.Appendf(nil, `{"status": {"observedGeneration": %d, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}}`, d.Generation)
				// If this fails, the install does not get Ready, and that is reported.
				go func() { _ = r.client.Status().Patch(b.Context(), d, client.RawPatch(types.MergePatchType, done)) }()
			}
		}
	}()
	return r
}

// watch reports changes from now on.
func (r *rig) watch(list client.ObjectList, namespace string) watch.Interface {
	r.Expect(r.client.List(r.b.Context(), list, client.InNamespace(namespace), client.Limit(1))).To(Succeed())
	watcher, err := watchtools.NewRetryWatcherWithContext(r.b.Context(), list.GetResourceVersion(), &toolscache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return r.client.Watch(ctx, list, &client.ListOptions{Namespace: namespace, Raw: &options})
		},
	})
	r.Expect(err).NotTo(HaveOccurred())
	return watcher
}

// time returns the milliseconds from the start of act until the event that ends the wait.
func (r *rig) time(list client.ObjectList, namespace string, act func(), ends func(watch.Event) bool) float64 {
	watcher := r.watch(list, namespace)
	started := time.Now()
	act()
	ctx, cancel := context.WithTimeout(r.b.Context(), 10*time.Minute)
	defer cancel()
	_, err := watchtools.UntilWithoutRetry(ctx, watcher, func(event watch.Event) (bool, error) { return ends(event), nil })
	r.Expect(err).NotTo(HaveOccurred())
	return float64(time.Since(started).Microseconds()) / 1000
}

// remove deletes an install, and then its children as the garbage collector would.
func (r *rig) remove(cd *v1alpha1.KlovercloudCD) {
	r.time(&v1alpha1.KlovercloudCDList{}, cd.Namespace,
		func() { r.Expect(r.client.Delete(r.b.Context(), cd)).To(Succeed()) },
		func(event watch.Event) bool { return event.Type == watch.Deleted })
	for _, kind := range []client.Object{&appsv1.Deployment{}, &corev1.Secret{}, &corev1.Service{}, &corev1.ServiceAccount{}, &networkingv1.NetworkPolicy{}} {
		r.Expect(r.client.DeleteAllOf(r.b.Context(), kind, client.InNamespace(cd.Namespace))).To(Succeed())
	}
}

// operator is the running program.
type operator struct {
	*rig

	pid     int
	address string
	stop    func()
}

func (r *rig) startOperator() operator {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(listener.Close()).To(Succeed())
	o := operator{rig: r, address: listener.Addr().String()}
	command := exec.Command(operatortest.Path("bin", klovercloud.Operator),
		"--kubeconfig", r.kubeconfig, "--metrics-bind-address", o.address, "--health-probe-bind-address=0")
	r.Expect(command.Start()).To(Succeed())
	o.pid, o.stop = command.Process.Pid, sync.OnceFunc(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	r.b.Cleanup(o.stop)
	r.Eventually(o.metric).WithArguments(`controller_runtime_max_concurrent_reconciles\S*`).Should(BeNumerically(">", 0))
	return o
}

// metric returns the sum of the series that match.
func (o operator) metric(series string) (float64, error) {
	response, err := http.Get("http://" + o.address + "/metrics")
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return sum(text, `(?m)^`+series+` (\S+)$`), err
}

func (o operator) writes() float64 {
	count, err := o.metric(`rest_client_requests_total\S*method="(?:POST|PUT|PATCH|DELETE)"\S*`)
	o.Expect(err).NotTo(HaveOccurred())
	return count
}

// awaitIdle waits until the operator has made this many passes, and has none left to make.
func (o operator) awaitIdle(passes int) {
	o.Eventually(o.metric).WithArguments(`controller_runtime_reconcile_total\S*`).Should(BeNumerically(">=", passes))
	o.Eventually(o.metric).WithArguments(`(?:workqueue_depth|controller_runtime_active_workers)\S*`).MustPassRepeatedly(5).Should(BeZero())
}

// memoryMiB returns a figure of /proc/PID/status.
func (o operator) memoryMiB(figure string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", o.pid))
	o.Expect(err).NotTo(HaveOccurred())
	return sum(status, figure+`:\s+(\d+)`) / 1024
}

func sum(text []byte, pattern string) (total float64) {
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
		value, _ := strconv.ParseFloat(string(match[1]), 64)
		total += value
	}
	return total
}
