// Package controlplane computes the host objects of a tenant. It talks to no server.
package controlplane

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pod"
)

// The components. Each is the name of a Deployment, of its image and of its program.
const (
	APIServer         = "kube-apiserver"
	ControllerManager = "kube-controller-manager"
	Scheduler         = "kube-scheduler"
)

const (
	// APIPort is the API server's port, in its Pod and on its Service.
	APIPort    = 6443
	tunnelPort = 8132

	// PrefixAnnotation on a namespace tells its Tenant from an earlier one of the same name.
	PrefixAnnotation = "tenant.quintet.dev/etcd-prefix"
	// PlacementAnnotation on a namespace holds the other fields that its Tenant can never change.
	PlacementAnnotation = "tenant.quintet.dev/placement"
	// RoutedAnnotation on the Service says that TLSRoutes may exist. They cannot be cached, since a host may lack the kind.
	RoutedAnnotation = "tenant.quintet.dev/tls-routes"
)

// Meta returns the metadata of an object in the tenant's namespace.
func Meta(tenant *v1alpha1.Tenant, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: tenant.HostNamespace(), Labels: map[string]string{v1alpha1.TenantLabel: tenant.Name}}
}

func podLabels(tenant *v1alpha1.Tenant, component string) map[string]string {
	return map[string]string{"app": component, "tenant": tenant.Name}
}

// Tunnelled reports whether the API server reaches nodes through konnectivity.
func Tunnelled(tenant *v1alpha1.Tenant) bool {
	return tenant.Spec.Workers != nil && !tenant.Spec.Workers.Konnectivity.Disabled
}

// Namespace returns the tenant's namespace.
func Namespace(tenant *v1alpha1.Tenant) *corev1.Namespace {
	namespace := pod.Namespace(tenant.HostNamespace(), v1alpha1.TenantLabel, tenant.Name)
	namespace.Annotations = map[string]string{PrefixAnnotation: tenant.Spec.EtcdPrefix, PlacementAnnotation: Placement(tenant)}
	return namespace
}

// Placement is the value of PlacementAnnotation, spelled as in a spec. It is compared as text, so its form must never change.
func Placement(tenant *v1alpha1.Tenant) string {
	network := tenant.Spec.Network
	return fmt.Sprintf("clusterName: %s, network: {serviceCIDRs: [%s], podCIDRs: [%s], dnsDomain: %s}",
		tenant.Spec.ClusterName, JoinCIDRs(network.ServiceCIDRs), JoinCIDRs(network.PodCIDRs), network.DNSDomain)
}

// Service returns the API server's Service. Until the first API server has started there is no
// better Pod to send a request to, so the Service does not wait for the kubelet to find it ready.
func Service(tenant *v1alpha1.Tenant, started bool) *corev1.Service {
	wanted := tenant.Spec.Service
	service := &corev1.Service{ObjectMeta: Meta(tenant, APIServer), Spec: corev1.ServiceSpec{
		Type:                     wanted.Type,
		Selector:                 podLabels(tenant, APIServer),
		Ports:                    []corev1.ServicePort{pod.Port("https", APIPort)},
		LoadBalancerClass:        wanted.LoadBalancerClass,
		PublishNotReadyAddresses: !started,
	}}
	service.Spec.Ports[0].NodePort = wanted.NodePort
	if Tunnelled(tenant) {
		service.Spec.Ports = append(service.Spec.Ports, pod.Port("konnectivity", tunnelPort))
	}
	for _, network := range wanted.LoadBalancerSourceRanges {
		service.Spec.LoadBalancerSourceRanges = append(service.Spec.LoadBalancerSourceRanges, string(network))
	}
	service.Annotations = map[string]string{}
	maps.Copy(service.Annotations, wanted.Annotations)
	if wanted.Gateway != nil {
		service.Annotations[RoutedAnnotation] = "true"
	}
	return service
}

// ServiceAt returns a copy of service that asks for the cluster IP or node port in the tenant's earlier address.
func ServiceAt(tenant *v1alpha1.Tenant, service *corev1.Service, earlier Address) *corev1.Service {
	service = service.DeepCopy()
	switch wanted := tenant.Spec.Service; {
	case wanted.Type == corev1.ServiceTypeClusterIP && wanted.Address == "":
		service.Spec.ClusterIP = earlier.Host
	case wanted.Type == corev1.ServiceTypeNodePort && wanted.NodePort == 0:
		service.Spec.Ports[0].NodePort = earlier.Port
	}
	return service
}

// Address is a host and a port.
type Address struct {
	Host string
	Port int32
}

func (a Address) String() string { return net.JoinHostPort(a.Host, strconv.Itoa(int(a.Port))) }

// URL returns the address as an https URL.
func (a Address) URL() string { return "https://" + a.String() }

// Endpoints are the addresses of a tenant.
type Endpoints struct {
	// API and Tunnel are what users and nodes call.
	API, Tunnel Address
	// Internal is the API server's address within the host cluster.
	Internal Address
}

// Locate returns the addresses behind a live Service, or false while a load balancer has none.
func Locate(tenant *v1alpha1.Tenant, service *corev1.Service) (Endpoints, bool) {
	wanted := tenant.Spec.Service
	assigned := service.Spec.ClusterIP
	if wanted.Type == corev1.ServiceTypeLoadBalancer {
		assigned = ""
		if balancers := service.Status.LoadBalancer.Ingress; len(balancers) > 0 {
			assigned = cmp.Or(balancers[0].Hostname, balancers[0].IP)
		}
	}
	host := cmp.Or(wanted.Address, assigned)
	endpoints := Endpoints{API: Address{host, APIPort}, Tunnel: Address{host, tunnelPort}, Internal: Address{service.Spec.ClusterIP, APIPort}}
	switch {
	case wanted.Ingress != nil:
		endpoints.API, endpoints.Tunnel = Address{host, 443}, Address{tunnelHost(host), 443}
	case wanted.Gateway != nil:
		endpoints.API, endpoints.Tunnel = Address{host, wanted.Gateway.Port}, Address{tunnelHost(host), wanted.Gateway.Port}
	case wanted.Type == corev1.ServiceTypeNodePort:
		for _, port := range service.Spec.Ports {
			switch port.Port {
			case APIPort:
				endpoints.API.Port = port.NodePort
			case tunnelPort:
				endpoints.Tunnel.Port = port.NodePort
			}
		}
	}
	return endpoints, host != ""
}

// tunnelHost is a sibling of the API server's name, so that one wildcard DNS record covers both.
func tunnelHost(host string) string { return "konnectivity-" + host }

// routedNames returns the names of the API server and of the tunnel. Leaving, if it is a name, is an address that clients still have.
func routedNames(tenant *v1alpha1.Tenant, leaving string) (api, tunnel []string) {
	api = []string{tenant.Spec.Service.Address}
	if leaving != "" && leaving != api[0] && net.ParseIP(leaving) == nil {
		api = append(api, leaving)
	}
	for _, host := range api {
		tunnel = append(tunnel, tunnelHost(host))
	}
	return slices.Compact(slices.Sorted(slices.Values(append(api, tenant.Spec.Service.Aliases...)))), tunnel
}

// Ingress returns the tenant's Ingress, and whether it should exist.
func Ingress(tenant *v1alpha1.Tenant, leaving string) (*networkingv1.Ingress, bool) {
	ingress := &networkingv1.Ingress{ObjectMeta: Meta(tenant, APIServer)}
	wanted := tenant.Spec.Service.Ingress
	if wanted == nil {
		return ingress, false
	}
	ingress.Annotations = map[string]string{
		"nginx.ingress.kubernetes.io/ssl-passthrough": "true",
		"haproxy.org/ssl-passthrough":                 "true",
		"haproxy-ingress.github.io/ssl-passthrough":   "true",
	}
	maps.Copy(ingress.Annotations, wanted.Annotations)
	ingress.Spec.IngressClassName = wanted.ClassName
	api, tunnel := routedNames(tenant, leaving)
	for _, host := range api {
		ingress.Spec.Rules = append(ingress.Spec.Rules, ingressRule(host, APIPort))
	}
	if Tunnelled(tenant) {
		for _, host := range tunnel {
			ingress.Spec.Rules = append(ingress.Spec.Rules, ingressRule(host, tunnelPort))
		}
	}
	return ingress, true
}

func ingressRule(host string, port int32) networkingv1.IngressRule {
	backend := &networkingv1.IngressServiceBackend{Name: APIServer, Port: networkingv1.ServiceBackendPort{Number: port}}
	return networkingv1.IngressRule{Host: host, IngressRuleValue: networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{
		Paths: []networkingv1.HTTPIngressPath{{Path: "/", PathType: new(networkingv1.PathTypePrefix), Backend: networkingv1.IngressBackend{Service: backend}}},
	}}}
}

// TLSRoutes returns the Gateway API routes that the tenant should have, and those that it should not.
func TLSRoutes(tenant *v1alpha1.Tenant, leaving string) (wanted, unwanted []*unstructured.Unstructured) {
	api, tunnel := routedNames(tenant, leaving)
	routes := []*unstructured.Unstructured{
		tlsRoute(tenant, APIServer, api, APIPort),
		tlsRoute(tenant, TunnelSecret, tunnel, tunnelPort),
	}
	switch {
	case tenant.Spec.Service.Gateway == nil:
		return nil, routes
	case Tunnelled(tenant):
		return routes, nil
	default:
		return routes[:1], routes[1:]
	}
}

func tlsRoute(tenant *v1alpha1.Tenant, name string, hosts []string, port int64) *unstructured.Unstructured {
	route := &unstructured.Unstructured{}
	route.SetAPIVersion("gateway.networking.k8s.io/v1")
	route.SetKind("TLSRoute")
	route.SetName(name)
	route.SetNamespace(tenant.HostNamespace())
	route.SetLabels(Meta(tenant, name).Labels)
	if gateway := tenant.Spec.Service.Gateway; gateway != nil {
		route.Object["spec"] = map[string]any{
			"parentRefs": []any{map[string]any{"name": gateway.Name, "namespace": gateway.Namespace, "port": int64(gateway.Port)}},
			"rules":      []any{map[string]any{"backendRefs": []any{map[string]any{"name": APIServer, "port": port}}}},
		}
		_ = unstructured.SetNestedStringSlice(route.Object, hosts, "spec", "hostnames") // It fails only if spec is no map.
	}
	return route
}
