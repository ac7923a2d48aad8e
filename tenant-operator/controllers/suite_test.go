package controllers

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/shared/bootstrap"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd/etcdtest"
	"github.com/quintet-operators/quintet/tenant-operator/internal/fleet"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
)

var (
	server = operatortest.NewAPIServer(operatortest.CRDs(v1alpha1.OperatorName))
	k8s    client.Client
)

func TestMain(m *testing.M) {
	operatortest.Main(m, server, func() (err error) {
		scheme := runtime.NewScheme()
		if err := (&runtime.SchemeBuilder{clientgoscheme.AddToScheme, v1alpha1.AddToScheme}).AddToScheme(scheme); err != nil {
			return err
		}
		k8s, err = client.New(server.Config, client.Options{Scheme: scheme, FieldOwner: "kubectl-edit"})
		return err
	})
}

// rig is one test's operator: a shard of its own on the shared API server. No kubelet runs
// there, so the test says when Pods are ready, and can run a tenant's API server as a process.
type rig struct {
	*WithT
	t *testing.T
	// name is the shard's and the first Cluster's, and as a rule also that of the operator's namespace.
	name, namespace string
	etcd            *etcdtest.Server
	tenants         *TenantController
	writes          *operatortest.Writes
	stop            func()
	// ahead is how far the operator's clock is ahead.
	ahead atomic.Int64
	// routes maps a Service's address to the loopback address behind it.
	routes sync.Map
	// open counts the operator's connections to tenants.
	open atomic.Int32
}

// newRig starts an operator that has no Cluster.
func newRig(t *testing.T) *rig {
	t.Helper()
	name := operatortest.Namespace(t, k8s)
	r := &rig{WithT: NewWithT(t), t: t, name: name, namespace: name}
	r.start()
	return r
}

// parallelRig starts an operator with one Cluster on a real etcd.
func parallelRig(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	r := newRig(t)
	r.etcd = etcdtest.Start(t)
	r.Expect(r.etcd.EnableAuth(t.Context())).To(Succeed())
	r.awaitReason(r.createCluster(r.name, r.etcd.Config), status.ReasonSucceeded)
	return r
}

func (r *rig) start() {
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.t.Context()))
	r.t.Cleanup(cancel)
	shard := labels.SelectorFromSet(labels.Set{"shard": r.name})
	operator := bootstrap.New(v1alpha1.OperatorName, "test")
	operator.MetricsAddress, operator.HealthProbeAddress = "0", "0"
	operator.Configure = func(options *manager.Options) error { return ConfigureManager(options, shard) }
	operator.Setup = func(ctx context.Context, mgr manager.Manager) error {
		hosts, err := fleet.New(ctx, mgr, fleet.Options{Namespace: r.namespace, Dial: r.dial})
		r.Expect(err).NotTo(HaveOccurred())
		recorder := mgr.GetEventRecorder(v1alpha1.OperatorName)
		r.tenants = &TenantController{
			Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Recorder: recorder, Fleet: hosts, DefaultVersion: "v1.34.3",
			Now: func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) },
		}
		r.Expect(r.tenants.SetupWithManager(mgr)).To(Succeed())
		return (&ClusterController{Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Recorder: recorder, Fleet: hosts, Selector: shard, Now: r.tenants.Now}).SetupWithManager(mgr)
	}
	config, writes := operatortest.RecordWrites(server.Config)
	mgr, err := operator.NewManager(ctx, config)
	r.Expect(err).NotTo(HaveOccurred())
	stopManager := operatortest.StartManager(r.t, mgr)
	r.writes, r.stop = writes, func() {
		stopManager()
		cancel()
	}
	r.Expect(mgr.GetCache().WaitForCacheSync(ctx)).To(BeTrue())
}

// dial never leaves loopback.
func (r *rig) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if strings.HasPrefix(address, "127.0.0.1:") {
		return (&net.Dialer{}).DialContext(ctx, network, address)
	}
	target, routed := r.routes.Load(address)
	if !routed {
		return nil, fmt.Errorf("nothing serves %s", address)
	}
	conn, err := (&net.Dialer{}).DialContext(ctx, network, target.(string))
	if err != nil {
		return nil, err
	}
	r.open.Add(1)
	return countedConn{conn, sync.OnceFunc(func() { r.open.Add(-1) })}, nil
}

type countedConn struct {
	net.Conn
	closed func()
}

func (c countedConn) Close() error {
	c.closed()
	return c.Conn.Close()
}

func (r *rig) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Labels: map[string]string{"shard": r.name}}
}

func (r *rig) create(obj client.Object) {
	r.t.Helper()
	r.Expect(k8s.Create(r.t.Context(), obj)).To(Succeed())
}

func (r *rig) delete(obj client.Object) {
	r.t.Helper()
	r.Expect(k8s.Delete(r.t.Context(), obj)).To(Succeed())
}

// reload replaces obj with what the server has.
func reload(ctx context.Context, obj client.Object) error {
	fresh := reflect.New(reflect.TypeOf(obj).Elem())
	if err := k8s.Get(ctx, client.ObjectKeyFromObject(obj), fresh.Interface().(client.Object)); err != nil {
		return err
	}
	reflect.ValueOf(obj).Elem().Set(fresh.Elem())
	return nil
}

func (r *rig) tryEdit(obj client.Object, change func()) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := reload(r.t.Context(), obj); err != nil {
			return err
		}
		change()
		return k8s.Update(r.t.Context(), obj)
	})
}

func (r *rig) edit(obj client.Object, change func()) {
	r.t.Helper()
	r.Eventually(func() error { return r.tryEdit(obj, change) }).Should(Succeed())
}

// nudge has obj reconciled now, in place of its next periodic check.
func (r *rig) nudge(obj client.Object) {
	r.t.Helper()
	r.edit(obj, func() { obj.SetAnnotations(map[string]string{"nudge": obj.GetResourceVersion()}) })
}

func (r *rig) await(obj client.Object) {
	r.t.Helper()
	r.Eventually(reload).WithArguments(r.t.Context(), obj).Should(Succeed())
}

func (r *rig) awaitGone(obj client.Object) {
	r.t.Helper()
	r.Eventually(reload).WithArguments(r.t.Context(), obj).Should(MatchError(ContainSubstring("not found")))
}

// awaitReason waits for Ready to have this reason in a status that obeys kstatus, and returns its message.
func (r *rig) awaitReason(obj status.Object, reason string) (message string) {
	r.t.Helper()
	r.Eventually(func(g Gomega) {
		g.Expect(reload(r.t.Context(), obj)).To(Succeed())
		g.Expect(operatortest.CheckKStatus(obj)).To(Succeed())
		ready := meta.FindStatusCondition(obj.GetConditions(), status.Ready)
		g.Expect(ready.Reason).To(Equal(reason), ready.Message)
		message = ready.Message
	}).Should(Succeed())
	return message
}

func etcdFiles(config etcd.Config) pki.Files {
	files := pki.Files{"etcd-ca.crt": config.ServerCA}
	files.SetPair("client-ca", config.ClientCA.Pair)
	files.SetPair("apiserver-etcd-client", config.Admin)
	return files
}

func (r *rig) createCluster(name string, config etcd.Config) *v1alpha1.Cluster {
	r.t.Helper()
	r.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: r.name}, Data: etcdFiles(config)})
	cluster := &v1alpha1.Cluster{ObjectMeta: r.meta(name)}
	cluster.Spec.Etcd.External = &v1alpha1.ExternalEtcd{Endpoints: config.Endpoints, SecretRef: v1alpha1.SecretReference{Name: name}}
	r.create(cluster)
	return cluster
}

// newTenant returns a Tenant of the rig's Cluster, with a spec in YAML.
func (r *rig) newTenant(suffix, spec string) *v1alpha1.Tenant {
	r.t.Helper()
	tenant := &v1alpha1.Tenant{ObjectMeta: r.meta(r.name + suffix), Spec: v1alpha1.TenantSpec{ClusterName: r.name}}
	r.Expect(yaml.UnmarshalStrict([]byte(spec), &tenant.Spec)).To(Succeed())
	return tenant
}

// createTenant waits until the tenant has all that comes before its first Pod.
func (r *rig) createTenant(suffix, spec string) *v1alpha1.Tenant {
	r.t.Helper()
	tenant := r.newTenant(suffix, spec)
	r.create(tenant)
	r.awaitReason(tenant, v1alpha1.ReasonRollingOut)
	return tenant
}

func (r *rig) secret(tenant *v1alpha1.Tenant, name string) *corev1.Secret {
	r.t.Helper()
	secret := &corev1.Secret{ObjectMeta: controlplane.Meta(tenant, name)}
	r.await(secret)
	return secret
}

func (r *rig) deployment(tenant *v1alpha1.Tenant, name string) *appsv1.Deployment {
	r.t.Helper()
	deployment := &appsv1.Deployment{ObjectMeta: controlplane.Meta(tenant, name)}
	r.await(deployment)
	return deployment
}

// report sets a Deployment's status as its controller would, with this many Pods ready.
func (r *rig) report(tenant *v1alpha1.Tenant, name string, ready int32) {
	r.t.Helper()
	r.Eventually(func() error {
		deployment := r.deployment(tenant, name)
		replicas := *deployment.Spec.Replicas
		deployment.Status = appsv1.DeploymentStatus{
			ObservedGeneration: deployment.Generation, Replicas: replicas, UpdatedReplicas: replicas, ReadyReplicas: ready, AvailableReplicas: ready,
		}
		return k8s.Status().Update(r.t.Context(), deployment)
	}).Should(Succeed())
}

var components = []string{controlplane.APIServer, controlplane.ControllerManager, controlplane.Scheduler}

func (r *rig) rollOut(tenant *v1alpha1.Tenant) {
	r.t.Helper()
	for _, name := range components {
		r.report(tenant, name, tenant.Spec.Replicas)
	}
}

// serve runs the tenant's API server as a process, with its Pod's arguments and files, and connects as its administrator.
func (r *rig) serve(tenant *v1alpha1.Tenant) (admin client.Client, stop func()) {
	r.t.Helper()
	dir, address := r.t.TempDir(), etcdtest.FreeAddress(r.t)
	for name, content := range r.secret(tenant, controlplane.APIServer).Data {
		r.Expect(os.WriteFile(filepath.Join(dir, name), content, 0o600)).To(Succeed())
	}
	_, port, _ := net.SplitHostPort(address)
	asPod := strings.NewReplacer("/run/tenant/files", dir, "$(POD_IP)", "127.0.0.1", "--secure-port=6443", "--secure-port="+port)
	command := exec.Command(operatortest.Tool("kube-apiserver"), "--bind-address=127.0.0.1")
	for _, arg := range r.deployment(tenant, controlplane.APIServer).Spec.Template.Spec.Containers[0].Args {
		command.Args = append(command.Args, asPod.Replace(arg))
	}
	r.Expect(command.Start()).To(Succeed())
	stop = sync.OnceFunc(func() { _, _ = command.Process.Kill(), command.Wait() })
	r.t.Cleanup(stop)

	service := &corev1.Service{ObjectMeta: controlplane.Meta(tenant, controlplane.APIServer)}
	r.await(service)
	r.routes.Store(service.Spec.ClusterIP+":6443", address)
	config := r.adminConfig(tenant)
	config.Host = "https://" + address
	admin, err := client.New(config, client.Options{})
	r.Expect(err).NotTo(HaveOccurred())
	r.Eventually(admin.Get).WithArguments(r.t.Context(), client.ObjectKey{Name: "default"}, &corev1.Namespace{}).Should(Succeed())
	return admin, stop
}

func (r *rig) adminConfig(tenant *v1alpha1.Tenant) *rest.Config {
	r.t.Helper()
	config, err := clientcmd.RESTConfigFromKubeConfig(r.secret(tenant, "kubeconfig-admin").Data["admin.conf"])
	r.Expect(err).NotTo(HaveOccurred())
	config.QPS = -1
	return config
}
