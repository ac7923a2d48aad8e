//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim

import (
	"fmt"
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
)

// instanceGroup is the managed instance group of one pool in one zone.
type instanceGroup struct {
	cluster    *cluster
	pool, zone string
	// base starts the names of the group and of its instances.
	base      string
	instances []string
	// serial numbers the instances, so that no name comes back.
	serial int
}

func (c *cluster) newGroup(pool, zone string, size int) *instanceGroup {
	prefix := "gke"
	if c.autopilot() {
		prefix = "gk3"
	}
	// GKE cuts both names to fit, so a group's name cannot be worked out from them.
	const room = 32
	name := c.state.GetName()
	cutName := name[:min(len(name), max(room/2, room-len(pool)))]
	cutPool := pool[:min(len(pool), room-len(cutName))]

	g := &instanceGroup{
		cluster: c, pool: pool, zone: zone,
		base: fmt.Sprintf("%s-%s-%s-%s", prefix, cutName, cutPool, randomHex(8)),
	}
	g.resize(size)
	return g
}

func (g *instanceGroup) name() string { return g.base + "-grp" }

func (g *instanceGroup) zonePath() string {
	return "projects/" + g.cluster.project.id + "/zones/" + g.zone
}

func (g *instanceGroup) selfLink() string {
	return computeRoot + g.zonePath() + "/instanceGroupManagers/" + g.name()
}

func (g *instanceGroup) providerID(instance string) string {
	return fmt.Sprintf("gce://%s/%s/%s", g.cluster.project.id, g.zone, instance)
}

func (g *instanceGroup) resize(size int) {
	for len(g.instances) < size {
		// An odd multiplier visits every suffix once, and in no useful order.
		g.serial++
		g.instances = append(g.instances, fmt.Sprintf("%s-%04x", g.base, g.serial*40503%0x10000))
	}
	g.instances = g.instances[:size]
}

func (c *cluster) groupsOf(pool string) []*instanceGroup {
	return slices.DeleteFunc(slices.Clone(c.groups), func(g *instanceGroup) bool { return g.pool != pool })
}

func (c *cluster) dropGroups(groups []*instanceGroup) {
	c.groups = slices.DeleteFunc(c.groups, func(g *instanceGroup) bool { return slices.Contains(groups, g) })
}

func (c *cluster) resize(pool string, perZone int32) {
	for _, g := range c.groupsOf(pool) {
		g.resize(int(perZone))
	}
}

func (c *cluster) recreateInstances(pool string) {
	for _, g := range c.groupsOf(pool) {
		size := len(g.instances)
		g.resize(0)
		g.resize(size)
	}
}

// replaceNodes is an upgrade that gives a pool new nodes. A blue-green one runs both sets of groups
// side by side until it ends.
func (c *cluster) replaceNodes(pool *pb.NodePool) change {
	blue := c.groupsOf(pool.GetName())
	if pool.GetUpgradeSettings().GetStrategy() != pb.NodePoolUpdateStrategy_BLUE_GREEN {
		return c.surge(pool)
	}
	green := make([]*instanceGroup, len(blue))
	for i, g := range blue {
		green[i] = c.newGroup(g.pool, g.zone, len(g.instances))
	}
	return change{
		kind:    pb.Operation_UPGRADE_NODES,
		start:   func() { c.groups = append(c.groups, green...) },
		succeed: func() { c.dropGroups(blue) },
		abort:   func(*pb.StatusCondition) { c.dropGroups(green) },
	}
}

// surge is an upgrade in place. It works on one zone at a time, so only one group has extra instances.
func (c *cluster) surge(pool *pb.NodePool) change {
	g := c.groupsOf(pool.GetName())[0]
	extra := min(int(pool.GetUpgradeSettings().GetMaxSurge()), len(g.instances))
	shrink := func() { g.resize(max(0, len(g.instances)-extra)) }
	return change{
		kind:  pb.Operation_UPGRADE_NODES,
		start: func() { g.resize(len(g.instances) + extra) },
		abort: func(*pb.StatusCondition) { shrink() },
		succeed: func() {
			shrink()
			c.recreateInstances(pool.GetName())
		},
	}
}

// settleGroups gives each pool a group in each of its zones, and reports them in the cluster.
func (c *cluster) settleGroups() {
	state := c.state
	c.groups = slices.DeleteFunc(c.groups, func(g *instanceGroup) bool {
		return !slices.Contains(findPool(state, g.pool).GetLocations(), g.zone)
	})

	state.InstanceGroupUrls, state.CurrentNodeCount, state.NodeConfig = nil, 0, nil
	for i, pool := range state.GetNodePools() {
		size := 0
		if pool.GetStatus() == pb.NodePool_RUNNING {
			size = int(pool.GetInitialNodeCount())
		}
		for _, zone := range pool.GetLocations() {
			if !slices.ContainsFunc(c.groupsOf(pool.GetName()), func(g *instanceGroup) bool { return g.zone == zone }) {
				c.groups = append(c.groups, c.newGroup(pool.GetName(), zone, size))
			}
		}

		pool.InstanceGroupUrls = nil
		for _, g := range c.groupsOf(pool.GetName()) {
			pool.InstanceGroupUrls = append(pool.InstanceGroupUrls, g.selfLink())
			state.CurrentNodeCount += int32(len(g.instances))
		}
		state.InstanceGroupUrls = append(state.InstanceGroupUrls, pool.GetInstanceGroupUrls()...)
		if i == 0 {
			state.NodeConfig, state.CurrentNodeVersion = proto.CloneOf(pool.GetConfig()), pool.GetVersion()
		}
	}
}
