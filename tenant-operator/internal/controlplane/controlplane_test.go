package controlplane

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"pgregory.net/rapid"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
)

// The model edits the version and finishes rollouts in any order, and checks every Pod that may be serving.
func TestNoOrderOfEditsBreaksTheSkewPolicy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const first = "v1.33.1"
		done := func(v string) Running { return Running{Version: v, Serving: true, ServingVersion: true, Done: true} }
		c := Components{done(first), done(first), done(first)}
		wanted, settled, apiServers := first, first, []string{first}
		reconcile := func(*rapid.T) {
			if next, _ := c.APIServerVersion(wanted, settled); next != c.APIServer.Version {
				c.APIServer = Running{Version: next, Serving: true}
			}
			for _, follower := range []*Running{&c.ControllerManager, &c.Scheduler} {
				if next := Follow(c.APIServer, *follower); next != follower.Version {
					*follower = Running{Version: next, Serving: true}
				}
			}
			if c.APIServer.Done && c.ControllerManager.Done && c.Scheduler.Done {
				settled = c.APIServer.Version
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"edit": func(t *rapid.T) {
				wanted = fmt.Sprintf("1.%d.%d", rapid.IntRange(32, 36).Draw(t, "minor"), rapid.IntRange(0, 2).Draw(t, "patch"))
			},
			"reconcile": reconcile,
			"a new API server serves": func(t *rapid.T) {
				if version.MustParse(c.APIServer.Version).LessThan(version.MustParse(apiServers[len(apiServers)-1])) {
					t.Fatalf("%s follows %v", c.APIServer.Version, apiServers)
				}
				c.APIServer.ServingVersion, apiServers = true, append(apiServers, c.APIServer.Version)
			},
			"the old API servers go": func(*rapid.T) {
				if c.APIServer.ServingVersion {
					c.APIServer.Done, apiServers = true, []string{c.APIServer.Version}
				}
			},
			"the followers finish": func(*rapid.T) {
				c.ControllerManager, c.Scheduler = done(c.ControllerManager.Version), done(c.Scheduler.Version)
			},
			"": func(t *rapid.T) {
				follower := version.MustParse(c.Scheduler.Version)
				for _, text := range apiServers {
					if api := version.MustParse(text); api.LessThan(follower) || api.Minor() > follower.Minor()+1 {
						t.Fatalf("API server %s beside scheduler %s", api, follower)
					}
				}
			},
		})
	})
}

func TestAVersionThatNeverServedCanBeTakenBack(t *testing.T) {
	old := Running{Version: "v1.33.4"}
	stuck := Components{Running{Version: "v1.34.99", Serving: true}, old, old}
	NewWithT(t).Expect(stuck.APIServerVersion("1.34.3", "v1.33.4")).To(Equal("v1.34.3"))
}

func TestServiceAddressesFollowTheRange(t *testing.T) {
	for network, want := range map[v1alpha1.CIDR]string{"10.101.0.0/16": "10.101.0.10", "172.20.3.240/28": "172.20.3.250", "fd00:1::/112": "fd00:1::a"} {
		tenant := &v1alpha1.Tenant{Spec: v1alpha1.TenantSpec{Network: v1alpha1.Network{ServiceCIDRs: []v1alpha1.CIDR{network}}}}
		NewWithT(t).Expect(ServiceIP(tenant, 10)).To(Equal(want))
	}
}

func TestEndpointsFollowTheWayOfExposure(t *testing.T) {
	const name = "a.example.com"
	for want, c := range map[string]struct {
		service  v1alpha1.Service
		balancer corev1.LoadBalancerIngress
	}{
		"10.0.0.1:6443 10.0.0.1:8132":                        {},
		"[fd00::1]:30001 [fd00::1]:30002":                    {service: v1alpha1.Service{Type: corev1.ServiceTypeNodePort, Address: "fd00::1"}},
		"192.0.2.1:6443 192.0.2.1:8132":                      {v1alpha1.Service{Type: corev1.ServiceTypeLoadBalancer}, corev1.LoadBalancerIngress{IP: "192.0.2.1"}},
		"a.example.com:6443 a.example.com:8132":              {v1alpha1.Service{Type: corev1.ServiceTypeLoadBalancer}, corev1.LoadBalancerIngress{Hostname: name}},
		"a.example.com:443 konnectivity-a.example.com:443":   {service: v1alpha1.Service{Address: name, Ingress: &v1alpha1.Ingress{}}},
		"a.example.com:8443 konnectivity-a.example.com:8443": {service: v1alpha1.Service{Address: name, Gateway: &v1alpha1.Gateway{Port: 8443}}},
	} {
		live := &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: "10.0.0.1", Ports: []corev1.ServicePort{{Port: APIPort, NodePort: 30001}, {Port: tunnelPort, NodePort: 30002}}}}
		live.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{c.balancer}
		got, located := Locate(&v1alpha1.Tenant{Spec: v1alpha1.TenantSpec{Service: c.service}}, live)
		if !located || fmt.Sprint(got.API, got.Tunnel) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestAnAuditPolicyIsCheckedAsUsersSaveIt(t *testing.T) {
	g := NewWithT(t)
	files := func(policy string) (map[string][]byte, error) {
		return SpecFiles(&v1alpha1.TenantSpec{AuditPolicy: policy})
	}
	const policy = "# Everything\napiVersion: audit.k8s.io/v1\nkind: Policy\nrules:\n- &rule {level: Metadata}\n- *rule\n"
	clean, err := files("{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata}, {level: Metadata}]}")
	g.Expect(clean, err).To(HaveLen(1))
	g.Expect(files("\ufeff" + strings.ReplaceAll(policy, "\n", "\r\n"))).To(Equal(clean))
	g.Expect(files(strings.Replace(policy, "Metadata", "Everything", 1))).Error().To(MatchError(ContainSubstring("spec.auditPolicy: [rules[0].level")))
	g.Expect(files(strings.Replace(policy, "rules", "rule", 1))).Error().To(MatchError(ContainSubstring(`unknown field "rule"`)))
	g.Expect(files("rules: [{level: None}]")).Error().To(MatchError(ContainSubstring("audit.k8s.io/v1 Policy")))
}
