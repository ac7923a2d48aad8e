//go:build e2e

package dns_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clientv3 "go.etcd.io/etcd/client/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/quintet-operators/quintet/shared/operatortest"
)

const (
	controlPlanes = 3
	workers       = 10

	clusterKeys  = "/registry/cluster.x-k8s.io/clusters/default/"
	machineKeys  = "/registry/cluster.x-k8s.io/machines/default/"
	endpointKeys = "/registry/externaldns.k8s.io/dnsendpoints/default/"

	endpointsPath = "/apis/externaldns.k8s.io/v1alpha1/namespaces/default/dnsendpoints"
	machinesPath  = "/apis/cluster.x-k8s.io/v1beta2/namespaces/default/machines/"

	// These stand for the values that differ between the copies of a template.
	anyCluster, anyMachine, anyAddress = "any-cluster", "any-machine", "any-address"
)

// fleet is an API server of its own, full of settled Clusters. No other controller runs.
type fleet struct {
	*WithT
	b      *testing.B
	size   int
	server *envtest.Environment
	api    rest.Interface
	etcd   *clientv3.Client
}

func clusterName(cluster int) string { return fmt.Sprintf("cluster-%05d", cluster) }
func machineName(cluster, machine int) string {
	return fmt.Sprintf("%s-%02d", clusterName(cluster), machine)
}

func newFleet(b *testing.B, size int) *fleet {
	bases := operatortest.Tool("manifests", "cluster-api", "crd", "bases")
	f := &fleet{WithT: NewWithT(b), b: b, size: size, server: operatortest.NewAPIServer(
		bases+"/cluster.x-k8s.io_clusters.yaml", bases+"/cluster.x-k8s.io_machines.yaml", operatortest.Tool("manifests", "external-dns"))}
	f.SetDefaultEventuallyTimeout(10 * time.Minute)
	f.SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	config, err := f.server.Start()
	f.Expect(err).NotTo(HaveOccurred())
	b.Cleanup(func() { f.Expect(f.server.Stop()).To(Succeed()) })
	config.QPS = -1
	f.api = kubernetes.NewForConfigOrDie(config).RESTClient()
	f.etcd, err = clientv3.New(clientv3.Config{Endpoints: []string{f.server.ControlPlane.Etcd.URL.String()}})
	f.Expect(err).NotTo(HaveOccurred())
	b.Cleanup(func() { _ = f.etcd.Close() })
	f.seed()
	return f
}

// seed copies objects that the API server has stored straight into etcd, which is many times
// faster than creating each.
func (f *fleet) seed() {
	scheme := runtime.NewScheme()
	f.Expect(clusterv1.AddToScheme(scheme)).To(Succeed())
	c, err := client.New(f.server.Config, client.Options{Scheme: scheme})
	f.Expect(err).NotTo(HaveOccurred())
	template := func(keys string, object client.Object, setStatus func()) func(...string) string {
		f.Expect(c.Create(f.b.Context(), object)).To(Succeed())
		if setStatus != nil {
			setStatus()
			f.Expect(c.Status().Update(f.b.Context(), object)).To(Succeed())
		} else {
			object.SetManagedFields([]metav1.ManagedFieldsEntry{{}})
			f.Expect(c.Update(f.b.Context(), object)).To(Succeed())
		}
		stored, err := f.etcd.Delete(f.b.Context(), keys+object.GetName(), clientv3.WithPrevKV())
		f.Expect(err).NotTo(HaveOccurred())
		return func(replacements ...string) string {
			return strings.NewReplacer(append(replacements, string(object.GetUID()), string(uuid.NewUUID()))...).Replace(string(stored.PrevKvs[0].Value))
		}
	}
	cluster, controlPlane, worker := sampleCluster(), sampleMachine(), sampleMachine()
	controlPlane.Labels[clusterv1.MachineControlPlaneLabel] = ""
	copyCluster := template(clusterKeys, cluster, func() {
		cluster.Status.Conditions = conditions("Available", "RemoteConnectionProbe", "InfrastructureReady", "ControlPlaneInitialized",
			"ControlPlaneAvailable", "WorkersAvailable", "ControlPlaneMachinesReady", "WorkerMachinesReady")
	})
	copyControlPlane := template(machineKeys, controlPlane, func() {
		controlPlane.Status = machineStatus("APIServerPodHealthy", "Available", "Ready", "UpToDate", "BootstrapConfigReady", "InfrastructureReady",
			"NodeHealthy", "NodeReady", "ControllerManagerPodHealthy", "SchedulerPodHealthy", "EtcdPodHealthy", "EtcdMemberHealthy")
	})
	// Workers are bare, since they cost only the API server, which would need gigabytes for them.
	copyWorker := template(machineKeys, worker, nil)

	for i := range f.size {
		puts := []clientv3.Op{clientv3.OpPut(clusterKeys+clusterName(i), copyCluster(anyCluster, clusterName(i)))}
		for j := range controlPlanes + workers {
			copyMachine := copyWorker
			if j < controlPlanes {
				copyMachine = copyControlPlane
			}
			address := fmt.Sprintf("10.%d.%d.%d", i/256, i%256, j+1)
			puts = append(puts, clientv3.OpPut(machineKeys+machineName(i, j), copyMachine(anyCluster, clusterName(i), anyMachine, machineName(i, j), anyAddress, address)))
		}
		f.Expect(f.etcd.Txn(f.b.Context()).Then(puts...).Commit()).Error().NotTo(HaveOccurred())
	}
	// The API server sets up a kind's cache at its first use, and turns clients away for a second meanwhile.
	f.Expect(f.api.Get().AbsPath(endpointsPath).Param("resourceVersion", "0").Do(f.b.Context()).Error()).To(Succeed())
	// With this resource version, the answer comes from the API server's cache.
	f.Eventually(func() error {
		return f.api.Get().AbsPath(machinesPath+machineName(f.size-1, controlPlanes+workers-1)).Param("resourceVersion", "0").Do(f.b.Context()).Error()
	}).Should(Succeed())
}

func sampleCluster() *clusterv1.Cluster {
	return &clusterv1.Cluster{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: anyCluster, Finalizers: []string{clusterv1.ClusterFinalizer}},
		Spec: clusterv1.ClusterSpec{
			ControlPlaneEndpoint: clusterv1.APIEndpoint{Host: "api." + anyCluster + ".example.test", Port: 6443},
			InfrastructureRef:    clusterv1.ContractVersionedObjectReference{APIGroup: "infrastructure.cluster.x-k8s.io", Kind: "StaticCluster", Name: anyCluster},
		},
	}
}

func sampleMachine() *clusterv1.Machine {
	return &clusterv1.Machine{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "default", Name: anyMachine, Finalizers: []string{clusterv1.MachineFinalizer},
			Labels: map[string]string{clusterv1.ClusterNameLabel: anyCluster},
		},
		Spec: clusterv1.MachineSpec{
			ClusterName: anyCluster, Version: "v1.34.3", ProviderID: "static://" + anyMachine,
			Bootstrap:         clusterv1.Bootstrap{DataSecretName: new(anyMachine)},
			InfrastructureRef: clusterv1.ContractVersionedObjectReference{APIGroup: "infrastructure.cluster.x-k8s.io", Kind: "StaticMachine", Name: anyMachine},
		},
	}
}

func machineStatus(conditionTypes ...string) clusterv1.MachineStatus {
	return clusterv1.MachineStatus{
		Phase:      string(clusterv1.MachinePhaseRunning),
		NodeRef:    clusterv1.MachineNodeReference{Name: anyMachine},
		Conditions: conditions(conditionTypes...),
		Addresses: clusterv1.MachineAddresses{
			{Type: clusterv1.MachineHostName, Address: anyMachine},
			{Type: clusterv1.MachineInternalIP, Address: anyAddress},
			{Type: clusterv1.MachineExternalIP, Address: anyAddress},
		},
	}
}

func conditions(types ...string) (list []metav1.Condition) {
	for _, conditionType := range types {
		list = append(list, metav1.Condition{Type: conditionType, Status: metav1.ConditionTrue, Reason: conditionType, LastTransitionTime: metav1.Now()})
	}
	return list
}

// commit is a write of a Machine or a DNSEndpoint, and the time at which etcd told of it.
type commit struct {
	key string
	at  time.Time
}

// watch returns the commits from now until ctx ends.
func (f *fleet) watch(ctx context.Context) <-chan commit {
	commits := make(chan commit, (controlPlanes+1)*f.size)
	responses := f.etcd.Watch(ctx, machineKeys, clientv3.WithRange(clientv3.GetPrefixRangeEnd(endpointKeys)), clientv3.WithCreatedNotify())
	<-responses
	go func() {
		defer close(commits)
		for response := range responses {
			for _, event := range response.Events {
				key := string(event.Kv.Key)
				if slices.ContainsFunc([]string{machineKeys, endpointKeys}, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
					commits <- commit{key: key, at: time.Now()}
				}
			}
		}
	}()
	return commits
}

// timeFirstPass returns the time from the call of start until each Cluster has had four commits.
func (f *fleet) timeFirstPass(start func()) pass {
	ctx, cancel := context.WithTimeout(f.b.Context(), 20*time.Minute)
	defer cancel()
	commits, started := f.watch(ctx), time.Now()
	start()
	first := <-commits
	var last commit
	for range (controlPlanes+1)*f.size - 1 {
		last = <-commits
	}
	f.Expect(ctx.Err()).NotTo(HaveOccurred())
	return pass{whole: last.at.Sub(started), writing: last.at.Sub(first.at)}
}

// pass is the time to the last commit, from the start and from the first commit.
type pass struct{ whole, writing time.Duration }
