//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim

import (
	"cmp"
	"fmt"
	"net/netip"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
)

// Access to the control plane has old fields and new ones. A request may use either for a setting,
// the new ones hold the truth, and settleEndpoints mirrors them into the old.

type (
	dnsEndpoint = pb.ControlPlaneEndpointsConfig_DNSEndpointConfig
	ipEndpoints = pb.ControlPlaneEndpointsConfig_IPEndpointsConfig
)

func completeAccess(c *pb.Cluster) error {
	requested, private := c.GetControlPlaneEndpointsConfig(), c.GetPrivateClusterConfig()
	ip := cmp.Or(requested.GetIpEndpointsConfig(), &ipEndpoints{})
	switch {
	case c.GetMasterAuthorizedNetworksConfig() != nil && ip.GetAuthorizedNetworksConfig() != nil:
		return invalid("Cannot specify both master_authorized_networks_config and authorized_networks_config.")
	case private.GetEnablePrivateEndpoint() && ip.EnablePublicEndpoint != nil:
		return invalid("Cannot specify both enable_private_endpoint and enable_public_endpoint.")
	case private.GetMasterGlobalAccessConfig() != nil && ip.GlobalAccess != nil:
		return invalid("Cannot specify both master_global_access_config and global_access.")
	}
	if block := private.GetMasterIpv4CidrBlock(); block != "" {
		if prefix, err := netip.ParsePrefix(block); err != nil || prefix.Bits() != 28 {
			return invalid("The master range %q must be a /28.", block)
		}
	}
	if private.GetEnablePrivateNodes() {
		c.NetworkConfig = fill(c.GetNetworkConfig(), &pb.NetworkConfig{DefaultEnablePrivateNodes: new(true)})
	}

	c.ControlPlaneEndpointsConfig = &pb.ControlPlaneEndpointsConfig{
		DnsEndpointConfig: &dnsEndpoint{
			AllowExternalTraffic:  new(false),
			EnableK8STokensViaDns: new(false),
			EnableK8SCertsViaDns:  new(false),
		},
		IpEndpointsConfig: &ipEndpoints{
			Enabled:                  new(true),
			EnablePublicEndpoint:     new(!private.GetEnablePrivateEndpoint()),
			GlobalAccess:             new(private.GetMasterGlobalAccessConfig().GetEnabled()),
			AuthorizedNetworksConfig: c.GetMasterAuthorizedNetworksConfig(),
		},
	}
	return setEndpoints(c, requested)
}

// setEndpoints applies the settings that a request has, and keeps the others.
func setEndpoints(c *pb.Cluster, requested *pb.ControlPlaneEndpointsConfig) error {
	requested = proto.CloneOf(requested)
	config := c.GetControlPlaneEndpointsConfig()
	config.DnsEndpointConfig = fill(requested.GetDnsEndpointConfig(), config.GetDnsEndpointConfig())
	ip := fill(requested.GetIpEndpointsConfig(), config.GetIpEndpointsConfig())
	if !ip.GetEnabled() {
		config.IpEndpointsConfig = &ipEndpoints{Enabled: new(false)}
		return nil
	}
	config.IpEndpointsConfig = fill(ip, &ipEndpoints{EnablePublicEndpoint: new(true)})
	if !ip.GetGlobalAccess() {
		ip.GlobalAccess = nil
	}

	networks := cmp.Or(ip.GetAuthorizedNetworksConfig(), &pb.MasterAuthorizedNetworksConfig{})
	ip.AuthorizedNetworksConfig = networks
	if !networks.GetEnabled() {
		if len(networks.GetCidrBlocks()) > 0 {
			return invalid("Authorized networks must be enabled to have CIDR blocks.")
		}
		fill(networks, &pb.MasterAuthorizedNetworksConfig{GcpPublicCidrsAccessEnabled: new(true)})
	}
	for _, block := range networks.GetCidrBlocks() {
		if _, err := netip.ParsePrefix(block.GetCidrBlock()); err != nil {
			return invalid("Invalid authorized network %q.", block.GetCidrBlock())
		}
	}
	return nil
}

func setIPEndpoints(c *pb.Cluster, requested *ipEndpoints) error {
	return setEndpoints(c, &pb.ControlPlaneEndpointsConfig{IpEndpointsConfig: requested})
}

// settleEndpoints fills in the control plane's addresses, and the old fields.
func (c *cluster) settleEndpoints() {
	state := c.state
	dns := state.GetControlPlaneEndpointsConfig().GetDnsEndpointConfig()
	ip := state.GetControlPlaneEndpointsConfig().GetIpEndpointsConfig()

	dns.Endpoint = fmt.Sprintf("gke-%s-%s.%s.gke.goog", state.GetId()[:36], c.project.number, state.GetLocation())
	ip.PublicEndpoint, ip.PrivateEndpoint = "", ""
	if ip.GetEnabled() {
		// A private address has to be the served one if anything is to connect to it.
		ip.PrivateEndpoint = "127.128.0.2"
		if c.endpoint != nil {
			ip.PrivateEndpoint = c.address
		}
	}
	if ip.GetEnablePublicEndpoint() {
		ip.PublicEndpoint = c.address
	}
	state.Endpoint = cmp.Or(ip.GetPublicEndpoint(), ip.GetPrivateEndpoint(), dns.GetEndpoint())

	state.MasterAuthorizedNetworksConfig = proto.CloneOf(ip.GetAuthorizedNetworksConfig())
	state.PrivateClusterConfig = &pb.PrivateClusterConfig{
		EnablePrivateNodes:    state.GetNetworkConfig().GetDefaultEnablePrivateNodes(),
		EnablePrivateEndpoint: ip.GetEnabled() && !ip.GetEnablePublicEndpoint(),
		MasterIpv4CidrBlock:   state.GetPrivateClusterConfig().GetMasterIpv4CidrBlock(),
		PrivateEndpoint:       ip.GetPrivateEndpoint(),
		PublicEndpoint:        c.address,
	}
	if ip.GetGlobalAccess() {
		state.PrivateClusterConfig.MasterGlobalAccessConfig = &pb.PrivateClusterMasterGlobalAccessConfig{Enabled: true}
	}
}
