package google

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/api/compute/v1"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/plan"
)

func (s *Session) inCompute(ctx context.Context, project string) context.Context {
	return s.in(ctx, computeAPI, "projects/"+project)
}

// Zones returns a region's zones, sorted.
func (s *Session) Zones(ctx context.Context, project, region string) ([]string, error) {
	return s.zones.get(project+"/"+region, time.Hour, func() ([]string, error) {
		reply, err := s.compute.Regions.Get(project, region).Context(s.inCompute(ctx, project)).Do()
		if err != nil {
			return nil, reading("region "+region, err)
		}
		var zones []string
		for _, link := range reply.Zones {
			zones = append(zones, path.Base(link))
		}
		slices.Sort(zones)
		return zones, nil
	})
}

// ObserveNetwork fills in the network, the subnets and the router that exist.
func (s *Session) ObserveNetwork(ctx context.Context, network *plan.Network) (err error) {
	project, name := plan.NetworkProject(network.Spec), plan.NetworkName(network.Spec)
	ctx = s.inCompute(ctx, project)
	if network.Live, err = optional(s.compute.Networks.Get(project, name).Context(ctx).Do()); network.Live == nil {
		return reading("network "+name, err)
	}
	network.Subnets = map[plan.SubnetKey]*compute.Subnetwork{}
	for _, key := range network.SubnetKeys() {
		if network.Subnets[key], err = optional(s.compute.Subnetworks.Get(project, key.Region, key.Name).Context(ctx).Do()); err != nil {
			return reading("subnet "+key.String(), err)
		}
	}
	if network.Owned() {
		network.Router, err = optional(s.compute.Routers.Get(project, network.Spec.Region, network.RouterName()).Context(ctx).Do())
	}
	return reading("router "+network.RouterName(), err)
}

// SendCompute makes a Compute Engine call, and returns its operation.
func (s *Session) SendCompute(ctx context.Context, call plan.ComputeCall) (*infrav1.Operation, error) {
	send, scope := s.sendNetwork, "global"
	if call.Subnet != nil {
		send, scope = s.sendSubnet, "regions/"+call.Region
	} else if call.Router != nil {
		send, scope = s.sendRouter, "regions/"+call.Region
	}
	operation, err := send(s.inCompute(ctx, call.Project), call)
	if err != nil {
		return nil, err
	}
	return &infrav1.Operation{Name: "projects/" + call.Project + "/" + scope + "/operations/" + operation.Name, Type: operation.OperationType}, nil
}

func (s *Session) sendNetwork(ctx context.Context, call plan.ComputeCall) (*compute.Operation, error) {
	switch networks := s.compute.Networks; call.Verb {
	case plan.Insert:
		return networks.Insert(call.Project, call.Network).Context(ctx).Do()
	case plan.Delete:
		return networks.Delete(call.Project, call.Network.Name).Context(ctx).Do()
	default:
		return networks.Patch(call.Project, call.Network.Name, call.Network).Context(ctx).Do()
	}
}

func (s *Session) sendRouter(ctx context.Context, call plan.ComputeCall) (*compute.Operation, error) {
	switch routers := s.compute.Routers; call.Verb {
	case plan.Insert:
		return routers.Insert(call.Project, call.Region, call.Router).Context(ctx).Do()
	case plan.Delete:
		return routers.Delete(call.Project, call.Region, call.Router.Name).Context(ctx).Do()
	default:
		return routers.Patch(call.Project, call.Region, call.Router.Name, call.Router).Context(ctx).Do()
	}
}

func (s *Session) sendSubnet(ctx context.Context, call plan.ComputeCall) (*compute.Operation, error) {
	switch subnets, subnet := s.compute.Subnetworks, call.Subnet; call.Verb {
	case plan.Insert:
		return subnets.Insert(call.Project, call.Region, subnet).Context(ctx).Do()
	case plan.Delete:
		return subnets.Delete(call.Project, call.Region, subnet.Name).Context(ctx).Do()
	case plan.ExpandRange:
		request := &compute.SubnetworksExpandIpCidrRangeRequest{IpCidrRange: subnet.IpCidrRange}
		return subnets.ExpandIpCidrRange(call.Project, call.Region, subnet.Name, request).Context(ctx).Do()
	case plan.SetPrivateGoogleAccess:
		request := &compute.SubnetworksSetPrivateIpGoogleAccessRequest{PrivateIpGoogleAccess: subnet.PrivateIpGoogleAccess, ForceSendFields: []string{"PrivateIpGoogleAccess"}}
		return subnets.SetPrivateIpGoogleAccess(call.Project, call.Region, subnet.Name, request).Context(ctx).Do()
	default:
		return subnets.Patch(call.Project, call.Region, subnet.Name, subnet).Context(ctx).Do()
	}
}

// ProviderIDs returns the sorted provider IDs of a node pool's VMs: all of them, or an error.
//
// The pool's instance groups are the authority, and cost a call for each zone. So if the caller
// has an earlier answer, one listing for the whole cluster is first used to see if it still holds.
func (s *Session) ProviderIDs(ctx context.Context, cluster string, pool *pb.NodePool, earlier []string) ([]string, error) {
	project := projectOf(cluster)
	ctx = s.inCompute(ctx, project)
	if len(earlier) > 0 {
		// A failure costs only the shortcut: the listing needs a permission that the groups do not.
		if byPool, err := s.labelledInstances(ctx, cluster); err == nil && slices.Equal(byPool[pool.GetName()], earlier) {
			return earlier, nil
		}
	}
	var ids []string
	for _, link := range pool.GetInstanceGroupUrls() {
		zone, group := segment(link, "zones"), path.Base(link)
		err := s.compute.InstanceGroupManagers.ListManagedInstances(project, zone, group).Pages(ctx, func(page *compute.InstanceGroupManagersListManagedInstancesResponse) error {
			for _, instance := range page.ManagedInstances {
				if instance.Instance != "" && instance.CurrentAction != "DELETING" && instance.CurrentAction != "ABANDONING" {
					ids = append(ids, providerID(project, zone, path.Base(instance.Instance)))
				}
			}
			return nil
		})
		if err != nil {
			return nil, reading("instance group "+group, err)
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// labelledInstances returns the provider IDs of a cluster's VMs by pool, going by the labels that GKE gives them.
func (s *Session) labelledInstances(ctx context.Context, cluster string) (map[string][]string, error) {
	return s.instances.get(cluster, s.cloud.config.ShareReadsFor, func() (map[string][]string, error) {
		project, byPool := projectOf(cluster), map[string][]string{}
		list := s.compute.Instances.AggregatedList(project).
			Filter(fmt.Sprintf("labels.goog-k8s-cluster-name = %q", path.Base(cluster))).
			Fields("nextPageToken", "items/*/instances(name,zone,labels)")
		err := list.Pages(ctx, func(page *compute.InstanceAggregatedList) error {
			for _, scope := range page.Items {
				for _, instance := range scope.Instances {
					if instance.Labels["goog-k8s-cluster-location"] == segment(cluster, "locations") {
						pool := instance.Labels["goog-k8s-node-pool-name"]
						byPool[pool] = append(byPool[pool], providerID(project, path.Base(instance.Zone), instance.Name))
					}
				}
			}
			return nil
		})
		for _, ids := range byPool {
			slices.Sort(ids)
		}
		return byPool, err
	})
}

func providerID(project, zone, instance string) string {
	return "gce://" + project + "/" + zone + "/" + instance
}
