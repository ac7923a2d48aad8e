package gke_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/controllers"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/test/gkesim"
)

const (
	region          = "us-central1"
	operatorAccount = "operator@gkesim.iam.gserviceaccount.com"
	// oftenSyncing is for tests of drift. The others keep the default, and so show that events suffice.
	oftenSyncing = "--sync-period=200ms"
)

// fixture is a namespace, a project of the same name, and the objects of one Cluster with one pool.
type fixture struct {
	*WithT
	t       *testing.T
	sim     *gkesim.Simulator
	project string
	writes  *operatortest.Writes
	stop    func()

	cluster        *clusterv1.Cluster
	infrastructure *infrav1.GCPManagedCluster
	controlPlane   *infrav1.GCPManagedControlPlane
	machinePool    *clusterv1.MachinePool
	pool           *infrav1.GCPManagedMachinePool
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{WithT: NewWithT(t), t: t, sim: sim, project: operatortest.Namespace(t, kube)}
	f.draft("main")
	return f
}

// another returns a second Cluster in the same namespace and project.
func (f *fixture) another(name string) *fixture {
	other := *f
	other.draft(name)
	return &other
}

func (f *fixture) draft(name string) {
	f.cluster = &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: f.project, Name: name}}
	f.cluster.Spec.InfrastructureRef = reference("GCPManagedCluster", name)
	f.cluster.Spec.ControlPlaneRef = reference("GCPManagedControlPlane", name)
	f.infrastructure = &infrav1.GCPManagedCluster{ObjectMeta: f.meta(name)}
	f.infrastructure.Spec.Project, f.infrastructure.Spec.Region = f.project, region
	f.controlPlane = &infrav1.GCPManagedControlPlane{ObjectMeta: f.meta(name)}
	f.controlPlane.Spec.Project, f.controlPlane.Spec.Location = f.project, region
	f.machinePool, f.pool = f.draftPool(name + "-workers")
}

func (f *fixture) draftPool(name string) (*clusterv1.MachinePool, *infrav1.GCPManagedMachinePool) {
	machinePool := &clusterv1.MachinePool{ObjectMeta: f.meta(name)}
	machinePool.Spec.ClusterName, machinePool.Spec.Replicas = f.cluster.Name, new(int32(3))
	machinePool.Spec.Template.Spec = clusterv1.MachineSpec{
		ClusterName: f.cluster.Name, Bootstrap: clusterv1.Bootstrap{DataSecretName: new("")}, InfrastructureRef: reference("GCPManagedMachinePool", name),
	}
	return machinePool, &infrav1.GCPManagedMachinePool{ObjectMeta: f.meta(name)}
}

func (f *fixture) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.project, Name: name, Labels: map[string]string{clusterv1.ClusterNameLabel: f.cluster.Name}}
}

func reference(kind, name string) clusterv1.ContractVersionedObjectReference {
	return clusterv1.ContractVersionedObjectReference{APIGroup: infrav1.GroupVersion.Group, Kind: kind, Name: name}
}

// start runs an operator for the namespace, until f.stop is called or the test ends.
func (f *fixture) start(flags ...string) {
	f.t.Helper()
	operator, command := controllers.NewOperator("test")
	f.Expect(command.ParseFlags(append([]string{
		"--namespace=" + f.project, "--metrics-bind-address=0", "--health-probe-bind-address=0",
		"--operation-poll-interval=20ms", "--project-qps=1000", "--kubeconfig-service-account=self",
		"--container-endpoint=" + f.sim.URL(), "--compute-endpoint=" + f.sim.URL(), "--iam-endpoint=" + f.sim.URL(), "--resource-manager-endpoint=" + f.sim.URL(),
		"--google-ca-file=" + f.file(f.sim.CA()), "--credentials-file=" + f.file(f.sim.ServiceAccountKey(operatorAccount)),
	}, flags...))).To(Succeed())
	config, writes := operatortest.RecordWrites(operatorConfig)
	mgr, err := operator.NewManager(f.t.Context(), config)
	f.Expect(err).NotTo(HaveOccurred())
	f.writes, f.stop = writes, operatortest.StartManager(f.t, mgr)
}

func (f *fixture) file(content []byte) string {
	path := filepath.Join(f.t.TempDir(), "file")
	f.Expect(os.WriteFile(path, content, 0o600)).To(Succeed())
	return path
}

// set merges YAML into the spec of an object that has not been created yet.
func (f *fixture) set(obj client.Object, spec string) {
	f.t.Helper()
	f.Expect(yaml.UnmarshalStrict([]byte("{spec: {"+spec+"}}"), obj)).To(Succeed())
}

func (f *fixture) create() {
	f.t.Helper()
	f.Expect(kube.Create(f.t.Context(), f.cluster)).To(Succeed())
	f.createUnder(f.cluster, f.infrastructure)
	f.createUnder(f.cluster, f.controlPlane)
	if !f.controlPlane.Spec.EnableAutopilot {
		f.createPool(f.machinePool, f.pool)
	}
}

func (f *fixture) createPool(machinePool *clusterv1.MachinePool, pool *infrav1.GCPManagedMachinePool) {
	f.t.Helper()
	f.createUnder(f.cluster, machinePool)
	f.createUnder(machinePool, pool)
}

func (f *fixture) createUnder(owner, obj client.Object) {
	f.t.Helper()
	f.Expect(controllerutil.SetControllerReference(owner, obj, kube.Scheme())).To(Succeed())
	f.Expect(kube.Create(f.t.Context(), obj)).To(Succeed())
}

// provision starts an operator, creates the objects and waits until all are ready.
func (f *fixture) provision(flags ...string) {
	f.t.Helper()
	f.start(flags...)
	f.create()
	f.allReady()
}

func (f *fixture) allReady() {
	f.t.Helper()
	f.ready(f.controlPlane)
	f.ready(f.infrastructure)
	if !f.controlPlane.Spec.EnableAutopilot {
		f.ready(f.pool)
	}
}

// patch merges YAML into a stored object.
func (f *fixture) patch(obj client.Object, fields string) {
	f.t.Helper()
	f.Expect(f.tryPatch(obj, fields)).To(Succeed())
}

func (f *fixture) tryPatch(obj client.Object, fields string) error {
	f.t.Helper()
	patch, err := yaml.YAMLToJSON([]byte("{" + fields + "}"))
	f.Expect(err).NotTo(HaveOccurred())
	return kube.Patch(f.t.Context(), obj, client.RawPatch(types.MergePatchType, patch), client.FieldValidation("Strict"))
}

func (f *fixture) ready(obj status.Object) {
	f.t.Helper()
	f.reports(obj, status.Ready, status.ReasonSucceeded, "")
}

// reports waits for a condition to be true for the current generation, and leaves obj as it was read.
func (f *fixture) reports(obj status.Object, conditionType, reason, text string) {
	f.t.Helper()
	f.Eventually(func(g Gomega) {
		g.Expect(kube.Get(f.t.Context(), client.ObjectKeyFromObject(obj), obj)).To(Succeed())
		condition := meta.FindStatusCondition(obj.GetConditions(), conditionType)
		g.Expect(condition != nil && condition.Status == metav1.ConditionTrue && condition.Reason == reason && strings.Contains(condition.Message, text)).
			To(BeTrue(), "%T has %+v", obj, obj.GetConditions())
		if conditionType != clusterv1.PausedCondition {
			g.Expect(operatortest.CheckKStatus(obj)).To(Succeed())
		}
	}).Should(Succeed())
}

func (f *fixture) delete(objects ...client.Object) {
	f.t.Helper()
	for _, obj := range objects {
		f.Expect(kube.Delete(f.t.Context(), obj)).To(Succeed())
	}
}

func (f *fixture) gone(objects ...client.Object) {
	f.t.Helper()
	for _, obj := range objects {
		f.Eventually(func(g Gomega) {
			g.Expect(apierrors.IsNotFound(kube.Get(f.t.Context(), client.ObjectKeyFromObject(obj), obj))).To(BeTrue(), "%+v", obj)
		}).Should(Succeed())
	}
}

// deleteAll deletes in Cluster API's order.
func (f *fixture) deleteAll() {
	f.t.Helper()
	for _, obj := range []client.Object{f.pool, f.machinePool, f.controlPlane, f.infrastructure, f.cluster} {
		f.delete(obj)
		f.gone(obj)
	}
}

func (f *fixture) gkeName() string { return f.project + "-" + f.cluster.Name }

func (f *fixture) path() string {
	return gkesim.ClusterPath(f.project, f.controlPlane.Spec.Location, f.gkeName())
}

func (f *fixture) gke() *pb.Cluster {
	return f.sim.Cluster(f.project, f.controlPlane.Spec.Location, f.gkeName())
}

func (f *fixture) nodePool() *pb.NodePool { return f.nodePoolNamed(f.pool.Name) }

func (f *fixture) nodePoolNamed(name string) *pb.NodePool {
	for _, pool := range f.gke().GetNodePools() {
		if pool.GetName() == name {
			return pool
		}
	}
	return nil
}

func (f *fixture) nodes() []string {
	return f.sim.ProviderIDs(f.project, f.controlPlane.Spec.Location, f.gkeName(), f.pool.Name)
}

// hasReplicas waits until GKE has this many nodes, and the pool lists exactly those.
func (f *fixture) hasReplicas(count int) {
	f.t.Helper()
	f.Eventually(func(g Gomega) {
		g.Expect(kube.Get(f.t.Context(), client.ObjectKeyFromObject(f.pool), f.pool)).To(Succeed())
		g.Expect(f.pool.Spec.ProviderIDList).To(And(HaveLen(count), HaveExactElements(f.nodes())))
		g.Expect(f.pool.Status.Replicas).To(HaveValue(BeEquivalentTo(count)))
	}).Should(Succeed())
}

func (f *fixture) calls() gkesim.Calls { return f.sim.Calls(f.project) }

func (f *fixture) inject(fault gkesim.Fault) (remove func()) {
	fault.Project = f.project
	remove = f.sim.Inject(fault)
	f.t.Cleanup(remove)
	return remove
}

// driftChecks waits for a few more of them. The operator must be oftenSyncing.
func (f *fixture) driftChecks() {
	f.t.Helper()
	count := func() int { return len(f.calls().Of("GetCluster")) }
	f.Eventually(count).Should(BeNumerically(">=", count()+4))
}

// kubeWrites leaves out Events, which are sent some time after the pass that made them.
func (f *fixture) kubeWrites() []string {
	return slices.DeleteFunc(f.writes.All(), func(write string) bool { return strings.Contains(write, "/events") })
}

func (f *fixture) secret(suffix string) *corev1.Secret {
	secret := &corev1.Secret{}
	f.Expect(client.IgnoreNotFound(kube.Get(f.t.Context(), client.ObjectKey{Namespace: f.project, Name: f.cluster.Name + suffix}, secret))).To(Succeed())
	return secret
}

// kubeconfig returns the server and the user of a Secret, which are empty if it does not exist.
func (f *fixture) kubeconfig(suffix string) (*clientcmdapi.Cluster, *clientcmdapi.AuthInfo) {
	config, err := clientcmd.Load(f.secret(suffix).Data["value"])
	f.Expect(err).NotTo(HaveOccurred())
	name := strings.Join([]string{"gke", f.controlPlane.Spec.Project, f.controlPlane.Spec.Location, f.gkeName()}, "_")
	if config.CurrentContext != name {
		return &clientcmdapi.Cluster{}, &clientcmdapi.AuthInfo{}
	}
	return config.Clusters[name], config.AuthInfos[name]
}

func (f *fixture) token() string {
	_, user := f.kubeconfig("-kubeconfig")
	return user.Token
}

// tokenHolder returns whom the kubeconfig's token stands for, or "" if it is not valid.
func (f *fixture) tokenHolder() string {
	if holder, valid := f.sim.Principal(f.token()); valid {
		return holder
	}
	return ""
}

// existingCluster makes a GKE cluster of the fixture's name, with a pool of its name, behind the operator's back.
func (f *fixture) existingCluster(network string) {
	f.t.Helper()
	_, err := f.sim.Container().CreateCluster(f.t.Context(), &pb.CreateClusterRequest{
		Parent:  "projects/" + f.project + "/locations/" + region,
		Cluster: &pb.Cluster{Name: f.gkeName(), Network: network, NodePools: []*pb.NodePool{{Name: f.pool.Name, InitialNodeCount: 1}}},
	})
	f.Expect(err).NotTo(HaveOccurred())
	f.idle()
}

func (f *fixture) idle() { f.Eventually(func() bool { return f.sim.Idle(f.project) }).Should(BeTrue()) }

func annotate(key, value string, objects ...client.Object) {
	for _, obj := range objects {
		obj.SetAnnotations(map[string]string{key: value})
	}
}
