package gkesim

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"cloud.google.com/go/resourcemanager/apiv3/resourcemanagerpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// Call is one request to a simulated API.
type Call struct {
	Time    time.Time
	Project string
	// Method is an RPC ("GetCluster"), a Compute method ("networks.insert"), or "token".
	Method    string
	Resource  string
	Principal string
	// Write is whether the method changes anything. Issuing a token does not.
	Write bool
	Code  codes.Code
	// Request is set for gRPC calls.
	Request proto.Message `json:"-"`
}

// Calls are calls in the order in which they were answered.
type Calls []Call

// Calls lists the calls made so far to a project, or to all if it is empty.
func (s *Simulator) Calls(project string) Calls {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls.where(func(c Call) bool { return project == "" || c.Project == project })
}

// Writes keeps the calls that ask for a change.
func (calls Calls) Writes() Calls { return calls.where(func(c Call) bool { return c.Write }) }

// Failed keeps the calls that were answered with an error.
func (calls Calls) Failed() Calls {
	return calls.where(func(c Call) bool { return c.Code != codes.OK })
}

// Of keeps the calls of the given methods.
func (calls Calls) Of(methods ...string) Calls {
	return calls.where(func(c Call) bool { return slices.Contains(methods, c.Method) })
}

// Since keeps the calls made at or after t.
func (calls Calls) Since(t time.Time) Calls {
	return calls.where(func(c Call) bool { return !c.Time.Before(t) })
}

// Counts is the number of calls of each method.
func (calls Calls) Counts() map[string]int {
	counts := map[string]int{}
	for _, c := range calls {
		counts[c.Method]++
	}
	return counts
}

func (calls Calls) where(keep func(Call) bool) Calls {
	var kept Calls
	for _, c := range calls {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

var (
	readMethod     = regexp.MustCompile(`^(Get|List|Generate)`)
	projectPattern = regexp.MustCompile(`(?:projects/|@)([a-z0-9][a-z0-9-]*)`)
)

// intercept passes every gRPC call through answer.
func (s *Simulator) intercept(
	ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler,
) (any, error) {
	call := Call{Method: path.Base(info.FullMethod), Resource: resourceOf(request)}
	call.Write = !readMethod.MatchString(call.Method)
	if message, ok := request.(proto.Message); ok {
		call.Request = proto.Clone(message)
	}
	authorization := strings.Join(metadata.ValueFromIncomingContext(ctx, "authorization"), "")
	call.Principal = s.accounts.authenticate(authorization)
	return s.answer(ctx, call, func(ctx context.Context) (any, error) { return handler(ctx, request) })
}

func resourceOf(request any) string {
	switch r := request.(type) {
	case *resourcemanagerpb.CreateTagBindingRequest:
		return r.GetTagBinding().GetParent()
	case *resourcemanagerpb.DeleteTagBindingRequest:
		return strings.ReplaceAll(r.GetName(), "%2F", "/")
	case interface{ GetName() string }:
		return r.GetName()
	case interface{ GetParent() string }:
		return r.GetParent()
	}
	return ""
}

// answer is the front end of every API: it checks the caller and the quota, applies faults, runs
// the handler, and records the call.
func (s *Simulator) answer(
	ctx context.Context, call Call, handler func(context.Context) (any, error),
) (_ any, err error) {
	call.Time = time.Now()
	fault, err := s.admit(&call)
	defer func() {
		call.Code = status.Code(err)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls = append(s.calls, call)
	}()
	if err != nil {
		return nil, err
	}

	switch {
	case fault.is(Reject):
		return nil, fault.Err
	case fault.is(Stall):
		select {
		case <-fault.removed:
		case <-ctx.Done():
			return nil, status.FromContextError(ctx.Err()).Err()
		}
	}
	reply, err := handler(withFault(ctx, fault))
	if err == nil && fault.is(LoseReply) {
		return nil, fault.Err
	}
	return reply, err
}

// admit charges a call to its project, and returns the fault that it meets, if any.
func (s *Simulator) admit(call *Call) (*activeFault, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	if m := projectPattern.FindStringSubmatch(call.Resource); m != nil {
		p := s.project(m[1])
		call.Project = p.id
		if call.Time.Sub(p.quotaStart) >= time.Minute {
			p.quotaStart, p.quotaUsed = call.Time, 0
		}
		p.quotaUsed++
		if limit := s.options.RequestsPerMinute; limit > 0 && p.quotaUsed > limit {
			return nil, status.Errorf(codes.ResourceExhausted,
				"Quota exceeded for limit 'Requests per minute' for consumer 'project_number:%s'.", p.number)
		}
	}
	if call.Principal == "" {
		return nil, status.Error(codes.Unauthenticated, "Request had invalid authentication credentials.")
	}
	return s.takeFault(call), nil
}
