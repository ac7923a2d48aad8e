package gke_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"google.golang.org/api/compute/v1"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/shared/status"
)

func (f *fixture) existingNetwork(project string, network *compute.Network, subnets ...*compute.Subnetwork) {
	f.t.Helper()
	_, options := f.sim.ClientOptions()
	service, err := compute.NewService(f.t.Context(), options...)
	f.Expect(err).NotTo(HaveOccurred())
	finished := func(_ *compute.Operation, err error) {
		f.Expect(err).NotTo(HaveOccurred())
		f.Eventually(func() bool { return f.sim.Idle(project) }).Should(BeTrue())
	}
	network.ForceSendFields = []string{"AutoCreateSubnetworks"}
	finished(service.Networks.Insert(project, network).Do())
	for _, subnet := range subnets {
		subnet.Network = "projects/" + project + "/global/networks/" + network.Name
		finished(service.Subnetworks.Insert(project, region, subnet).Do())
	}
}

func rangeNames(subnet *compute.Subnetwork) []string {
	var names []string
	for _, secondary := range subnet.SecondaryIpRanges {
		names = append(names, secondary.RangeName)
	}
	return names
}

func TestKeepsItsOwnNetworkInSync(t *testing.T) {
	f := newFixture(t)
	f.set(f.infrastructure, `network: {name: own, autoCreateSubnetworks: false, mtu: 1500, minPortsPerVm: 128, subnets: [
		{name: proxy, cidrBlock: 10.9.0.0/23, purpose: REGIONAL_MANAGED_PROXY},
		{name: nodes, cidrBlock: 10.0.0.0/24, description: mine, secondaryCidrBlocks: {pods: 10.4.0.0/14, services: 10.8.0.0/20, spare: 10.10.0.0/20}}]}`)
	f.set(f.controlPlane, "clusterNetwork: {pod: {rangeName: pods}, service: {rangeName: services}}")
	f.provision()
	f.Expect(f.gke().GetNetworkConfig().GetSubnetwork()).To(HaveSuffix("/subnetworks/nodes"))
	f.Expect(f.gke().GetIpAllocationPolicy().GetClusterIpv4CidrBlock()).To(Equal("10.4.0.0/14"))
	f.Expect(f.sim.Network(f.project, "own").Mtu).To(BeEquivalentTo(1500))

	f.patch(f.infrastructure, `spec: {network: {minPortsPerVm: 256, subnets: [{name: nodes, cidrBlock: 10.0.0.0/22, description: mine,
		privateGoogleAccess: true, enableFlowLogs: true, secondaryCidrBlocks: {pods: 10.4.0.0/14, services: 10.8.0.0/20, more: 10.11.0.0/20}}]}}`)
	f.ready(f.infrastructure)
	subnet := f.sim.Subnetwork(f.project, region, "nodes")
	f.Expect([]any{subnet.IpCidrRange, subnet.PrivateIpGoogleAccess, subnet.LogConfig.Enable}).To(HaveExactElements("10.0.0.0/22", true, true))
	f.Expect(rangeNames(subnet)).To(ConsistOf("pods", "services", "more"))
	f.Expect(f.sim.Subnetwork(f.project, region, "proxy")).To(BeNil())
	f.Expect(f.sim.Router(f.project, region, "own-router").Nats[0].MinPortsPerVm).To(BeEquivalentTo(256))

	f.deleteAll()
	f.Expect(f.sim.Network(f.project, "own")).To(BeNil())
}

func TestChangesAndDeletesOnlyWhatCarriesItsMark(t *testing.T) {
	f := newFixture(t)
	// Another namespace's Cluster of the same name could have left this description.
	f.existingNetwork(f.project, &compute.Network{Name: "theirs", Description: "capg-cluster-main", Mtu: 8896}, &compute.Subnetwork{Name: "old", IpCidrRange: "10.0.0.0/24"})
	f.set(f.infrastructure, "network: {name: theirs, subnets: [{name: old}, {name: new, cidrBlock: 10.1.0.0/24}]}")
	f.provision()

	f.patch(f.infrastructure, "spec: {network: {subnets: [{name: old, enableFlowLogs: true}, {name: new, cidrBlock: 10.1.0.0/24}]}}")
	f.reports(f.infrastructure, status.Stalled, infrav1.ReasonChangeStalled, "did not create this resource")
	f.deleteAll()
	f.Expect(f.operatorWrites()).To(ConsistOf("subnetworks.insert", "subnetworks.delete", "CreateCluster", "DeleteNodePool", "DeleteCluster"))
	f.Expect(f.sim.Subnetwork(f.project, region, "old")).NotTo(BeNil())
}

func TestKeepsANetworkThatAnotherClusterUses(t *testing.T) {
	f := newFixture(t)
	guest := f.another("guest")
	f.infrastructure.Spec.Network.Name, guest.infrastructure.Spec.Network.Name = "own", "own"
	f.provision()
	guest.create()
	guest.allReady()
	f.deleteAll()
	f.Expect(f.sim.Router(f.project, region, "own-router")).NotTo(BeNil())
}

func TestUsesASharedVPCAndNeverWritesToIt(t *testing.T) {
	f := newFixture(t)
	host := f.project + "-host"
	f.set(f.infrastructure, "network: {name: shared, hostProject: "+host+", subnets: [{name: nodes}]}")
	f.set(f.controlPlane, "clusterNetwork: {pod: {rangeName: pods}, service: {rangeName: services}}")
	f.start(oftenSyncing)
	f.create()
	f.reports(f.infrastructure, status.Stalled, infrav1.ReasonChangeStalled, "host project")

	f.existingNetwork(host, &compute.Network{Name: "shared"}, &compute.Subnetwork{Name: "nodes", IpCidrRange: "10.0.0.0/24",
		SecondaryIpRanges: []*compute.SubnetworkSecondaryRange{{RangeName: "pods", IpCidrRange: "10.4.0.0/14"}, {RangeName: "services", IpCidrRange: "10.8.0.0/20"}}})
	f.allReady()
	f.Expect(f.gke().GetNetworkConfig().GetSubnetwork()).To(Equal("projects/" + host + "/regions/us-central1/subnetworks/nodes"))
	f.deleteAll()
	f.Expect(f.sim.Calls(host).Writes()).To(HaveLen(2), "only the test's own")
}

func TestBindsAndUnbindsTagsAndAppliesLabels(t *testing.T) {
	f := newFixture(t)
	production, staging := f.sim.AddTagValue(f.project+"/env/production"), f.sim.AddTagValue(f.project+"/env/staging")
	f.set(f.infrastructure, "additionalLabels: {team: a}, resourceManagerTags: [{parentID: "+f.project+", key: env, value: staging}]")
	f.provision()
	bound := func() (values []string) {
		for _, binding := range f.sim.TagBindings(f.project) {
			values = append(values, binding.GetTagValue())
		}
		return values
	}
	f.Expect(bound()).To(ConsistOf(staging))
	f.Expect(f.gke().GetResourceLabels()).To(HaveKeyWithValue("team", "a"))

	f.patch(f.infrastructure, "spec: {resourceManagerTags: [{parentID: "+f.project+", key: env, value: production}]}")
	f.Eventually(bound).Should(ConsistOf(production))
	f.patch(f.infrastructure, "spec: {resourceManagerTags: null, additionalLabels: null}")
	f.Eventually(bound).Should(BeEmpty())
	f.Expect(f.gke().GetResourceLabels()).NotTo(HaveKey("team"))
}

func TestKeepsTheRangeThatGKEAddsToASubnet(t *testing.T) {
	f := newFixture(t)
	f.set(f.infrastructure, "network: {subnets: [{name: nodes, cidrBlock: 10.0.0.0/24}]}")
	f.provision()
	theirs := f.sim.Subnetwork(f.project, region, "nodes").SecondaryIpRanges
	f.Expect(theirs).NotTo(BeEmpty())
	f.patch(f.infrastructure, "spec: {network: {subnets: [{name: nodes, cidrBlock: 10.0.0.0/24, secondaryCidrBlocks: {more: 172.20.0.0/20}}]}}")
	f.ready(f.infrastructure)
	f.Expect(f.sim.Subnetwork(f.project, region, "nodes").SecondaryIpRanges).To(And(ContainElements(theirs), HaveLen(len(theirs)+1)))
}
