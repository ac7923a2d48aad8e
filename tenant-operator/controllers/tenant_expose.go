package controllers

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
)

// expose finds the tenant's endpoints. If the ones in the spec cannot be had, a tenant that runs stays at its own.
func (p *tenantPass) expose(ctx context.Context) error {
	err := p.applyExposure(ctx)
	published, running := p.Published()
	if err == nil || !running || p.service.Spec.ClusterIP == "" {
		return err
	}
	p.setbacks = append(p.setbacks, err)
	p.Endpoints = controlplane.Endpoints{API: published, Internal: controlplane.Address{Host: p.service.Spec.ClusterIP, Port: controlplane.APIPort}}
	return nil
}

// applyExposure adds the new way in before it takes the old one away, which is only once no kubeconfig of ours names that.
func (p *tenantPass) applyExposure(ctx context.Context) error {
	var leaving string
	if published, exists := p.Published(); exists {
		if wanted, _ := controlplane.Locate(p.Tenant, p.service); wanted.API != published {
			leaving = published.Host
		}
	}
	routes, staleRoutes := controlplane.TLSRoutes(p.Tenant, leaving)
	if leaving == "" && p.service.Annotations[controlplane.RoutedAnnotation] != "" {
		for _, route := range staleRoutes {
			if _, err := p.host.Delete(ctx, route); err != nil && !meta.IsNoMatchError(err) {
				return err
			}
		}
	}
	if err := p.applyService(ctx, leaving != ""); err != nil {
		return err
	}
	for _, route := range routes {
		if _, err := p.host.Apply(ctx, route); err != nil {
			return fmt.Errorf("spec.service.gateway: %w", err)
		}
	}
	if ingress, wanted := controlplane.Ingress(p.Tenant, leaving); wanted || leaving == "" {
		if err := p.applyIf(ctx, wanted, ingress); err != nil {
			return err
		}
	}
	var located bool
	if p.Endpoints, located = controlplane.Locate(p.Tenant, p.service); !located {
		return status.Wait(v1alpha1.ReasonAddressPending, 0, "Waiting for the load balancer of the Service %s to get an address", p.key(controlplane.APIServer))
	}
	return nil
}

// reach orders the types of Service. Each has the addresses of those before it.
var reach = map[corev1.ServiceType]int{corev1.ServiceTypeClusterIP: 1, corev1.ServiceTypeNodePort: 2, corev1.ServiceTypeLoadBalancer: 3}

// addressRelease tries for about five seconds.
var addressRelease = wait.Backoff{Duration: 20 * time.Millisecond, Factor: 2, Steps: 9}

func (p *tenantPass) applyService(ctx context.Context, moving bool) error {
	live, service := p.service, controlplane.Service(p.Tenant, p.running.Started())
	if moving && reach[service.Spec.Type] < reach[live.Spec.Type] {
		return nil
	}
	if routed := live.Annotations[controlplane.RoutedAnnotation]; moving && routed != "" {
		service.Annotations[controlplane.RoutedAnnotation] = routed
	}
	if published, exists := p.Published(); exists && live.Name == "" {
		// Kubeconfigs and nodes know the lost Service's address. Only if another has taken it does the tenant move.
		same := controlplane.ServiceAt(p.Tenant, service, published)
		// The API server announces a deletion before it frees the address, so at first that looks taken.
		err := retry.OnError(addressRelease, apierrors.IsInvalid, func() error {
			_, err := p.host.Apply(ctx, same)
			return err
		})
		if err == nil {
			p.service = same
		}
		if !apierrors.IsInvalid(err) {
			return err
		}
	}
	// If the Service was deleted since it was read, applying it must not make one at another address.
	service.Spec.ClusterIP = live.Spec.ClusterIP
	if port := &service.Spec.Ports[0]; port.NodePort == 0 && service.Spec.Type != corev1.ServiceTypeClusterIP && len(live.Spec.Ports) > 0 {
		port.NodePort = live.Spec.Ports[0].NodePort
	}
	if _, err := p.host.Apply(ctx, service); err != nil {
		return err
	}
	p.service = service
	return nil
}
