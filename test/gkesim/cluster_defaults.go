//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	loggingService    = "logging.googleapis.com/kubernetes"
	monitoringService = "monitoring.googleapis.com/kubernetes"
	noService         = "none"
)

var (
	namePattern       = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$`)
	labelKeyPattern   = regexp.MustCompile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$`)
	labelValuePattern = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$`)
	kmsKeyPattern     = regexp.MustCompile(`^projects/[^/]+/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]+$`)
)

// fill sets each field of message that is unset to its value in defaults, and returns message, or
// defaults if that is nil. Unlike proto.Merge it does not descend, so {enabled: false} survives.
func fill[M proto.Message](message, defaults M) M {
	target := message.ProtoReflect()
	if !target.IsValid() {
		return defaults
	}
	defaults.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if !target.Has(field) {
			target.Set(field, value)
		}
		return true
	})
	return message
}

// completeCluster checks the cluster of a create request, and adds what GKE adds.
func (s *Simulator) completeCluster(c *cluster) error {
	state := c.state
	if !namePattern.MatchString(state.GetName()) {
		return invalid("Invalid value for field cluster.name: %q must match %s.", state.GetName(), namePattern)
	}
	state.Id = randomHex(64)
	state.Zone = state.GetLocation()
	state.SelfLink = fmt.Sprintf("%sprojects/%s/%s/clusters/%s",
		containerRoot, c.project.id, scopeOf(state.GetLocation()), state.GetName())
	state.CreateTime, state.Status = timestamp(), pb.Cluster_PROVISIONING

	for _, step := range []func(*pb.Cluster) error{
		completeVersion, completeLocations, completeAutopilot, completeObservability, completeAccess,
		func(*pb.Cluster) error { return s.completeNetwork(c) },
		func(*pb.Cluster) error { return setLabels(state, state.GetResourceLabels()) },
		func(*pb.Cluster) error { return setMaintenanceWindow(state, state.GetMaintenancePolicy().GetWindow()) },
		func(*pb.Cluster) error { return setEncryption(state, state.GetDatabaseEncryption()) },
		func(*pb.Cluster) error { return checkWorkloadPool(c.project, state.GetWorkloadIdentityConfig()) },
		completeFeatures, completePools,
	} {
		if err := step(state); err != nil {
			return err
		}
	}
	return nil
}

func completeVersion(c *pb.Cluster) (err error) {
	if c.GetReleaseChannel() == nil {
		c.ReleaseChannel = &pb.ReleaseChannel{Channel: implicitChannel(c.GetInitialClusterVersion())}
	}
	c.InitialClusterVersion, err = masterVersion(c, c.GetInitialClusterVersion())
	c.CurrentMasterVersion = c.GetInitialClusterVersion()
	return err
}

func completeLocations(c *pb.Cluster) error {
	switch {
	case len(c.GetLocations()) > 0:
	case isZone(c.GetLocation()):
		c.Locations = []string{c.GetLocation()}
	default:
		c.Locations = zonesOf(c.GetLocation())[:3]
	}
	return checkZones(c, c.GetLocations())
}

func checkZones(c *pb.Cluster, zones []string) error {
	for _, zone := range zones {
		if region := regionOf(c.GetLocation()); !slices.Contains(zonesOf(region), zone) {
			return invalid("Specified location %q is not a valid zone in the cluster's region %q.", zone, region)
		}
	}
	return nil
}

func completeAutopilot(c *pb.Cluster) error {
	if !c.GetAutopilot().GetEnabled() {
		return nil
	}
	switch {
	case isZone(c.GetLocation()):
		return invalid("Autopilot clusters must be regional clusters.")
	case len(c.GetNodePools()) > 0:
		return errAutopilotPools
	case c.GetReleaseChannel().GetChannel() == pb.ReleaseChannel_UNSPECIFIED:
		return invalid("Autopilot clusters must be enrolled in a release channel.")
	case c.GetNetworkPolicy().GetEnabled():
		return invalid("Network policy cannot be configured on Autopilot clusters.")
	}
	c.InitialNodeCount = 1
	c.NetworkConfig = fill(c.GetNetworkConfig(), &pb.NetworkConfig{
		DatapathProvider:          pb.DatapathProvider_ADVANCED_DATAPATH,
		EnableIntraNodeVisibility: true,
		GatewayApiConfig:          &pb.GatewayAPIConfig{Channel: pb.GatewayAPIConfig_CHANNEL_STANDARD},
	})
	return nil
}

// checkAutopilot refuses settings that Autopilot fixes, in a new cluster or after an update.
func checkAutopilot(c *pb.Cluster) error {
	switch {
	case !c.GetAutopilot().GetEnabled():
		return nil
	case c.GetNetworkConfig().GetGatewayApiConfig().GetChannel() != pb.GatewayAPIConfig_CHANNEL_STANDARD:
		return invalid("The Gateway API channel of Autopilot clusters cannot be changed.")
	case c.GetLoggingService() == noService || c.GetMonitoringService() == noService:
		return invalid("Logging and monitoring cannot be disabled on Autopilot clusters.")
	case c.GetWorkloadIdentityConfig().GetWorkloadPool() == "":
		return invalid("Workload Identity cannot be disabled on Autopilot clusters.")
	}
	return nil
}

func completeObservability(c *pb.Cluster) error {
	logging, monitoring := c.GetLoggingConfig(), c.GetMonitoringConfig()
	if logging.GetComponentConfig() != nil && c.GetLoggingService() != "" ||
		monitoring.GetComponentConfig() != nil && c.GetMonitoringService() != "" {
		return invalid("Cannot specify logging_config or monitoring_config together with " +
			"logging_service or monitoring_service.")
	}
	err := setServices(c,
		cmp.Or(c.GetLoggingService(), loggingService), cmp.Or(c.GetMonitoringService(), monitoringService))
	c.LoggingConfig = fill(logging, c.GetLoggingConfig())
	c.MonitoringConfig = fill(monitoring, c.GetMonitoringConfig())
	return err
}

// setServices sets the logging and monitoring services, and the components that follow from them.
func setServices(c *pb.Cluster, logging, monitoring string) error {
	if logging != loggingService && logging != noService || monitoring != monitoringService && monitoring != noService {
		return invalid("Logging service %q with monitoring service %q is not supported.", logging, monitoring)
	}
	c.LoggingService, c.MonitoringService = logging, monitoring
	c.LoggingConfig = &pb.LoggingConfig{ComponentConfig: &pb.LoggingComponentConfig{}}
	c.MonitoringConfig = &pb.MonitoringConfig{
		ComponentConfig:                     &pb.MonitoringComponentConfig{},
		ManagedPrometheusConfig:             &pb.ManagedPrometheusConfig{Enabled: true},
		AdvancedDatapathObservabilityConfig: &pb.AdvancedDatapathObservabilityConfig{},
	}
	if logging != noService {
		c.LoggingConfig.ComponentConfig.EnableComponents = []pb.LoggingComponentConfig_Component{
			pb.LoggingComponentConfig_SYSTEM_COMPONENTS, pb.LoggingComponentConfig_WORKLOADS,
		}
	}
	if monitoring != noService {
		c.MonitoringConfig.ComponentConfig.EnableComponents = []pb.MonitoringComponentConfig_Component{
			pb.MonitoringComponentConfig_SYSTEM_COMPONENTS, pb.MonitoringComponentConfig_STORAGE,
			pb.MonitoringComponentConfig_HPA, pb.MonitoringComponentConfig_POD,
			pb.MonitoringComponentConfig_DAEMONSET, pb.MonitoringComponentConfig_DEPLOYMENT,
			pb.MonitoringComponentConfig_STATEFULSET, pb.MonitoringComponentConfig_CADVISOR,
			pb.MonitoringComponentConfig_KUBELET, pb.MonitoringComponentConfig_DCGM,
			pb.MonitoringComponentConfig_JOBSET,
		}
	}
	return nil
}

// completeFeatures adds the many settings that GKE reports although nobody asked for them.
func completeFeatures(c *pb.Cluster) error {
	if c.GetNetworkPolicy().GetEnabled() &&
		c.GetNetworkConfig().GetDatapathProvider() == pb.DatapathProvider_ADVANCED_DATAPATH {
		return invalid("Enabling NetworkPolicy for clusters with DatapathProvider=ADVANCED_DATAPATH is not allowed.")
	}
	if !c.GetNetworkPolicy().GetEnabled() {
		c.NetworkPolicy = nil
	}
	c.AddonsConfig = fill(c.GetAddonsConfig(), &pb.AddonsConfig{
		DnsCacheConfig:                   &pb.DnsCacheConfig{Enabled: true},
		GcePersistentDiskCsiDriverConfig: &pb.GcePersistentDiskCsiDriverConfig{Enabled: true},
		KubernetesDashboard:              &pb.KubernetesDashboard{Disabled: true},
		NetworkPolicyConfig:              &pb.NetworkPolicyConfig{Disabled: true},
		NodeReadinessConfig:              &pb.NodeReadinessConfig{},
	})
	c.Autoscaling = fill(c.GetAutoscaling(), &pb.ClusterAutoscaling{
		AutoscalingProfile: pb.ClusterAutoscaling_BALANCED,
		AutoprovisioningNodePoolDefaults: &pb.AutoprovisioningNodePoolDefaults{
			ImageType:      imageTypes[0],
			Management:     &pb.NodeManagement{AutoRepair: true, AutoUpgrade: true},
			OauthScopes:    defaultScopes(),
			ServiceAccount: defaultName,
		},
	})
	kubelet := func() *pb.NodeKubeletConfig {
		return &pb.NodeKubeletConfig{InsecureKubeletReadonlyPortEnabled: new(false)}
	}
	fill(c, &pb.Cluster{
		AnonymousAuthenticationConfig: &pb.AnonymousAuthenticationConfig{Mode: pb.AnonymousAuthenticationConfig_LIMITED},
		Autopilot:                     &pb.Autopilot{},
		ControlPlaneEgress:            &pb.ControlPlaneEgress{Mode: pb.ControlPlaneEgress_VIA_CONTROL_PLANE},
		DefaultMaxPodsConstraint:      &pb.MaxPodsConstraint{MaxPodsPerNode: 110},
		EnterpriseConfig:              &pb.EnterpriseConfig{ClusterTier: pb.EnterpriseConfig_STANDARD},
		LegacyAbac:                    &pb.LegacyAbac{},
		NodeCreationConfig:            &pb.NodeCreationConfig{NodeCreationMode: pb.NodeCreationConfig_VIA_KUBELET},
		NodePoolAutoConfig:            &pb.NodePoolAutoConfig{NodeKubeletConfig: kubelet()},
		NodePoolDefaults: &pb.NodePoolDefaults{NodeConfigDefaults: &pb.NodeConfigDefaults{
			NodeKubeletConfig: kubelet(),
			LoggingConfig: &pb.NodePoolLoggingConfig{
				VariantConfig: &pb.LoggingVariantConfig{Variant: pb.LoggingVariantConfig_DEFAULT},
			},
		}},
		NotificationConfig: &pb.NotificationConfig{Pubsub: &pb.NotificationConfig_PubSub{}},
		PodAutoscaling:     &pb.PodAutoscaling{HpaProfile: pb.PodAutoscaling_PERFORMANCE.Enum()},
		RbacBindingConfig: &pb.RBACBindingConfig{
			EnableInsecureBindingSystemAuthenticated:   new(true),
			EnableInsecureBindingSystemUnauthenticated: new(true),
		},
		SecurityPostureConfig: &pb.SecurityPostureConfig{
			Mode:              pb.SecurityPostureConfig_BASIC.Enum(),
			VulnerabilityMode: pb.SecurityPostureConfig_VULNERABILITY_MODE_UNSPECIFIED.Enum(),
		},
		ShieldedNodes:         &pb.ShieldedNodes{Enabled: true},
		UserManagedKeysConfig: &pb.UserManagedKeysConfig{},
	})
	if c.GetAutopilot().GetEnabled() {
		project := projectPattern.FindStringSubmatch(c.GetSelfLink())[1]
		fill(c, &pb.Cluster{WorkloadIdentityConfig: &pb.WorkloadIdentityConfig{WorkloadPool: project + workloadPoolSuffix}})
	}
	return checkAutopilot(c)
}

func completePools(c *pb.Cluster) error {
	pools := c.GetNodePools()
	switch {
	case len(pools) > 0 && (c.GetInitialNodeCount() > 0 || c.GetNodeConfig() != nil):
		return invalid("It's invalid to specify both cluster.initial_node_count or node_config and a node pool.")
	case len(pools) == 0 && c.GetInitialNodeCount() <= 0:
		return invalid("Cluster.initial_node_count must be greater than zero.")
	case len(pools) == 0:
		pools = []*pb.NodePool{{Name: "default-pool", InitialNodeCount: c.GetInitialNodeCount(), Config: c.GetNodeConfig()}}
	}
	c.NodePools = nil
	for _, pool := range pools {
		if err := completePool(c, pool); err != nil {
			return err
		}
		c.NodePools = append(c.NodePools, pool)
	}
	return nil
}

func setLabels(c *pb.Cluster, labels map[string]string) error {
	c.ResourceLabels, c.LabelFingerprint = labels, randomHex(8)
	return checkResourceLabels(labels)
}

func checkResourceLabels(labels map[string]string) error {
	if len(labels) > 64 {
		return invalid("A resource may have at most 64 labels.")
	}
	for key, value := range labels {
		if !labelKeyPattern.MatchString(key) || !labelValuePattern.MatchString(value) {
			return invalid("Invalid resource label %q=%q: use at most 63 lowercase letters, digits, _ and -.", key, value)
		}
	}
	return nil
}

func setMaintenanceWindow(c *pb.Cluster, window *pb.MaintenanceWindow) error {
	if daily := window.GetDailyMaintenanceWindow(); daily != nil {
		if _, err := time.Parse("15:04", daily.GetStartTime()); err != nil {
			return invalid("Invalid start time %q of the daily maintenance window: use HH:MM.", daily.GetStartTime())
		}
		daily.Duration = "PT4H0M0S"
	}
	spans := inOrder(window.GetMaintenanceExclusions())
	if recurring := window.GetRecurringWindow(); recurring != nil {
		if !strings.Contains(recurring.GetRecurrence(), "FREQ=") {
			return invalid("Invalid recurrence %q of the maintenance window.", recurring.GetRecurrence())
		}
		spans = append(spans, recurring.GetWindow())
	}
	for _, span := range spans {
		if !span.GetEndTime().AsTime().After(span.GetStartTime().AsTime()) {
			return invalid("A maintenance window or exclusion must end after it starts.")
		}
	}

	encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(window)
	if err != nil {
		return err
	}
	digest := sha256.Sum256(encoded)
	c.MaintenancePolicy = &pb.MaintenancePolicy{ResourceVersion: hex.EncodeToString(digest[:4])}
	if len(encoded) > 0 {
		c.MaintenancePolicy.Window = window
	}
	return nil
}

func setEncryption(c *pb.Cluster, encryption *pb.DatabaseEncryption) error {
	if encryption.GetState() != pb.DatabaseEncryption_ENCRYPTED {
		c.DatabaseEncryption = &pb.DatabaseEncryption{
			State:        pb.DatabaseEncryption_DECRYPTED,
			CurrentState: pb.DatabaseEncryption_CURRENT_STATE_DECRYPTED.Enum(),
		}
		return nil
	}
	if !kmsKeyPattern.MatchString(encryption.GetKeyName()) {
		return invalid("Invalid Cloud KMS key name %q.", encryption.GetKeyName())
	}
	encryption.CurrentState = pb.DatabaseEncryption_CURRENT_STATE_ENCRYPTED.Enum()
	c.DatabaseEncryption = encryption
	return nil
}

const workloadPoolSuffix = ".svc.id.goog"

func checkWorkloadPool(p *project, config *pb.WorkloadIdentityConfig) error {
	if pool := config.GetWorkloadPool(); pool != "" && pool != p.id+workloadPoolSuffix {
		return invalid("Currently, the only supported identity namespace is %q.", p.id+workloadPoolSuffix)
	}
	return nil
}
