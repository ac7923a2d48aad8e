//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/api/compute/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const defaultServicesRange = "34.118.224.0/20"

// completeNetwork finds a new cluster's network, subnet and address ranges.
func (s *Simulator) completeNetwork(c *cluster) error {
	state, region := c.state, regionOf(c.state.GetLocation())
	networkPath := qualify(cmp.Or(state.GetNetwork(), defaultName), "projects/"+c.project.id+"/global/networks/")
	host := s.owner(networkPath)
	network, ok := host.networks[networkPath]
	if !ok {
		return invalid("Network %q does not exist.", networkPath)
	}
	if state.GetSubnetwork() == "" && !network.AutoCreateSubnetworks {
		return invalid("Network %q uses manual subnet mode and requires specifying a subnetwork.", network.Name)
	}

	host.addAutoSubnetworks(region)
	subnetPath := qualify(cmp.Or(state.GetSubnetwork(), network.Name),
		"projects/"+c.project.id+"/regions/"+region+"/subnetworks/")
	if state.GetSubnetwork() == "" {
		subnetPath = subnetworkPath(host.id, region, network.Name)
	}
	subnet, ok := host.subnetworks[subnetPath]
	switch {
	case !ok || subnet.Network != network.SelfLink || !strings.HasSuffix(subnet.Region, "/"+region):
		return invalid("Network %q has no subnetwork %q in region %q.", network.Name, subnetPath, region)
	case subnet.Purpose != privatePurpose:
		return invalid("Subnetwork %q has purpose %s, and cannot hold nodes.", subnet.Name, subnet.Purpose)
	case host.checkReady(networkPath, subnetPath) != nil:
		return status.Errorf(codes.FailedPrecondition, "The network %q or its subnetwork is not ready.", network.Name)
	}

	state.Network, state.Subnetwork = network.Name, subnet.Name
	state.NetworkConfig = fill(state.GetNetworkConfig(), &pb.NetworkConfig{
		DefaultSnatStatus:        &pb.DefaultSnatStatus{},
		ServiceExternalIpsConfig: &pb.ServiceExternalIPsConfig{},
	})
	state.NetworkConfig.Network, state.NetworkConfig.Subnetwork = networkPath, subnetPath
	return completeRanges(state, subnet, host != c.project)
}

func completeRanges(c *pb.Cluster, subnet *compute.Subnetwork, sharedVPC bool) error {
	policy := fill(c.GetIpAllocationPolicy(), &pb.IPAllocationPolicy{
		UseIpAliases:               true,
		StackType:                  pb.StackType_IPV4,
		PodCidrOverprovisionConfig: &pb.PodCIDROverprovisionConfig{},
		NetworkTierConfig:          &pb.NetworkTierConfig{NetworkTier: pb.NetworkTierConfig_NETWORK_TIER_DEFAULT},
	})
	if sharedVPC && policy.GetClusterSecondaryRangeName() == "" {
		return invalid("A cluster in a Shared VPC must name an existing secondary range for its Pods.")
	}
	pods, err := addressRange(subnet, policy.GetClusterSecondaryRangeName(),
		cmp.Or(policy.GetClusterIpv4CidrBlock(), c.GetClusterIpv4Cidr(), "/14"))
	if err != nil {
		return err
	}
	services, err := addressRange(subnet, policy.GetServicesSecondaryRangeName(),
		cmp.Or(policy.GetServicesIpv4CidrBlock(), defaultServicesRange))
	if err != nil {
		return err
	}
	policy.ClusterSecondaryRangeName = cmp.Or(policy.GetClusterSecondaryRangeName(), ownPodRange(c))
	policy.ClusterIpv4CidrBlock, policy.ClusterIpv4Cidr, c.ClusterIpv4Cidr = pods, pods, pods
	policy.ServicesIpv4CidrBlock, policy.ServicesIpv4Cidr, c.ServicesIpv4Cidr = services, services, services
	c.IpAllocationPolicy = policy
	return nil
}

// addressRange is the block of a named secondary range, or else the given block, which may be a
// bare size like "/14".
func addressRange(subnet *compute.Subnetwork, name, block string) (string, error) {
	if name != "" {
		for _, r := range subnet.SecondaryIpRanges {
			if r.RangeName == name {
				return r.IpCidrRange, nil
			}
		}
		return "", invalid("Secondary range %q does not exist in subnetwork %q.", name, subnet.Name)
	}
	if strings.HasPrefix(block, "/") {
		block = "10.112.0.0" + block
	}
	if _, err := netip.ParsePrefix(block); err != nil {
		return "", invalid("Invalid CIDR block %q.", block)
	}
	return block, nil
}

// ownPodRange names the secondary range that GKE makes for a cluster that names none.
func ownPodRange(c *pb.Cluster) string {
	return fmt.Sprintf("gke-%s-pods-%s", c.GetName(), c.GetId()[:8])
}

func (s *Simulator) subnetOf(c *cluster) *compute.Subnetwork {
	path := c.state.GetNetworkConfig().GetSubnetwork()
	return s.owner(path).subnetworks[path]
}

// claimRanges does to a subnet what GKE does, whoever owns it: it turns Private Google Access on, and
// adds a Pod range of its own.
func (s *Simulator) claimRanges(c *cluster) {
	subnet, name := s.subnetOf(c), ownPodRange(c.state)
	subnet.PrivateIpGoogleAccess, subnet.Fingerprint = true, fingerprint()
	if c.state.GetIpAllocationPolicy().GetClusterSecondaryRangeName() == name {
		subnet.SecondaryIpRanges = append(subnet.SecondaryIpRanges, &compute.SubnetworkSecondaryRange{
			RangeName:   name,
			IpCidrRange: c.state.GetClusterIpv4Cidr(),
			ReservedInternalRange: "https://networkconnectivity.googleapis.com/v1/projects/" + c.project.id +
				"/locations/global/internalRanges/" + name,
		})
	}
}

func (s *Simulator) releaseRanges(c *cluster) {
	if subnet := s.subnetOf(c); subnet != nil {
		subnet.Fingerprint = fingerprint()
		subnet.SecondaryIpRanges = slices.DeleteFunc(subnet.SecondaryIpRanges,
			func(r *compute.SubnetworkSecondaryRange) bool { return r.RangeName == ownPodRange(c.state) })
	}
}

// clustersIn lists the clusters, of any project, that use a network or a subnet.
func (s *Simulator) clustersIn(path string) []*cluster {
	var users []*cluster
	for _, p := range s.projects {
		for _, c := range p.clusters {
			if config := c.state.GetNetworkConfig(); config.GetNetwork() == path || config.GetSubnetwork() == path {
				users = append(users, c)
			}
		}
	}
	return users
}

// qualify turns a URL, a path or a bare name in collection into a path.
func qualify(reference, collection string) string {
	if _, rest, ok := strings.Cut(reference, "projects/"); ok {
		return "projects/" + rest
	}
	return collection + reference[strings.LastIndex(reference, "/")+1:]
}

// owner is the project of a path.
func (s *Simulator) owner(path string) *project {
	id, _, _ := strings.Cut(strings.TrimPrefix(path, "projects/"), "/")
	return s.project(id)
}
