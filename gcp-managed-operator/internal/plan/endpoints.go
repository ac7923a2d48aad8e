package plan

import (
	"net/netip"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	"k8s.io/utils/ptr"
)

const (
	dnsEndpointField = "clusterNetwork.enableDNSEndpoint"
	ipEndpointsField = "clusterNetwork.enableIPEndpoints"
	networksField    = "master_authorized_networks_config"
	googleCIDRsField = networksField + ".gcp_public_cidrs_access_enabled"
	impliedNetworks  = networksField + ".enabled"
)

type (
	dnsEndpoint = pb.ControlPlaneEndpointsConfig_DNSEndpointConfig
	ipEndpoints = pb.ControlPlaneEndpointsConfig_IPEndpointsConfig
	cidrBlock   = pb.MasterAuthorizedNetworksConfig_CidrBlock
)

// planEndpoints opens one way in before it closes another.
func (c *Cluster) planEndpoints(p *gkePlanner) {
	network, live := c.ControlPlane.Spec.ClusterNetwork, c.Live.GetControlPlaneEndpointsConfig()
	dns := func() {
		setting(p, dnsEndpointField, network.EnableDNSEndpoint, live.GetDnsEndpointConfig().GetAllowExternalTraffic(), false, func(v bool) proto.Message {
			return c.updateEndpoints(func(dns *dnsEndpoint, _ *ipEndpoints) { dns.AllowExternalTraffic = &v })
		})
	}
	enabled := ipEnabled(live.GetIpEndpointsConfig())
	ip := func() {
		setting(p, ipEndpointsField, network.EnableIPEndpoints, enabled, true, func(v bool) proto.Message {
			// The limits go along, so that the endpoint is never open to everyone in between.
			return c.updateEndpoints(func(_ *dnsEndpoint, ip *ipEndpoints) {
				proto.Merge(ip, c.initialEndpoints().GetIpEndpointsConfig())
				if networks := c.authorizedNetworks(); networks != nil {
					ip.AuthorizedNetworksConfig = networks
				}
				ip.Enabled = &v
			})
		})
	}
	if isTrue(network.EnableDNSEndpoint) {
		dns()
		p.after(dnsEndpointField, ip)
	} else {
		ip()
		p.after(ipEndpointsField, dns)
	}
	if enabled {
		c.planIPEndpoints(p, live.GetIpEndpointsConfig())
	}
}

func (c *Cluster) planIPEndpoints(p *gkePlanner, live *ipEndpoints) {
	private := c.ControlPlane.Spec.ClusterNetwork.PrivateCluster
	wanted, networks := c.authorizedNetworks(), live.GetAuthorizedNetworksConfig()
	isPrivate := live != nil && !ptr.Deref(live.EnablePublicEndpoint, true)

	setting(p, "clusterNetwork.privateCluster.enablePrivateEndpoint", private.EnablePrivateEndpoint, isPrivate, false, func(v bool) proto.Message {
		return c.updateEndpoints(func(_ *dnsEndpoint, ip *ipEndpoints) {
			ip.EnablePublicEndpoint = new(!v)
			if v {
				ip.AuthorizedNetworksConfig.Enabled = true
			}
		})
	})
	setting(p, "clusterNetwork.privateCluster.controlPlaneGlobalAccess", private.ControlPlaneGlobalAccess, live.GetGlobalAccess(), false, func(v bool) proto.Message {
		return c.updateEndpoints(func(_ *dnsEndpoint, ip *ipEndpoints) { ip.GlobalAccess = &v })
	})

	// A private endpoint needs the list turned on, even if it is empty.
	cleared := &pb.MasterAuthorizedNetworksConfig{Enabled: isPrivate}
	var want *string
	if wanted != nil {
		want = new(networksText(wanted))
	}
	// The empty list that a private endpoint brought goes with it, or it would shut everyone out of the public one.
	if isTrue(private.EnablePrivateEndpoint) {
		p.managed.Insert(impliedNetworks)
	} else if wanted == nil && p.wasManaged.Has(impliedNetworks) && networks.GetEnabled() {
		p.managed.Insert(impliedNetworks)
		if len(networks.GetCidrBlocks()) == 0 {
			want = new(networksText(cleared))
		}
	}
	setting(p, networksField, want, networksText(networks), networksText(cleared), func(string) proto.Message {
		return c.updateEndpoints(func(_ *dnsEndpoint, ip *ipEndpoints) {
			next := cleared
			if wanted != nil {
				next = wanted
			}
			ip.AuthorizedNetworksConfig.Enabled, ip.AuthorizedNetworksConfig.CidrBlocks = next.GetEnabled(), next.GetCidrBlocks()
			if next.GcpPublicCidrsAccessEnabled != nil {
				ip.AuthorizedNetworksConfig.GcpPublicCidrsAccessEnabled = next.GcpPublicCidrsAccessEnabled
			}
		})
	})
	if wanted != nil {
		setting(p, googleCIDRsField, wanted.GcpPublicCidrsAccessEnabled, networks.GetGcpPublicCidrsAccessEnabled(), false, func(v bool) proto.Message {
			return c.updateEndpoints(func(_ *dnsEndpoint, ip *ipEndpoints) { ip.AuthorizedNetworksConfig.GcpPublicCidrsAccessEnabled = &v })
		})
	} else if p.wasManaged.Has(googleCIDRsField) && networks.GetGcpPublicCidrsAccessEnabled() {
		p.managed.Insert(googleCIDRsField) // It means nothing without a list, and is cleared when there is one again.
	}
}

// updateEndpoints sends the whole live configuration with one edit, so that nothing else in it is reset.
func (c *Cluster) updateEndpoints(edit func(*dnsEndpoint, *ipEndpoints)) proto.Message {
	dns, ip := &dnsEndpoint{}, &ipEndpoints{AuthorizedNetworksConfig: &pb.MasterAuthorizedNetworksConfig{}}
	proto.Merge(dns, c.Live.GetControlPlaneEndpointsConfig().GetDnsEndpointConfig())
	proto.Merge(ip, c.Live.GetControlPlaneEndpointsConfig().GetIpEndpointsConfig())
	dns.Endpoint, ip.PublicEndpoint, ip.PrivateEndpoint = "", "", "" // Output only.
	edit(dns, ip)
	if !ipEnabled(ip) {
		ip = &ipEndpoints{Enabled: new(false)}
	}
	return c.update(&pb.ClusterUpdate{DesiredControlPlaneEndpointsConfig: &pb.ControlPlaneEndpointsConfig{DnsEndpointConfig: dns, IpEndpointsConfig: ip}})
}

func (c *Cluster) initialEndpoints() *pb.ControlPlaneEndpointsConfig {
	network := c.ControlPlane.Spec.ClusterNetwork
	ip := &ipEndpoints{
		Enabled:                  new(ptr.Deref(network.EnableIPEndpoints, true)),
		GlobalAccess:             network.PrivateCluster.ControlPlaneGlobalAccess,
		AuthorizedNetworksConfig: c.authorizedNetworks(),
	}
	if private := network.PrivateCluster.EnablePrivateEndpoint; private != nil {
		ip.EnablePublicEndpoint = new(!*private)
		if *private && ip.AuthorizedNetworksConfig == nil {
			ip.AuthorizedNetworksConfig = &pb.MasterAuthorizedNetworksConfig{Enabled: true}
		}
	}
	return &pb.ControlPlaneEndpointsConfig{DnsEndpointConfig: &dnsEndpoint{AllowExternalTraffic: network.EnableDNSEndpoint}, IpEndpointsConfig: ip}
}

func (c *Cluster) authorizedNetworks() *pb.MasterAuthorizedNetworksConfig {
	spec := c.ControlPlane.Spec.AuthorizedNetworks
	if spec == nil {
		return nil
	}
	networks := &pb.MasterAuthorizedNetworksConfig{Enabled: true, GcpPublicCidrsAccessEnabled: spec.GCPPublicCIDRsAccessEnabled}
	for _, block := range spec.CIDRBlocks {
		if address, err := netip.ParseAddr(block.CIDRBlock); err == nil {
			block.CIDRBlock = netip.PrefixFrom(address, address.BitLen()).String()
		}
		networks.CidrBlocks = append(networks.CidrBlocks, &cidrBlock{CidrBlock: block.CIDRBlock, DisplayName: block.DisplayName})
	}
	return networks
}

func networksText(networks *pb.MasterAuthorizedNetworksConfig) string {
	if !networks.GetEnabled() {
		return "everyone"
	}
	var blocks []string
	for _, block := range networks.GetCidrBlocks() {
		text := block.GetCidrBlock()
		if name := block.GetDisplayName(); name != "" {
			text += " (" + name + ")"
		}
		blocks = append(blocks, text)
	}
	return "[" + listText(blocks) + "]"
}

func ipEnabled(ip *ipEndpoints) bool { return ip == nil || ptr.Deref(ip.Enabled, true) }
