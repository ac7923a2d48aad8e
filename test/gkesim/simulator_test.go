package gkesim_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	container "cloud.google.com/go/container/apiv1"
	pb "cloud.google.com/go/container/apiv1/containerpb"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"google.golang.org/api/compute/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/gkesim"
)

const region = "us-central1"

var (
	apiServer = operatortest.NewAPIServer()
	// sim serves every test that needs no options of its own.
	sim      *gkesim.Simulator
	projects atomic.Int32
)

func TestMain(m *testing.M) {
	operatortest.Main(m, apiServer, func() (err error) {
		sim, err = gkesim.Start(gkesim.Options{OperationTime: time.Millisecond})
		return err
	})
}

// user works in a project of its own, through Google's clients.
type user struct {
	*WithT

	t       *testing.T
	sim     *gkesim.Simulator
	project string
	gke     *container.ClusterManagerClient
	compute *compute.Service
}

func newUser(t *testing.T, sim *gkesim.Simulator) *user {
	t.Helper()
	u := &user{WithT: NewWithT(t), t: t, sim: sim, project: fmt.Sprintf("project-%d", projects.Add(1))}
	rpc, rest := sim.ClientOptions()
	var err error
	u.gke, err = container.NewClusterManagerClient(t.Context(), rpc...)
	u.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = u.gke.Close() })
	u.compute, err = compute.NewService(t.Context(), rest...)
	u.Expect(err).NotTo(HaveOccurred())
	return u
}

func startWith(t *testing.T, options gkesim.Options) *gkesim.Simulator {
	t.Helper()
	options.OperationTime = time.Millisecond
	own, err := gkesim.Start(options)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(own.Close)
	return own
}

func (u *user) parent() string { return "projects/" + u.project + "/locations/" + region }

// path is that of the cluster "main", which most tests use.
func (u *user) path() string { return u.parent() + "/clusters/main" }

func (u *user) poolPath(name string) string { return u.path() + "/nodePools/" + name }

func (u *user) cluster() *pb.Cluster { return u.sim.Cluster(u.project, region, "main") }

func (u *user) nodes(pool string) []string { return u.sim.ProviderIDs(u.project, region, "main", pool) }

func (u *user) create(cluster *pb.Cluster) (*pb.Operation, error) {
	if cluster.GetName() == "" {
		cluster.Name = "main"
	}
	return u.gke.CreateCluster(u.t.Context(), &pb.CreateClusterRequest{Parent: u.parent(), Cluster: cluster})
}

func (u *user) update(update *pb.ClusterUpdate) (*pb.Operation, error) {
	return u.gke.UpdateCluster(u.t.Context(), &pb.UpdateClusterRequest{Name: u.path(), Update: update})
}

func (u *user) createPool(pool *pb.NodePool) (*pb.Operation, error) {
	return u.gke.CreateNodePool(u.t.Context(), &pb.CreateNodePoolRequest{Parent: u.path(), NodePool: pool})
}

func (u *user) updatePool(name string, req *pb.UpdateNodePoolRequest) (*pb.Operation, error) {
	req.Name = u.poolPath(name)
	return u.gke.UpdateNodePool(u.t.Context(), req)
}

func (u *user) resize(pool string, perZone int32) (*pb.Operation, error) {
	return u.gke.SetNodePoolSize(u.t.Context(), &pb.SetNodePoolSizeRequest{Name: u.poolPath(pool), NodeCount: perZone})
}

// started expects a call to be accepted.
func (u *user) started(op *pb.Operation, err error) *pb.Operation {
	u.t.Helper()
	u.Expect(err).NotTo(HaveOccurred())
	return op
}

// finish expects a call to be accepted, and polls its operation to the end.
func (u *user) finish(op *pb.Operation, err error) *pb.Operation {
	u.t.Helper()
	request := &pb.GetOperationRequest{Name: u.parent() + "/operations/" + u.started(op, err).GetName()}
	u.Eventually(func() (pb.Operation_Status, error) {
		op, err = u.gke.GetOperation(u.t.Context(), request)
		return op.GetStatus(), err
	}).WithPolling(5 * time.Millisecond).Should(Equal(pb.Operation_DONE))
	return op
}

// withPools is a cluster with pools of one node in each zone.
func withPools(names ...string) *pb.Cluster {
	cluster := &pb.Cluster{}
	for _, name := range names {
		cluster.NodePools = append(cluster.NodePools, &pb.NodePool{Name: name, InitialNodeCount: 1})
	}
	return cluster
}

func beRefused(code codes.Code, text string) types.GomegaMatcher {
	return And(WithTransform(status.Code, Equal(code)), MatchError(ContainSubstring(text)))
}
