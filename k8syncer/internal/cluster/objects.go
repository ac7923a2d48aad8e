package cluster

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"
)

const (
	minPageSize  = 250
	watchTimeout = 5 * time.Minute
)

// Query names a set of objects.
type Query struct {
	Kind Kind
	// Namespace is empty for all of them.
	Namespace     string
	LabelSelector string
}

// page is a list as it is sent. Decoding straight into it takes a fraction of
// the time of the dynamic client, which reads every item several times.
type page struct {
	Metadata metav1.ListMeta  `json:"metadata"`
	Items    []map[string]any `json:"items"`
}

// List calls each for every object, and returns the version to watch from.
// It holds a few pages at most, and fetches the next while each works.
func (c *Client) List(ctx context.Context, query Query, each func(*unstructured.Unstructured) error) (string, error) {
	var version string
	pages := make(chan *page)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(pages)
		for token, listed := "", 0; ; {
			// Each page costs the API server a walk over all that remains. Pages of one size would
			// make a long list quadratic, so they grow with what has been listed.
			next, err := c.page(ctx, query, token, max(minPageSize, listed/40))
			if err != nil {
				return fmt.Errorf("listing %s: %w", query.Kind.Resource, err)
			}
			listed += len(next.Items)
			select {
			case pages <- next:
			case <-ctx.Done():
				return ctx.Err()
			}
			if version, token = next.Metadata.ResourceVersion, next.Metadata.Continue; token == "" {
				return nil
			}
		}
	})
	group.Go(func() error {
		for next := range pages {
			for _, item := range next.Items {
				obj := &unstructured.Unstructured{Object: item}
				obj.SetGroupVersionKind(query.Kind.GroupVersionKind)
				if err := each(obj); err != nil {
					return err
				}
			}
		}
		return nil
	})
	err := group.Wait()
	return version, err
}

func (c *Client) page(ctx context.Context, query Query, token string, size int) (*page, error) {
	prefix := "/apis"
	if query.Kind.Group == "" {
		prefix = "/api"
	}
	request := c.discovery.RESTClient().Get().AbsPath(path.Join(prefix, query.Kind.GroupVersion().String())).
		NamespaceIfScoped(query.Namespace, query.Namespace != "").Resource(query.Kind.Resource).
		SetHeader("Accept", "application/json").Param("limit", strconv.Itoa(size))
	if query.LabelSelector != "" {
		request.Param("labelSelector", query.LabelSelector)
	}
	if token != "" {
		request.Param("continue", token)
	}
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	body, _ := result.Raw()
	var decoded page
	if err := json.Unmarshal(body, &decoded); err != nil {
		return nil, err
	}
	if decoded.Metadata.ResourceVersion == "" && len(decoded.Items) == 0 {
		// A proxy's "{}" must not pass for a list with nothing in it.
		return nil, fmt.Errorf("the answer of %d bytes is not a list", len(body))
	}
	return &decoded, nil
}

// Watch calls each for every change after version. It returns when it can no
// longer be sure to miss none, and the caller has to list again.
func (c *Client) Watch(ctx context.Context, query Query, version string, each func(watch.EventType, *unstructured.Unstructured) error) error {
	for {
		began := time.Now()
		if err := c.watchOnce(ctx, query, &version, each); err != nil {
			return fmt.Errorf("watching %s: %w", query.Kind.Resource, err)
		}
		select { // A server that ends each watch at once gets one a second.
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second - time.Since(began)):
		}
		// Another cluster at the same address might accept the version, and mean something else by it.
		if _, err := c.ID(ctx); err != nil {
			return err
		}
	}
}

func (c *Client) watchOnce(ctx context.Context, query Query, version *string, each func(watch.EventType, *unstructured.Unstructured) error) error {
	ctx, cancel := context.WithTimeout(ctx, watchTimeout+time.Minute)
	defer cancel()
	watcher, err := c.Objects(query.Kind, query.Namespace).Watch(ctx, metav1.ListOptions{
		ResourceVersion:     *version,
		LabelSelector:       query.LabelSelector,
		AllowWatchBookmarks: true,
		TimeoutSeconds:      new(int64(watchTimeout.Seconds())),
	})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		obj, ok := event.Object.(*unstructured.Unstructured)
		if !ok || event.Type == watch.Error {
			return apierrors.FromObject(event.Object)
		}
		*version = obj.GetResourceVersion()
		if event.Type != watch.Bookmark {
			if err := each(event.Type, obj); err != nil {
				return err
			}
		}
	}
	return nil
}

// OnDefinitionChange calls changed whenever a CustomResourceDefinition comes,
// changes or goes, until the watch ends. It is a hint: some changes are missed.
func (c *Client) OnDefinitionChange(ctx context.Context, changed func()) {
	list, err := c.metadata.Resource(crds).List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return
	}
	watcher, err := c.dynamic.Resource(crds).Watch(ctx, metav1.ListOptions{ResourceVersion: list.ResourceVersion})
	if err != nil {
		return
	}
	defer watcher.Stop()
	for range watcher.ResultChan() {
		changed()
	}
}
