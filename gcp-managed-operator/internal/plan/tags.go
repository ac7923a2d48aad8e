package plan

import (
	"net/url"
	"slices"
	"strings"

	"cloud.google.com/go/resourcemanager/apiv3/resourcemanagerpb"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/util/sets"
)

const tagsField = "resourceManagerTags/"

// UsesTags reports whether the plan needs the cluster's tags. Most clusters have none, and are spared the call.
func (c *Cluster) UsesTags() bool {
	return len(c.Infrastructure.ResourceManagerTags) > 0 || slices.ContainsFunc(c.Managed, func(field string) bool { return strings.HasPrefix(field, tagsField) })
}

// TagParent returns the cluster's name as Resource Manager spells it.
func (c *Cluster) TagParent() string {
	return "//container.googleapis.com/" + ClusterPath(c.ControlPlane)
}

// planTags unbinds first, because a resource takes only one value of each key.
func (c *Cluster) planTags(p *gkePlanner) {
	if c.Tags == nil {
		// They could not be read, so nothing is planned and nothing is forgotten.
		for _, field := range c.Managed {
			if strings.HasPrefix(field, tagsField) {
				p.managed.Insert(field)
			}
		}
		return
	}
	want := sets.New[string]()
	for _, tag := range c.Infrastructure.ResourceManagerTags {
		want.Insert(tag.ParentID + "/" + tag.Key + "/" + tag.Value)
	}
	for _, tag := range sortedKeys(c.Tags) {
		if !want.Has(tag) {
			setting(p, tagsField+tag, nil, "bound", "", func(string) proto.Message {
				return &resourcemanagerpb.DeleteTagBindingRequest{Name: "tagBindings/" + url.PathEscape(c.TagParent()) + "/" + c.Tags[tag]}
			})
		}
	}
	for _, tag := range sets.List(want) {
		have := ""
		if c.Tags[tag] != "" {
			have = "bound"
		}
		setting(p, tagsField+tag, new("bound"), have, "", func(string) proto.Message {
			return &resourcemanagerpb.CreateTagBindingRequest{TagBinding: &resourcemanagerpb.TagBinding{Parent: c.TagParent(), TagValueNamespacedName: tag}}
		})
	}
}
