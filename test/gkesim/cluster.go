//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim

import (
	"context"
	"net/http"
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"cloud.google.com/go/resourcemanager/apiv3/resourcemanagerpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// maxClusters is the most clusters that a project may have in one location.
const maxClusters = 100

// container is the GKE API.
type container struct {
	pb.UnimplementedClusterManagerServer

	sim *Simulator
}

// Container is the GKE API for direct use. It follows the same rules as over the network, but its
// calls are not recorded and meet no faults: it is someone else at work in the project.
func (s *Simulator) Container() pb.ClusterManagerServer { return &container{sim: s} }

// cluster is a GKE cluster, with what the API does not show of it.
type cluster struct {
	// state is at rest: view adds what running operations show.
	state   *pb.Cluster
	project *project
	running []*operation
	groups  []*instanceGroup

	// address is the control plane's, as GKE reports it, and endpoint serves it.
	address  string
	endpoint *http.Server
}

func (c *cluster) path() string {
	return ClusterPath(c.project.id, c.state.GetLocation(), c.state.GetName())
}

func (c *cluster) autopilot() bool { return c.state.GetAutopilot().GetEnabled() }

// view is the cluster as a caller sees it.
func (c *cluster) view() *pb.Cluster {
	view := proto.CloneOf(c.state)
	if view.GetStatus() == pb.Cluster_PROVISIONING {
		view.Endpoint, view.MasterAuth = "", &pb.MasterAuth{}
	}
	for _, op := range c.running {
		kind := op.state.GetOperationType()
		switch {
		case kind == pb.Operation_DELETE_CLUSTER:
			view.Status = pb.Cluster_STOPPING
		case view.GetStatus() == pb.Cluster_RUNNING:
			view.Status = pb.Cluster_RECONCILING
		}
		switch pool := findPool(view, op.pool); {
		case pool == nil:
		case kind == pb.Operation_DELETE_NODE_POOL:
			pool.Status = pb.NodePool_STOPPING
		case pool.GetStatus() == pb.NodePool_RUNNING:
			pool.Status = pb.NodePool_RECONCILING
		}
	}
	return view
}

// findCluster finds the cluster that a cluster's or a pool's name points into.
func (s *Simulator) findCluster(path string) (*cluster, resourceName, error) {
	name, err := parseName(path)
	if err != nil {
		return nil, name, err
	}
	p := s.project(name.project)
	c, ok := p.clusters[ClusterPath(p.id, name.location, name.cluster)]
	if !ok {
		return nil, name, status.Errorf(codes.NotFound,
			"Not found: projects/%s/%s/clusters/%s.", p.id, scopeOf(name.location), name.cluster)
	}
	return c, name, nil
}

// withCluster runs do on a cluster, with the lock held.
func withCluster[T any](s *Simulator, path string, do func(*cluster) (*T, error)) (*T, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, _, err := s.findCluster(path)
	if err != nil {
		return nil, err
	}
	return do(c)
}

func (g *container) GetServerConfig(_ context.Context, req *pb.GetServerConfigRequest) (*pb.ServerConfig, error) {
	if _, err := parseName(req.GetName()); err != nil {
		return nil, err
	}
	return proto.CloneOf(serverConfig()), nil
}

func (g *container) GetCluster(_ context.Context, req *pb.GetClusterRequest) (*pb.Cluster, error) {
	return withCluster(g.sim, req.GetName(), func(c *cluster) (*pb.Cluster, error) { return c.view(), nil })
}

func (g *container) ListClusters(_ context.Context, req *pb.ListClustersRequest) (*pb.ListClustersResponse, error) {
	parent, err := parseName(req.GetParent())
	if err != nil {
		return nil, err
	}
	elsewhere := func(c *pb.Cluster) bool { return !parent.covers(c.GetLocation()) }
	return &pb.ListClustersResponse{Clusters: slices.DeleteFunc(g.sim.Clusters(parent.project), elsewhere)}, nil
}

func (g *container) CreateCluster(ctx context.Context, req *pb.CreateClusterRequest) (*pb.Operation, error) {
	parent, err := parseName(req.GetParent())
	if err != nil {
		return nil, err
	}
	if req.GetCluster() == nil || parent.location == anyLocation {
		return nil, invalid("A cluster and its location are required.")
	}
	s := g.sim
	s.mu.Lock()
	defer s.mu.Unlock()

	c := &cluster{state: proto.CloneOf(req.GetCluster()), project: s.project(parent.project)}
	c.state.Location = parent.location
	if err := c.project.checkRoomFor(c); err != nil {
		return nil, err
	}
	if err := s.completeCluster(c); err != nil {
		return nil, err
	}
	if err := s.openEndpoint(c); err != nil {
		return nil, status.Errorf(codes.Internal, "Open the cluster's endpoint: %v", err)
	}
	c.project.clusters[c.path()] = c
	s.claimRanges(c)

	return s.begin(ctx, c, change{
		kind: pb.Operation_CREATE_CLUSTER,
		succeed: func() {
			c.state.Status = pb.Cluster_RUNNING
			for _, pool := range c.state.GetNodePools() {
				c.startPool(pool)
			}
		},
		abort: func(cause *pb.StatusCondition) {
			c.state.Status, c.state.StatusMessage = pb.Cluster_ERROR, cause.GetMessage()
			c.state.Conditions = []*pb.StatusCondition{cause}
			for _, pool := range c.state.GetNodePools() {
				failPool(pool, cause)
			}
		},
	})
}

func (p *project) checkRoomFor(c *cluster) error {
	if _, exists := p.clusters[c.path()]; exists {
		return status.Errorf(codes.AlreadyExists, "Already exists: %s.", c.path())
	}
	neighbours := 0
	for _, other := range p.clusters {
		if other.state.GetLocation() == c.state.GetLocation() {
			neighbours++
		}
	}
	if neighbours >= maxClusters {
		return status.Errorf(codes.ResourceExhausted,
			"Insufficient quota: a project may have %d clusters in %s.", maxClusters, c.state.GetLocation())
	}
	return nil
}

func (g *container) DeleteCluster(ctx context.Context, req *pb.DeleteClusterRequest) (*pb.Operation, error) {
	return withCluster(g.sim, req.GetName(), func(c *cluster) (*pb.Operation, error) {
		return g.sim.begin(ctx, c, change{kind: pb.Operation_DELETE_CLUSTER, succeed: func() {
			g.sim.releaseRanges(c)
			c.closeEndpoint()
			c.project.bindings = slices.DeleteFunc(c.project.bindings, func(b *resourcemanagerpb.TagBinding) bool {
				return b.GetParent() == containerService+c.path()
			})
			delete(c.project.clusters, c.path())
		}})
	})
}

// settle brings everything that follows from a cluster's state in line with it.
func (s *Simulator) settle(c *cluster) {
	c.settleGroups()
	c.settleEndpoints()
	c.state.Etag = randomHex(16)
	if s.workload != nil {
		s.workload.notify()
	}
}
