package controllers

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/source"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/shared/status"
)

// publish applies Ingresses or HTTPRoutes.
func (b *Base) publish(ctx context.Context, routes []client.Object) error {
	if len(routes) == 0 {
		return nil
	}
	if _, needsGatewayAPI := routes[0].(*gatewayv1.HTTPRoute); needsGatewayAPI {
		served, err := b.httpRoutes.start()
		if err != nil {
			return err
		}
		if !served {
			return status.Wait(v1alpha1.ReasonGatewayAPIMissing, 30*time.Second, "spec.expose.gateway: install the Gateway API, or use spec.expose.ingress")
		}
	}
	return b.applyAll(ctx, routes...)
}

// httpRouteWatch watches HTTPRoutes from the time when the cluster serves them, which may be never.
type httpRouteWatch struct {
	cache  cache.Cache
	mapper meta.RESTMapper

	mu      sync.Mutex
	watches []func() error
	started atomic.Bool
}

// add has the controller of this kind take part.
func (w *httpRouteWatch) add(c controller.Controller, kind string) {
	w.watches = append(w.watches, func() error {
		return c.Watch(source.Kind[client.Object](w.cache, &gatewayv1.HTTPRoute{}, enqueueOwner(kind)))
	})
}

// start begins to watch unless it has, and reports whether the cluster serves HTTPRoutes.
func (w *httpRouteWatch) start() (served bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.started.Load() {
		return true, nil
	}
	_, err = w.mapper.RESTMapping(schema.GroupKind{Group: gatewayv1.GroupName, Kind: "HTTPRoute"}, gatewayv1.GroupVersion.Version)
	if meta.IsNoMatchError(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	for _, watch := range w.watches {
		err = errors.Join(err, watch())
	}
	w.started.Store(err == nil)
	return err == nil, err
}
