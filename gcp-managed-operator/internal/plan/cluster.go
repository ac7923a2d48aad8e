package plan

import (
	"cmp"
	"maps"
	"path"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	"k8s.io/utils/ptr"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

const (
	defaultLogging    = "logging.googleapis.com/kubernetes"
	defaultMonitoring = "monitoring.googleapis.com/kubernetes"
)

// Cluster is all that decides the calls for a GKE cluster.
type Cluster struct {
	ControlPlane   *infrav1.GCPManagedControlPlane
	Infrastructure *infrav1.GCPManagedClusterClassSpec
	Mark           string
	Managed        []string
	Now            time.Time

	// Live is nil if the cluster does not exist.
	Live *pb.Cluster
	// Pools are created along with the cluster.
	Pools []Pool
	// Versions is needed only while the version floor is not met.
	Versions *pb.ServerConfig
	// Tags maps the namespaced names of the bound tag values to their IDs. It is needed only if UsesTags.
	Tags map[string]string
}

type gkePlanner = planner[proto.Message]

// VersionFloor returns the oldest version that a control plane may run, or "".
func VersionFloor(controlPlane *infrav1.GCPManagedControlPlane) string {
	return cmp.Or(controlPlane.Spec.Version, controlPlane.Spec.ControlPlaneVersion)
}

// Plan returns the calls that bring the cluster to its spec.
func (c *Cluster) Plan() Plan[proto.Message] {
	if c.Live == nil {
		create := c.createRequest()
		// Planning against the request itself finds the settings that it puts under management.
		created := *c
		created.Live = create.GetCluster()
		plan := Only[proto.Message]("cluster", "create "+ClusterName(c.ControlPlane), create)
		plan.Managed = created.Plan().Managed
		return plan
	}
	p := newPlanner[proto.Message](c.Managed)
	// The labels come first, because they carry the mark that completes an import.
	entries(p, "resourceLabels", c.labels(), c.Live.GetResourceLabels(), func(labels map[string]string) proto.Message { return SetLabels(c.ControlPlane, c.Live, labels) })
	c.planMaintenance(p)
	c.planEndpoints(p)
	c.planAddons(p)
	c.planSettings(p)
	c.planTags(p)
	c.planVersion(p)
	c.planFixed(p)
	return p.plan()
}

func (c *Cluster) planSettings(p *gkePlanner) {
	spec, live := &c.ControlPlane.Spec, c.Live
	security, private := spec.ClusterSecurity, spec.ClusterNetwork.PrivateCluster

	sticky(p, "releaseChannel", given(c.channel()), live.GetReleaseChannel().GetChannel(), func(v pb.ReleaseChannel_Channel) proto.Message {
		return c.update(&pb.ClusterUpdate{DesiredReleaseChannel: &pb.ReleaseChannel{Channel: v}})
	})
	setting(p, "enableIdentityService", spec.EnableIdentityService, live.GetIdentityServiceConfig().GetEnabled(), false, func(v bool) proto.Message {
		return c.update(&pb.ClusterUpdate{DesiredIdentityServiceConfig: &pb.IdentityServiceConfig{Enabled: v}})
	})
	setting(p, "binaryAuthorization", given(c.evaluationMode()), cmp.Or(live.GetBinaryAuthorization().GetEvaluationMode(), pb.BinaryAuthorization_DISABLED),
		pb.BinaryAuthorization_DISABLED, func(v pb.BinaryAuthorization_EvaluationMode) proto.Message {
			return c.update(&pb.ClusterUpdate{DesiredBinaryAuthorization: &pb.BinaryAuthorization{EvaluationMode: v}})
		})
	setting(p, "clusterSecurity.workloadIdentityConfig", given(security.WorkloadIdentityConfig.WorkloadPool), live.GetWorkloadIdentityConfig().GetWorkloadPool(), "", func(v string) proto.Message {
		return c.update(&pb.ClusterUpdate{DesiredWorkloadIdentityConfig: &pb.WorkloadIdentityConfig{WorkloadPool: v}})
	})
	setting(p, "clusterSecurity.authenticatorGroupConfig", given(security.AuthenticatorGroupConfig.SecurityGroups), securityGroup(live), "", func(v string) proto.Message {
		return c.update(&pb.ClusterUpdate{DesiredAuthenticatorGroupsConfig: authenticatorGroups(v)})
	})
	setting(p, "clusterSecurity.secretsEncryption", given(security.SecretsEncryption.KeyName), encryptionKey(live), "", func(v string) proto.Message {
		return c.update(&pb.ClusterUpdate{DesiredDatabaseEncryption: databaseEncryption(v)})
	})
	setting(p, "clusterNetwork.privateCluster.enablePrivateNodes", private.EnablePrivateNodes, live.GetNetworkConfig().GetDefaultEnablePrivateNodes(), false, func(v bool) proto.Message {
		return c.update(&pb.ClusterUpdate{DesiredDefaultEnablePrivateNodes: &v})
	})
	setting(p, "clusterNetwork.privateCluster.disableDefaultSNAT", private.DisableDefaultSNAT, live.GetNetworkConfig().GetDefaultSnatStatus().GetDisabled(), false, func(v bool) proto.Message {
		return c.update(&pb.ClusterUpdate{DesiredDefaultSnatStatus: &pb.DefaultSnatStatus{Disabled: v}})
	})
	if !spec.EnableAutopilot {
		setting(p, "clusterNetwork.gatewayAPIChannel", given(c.gatewayChannel()), cmp.Or(live.GetNetworkConfig().GetGatewayApiConfig().GetChannel(), pb.GatewayAPIConfig_CHANNEL_DISABLED),
			pb.GatewayAPIConfig_CHANNEL_DISABLED, func(v pb.GatewayAPIConfig_Channel) proto.Message {
				return c.update(&pb.ClusterUpdate{DesiredGatewayApiConfig: &pb.GatewayAPIConfig{Channel: v}})
			})
	}

	// GKE takes these two only together.
	have := [2]string{live.GetLoggingService(), live.GetMonitoringService()}
	want := [2]string{
		target(p, "loggingService", given(spec.LoggingService), have[0], defaultLogging),
		target(p, "monitoringService", given(spec.MonitoringService), have[1], defaultMonitoring),
	}
	sticky(p, "loggingService,monitoringService", &want, have, func(v [2]string) proto.Message {
		return c.update(&pb.ClusterUpdate{DesiredLoggingService: v[0], DesiredMonitoringService: v[1]})
	})
}

func (c *Cluster) planVersion(p *gkePlanner) {
	running, floor := c.Live.GetCurrentMasterVersion(), VersionFloor(c.ControlPlane)
	if Meets(running, floor) {
		return
	}
	step := upgradeStep(running, floor, offeredIn(c.Versions, c.Live.GetReleaseChannel().GetChannel(), c.Versions.GetValidMasterVersions()))
	sticky(p, "version", &step, running, func(v string) proto.Message { return c.update(&pb.ClusterUpdate{DesiredMasterVersion: v}) })
}

func (c *Cluster) planFixed(p *gkePlanner) {
	spec, live := &c.ControlPlane.Spec, c.Live
	network, ranges := spec.ClusterNetwork, live.GetIpAllocationPolicy()
	fixed(p, "enableAutopilot", &spec.EnableAutopilot, live.GetAutopilot().GetEnabled())
	fixed(p, "description", given(spec.Description), live.GetDescription())
	fixed(p, "network.name", given(c.Infrastructure.Network.Name), path.Base(live.GetNetwork()))
	fixed(p, "clusterNetwork.useIPAliases", given(network.UseIPAliases), ranges.GetUseIpAliases())
	fixed(p, "clusterNetwork.enableDataplaneV2", given(network.EnableDataplaneV2), live.GetNetworkConfig().GetDatapathProvider() == pb.DatapathProvider_ADVANCED_DATAPATH)
	if have := live.GetPrivateClusterConfig().GetMasterIpv4CidrBlock(); have != "" {
		fixed(p, "clusterNetwork.privateCluster.controlPlaneCidrBlock", given(network.PrivateCluster.ControlPlaneCIDRBlock), have)
	}
	fixed(p, "clusterNetwork.pod.rangeName", given(network.Pod.RangeName), ranges.GetClusterSecondaryRangeName())
	fixed(p, "clusterNetwork.pod.cidrBlock", exactRange(network.Pod.CIDRBlock), ranges.GetClusterIpv4CidrBlock())
	fixed(p, "clusterNetwork.service.rangeName", given(network.Service.RangeName), ranges.GetServicesSecondaryRangeName())
	fixed(p, "clusterNetwork.service.cidrBlock", exactRange(network.Service.CIDRBlock), ranges.GetServicesIpv4CidrBlock())
}

// SetLabels returns the call that replaces a cluster's labels.
func SetLabels(controlPlane *infrav1.GCPManagedControlPlane, live *pb.Cluster, labels map[string]string) proto.Message {
	return &pb.SetLabelsRequest{Name: ClusterPath(controlPlane), ResourceLabels: labels, LabelFingerprint: live.GetLabelFingerprint()}
}

// Release returns the call that takes the mark off a cluster, so that it can be imported elsewhere.
func Release(controlPlane *infrav1.GCPManagedControlPlane, live *pb.Cluster) Plan[proto.Message] {
	labels := maps.Clone(live.GetResourceLabels())
	delete(labels, OwnerLabel)
	return Only("resourceLabels", "remove "+OwnerLabel, SetLabels(controlPlane, live, labels))
}

func (c *Cluster) update(update *pb.ClusterUpdate) proto.Message {
	return &pb.UpdateClusterRequest{Name: ClusterPath(c.ControlPlane), Update: update}
}

func (c *Cluster) labels() map[string]string {
	return union(c.Infrastructure.AdditionalLabels, c.ControlPlane.Spec.ResourceLabels, map[string]string{OwnerLabel: c.Mark})
}

func (c *Cluster) channel() pb.ReleaseChannel_Channel {
	return enum[pb.ReleaseChannel_Channel](pb.ReleaseChannel_Channel_value, "", c.ControlPlane.Spec.ReleaseChannel)
}

func (c *Cluster) evaluationMode() pb.BinaryAuthorization_EvaluationMode {
	return enum[pb.BinaryAuthorization_EvaluationMode](pb.BinaryAuthorization_EvaluationMode_value, "", c.ControlPlane.Spec.BinaryAuthorization)
}

func (c *Cluster) gatewayChannel() pb.GatewayAPIConfig_Channel {
	return enum[pb.GatewayAPIConfig_Channel](pb.GatewayAPIConfig_Channel_value, "CHANNEL_", c.ControlPlane.Spec.ClusterNetwork.GatewayAPIChannel)
}

// exactRange leaves out a range that gives only a size, such as /20.
func exactRange(cidr string) *string {
	if strings.HasPrefix(cidr, "/") {
		return nil
	}
	return given(cidr)
}

func securityGroup(live *pb.Cluster) string {
	if !live.GetAuthenticatorGroupsConfig().GetEnabled() {
		return ""
	}
	return live.GetAuthenticatorGroupsConfig().GetSecurityGroup()
}

func authenticatorGroups(group string) *pb.AuthenticatorGroupsConfig {
	return &pb.AuthenticatorGroupsConfig{Enabled: group != "", SecurityGroup: group}
}

func encryptionKey(live *pb.Cluster) string {
	if live.GetDatabaseEncryption().GetState() == pb.DatabaseEncryption_DECRYPTED {
		return ""
	}
	return live.GetDatabaseEncryption().GetKeyName()
}

func databaseEncryption(key string) *pb.DatabaseEncryption {
	if key == "" {
		return &pb.DatabaseEncryption{State: pb.DatabaseEncryption_DECRYPTED}
	}
	return &pb.DatabaseEncryption{State: pb.DatabaseEncryption_ENCRYPTED, KeyName: key}
}

func isTrue(value *bool) bool { return ptr.Deref(value, false) }
