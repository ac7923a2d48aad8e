package gkesim

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Effect is what a Fault does to a call.
type Effect int

const (
	// Reject answers with the error, and changes nothing.
	Reject Effect = iota
	// LoseReply carries the call out, then answers with the error.
	LoseReply
	// FailOperation starts an operation that ends with the error. A cluster or pool that it was
	// creating stays behind, in state ERROR.
	FailOperation
	// Ignore starts an update that succeeds and changes nothing.
	Ignore
	// Hold starts an operation that runs until the fault is removed.
	Hold
	// Stall does not answer until the fault is removed or the caller gives up.
	Stall
)

// Errors with which operations fail in Google Cloud. GKE gives each a condition code of its own.
var (
	ErrStockout = status.Error(codes.ResourceExhausted,
		"[GCE_STOCKOUT]: The zone does not have enough resources available to fulfill the request.")
	ErrQuota = status.Error(codes.ResourceExhausted,
		"[GCE_QUOTA_EXCEEDED]: Quota 'CPUS' exceeded.")
)

// Fault makes some calls go wrong.
type Fault struct {
	// Project and Method select calls, as does Resource, which is any part of the resource's name.
	// An empty one selects all.
	Project, Method, Resource string
	// Times is the number of calls to affect. Zero means all, until the fault is removed.
	Times  int
	Effect Effect
	// Err is a gRPC status error. The default is UNAVAILABLE.
	Err error
}

type activeFault struct {
	Fault

	hits    int
	removed <-chan struct{}
}

// Inject adds a fault. Of several that select a call, the oldest applies.
func (s *Simulator) Inject(fault Fault) (remove func()) {
	if fault.Err == nil {
		fault.Err = status.Error(codes.Unavailable, "The service is currently unavailable.")
	}
	removed := make(chan struct{})
	active := &activeFault{Fault: fault, removed: removed}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, active)
	return sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.faults = slices.DeleteFunc(s.faults, func(f *activeFault) bool { return f == active })
		close(removed)
	})
}

func (s *Simulator) takeFault(call *Call) *activeFault {
	for _, f := range s.faults {
		if f.selects(call) {
			f.hits++
			return f
		}
	}
	return nil
}

func (f *activeFault) selects(call *Call) bool {
	needsWrite := f.is(FailOperation) || f.is(Ignore) || f.is(Hold)
	return (f.Times == 0 || f.hits < f.Times) &&
		(call.Write || !needsWrite) &&
		(f.Project == "" || f.Project == call.Project) &&
		(f.Method == "" || f.Method == call.Method) &&
		strings.Contains(call.Resource, f.Resource)
}

// is may be called on nil, which is no fault.
func (f *activeFault) is(effect Effect) bool { return f != nil && f.Effect == effect }

type faultKey struct{}

func withFault(ctx context.Context, fault *activeFault) context.Context {
	return context.WithValue(ctx, faultKey{}, fault)
}

func faultOf(ctx context.Context) *activeFault {
	fault, _ := ctx.Value(faultKey{}).(*activeFault)
	return fault
}

// later runs finish, with the lock held, when an operation that starts now has run its course.
func (s *Simulator) later(fault *activeFault, finish func()) {
	select {
	case <-s.closed:
		return
	default:
	}
	s.background.Go(func() {
		select {
		case <-time.After(s.options.OperationTime):
		case <-s.closed:
			return
		}
		if fault.is(Hold) {
			select {
			case <-fault.removed:
			case <-s.closed:
				return
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		finish()
	})
}
