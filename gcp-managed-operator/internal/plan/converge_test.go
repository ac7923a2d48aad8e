package plan

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"pgregory.net/rapid"
)

// Each row is a setting, with the values that it takes when it is not left out.
var (
	clusterChoices = [][]string{
		{"version: v1.33", "version: v1.34.9", "version: v1.36.1-gke.3", "version: latest"},
		{"releaseChannel: rapid", "releaseChannel: stable"},
		{"enableIdentityService: true", "enableIdentityService: false"},
		{"binaryAuthorization: disabled", "binaryAuthorization: project_singleton_policy_enforce"},
		{"loggingService: none", "loggingService: " + defaultLogging},
		{"monitoringService: none", "monitoringService: " + defaultMonitoring},
		{"resourceLabels: {a: x}", "resourceLabels: {a: z, b: ''}"},
		{"addons: {httpLoadBalancing: false, dnsCache: true}", "addons: {dnsCache: false, backupAgent: true, persistentDiskCSIDriver: false}"},
		{
			"clusterSecurity: {workloadIdentityConfig: {workloadPool: w}, secretsEncryption: {keyName: k}}",
			"clusterSecurity: {authenticatorGroupConfig: {securityGroups: g}, secretsEncryption: {keyName: l}}",
		},
		{
			"clusterNetwork: {enableDNSEndpoint: true, enableIPEndpoints: false}",
			"clusterNetwork: {gatewayAPIChannel: standard, privateCluster: {enablePrivateEndpoint: true, enablePrivateNodes: true, disableDefaultSNAT: true}}",
			"clusterNetwork: {privateCluster: {enablePrivateEndpoint: true, controlPlaneGlobalAccess: true}}, master_authorized_networks_config: {cidr_blocks: [{cidr_block: 10.0.0.1}]}",
			"master_authorized_networks_config: {gcp_public_cidrs_access_enabled: true, cidr_blocks: [{cidr_block: 10.1.0.0/16, display_name: a}, {cidr_block: 10.0.0.0/16}]}",
			"master_authorized_networks_config: {}, clusterNetwork: {enableDNSEndpoint: false}",
		},
		{
			`maintenancePolicy: {dailyWindow: {startTime: "03:00"}}`,
			`maintenancePolicy: {exclusions: [{name: a, startTime: "2030-01-01T00:00:00Z", endTime: "2030-01-02T00:00:00Z"}]}`,
			`maintenancePolicy: {recurringWindow: {startTime: "2030-01-01T02:00:00+02:00", endTime: "2030-01-01T08:00:00Z", recurrence: FREQ=DAILY},
				exclusions: [{name: a, startTime: "2030-01-01T00:00:00Z", endTime: "2030-02-02T00:00:00Z", scope: no_minor_upgrades}]}`,
		},
	}
	poolChoices = [][]string{
		{"machineType: n1", "instanceType: n2"},
		{"diskSizeGb: 20", "diskSizeGB: 30, diskType: pd-ssd"},
		{"imageType: ubuntu_containerd", "imageType: COS_CONTAINERD"},
		{"nodeLocations: [a]", "nodeLocations: [b, a]"},
		{"scaling: {}", "scaling: {enableAutoscaling: false}", "scaling: {minCount: 2, maxCount: 9, locationPolicy: any}"},
		{"management: {autoUpgrade: false}", "management: {autoRepair: false, autoUpgrade: true}"},
		{"upgradeSettings: {surge: {maxUnavailable: 1}}", "upgradeSettings: {blueGreen: {batchNodeCount: 1, nodePoolSoakSeconds: 60}}"},
		{"kubernetesLabels: {a: x}", "kubernetesLabels: {a: z, b/c: ''}"},
		{"kubernetesTaints: [{key: a, effect: NoSchedule}]", "kubernetesTaints: [{key: a, value: x, effect: NoExecute}, {key: a, value: z, effect: NoSchedule}]"},
		{"additionalLabels: {a: x}", "additionalLabels: {b: x}"},
		{"nodeNetwork: {tags: [a]}", "nodeNetwork: {tags: [c, b, b]}"},
		{"accelerators: [{type: t4, count: 1}]", "accelerators: [{type: t4, count: 2, driverVersion: latest}]"},
		{"linuxNodeConfig: {cgroupMode: 1}", "linuxNodeConfig: {sysctls: [{parameter: a, value: x}]}"},
		{"kubeletConfig: {cpuManagerPolicy: static, podPidsLimit: 2048}", "kubeletConfig: {cpuCFSQuota: false, cpuCFSQuotaPeriod: 50ms, containerLogMaxFiles: 3}"},
	}
)

func drawSpec(t *rapid.T, choices [][]string) string {
	var fields []string
	for _, values := range choices {
		if i := rapid.IntRange(-1, len(values)-1).Draw(t, "choice"); i >= 0 {
			fields = append(fields, values[i])
		}
	}
	return strings.Join(fields, ", ")
}

// settle applies the first change of each plan until there is none, and returns all that was ever managed.
func settle[R any](t *rapid.T, managed *[]string, plan func() Plan[R], apply func(R)) (ever []string) {
	for range 40 {
		next := plan()
		*managed, ever = next.Managed, append(ever, next.Managed...)
		if len(next.Changes) == 0 {
			if again := plan(); len(again.Changes) > 0 || !slices.Equal(again.Managed, next.Managed) {
				t.Fatalf("a settled spec planned %v, and went from managing %v to %v", summaries(again), next.Managed, again.Managed)
			}
			return ever
		}
		if first := next.Changes[0]; first.Held+first.Impossible != "" {
			t.Fatalf("the first change cannot be made: %+v", first)
		}
		apply(next.Changes[0].Request)
	}
	t.Fatalf("no end to the changes: %v", summaries(plan()))
	return nil
}

func TestAnyClusterSpecConvergesAndThenPlansNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			live          *pb.Cluster
			managed, ever []string
		)
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			cluster, creating, calls := clusterOf(drawSpec(t, clusterChoices)), live == nil, 0
			plan := func() Plan[proto.Message] {
				cluster.Live, cluster.Managed = live, managed
				return cluster.Plan()
			}
			ever = append(ever, settle(t, &managed, plan, func(request proto.Message) { live, calls = applyToCluster(t, live, proto.Clone(request)), calls+1 })...)
			if creating && calls != 1 {
				t.Fatalf("creation took %d calls", calls)
			}
			if cluster.Managed = ever; len(cluster.Plan().Changes) > 0 {
				t.Fatalf("a removed setting was forgotten before it was cleared: %v", summaries(cluster.Plan()))
			}
			if live.GetResourceLabels()["theirs"] == "" {
				t.Fatal("someone else's label was lost")
			}
		}
	})
}

func TestAnyPoolSpecConvergesAndThenPlansNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			cluster       = &pb.Cluster{CurrentMasterVersion: "1.35.1-gke.1", Locations: []string{"a", "b", "c"}}
			managed, ever []string
		)
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			pool, creating, calls := poolOf(drawSpec(t, poolChoices)), len(cluster.GetNodePools()) == 0, 0
			pool.Cluster, pool.Replicas = cluster, 6*rapid.Int32Range(0, 3).Draw(t, "size")
			pool.VersionFloor = rapid.SampledFrom([]string{"", "v1.34.2", "v1.35.0"}).Draw(t, "version")
			plan := func() Plan[proto.Message] {
				pool.Managed, pool.Size = managed, pool.Live().GetInitialNodeCount()*int32(len(pool.Live().GetLocations()))
				return pool.Plan()
			}
			ever = append(ever, settle(t, &managed, plan, func(request proto.Message) { applyToPool(t, cluster, proto.Clone(request)); calls++ })...)
			if creating && calls != 1 {
				t.Fatalf("creation took %d calls", calls)
			}
			if pool.Managed = ever; len(pool.Plan().Changes) > 0 {
				t.Fatalf("a removed setting was forgotten before it was cleared: %v", summaries(pool.Plan()))
			}
			if pool.Live().GetConfig().GetLabels()["theirs"] == "" {
				t.Fatal("someone else's label was lost")
			}
		}
	})
}

// applyToCluster is the least of GKE that a plan can converge on. The simulator, in the test module, is the rest.
func applyToCluster(t *rapid.T, live *pb.Cluster, request proto.Message) *pb.Cluster {
	switch request := request.(type) {
	case *pb.CreateClusterRequest:
		live = request.GetCluster()
		live.CurrentMasterVersion = strings.Replace(cmp.Or(live.GetInitialClusterVersion(), "1.33.5"), "latest", "1.36.9", 1)
		live.LoggingService, live.MonitoringService = cmp.Or(live.GetLoggingService(), defaultLogging), cmp.Or(live.GetMonitoringService(), defaultMonitoring)
		live.AddonsConfig.GcePersistentDiskCsiDriverConfig = cmp.Or(live.GetAddonsConfig().GetGcePersistentDiskCsiDriverConfig(), &pb.GcePersistentDiskCsiDriverConfig{Enabled: true})
		live.ResourceLabels["theirs"] = "x"
	case *pb.SetLabelsRequest:
		live.ResourceLabels = request.GetResourceLabels()
	case *pb.SetMaintenancePolicyRequest:
		live.MaintenancePolicy = request.GetMaintenancePolicy()
	case *pb.UpdateClusterRequest:
		update := request.GetUpdate()
		if names := fieldNames(update); len(names) != 1 && !slices.Equal(names, []string{"desired_logging_service", "desired_monitoring_service"}) {
			t.Fatalf("one update has %v", names)
		}
		switch to := update.GetDesiredMasterVersion(); {
		case to != "":
			if from := parseVersion(live.GetCurrentMasterVersion()); parseVersion(to).below(from) || parseVersion(to)[1] > from[1]+1 {
				t.Fatalf("the version goes from %s to %s", live.GetCurrentMasterVersion(), to)
			}
			live.CurrentMasterVersion = to
		case update.GetDesiredAddonsConfig() != nil:
			assign(t, update.GetDesiredAddonsConfig(), live.GetAddonsConfig())
		default:
			assign(t, update, live, live.GetNetworkConfig())
		}
	}
	endpoints := live.GetControlPlaneEndpointsConfig()
	if ip := endpoints.GetIpEndpointsConfig(); !ip.GetEnabled() && !endpoints.GetDnsEndpointConfig().GetAllowExternalTraffic() {
		t.Fatal("no endpoint is left")
	} else if ip.EnablePublicEndpoint != nil && !ip.GetEnablePublicEndpoint() && !ip.GetAuthorizedNetworksConfig().GetEnabled() {
		t.Fatal("a private endpoint has no authorized networks")
	}
	return live
}

func applyToPool(t *rapid.T, cluster *pb.Cluster, request proto.Message) {
	if create, isCreate := request.(*pb.CreateNodePoolRequest); isCreate {
		live := create.GetNodePool()
		live.Version = cmp.Or(live.GetVersion(), cluster.GetCurrentMasterVersion())
		live.Management = cmp.Or(live.GetManagement(), &pb.NodeManagement{AutoUpgrade: true, AutoRepair: true})
		live.UpgradeSettings = cmp.Or(live.GetUpgradeSettings(), &pb.NodePool_UpgradeSettings{MaxSurge: 1})
		live.Config.Labels = union(live.GetConfig().GetLabels(), map[string]string{"theirs": "x"})
		if len(live.GetLocations()) == 0 {
			live.Locations = cluster.GetLocations()
		}
		cluster.NodePools = append(cluster.NodePools, live)
	}
	live := cluster.GetNodePools()[0]
	switch config := live.GetConfig(); request := request.(type) {
	case *pb.SetNodePoolSizeRequest:
		if live.InitialNodeCount = request.GetNodeCount(); live.GetAutoscaling().GetEnabled() {
			t.Fatal("an autoscaled pool is resized")
		}
	case *pb.SetNodePoolAutoscalingRequest:
		live.Autoscaling = request.GetAutoscaling()
	case *pb.SetNodePoolManagementRequest:
		live.Management = request.GetManagement()
	case *pb.UpdateNodePoolRequest:
		switch request.Name = ""; {
		case request.GetMachineType() != "" || request.GetDiskType() != "" || request.GetDiskSizeGb() != 0:
			config.MachineType, config.DiskType = cmp.Or(request.GetMachineType(), config.GetMachineType()), cmp.Or(request.GetDiskType(), config.GetDiskType())
			config.DiskSizeGb = cmp.Or(int32(request.GetDiskSizeGb()), config.GetDiskSizeGb())
		case len(fieldNames(request)) != 1:
			t.Fatalf("one update has %v", fieldNames(request))
		case request.GetLabels() != nil:
			config.Labels = request.GetLabels().GetLabels()
		case request.GetResourceLabels() != nil:
			config.ResourceLabels = union(request.GetResourceLabels().GetLabels())
		case request.GetTaints() != nil:
			config.Taints = request.GetTaints().GetTaints()
		case request.GetTags() != nil:
			config.Tags = request.GetTags().GetTags()
		case request.GetNodeVersion() != "":
			live.Version = request.GetNodeVersion()
		default:
			assign(t, request, live, config)
		}
	}
	live.Config.ResourceLabels["goog-gke-node-pool-provisioning-model"] = "on-demand"
}

func fieldNames(message proto.Message) (names []string) {
	for field := range message.ProtoReflect().Range {
		names = append(names, string(field.Name()))
	}
	slices.Sort(names)
	return names
}

// assign copies each field of an update to the first target that has one of its name.
func assign(t *rapid.T, update proto.Message, targets ...proto.Message) {
	for field, value := range update.ProtoReflect().Range {
		name := protoreflect.Name(strings.TrimPrefix(string(field.Name()), "desired_"))
		i := slices.IndexFunc(targets, func(target proto.Message) bool {
			return target.ProtoReflect().Descriptor().Fields().ByName(name) != nil
		})
		if i < 0 {
			t.Fatalf("nothing has the field %s", name)
		}
		target := targets[i].ProtoReflect()
		target.Set(target.Descriptor().Fields().ByName(name), value)
	}
}
