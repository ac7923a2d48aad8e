package controlplane

import (
	"cmp"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
)

// publicAddresses leaves out private, shared, loopback, link-local and reserved ranges, where hosts keep their own networks.
var publicAddresses = []networkingv1.NetworkPolicyPeer{
	{IPBlock: &networkingv1.IPBlock{CIDR: "0.0.0.0/0", Except: []string{
		"10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "240.0.0.0/4",
	}}},
	{IPBlock: &networkingv1.IPBlock{CIDR: "2000::/3"}},
}

// NetworkPolicies returns the policies of the tenant's namespace. A tenant's administrator can make
// the API server call any address, through a webhook or a Node, so it may call almost none.
func NetworkPolicies(tenant *v1alpha1.Tenant, store Store) []*networkingv1.NetworkPolicy {
	apiServer := metav1.LabelSelector{MatchLabels: podLabels(tenant, APIServer)}
	both := []networkingv1.PolicyType{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress}
	return []*networkingv1.NetworkPolicy{
		{ObjectMeta: Meta(tenant, "default"), Spec: networkingv1.NetworkPolicySpec{
			PolicyTypes: both,
			Egress: []networkingv1.NetworkPolicyEgressRule{{
				To:    []networkingv1.NetworkPolicyPeer{{PodSelector: &apiServer}},
				Ports: []networkingv1.NetworkPolicyPort{TCP(APIPort)},
			}},
		}},
		{ObjectMeta: Meta(tenant, APIServer), Spec: networkingv1.NetworkPolicySpec{
			PodSelector: apiServer,
			PolicyTypes: both,
			Ingress:     []networkingv1.NetworkPolicyIngressRule{{Ports: []networkingv1.NetworkPolicyPort{TCP(APIPort), TCP(tunnelPort)}}},
			Egress:      apiServerEgress(tenant, store),
		}},
	}
}

func apiServerEgress(tenant *v1alpha1.Tenant, store Store) []networkingv1.NetworkPolicyEgressRule {
	var rules []networkingv1.NetworkPolicyEgressRule
	for _, network := range tenant.Spec.AllowedEgress {
		rules = append(rules, networkingv1.NetworkPolicyEgressRule{To: []networkingv1.NetworkPolicyPeer{{IPBlock: &networkingv1.IPBlock{CIDR: string(network)}}}})
	}
	if oidc := tenant.Spec.OIDC; oidc != nil {
		if issuer, err := url.Parse(oidc.IssuerURL); err == nil {
			port := intstr.Parse(cmp.Or(issuer.Port(), "443"))
			rules = append(rules, networkingv1.NetworkPolicyEgressRule{To: publicAddresses, Ports: []networkingv1.NetworkPolicyPort{TCP(port.IntVal)}})
		}
	}
	if len(rules) > 0 || store.NeedsDNS {
		// Hosts keep their resolvers in too many places to name.
		rules = append(rules, networkingv1.NetworkPolicyEgressRule{Ports: []networkingv1.NetworkPolicyPort{
			TCP(53), {Protocol: new(corev1.ProtocolUDP), Port: new(intstr.FromInt32(53))},
		}})
	}
	return append(rules, store.Egress...)
}

// TCP returns a TCP port of a NetworkPolicy.
func TCP(port int32) networkingv1.NetworkPolicyPort {
	return networkingv1.NetworkPolicyPort{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(port))}
}
