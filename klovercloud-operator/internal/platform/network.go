package platform

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
)

const servicePort = 80

func service(owner Owner, component string) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: owner.componentChild(component),
		Spec: corev1.ServiceSpec{
			// Spelled out, so that a change to NodePort or LoadBalancer is undone.
			Type:     corev1.ServiceTypeClusterIP,
			Selector: owner.selector(component),
			Ports:    []corev1.ServicePort{{Name: portName, Port: servicePort, Protocol: corev1.ProtocolTCP, TargetPort: intstr.FromString(portName)}},
		},
	}
}

// shield gives each member a NetworkPolicy that admits the members which call it, and its audience.
func (l *Layout) shield(clients []networkingv1.NetworkPolicyPeer, published func(component string) bool) {
	for _, member := range l.Members {
		rule := networkingv1.NetworkPolicyIngressRule{
			Ports: []networkingv1.NetworkPolicyPort{{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(containerPort))}},
			From:  l.callers(member.Name),
		}
		switch {
		case member.audience == nobody:
		case len(clients) > 0:
			rule.From = append(rule.From, clients...)
		case member.audience == anyone || published(member.Name):
			rule.From = nil
		}
		l.Supporting = append(l.Supporting, &networkingv1.NetworkPolicy{
			ObjectMeta: l.Owner.componentChild(member.Name),
			Spec: networkingv1.NetworkPolicySpec{
				PodSelector: metav1.LabelSelector{MatchLabels: l.Owner.selector(member.Name)},
				PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
				Ingress:     []networkingv1.NetworkPolicyIngressRule{rule},
			},
		})
	}
}

// admitOnlyCallers takes a member's audience out of its NetworkPolicy.
func (l *Layout) admitOnlyCallers(component string) {
	for _, obj := range l.Supporting {
		if policy, ok := obj.(*networkingv1.NetworkPolicy); ok && policy.Labels[ComponentLabel] == component {
			policy.Spec.Ingress[0].From = l.callers(component)
		}
	}
}

// callers includes the component itself, because an empty list would admit everyone.
func (l *Layout) callers(component string) []networkingv1.NetworkPolicyPeer {
	var peers []networkingv1.NetworkPolicyPeer
	for _, caller := range l.Members {
		if caller.Name == component || slices.Contains(slices.Collect(maps.Values(caller.calls)), component) {
			peers = append(peers, networkingv1.NetworkPolicyPeer{PodSelector: &metav1.LabelSelector{MatchLabels: l.Owner.selector(caller.Name)}})
		}
	}
	return peers
}

func unpublished(string) bool { return false }

func route(owner Owner, component string, via v1alpha1.Route, endpoint v1alpha1.Endpoint) client.Object {
	if via.Gateway != nil {
		return httpRoute(owner, component, *via.Gateway, endpoint)
	}
	return ingress(owner, component, *via.Ingress, endpoint)
}

func ingress(owner Owner, component string, settings v1alpha1.Ingress, endpoint v1alpha1.Endpoint) *networkingv1.Ingress {
	path := networkingv1.HTTPIngressPath{
		Path: "/", PathType: new(networkingv1.PathTypePrefix),
		Backend: networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{
			Name: owner.ChildName(component), Port: networkingv1.ServiceBackendPort{Number: servicePort},
		}},
	}
	ingress := &networkingv1.Ingress{
		ObjectMeta: owner.componentChild(component),
		Spec: networkingv1.IngressSpec{
			TLS: []networkingv1.IngressTLS{{Hosts: []string{endpoint.Host}, SecretName: endpoint.TLSSecretName}},
			Rules: []networkingv1.IngressRule{{Host: endpoint.Host, IngressRuleValue: networkingv1.IngressRuleValue{
				HTTP: &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{path}},
			}}},
		},
	}
	ingress.Annotations = settings.Annotations
	if settings.ClassName != "" {
		ingress.Spec.IngressClassName = &settings.ClassName
	}
	return ingress
}

func httpRoute(owner Owner, component string, gateway v1alpha1.Gateway, endpoint v1alpha1.Endpoint) *gatewayv1.HTTPRoute {
	parent := gatewayv1.ParentReference{Name: gatewayv1.ObjectName(gateway.Name), SectionName: new(gatewayv1.SectionName(gateway.SectionName))}
	if gateway.Namespace != "" {
		parent.Namespace = new(gatewayv1.Namespace(gateway.Namespace))
	}
	backend := gatewayv1.BackendObjectReference{Name: gatewayv1.ObjectName(owner.ChildName(component)), Port: new(gatewayv1.PortNumber(servicePort))}
	return &gatewayv1.HTTPRoute{
		ObjectMeta: owner.componentChild(component),
		Spec: gatewayv1.HTTPRouteSpec{
			CommonRouteSpec: gatewayv1.CommonRouteSpec{ParentRefs: []gatewayv1.ParentReference{parent}},
			Hostnames:       []gatewayv1.Hostname{gatewayv1.Hostname(endpoint.Host)},
			Rules:           []gatewayv1.HTTPRouteRule{{BackendRefs: []gatewayv1.HTTPBackendRef{{BackendRef: gatewayv1.BackendRef{BackendObjectReference: backend}}}}},
		},
	}
}
