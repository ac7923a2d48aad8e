//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim

import (
	"cmp"
	"context"
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

var errAutopilotPools = invalid("Autopilot node pools cannot be accessed or modified.")

func findPool(c *pb.Cluster, name string) *pb.NodePool {
	for _, pool := range c.GetNodePools() {
		if pool.GetName() == name {
			return pool
		}
	}
	return nil
}

// withPool runs do on a pool, with the lock held.
func withPool[T any](s *Simulator, path string, do func(*cluster, *pb.NodePool) (*T, error)) (*T, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, name, err := s.findCluster(path)
	if err != nil {
		return nil, err
	}
	if c.autopilot() {
		return nil, errAutopilotPools
	}
	pool := findPool(c.state, name.pool)
	if pool == nil {
		return nil, status.Errorf(codes.NotFound, "Not found: node pool %q not found.", name.pool)
	}
	return do(c, pool)
}

func (g *container) GetNodePool(_ context.Context, req *pb.GetNodePoolRequest) (*pb.NodePool, error) {
	return withPool(g.sim, req.GetName(), func(c *cluster, pool *pb.NodePool) (*pb.NodePool, error) {
		return findPool(c.view(), pool.GetName()), nil
	})
}

func (g *container) ListNodePools(_ context.Context, req *pb.ListNodePoolsRequest) (*pb.ListNodePoolsResponse, error) {
	return withCluster(g.sim, req.GetParent(), func(c *cluster) (*pb.ListNodePoolsResponse, error) {
		if c.autopilot() {
			return nil, errAutopilotPools
		}
		return &pb.ListNodePoolsResponse{NodePools: c.view().GetNodePools()}, nil
	})
}

func (g *container) CreateNodePool(ctx context.Context, req *pb.CreateNodePoolRequest) (*pb.Operation, error) {
	return withCluster(g.sim, req.GetParent(), func(c *cluster) (*pb.Operation, error) {
		if c.autopilot() {
			return nil, errAutopilotPools
		}
		pool := cmp.Or(proto.CloneOf(req.GetNodePool()), &pb.NodePool{})
		if err := cmp.Or(c.checkUsable(), completePool(c.state, pool)); err != nil {
			return nil, err
		}
		return g.sim.begin(ctx, c, change{
			kind:    pb.Operation_CREATE_NODE_POOL,
			pool:    pool.GetName(),
			start:   func() { c.state.NodePools = append(c.state.NodePools, pool) },
			succeed: func() { c.startPool(pool) },
			abort:   func(cause *pb.StatusCondition) { failPool(pool, cause) },
		})
	})
}

func (c *cluster) startPool(pool *pb.NodePool) {
	pool.Status = pb.NodePool_RUNNING
	c.resize(pool.GetName(), pool.GetInitialNodeCount())
}

func failPool(pool *pb.NodePool, cause *pb.StatusCondition) {
	pool.Status, pool.StatusMessage = pb.NodePool_ERROR, cause.GetMessage()
	pool.Conditions = []*pb.StatusCondition{cause}
}

func (g *container) DeleteNodePool(ctx context.Context, req *pb.DeleteNodePoolRequest) (*pb.Operation, error) {
	return withPool(g.sim, req.GetName(), func(c *cluster, pool *pb.NodePool) (*pb.Operation, error) {
		return g.sim.begin(ctx, c, change{kind: pb.Operation_DELETE_NODE_POOL, pool: pool.GetName(), succeed: func() {
			c.state.NodePools = slices.DeleteFunc(c.state.NodePools, func(p *pb.NodePool) bool { return p == pool })
		}})
	})
}

// updatePool is updateCluster for a pool. The change's succeed, if it has one, follows the edit.
func (s *Simulator) updatePool(
	ctx context.Context, c *cluster, pool *pb.NodePool, ch change, edit func(*pb.NodePool) error,
) (*pb.Operation, error) {
	if err := cmp.Or(c.busy(pool.GetName()), c.checkUsable(), edit(proto.CloneOf(pool))); err != nil {
		return nil, err
	}
	then := ch.succeed
	ch.pool = pool.GetName()
	ch.succeed = func() {
		_ = edit(pool)
		pool.Etag = randomHex(16)
		if then != nil {
			then()
		}
	}
	return s.begin(ctx, c, ch)
}

func (g *container) SetNodePoolSize(ctx context.Context, req *pb.SetNodePoolSizeRequest) (*pb.Operation, error) {
	size := req.GetNodeCount()
	return withPool(g.sim, req.GetName(), func(c *cluster, pool *pb.NodePool) (*pb.Operation, error) {
		resize := change{kind: pb.Operation_SET_NODE_POOL_SIZE, succeed: func() { c.resize(pool.GetName(), size) }}
		return g.sim.updatePool(ctx, c, pool, resize, func(p *pb.NodePool) error {
			p.InitialNodeCount = size
			return checkSize(size)
		})
	})
}

func (g *container) SetNodePoolAutoscaling(
	ctx context.Context, req *pb.SetNodePoolAutoscalingRequest,
) (*pb.Operation, error) {
	if req.GetAutoscaling() == nil {
		return nil, invalid("Autoscaling must be specified.")
	}
	return g.setAutoscaling(ctx, req.GetName(), proto.CloneOf(req.GetAutoscaling()))
}

func (g *container) setAutoscaling(
	ctx context.Context, path string, autoscaling *pb.NodePoolAutoscaling,
) (*pb.Operation, error) {
	return withPool(g.sim, path, func(c *cluster, pool *pb.NodePool) (*pb.Operation, error) {
		return g.sim.updatePool(ctx, c, pool, change{kind: pb.Operation_UPDATE_CLUSTER}, func(p *pb.NodePool) error {
			p.Autoscaling = autoscaling
			return completeAutoscaling(autoscaling)
		})
	})
}

func (g *container) SetNodePoolManagement(
	ctx context.Context, req *pb.SetNodePoolManagementRequest,
) (*pb.Operation, error) {
	management := proto.CloneOf(req.GetManagement())
	return withPool(g.sim, req.GetName(), func(c *cluster, pool *pb.NodePool) (*pb.Operation, error) {
		ch := change{kind: pb.Operation_SET_NODE_POOL_MANAGEMENT}
		return g.sim.updatePool(ctx, c, pool, ch, func(p *pb.NodePool) error {
			p.Management = management
			return checkManagement(c.state, management)
		})
	})
}

// recreatesNodes are the fields of UpdateNodePool that cannot be applied to a running node.
var recreatesNodes = []string{
	"node_version", "image_type", "machine_type", "disk_type", "disk_size_gb", "accelerators",
	"kubelet_config", "linux_node_config", "workload_metadata_config", "node_network_config",
}

func (g *container) UpdateNodePool(ctx context.Context, req *pb.UpdateNodePoolRequest) (*pb.Operation, error) {
	req = proto.CloneOf(req)
	fields := setFields(req, "name", "etag")
	if len(fields) == 0 {
		return nil, invalid("At least one field of the node pool must be specified.")
	}
	return withPool(g.sim, req.GetName(), func(c *cluster, pool *pb.NodePool) (*pb.Operation, error) {
		if err := checkEtag(req.GetEtag(), pool.GetEtag()); err != nil {
			return nil, err
		}
		ch := change{kind: pb.Operation_UPGRADE_NODES}
		if slices.ContainsFunc(fields, func(field string) bool { return slices.Contains(recreatesNodes, field) }) {
			ch = c.replaceNodes(pool)
		}
		return g.sim.updatePool(ctx, c, pool, ch, func(p *pb.NodePool) error {
			for _, field := range fields {
				if err := applyPoolUpdate(c.state, p, field, req); err != nil {
					return err
				}
			}
			return completeNodeConfig(c.state, p.GetConfig())
		})
	})
}

func applyPoolUpdate(c *pb.Cluster, pool *pb.NodePool, field string, req *pb.UpdateNodePoolRequest) (err error) {
	config := pool.GetConfig()
	switch field {
	case "node_version":
		pool.Version, err = nodeVersion(c, req.GetNodeVersion())
	case "locations":
		pool.Locations, err = req.GetLocations(), checkZones(c, req.GetLocations())
	case "upgrade_settings":
		pool.UpgradeSettings, err = req.GetUpgradeSettings(), completeUpgradeSettings(req.GetUpgradeSettings())
	case "node_network_config":
		pool.NetworkConfig.EnablePrivateNodes = new(req.GetNodeNetworkConfig().GetEnablePrivateNodes())
	case "labels":
		config.Labels, err = req.GetLabels().GetLabels(), checkNodeLabels(req.GetLabels().GetLabels())
	case "taints":
		config.Taints, err = req.GetTaints().GetTaints(), checkTaints(req.GetTaints().GetTaints())
	case "resource_labels":
		config.ResourceLabels = req.GetResourceLabels().GetLabels()
	case "tags":
		config.Tags = req.GetTags().GetTags()
	case "image_type":
		config.ImageType = req.GetImageType()
	case "machine_type":
		config.MachineType = req.GetMachineType()
	case "disk_type":
		config.DiskType = req.GetDiskType()
	case "disk_size_gb":
		config.DiskSizeGb = int32(min(req.GetDiskSizeGb(), maxDiskSize+1))
	case "accelerators":
		config.Accelerators = req.GetAccelerators()
	case "kubelet_config":
		config.KubeletConfig = req.GetKubeletConfig()
	case "linux_node_config":
		config.LinuxNodeConfig = req.GetLinuxNodeConfig()
	case "workload_metadata_config":
		config.WorkloadMetadataConfig = req.GetWorkloadMetadataConfig()
	case "resource_manager_tags":
		config.ResourceManagerTags = req.GetResourceManagerTags()
	default:
		err = unmodelled(field)
	}
	return err
}
