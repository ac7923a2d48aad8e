package controllers

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
)

func TestWorkersGetTokensAndAddonsAndTheTenantKeepsWhatIsItsOwn(t *testing.T) {
	r, ctx := parallelRig(t), t.Context()
	tenant := r.createTenant("", `
network: {serviceCIDRs: [172.20.0.0/20]}
service: {type: NodePort, address: 192.0.2.1}
# The API server that this test runs is not restarted, so it needs the later address from the start.
extraSANs: [192.0.2.2]
auditPolicy: "{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: None}]}"
workers: {konnectivity: {disabled: true}}`)
	admin, _ := r.serve(tenant)
	r.rollOut(tenant)
	r.awaitReason(tenant, status.ReasonSucceeded)
	change := func(edit func()) {
		r.edit(tenant, edit)
		r.awaitReason(tenant, status.ReasonSucceeded)
	}
	get := func(name string, obj client.Object) error {
		namespace, name, _ := strings.Cut(name, "/")
		return admin.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj)
	}

	dns, config, slice := &corev1.Service{}, &corev1.ConfigMap{}, &discoveryv1.EndpointSlice{}
	r.Expect(get("kube-system/kube-dns", dns)).To(Succeed())
	r.Expect(dns.Spec.ClusterIP).To(Equal("172.20.0.10"))
	r.Expect(get("kube-system/kubelet-config", config)).To(Succeed())
	r.Expect(config.Data["kubelet"]).To(ContainSubstring("172.20.0.10"))
	r.Expect(get("default/kubernetes", slice)).To(Succeed())
	r.Expect(slice.Endpoints).To(ConsistOf(HaveField("Addresses", ConsistOf("192.0.2.1"))))

	corefile := &corev1.ConfigMap{}
	r.Expect(get("kube-system/coredns", corefile)).To(Succeed())
	corefile.Data["Corefile"] = "# mine"
	r.Expect(admin.Update(ctx, corefile)).To(Succeed())

	scaled := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "coredns", Namespace: "kube-system"}}
	r.Expect(get("kube-system/coredns", scaled)).To(Succeed())
	r.Expect(scaled.Spec.Replicas).To(HaveValue(BeEquivalentTo(2)))
	r.Expect(admin.SubResource("scale").Patch(ctx, scaled, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":5}}`)),
		client.WithSubResourceBody(&autoscalingv1.Scale{}))).To(Succeed())

	valid := func(token []byte) bool {
		review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: string(token)}}
		r.Expect(admin.Create(ctx, review)).To(Succeed())
		return review.Status.Authenticated
	}
	change(func() {
		tenant.Spec.Workers.JoinTokens = []v1alpha1.JoinToken{
			{Name: "current", ExpiresAt: metav1.NewTime(time.Now().Add(time.Hour))},
			{Name: "expired", ExpiresAt: metav1.NewTime(time.Now().Add(-time.Hour))},
		}
	})
	tokens := r.secret(tenant, "join-tokens").Data
	r.Expect(tokens).To(HaveLen(2))
	r.Expect(string(tokens["current.command"])).To(HavePrefix("kubeadm join %s --token %s ", strings.TrimPrefix(tenant.Status.Endpoint, "https://"), tokens["current"]))
	r.Eventually(valid).WithArguments(tokens["current"]).Should(BeTrue())

	// A token is revoked even by an edit that is wrong otherwise.
	policy := tenant.Spec.AuditPolicy
	r.edit(tenant, func() { tenant.Spec.Workers.JoinTokens, tenant.Spec.AuditPolicy = nil, "rules: [" })
	r.awaitReason(tenant, v1alpha1.ReasonInvalidSpec)
	r.Expect(get("kube-system/bootstrap-token-"+string(tokens["current"][:6]), &corev1.Secret{})).To(MatchError(ContainSubstring("not found")))
	r.Expect(get("kube-system/coredns", corefile)).To(Succeed())
	r.Expect(corefile.Data).To(HaveKeyWithValue("Corefile", "# mine"))

	r.Expect(get("kube-system/coredns", scaled)).To(Succeed())
	r.Expect(scaled.Spec.Replicas).To(HaveValue(BeEquivalentTo(5)))

	r.edit(tenant, func() {
		tenant.Spec.Service.Address, tenant.Spec.AuditPolicy = "192.0.2.2", policy
		tenant.Spec.ExtraSANs = []string{"to-need-a-rollout"}
	})
	r.credentials(tenant)
	r.Expect(get("kube-public/cluster-info", config)).To(Succeed())
	r.Expect(config.Data["kubeconfig"]).To(ContainSubstring("192.0.2.1"), "nodes wait for the new certificate")
	r.rollOut(tenant)
	r.Eventually(func() (string, error) {
		err := get("kube-public/cluster-info", config)
		return config.Data["kubeconfig"], err
	}).Should(ContainSubstring("server: https://192.0.2.2:"))
}

func TestAnAddonOfTheTenantsOwnIsNeitherOverwrittenNorRemoved(t *testing.T) {
	r, ctx := parallelRig(t), t.Context()
	tenant := r.createTenant("", "")
	admin, _ := r.serve(tenant)
	r.rollOut(tenant)
	r.awaitReason(tenant, status.ReasonSucceeded)
	labels := map[string]string{"app": "mine"}
	own := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "coredns", Namespace: "kube-system"}, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "dns", Image: "mine"}}}},
	}}
	r.Expect(admin.Create(ctx, own)).To(Succeed())
	proxy := client.ObjectKey{Namespace: "kube-system", Name: "kube-proxy"}

	r.edit(tenant, func() { tenant.Spec.Workers = &v1alpha1.Workers{Konnectivity: v1alpha1.Addon{Disabled: true}} })
	r.Expect(r.awaitReason(tenant, "NotOwned")).To(ContainSubstring("CoreDNS"))
	r.Expect(admin.Get(ctx, proxy, &appsv1.DaemonSet{})).To(Succeed())

	r.edit(tenant, func() { tenant.Spec.Workers = nil })
	r.awaitReason(tenant, status.ReasonSucceeded)
	r.Expect(admin.Get(ctx, proxy, &appsv1.DaemonSet{})).To(MatchError(ContainSubstring("not found")))
	r.awaitGone(&corev1.Secret{ObjectMeta: controlplane.Meta(tenant, "join-tokens")})
	after := &appsv1.Deployment{}
	r.Expect(admin.Get(ctx, client.ObjectKeyFromObject(own), after)).To(Succeed())
	r.Expect(after.ResourceVersion).To(Equal(own.ResourceVersion))
}
