//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// updateCluster starts an operation that edits a cluster. The edit is tried on a copy first, so that
// a bad request is refused at once, and takes effect when the operation ends.
func (g *container) updateCluster(
	ctx context.Context, path string, ch change, edit func(*pb.Cluster) error,
) (*pb.Operation, error) {
	return withCluster(g.sim, path, func(c *cluster) (*pb.Operation, error) {
		trial := proto.CloneOf(c.state)
		if err := cmp.Or(c.busy(""), c.checkUsable(), edit(trial), checkAutopilot(trial)); err != nil {
			return nil, err
		}
		ch.succeed = func() { _ = edit(c.state) }
		return g.sim.begin(ctx, c, ch)
	})
}

func (c *cluster) checkUsable() error {
	if c.state.GetStatus() == pb.Cluster_ERROR {
		return status.Errorf(codes.FailedPrecondition, "Cluster %q is in state ERROR.", c.state.GetName())
	}
	return nil
}

func checkEtag(given, current string) error {
	if given != "" && given != current {
		return status.Error(codes.Aborted, "The etag does not match the current one.")
	}
	return nil
}

// setFields names the fields that a request has, apart from the given ones.
func setFields(request proto.Message, except ...string) []string {
	var names []string
	request.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, _ protoreflect.Value) bool {
		if name := string(field.Name()); !slices.Contains(except, name) {
			names = append(names, name)
		}
		return true
	})
	slices.Sort(names)
	return names
}

func unmodelled(field string) error {
	return status.Errorf(codes.Unimplemented, "The simulator does not model the field %s.", field)
}

func (g *container) UpdateCluster(ctx context.Context, req *pb.UpdateClusterRequest) (*pb.Operation, error) {
	update := proto.CloneOf(req.GetUpdate())
	fields := setFields(update, "etag", "desired_node_pool_id")
	if slices.Equal(fields, []string{"desired_logging_service", "desired_monitoring_service"}) {
		fields = fields[:1]
	}
	if len(fields) != 1 {
		return nil, invalid("Exactly one field must be updated at a time, got %v.", fields)
	}

	kind, pool := pb.Operation_UPDATE_CLUSTER, req.GetName()+"/nodePools/"+update.GetDesiredNodePoolId()
	switch fields[0] {
	case "desired_node_pool_autoscaling":
		return g.setAutoscaling(ctx, pool, update.GetDesiredNodePoolAutoscaling())
	case "desired_node_version", "desired_image_type":
		return g.UpdateNodePool(ctx, &pb.UpdateNodePoolRequest{
			Name: pool, NodeVersion: update.GetDesiredNodeVersion(), ImageType: update.GetDesiredImageType(),
		})
	case "desired_master_version":
		kind = pb.Operation_UPGRADE_MASTER
	}

	etag := update.GetEtag()
	return g.updateCluster(ctx, req.GetName(), change{kind: kind}, func(c *pb.Cluster) error {
		// The operation itself changes the etag, so it is checked only the first time.
		err := checkEtag(etag, c.GetEtag())
		etag = ""
		return cmp.Or(err, g.applyUpdate(c, fields[0], update))
	})
}

func (g *container) applyUpdate(c *pb.Cluster, field string, u *pb.ClusterUpdate) error {
	switch field {
	case "desired_master_version":
		return upgradeMaster(c, u.GetDesiredMasterVersion())
	case "desired_release_channel":
		return setChannel(c, u.GetDesiredReleaseChannel())
	case "desired_logging_service", "desired_monitoring_service":
		if u.GetDesiredLoggingService() == "" || u.GetDesiredMonitoringService() == "" {
			return invalid("Request would implicitly change the logging or monitoring service: specify both.")
		}
		return setServices(c, u.GetDesiredLoggingService(), u.GetDesiredMonitoringService())
	case "desired_database_encryption":
		return setEncryption(c, u.GetDesiredDatabaseEncryption())
	case "desired_control_plane_endpoints_config":
		return setEndpoints(c, u.GetDesiredControlPlaneEndpointsConfig())
	case "desired_master_authorized_networks_config":
		return setIPEndpoints(c, &ipEndpoints{AuthorizedNetworksConfig: u.GetDesiredMasterAuthorizedNetworksConfig()})
	case "desired_enable_private_endpoint":
		return setIPEndpoints(c, &ipEndpoints{EnablePublicEndpoint: new(!u.GetDesiredEnablePrivateEndpoint())})
	case "desired_private_cluster_config":
		global := u.GetDesiredPrivateClusterConfig().GetMasterGlobalAccessConfig().GetEnabled()
		return setIPEndpoints(c, &ipEndpoints{GlobalAccess: &global})
	case "desired_workload_identity_config":
		c.WorkloadIdentityConfig = u.GetDesiredWorkloadIdentityConfig()
		return checkWorkloadPool(g.sim.owner(qualify(c.GetSelfLink(), "")), c.GetWorkloadIdentityConfig())
	case "desired_addons_config":
		c.AddonsConfig = fill(proto.CloneOf(u.GetDesiredAddonsConfig()), c.GetAddonsConfig())
	case "desired_authenticator_groups_config":
		c.AuthenticatorGroupsConfig = u.GetDesiredAuthenticatorGroupsConfig()
	case "desired_binary_authorization":
		c.BinaryAuthorization = u.GetDesiredBinaryAuthorization()
	case "desired_cost_management_config":
		c.CostManagementConfig = u.GetDesiredCostManagementConfig()
	case "desired_identity_service_config":
		c.IdentityServiceConfig = u.GetDesiredIdentityServiceConfig()
	case "desired_shielded_nodes":
		c.ShieldedNodes = u.GetDesiredShieldedNodes()
	case "desired_vertical_pod_autoscaling":
		c.VerticalPodAutoscaling = u.GetDesiredVerticalPodAutoscaling()
	case "desired_datapath_provider":
		return invalid("The datapath provider of a cluster cannot be changed.")
	case "desired_default_enable_private_nodes":
		c.NetworkConfig.DefaultEnablePrivateNodes = new(u.GetDesiredDefaultEnablePrivateNodes())
	case "desired_default_snat_status":
		c.NetworkConfig.DefaultSnatStatus = u.GetDesiredDefaultSnatStatus()
	case "desired_dns_config":
		c.NetworkConfig.DnsConfig = u.GetDesiredDnsConfig()
	case "desired_gateway_api_config":
		c.NetworkConfig.GatewayApiConfig = u.GetDesiredGatewayApiConfig()
	default:
		return unmodelled(field)
	}
	return nil
}

func setChannel(c *pb.Cluster, channel *pb.ReleaseChannel) error {
	release := fmt.Sprintf("1.%d", minor(c.GetCurrentMasterVersion()))
	if _, ok := channels[channel.GetChannel()].resolve(release); !ok {
		return invalid("Release channel %s does not offer the cluster's version %s.", channel.GetChannel(), release)
	}
	c.ReleaseChannel = channel
	return nil
}

func (g *container) UpdateMaster(ctx context.Context, req *pb.UpdateMasterRequest) (*pb.Operation, error) {
	return g.UpdateCluster(ctx, &pb.UpdateClusterRequest{
		Name: req.GetName(), Update: &pb.ClusterUpdate{DesiredMasterVersion: req.GetMasterVersion()},
	})
}

func (g *container) SetAddonsConfig(ctx context.Context, req *pb.SetAddonsConfigRequest) (*pb.Operation, error) {
	return g.UpdateCluster(ctx, &pb.UpdateClusterRequest{
		Name: req.GetName(), Update: &pb.ClusterUpdate{DesiredAddonsConfig: req.GetAddonsConfig()},
	})
}

func (g *container) SetLabels(ctx context.Context, req *pb.SetLabelsRequest) (*pb.Operation, error) {
	req = proto.CloneOf(req)
	// The fingerprint changes with every request, even one that leaves the labels as they were.
	ch := change{kind: pb.Operation_UPDATE_CLUSTER, abort: func(*pb.StatusCondition) {
		if c, _, err := g.sim.findCluster(req.GetName()); err == nil {
			c.state.LabelFingerprint = randomHex(8)
		}
	}}
	return g.updateCluster(ctx, req.GetName(), ch, func(c *pb.Cluster) error {
		if req.GetLabelFingerprint() != c.GetLabelFingerprint() {
			return status.Error(codes.FailedPrecondition, "Labels could not be set due to fingerprint mismatch.")
		}
		return setLabels(c, req.GetResourceLabels())
	})
}

func (g *container) SetMaintenancePolicy(
	ctx context.Context, req *pb.SetMaintenancePolicyRequest,
) (*pb.Operation, error) {
	policy := proto.CloneOf(req.GetMaintenancePolicy())
	return g.updateCluster(ctx, req.GetName(), change{kind: pb.Operation_UPDATE_CLUSTER}, func(c *pb.Cluster) error {
		if policy.GetResourceVersion() != c.GetMaintenancePolicy().GetResourceVersion() {
			return status.Error(codes.FailedPrecondition, "The maintenance policy's resource version is not current.")
		}
		return setMaintenanceWindow(c, policy.GetWindow())
	})
}
