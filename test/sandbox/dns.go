package sandbox

import (
	"context"
	"net"
	"strings"

	"github.com/miekg/dns"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	corelisters "k8s.io/client-go/listers/core/v1"
	discoverylisters "k8s.io/client-go/listers/discovery/v1"
	"k8s.io/utils/ptr"
)

const clusterDomain = "cluster.local"

// serviceNames stands in for the cluster DNS. It has the A records of Services and of the
// Pods behind headless ones, and nothing else.
type serviceNames struct {
	services corelisters.ServiceLister
	slices   discoverylisters.EndpointSliceLister
}

func (n serviceNames) serve(ctx context.Context) error {
	server := &dns.Server{Addr: DNSIP + ":53", Net: "udp", Handler: n}
	defer context.AfterFunc(ctx, func() { _ = server.Shutdown() })()
	return server.ListenAndServe()
}

// ServeDNS implements dns.Handler. The server lets through only requests with one question.
func (n serviceNames) ServeDNS(w dns.ResponseWriter, request *dns.Msg) {
	question := request.Question[0]
	reply := new(dns.Msg).SetReply(request)
	reply.Authoritative = true
	addresses := n.lookUp(strings.ToLower(question.Name))
	if len(addresses) == 0 {
		reply.Rcode = dns.RcodeNameError
	}
	if question.Qtype == dns.TypeA {
		for _, address := range addresses {
			reply.Answer = append(reply.Answer, &dns.A{
				Hdr: dns.RR_Header{Name: question.Name, Rrtype: dns.TypeA, Class: dns.ClassINET, Ttl: 1},
				A:   net.ParseIP(address),
			})
		}
	}
	_ = w.WriteMsg(reply) // The client asks again.
}

// lookUp resolves [<hostname>.]<service>.<namespace>.svc.cluster.local.
func (n serviceNames) lookUp(name string) []string {
	name, found := strings.CutSuffix(name, ".svc."+clusterDomain+".")
	parts := strings.Split(name, ".")
	if len(parts) == 2 {
		parts = append([]string{""}, parts...)
	}
	if !found || len(parts) != 3 {
		return nil
	}
	hostname, serviceName, namespace := parts[0], parts[1], parts[2]
	service, err := n.services.Services(namespace).Get(serviceName)
	if err != nil {
		return nil
	}
	if hostname == "" && service.Spec.ClusterIP != corev1.ClusterIPNone {
		return service.Spec.ClusterIPs
	}
	// A cache does not fail to list.
	slices, _ := n.slices.EndpointSlices(namespace).List(labels.SelectorFromSet(labels.Set{discoveryv1.LabelServiceName: serviceName}))
	var addresses []string
	for _, slice := range slices {
		for _, endpoint := range slice.Endpoints {
			if ptr.Deref(endpoint.Conditions.Ready, true) && (hostname == "" || hostname == ptr.Deref(endpoint.Hostname, "")) {
				addresses = append(addresses, endpoint.Addresses...)
			}
		}
	}
	return addresses
}
