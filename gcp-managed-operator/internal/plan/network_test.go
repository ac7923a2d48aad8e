package plan

import (
	"cmp"
	"slices"
	"testing"

	"google.golang.org/api/compute/v1"
	"pgregory.net/rapid"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

var networkChoices = [][]string{
	{"mtu: 1460", "mtu: 8896"},
	{"minPortsPerVm: 64", "minPortsPerVm: 128"},
	{
		"subnets: [{name: a, cidrBlock: 10.0.0.0/24}, {name: theirs}]",
		"subnets: [{name: a, cidrBlock: 10.0.0.0/24, privateGoogleAccess: true, enableFlowLogs: true, secondaryCidrBlocks: {pods: 10.4.0.0/14}}]",
		"subnets: [{name: a, cidrBlock: 10.0.0.0/24, stackType: IPV4_IPV6, secondaryCidrBlocks: {more: 10.8.0.0/20}}, {name: a, region: europe-west1, cidrBlock: 10.1.0.0/24}]",
	},
}

func TestAnyNetworkSpecConvergesAndItsTeardownLeavesOnlyWhatIsNotOurs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		theirs := SubnetKey{"us-central1", "theirs"}
		network := &Network{Mark: "mark", Subnets: map[SubnetKey]*compute.Subnetwork{theirs: {Network: "own"}}}
		apply := func(call ComputeCall) { applyToNetwork(network, call) }
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			network.Spec = parse[infrav1.GCPManagedClusterClassSpec]("project: p, region: us-central1, network: {name: own, " + drawSpec(t, networkChoices) + "}")
			settle(t, &network.Managed, network.Plan, apply)
			for key := range network.Subnets {
				if key != theirs && !slices.ContainsFunc(network.Spec.Network.Subnets, func(s infrav1.SubnetSpec) bool { return network.key(s) == key }) {
					t.Fatalf("subnet %s has left the spec and still exists", key)
				}
			}
			if !network.Provisioned() {
				t.Fatal("a settled network is not provisioned")
			}
		}
		settle(t, new([]string), func() Plan[ComputeCall] { return network.Teardown(nil) }, apply)
		if network.Live != nil || network.Router != nil || len(network.Subnets) != 1 || network.Subnets[theirs] == nil {
			t.Fatalf("the teardown left %+v", network)
		}
	})
}

func applyToNetwork(network *Network, call ComputeCall) {
	switch {
	case call.Network != nil && call.Verb == Patch:
		network.Live.Mtu = call.Network.Mtu
	case call.Router != nil && call.Verb == Patch:
		network.Router.Nats = call.Router.Nats
	case call.Network != nil:
		if network.Live = call.Network; call.Verb == Delete {
			network.Live = nil
		}
	case call.Router != nil:
		if network.Router = call.Router; call.Verb == Delete {
			network.Router = nil
		}
	default:
		key, sent := SubnetKey{call.Region, call.Subnet.Name}, call.Subnet
		switch live := network.Subnets[key]; call.Verb {
		case Insert:
			network.Subnets[key] = sent
		case Delete:
			delete(network.Subnets, key)
		case SetPrivateGoogleAccess:
			live.PrivateIpGoogleAccess = sent.PrivateIpGoogleAccess
		default:
			live.LogConfig, live.StackType = cmp.Or(sent.LogConfig, live.LogConfig), cmp.Or(sent.StackType, live.StackType)
			if sent.SecondaryIpRanges != nil {
				live.SecondaryIpRanges = sent.SecondaryIpRanges
			}
		}
	}
}
