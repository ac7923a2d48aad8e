// Package cluster finds kinds, and lists and watches their objects without caching them.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/quintet-operators/quintet/k8syncer/config"
)

var (
	namespaces = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
	crds       = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
)

// Client is a connection to one cluster.
type Client struct {
	dynamic   dynamic.Interface
	discovery *discovery.DiscoveryClient
	metadata  metadata.Interface

	mu           sync.Mutex
	id           string
	unidentified sync.Once
}

// New makes no request.
func New(cfg *rest.Config) (*Client, error) {
	cfg = rest.CopyConfig(cfg)
	cfg.WarningHandler = rest.NoWarnings{} // A wildcard lists deprecated kinds too.
	cfg.DisableCompression = true          // It costs the API server more than it saves on a cluster's network.
	var c Client
	var errs [3]error
	c.dynamic, errs[0] = dynamic.NewForConfig(cfg)
	// These two make short requests, for which the API server allows a minute.
	cfg = rest.CopyConfig(cfg)
	cfg.Timeout = 70 * time.Second
	c.discovery, errs[1] = discovery.NewDiscoveryClientForConfig(cfg)
	c.metadata, errs[2] = metadata.NewForConfig(cfg)
	return &c, errors.Join(errs[:]...)
}

// ID returns the UID of the namespace kube-system, or "" without the right to
// read it. It fails if another cluster answers than the last time.
func (c *Client) ID(ctx context.Context) (string, error) {
	namespace, err := c.metadata.Resource(namespaces).Get(ctx, metav1.NamespaceSystem, metav1.GetOptions{})
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case apierrors.IsForbidden(err) && c.id == "":
		c.unidentified.Do(func() {
			logr.FromContextOrDiscard(ctx).Info("Files of objects that were deleted earlier are kept: to prune them, allow get on the namespace kube-system, which identifies the cluster")
		})
		return "", nil
	case err != nil:
		return "", fmt.Errorf("identifying the cluster: %w", err)
	case c.id != "" && c.id != string(namespace.UID):
		return "", fmt.Errorf("cluster %s was replaced by cluster %s; restart k8syncer", c.id, namespace.UID)
	}
	c.id = string(namespace.UID)
	return c.id, nil
}

// Kind is a kind as the API server serves it.
type Kind struct {
	schema.GroupVersionKind
	Resource   string
	Namespaced bool
}

// Objects returns the client for a kind, in one namespace or all.
func (c *Client) Objects(kind Kind, namespace string) dynamic.ResourceInterface {
	return c.dynamic.Resource(kind.GroupVersion().WithResource(kind.Resource)).Namespace(namespace)
}

// ErrNotServed says that the API server does not know a kind.
var ErrNotServed = errors.New("the cluster does not serve this kind")

// Find looks up one kind.
func (c *Client) Find(ctx context.Context, gvk schema.GroupVersionKind) (Kind, error) {
	list, err := c.discovery.ServerResourcesForGroupVersionWithContext(ctx, gvk.GroupVersion().String())
	if err != nil && !apierrors.IsNotFound(err) {
		return Kind{}, fmt.Errorf("looking up %s %s: %w", gvk.GroupVersion(), gvk.Kind, err)
	}
	if err == nil {
		for _, resource := range list.APIResources {
			if resource.Kind == gvk.Kind && !strings.Contains(resource.Name, "/") {
				return Kind{GroupVersionKind: gvk, Resource: resource.Name, Namespaced: resource.Namespaced}, nil
			}
		}
	}
	return Kind{}, fmt.Errorf("%s %s: %w", gvk.GroupVersion(), gvk.Kind, ErrNotServed)
}

// Resolve returns the kinds that a resource stands for now. With an error, there may be more.
func (c *Client) Resolve(ctx context.Context, r *config.Resource) ([]Kind, error) {
	if !r.IsWildcard() {
		kind, err := c.Find(ctx, schema.GroupVersionKind{Group: r.Group, Version: r.Version, Kind: r.Kind})
		if err != nil {
			return nil, err
		}
		if !kind.Namespaced && !r.SelectsNamespace("") {
			return nil, fmt.Errorf("%s has no namespaces, so the sync must name none", r.Kind)
		}
		return []Kind{kind}, nil
	}

	kinds, err := c.Kinds(ctx)
	if failed, ok := errors.AsType[*discovery.ErrGroupDiscoveryFailed](err); ok {
		err = nil
		for groupVersion, cause := range failed.Groups {
			if r.SelectsKind(schema.GroupKind{Group: groupVersion.Group, Kind: config.Wildcard}) {
				err = errors.Join(err, fmt.Errorf("looking up the kinds of %s: %w", groupVersion, cause))
			}
		}
	}
	return slices.DeleteFunc(kinds, func(kind Kind) bool {
		return !r.SelectsKind(kind.GroupKind()) || !kind.Namespaced && !r.SelectsNamespace("")
	}), err
}

// Kinds returns all that can be watched, each in its preferred version. With an error, there may be more.
func (c *Client) Kinds(ctx context.Context) ([]Kind, error) {
	lists, err := c.discovery.ServerPreferredResourcesWithContext(ctx)
	var kinds []Kind
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if slices.Contains(resource.Verbs, "list") && slices.Contains(resource.Verbs, "watch") {
				gvk := schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind)
				kinds = append(kinds, Kind{GroupVersionKind: gvk, Resource: resource.Name, Namespaced: resource.Namespaced})
			}
		}
	}
	return kinds, err
}

// Definition is the state of a kind's CustomResourceDefinition.
type Definition struct {
	// UID is empty for a built-in kind, and without the right to read the definition.
	UID      string
	Deleting bool
}

// Definition looks up the CustomResourceDefinition of a kind.
func (c *Client) Definition(ctx context.Context, kind Kind) (Definition, error) {
	if !strings.Contains(kind.Group, ".") { // The group of a custom resource has one.
		return Definition{}, nil
	}
	crd, err := c.metadata.Resource(crds).Get(ctx, kind.Resource+"."+kind.Group, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err) || apierrors.IsForbidden(err):
		return Definition{}, nil
	case err != nil:
		return Definition{}, fmt.Errorf("reading the definition of %s: %w", kind.Kind, err)
	}
	return Definition{UID: string(crd.UID), Deleting: crd.DeletionTimestamp != nil}, nil
}
