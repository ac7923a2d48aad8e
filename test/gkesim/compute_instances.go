package gkesim

import (
	"path"
	"regexp"

	"google.golang.org/api/compute/v1"
)

const running = "RUNNING"

// visibleGroups lists the groups in a request's zone, or in all. Autopilot's are hidden.
func (r *computeRequest) visibleGroups() []*instanceGroup {
	var groups []*instanceGroup
	for _, c := range inOrder(r.project.clusters) {
		for _, g := range c.groups {
			if zone := r.PathValue("zone"); !c.autopilot() && (zone == "" || zone == g.zone) {
				groups = append(groups, g)
			}
		}
	}
	return groups
}

func (r *computeRequest) group() (*instanceGroup, error) {
	for _, g := range r.visibleGroups() {
		if g.name() == r.PathValue("name") {
			return g, nil
		}
	}
	return nil, notFound(r.path)
}

func (g *instanceGroup) manager() *compute.InstanceGroupManager {
	size := int64(len(g.instances))
	return &compute.InstanceGroupManager{
		Kind:                        "compute#instanceGroupManager",
		Id:                          numericID(g.name()),
		Name:                        g.name(),
		BaseInstanceName:            g.base,
		SelfLink:                    g.selfLink(),
		Zone:                        computeRoot + g.zonePath(),
		InstanceGroup:               computeRoot + g.zonePath() + "/instanceGroups/" + g.name(),
		ListManagedInstancesResults: "PAGINATED",
		TargetSize:                  size,
		CurrentActions:              &compute.InstanceGroupManagerActionsSummary{None: size},
		Status:                      &compute.InstanceGroupManagerStatus{IsStable: true},
		ForceSendFields:             []string{"TargetSize"},
	}
}

func (g *instanceGroup) instanceLink(name string) string {
	return computeRoot + g.zonePath() + "/instances/" + name
}

// labels are those of the group's instances.
func (g *instanceGroup) labels() map[string]string {
	c := g.cluster
	labels := with(findPool(c.state, g.pool).GetConfig().GetResourceLabels(), "goog-gke-node", "")
	labels["goog-k8s-cluster-name"] = c.state.GetName()
	labels["goog-k8s-cluster-location"] = c.state.GetLocation()
	labels["goog-k8s-node-pool-name"] = g.pool
	return labels
}

func getGroup(r *computeRequest) (any, error) {
	g, err := r.group()
	if err != nil {
		return nil, err
	}
	return g.manager(), nil
}

func listManagedInstances(r *computeRequest) (any, error) {
	g, err := r.group()
	if err != nil {
		return nil, err
	}
	names, next := page(r.Request, g.instances)
	reply := &compute.InstanceGroupManagersListManagedInstancesResponse{NextPageToken: next}
	for _, name := range names {
		reply.ManagedInstances = append(reply.ManagedInstances, &compute.ManagedInstance{
			Id: numericID(name), Name: name, Instance: g.instanceLink(name), InstanceStatus: running, CurrentAction: "NONE",
		})
	}
	return reply, nil
}

var labelFilter = regexp.MustCompile(`^labels\.([\w-]+) *= *"?([\w-]*)"?$`)

// aggregateInstances lists a project's instances, with at most a filter on one label.
func aggregateInstances(r *computeRequest) (any, error) {
	filter := r.URL.Query().Get("filter")
	label := labelFilter.FindStringSubmatch(filter)
	if filter != "" && label == nil {
		return nil, unmodelled("filter " + filter)
	}
	var instances []*compute.Instance
	for _, g := range r.visibleGroups() {
		labels := g.labels()
		if label != nil && labels[label[1]] != label[2] {
			continue
		}
		for _, name := range g.instances {
			instances = append(instances, &compute.Instance{
				Kind: "compute#instance", Id: numericID(name), Name: name, Labels: labels,
				SelfLink: g.instanceLink(name), Zone: computeRoot + g.zonePath(), Status: running,
			})
		}
	}

	instances, next := page(r.Request, instances)
	byZone := map[string]compute.InstancesScopedList{}
	for _, instance := range instances {
		scope := "zones/" + path.Base(instance.Zone)
		byZone[scope] = compute.InstancesScopedList{Instances: append(byZone[scope].Instances, instance)}
	}
	return &compute.InstanceAggregatedList{Items: byZone, NextPageToken: next}, nil
}
