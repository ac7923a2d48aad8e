package gkesim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"google.golang.org/api/compute/v1"
	"google.golang.org/grpc/codes"
)

var computeNamePattern = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`)

// checkNew checks the name of a resource that is about to be inserted, and returns its path.
func checkNew[T any](r *computeRequest, resources map[string]*T, name string) (string, error) {
	if !computeNamePattern.MatchString(name) {
		return "", invalid("Invalid value for field 'resource.name': '%s'. Must match '%s'", name, computeNamePattern)
	}
	path := r.path + "/" + name
	if _, exists := resources[path]; exists {
		return "", refuse(codes.AlreadyExists, "alreadyExists", "The resource '%s' already exists", path)
	}
	return path, nil
}

// patched is a copy of a resource with a request's body merged in: objects merge, lists are replaced.
func patched[T any](r *computeRequest, resource *T) (*T, error) {
	current, err := json.Marshal(resource)
	if err != nil {
		return nil, err
	}
	merged, err := jsonpatch.MergePatch(current, r.body)
	if err != nil {
		return nil, invalid("Invalid JSON payload received: %v", err)
	}
	result := new(T)
	return result, json.Unmarshal(merged, result)
}

func inUse(path, user string) error {
	return refuse(codes.FailedPrecondition, "resourceInUseByAnotherResource",
		"The resource '%s' is already being used by '%s'", path, user)
}

func immutable(field string) error {
	return invalid("Invalid value for field 'resource.%s': it cannot be changed by this method.", field)
}

func (p *project) addNetwork(network *compute.Network) {
	path := "projects/" + p.id + "/global/networks/" + network.Name
	network.Kind, network.Id, network.CreationTimestamp = "compute#network", numericID(path), timestamp()
	network.SelfLink = computeRoot + path
	network.SelfLinkWithId = fmt.Sprintf("%sprojects/%s/global/networks/%d", computeRoot, p.id, network.Id)
	network.NetworkFirewallPolicyEnforcementOrder = "AFTER_CLASSIC_FIREWALL"
	network.RoutingConfig = cmp.Or(network.RoutingConfig, &compute.NetworkRoutingConfig{RoutingMode: "REGIONAL"})
	network.RoutingConfig.BgpBestPathSelectionMode = "LEGACY"
	p.networks[path] = network
}

// networkView is a copy of a network with its subnets listed, or nil.
func (p *project) networkView(path string) *compute.Network {
	view := copyOf(p.networks[path])
	if view == nil {
		return nil
	}
	view.ForceSendFields = []string{"AutoCreateSubnetworks"}
	for _, subnet := range p.subnetworks {
		if subnet.Network == view.SelfLink {
			view.Subnetworks = append(view.Subnetworks, subnet.SelfLink)
		}
	}
	slices.Sort(view.Subnetworks)
	return view
}

// readyNetwork finds the network that a new subnet or router refers to.
func (r *computeRequest) readyNetwork(reference string) (*compute.Network, error) {
	path := qualify(reference, "projects/"+r.project.id+"/global/networks/")
	network, ok := r.project.networks[path]
	if !ok {
		return nil, notFound(path)
	}
	return network, r.project.checkReady(path)
}

func getNetwork(r *computeRequest) (any, error) {
	_, err := lookUp(r, r.project.networks)
	return r.project.networkView(r.path), err
}

func insertNetwork(r *computeRequest) (any, error) {
	var (
		network compute.Network
		mode    struct {
			Auto *bool `json:"autoCreateSubnetworks"`
		}
	)
	if err := cmp.Or(r.decode(&network), r.decode(&mode)); err != nil {
		return nil, err
	}
	// Google's Go client drops a false unless it is forced to send it.
	if mode.Auto == nil {
		return nil, invalid("Creation of legacy mode networks is deprecated: set autoCreateSubnetworks.")
	}
	path, err := checkNew(r, r.project.networks, network.Name)
	if err = cmp.Or(err, checkMTU(network.Mtu)); err != nil {
		return nil, err
	}
	if network.Params != nil {
		r.project.bindAtCreation(path, network.Params.ResourceManagerTags)
		network.Params = nil
	}
	r.project.addNetwork(&network)
	return r.begin("insert", path, nil, func() { r.project.removeNetwork(path) })
}

func checkMTU(mtu int64) error {
	if mtu != 0 && (mtu < 1300 || mtu > 8896) {
		return invalid("Invalid value for field 'resource.mtu': '%d'. Must be between 1300 and 8896.", mtu)
	}
	return nil
}

func patchNetwork(r *computeRequest) (any, error) {
	network, err := lookUp(r, r.project.networks)
	if err != nil {
		return nil, err
	}
	next, err := patched(r, network)
	switch {
	case err != nil:
		return nil, err
	case next.Description != network.Description:
		return nil, immutable("description")
	case next.AutoCreateSubnetworks != network.AutoCreateSubnetworks:
		return nil, immutable("autoCreateSubnetworks")
	case checkMTU(next.Mtu) != nil:
		return nil, checkMTU(next.Mtu)
	}
	if users := r.sim.clustersIn(r.path); next.Mtu != network.Mtu && len(users) > 0 {
		return nil, inUse(r.path, users[0].path())
	}
	return r.begin("patch", r.path, func() { *network = *next }, nil)
}

func deleteNetwork(r *computeRequest) (any, error) {
	network, err := lookUp(r, r.project.networks)
	if err != nil {
		return nil, err
	}
	if users := r.sim.clustersIn(r.path); len(users) > 0 {
		return nil, inUse(r.path, users[0].path())
	}
	for path, router := range r.project.routers {
		if router.Network == network.SelfLink {
			return nil, inUse(r.path, path)
		}
	}
	for path, subnet := range r.project.subnetworks {
		if subnet.Network == network.SelfLink && !isAutoSubnetwork(network, subnet) {
			return nil, inUse(r.path, path)
		}
	}
	return r.begin("delete", r.path, func() { r.project.removeNetwork(r.path) }, nil)
}

func (p *project) removeNetwork(path string) {
	delete(p.networks, path)
	maps.DeleteFunc(p.subnetworks, func(_ string, s *compute.Subnetwork) bool { return s.Network == computeRoot+path })
}

func getRouter(r *computeRequest) (any, error) { return lookUp(r, r.project.routers) }

func insertRouter(r *computeRequest) (any, error) {
	router := &compute.Router{}
	if err := r.decode(router); err != nil {
		return nil, err
	}
	path, err := checkNew(r, r.project.routers, router.Name)
	if err = cmp.Or(err, completeNATs(router)); err != nil {
		return nil, err
	}
	network, err := r.readyNetwork(router.Network)
	if err != nil {
		return nil, err
	}
	if router.Params != nil {
		r.project.bindAtCreation(path, router.Params.ResourceManagerTags)
		router.Params = nil
	}
	router.Kind, router.Id, router.CreationTimestamp = "compute#router", numericID(path), timestamp()
	router.SelfLink, router.Network, router.Region = computeRoot+path, network.SelfLink, r.regionLink()
	r.project.routers[path] = router
	return r.begin("insert", path, nil, func() { delete(r.project.routers, path) })
}

func completeNATs(router *compute.Router) error {
	for _, nat := range router.Nats {
		if !computeNamePattern.MatchString(nat.Name) || nat.NatIpAllocateOption == "" ||
			!strings.Contains(nat.SourceSubnetworkIpRangesToNat, "SUBNETWORKS") {
			return invalid("NAT '%s' needs a valid name, natIpAllocateOption and sourceSubnetworkIpRangesToNat.", nat.Name)
		}
		nat.Type, nat.EndpointTypes = "PUBLIC", []string{"ENDPOINT_TYPE_VM"}
	}
	return nil
}

func patchRouter(r *computeRequest) (any, error) {
	router, err := lookUp(r, r.project.routers)
	if err != nil {
		return nil, err
	}
	next, err := patched(r, router)
	if err == nil {
		err = completeNATs(next)
	}
	if err != nil {
		return nil, err
	}
	next.Network = router.Network
	return r.begin("patch", r.path, func() { *router = *next }, nil)
}

func deleteRouter(r *computeRequest) (any, error) {
	if _, err := lookUp(r, r.project.routers); err != nil {
		return nil, err
	}
	return r.begin("delete", r.path, func() { delete(r.project.routers, r.path) }, nil)
}
