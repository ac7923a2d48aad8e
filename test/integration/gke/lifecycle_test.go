package gke_test

import (
	"encoding/base64"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	bootstrapv1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/bootstrap/v1beta1"
	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/test/gkesim"
)

func TestProvisionsByTheContractAndDeletesEverything(t *testing.T) {
	f := newFixture(t)
	f.infrastructure.Spec.Network.Name = "own"
	f.provision()

	f.Expect(f.infrastructure.Status.Initialization.Provisioned).To(BeTrue())
	f.Expect(f.infrastructure.Status.FailureDomains).To(ContainElement(infrav1.FailureDomain{Name: "us-central1-a"}))
	f.Expect(f.sim.Router(f.project, region, "own-router").Nats).To(ConsistOf(HaveField("Name", "own-nat")))
	f.reports(f.controlPlane, clusterv1.AvailableCondition, clusterv1.AvailableReason, "")
	f.Expect(f.controlPlane.Status.Initialization.ControlPlaneInitialized).To(BeTrue())
	f.Expect(f.controlPlane.Status.Versions).To(ConsistOf(infrav1.StatusVersion{Version: "v1.35.6"}))
	endpoint := f.controlPlane.Spec.ControlPlaneEndpoint
	f.Expect(endpoint).To(Equal(infrav1.APIEndpoint{Host: f.gke().GetEndpoint(), Port: 443}))
	f.hasReplicas(3)
	f.Expect(f.pool.Status.Ready && f.pool.Status.Initialization.Provisioned).To(BeTrue())
	f.Expect(f.nodePool().GetAutoscaling().GetEnabled()).To(BeFalse())
	f.Expect(f.nodePool().GetConfig().GetShieldedInstanceConfig().GetEnableIntegrityMonitoring()).To(BeTrue())

	secret := f.secret("-kubeconfig")
	f.Expect(secret.Type).To(Equal(clusterv1.ClusterSecretType))
	f.Expect(secret.Labels).To(HaveKeyWithValue(clusterv1.ClusterNameLabel, "main"))
	f.Expect(f.tokenHolder()).To(Equal(operatorAccount))
	server, user := f.kubeconfig("-user-kubeconfig")
	f.Expect(base64.StdEncoding.EncodeToString(server.CertificateAuthorityData)).To(Equal(f.gke().GetMasterAuth().GetClusterCaCertificate()))
	f.Expect(user.Exec.Command).To(Equal("gke-gcloud-auth-plugin"))
	f.Expect(user.Token).To(BeEmpty())
	f.Expect(f.calls().Writes().Counts()).To(Equal(map[string]int{"networks.insert": 1, "routers.insert": 1, "CreateCluster": 1}))

	f.deleteAll()
	f.Expect(f.gke()).To(BeNil())
	f.Expect(f.sim.Network(f.project, "own")).To(BeNil())
	f.Expect(f.calls().Writes().Failed()).To(BeEmpty())
}

func TestIsSilentAtRestAndAfterARestart(t *testing.T) {
	f := newFixture(t)
	f.infrastructure.Spec.Network.Name = "own"
	f.provision(oftenSyncing)
	f.driftChecks()
	f.stop()

	since := time.Now()
	f.start(oftenSyncing)
	f.driftChecks()
	f.Expect(f.kubeWrites()).To(BeEmpty())
	f.Expect(f.calls().Since(since).Writes()).To(BeEmpty())
	f.Expect(f.calls().Since(since).Of("ListOperations", "instanceGroupManagers.listManagedInstances")).To(BeEmpty())
}

func TestResumesAnOperationAfterARestart(t *testing.T) {
	f := newFixture(t)
	finish := f.inject(gkesim.Fault{Method: "CreateCluster", Effect: gkesim.Hold})
	f.start()
	f.create()
	f.reports(f.controlPlane, status.Reconciling, infrav1.ReasonApplying, "CREATE_CLUSTER")
	f.Expect(f.controlPlane.Status.Operation.Name).To(HavePrefix("projects/" + f.project + "/locations/us-central1/operations/operation-"))
	f.stop()

	f.start()
	finish()
	f.allReady()
	f.Expect(f.calls().Of("CreateCluster")).To(HaveLen(1))
}

func TestALostReplyCreatesNothingTwice(t *testing.T) {
	f := newFixture(t)
	f.infrastructure.Spec.Network.Name = "own"
	for _, method := range []string{"networks.insert", "routers.insert", "CreateCluster"} {
		f.inject(gkesim.Fault{Method: method, Effect: gkesim.LoseReply, Times: 1})
	}
	f.provision()
	f.Expect(f.calls().Of("CreateCluster")).To(HaveLen(1))
	f.Expect(f.calls().Of("networks.insert")).To(HaveLen(1))
}

func TestZonalClusterHasItsReplicasInOneZone(t *testing.T) {
	f := newFixture(t)
	f.controlPlane.Spec.Location, f.machinePool.Spec.Replicas = "us-central1-a", new(int32(2))
	f.provision()
	f.hasReplicas(2)
	f.patch(f.machinePool, "spec: {replicas: 5}")
	f.hasReplicas(5)
	f.patch(f.machinePool, "spec: {replicas: 0}")
	f.hasReplicas(0)
}

func TestAutopilotNeedsNoPoolAndReadsNone(t *testing.T) {
	f := newFixture(t)
	f.controlPlane.Spec.EnableAutopilot = true
	f.provision(oftenSyncing)
	f.createPool(f.machinePool, f.pool)
	f.reports(f.pool, status.Stalled, infrav1.ReasonInvalidSpec, "Autopilot")
	f.driftChecks()
	f.deleteAll()
	f.Expect(f.calls().Writes().Counts()).To(Equal(map[string]int{"CreateCluster": 1, "DeleteCluster": 1}))
	f.Expect(f.calls().Of("instances.aggregatedList", "instanceGroupManagers.listManagedInstances")).To(BeEmpty())
}

func TestAStandardClusterWaitsForItsFirstPool(t *testing.T) {
	f := newFixture(t)
	f.start()
	f.Expect(kube.Create(t.Context(), f.cluster)).To(Succeed())
	f.createUnder(f.cluster, f.controlPlane)
	f.reports(f.controlPlane, status.Reconciling, infrav1.ReasonWaitingForInfrastructure, "")
	f.createUnder(f.cluster, f.infrastructure)
	f.reports(f.controlPlane, status.Reconciling, infrav1.ReasonWaitingForNodePool, "")
	f.createPool(f.machinePool, f.pool)
	f.allReady()
}

func TestPauseHoldsChangesAndDeletion(t *testing.T) {
	f := newFixture(t)
	f.provision()
	f.patch(f.cluster, "spec: {paused: true}")
	for _, obj := range []status.Object{f.infrastructure, f.controlPlane, f.pool} {
		f.reports(obj, clusterv1.PausedCondition, clusterv1.PausedReason, "")
	}
	since := time.Now()
	f.patch(f.controlPlane, "spec: {resourceLabels: {team: a}}")
	f.delete(f.pool)
	// A second Cluster shows that the operator has had time to act.
	other := f.another("other")
	other.create()
	other.allReady()
	f.Expect(f.calls().Since(since).Writes().Counts()).To(Equal(map[string]int{"CreateCluster": 1}))

	f.patch(f.cluster, "spec: {paused: false}")
	f.gone(f.pool)
	f.ready(f.controlPlane)
	f.Expect(f.gke().GetResourceLabels()).To(HaveKeyWithValue("team", "a"))
	f.Expect(f.nodePool()).To(BeNil())
}

func TestLeavesFilteredAndExternallyManagedObjectsAlone(t *testing.T) {
	f := newFixture(t)
	unlabelled, external := f.another("unlabelled"), f.another("external")
	for _, obj := range []client.Object{f.infrastructure, f.controlPlane, f.pool, external.infrastructure, external.controlPlane} {
		obj.GetLabels()[clusterv1.WatchLabel] = "blue"
	}
	annotate(clusterv1.ManagedByAnnotation, "terraform", external.infrastructure)
	unlabelled.create()
	external.create()
	f.provision("--watch-filter=blue")

	f.reports(external.controlPlane, status.Reconciling, infrav1.ReasonWaitingForInfrastructure, "")
	for _, obj := range []status.Object{unlabelled.infrastructure, unlabelled.controlPlane, unlabelled.pool, external.infrastructure} {
		f.Expect(kube.Get(t.Context(), client.ObjectKeyFromObject(obj), obj)).To(Succeed())
		f.Expect(obj.GetFinalizers()).To(BeEmpty())
		f.Expect(obj.GetConditions()).To(BeEmpty())
	}
}

func TestDeletionFinishesInAnyOrder(t *testing.T) {
	for name, order := range map[string]func(*fixture) []client.Object{
		"backwards": func(f *fixture) []client.Object {
			return []client.Object{f.cluster, f.infrastructure, f.controlPlane, f.machinePool, f.pool}
		},
		"control plane first": func(f *fixture) []client.Object {
			return []client.Object{f.controlPlane, f.pool, f.infrastructure}
		},
		"pool of a lost Cluster": func(f *fixture) []client.Object {
			return []client.Object{f.cluster, f.machinePool, f.pool, f.infrastructure, f.controlPlane}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.infrastructure.Spec.Network.Name = "own"
			f.provision()
			f.delete(order(f)...)
			f.gone(order(f)...)
			f.Expect(f.gke()).To(BeNil())
			f.Expect(f.sim.Network(f.project, "own")).To(BeNil())
		})
	}
}

func TestKubeconfigFollowsARotationAndIsRestored(t *testing.T) {
	f := newFixture(t)
	f.provision(oftenSyncing)
	f.Expect(f.sim.RotateCA(f.path())).To(Succeed())
	f.Eventually(func(g Gomega) {
		for _, suffix := range []string{"-kubeconfig", "-user-kubeconfig"} {
			server, _ := f.kubeconfig(suffix)
			g.Expect(server.Server).To(Equal("https://" + f.gke().GetEndpoint()))
			g.Expect(base64.StdEncoding.EncodeToString(server.CertificateAuthorityData)).To(Equal(f.gke().GetMasterAuth().GetClusterCaCertificate()))
		}
	}).Should(Succeed())
	f.delete(f.secret("-kubeconfig"))
	f.Eventually(f.tokenHolder).Should(Equal(operatorAccount))
}

func TestDNSOnlyClusterHasNoCAInItsKubeconfig(t *testing.T) {
	f := newFixture(t)
	f.provision()
	f.patch(f.controlPlane, "spec: {clusterNetwork: {enableDNSEndpoint: true, enableIPEndpoints: false}}")
	f.ready(f.controlPlane)
	server, _ := f.kubeconfig("-kubeconfig")
	f.Expect(server.Server).To(HaveSuffix(".gke.goog"))
	f.Expect(server.CertificateAuthorityData).To(BeEmpty())

	f.patch(f.controlPlane, "spec: {clusterNetwork: null}")
	f.ready(f.controlPlane)
	server, _ = f.kubeconfig("-kubeconfig")
	f.Expect(server.CertificateAuthorityData).NotTo(BeEmpty())
	f.Expect(f.calls().Writes().Failed()).To(BeEmpty())
}

func TestGKEConfigLetsItsMachinePoolGoAhead(t *testing.T) {
	f := newFixture(t)
	f.start()
	config := &bootstrapv1.GKEConfig{ObjectMeta: f.meta("config")}
	f.Expect(kube.Create(t.Context(), config)).To(Succeed())
	f.ready(config)
	f.Expect(config.Status.Initialization.DataSecretCreated).To(BeTrue())
	f.Expect(config.Status.DataSecretName).NotTo(BeEmpty())
}

func TestPollingDoesNotGrowWithTheNumberOfClustersOrIdentities(t *testing.T) {
	f := newFixture(t)
	const interval = 100 * time.Millisecond
	finish, began := f.inject(gkesim.Fault{Method: "CreateCluster", Effect: gkesim.Hold}), time.Now()
	f.start("--operation-poll-interval=" + interval.String())
	var clusters []*fixture
	for i := range 10 {
		cluster := f.another("c" + strconv.Itoa(i))
		cluster.controlPlane.Spec.EnableAutopilot = true
		cluster.useCredentials(f.sim.AuthorizedUser(cluster.cluster.Name + "@example.com"))
		cluster.create()
		clusters = append(clusters, cluster)
	}
	for _, cluster := range clusters {
		f.reports(cluster.controlPlane, status.Reconciling, infrav1.ReasonApplying, "CREATE_CLUSTER")
	}
	polls := func() int { return len(f.calls().Of("ListOperations")) }
	f.Eventually(polls).Should(BeNumerically(">", polls()+5))
	finish()
	for _, cluster := range clusters {
		cluster.allReady()
	}
	// A slow machine only makes fewer.
	f.Expect(polls()).To(BeNumerically("<=", int(time.Since(began)/interval)+1))
}
