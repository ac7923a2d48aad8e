//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/util/uuid"
)

const (
	containerRoot = "https://container.googleapis.com/v1/"
	// maxOperations is how many operations one cluster may have running, each on a different pool.
	maxOperations = 5
)

// change is what an operation does. Its functions run with the simulator's lock held.
type change struct {
	kind pb.Operation_Type
	// pool is the pool that it acts on, or empty for the whole cluster.
	pool string
	// start, if set, runs once the operation is accepted.
	start func()
	// succeed runs at its end.
	succeed func()
	// abort, if set, runs instead when it fails, with the cause, or is ignored, with nil.
	abort func(cause *pb.StatusCondition)
}

type operation struct {
	state *pb.Operation
	pool  string
}

// begin starts an operation on a cluster, unless another is in its way.
func (s *Simulator) begin(ctx context.Context, c *cluster, ch change) (*pb.Operation, error) {
	if err := c.busy(ch.pool); err != nil {
		return nil, err
	}
	location := c.state.GetLocation()
	name := fmt.Sprintf("operation-%d-%s", time.Now().UnixMilli(), uuid.NewUUID())
	scope := containerRoot + "projects/" + c.project.number + "/" + scopeOf(location)
	op := &operation{pool: ch.pool, state: &pb.Operation{
		Name:          name,
		Zone:          location,
		OperationType: ch.kind,
		Status:        pb.Operation_RUNNING,
		SelfLink:      scope + "/operations/" + name,
		TargetLink:    scope + "/clusters/" + c.state.GetName(),
		StartTime:     timestamp(),
	}}
	if ch.pool != "" {
		op.state.TargetLink += "/nodePools/" + ch.pool
	}
	c.running = append(c.running, op)
	c.project.operations = append(c.project.operations, op)
	if ch.start != nil {
		ch.start()
	}
	s.settle(c)

	fault := faultOf(ctx)
	s.later(fault, func() {
		op.finish(ch, fault)
		c.running = slices.DeleteFunc(c.running, func(o *operation) bool { return o == op })
		s.settle(c)
	})

	reply := proto.CloneOf(op.state)
	if ch.pool != "" {
		reply.Status = pb.Operation_PENDING
	}
	return reply, nil
}

func (op *operation) finish(ch change, fault *activeFault) {
	op.state.Status, op.state.EndTime = pb.Operation_DONE, timestamp()
	creates := ch.kind == pb.Operation_CREATE_CLUSTER || ch.kind == pb.Operation_CREATE_NODE_POOL

	var cause *pb.StatusCondition
	switch {
	case fault.is(FailOperation):
		failure := status.Convert(fault.Err)
		cause = conditionOf(failure)
		op.state.Error, op.state.StatusMessage = failure.Proto(), failure.Message()
		if ch.pool == "" {
			op.state.ClusterConditions = []*pb.StatusCondition{cause}
		} else {
			op.state.NodepoolConditions = []*pb.StatusCondition{cause}
		}
	case creates || !fault.is(Ignore):
		ch.succeed()
		return
	}
	if ch.abort != nil {
		ch.abort(cause)
	}
}

func conditionOf(failure *status.Status) *pb.StatusCondition {
	condition := &pb.StatusCondition{Message: failure.Message(), CanonicalCode: code.Code(failure.Proto().GetCode())}
	for name, value := range pb.StatusCondition_Code_value {
		if strings.HasPrefix(failure.Message(), "["+name+"]") {
			condition.Code = pb.StatusCondition_Code(value)
		}
	}
	return condition
}

// busy refuses an operation on a pool, or on the whole cluster, that conflicts with a running one.
func (c *cluster) busy(pool string) error {
	for _, op := range c.running {
		if pool != "" && op.pool != "" && op.pool != pool {
			continue
		}
		refusal, err := status.Newf(codes.FailedPrecondition,
			"Cluster is running incompatible operation %s.", op.state.GetName(),
		).WithDetails(&errdetails.ErrorInfo{Reason: "CLUSTER_ALREADY_HAS_OPERATION", Domain: "container.googleapis.com"})
		if err != nil {
			return err
		}
		return refusal.Err()
	}
	if len(c.running) >= maxOperations {
		return status.Errorf(codes.ResourceExhausted,
			"Too many operations are currently executing on the cluster: the limit is %d.", maxOperations)
	}
	return nil
}

func (g *container) GetOperation(_ context.Context, req *pb.GetOperationRequest) (*pb.Operation, error) {
	name, err := parseName(req.GetName())
	if err != nil {
		return nil, err
	}
	g.sim.mu.Lock()
	defer g.sim.mu.Unlock()
	for _, op := range slices.Backward(g.sim.project(name.project).operations) {
		if op.state.GetName() == name.operation && op.state.GetZone() == name.location {
			return proto.CloneOf(op.state), nil
		}
	}
	return nil, status.Errorf(codes.NotFound, "Not found: %s.", req.GetName())
}

func (g *container) ListOperations(
	_ context.Context, req *pb.ListOperationsRequest,
) (*pb.ListOperationsResponse, error) {
	parent, err := parseName(req.GetParent())
	if err != nil {
		return nil, err
	}
	g.sim.mu.Lock()
	defer g.sim.mu.Unlock()
	list := &pb.ListOperationsResponse{}
	for _, op := range g.sim.project(parent.project).operations {
		if parent.covers(op.state.GetZone()) {
			list.Operations = append(list.Operations, proto.CloneOf(op.state))
		}
	}
	return list, nil
}
