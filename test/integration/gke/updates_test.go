package gke_test

import (
	"fmt"
	"testing"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc/codes"
	grpcstatus "google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/test/gkesim"
)

func everyClusterSetting(project string) string {
	return fmt.Sprintf(`
enableIdentityService: true, binaryAuthorization: project_singleton_policy_enforce, loggingService: none, monitoringService: none,
master_authorized_networks_config: {cidr_blocks: [{cidr_block: 10.1.0.0/16, display_name: office}, {cidr_block: 10.2.0.1}], gcp_public_cidrs_access_enabled: false},
clusterNetwork: {gatewayAPIChannel: standard, enableDNSEndpoint: true,
  privateCluster: {enablePrivateEndpoint: true, enablePrivateNodes: true, controlPlaneGlobalAccess: true, disableDefaultSNAT: true}},
clusterSecurity: {workloadIdentityConfig: {workloadPool: %[1]s.svc.id.goog}, authenticatorGroupConfig: {securityGroups: gke-security-groups@example.com},
  secretsEncryption: {keyName: projects/%[1]s/locations/us-central1/keyRings/r/cryptoKeys/k}},
resourceLabels: {team: a},
addons: {horizontalPodAutoscaling: false, dnsCache: false, persistentDiskCSIDriver: false, filestoreCSIDriver: true, gcsFuseCSIDriver: true, backupAgent: true, configConnector: true},
maintenancePolicy: {dailyWindow: {startTime: "03:00"},
  exclusions: [{name: sale, startTime: "2100-01-01T00:00:00Z", endTime: "2100-01-05T00:00:00Z", scope: no_minor_upgrades}]}`, project)
}

const everyPoolSetting = `
machineType: n1-standard-4, diskSizeGb: 200, diskType: pd-ssd, imageType: ubuntu_containerd, nodeLocations: [us-central1-f],
accelerators: [{type: nvidia-tesla-t4, count: 1, driverVersion: latest}],
scaling: {minCount: 1, maxCount: 9, locationPolicy: any},
upgradeSettings: {blueGreen: {batchNodeCount: 2, batchSoakSeconds: 10, nodePoolSoakSeconds: 60}},
kubernetesLabels: {tier: web}, kubernetesTaints: [{key: dedicated, value: web, effect: NoSchedule}], additionalLabels: {team: a},
nodeNetwork: {tags: [web]}, linuxNodeConfig: {cgroupMode: 2, sysctls: [{parameter: net.core.somaxconn, value: "4096"}]},
kubeletConfig: {cpuManagerPolicy: static, cpuCFSQuota: false, cpuCFSQuotaPeriod: 50ms, podPidsLimit: 2048, containerLogMaxSize: 50Mi, containerLogMaxFiles: 3}`

// clusterSettings reads what everyClusterSetting sets, with no help from the operator's code.
func clusterSettings(c *pb.Cluster) []any {
	ip, addons, window := c.GetControlPlaneEndpointsConfig().GetIpEndpointsConfig(), c.GetAddonsConfig(), c.GetMaintenancePolicy().GetWindow()
	return []any{
		c.GetIdentityServiceConfig().GetEnabled(), c.GetBinaryAuthorization().GetEvaluationMode() == pb.BinaryAuthorization_PROJECT_SINGLETON_POLICY_ENFORCE,
		c.GetLoggingService() == "none", c.GetMonitoringService() == "none",
		ip.GetAuthorizedNetworksConfig().GetEnabled(), len(ip.GetAuthorizedNetworksConfig().GetCidrBlocks()) == 2,
		c.GetNetworkConfig().GetGatewayApiConfig().GetChannel() == pb.GatewayAPIConfig_CHANNEL_STANDARD,
		c.GetControlPlaneEndpointsConfig().GetDnsEndpointConfig().GetAllowExternalTraffic(),
		!ip.GetEnablePublicEndpoint(), c.GetNetworkConfig().GetDefaultEnablePrivateNodes(), ip.GetGlobalAccess(), c.GetNetworkConfig().GetDefaultSnatStatus().GetDisabled(),
		c.GetWorkloadIdentityConfig().GetWorkloadPool() != "", c.GetAuthenticatorGroupsConfig().GetEnabled(),
		c.GetDatabaseEncryption().GetState() != pb.DatabaseEncryption_DECRYPTED, c.GetResourceLabels()["team"] == "a",
		addons.GetHorizontalPodAutoscaling().GetDisabled(), !addons.GetDnsCacheConfig().GetEnabled(), !addons.GetGcePersistentDiskCsiDriverConfig().GetEnabled(),
		addons.GetGcpFilestoreCsiDriverConfig().GetEnabled(), addons.GetGcsFuseCsiDriverConfig().GetEnabled(),
		addons.GetGkeBackupAgentConfig().GetEnabled(), addons.GetConfigConnectorConfig().GetEnabled(),
		window.GetDailyMaintenanceWindow().GetStartTime() == "03:00",
		window.GetMaintenanceExclusions()["sale"].GetMaintenanceExclusionOptions().GetScope() == pb.MaintenanceExclusionOptions_NO_MINOR_UPGRADES,
	}
}

// poolSettings reads what everyPoolSetting sets: first what removal clears, then what it leaves.
func poolSettings(p *pb.NodePool) (cleared, kept []any) {
	config, kubelet, tainted := p.GetConfig(), p.GetConfig().GetKubeletConfig(), false
	for _, taint := range config.GetTaints() {
		tainted = tainted || taint.GetKey() == "dedicated" && taint.GetValue() == "web" && taint.GetEffect() == pb.NodeTaint_NO_SCHEDULE
	}
	cleared = []any{
		p.GetAutoscaling().GetTotalMaxNodeCount() == 9, p.GetAutoscaling().GetLocationPolicy() == pb.NodePoolAutoscaling_ANY,
		p.GetUpgradeSettings().GetStrategy() == pb.NodePoolUpdateStrategy_BLUE_GREEN,
		config.GetLabels()["tier"] == "web", tainted, config.GetResourceLabels()["team"] == "a", len(config.GetTags()) == 1,
		config.GetLinuxNodeConfig().GetCgroupMode() == pb.LinuxNodeConfig_CGROUP_MODE_V2, config.GetLinuxNodeConfig().GetSysctls()["net.core.somaxconn"] == "4096",
		kubelet.GetCpuManagerPolicy() == "static", kubelet.GetCpuCfsQuota() != nil && !kubelet.GetCpuCfsQuota().GetValue(), kubelet.GetCpuCfsQuotaPeriod() == "50ms",
		kubelet.GetPodPidsLimit() == 2048, kubelet.GetContainerLogMaxSize() == "50Mi", kubelet.GetContainerLogMaxFiles() == 3,
	}
	kept = []any{
		config.GetMachineType() == "n1-standard-4", config.GetDiskSizeGb() == 200, config.GetDiskType() == "pd-ssd", config.GetImageType() == "UBUNTU_CONTAINERD",
		len(p.GetLocations()) == 1, len(config.GetAccelerators()) == 1,
	}
	return cleared, kept
}

func TestOneCallCreatesEverySettingAndRemovalClearsThem(t *testing.T) {
	f := newFixture(t)
	f.set(f.controlPlane, everyClusterSetting(f.project))
	f.set(f.pool, everyPoolSetting)
	f.provision()
	cleared, kept := poolSettings(f.nodePool())
	f.Expect(append(clusterSettings(f.gke()), append(cleared, kept...)...)).To(HaveEach(true))
	f.Expect(f.calls().Writes()).To(HaveLen(1))

	f.patch(f.controlPlane, `spec: {enableIdentityService: null, binaryAuthorization: null, loggingService: null, monitoringService: null,
		master_authorized_networks_config: null, clusterNetwork: null, clusterSecurity: null, resourceLabels: null, addons: null, maintenancePolicy: null}`)
	f.patch(f.pool, `spec: {machineType: null, diskSizeGb: null, diskType: null, imageType: null, nodeLocations: null, scaling: null, upgradeSettings: null,
		kubernetesLabels: null, kubernetesTaints: null, additionalLabels: null, nodeNetwork: null, linuxNodeConfig: null, kubeletConfig: null}`)
	f.allReady()
	cleared, kept = poolSettings(f.nodePool())
	f.Expect(append(clusterSettings(f.gke()), cleared...)).To(HaveEach(false))
	f.Expect(kept).To(HaveEach(true))
}

func TestEverySettingChangesInPlace(t *testing.T) {
	f := newFixture(t)
	f.provision()
	id := f.gke().GetId()
	f.patch(f.controlPlane, "spec: {"+everyClusterSetting(f.project)+"}")
	f.ready(f.controlPlane)
	f.patch(f.pool, "spec: {"+everyPoolSetting+"}")
	f.ready(f.pool)
	cleared, kept := poolSettings(f.nodePool())
	f.Expect(append(clusterSettings(f.gke()), append(cleared, kept...)...)).To(HaveEach(true))
	f.Expect(f.gke().GetId()).To(Equal(id))
	f.Expect(f.calls().Writes().Failed()).To(BeEmpty())
	f.hasReplicas(len(f.nodes()))
}

func TestSettingsThatAreFixedAtCreationAreSent(t *testing.T) {
	f := newFixture(t)
	f.set(f.controlPlane, `description: shop, releaseChannel: stable,
		clusterNetwork: {enableDataplaneV2: true, pod: {cidrBlock: 10.64.0.0/14}, service: {cidrBlock: 10.70.0.0/20},
		privateCluster: {enablePrivateNodes: true, controlPlaneCidrBlock: 172.16.0.0/28}}`)
	f.set(f.pool, `instanceType: n1-standard-2, diskSizeGB: 50, spot: true, localSsdCount: 1, maxPodsPerNode: 32, kubernetesLabels: {a: b},
		nodeNetwork: {createPodRange: true, podRangeName: extra, podRangeCidrBlock: 10.80.0.0/16},
		nodeSecurity: {sandboxType: GVISOR, enableSecureBoot: true, serviceAccount: {email: nodes@example.com, scopes: ["https://www.googleapis.com/auth/cloud-platform"]}}`)
	f.provision()
	cluster, config := f.gke(), f.nodePool().GetConfig()
	f.Expect([]any{
		cluster.GetDescription(), cluster.GetReleaseChannel().GetChannel(), cluster.GetNetworkConfig().GetDatapathProvider(),
		cluster.GetIpAllocationPolicy().GetClusterIpv4CidrBlock(), cluster.GetIpAllocationPolicy().GetServicesIpv4CidrBlock(), cluster.GetPrivateClusterConfig().GetMasterIpv4CidrBlock(),
	}).To(HaveExactElements("shop", pb.ReleaseChannel_STABLE, pb.DatapathProvider_ADVANCED_DATAPATH, "10.64.0.0/14", "10.70.0.0/20", "172.16.0.0/28"))
	f.Expect([]any{
		config.GetMachineType(), config.GetDiskSizeGb(), config.GetSpot(), config.GetLocalSsdCount(), f.nodePool().GetMaxPodsConstraint().GetMaxPodsPerNode(),
		f.nodePool().GetNetworkConfig().GetPodIpv4CidrBlock(), config.GetShieldedInstanceConfig().GetEnableSecureBoot(), config.GetServiceAccount(),
	}).To(HaveExactElements("n1-standard-2", int32(50), true, int32(1), int64(32), "10.80.0.0/16", true, "nodes@example.com"))

	// GKE has added the sandbox's label and taint, and refuses them from anyone else.
	f.patch(f.pool, "spec: {kubernetesLabels: {a: c}, kubernetesTaints: [{key: k, value: v, effect: NoExecute}]}")
	f.ready(f.pool)
	f.Expect(f.nodePool().GetConfig().GetLabels()).To(Equal(map[string]string{"a": "c", "sandbox.gke.io/runtime": "gvisor"}))
	f.Expect(f.calls().Writes().Counts()).To(Equal(map[string]int{"CreateCluster": 1, "UpdateNodePool": 2}))
}

func TestRevertsDriftAndKeepsWhatOthersSet(t *testing.T) {
	f := newFixture(t)
	f.set(f.controlPlane, "resourceLabels: {team: a}")
	f.provision(oftenSyncing)
	for range 2 {
		f.Expect(f.sim.Edit(f.path(), func(cluster *pb.Cluster) {
			cluster.ResourceLabels["team"], cluster.ResourceLabels["billing"] = "b", "theirs"
			cluster.IdentityServiceConfig = &pb.IdentityServiceConfig{Enabled: true}
		})).To(Succeed())
		f.Eventually(func() map[string]string { return f.gke().GetResourceLabels() }).Should(HaveKeyWithValue("team", "a"))
		f.driftChecks()
		f.ready(f.controlPlane)
	}
	f.Expect(f.gke().GetResourceLabels()).To(HaveKeyWithValue("billing", "theirs"))
	f.Expect(f.gke().GetIdentityServiceConfig().GetEnabled()).To(BeTrue())
}

func TestVersionIsAFloorAndPoolsWaitForTheControlPlane(t *testing.T) {
	f := newFixture(t)
	f.set(f.controlPlane, "version: v1.33.0, releaseChannel: regular")
	f.machinePool.Spec.Template.Spec.Version = "v1.33.0"
	f.provision(oftenSyncing)
	f.Expect(f.gke().GetCurrentMasterVersion()).To(HavePrefix("1.33.12-"))

	f.patch(f.machinePool, "spec: {template: {spec: {version: v1.35.1}}}")
	f.reports(f.pool, status.Reconciling, infrav1.ReasonChangeHeld, "newer than the control plane")
	f.patch(f.controlPlane, "spec: {version: v1.35.1}")
	f.Eventually(func() string { return f.nodePool().GetVersion() }).Should(HavePrefix("1.35.1-"))
	f.allReady()
	f.Expect(f.calls().Of("UpdateCluster")).To(HaveLen(2), "one minor at a time")

	since := time.Now()
	f.Expect(f.sim.AutoUpgrade(f.path(), "1.36.2-gke.1")).To(Succeed())
	f.idle()
	f.driftChecks()
	f.allReady()
	f.hasReplicas(3)
	f.Expect(f.controlPlane.Status.Version).To(Equal("v1.36.2"))
	f.Expect(f.controlPlane.Spec.Version).To(Equal("v1.35.1"))
	f.Expect(f.calls().Since(since).Writes()).To(BeEmpty())
	f.Expect(f.calls().Writes().Failed()).To(BeEmpty())
}

func TestAnUpdateWithNoEffectStallsAndStarvesNoOther(t *testing.T) {
	f := newFixture(t)
	f.provision(oftenSyncing)
	f.inject(gkesim.Fault{Method: "UpdateNodePool", Effect: gkesim.Ignore, Times: 1})
	f.patch(f.pool, "spec: {kubernetesLabels: {a: b}, diskSizeGb: 150}")
	f.reports(f.pool, status.Stalled, infrav1.ReasonChangeStalled, "kubernetesLabels (set a=b): Google accepted the change")
	f.patch(f.machinePool, "spec: {replicas: 6}")
	f.hasReplicas(6)
	f.driftChecks()
	f.Expect(f.nodePool().GetConfig().GetDiskSizeGb()).To(BeEquivalentTo(150))
	f.Expect(f.calls().Of("UpdateNodePool")).To(HaveLen(2))

	f.patch(f.pool, "spec: {kubernetesLabels: {a: c}}")
	f.ready(f.pool)
}

func TestRefusedAndFailedUpdatesShowTheirCause(t *testing.T) {
	f := newFixture(t)
	f.provision()
	f.inject(gkesim.Fault{Method: "SetNodePoolSize", Effect: gkesim.FailOperation, Err: gkesim.ErrQuota})
	f.patch(f.machinePool, "spec: {replicas: 6}")
	f.patch(f.pool, "spec: {management: {autoUpgrade: false}, kubernetesLabels: {a: b}}")
	f.reports(f.pool, status.Stalled, infrav1.ReasonChangeStalled, "GCE_QUOTA_EXCEEDED")
	f.Expect(f.pool.Status.PendingChanges).To(ConsistOf(
		HaveField("Field", "replicas"),
		And(HaveField("Field", "management"), HaveField("Problem", ContainSubstring("channel")))))
	f.Expect(f.nodePool().GetConfig().GetLabels()).To(HaveKey("a"))
	f.Expect(f.pool.Status.Ready).To(BeTrue())
}

func TestARefusedCreationIsRetriedAsSoonAsAPoolIsFixed(t *testing.T) {
	f := newFixture(t)
	f.set(f.controlPlane, "releaseChannel: regular")
	f.set(f.pool, "management: {autoRepair: false}")
	f.start()
	f.create()
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonChangeStalled, "channel")
	f.patch(f.pool, "spec: {management: null}")
	f.allReady()
}

func TestWaitsForAnOperationOfGKEsOwn(t *testing.T) {
	f := newFixture(t)
	f.provision(oftenSyncing)
	finish, err := f.sim.Repair(f.path())
	f.Expect(err).NotTo(HaveOccurred())
	f.driftChecks()
	f.allReady()

	f.patch(f.controlPlane, "spec: {resourceLabels: {team: a}}")
	f.patch(f.machinePool, "spec: {replicas: 6}")
	f.reports(f.controlPlane, status.Reconciling, infrav1.ReasonWaitingForOperation, "REPAIR_CLUSTER")
	f.reports(f.pool, status.Reconciling, infrav1.ReasonWaitingForOperation, "REPAIR_CLUSTER")
	f.Expect(f.pool.Status.PendingChanges).To(ConsistOf(And(HaveField("Field", "replicas"), HaveField("Change", "3 -> 6"))))
	f.Expect(f.calls().Writes()).To(HaveLen(1))
	finish()
	f.hasReplicas(6)
	f.allReady()
}

func TestALostRaceIsRetried(t *testing.T) {
	f := newFixture(t)
	f.provision()
	f.inject(gkesim.Fault{Method: "SetLabels", Times: 1, Err: grpcstatus.Error(codes.FailedPrecondition, "Labels could not be set due to fingerprint mismatch.")})
	f.inject(gkesim.Fault{Method: "SetNodePoolSize", Times: 1, Err: grpcstatus.Error(codes.ResourceExhausted, "Too many operations.")})
	f.patch(f.controlPlane, "spec: {resourceLabels: {team: a}}")
	f.patch(f.machinePool, "spec: {replicas: 6}")
	f.hasReplicas(6)
	f.allReady()
	f.Expect(f.gke().GetResourceLabels()).To(HaveKey("team"))
}

func TestFivePoolsChangeAtOnceAndTheOthersWait(t *testing.T) {
	f := newFixture(t)
	f.provision()
	finish := f.inject(gkesim.Fault{Method: "CreateNodePool", Effect: gkesim.Hold})
	var pools []*infrav1.GCPManagedMachinePool
	for i := range 7 {
		machinePool, pool := f.draftPool(fmt.Sprintf("pool-%d", i))
		machinePool.Spec.Replicas = new(int32(3 * (i + 1)))
		f.createPool(machinePool, pool)
		pools = append(pools, pool)
		if i < 5 {
			f.reports(pool, status.Reconciling, infrav1.ReasonApplying, "CREATE_NODE_POOL")
		} else {
			f.reports(pool, status.Reconciling, infrav1.ReasonWaitingForOperation, "a running CREATE_NODE_POOL")
		}
	}
	f.Expect(len(f.calls().Of("CreateNodePool")) - len(f.calls().Of("CreateNodePool").Failed())).To(Equal(5))
	finish()
	for i, pool := range pools {
		f.ready(pool)
		f.Expect(pool.Spec.ProviderIDList).To(HaveLen(3 * (i + 1)))
	}
}

func TestAPoolThatFailsToBeCreatedSaysWhyAndCanBeDeleted(t *testing.T) {
	f := newFixture(t)
	f.provision()
	f.inject(gkesim.Fault{Method: "CreateNodePool", Effect: gkesim.FailOperation, Err: gkesim.ErrStockout})
	machinePool, pool := f.draftPool("scarce")
	f.createPool(machinePool, pool)
	f.reports(pool, status.Stalled, infrav1.ReasonUnhealthy, "GCE_STOCKOUT")
	f.Expect(pool.Status.Ready).To(BeFalse())
	f.delete(pool)
	f.gone(pool)
	f.Expect(f.nodePoolNamed("scarce")).To(BeNil())
}

func TestAClusterThatFailsToBeCreatedSaysWhyAndCanBeDeleted(t *testing.T) {
	f := newFixture(t)
	f.inject(gkesim.Fault{Method: "CreateCluster", Effect: gkesim.FailOperation, Err: gkesim.ErrQuota})
	f.start()
	f.create()
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonUnhealthy, "GCE_QUOTA_EXCEEDED")
	f.Expect(f.controlPlane.Status.Conditions).To(ContainElement(And(HaveField("Type", "Available"), HaveField("Message", ContainSubstring("GCE_QUOTA_EXCEEDED")))))
	f.deleteAll()
	f.Expect(f.gke()).To(BeNil())
}

func TestFailedReadsAndDegradationLoseNothing(t *testing.T) {
	f := newFixture(t)
	f.provision(oftenSyncing)
	mend := f.inject(gkesim.Fault{Method: "GetCluster"})
	f.reports(f.controlPlane, status.Reconciling, status.ReasonFailed, "unavailable")
	f.Expect(f.controlPlane.Status.Initialized && f.controlPlane.Status.Ready).To(BeTrue())
	mend()

	ids := f.nodes()
	f.inject(gkesim.Fault{Method: "instances.aggregatedList"})
	mend = f.inject(gkesim.Fault{Method: "instanceGroupManagers.listManagedInstances", Resource: "us-central1-b"})
	f.reports(f.pool, status.Reconciling, status.ReasonFailed, "instance group")
	f.Expect(f.pool.Spec.ProviderIDList).To(Equal(ids))
	mend()

	f.Expect(f.sim.Edit(f.path(), func(cluster *pb.Cluster) {
		cluster.Status, cluster.Conditions = pb.Cluster_DEGRADED, []*pb.StatusCondition{{Message: "The key is disabled."}}
	})).To(Succeed())
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonUnhealthy, "The key is disabled.")
	f.Expect(f.controlPlane.Status.Initialized).To(BeTrue())
	f.delete(f.pool)
	f.gone(f.pool)
	f.Expect(f.nodePool()).To(BeNil())
}

func TestDoesNotFightTheAutoscaler(t *testing.T) {
	f := newFixture(t)
	f.set(f.pool, "scaling: {minCount: 3, maxCount: 30}")
	f.machinePool.Spec.Replicas = new(int32(0))
	annotate(clusterv1.ReplicasManagedByAnnotation, "gke", f.machinePool)
	f.provision(oftenSyncing)
	f.hasReplicas(3)

	f.Expect(f.sim.Autoscale(f.path()+"/nodePools/"+f.pool.Name, 4)).To(Succeed())
	f.hasReplicas(12)
	f.Eventually(func(g Gomega) {
		g.Expect(kube.Get(t.Context(), client.ObjectKeyFromObject(f.machinePool), f.machinePool)).To(Succeed())
		g.Expect(f.machinePool.Spec.Replicas).To(HaveValue(BeEquivalentTo(12)))
	}).Should(Succeed())
	f.ready(f.pool)

	// The pool grows again, and autoscaling is turned off before the operator has seen that.
	f.stop()
	f.Expect(f.sim.Autoscale(f.path()+"/nodePools/"+f.pool.Name, 6)).To(Succeed())
	f.patch(f.machinePool, "metadata: {annotations: null}")
	f.patch(f.pool, "spec: {scaling: null}")
	f.start(oftenSyncing)
	f.ready(f.pool)
	f.driftChecks()
	f.hasReplicas(18)
	f.Expect(f.nodePool().GetAutoscaling().GetEnabled()).To(BeFalse())
	f.Expect(f.calls().Of("SetNodePoolSize")).To(BeEmpty())
	f.patch(f.machinePool, "spec: {replicas: 6}")
	f.hasReplicas(6)
}

func TestReplicasThatDoNotDivideAreRoundedUpAndReported(t *testing.T) {
	f := newFixture(t)
	f.machinePool.Spec.Replicas = new(int32(2))
	f.start()
	f.create()
	f.reports(f.pool, status.Stalled, infrav1.ReasonChangeStalled, "multiple of 3")
	f.hasReplicas(3)
	f.Expect(f.pool.Status.Ready).To(BeTrue())

	f.patch(f.machinePool, "spec: {failureDomains: [us-central1-a, us-central1-f]}")
	f.hasReplicas(2)
	f.ready(f.pool)
}

func TestClearingPendingChangesRetriesAStalledOne(t *testing.T) {
	f := newFixture(t)
	f.provision()
	f.inject(gkesim.Fault{Method: "UpdateNodePool", Effect: gkesim.Ignore, Times: 1})
	f.patch(f.pool, "spec: {kubernetesLabels: {a: b}}")
	f.reports(f.pool, status.Stalled, infrav1.ReasonChangeStalled, "kubernetesLabels")
	f.Expect(kube.Status().Patch(t.Context(), f.pool, client.RawPatch(types.MergePatchType, []byte(`{"status":{"pendingChanges":null}}`)))).To(Succeed())
	f.patch(f.pool, "metadata: {annotations: {retry: now}}")
	f.ready(f.pool)
}

func TestWhatIsDeletedBehindItsBackIsCreatedAgain(t *testing.T) {
	f := newFixture(t)
	f.provision(oftenSyncing)
	_, err := f.sim.Container().DeleteNodePool(t.Context(), &pb.DeleteNodePoolRequest{Name: f.path() + "/nodePools/" + f.pool.Name})
	f.Expect(err).NotTo(HaveOccurred())
	f.Eventually(func() gkesim.Calls { return f.calls().Of("CreateNodePool") }).Should(HaveLen(1))
	f.hasReplicas(3)
	f.idle()

	_, err = f.sim.Container().DeleteCluster(t.Context(), &pb.DeleteClusterRequest{Name: f.path()})
	f.Expect(err).NotTo(HaveOccurred())
	f.Eventually(func() gkesim.Calls { return f.calls().Of("CreateCluster") }).Should(HaveLen(2))
	f.hasReplicas(3)
	f.allReady()
}

func TestLabelsThatDoNotStickStallDespiteANewFingerprint(t *testing.T) {
	f := newFixture(t)
	f.provision()
	f.inject(gkesim.Fault{Method: "SetLabels", Effect: gkesim.Ignore})
	f.patch(f.controlPlane, "spec: {resourceLabels: {team: a}, addons: {backupAgent: true}}")
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonChangeStalled, "resourceLabels")
	f.Expect(f.gke().GetAddonsConfig().GetGkeBackupAgentConfig().GetEnabled()).To(BeTrue())
	f.Expect(f.calls().Of("SetLabels")).To(HaveLen(1))
}
