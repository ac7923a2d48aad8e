package gkesim

import (
	"context"
	"encoding/json"
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/api/compute/v1"
	"k8s.io/apimachinery/pkg/util/version"
)

// Cluster is a copy of a cluster as GetCluster shows it, or nil.
func (s *Simulator) Cluster(project, location, name string) *pb.Cluster {
	request := &pb.GetClusterRequest{Name: ClusterPath(project, location, name)}
	view, _ := s.Container().GetCluster(context.Background(), request)
	return view
}

// Clusters are copies of a project's clusters.
func (s *Simulator) Clusters(project string) []*pb.Cluster {
	s.mu.Lock()
	defer s.mu.Unlock()
	clusters := inOrder(s.project(project).clusters)
	views := make([]*pb.Cluster, len(clusters))
	for i, c := range clusters {
		views[i] = c.view()
	}
	return views
}

// ProviderIDs are those of a pool's nodes, sorted.
func (s *Simulator) ProviderIDs(project, location, cluster, pool string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, _, err := s.findCluster(ClusterPath(project, location, cluster))
	if err != nil {
		return nil
	}
	var ids []string
	for _, g := range c.groupsOf(pool) {
		for _, instance := range g.instances {
			ids = append(ids, g.providerID(instance))
		}
	}
	slices.Sort(ids)
	return ids
}

// Network is a copy of a network, or nil.
func (s *Simulator) Network(project, name string) *compute.Network {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.project(project).networkView("projects/" + project + "/global/networks/" + name)
}

// Subnetwork is a copy of a subnet, or nil.
func (s *Simulator) Subnetwork(project, region, name string) *compute.Subnetwork {
	s.mu.Lock()
	defer s.mu.Unlock()
	return copyOf(s.project(project).subnetworks[subnetworkPath(project, region, name)])
}

// Router is a copy of a router, or nil.
func (s *Simulator) Router(project, region, name string) *compute.Router {
	s.mu.Lock()
	defer s.mu.Unlock()
	return copyOf(s.project(project).routers["projects/"+project+"/regions/"+region+"/routers/"+name])
}

// copyOf copies a Compute resource deeply.
func copyOf[T any](resource *T) *T {
	var result *T
	data, err := json.Marshal(resource)
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	if err != nil {
		panic(err) // Resources are decoded from JSON in the first place.
	}
	return result
}

// Idle is whether no operation is running in a project.
func (s *Simulator) Idle(project string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.project(project)
	for _, c := range p.clusters {
		if len(c.running) > 0 {
			return false
		}
	}
	for _, op := range p.computeOperations {
		if op.running() {
			return false
		}
	}
	return true
}

// Edit changes a cluster at once and unchecked, as only GKE itself could.
func (s *Simulator) Edit(path string, edit func(*pb.Cluster)) error {
	_, err := withCluster(s, path, func(c *cluster) (*pb.Cluster, error) {
		edit(c.state)
		s.settle(c)
		return c.state, nil
	})
	return err
}

// AutoUpgrade starts GKE's own upgrade of a control plane, and of the pools that allow it, to a
// full version, which need not be on offer.
func (s *Simulator) AutoUpgrade(path, target string) error {
	if _, err := version.ParseSemantic(target); err != nil {
		return err
	}
	_, err := withCluster(s, path, func(c *cluster) (*pb.Operation, error) {
		return s.begin(context.Background(), c, change{kind: pb.Operation_UPGRADE_MASTER, succeed: func() {
			c.state.CurrentMasterVersion = target
			for _, pool := range c.state.GetNodePools() {
				if pool.GetManagement().GetAutoUpgrade() {
					pool.Version = target
					c.recreateInstances(pool.GetName())
				}
			}
		}})
	})
	return err
}

// Repair starts GKE's own repair of a cluster, which is in every other operation's way until finish.
func (s *Simulator) Repair(path string) (finish func(), err error) {
	ctx, finish := context.WithCancel(context.Background())
	hold := &activeFault{Fault: Fault{Effect: Hold}, removed: ctx.Done()}
	_, err = withCluster(s, path, func(c *cluster) (*pb.Operation, error) {
		return s.begin(withFault(ctx, hold), c, change{kind: pb.Operation_REPAIR_CLUSTER, succeed: func() {}})
	})
	return finish, err
}

// Autoscale resizes a pool as the cluster autoscaler does: through Compute Engine, with no GKE
// operation and no trace in the pool.
func (s *Simulator) Autoscale(poolPath string, nodesPerZone int32) error {
	_, err := withPool(s, poolPath, func(c *cluster, pool *pb.NodePool) (*pb.NodePool, error) {
		if err := checkSize(nodesPerZone); err != nil {
			return nil, err
		}
		c.resize(pool.GetName(), nodesPerZone)
		s.settle(c)
		return pool, nil
	})
	return err
}

// RotateCA gives a cluster a new certificate authority and a new address, as a credential rotation does.
func (s *Simulator) RotateCA(path string) error {
	_, err := withCluster(s, path, func(c *cluster) (*pb.Cluster, error) {
		c.closeEndpoint()
		if err := s.openEndpoint(c); err != nil {
			return nil, err
		}
		s.settle(c)
		return c.state, nil
	})
	return err
}
