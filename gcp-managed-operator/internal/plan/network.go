package plan

import (
	"cmp"
	"net/netip"
	"path"
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/api/compute/v1"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

// Verb is a Compute Engine method.
type Verb string

// The methods that plans use.
const (
	Insert                 Verb = "insert"
	Patch                  Verb = "patch"
	Delete                 Verb = "delete"
	ExpandRange            Verb = "expandIpCidrRange"
	SetPrivateGoogleAccess Verb = "setPrivateIpGoogleAccess"
)

// ComputeCall is a method on the one resource that is set.
type ComputeCall struct {
	Verb            Verb
	Project, Region string
	Network         *compute.Network
	Subnet          *compute.Subnetwork
	Router          *compute.Router
}

// SubnetKey is a subnet's region and name.
type SubnetKey struct{ Region, Name string }

func (k SubnetKey) String() string { return k.Region + "/" + k.Name }

const subnetsField = "network.subnets/"

// Network is all that decides the calls for a VPC network, its subnets and its router.
type Network struct {
	Spec *infrav1.GCPManagedClusterClassSpec
	Mark string
	// InheritedMark, if set, is the mark of cluster-api-provider-gcp that also counts as ours.
	InheritedMark string
	Managed       []string

	// These are nil, or have no entry, where the resource does not exist.
	Live    *compute.Network
	Subnets map[SubnetKey]*compute.Subnetwork
	Router  *compute.Router
}

type computePlanner = planner[ComputeCall]

// NetworkName returns the name of the VPC network.
func NetworkName(spec *infrav1.GCPManagedClusterClassSpec) string {
	return cmp.Or(spec.Network.Name, "default")
}

// NetworkProject returns the project that holds the VPC network.
func NetworkProject(spec *infrav1.GCPManagedClusterClassSpec) string {
	return cmp.Or(spec.Network.HostProject, spec.Project)
}

// RouterName returns the name of the router that a network of ours has.
func (n *Network) RouterName() string { return suffixed(NetworkName(n.Spec), "-router") }

// Owned reports whether the network exists and carries our mark.
func (n *Network) Owned() bool { return n.Live != nil && n.marked(n.Live.Description) }

// SubnetKeys returns the subnets to look at: those of the spec, and those that have left it.
func (n *Network) SubnetKeys() []SubnetKey {
	var keys []SubnetKey
	for _, subnet := range n.Spec.Network.Subnets {
		keys = append(keys, n.key(subnet))
	}
	for _, field := range n.Managed {
		if rest, found := strings.CutPrefix(field, subnetsField); found {
			region, name, _ := strings.Cut(rest, "/")
			if key := (SubnetKey{region, name}); !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// Plan returns the calls that bring the network to its spec.
func (n *Network) Plan() Plan[ComputeCall] {
	p := newPlanner[ComputeCall](n.Managed)
	n.planNetwork(p)
	// Removals go first, since a new subnet may reuse the range of an old one.
	for _, key := range n.SubnetKeys()[len(n.Spec.Network.Subnets):] {
		if n.ownsSubnet(key) {
			p.managed.Insert(subnetsField + key.String())
			p.add(n.deleteSubnet(key))
		}
	}
	for _, subnet := range n.Spec.Network.Subnets {
		n.planSubnet(p, subnet)
	}
	if n.Spec.Network.HostProject == "" && (n.Live == nil || n.Owned()) {
		n.planRouter(p)
	}
	for i := range p.changes {
		if n.Spec.Network.HostProject != "" {
			p.changes[i].Impossible = "a Shared VPC is changed only by the owners of its host project"
		} else if n.Live == nil && i > 0 {
			p.changes[i].Held = "the network is created first"
		}
	}
	return p.plan()
}

// Provisioned reports whether everything that a GKE cluster needs exists.
func (n *Network) Provisioned() bool {
	missing := func(subnet infrav1.SubnetSpec) bool { return !n.inNetwork(n.Subnets[n.key(subnet)]) }
	return n.Live != nil && (n.Router != nil || !n.Owned()) && !slices.ContainsFunc(n.Spec.Network.Subnets, missing)
}

// Teardown returns the calls that delete what carries our mark, except what these GKE clusters use.
// Each call waits for the one before, so that a subnet that something else uses does not lose its NAT.
func (n *Network) Teardown(users []*pb.Cluster) Plan[ComputeCall] {
	p := newPlanner[ComputeCall](nil)
	for _, key := range n.SubnetKeys() {
		uses := func(cluster *pb.Cluster) bool {
			return path.Base(cluster.GetSubnetwork()) == key.Name && region(cluster.GetLocation()) == key.Region
		}
		if n.ownsSubnet(key) && !slices.ContainsFunc(users, uses) {
			p.add(n.deleteSubnet(key))
		}
	}
	if len(users) == 0 && n.Router != nil && n.marked(n.Router.Description) {
		p.add(Change[ComputeCall]{Field: "network.router", Summary: "delete " + n.RouterName(), Request: n.routerCall(Delete, &compute.Router{})})
	}
	if len(users) == 0 && n.Owned() {
		p.add(Change[ComputeCall]{Field: "network", Summary: "delete " + NetworkName(n.Spec), Request: n.networkCall(Delete, &compute.Network{})})
	}
	for i := 1; i < len(p.changes); i++ {
		p.changes[i].Held = p.changes[i-1].Field + " is deleted first"
	}
	return p.plan()
}

func (n *Network) planNetwork(p *computePlanner) {
	spec := n.Spec.Network
	switch {
	case n.Live == nil:
		p.add(Change[ComputeCall]{Field: "network", Summary: "create " + NetworkName(n.Spec), Request: n.networkCall(Insert, &compute.Network{
			Description:           n.description(""),
			AutoCreateSubnetworks: spec.AutoCreateSubnetworks == nil || *spec.AutoCreateSubnetworks,
			Mtu:                   spec.MTU,
			// Without the field, Compute Engine would make a legacy network.
			ForceSendFields: []string{"AutoCreateSubnetworks"},
		})})
	case n.Owned():
		sticky(p, "network.mtu", given(spec.MTU), cmp.Or(n.Live.Mtu, infrav1.DefaultMTU), func(v int64) ComputeCall {
			return n.networkCall(Patch, &compute.Network{Mtu: v})
		})
	default:
		notOurs(p, func() {
			fixed(p, "network.mtu", chosen(spec.MTU, infrav1.DefaultMTU), cmp.Or(n.Live.Mtu, infrav1.DefaultMTU))
			fixed(p, "network.minPortsPerVm", chosen(spec.MinPortsPerVM, infrav1.DefaultMinPortsPerVM), infrav1.DefaultMinPortsPerVM)
		})
	}
}

func (n *Network) planRouter(p *computePlanner) {
	nat := &compute.RouterNat{
		Name:                          suffixed(NetworkName(n.Spec), "-nat"),
		NatIpAllocateOption:           "AUTO_ONLY",
		SourceSubnetworkIpRangesToNat: "ALL_SUBNETWORKS_ALL_IP_RANGES",
		MinPortsPerVm:                 cmp.Or(n.Spec.Network.MinPortsPerVM, infrav1.DefaultMinPortsPerVM),
	}
	if n.Router == nil {
		p.add(Change[ComputeCall]{Field: "network.router", Summary: "create " + n.RouterName(), Request: n.routerCall(Insert, &compute.Router{
			Description: n.description(""), Network: n.link(), Nats: []*compute.RouterNat{nat},
		})})
		return
	}
	if !n.marked(n.Router.Description) {
		return
	}
	// A patch replaces the whole list, which may have NATs and settings that others added.
	nats, want, have := slices.Clone(n.Router.Nats), nat.MinPortsPerVm, int64(0)
	if i := slices.IndexFunc(nats, func(live *compute.RouterNat) bool { return live.Name == nat.Name }); i >= 0 {
		have, nats[i] = cmp.Or(nats[i].MinPortsPerVm, infrav1.DefaultMinPortsPerVM), new(*nats[i])
		nats[i].MinPortsPerVm = want
	} else {
		nats = append(nats, nat)
	}
	sticky(p, "network.minPortsPerVm", &want, have, func(int64) ComputeCall { return n.routerCall(Patch, &compute.Router{Nats: nats}) })
}

func (n *Network) planSubnet(p *computePlanner, spec infrav1.SubnetSpec) {
	key := n.key(spec)
	field, live := "network.subnets["+key.String()+"]", n.Subnets[key]
	p.managed.Insert(subnetsField + key.String())
	switch {
	case live == nil:
		subnet := n.newSubnet(spec)
		// Planning against the request itself finds the settings that it puts under management.
		n.planSubnetSettings(p, field, spec, subnet)
		p.add(Change[ComputeCall]{Field: field, Summary: "create " + spec.CIDRBlock, Request: n.subnetCall(Insert, key, subnet)})
	case !n.inNetwork(live):
		p.add(Change[ComputeCall]{Field: field, Summary: "create " + spec.CIDRBlock, Impossible: "network " + path.Base(live.Network) + " has a subnet of this name: choose another"})
	case n.ownsSubnet(key):
		n.planSubnetSettings(p, field, spec, live)
	default:
		if spec.StackType == infrav1.DefaultStackType {
			spec.StackType = ""
		}
		// Nothing of it is ours to clear later, so this plan's list of managed settings is dropped.
		foreign := newPlanner[ComputeCall](nil)
		notOurs(foreign, func() { n.planSubnetSettings(foreign, field, spec, live) })
		p.changes = append(p.changes, foreign.changes...)
	}
}

func (n *Network) planSubnetSettings(p *computePlanner, field string, spec infrav1.SubnetSpec, live *compute.Subnetwork) {
	key := n.key(spec)
	patch := func(subnet *compute.Subnetwork) ComputeCall {
		subnet.Fingerprint = live.Fingerprint
		return n.subnetCall(Patch, key, subnet)
	}
	if want := spec.CIDRBlock; want != "" && want != live.IpCidrRange {
		change := Change[ComputeCall]{Field: field + ".cidrBlock", Summary: transition(live.IpCidrRange, want), Request: n.subnetCall(ExpandRange, key, &compute.Subnetwork{IpCidrRange: want})}
		if !widens(want, live.IpCidrRange) {
			change.Impossible = "a subnet's range can only be widened"
		}
		p.add(change)
	}
	// GKE adds ranges of its own for Pods and Services.
	ranges := map[string]string{}
	for _, secondary := range live.SecondaryIpRanges {
		ranges[secondary.RangeName] = secondary.IpCidrRange
	}
	entries(p, field+".secondaryCidrBlocks", spec.SecondaryCIDRBlocks, ranges, func(v map[string]string) ComputeCall {
		return patch(&compute.Subnetwork{SecondaryIpRanges: secondaryRanges(v, live.SecondaryIpRanges), ForceSendFields: []string{"SecondaryIpRanges"}})
	})
	setting(p, field+".privateGoogleAccess", spec.PrivateGoogleAccess, live.PrivateIpGoogleAccess, false, func(v bool) ComputeCall {
		return n.subnetCall(SetPrivateGoogleAccess, key, &compute.Subnetwork{PrivateIpGoogleAccess: v})
	})
	logging := live.EnableFlowLogs
	if live.LogConfig != nil {
		logging = live.LogConfig.Enable
	}
	setting(p, field+".enableFlowLogs", spec.EnableFlowLogs, logging, false, func(v bool) ComputeCall {
		return patch(&compute.Subnetwork{LogConfig: &compute.SubnetworkLogConfig{Enable: v, ForceSendFields: []string{"Enable"}}})
	})
	if holdsNodes(spec.Purpose) {
		sticky(p, field+".stackType", given(spec.StackType), cmp.Or(live.StackType, infrav1.DefaultStackType), func(v string) ComputeCall {
			return patch(&compute.Subnetwork{StackType: v, Ipv6AccessType: spec.IPv6AccessType})
		})
	}
	if live.Ipv6AccessType != "" {
		fixed(p, field+".ipv6AccessType", given(spec.IPv6AccessType), live.Ipv6AccessType)
	}
}

func (n *Network) newSubnet(spec infrav1.SubnetSpec) *compute.Subnetwork {
	subnet := &compute.Subnetwork{
		Description:           n.description(spec.Description),
		Network:               n.link(),
		IpCidrRange:           spec.CIDRBlock,
		SecondaryIpRanges:     secondaryRanges(spec.SecondaryCIDRBlocks, nil),
		PrivateIpGoogleAccess: isTrue(spec.PrivateGoogleAccess),
		Purpose:               spec.Purpose,
		StackType:             spec.StackType,
		Ipv6AccessType:        spec.IPv6AccessType,
	}
	if isTrue(spec.EnableFlowLogs) {
		subnet.LogConfig = &compute.SubnetworkLogConfig{Enable: true}
	}
	if spec.Purpose == "REGIONAL_MANAGED_PROXY" || spec.Purpose == "INTERNAL_HTTPS_LOAD_BALANCER" {
		subnet.Role = "ACTIVE"
	}
	return subnet
}

func (n *Network) deleteSubnet(key SubnetKey) Change[ComputeCall] {
	return Change[ComputeCall]{Field: "network.subnets[" + key.String() + "]", Summary: "delete " + key.Name, Request: n.subnetCall(Delete, key, &compute.Subnetwork{})}
}

func (n *Network) networkCall(verb Verb, network *compute.Network) ComputeCall {
	network.Name = NetworkName(n.Spec)
	return ComputeCall{Verb: verb, Project: n.Spec.Project, Network: network}
}

func (n *Network) subnetCall(verb Verb, key SubnetKey, subnet *compute.Subnetwork) ComputeCall {
	subnet.Name = key.Name
	return ComputeCall{Verb: verb, Project: n.Spec.Project, Region: key.Region, Subnet: subnet}
}

func (n *Network) routerCall(verb Verb, router *compute.Router) ComputeCall {
	router.Name = n.RouterName()
	return ComputeCall{Verb: verb, Project: n.Spec.Project, Region: n.Spec.Region, Router: router}
}

func (n *Network) key(subnet infrav1.SubnetSpec) SubnetKey {
	return SubnetKey{cmp.Or(subnet.Region, n.Spec.Region), subnet.Name}
}

func (n *Network) link() string {
	return "projects/" + n.Spec.Project + "/global/networks/" + NetworkName(n.Spec)
}

// description carries the mark, because networks, subnets and routers have no labels.
func (n *Network) description(text string) string {
	return strings.TrimSpace(text + " " + OwnerLabel + "=" + n.Mark)
}

func (n *Network) marked(description string) bool {
	inherited := n.InheritedMark != "" && description == n.InheritedMark
	return n.Spec.Network.HostProject == "" && (inherited || strings.HasSuffix(description, n.description("")))
}

func (n *Network) inNetwork(subnet *compute.Subnetwork) bool {
	return subnet != nil && path.Base(subnet.Network) == NetworkName(n.Spec)
}

func (n *Network) ownsSubnet(key SubnetKey) bool {
	live := n.Subnets[key]
	// cluster-api-provider-gcp leaves its mark off a subnet that has a description of the user's.
	described := func(spec infrav1.SubnetSpec) bool {
		return n.key(spec) == key && spec.Description != "" && spec.Description == live.Description
	}
	return n.inNetwork(live) && (n.marked(live.Description) || n.InheritedMark != "" && n.Owned() && slices.ContainsFunc(n.Spec.Network.Subnets, described))
}

// notOurs turns the differences that compare finds into reports.
func notOurs(p *computePlanner, compare func()) {
	first := len(p.changes)
	compare()
	for i := first; i < len(p.changes); i++ {
		p.changes[i].Impossible = "the operator did not create this resource, and leaves it alone: change it there, or drop the setting"
	}
}

// chosen treats a default as unset, since the API server fills it in whether the user meant it or not.
func chosen(value, byDefault int64) *int64 {
	if value == byDefault {
		return nil
	}
	return given(value)
}

func holdsNodes(purpose string) bool {
	return purpose == "" || purpose == "PRIVATE" || purpose == infrav1.DefaultSubnetPurpose
}

func widens(next, current string) bool {
	wide, errWide := netip.ParsePrefix(next)
	narrow, errNarrow := netip.ParsePrefix(current)
	return errWide == nil && errNarrow == nil && wide.Bits() < narrow.Bits() && wide.Contains(narrow.Addr())
}

// secondaryRanges keeps an unchanged range as it is: those of GKE refer to a reservation.
func secondaryRanges(cidrs map[string]string, live []*compute.SubnetworkSecondaryRange) []*compute.SubnetworkSecondaryRange {
	ranges := []*compute.SubnetworkSecondaryRange{}
	for _, name := range sortedKeys(cidrs) {
		next := &compute.SubnetworkSecondaryRange{RangeName: name, IpCidrRange: cidrs[name]}
		for _, existing := range live {
			if existing.RangeName == name && existing.IpCidrRange == next.IpCidrRange {
				next = existing
			}
		}
		ranges = append(ranges, next)
	}
	return ranges
}

// suffixed keeps a derived name within Compute Engine's 63 characters.
func suffixed(name, suffix string) string { return name[:min(len(name), 63-len(suffix))] + suffix }
