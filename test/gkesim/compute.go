package gkesim

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"google.golang.org/api/compute/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const (
	computeRoot = "https://www.googleapis.com/compute/v1/"
	// maxWait is how long operations.wait blocks.
	maxWait = 2 * time.Minute
)

var computeRead = regexp.MustCompile(`\.(get|wait|list|aggregatedList)`)

// computeRequest is a call to Compute Engine. Its handler runs with the simulator's lock held.
type computeRequest struct {
	*http.Request

	sim     *Simulator
	project *project
	fault   *activeFault
	body    json.RawMessage
	// path is that of the resource or collection, without any custom method.
	path string
}

func (s *Simulator) routeCompute(mux *http.ServeMux) {
	const (
		global = "/projects/{project}/global"
		region = "/projects/{project}/regions/{region}"
		zone   = "/projects/{project}/zones/{zone}"
	)
	route := func(pattern, method string, handler func(*computeRequest) (any, error)) {
		mux.HandleFunc(pattern, s.computeHandler(method, handler))
	}
	route("GET "+region, "regions.get", getRegion)
	route("GET /projects/{project}/zones", "zones.list", listZones)

	route("GET "+global+"/operations/{name}", "globalOperations.get", getComputeOperation)
	route("GET "+region+"/operations/{name}", "regionOperations.get", getComputeOperation)
	route("POST "+global+"/operations/{name}/wait", "globalOperations.wait", waitComputeOperation)
	route("POST "+region+"/operations/{name}/wait", "regionOperations.wait", waitComputeOperation)
	route("GET /projects/{project}/aggregated/operations", "globalOperations.aggregatedList", aggregateOperations)

	route("POST "+global+"/networks", "networks.insert", insertNetwork)
	route("GET "+global+"/networks/{name}", "networks.get", getNetwork)
	route("PATCH "+global+"/networks/{name}", "networks.patch", patchNetwork)
	route("DELETE "+global+"/networks/{name}", "networks.delete", deleteNetwork)

	route("POST "+region+"/subnetworks", "subnetworks.insert", insertSubnetwork)
	route("GET "+region+"/subnetworks/{name}", "subnetworks.get", getSubnetwork)
	route("PATCH "+region+"/subnetworks/{name}", "subnetworks.patch", patchSubnetwork)
	route("DELETE "+region+"/subnetworks/{name}", "subnetworks.delete", deleteSubnetwork)
	route("POST "+region+"/subnetworks/{name}/expandIpCidrRange", "subnetworks.expandIpCidrRange", expandSubnetwork)
	route("POST "+region+"/subnetworks/{name}/setPrivateIpGoogleAccess",
		"subnetworks.setPrivateIpGoogleAccess", setPrivateGoogleAccess)

	route("POST "+region+"/routers", "routers.insert", insertRouter)
	route("GET "+region+"/routers/{name}", "routers.get", getRouter)
	route("PATCH "+region+"/routers/{name}", "routers.patch", patchRouter)
	route("DELETE "+region+"/routers/{name}", "routers.delete", deleteRouter)

	route("GET "+zone+"/instanceGroupManagers/{name}", "instanceGroupManagers.get", getGroup)
	route("POST "+zone+"/instanceGroupManagers/{name}/listManagedInstances",
		"instanceGroupManagers.listManagedInstances", listManagedInstances)
	route("GET /projects/{project}/aggregated/instances", "instances.aggregatedList", aggregateInstances)

	route("/projects/", "unknown", func(r *computeRequest) (any, error) {
		return nil, status.Errorf(codes.Unimplemented, "The simulator does not model %s %s.", r.Method, r.path)
	})
}

func (s *Simulator) computeHandler(method string, handler func(*computeRequest) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		request := &computeRequest{Request: r, sim: s, path: strings.TrimPrefix(r.URL.Path, "/")}
		if r.Method == http.MethodPost && r.PathValue("name") != "" {
			request.path = path.Dir(request.path)
		}
		// Most calls have no body, and a handler that needs one finds out when it decodes it.
		_ = json.NewDecoder(r.Body).Decode(&request.body)

		call := Call{
			Method:    method,
			Resource:  request.path,
			Principal: s.accounts.authenticate(r.Header.Get("Authorization")),
			Write:     !computeRead.MatchString(method),
		}
		s.answerREST(w, r, call, func(ctx context.Context) (any, error) {
			s.mu.Lock()
			defer s.mu.Unlock()
			request.project, request.fault = s.owner(request.path), faultOf(ctx)
			if region := r.PathValue("region"); region != "" {
				if !isRegion(region) {
					return nil, notFound("projects/" + request.project.id + "/regions/" + region)
				}
				request.project.addAutoSubnetworks(region)
			}
			reply, err := handler(request)
			if err != nil {
				return nil, err
			}
			// The reply points into the state, so it is encoded before the lock is released.
			data, err := json.Marshal(reply)
			return json.RawMessage(data), err
		})
	}
}

func (r *computeRequest) decode(into any) error {
	if err := json.Unmarshal(r.body, into); err != nil {
		return invalid("Invalid JSON payload received: %v", err)
	}
	return nil
}

// regionLink is the URL of the request's region, or empty.
func (r *computeRequest) regionLink() string {
	if region := r.PathValue("region"); region != "" {
		return computeRoot + "projects/" + r.project.id + "/regions/" + region
	}
	return ""
}

// lookUp finds the resource that a request names.
func lookUp[T any](r *computeRequest, resources map[string]*T) (*T, error) {
	resource, ok := resources[r.path]
	if !ok {
		return nil, notFound(r.path)
	}
	return resource, nil
}

func getRegion(r *computeRequest) (any, error) {
	region := &compute.Region{Kind: "compute#region", Name: r.PathValue("region"), SelfLink: r.regionLink(), Status: "UP"}
	for _, zone := range zonesOf(region.Name) {
		region.Zones = append(region.Zones, computeRoot+"projects/"+r.project.id+"/zones/"+zone)
	}
	return region, nil
}

var (
	regionFilter     = regexp.MustCompile(`[a-z]+-[a-z]+\d+`)
	unfinishedFilter = regexp.MustCompile(`^status *!= *"?DONE"?$`)
)

// listZones needs a filter that names a region, because every region exists.
func listZones(r *computeRequest) (any, error) {
	mentioned := regionFilter.FindAllString(r.URL.Query().Get("filter"), -1)
	if len(mentioned) == 0 {
		return nil, status.Error(codes.Unimplemented, "The simulator lists zones only with a filter on their region.")
	}
	region, root := mentioned[len(mentioned)-1], computeRoot+"projects/"+r.project.id
	names := slices.Sorted(slices.Values(zonesOf(region)))
	zones := make([]*compute.Zone, len(names))
	for i, name := range names {
		zones[i] = &compute.Zone{
			Kind: "compute#zone", Name: name, Status: "UP",
			Region: root + "/regions/" + region, SelfLink: root + "/zones/" + name,
		}
	}
	return &compute.ZoneList{Items: zones}, nil
}

type computeOperation struct {
	state  *compute.Operation
	target string
	done   chan struct{}
}

func (op *computeOperation) running() bool { return op.state.EndTime == "" }

// checkReady refuses to touch resources that an operation is still working on.
func (p *project) checkReady(paths ...string) error {
	for _, op := range p.computeOperations {
		if op.running() && slices.Contains(paths, op.target) {
			return refuse(codes.FailedPrecondition, "resourceNotReady", "The resource '%s' is not ready", op.target)
		}
	}
	return nil
}

// begin starts an operation on the resource at target. At its end it runs succeed, or else abort if a
// fault makes it fail. Either may be nil.
func (r *computeRequest) begin(kind, target string, succeed, abort func()) (any, error) {
	if err := r.project.checkReady(target); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("operation-%d-%s", time.Now().UnixMilli(), randomHex(13))
	self := path.Dir(path.Dir(target)) + "/operations/" + name
	op := &computeOperation{target: target, done: make(chan struct{}), state: &compute.Operation{
		Kind:          "compute#operation",
		Id:            numericID(name),
		Name:          name,
		OperationType: kind,
		Status:        running,
		Region:        r.regionLink(),
		SelfLink:      computeRoot + self,
		TargetLink:    computeRoot + target,
		TargetId:      numericID(target),
		User:          r.sim.accounts.authenticate(r.Header.Get("Authorization")),
		InsertTime:    timestamp(),
		StartTime:     timestamp(),
	}}
	r.project.computeOperations[self] = op

	r.sim.later(r.fault, func() {
		defer close(op.done)
		op.state.Status, op.state.Progress, op.state.EndTime = "DONE", 100, timestamp()
		finish := succeed
		switch {
		case r.fault.is(FailOperation):
			finish = abort
			failure := status.Convert(r.fault.Err)
			op.state.HttpErrorStatusCode = int64(restCodes[failure.Code()].status)
			op.state.Error = &compute.OperationError{Errors: []*compute.OperationErrorErrors{
				{Code: strings.ToUpper(failure.Code().String()), Message: failure.Message()},
			}}
		case r.fault.is(Ignore):
			finish = nil
		}
		if finish != nil {
			finish()
		}
	})
	return op.state, nil
}

func getComputeOperation(r *computeRequest) (any, error) {
	op, err := lookUp(r, r.project.computeOperations)
	if err != nil {
		return nil, err
	}
	return op.state, nil
}

func aggregateOperations(r *computeRequest) (any, error) {
	filter := r.URL.Query().Get("filter")
	if filter != "" && !unfinishedFilter.MatchString(filter) {
		return nil, unmodelled("filter " + filter)
	}
	finished := func(op *computeOperation) bool { return filter != "" && !op.running() }
	operations, next := page(r.Request, slices.DeleteFunc(inOrder(r.project.computeOperations), finished))
	byScope := map[string]compute.OperationsScopedList{}
	for _, op := range operations {
		scope := strings.TrimPrefix(path.Dir(path.Dir(op.target)), "projects/"+r.project.id+"/")
		byScope[scope] = compute.OperationsScopedList{Operations: append(byScope[scope].Operations, op.state)}
	}
	return &compute.OperationAggregatedList{Items: byScope, NextPageToken: next}, nil
}

func waitComputeOperation(r *computeRequest) (any, error) {
	op, err := lookUp(r, r.project.computeOperations)
	if err != nil {
		return nil, err
	}
	r.sim.mu.Unlock()
	defer r.sim.mu.Lock()
	select {
	case <-op.done:
	case <-r.Context().Done():
	case <-time.After(maxWait):
	}
	return op.state, nil
}

func fingerprint() string { return base64.StdEncoding.EncodeToString([]byte(randomHex(8))) }
