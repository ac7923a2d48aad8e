package plan

import (
	"cmp"
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"
)

// createRequest sends only what the spec sets, and leaves the rest to GKE's defaults.
func (c *Cluster) createRequest() *pb.CreateClusterRequest {
	spec := &c.ControlPlane.Spec
	cluster := &pb.Cluster{
		Name:                        ClusterName(c.ControlPlane),
		Description:                 spec.Description,
		InitialClusterVersion:       resolve(VersionFloor(c.ControlPlane), offeredIn(c.Versions, c.channel(), c.Versions.GetValidMasterVersions())),
		ResourceLabels:              c.labels(),
		MaintenancePolicy:           c.initialMaintenance(),
		ControlPlaneEndpointsConfig: c.initialEndpoints(),
		AddonsConfig:                c.initialAddons(),
	}
	c.initialNetwork(cluster)
	if spec.EnableAutopilot {
		cluster.Autopilot = &pb.Autopilot{Enabled: true}
	}
	if spec.LoggingService != "" || spec.MonitoringService != "" {
		cluster.LoggingService, cluster.MonitoringService = cmp.Or(spec.LoggingService, defaultLogging), cmp.Or(spec.MonitoringService, defaultMonitoring)
	}
	if spec.ReleaseChannel != "" {
		cluster.ReleaseChannel = &pb.ReleaseChannel{Channel: c.channel()}
	}
	if spec.BinaryAuthorization != "" {
		cluster.BinaryAuthorization = &pb.BinaryAuthorization{EvaluationMode: c.evaluationMode()}
	}
	if isTrue(spec.EnableIdentityService) {
		cluster.IdentityServiceConfig = &pb.IdentityServiceConfig{Enabled: true}
	}
	if pool := spec.ClusterSecurity.WorkloadIdentityConfig.WorkloadPool; pool != "" {
		cluster.WorkloadIdentityConfig = &pb.WorkloadIdentityConfig{WorkloadPool: pool}
	}
	if group := spec.ClusterSecurity.AuthenticatorGroupConfig.SecurityGroups; group != "" {
		cluster.AuthenticatorGroupsConfig = authenticatorGroups(group)
	}
	if key := spec.ClusterSecurity.SecretsEncryption.KeyName; key != "" {
		cluster.DatabaseEncryption = databaseEncryption(key)
	}
	for _, pool := range c.Pools {
		cluster.NodePools = append(cluster.NodePools, pool.nodePool())
	}
	slices.SortFunc(cluster.NodePools, func(a, b *pb.NodePool) int { return cmp.Compare(a.GetName(), b.GetName()) })
	// Of two objects that name one node pool, the second is told so once the pool exists.
	cluster.NodePools = slices.CompactFunc(cluster.NodePools, func(a, b *pb.NodePool) bool { return a.GetName() == b.GetName() })
	return &pb.CreateClusterRequest{Parent: LocationPath(c.ControlPlane), Cluster: cluster}
}

func (c *Cluster) initialNetwork(cluster *pb.Cluster) {
	spec, infrastructure := c.ControlPlane.Spec.ClusterNetwork, c.Infrastructure
	// Shared VPC needs full paths, and other networks accept them.
	project, clusterRegion := "projects/"+NetworkProject(infrastructure), region(c.ControlPlane.Spec.Location)
	cluster.Network = project + "/global/networks/" + NetworkName(infrastructure)
	for _, subnet := range infrastructure.Network.Subnets {
		if cmp.Or(subnet.Region, infrastructure.Region) == clusterRegion && holdsNodes(subnet.Purpose) {
			cluster.Subnetwork = project + "/regions/" + clusterRegion + "/subnetworks/" + subnet.Name
			break
		}
	}

	if spec.UseIPAliases || given(spec.Pod) != nil || given(spec.Service) != nil {
		cluster.IpAllocationPolicy = &pb.IPAllocationPolicy{
			UseIpAliases:               true,
			ClusterIpv4CidrBlock:       spec.Pod.CIDRBlock,
			ClusterSecondaryRangeName:  spec.Pod.RangeName,
			ServicesIpv4CidrBlock:      spec.Service.CIDRBlock,
			ServicesSecondaryRangeName: spec.Service.RangeName,
		}
	}
	private := spec.PrivateCluster
	cluster.NetworkConfig = &pb.NetworkConfig{DefaultEnablePrivateNodes: private.EnablePrivateNodes}
	if private.DisableDefaultSNAT != nil {
		cluster.NetworkConfig.DefaultSnatStatus = &pb.DefaultSnatStatus{Disabled: *private.DisableDefaultSNAT}
	}
	if spec.EnableDataplaneV2 {
		cluster.NetworkConfig.DatapathProvider = pb.DatapathProvider_ADVANCED_DATAPATH
	}
	if spec.GatewayAPIChannel != "" {
		cluster.NetworkConfig.GatewayApiConfig = &pb.GatewayAPIConfig{Channel: c.gatewayChannel()}
	}
	if private.ControlPlaneCIDRBlock != "" {
		cluster.PrivateClusterConfig = &pb.PrivateClusterConfig{
			MasterIpv4CidrBlock: private.ControlPlaneCIDRBlock,
			EnablePrivateNodes:  isTrue(private.EnablePrivateNodes), // GKE refuses a value that differs from the newer field's.
		}
	}
}
