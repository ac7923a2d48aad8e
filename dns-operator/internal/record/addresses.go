package record

import (
	"net/netip"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// Filter chooses among a Machine's addresses.
type Filter struct {
	// Types is in order of preference. Without any, the filter is unknown: Machines keep the addresses they had.
	Types []clusterv1.MachineAddressType
	// Include, unless empty, lists the networks that an address must be in.
	Include []netip.Prefix
	Exclude []netip.Prefix
}

// Pick returns the first IPv4 and the first IPv6 address of the most preferred type that has either,
// and the values on the way that are no addresses at all.
func (f Filter) Pick(addresses clusterv1.MachineAddresses) (picked []netip.Addr, malformed []string) {
	for _, addressType := range f.Types {
		for _, candidate := range addresses {
			if candidate.Type != addressType {
				continue
			}
			address, err := netip.ParseAddr(strings.TrimSpace(candidate.Address))
			if err != nil {
				malformed = append(malformed, candidate.Address)
				continue
			}
			address = address.Unmap()
			sameFamily := func(other netip.Addr) bool { return other.Is4() == address.Is4() }
			if f.allows(address) && !slices.ContainsFunc(picked, sameFamily) {
				picked = append(picked, address)
			}
		}
		if len(picked) > 0 {
			break
		}
	}
	slices.SortFunc(picked, netip.Addr.Compare)
	return picked, malformed
}

func (f Filter) allows(address netip.Addr) bool {
	contains := func(network netip.Prefix) bool { return network.Contains(address) }
	return publishable(address) && !slices.ContainsFunc(f.Exclude, contains) &&
		(len(f.Include) == 0 || slices.ContainsFunc(f.Include, contains))
}

// publishable accepts private addresses too, but none that means something else on each host.
func publishable(address netip.Addr) bool {
	return address.IsGlobalUnicast() && address.Zone() == "" && !address.Is4In6()
}
