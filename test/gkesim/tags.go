package gkesim

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"cloud.google.com/go/longrunning/autogen/longrunningpb"
	rm "cloud.google.com/go/resourcemanager/apiv3/resourcemanagerpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/emptypb"
)

// containerService starts the full resource name of a cluster.
const containerService = "//container.googleapis.com/"

// AddTagValue defines a tag value, given as "parent/key/value", and returns its name.
func (s *Simulator) AddTagValue(namespacedName string) (name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tagValues[namespacedName] = fmt.Sprintf("tagValues/%d", numericID(namespacedName))
	return s.tagValues[namespacedName]
}

// TagBindings are copies of the bindings on a project's resources.
func (s *Simulator) TagBindings(project string) []*rm.TagBinding {
	s.mu.Lock()
	defer s.mu.Unlock()
	return proto.CloneOf(&rm.ListTagBindingsResponse{TagBindings: s.project(project).bindings}).GetTagBindings()
}

// findTagValue finds a value by either of its names. As in Google Cloud, a missing one looks forbidden.
func (s *Simulator) findTagValue(either string) (*rm.TagValue, error) {
	for namespaced, name := range s.tagValues {
		if either == namespaced || either == name {
			return &rm.TagValue{
				Name:           name,
				NamespacedName: namespaced,
				ShortName:      path.Base(namespaced),
				Parent:         fmt.Sprintf("tagKeys/%d", numericID(path.Dir(namespaced))),
			}, nil
		}
	}
	return nil, status.Errorf(codes.PermissionDenied, "Permission denied on resource %q (or it may not exist).", either)
}

// bindAtCreation records the tags that Compute Engine takes with a new resource.
func (p *project) bindAtCreation(path string, tags map[string]string) {
	for _, value := range inOrder(tags) {
		p.bindings = append(p.bindings, &rm.TagBinding{Parent: "//compute.googleapis.com/" + path, TagValue: value})
	}
}

type tagValues struct {
	rm.UnimplementedTagValuesServer

	sim *Simulator
}

func (t *tagValues) GetNamespacedTagValue(
	_ context.Context, req *rm.GetNamespacedTagValueRequest,
) (*rm.TagValue, error) {
	t.sim.mu.Lock()
	defer t.sim.mu.Unlock()
	return t.sim.findTagValue(req.GetName())
}

// tagBindings binds tags to clusters.
type tagBindings struct {
	rm.UnimplementedTagBindingsServer

	sim *Simulator
}

func (t *tagBindings) ListTagBindings(
	_ context.Context, req *rm.ListTagBindingsRequest,
) (*rm.ListTagBindingsResponse, error) {
	parent := strings.TrimPrefix(req.GetParent(), containerService)
	return withCluster(t.sim, parent, func(c *cluster) (*rm.ListTagBindingsResponse, error) {
		reply := &rm.ListTagBindingsResponse{}
		for _, b := range c.project.bindings {
			if b.GetParent() == containerService+c.path() {
				// The namespaced name is for requests only.
				reply.TagBindings = append(reply.TagBindings,
					&rm.TagBinding{Name: b.GetName(), Parent: b.GetParent(), TagValue: b.GetTagValue()})
			}
		}
		return reply, nil
	})
}

func (t *tagBindings) ListEffectiveTags(
	_ context.Context, req *rm.ListEffectiveTagsRequest,
) (*rm.ListEffectiveTagsResponse, error) {
	parent := strings.TrimPrefix(req.GetParent(), containerService)
	return withCluster(t.sim, parent, func(c *cluster) (*rm.ListEffectiveTagsResponse, error) {
		reply := &rm.ListEffectiveTagsResponse{}
		for _, b := range c.project.bindings {
			if value, err := t.sim.findTagValue(b.GetTagValue()); err == nil && b.GetParent() == containerService+c.path() {
				reply.EffectiveTags = append(reply.EffectiveTags, &rm.EffectiveTag{
					TagValue: value.GetName(), NamespacedTagValue: value.GetNamespacedName(),
					TagKey: value.GetParent(), NamespacedTagKey: path.Dir(value.GetNamespacedName()),
				})
			}
		}
		return reply, nil
	})
}

func (t *tagBindings) CreateTagBinding(
	_ context.Context, req *rm.CreateTagBindingRequest,
) (*longrunningpb.Operation, error) {
	given := req.GetTagBinding()
	if (given.GetTagValue() == "") == (given.GetTagValueNamespacedName() == "") {
		return nil, invalid("Exactly one of tag_value and tag_value_namespaced_name must be set.")
	}
	target := strings.TrimPrefix(given.GetParent(), containerService)
	return withCluster(t.sim, target, func(c *cluster) (*longrunningpb.Operation, error) {
		value, err := t.sim.findTagValue(given.GetTagValue() + given.GetTagValueNamespacedName())
		if err != nil {
			return nil, err
		}
		parent := containerService + c.path()
		for _, b := range c.project.bindings {
			if b.GetParent() == parent && path.Dir(b.GetTagValueNamespacedName()) == path.Dir(value.GetNamespacedName()) {
				return nil, status.Errorf(codes.AlreadyExists,
					"The resource is already bound to %s, which has the same key.", b.GetTagValue())
			}
		}
		binding := &rm.TagBinding{
			Name:                   "tagBindings/" + url.PathEscape(parent) + "/" + value.GetName(),
			Parent:                 parent,
			TagValue:               value.GetName(),
			TagValueNamespacedName: value.GetNamespacedName(),
		}
		c.project.bindings = append(c.project.bindings, binding)
		return finished(binding)
	})
}

func (t *tagBindings) DeleteTagBinding(
	_ context.Context, req *rm.DeleteTagBindingRequest,
) (*longrunningpb.Operation, error) {
	t.sim.mu.Lock()
	defer t.sim.mu.Unlock()
	for _, p := range t.sim.projects {
		if i := slices.IndexFunc(p.bindings, func(b *rm.TagBinding) bool { return b.GetName() == req.GetName() }); i >= 0 {
			p.bindings = slices.Delete(p.bindings, i, i+1)
			return finished(&emptypb.Empty{})
		}
	}
	return nil, status.Errorf(codes.NotFound, "Tag binding %q was not found.", req.GetName())
}

func finished(result proto.Message) (*longrunningpb.Operation, error) {
	response, err := anypb.New(result)
	if err != nil {
		return nil, err
	}
	return &longrunningpb.Operation{
		Name:   "operations/rctb." + randomHex(16),
		Done:   true,
		Result: &longrunningpb.Operation_Response{Response: response},
	}, nil
}
