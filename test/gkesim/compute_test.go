//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	resourcemanager "cloud.google.com/go/resourcemanager/apiv3"
	rm "cloud.google.com/go/resourcemanager/apiv3/resourcemanagerpb"
	. "github.com/onsi/gomega"
	"google.golang.org/api/compute/v1"
	"google.golang.org/grpc/codes"

	"github.com/quintet-operators/quintet/test/gkesim"
)

func groupOf(url string) (zone, name string) {
	parts := strings.Split(url, "/")
	return parts[len(parts)-3], parts[len(parts)-1]
}

// await expects a Compute call to be accepted, and waits for its operation.
func (u *user) await(op *compute.Operation, err error) *compute.Operation {
	u.t.Helper()
	u.Expect(err).NotTo(HaveOccurred())
	if op.Region == "" {
		op, err = u.compute.GlobalOperations.Wait(u.project, op.Name).Do()
	} else {
		op, err = u.compute.RegionOperations.Wait(u.project, region, op.Name).Do()
	}
	u.Expect(op, err).To(HaveField("Status", "DONE"))
	return op
}

func (u *user) insertNetwork() (*compute.Operation, error) {
	network := &compute.Network{Name: "net", ForceSendFields: []string{"AutoCreateSubnetworks"}}
	return u.compute.Networks.Insert(u.project, network).Do()
}

func (u *user) insertSubnet(name, block string) (*compute.Operation, error) {
	subnet := &compute.Subnetwork{Name: name, Network: "global/networks/net", IpCidrRange: block}
	return u.compute.Subnetworks.Insert(u.project, region, subnet).Do()
}

func TestNetworkIsNotReadyUntilItsOperationEnds(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	release := u.inject(gkesim.Fault{Effect: gkesim.Hold})
	op, err := u.insertNetwork()

	_, early := u.insertSubnet("nodes", "10.0.0.0/20")
	u.Expect(early).To(MatchError(ContainSubstring("resourceNotReady")))
	u.Expect(u.compute.GlobalOperations.AggregatedList(u.project).Filter("status != DONE").Do()).
		To(HaveField("Items", HaveKey("global")))
	release()
	u.await(op, err)

	u.inject(gkesim.Fault{Times: 1, Effect: gkesim.FailOperation, Err: gkesim.ErrQuota})
	u.Expect(u.await(u.insertSubnet("nodes", "10.0.0.0/20")).Error).NotTo(BeNil())
	u.await(u.insertSubnet("nodes", "10.0.0.0/20"))
	_, err = u.insertSubnet("other", "10.0.8.0/24")
	u.Expect(err).To(MatchError(ContainSubstring("conflicts")))
}

func TestWhatIsInUseCannotBeRemoved(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	inUse := MatchError(ContainSubstring("resourceInUseByAnotherResource"))
	u.await(u.insertNetwork())
	u.await(u.insertSubnet("nodes", "10.0.0.0/20"))
	u.await(u.compute.Routers.Insert(u.project, region, &compute.Router{Name: "router", Network: "global/networks/net"}).Do())
	stale := sim.Subnetwork(u.project, region, "nodes").Fingerprint
	u.finish(u.create(&pb.Cluster{Network: "net", Subnetwork: "nodes", InitialNodeCount: 1}))

	withoutRanges := &compute.Subnetwork{Fingerprint: stale, ForceSendFields: []string{"SecondaryIpRanges"}}
	_, err := u.compute.Subnetworks.Patch(u.project, region, "nodes", withoutRanges).Do()
	u.Expect(err).To(MatchError(ContainSubstring("conditionNotMet")))
	withoutRanges.Fingerprint = sim.Subnetwork(u.project, region, "nodes").Fingerprint
	_, err = u.compute.Subnetworks.Patch(u.project, region, "nodes", withoutRanges).Do()
	u.Expect(err).To(inUse)
	_, err = u.compute.Subnetworks.Delete(u.project, region, "nodes").Do()
	u.Expect(err).To(inUse)

	u.finish(u.gke.DeleteCluster(t.Context(), &pb.DeleteClusterRequest{Name: u.path()}))
	u.await(u.compute.Subnetworks.Delete(u.project, region, "nodes").Do())
	_, err = u.compute.Networks.Delete(u.project, "net").Do()
	u.Expect(err).To(inUse)
	u.await(u.compute.Routers.Delete(u.project, region, "router").Do())
	u.await(u.compute.Networks.Delete(u.project, "net").Do())
	u.Expect(sim.Network(u.project, "net")).To(BeNil())
}

func TestInstancesAreListedInPages(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	u.finish(u.create(&pb.Cluster{InitialNodeCount: 501}))
	u.finish(u.create(&pb.Cluster{Name: "other", InitialNodeCount: 1}))
	providerID := func(zone, name string) string { return fmt.Sprintf("gce://%s/%s/%s", u.project, path.Base(zone), name) }

	var managed, labelled []string
	for _, url := range u.cluster().GetInstanceGroupUrls() {
		zone, group := groupOf(url)
		u.Expect(u.compute.InstanceGroupManagers.ListManagedInstances(u.project, zone, group).Pages(t.Context(),
			func(page *compute.InstanceGroupManagersListManagedInstancesResponse) error {
				for _, instance := range page.ManagedInstances {
					managed = append(managed, providerID(zone, path.Base(instance.Instance)))
				}
				return nil
			})).To(Succeed())
	}
	u.Expect(u.compute.Instances.AggregatedList(u.project).Filter(`labels.goog-k8s-cluster-name = "main"`).Pages(t.Context(),
		func(page *compute.InstanceAggregatedList) error {
			for _, scope := range page.Items {
				for _, instance := range scope.Instances {
					labelled = append(labelled, providerID(instance.Zone, instance.Name))
				}
			}
			return nil
		})).To(Succeed())

	u.Expect(slices.Sorted(slices.Values(managed))).To(And(HaveLen(1503), Equal(u.nodes("default-pool"))))
	u.Expect(slices.Sorted(slices.Values(labelled))).To(Equal(u.nodes("default-pool")))
	u.Expect(sim.Calls(u.project).Of("instanceGroupManagers.listManagedInstances")).To(HaveLen(6))
}

func TestAClusterTakesOneValueOfEachTag(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	u.finish(u.create(withPools("a")))
	options, _ := sim.ClientOptions()
	tags, err := resourcemanager.NewTagBindingsClient(t.Context(), options...)
	u.Expect(err).NotTo(HaveOccurred())
	defer tags.Close()
	parent, key := "//container.googleapis.com/"+u.path(), u.project+"/stage/"
	bind := func(value string) (*resourcemanager.CreateTagBindingOperation, error) {
		return tags.CreateTagBinding(t.Context(), &rm.CreateTagBindingRequest{
			TagBinding: &rm.TagBinding{Parent: parent, TagValueNamespacedName: key + value},
		})
	}
	sim.AddTagValue(key + "live")
	sim.AddTagValue(key + "trial")

	op, err := bind("live")
	u.Expect(err).NotTo(HaveOccurred())
	binding, err := op.Wait(t.Context())
	u.Expect(err).NotTo(HaveOccurred())
	u.Expect(tags.ListEffectiveTags(t.Context(), &rm.ListEffectiveTagsRequest{Parent: parent}).Next()).
		To(HaveField("NamespacedTagValue", key+"live"))
	_, err = bind("trial")
	u.Expect(err).To(beRefused(codes.AlreadyExists, "same key"))
	_, err = bind("unknown")
	u.Expect(err).To(beRefused(codes.PermissionDenied, "may not exist"))

	_, err = tags.DeleteTagBinding(t.Context(), &rm.DeleteTagBindingRequest{Name: binding.GetName()})
	u.Expect(err).NotTo(HaveOccurred())
	u.Expect(sim.TagBindings(u.project)).To(BeEmpty())
}
