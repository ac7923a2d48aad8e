package controllers

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
)

func admit(t *testing.T, manifest string) error {
	t.Helper()
	obj := &unstructured.Unstructured{}
	NewWithT(t).Expect(yaml.Unmarshal([]byte(manifest), obj)).To(Succeed())
	obj.SetName("dry-" + obj.GetName())
	return k8s.Create(t.Context(), obj, client.DryRunAll, client.FieldValidation("Strict"))
}

func admitTenant(t *testing.T, name, spec string) error {
	t.Helper()
	return admit(t, fmt.Sprintf("{apiVersion: trident.kcp.io/v1alpha1, kind: Tenant, metadata: {name: %s}, spec: {%s}}", name, spec))
}

func TestBadTenantsAreRefusedWithTheirField(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	for _, name := range []string{"a.b", strings.Repeat("a", 53)} {
		g.Expect(admitTenant(t, name, "")).To(MatchError(ContainSubstring("metadata.name")))
	}
	for spec, want := range map[string]string{
		"version: latest": "spec.version",
		"clusterName: c, version: v1.34.3, etcdPrefix: /tenants/other/0123456789abcdef": "another name",
		"clusterName: c, version: v1.34.3, etcdPrefix: /tenants/dry-a/":                 "spec.etcdPrefix",
		"extraSANs: ['a.example.com:6443']":                                             "spec.extraSANs[0]",
		"extraSANs: ['10.0.0.256']":                                                     "spec.extraSANs[0]",
		"service: {type: NodePort}":                                                     "needs address",
		"service: {nodePort: 30000}":                                                    "needs type NodePort",
		"service: {address: 192.0.2.1, ingress: {}}":                                    "DNS name",
		"network: {serviceCIDRs: [10.100.4.0/24]}":                                      "overlap",
		"network: {serviceCIDRs: [10.0.0.0/29]}":                                        "prefix length",
		"network: {serviceCIDRs: [10.0.0.1/24]}":                                        "spec.network.serviceCIDRs[0]",
		"network: {serviceCIDRs: ['fd00::/112']}":                                       "same IP families",
		"oidc: {issuerURL: 'http://example.com', clientID: c}":                          "spec.oidc.issuerURL",
		"oidc: {issuerURL: 'https://example.com', clientID: c, prefix: '-'}":            "spec.oidc.prefix",
		"apiServer: {extraArgs: [--etcd_prefix=/]}":                                     "spec.apiServer.extraArgs[0]",
		"apiServer: {extraArgs: ['--disable-admission-plugins=A,NodeRestriction']}":     "break isolation",
		"scheduler: {volumes: [{mountPath: /keys, secretName: root-keys}]}":             "cannot be mounted",
		"scheduler: {volumes: [{mountPath: /run/tenant/files, secretName: s}]}":         "operator's files",
	} {
		g.Expect(admitTenant(t, "a", spec)).To(MatchError(ContainSubstring(want)), spec)
	}
	g.Expect(admitTenant(t, "a", "network: {serviceCIDRs: [10.0.0.0/24, 'fd00::/112'], podCIDRs: [10.1.0.0/16, 'fd01::/56']}")).To(Succeed())
}

func TestEveryFlagThatTheOperatorSetsIsRefusedOrMeantToBeChanged(t *testing.T) {
	r := parallelRig(t)
	tenant := r.createTenant("", `
workers: {}
auditPolicy: "{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: None}]}"
oidc: {issuerURL: "https://issuer.example.com", clientID: c, groupsClaim: g}`)
	r.store(tenant)
	r.rollOut(tenant)
	open := []string{"--profiling", "--enable-admission-plugins", "--allow-privileged", "--kubelet-preferred-address-types", "--controllers"}
	for field, component := range map[string]string{"apiServer": controlplane.APIServer, "controllerManager": controlplane.ControllerManager, "scheduler": controlplane.Scheduler} {
		for _, arg := range r.deployment(tenant, component).Spec.Template.Spec.Containers[0].Args {
			flag, _, _ := strings.Cut(arg, "=")
			err := admitTenant(t, "a", fmt.Sprintf("%s: {extraArgs: [%s=x]}", field, flag))
			r.Expect(err == nil).To(Equal(slices.Contains(open, flag)), "%s %s: %v", component, flag, err)
		}
	}
}

func TestWhatIsChosenOnceCannotChange(t *testing.T) {
	t.Parallel()
	r := &rig{WithT: NewWithT(t), t: t, name: "unwatched"}
	tenant := r.newTenant("", "{version: v1.33.4, etcdPrefix: /tenants/unwatched/0123456789abcdef}")
	r.create(tenant)
	defer r.delete(tenant)
	tenant.Status.Version = "v1.33.4"
	r.Expect(k8s.Status().Update(t.Context(), tenant)).To(Succeed())
	for want, change := range map[string]func(*v1alpha1.TenantSpec){
		"etcdPrefix cannot be changed":  func(s *v1alpha1.TenantSpec) { s.EtcdPrefix = "" },
		"clusterName cannot be changed": func(s *v1alpha1.TenantSpec) { s.ClusterName = "other" },
		"network cannot be changed":     func(s *v1alpha1.TenantSpec) { s.Network.DNSDomain = "other" },
		"needs clusterName and version": func(s *v1alpha1.TenantSpec) { s.Version = "" },
		"must not be older":             func(s *v1alpha1.TenantSpec) { s.Version = "v1.33.3" },
		"at most one minor":             func(s *v1alpha1.TenantSpec) { s.Version = "1.35.0" },
	} {
		r.Expect(r.tryEdit(tenant, func() { change(&tenant.Spec) })).To(MatchError(ContainSubstring(want)))
	}
	for _, version := range []string{"v1.34.99", "v1.34.3"} {
		r.Expect(r.tryEdit(tenant, func() { tenant.Spec.Version = version })).To(Succeed())
	}
}

func TestTheSamplesAreValid(t *testing.T) {
	t.Parallel()
	g, samples := NewWithT(t), os.DirFS(operatortest.Path("deploy", "samples", v1alpha1.OperatorName))
	names, err := fs.Glob(samples, "more/*.yaml")
	g.Expect(names, err).NotTo(BeEmpty())
	for _, name := range append(names, "tenant.yaml") {
		manifest, err := fs.ReadFile(samples, name)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(admit(t, string(manifest))).To(Succeed(), name)
	}
}
