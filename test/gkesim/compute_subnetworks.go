package gkesim

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"google.golang.org/api/compute/v1"
	"google.golang.org/grpc/codes"
)

const privatePurpose = "PRIVATE"

func subnetworkPath(project, region, name string) string {
	return "projects/" + project + "/regions/" + region + "/subnetworks/" + name
}

// addAutoSubnetworks gives auto-mode networks their subnet in a region, once the region is mentioned.
func (p *project) addAutoSubnetworks(region string) {
	for _, network := range p.networks {
		if _, exists := p.subnetworks[subnetworkPath(p.id, region, network.Name)]; network.AutoCreateSubnetworks && !exists {
			block := fmt.Sprintf("10.%d.0.0/20", 128+numericID(region)%64*2)
			p.addSubnetwork(region, network, &compute.Subnetwork{Name: network.Name, IpCidrRange: block})
		}
	}
}

func isAutoSubnetwork(network *compute.Network, subnet *compute.Subnetwork) bool {
	return network.AutoCreateSubnetworks && subnet.Name == network.Name
}

func (p *project) addSubnetwork(region string, network *compute.Network, subnet *compute.Subnetwork) {
	path := subnetworkPath(p.id, region, subnet.Name)
	subnet.Kind, subnet.Id, subnet.CreationTimestamp = "compute#subnetwork", numericID(path), timestamp()
	subnet.SelfLink, subnet.Network = computeRoot+path, network.SelfLink
	subnet.Region = computeRoot + "projects/" + p.id + "/regions/" + region
	subnet.GatewayAddress = netip.MustParsePrefix(subnet.IpCidrRange).Addr().Next().String()
	subnet.Purpose = cmp.Or(subnet.Purpose, privatePurpose)
	if subnet.Purpose == "PRIVATE_RFC_1918" {
		subnet.Purpose = privatePurpose
	}
	subnet.StackType = cmp.Or(subnet.StackType, "IPV4_ONLY")
	subnet.PrivateIpv6GoogleAccess = "DISABLE_GOOGLE_ACCESS"
	subnet.Fingerprint = fingerprint()
	setFlowLogs(subnet, subnet.EnableFlowLogs || subnet.LogConfig != nil && subnet.LogConfig.Enable)
	p.subnetworks[path] = subnet
}

// setFlowLogs keeps the old and the new field in step.
func setFlowLogs(subnet *compute.Subnetwork, enabled bool) {
	subnet.LogConfig = cmp.Or(subnet.LogConfig, &compute.SubnetworkLogConfig{})
	subnet.EnableFlowLogs, subnet.LogConfig.Enable = enabled, enabled
}

func blocksOf(subnet *compute.Subnetwork) []string {
	blocks := make([]string, 0, 1+len(subnet.SecondaryIpRanges))
	for _, r := range subnet.SecondaryIpRanges {
		blocks = append(blocks, r.IpCidrRange)
	}
	return append(blocks, subnet.IpCidrRange)
}

// checkBlocks checks the address ranges that a subnet has gained against all others in its network.
func (p *project) checkBlocks(network string, subnet *compute.Subnetwork, had []string) error {
	taken := slices.DeleteFunc(blocksOf(subnet), func(block string) bool { return !slices.Contains(had, block) })
	for _, other := range p.subnetworks {
		if other.Network == network && other.SelfLink != subnet.SelfLink {
			taken = append(taken, blocksOf(other)...)
		}
	}
	for _, block := range blocksOf(subnet) {
		if slices.Contains(had, block) {
			continue
		}
		prefix, err := netip.ParsePrefix(block)
		if err != nil || prefix != prefix.Masked() {
			return invalid("Invalid value for field 'resource.ipCidrRange': '%s'. Must be a CIDR address range.", block)
		}
		for _, other := range taken {
			if prefix.Overlaps(netip.MustParsePrefix(other)) {
				return invalid("Invalid IPCidrRange: %s conflicts with the existing range %s.", block, other)
			}
		}
		taken = append(taken, block)
	}
	return nil
}

func getSubnetwork(r *computeRequest) (any, error) { return lookUp(r, r.project.subnetworks) }

func insertSubnetwork(r *computeRequest) (any, error) {
	subnet := &compute.Subnetwork{}
	if err := r.decode(subnet); err != nil {
		return nil, err
	}
	path, err := checkNew(r, r.project.subnetworks, subnet.Name)
	if err != nil {
		return nil, err
	}
	network, err := r.readyNetwork(subnet.Network)
	if err == nil {
		err = r.project.checkBlocks(network.SelfLink, subnet, nil)
	}
	if err != nil {
		return nil, err
	}
	if subnet.Params != nil {
		r.project.bindAtCreation(path, subnet.Params.ResourceManagerTags)
		subnet.Params = nil
	}
	r.project.addSubnetwork(r.PathValue("region"), network, subnet)
	return r.begin("insert", path, nil, func() { delete(r.project.subnetworks, path) })
}

// updateSubnetwork starts an operation that edits a subnet, after trying the edit on a copy.
func updateSubnetwork(r *computeRequest, kind string, edit func(*compute.Subnetwork) error) (any, error) {
	subnet, err := lookUp(r, r.project.subnetworks)
	if err != nil {
		return nil, err
	}
	next := copyOf(subnet)
	if err := edit(next); err != nil {
		return nil, err
	}
	if err := r.project.checkBlocks(subnet.Network, next, blocksOf(subnet)); err != nil {
		return nil, err
	}
	op, err := r.begin(kind, r.path, func() { *subnet = *next }, nil)
	if err == nil {
		// Also a write that comes to nothing changes the fingerprint.
		subnet.Fingerprint, next.Fingerprint = fingerprint(), fingerprint()
	}
	return op, err
}

func patchSubnetwork(r *computeRequest) (any, error) {
	return updateSubnetwork(r, "patch", func(subnet *compute.Subnetwork) error {
		var given compute.Subnetwork
		next, err := patched(r, subnet)
		switch err = cmp.Or(err, r.decode(&given)); {
		case err != nil:
			return err
		case given.Fingerprint != subnet.Fingerprint:
			return refuse(codes.Aborted, "conditionNotMet", "Supplied fingerprint does not match current metadata fingerprint.")
		case next.IpCidrRange != subnet.IpCidrRange:
			return immutable("ipCidrRange")
		case next.Description != subnet.Description:
			return immutable("description")
		}
		if err := r.checkRangesKept(subnet, next); err != nil {
			return err
		}
		flowLogs := next.EnableFlowLogs
		if given.LogConfig != nil {
			flowLogs = next.LogConfig.Enable
		}
		setFlowLogs(next, flowLogs)
		*subnet = *next
		return nil
	})
}

// checkRangesKept refuses to change a secondary range, or to remove one that a cluster uses.
func (r *computeRequest) checkRangesKept(subnet, next *compute.Subnetwork) error {
	for _, old := range subnet.SecondaryIpRanges {
		block, err := addressRange(next, old.RangeName, "")
		if err == nil && block != old.IpCidrRange {
			return invalid("Existing secondary range cannot be modified: %s.", old.RangeName)
		}
		for _, c := range r.sim.clustersIn(r.path) {
			policy := c.state.GetIpAllocationPolicy()
			used := []string{policy.GetClusterSecondaryRangeName(), policy.GetServicesSecondaryRangeName()}
			if err != nil && slices.Contains(used, old.RangeName) {
				return inUse(r.path+"/"+old.RangeName, c.path())
			}
		}
	}
	return nil
}

func setPrivateGoogleAccess(r *computeRequest) (any, error) {
	return updateSubnetwork(r, "setPrivateIpGoogleAccess", func(subnet *compute.Subnetwork) error {
		var request compute.SubnetworksSetPrivateIpGoogleAccessRequest
		err := r.decode(&request)
		subnet.PrivateIpGoogleAccess = request.PrivateIpGoogleAccess
		return err
	})
}

func expandSubnetwork(r *computeRequest) (any, error) {
	return updateSubnetwork(r, "expandIpCidrRange", func(subnet *compute.Subnetwork) error {
		var request compute.SubnetworksExpandIpCidrRangeRequest
		if err := r.decode(&request); err != nil {
			return err
		}
		old := netip.MustParsePrefix(subnet.IpCidrRange)
		wider, err := netip.ParsePrefix(request.IpCidrRange)
		if err != nil || wider.Bits() >= old.Bits() || !wider.Contains(old.Addr()) {
			return invalid("The new range '%s' must be a superset of '%s'.", request.IpCidrRange, old)
		}
		subnet.IpCidrRange = request.IpCidrRange
		return nil
	})
}

func deleteSubnetwork(r *computeRequest) (any, error) {
	subnet, err := lookUp(r, r.project.subnetworks)
	if err != nil {
		return nil, err
	}
	if isAutoSubnetwork(r.project.networks[qualify(subnet.Network, "")], subnet) {
		return nil, invalid("Cannot delete auto subnetwork from an auto subnet mode network.")
	}
	if users := r.sim.clustersIn(r.path); len(users) > 0 {
		return nil, inUse(r.path, users[0].path())
	}
	return r.begin("delete", r.path, func() { delete(r.project.subnetworks, r.path) }, nil)
}
