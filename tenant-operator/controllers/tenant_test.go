package controllers

import (
	"crypto/x509"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clientv3 "go.etcd.io/etcd/client/v3"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd/etcdtest"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
)

func (r *rig) certificate(pem []byte) *x509.Certificate {
	r.t.Helper()
	parsed, err := cert.ParseCertsPEM(pem)
	r.Expect(err).NotTo(HaveOccurred())
	return parsed[0]
}

// store puts a key under the tenant's prefix, as its API server would.
func (r *rig) store(tenant *v1alpha1.Tenant) {
	r.t.Helper()
	r.Expect(r.etcd.Root.Put(r.t.Context(), tenant.Spec.EtcdPrefix+"/configmaps/a", "v")).Error().NotTo(HaveOccurred())
}

func (r *rig) hasKeys(tenant *v1alpha1.Tenant) (bool, error) {
	return r.etcd.HasKeys(r.t.Context(), etcd.Prefix(tenant.Spec.EtcdPrefix))
}

func TestReadyFollowsWhetherTheTenantAnswers(t *testing.T) {
	r, ctx := parallelRig(t), t.Context()
	tenant := r.createTenant("", "")
	r.Expect(tenant.Status.Phase).To(Equal(v1alpha1.PhaseProvisioning))
	r.Expect(tenant.Spec.Version).To(Equal("v1.34.3"))

	r.store(tenant)
	r.rollOut(tenant)
	r.awaitReason(tenant, v1alpha1.ReasonUnavailable)
	r.Expect(tenant.Status.Phase).To(Equal(v1alpha1.PhaseProvisioning), "ready Pods alone are not enough")

	admin, stop := r.serve(tenant)
	r.nudge(tenant)
	r.awaitReason(tenant, status.ReasonSucceeded)
	r.Expect(tenant.Status).To(And(HaveField("Phase", v1alpha1.PhaseReady), HaveField("Version", "v1.34.3"), HaveField("Endpoint", r.adminConfig(tenant).Host)))

	r.Expect(admin.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "s", Namespace: "default"}, StringData: map[string]string{"k": "plain-text"}})).To(Succeed())
	stored, err := r.etcd.Root.Get(ctx, tenant.Spec.EtcdPrefix+"/secrets/default/s")
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(string(stored.Kvs[0].Value)).To(And(HavePrefix("k8s:enc:secretbox:v1:key1:"), Not(ContainSubstring("plain-text"))))
	all, err := r.etcd.Root.Get(ctx, "", clientv3.WithPrefix(), clientv3.WithKeysOnly())
	r.Expect(err).NotTo(HaveOccurred())
	for _, kv := range all.Kvs {
		r.Expect(string(kv.Key)).To(HavePrefix(tenant.Spec.EtcdPrefix + "/"))
	}

	r.stop()
	r.start()
	for range 3 {
		operatortest.ExpectSilentReconcile(t, r.writes, r.tenants, tenant)
	}
	r.Expect(r.writes.All()).NotTo(ContainElement(ContainSubstring("tenant-"+tenant.Name)), "a restarted operator writes nothing")
	r.Eventually(r.open.Load).Should(BeZero(), "no connection to a tenant stays open")

	r.delete(r.deployment(tenant, controlplane.APIServer))
	r.awaitReason(tenant, v1alpha1.ReasonUnavailable)
	r.Expect(tenant.Status.Phase).To(Equal(v1alpha1.PhaseFailed))
	r.rollOut(tenant)
	r.awaitReason(tenant, status.ReasonSucceeded)

	stop()
	r.nudge(tenant)
	r.Expect(r.awaitReason(tenant, v1alpha1.ReasonUnavailable)).To(ContainSubstring("does not answer"))
	r.Expect(meta.IsStatusConditionFalse(tenant.Status.Conditions, v1alpha1.ConditionAvailable)).To(BeTrue())
}

func TestPodsAreRestrictedAndGetOnlyTheirOwnKeys(t *testing.T) {
	r := parallelRig(t)
	tenant := r.createTenant("", "{replicas: 2, workers: {}}")
	r.store(tenant)
	r.rollOut(tenant)
	// No controller manager is there to make it.
	r.create(&corev1.ServiceAccount{ObjectMeta: controlplane.Meta(tenant, "default")})
	for component, want := range map[string][]string{
		controlplane.APIServer: {
			"apiserver.key", "kubelet-client.key", "front-proxy-client.key", "etcd-client.key", "sa.key", "encryption.yaml", "server.key", "konnectivity.conf",
		},
		controlplane.ControllerManager: {"controller-manager.conf", "ca.key", "sa.key"},
		controlplane.Scheduler:         {"scheduler.conf"},
	} {
		pod := &corev1.Pod{ObjectMeta: controlplane.Meta(tenant, component), Spec: r.deployment(tenant, component).Spec.Template.Spec}
		r.create(pod)
		r.Expect(pod.Spec.Affinity.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution).
			To(ContainElement(HaveField("PodAffinityTerm.TopologyKey", corev1.LabelHostname)))
		var private []string
		for _, volume := range pod.Spec.Volumes {
			r.Expect(volume.Projected).To(BeNil(), "no host token")
			if volume.Secret != nil {
				private = slices.AppendSeq(private, maps.Keys(r.secret(tenant, volume.Secret.SecretName).Data))
			}
		}
		r.Expect(slices.DeleteFunc(private, func(name string) bool {
			return strings.HasSuffix(name, ".crt") || name == "sa.pub" || name == "egress.yaml"
		})).To(ConsistOf(want))
		r.await(&policyv1.PodDisruptionBudget{ObjectMeta: controlplane.Meta(tenant, component)})
	}
	unrestricted := &corev1.Pod{ObjectMeta: controlplane.Meta(tenant, "plain"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "i"}}}}
	r.Expect(k8s.Create(t.Context(), unrestricted)).To(MatchError(ContainSubstring(`violates PodSecurity "restricted`)))

	r.edit(tenant, func() { tenant.Spec.Replicas = 1 })
	r.awaitGone(&policyv1.PodDisruptionBudget{ObjectMeta: controlplane.Meta(tenant, controlplane.APIServer)})
}

func TestDeletionErasesOneTenantAndItsNameStartsAfresh(t *testing.T) {
	r, ctx := parallelRig(t), t.Context()
	tenant, neighbour := r.createTenant("-1", ""), r.createTenant("-10", "")
	r.store(tenant)
	r.store(neighbour)
	own := r.etcd.As(t, pki.Files(r.secret(tenant, controlplane.APIServer).Data).Pair("etcd-client"))
	r.Expect(own.Get(ctx, tenant.Spec.EtcdPrefix+"/configmaps/a")).To(HaveField("Count", int64(1)))
	r.Expect(own.Get(ctx, neighbour.Spec.EtcdPrefix+"/configmaps/a")).Error().To(MatchError(ContainSubstring("permission denied")))

	// The namespace and all in it go first.
	namespace := controlplane.Namespace(tenant)
	r.delete(namespace)
	r.Expect(k8s.DeleteAllOf(ctx, &corev1.Secret{}, client.InNamespace(namespace.Name))).To(Succeed())
	r.delete(tenant)
	r.awaitGone(tenant)
	r.Expect(r.hasKeys(tenant)).To(BeFalse())
	r.Expect(r.hasKeys(neighbour)).To(BeTrue())
	r.Expect(r.etcd.Root.UserList(ctx)).To(HaveField("Users", ConsistOf(etcd.RootUser, etcd.Prefix(neighbour.Spec.EtcdPrefix).User())))

	again := r.newTenant("-1", "")
	r.create(again)
	r.Expect(r.awaitReason(again, v1alpha1.ReasonNamespaceTaken)).To(ContainSubstring("old namespace"))
	r.Expect(again.Spec.EtcdPrefix).NotTo(Equal(tenant.Spec.EtcdPrefix))

	r.delete(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: r.name, Namespace: r.name}})
	r.delete(neighbour)
	r.Expect(r.awaitReason(neighbour, v1alpha1.ReasonDeletionBlocked)).To(ContainSubstring("does not exist"))
	r.Expect(neighbour.Status.Phase).To(Equal(v1alpha1.PhaseTerminating))
	r.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: r.name, Namespace: r.name}, Data: etcdFiles(r.etcd.Config)})
	r.awaitGone(neighbour)
	namespace = controlplane.Namespace(neighbour)
	r.await(namespace)
	r.Expect(namespace.DeletionTimestamp).NotTo(BeNil())
}

func TestSomeoneElsesNamespaceIsNeitherUsedNorDeleted(t *testing.T) {
	r := parallelRig(t)
	tenant := r.newTenant("", "")
	theirs := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenant.HostNamespace()}}
	r.create(theirs)
	r.create(tenant)
	r.awaitReason(tenant, "NotOwned")
	r.delete(tenant)
	r.awaitGone(tenant)
	r.await(theirs)
	r.Expect(theirs.DeletionTimestamp).To(BeNil())
	r.Expect(theirs.Labels).To(HaveLen(1))
}

func TestARestoredTenantKeepsItsKeysAndData(t *testing.T) {
	r := parallelRig(t)
	tenant := r.createTenant("", "")
	r.store(tenant)
	before := map[string]*corev1.Secret{}
	for _, name := range []string{controlplane.RootKeysSecret, controlplane.APIServer, controlplane.AdminSecret} {
		before[name] = r.secret(tenant, name)
	}
	lose := func(tenant *v1alpha1.Tenant) {
		r.stop()
		r.edit(tenant, func() { tenant.Finalizers = nil })
		r.delete(tenant)
		r.start()
	}
	lose(tenant)

	stranger := r.newTenant("", "")
	r.create(stranger)
	r.Expect(r.awaitReason(stranger, v1alpha1.ReasonNamespaceTaken)).To(ContainSubstring(tenant.Spec.EtcdPrefix))
	r.delete(stranger)
	r.awaitGone(stranger)

	// A wrong guess at what cannot change later must cost nothing.
	mistaken := &v1alpha1.Tenant{ObjectMeta: r.meta(tenant.Name), Spec: *tenant.Spec.DeepCopy()}
	mistaken.Spec.Network.DNSDomain = "other"
	r.create(mistaken)
	r.Expect(r.awaitReason(mistaken, v1alpha1.ReasonNamespaceTaken)).To(ContainSubstring("clusterName: %s, network: {serviceCIDRs: [10.101.0.0/16], podCIDRs: [10.100.0.0/16], dnsDomain: cluster.local}", r.name))
	r.delete(mistaken)
	r.awaitGone(mistaken)

	restored := &v1alpha1.Tenant{ObjectMeta: r.meta(tenant.Name), Spec: tenant.Spec}
	r.create(restored)
	r.awaitReason(restored, v1alpha1.ReasonRollingOut)
	r.Expect(restored.Finalizers).To(ConsistOf(v1alpha1.TenantFinalizer))
	for name, secret := range before {
		r.Expect(r.secret(restored, name).ResourceVersion).To(Equal(secret.ResourceVersion), name)
	}
	r.Expect(r.hasKeys(restored)).To(BeTrue())
}

func TestLostKeysAndLostDataAreReportedAndNotReplaced(t *testing.T) {
	r, ctx := parallelRig(t), t.Context()
	tenant := r.createTenant("", "")
	r.store(tenant)
	keys := r.secret(tenant, controlplane.RootKeysSecret)
	r.delete(keys)
	r.awaitReason(tenant, v1alpha1.ReasonKeysLost)

	// With the Deployment gone too, only etcd knows that there were keys.
	r.delete(r.deployment(tenant, controlplane.APIServer))
	r.edit(tenant, func() { tenant.Spec.Replicas = 2 })
	r.awaitReason(tenant, v1alpha1.ReasonKeysLost)
	r.Expect(tenant.Status.Phase).To(Equal(v1alpha1.PhaseFailed))
	r.awaitGone(keys)

	r.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: keys.Name, Namespace: keys.Namespace}, Data: keys.Data})
	r.nudge(tenant)
	r.awaitReason(tenant, v1alpha1.ReasonRollingOut)
	r.Expect(r.secret(tenant, keys.Name).Labels).To(Equal(keys.Labels))

	r.rollOut(tenant)
	r.stop()
	r.Expect(r.etcd.Erase(ctx, etcd.Prefix(tenant.Spec.EtcdPrefix))).To(Succeed())
	r.store(tenant)
	r.start()
	r.awaitReason(tenant, v1alpha1.ReasonDataLost)
	r.Expect(r.etcd.HasUser(ctx, etcd.Prefix(tenant.Spec.EtcdPrefix))).To(BeFalse())
}

func TestATenantThatHasRunIsNotMadeAnewWhenAllOfItIsLost(t *testing.T) {
	r, ctx := parallelRig(t), t.Context()
	tenant := r.createTenant("", "")
	r.stop()
	keys := r.secret(tenant, controlplane.RootKeysSecret)
	r.delete(keys)
	r.delete(r.deployment(tenant, controlplane.APIServer))
	r.Expect(r.etcd.Erase(ctx, etcd.Prefix(tenant.Spec.EtcdPrefix))).To(Succeed())
	r.await(tenant)
	tenant.Status.Version = tenant.Spec.Version
	r.Expect(k8s.Status().Update(ctx, tenant)).To(Succeed())
	r.start()
	r.awaitReason(tenant, v1alpha1.ReasonKeysLost)
	keys.ResourceVersion = ""
	r.create(keys)
	r.awaitReason(tenant, v1alpha1.ReasonDataLost)
}

// credentials returns every certificate and kubeconfig, once the pass that applies a change is over.
func (r *rig) credentials(tenant *v1alpha1.Tenant) map[string]string {
	r.t.Helper()
	r.edit(tenant, func() { tenant.Spec.AllowedEgress = append(tenant.Spec.AllowedEgress, "192.0.2.0/24") })
	r.Eventually(func() (int64, error) {
		err := reload(r.t.Context(), tenant)
		return tenant.Generation - tenant.Status.ObservedGeneration, err
	}).Should(BeZero())
	var secrets corev1.SecretList
	r.Expect(k8s.List(r.t.Context(), &secrets, client.InNamespace(tenant.HostNamespace()))).To(Succeed())
	all := map[string]string{}
	for _, secret := range secrets.Items {
		for name, content := range secret.Data {
			if strings.HasSuffix(name, ".conf") || strings.HasSuffix(name, ".crt") && !strings.HasSuffix(name, "ca.crt") {
				all[name] = string(content)
			}
		}
	}
	return all
}

func TestCertificatesAndKubeconfigsRenewInOneRollout(t *testing.T) {
	r := parallelRig(t)
	tenant := r.createTenant("", "{workers: {}}")
	r.store(tenant)
	r.rollOut(tenant)
	first := r.credentials(tenant)
	r.Expect(first).To(HaveLen(9))

	// Neither a policy that does not parse nor a Service that the host refuses may stand in the way.
	r.edit(tenant, func() {
		tenant.Spec.AuditPolicy = "rules: ["
		tenant.Spec.Service = v1alpha1.Service{Type: corev1.ServiceTypeNodePort, Address: "192.0.2.1", NodePort: 1}
	})
	r.ahead.Store(int64(200 * 24 * time.Hour))
	r.Expect(r.credentials(tenant)).To(Equal(first))

	// Not in the middle of a pass, since real time makes no such jumps.
	r.stop()
	r.ahead.Store(int64(250 * 24 * time.Hour))
	r.start()
	renewed := r.credentials(tenant)
	for name := range first {
		r.Expect(renewed[name]).NotTo(Equal(first[name]), name)
	}
	r.Expect(r.credentials(tenant)).To(Equal(renewed))
	r.Expect(meta.FindStatusCondition(tenant.Status.Conditions, status.Ready).Message).To(And(ContainSubstring("spec.auditPolicy"), ContainSubstring("nodePort")))
	for _, component := range components {
		r.Expect(r.deployment(tenant, component).Generation).To(BeEquivalentTo(2), component)
	}
}

func TestEveryCredentialFollowsAChangedCA(t *testing.T) {
	r := parallelRig(t)
	tenant := r.createTenant("", "{workers: {}}")
	r.store(tenant)
	r.rollOut(tenant)
	first := r.credentials(tenant)

	keys, ca := r.secret(tenant, controlplane.RootKeysSecret), etcdtest.NewCA(t)
	r.edit(keys, func() { pki.Files(keys.Data).SetPair("ca", ca.Pair) })
	for name, content := range r.credentials(tenant) {
		r.Expect(content).NotTo(Equal(first[name]), name)
	}
	admin := r.adminConfig(tenant)
	r.Expect(admin.CAData).To(Equal(ca.Cert))
	r.Expect(r.certificate(admin.CertData).CheckSignatureFrom(ca.Certificate)).To(Succeed())

	// New credentials for etcd reach the Pods too, and cost no data.
	store := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: r.name, Namespace: r.name}}
	r.edit(store, func() { store.Data["etcd-ca.crt"] = slices.Concat(store.Data["etcd-ca.crt"], ca.Cert) })
	r.credentials(tenant)
	r.Expect(r.secret(tenant, controlplane.APIServer).Data).To(HaveKeyWithValue("etcd-ca.crt", store.Data["etcd-ca.crt"]))
	r.Expect(r.hasKeys(tenant)).To(BeTrue())
}

func TestClientsMoveToANewEndpointAfterTheAPIServersHave(t *testing.T) {
	r := parallelRig(t)
	tenant := r.newTenant("", "{service: {type: LoadBalancer}, extraSANs: [Extra.Example.com]}")
	r.create(tenant)
	r.awaitReason(tenant, v1alpha1.ReasonAddressPending)
	service := &corev1.Service{ObjectMeta: controlplane.Meta(tenant, controlplane.APIServer)}
	r.await(service)
	service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{Hostname: "old.example.com"}}
	r.Expect(k8s.Status().Update(t.Context(), service)).To(Succeed())
	r.awaitReason(tenant, v1alpha1.ReasonRollingOut)
	r.store(tenant)
	r.rollOut(tenant)
	r.Expect(r.adminConfig(tenant).Host).To(Equal("https://old.example.com:6443"))

	r.edit(tenant, func() {
		tenant.Spec.Service = v1alpha1.Service{Type: corev1.ServiceTypeClusterIP, Address: "new.example.com", Ingress: &v1alpha1.Ingress{}}
	})
	r.credentials(tenant)
	serving := r.certificate(r.secret(tenant, controlplane.APIServer).Data["apiserver.crt"])
	for _, host := range []string{"old.example.com", "new.example.com", "extra.example.com", "10.101.0.1", "kubernetes.default.svc", "kube-apiserver." + tenant.HostNamespace() + ".svc"} {
		r.Expect(serving.VerifyHostname(host)).To(Succeed())
	}
	r.Expect(r.adminConfig(tenant).Host).To(Equal("https://old.example.com:6443"))
	ingress := &networkingv1.Ingress{ObjectMeta: controlplane.Meta(tenant, controlplane.APIServer)}
	r.await(ingress)
	r.Expect(ingress.Spec.Rules).To(ConsistOf(HaveField("Host", "old.example.com"), HaveField("Host", "new.example.com")))
	r.await(service)
	r.Expect(service.Spec.Type).To(Equal(corev1.ServiceTypeLoadBalancer), "clients still use the load balancer")

	r.rollOut(tenant)
	r.Eventually(func() string { return r.adminConfig(tenant).Host }).Should(Equal("https://new.example.com:443"))
	r.credentials(tenant)
	r.Expect(r.deployment(tenant, controlplane.APIServer).Generation).To(BeEquivalentTo(2))
	r.await(service)
	r.Expect(service.Spec.Type).To(Equal(corev1.ServiceTypeClusterIP))
	r.await(ingress)
	r.Expect(ingress.Spec.Rules).To(ConsistOf(HaveField("Host", "new.example.com")))

	r.edit(tenant, func() {
		tenant.Spec.Service = v1alpha1.Service{Type: corev1.ServiceTypeClusterIP, Address: "third.example.com"}
	})
	r.credentials(tenant)
	r.await(ingress)
	serving = r.certificate(r.secret(tenant, controlplane.APIServer).Data["apiserver.crt"])
	r.Expect(serving.DNSNames).To(ContainElements("old.example.com", "new.example.com"))
	r.rollOut(tenant)
	r.awaitGone(ingress)
}

func TestAnUpgradeRollsTheAPIServerFirst(t *testing.T) {
	r := parallelRig(t)
	tenant := r.createTenant("", "{version: 1.33.4, registry: mirror.example.com/k8s}")
	r.store(tenant)
	r.rollOut(tenant)
	images := func() (tags []string) {
		r.credentials(tenant)
		for _, component := range components {
			image := r.deployment(tenant, component).Spec.Template.Spec.Containers[0].Image
			tags = append(tags, strings.TrimPrefix(image, "mirror.example.com/k8s/"+component+":"))
		}
		return tags
	}
	// This tenant has never answered, so its status has no version for the CRD to go by.
	for _, refused := range []string{"v1.35.0", "v1.33.3"} {
		r.edit(tenant, func() { tenant.Spec.Version = refused })
		r.Expect(images()).To(HaveExactElements("v1.33.4", "v1.33.4", "v1.33.4"))
		r.Expect(r.awaitReason(tenant, v1alpha1.ReasonUnavailable)).To(ContainSubstring("spec.version: " + refused))
	}
	r.edit(tenant, func() { tenant.Spec.Version = "v1.34.3" })
	r.Expect(images()).To(HaveExactElements("v1.34.3", "v1.33.4", "v1.33.4"))
	r.report(tenant, controlplane.APIServer, 1)
	r.Eventually(images).Should(HaveExactElements("v1.34.3", "v1.34.3", "v1.34.3"))
}

func TestArgumentsComeFromTheSpecAloneAndDriftIsRepaired(t *testing.T) {
	r := parallelRig(t)
	tenant := r.createTenant("", `{workers: {}, apiServer: {extraArgs: ["--v=2", "--cors-allowed-origins=", "--v=3"], volumes: [{mountPath: /etc/x, configMapName: x}]}}`)
	container := func() corev1.Container {
		return r.deployment(tenant, controlplane.APIServer).Spec.Template.Spec.Containers[0]
	}
	args := container().Args
	r.Expect(args[len(args)-3:]).To(HaveExactElements("--v=2", "--cors-allowed-origins=", "--v=3"))
	r.Expect(container().VolumeMounts).To(ContainElement(HaveField("MountPath", "/etc/x")))
	r.credentials(tenant)
	r.Expect(r.deployment(tenant, controlplane.APIServer).Generation).To(BeEquivalentTo(1))

	r.edit(tenant, func() {
		tenant.Spec.APIServer = v1alpha1.Component{ExtraArgs: []string{"--external-hostname=$(POD_IP)"}}
	})
	want := append(args[:len(args)-3], "--external-hostname=$$(POD_IP)")
	r.Eventually(container).Should(HaveField("Args", want))
	r.Expect(container().VolumeMounts).NotTo(ContainElement(HaveField("MountPath", "/etc/x")))

	deployment := &appsv1.Deployment{ObjectMeta: controlplane.Meta(tenant, controlplane.APIServer)}
	r.edit(deployment, func() {
		deployment.Spec.Template.Spec.Containers[0].Args = []string{"--authorization-mode=AlwaysAllow"}
	})
	r.Eventually(container).Should(HaveField("Args", want))

	policy := &networkingv1.NetworkPolicy{ObjectMeta: controlplane.Meta(tenant, controlplane.APIServer)}
	r.edit(policy, func() { policy.Spec.Egress = []networkingv1.NetworkPolicyEgressRule{{}} })
	r.Eventually(func() ([]networkingv1.NetworkPolicyEgressRule, error) {
		err := reload(t.Context(), policy)
		return policy.Spec.Egress, err
	}).ShouldNot(ContainElement(BeZero()))
	service := &corev1.Service{ObjectMeta: controlplane.Meta(tenant, controlplane.APIServer)}
	for _, obj := range []client.Object{policy, r.secret(tenant, controlplane.AdminSecret), service} {
		r.delete(obj)
		r.await(obj)
	}
	r.credentials(tenant)
	r.await(service)
	r.Expect(tenant.Status.Endpoint).To(Equal("https://"+service.Spec.ClusterIP+":6443"), "the Service is back at its address")

	// Each deletion now falls into the pass that the Service's return has set off.
	address := service.Spec.ClusterIP
	for range 20 {
		r.delete(service)
		r.await(service)
		r.Expect(service.Spec.ClusterIP).To(Equal(address))
	}
}
