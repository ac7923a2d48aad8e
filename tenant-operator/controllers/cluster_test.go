package controllers

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd/etcdtest"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcdserver"
)

// Not parallel: placement looks at the Clusters of every shard.
func TestTenantsAreSpreadOverHealthyClustersWithRoom(t *testing.T) {
	r, store := newRig(t), etcdtest.Start(t)
	r.Expect(store.EnableAuth(t.Context())).To(Succeed())
	// Those of an earlier run in this process. A Cluster that is being deleted takes no tenants.
	r.Expect(k8s.DeleteAllOf(t.Context(), &v1alpha1.Cluster{})).To(Succeed())
	broken := store.Config
	broken.ClientCA = etcdtest.NewCA(t)
	r.awaitReason(r.createCluster(r.name+"-broken", broken), v1alpha1.ReasonEtcdUntrusted)
	small, large := r.createCluster(r.name+"-small", store.Config), r.createCluster(r.name+"-large", store.Config)
	resize := func(cluster *v1alpha1.Cluster, places int32) {
		r.edit(cluster, func() { cluster.Spec.MaxTenants = &places })
		r.awaitReason(cluster, status.ReasonSucceeded)
	}
	resize(small, 1)
	resize(large, 2)
	// The operator's cache must have seen the limits.
	r.stop()
	for i := range 4 {
		r.create(&v1alpha1.Tenant{ObjectMeta: r.meta(fmt.Sprint(r.name, i))})
	}
	r.start()
	places := func() (clusters []string) {
		var tenants v1alpha1.TenantList
		r.Expect(k8s.List(t.Context(), &tenants, client.MatchingLabels{"shard": r.name})).To(Succeed())
		for _, tenant := range tenants.Items {
			clusters = append(clusters, tenant.Spec.ClusterName+" "+string(tenant.Status.Phase))
		}
		return clusters
	}
	onSmall, onLarge := small.Name+" Provisioning", large.Name+" Provisioning"
	r.Eventually(places).Should(ConsistOf(onSmall, onLarge, onLarge, " Pending"))
	resize(small, 2)
	r.Eventually(places).Should(ConsistOf(onSmall, onSmall, onLarge, onLarge))
	r.nudge(large)
	r.Eventually(func(g Gomega) {
		g.Expect(reload(t.Context(), large)).To(Succeed())
		g.Expect(large.Status.Tenants).To(HaveValue(BeEquivalentTo(2)))
		g.Expect(meta.FindStatusCondition(large.Status.Conditions, v1alpha1.ConditionAcceptingTenants).Reason).To(Equal(v1alpha1.ReasonFull))
	}).Should(Succeed())
}

func TestAnEtcdThatCannotKeepTenantsApartTakesNone(t *testing.T) {
	t.Parallel()
	r, store, ctx := newRig(t), etcdtest.Start(t), t.Context()
	cluster := r.createCluster(r.name, store.Config)
	r.awaitReason(cluster, v1alpha1.ReasonEtcdAuthDisabled)
	tenant := r.newTenant("", "")
	r.create(tenant)
	r.Eventually(func() string { return r.awaitReason(tenant, v1alpha1.ReasonUnplaced) }).Should(ContainSubstring(v1alpha1.ReasonEtcdAuthDisabled))
	r.Expect(store.AuthEnabled(ctx)).To(BeFalse())
	r.Expect(store.Root.UserList(ctx)).To(HaveField("Users", BeEmpty()))

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: r.name, Namespace: r.name}}
	r.edit(secret, func() {
		delete(secret.Data, "client-ca.crt")
		delete(secret.Data, "client-ca.key")
	})
	r.Expect(store.EnableAuth(ctx)).To(Succeed())
	r.nudge(cluster)
	r.Expect(r.awaitReason(cluster, v1alpha1.ReasonEtcdUntrusted)).To(ContainSubstring("etcd-ca.key"))

	r.edit(secret, func() { secret.Data["etcd-ca.key"] = store.ClientCA.Key })
	r.nudge(cluster)
	r.awaitReason(cluster, status.ReasonSucceeded)
	r.Expect(cluster.Status.KubernetesVersion).To(HavePrefix("v1."))
	r.Expect(cluster.Status.Etcd.Version).To(HavePrefix("3."))
	r.Expect(cluster.Status.Etcd.Quota.String()).To(Equal("2Gi"))
	r.awaitReason(tenant, v1alpha1.ReasonRollingOut)

	store.Stop()
	r.nudge(cluster)
	r.awaitReason(cluster, v1alpha1.ReasonEtcdUnavailable)
	r.Expect(cluster.Status.Phase).To(Equal(v1alpha1.PhaseFailed))
}

func TestAnEtcdWithTenantsIsCompactedEvenWhileItFailsItsChecks(t *testing.T) {
	r, ctx := parallelRig(t), t.Context()
	tenant, cluster := r.createTenant("", ""), &v1alpha1.Cluster{ObjectMeta: r.meta(r.name)}
	r.Expect(r.etcd.Root.AuthDisable(ctx)).Error().NotTo(HaveOccurred())
	r.nudge(cluster)
	r.awaitReason(cluster, v1alpha1.ReasonEtcdAuthDisabled)
	r.store(tenant)
	r.store(tenant)
	r.Eventually(func() error {
		r.ahead.Add(int64(etcd.Retention))
		r.nudge(cluster)
		_, err := r.etcd.Root.Get(ctx, "any", clientv3.WithRev(2))
		return err
	}).WithPolling(time.Second).Should(MatchError(rpctypes.ErrCompacted))
}

func TestAClusterOutlastsItsTenants(t *testing.T) {
	r := parallelRig(t)
	tenant, cluster := r.createTenant("", ""), &v1alpha1.Cluster{ObjectMeta: r.meta(r.name)}
	r.delete(cluster)
	r.Expect(r.awaitReason(cluster, v1alpha1.ReasonTenantsRemain)).To(ContainSubstring(tenant.Name))
	r.delete(tenant)
	r.awaitGone(cluster)
}

func TestAClusterCannotBorrowTheOperatorsAccess(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	const kubeconfig = "{clusters: [{name: c, cluster: {server: %q}}], users: [{name: u, user: %s}]}"
	for i, user := range []string{"{tokenFile: /no/such/token}", "{exec: {command: no-such-program}}", "{client-key: /no/such/key}"} {
		cluster := &v1alpha1.Cluster{ObjectMeta: r.meta(fmt.Sprint(r.name, i))}
		cluster.Spec.KubeconfigSecretRef = &v1alpha1.SecretReference{Name: cluster.Name}
		r.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: cluster.Name, Namespace: r.name}, StringData: map[string]string{"value": fmt.Sprintf(kubeconfig, server.Config.Host, user)}})
		r.create(cluster)
		r.Expect(r.awaitReason(cluster, v1alpha1.ReasonInvalidSecret)).To(ContainSubstring("credentials inline"))
	}
	elsewhere := &v1alpha1.Cluster{ObjectMeta: r.meta(r.name)}
	elsewhere.Spec.KubeconfigSecretRef = &v1alpha1.SecretReference{Namespace: "kube-system", Name: "any"}
	r.create(elsewhere)
	r.Expect(r.awaitReason(elsewhere, v1alpha1.ReasonInvalidSecret)).To(ContainSubstring("operator's namespace"))
}

func TestATenantRunsOnTheHostOfItsCluster(t *testing.T) {
	r, ctx := parallelRig(t), t.Context()
	remote := operatortest.NewAPIServer()
	config, err := remote.Start()
	r.Expect(err).NotTo(HaveOccurred())
	defer func() {
		r.stop()
		r.Expect(remote.Stop()).To(Succeed())
	}()
	there, err := client.New(config, client.Options{})
	r.Expect(err).NotTo(HaveOccurred())
	r.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "remote", Namespace: r.name}, Data: map[string][]byte{"value": remote.KubeConfig}})
	cluster := &v1alpha1.Cluster{ObjectMeta: r.meta(r.name + "-remote")}
	cluster.Spec.KubeconfigSecretRef = &v1alpha1.SecretReference{Name: "remote"}
	cluster.Spec.Etcd.External = &v1alpha1.ExternalEtcd{Endpoints: r.etcd.Endpoints, SecretRef: v1alpha1.SecretReference{Name: r.name}}
	r.create(cluster)

	tenant := r.createTenant("", "clusterName: "+cluster.Name)
	r.awaitGone(controlplane.Namespace(tenant))
	deployment := &appsv1.Deployment{ObjectMeta: controlplane.Meta(tenant, controlplane.APIServer)}
	r.Expect(there.Delete(ctx, deployment)).To(Succeed())
	r.Eventually(there.Get).WithArguments(ctx, client.ObjectKeyFromObject(deployment), deployment).Should(Succeed())

	r.delete(tenant)
	r.awaitGone(tenant)
	namespace := &corev1.Namespace{}
	r.Expect(there.Get(ctx, client.ObjectKey{Name: tenant.HostNamespace()}, namespace)).To(Succeed())
	r.Expect(namespace.DeletionTimestamp).NotTo(BeNil())
}

func TestAManagedEtcdKeepsItsCA(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	cluster := &v1alpha1.Cluster{ObjectMeta: r.meta(r.name)}
	cluster.Spec.Etcd.Managed = &v1alpha1.ManagedEtcd{Members: 3}
	r.create(cluster)
	r.awaitReason(cluster, v1alpha1.ReasonEtcdUnavailable)
	r.Expect(cluster.Status.Phase).To(Equal(v1alpha1.PhaseProvisioning))
	members := &appsv1.StatefulSet{ObjectMeta: etcdserver.Meta(cluster, "etcd")}
	r.await(members)
	r.Expect(members.Spec.Template.Spec.HostAliases).To(HaveLen(3))
	r.await(&policyv1.PodDisruptionBudget{ObjectMeta: members.ObjectMeta})

	r.stop()
	r.start()
	ca := &corev1.Secret{ObjectMeta: etcdserver.Meta(cluster, etcdserver.CASecret)}
	r.edit(cluster, func() { cluster.Spec.MaxTenants = new(int32(1)) })
	r.awaitReason(cluster, v1alpha1.ReasonEtcdUnavailable)
	r.Expect(r.writes.All()).NotTo(ContainElement(ContainSubstring(cluster.EtcdNamespace())))
	r.stop()
	r.delete(ca)
	r.delete(&corev1.Secret{ObjectMeta: etcdserver.Meta(cluster, etcdserver.Name)})
	r.start()
	r.awaitReason(cluster, v1alpha1.ReasonKeysLost)
	r.awaitGone(ca)

	r.delete(cluster)
	r.awaitGone(cluster)
	namespace := etcdNamespace(cluster)
	r.await(namespace)
	r.Expect(namespace.DeletionTimestamp).NotTo(BeNil())
}

func TestTheDefaultClusterChangesOnlyWithTheFlags(t *testing.T) {
	t.Parallel()
	r, ctx := &rig{WithT: NewWithT(t), t: t}, t.Context()
	cluster := &v1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	shard := labels.SelectorFromSet(labels.Set{"shard": "own"})
	limitAfter := func(spec v1alpha1.ClusterSpec) int32 {
		r.Expect(EnsureDefaultCluster(ctx, k8s, spec, shard)).To(Succeed())
		r.await(cluster)
		return *cluster.Spec.MaxTenants
	}
	r.Expect(limitAfter(v1alpha1.ClusterSpec{})).To(BeEquivalentTo(250))
	r.edit(cluster, func() { cluster.Spec.MaxTenants = new(int32(7)) })
	r.Expect(limitAfter(v1alpha1.ClusterSpec{})).To(BeEquivalentTo(7))
	r.Expect(limitAfter(v1alpha1.ClusterSpec{MaxTenants: new(int32(9))})).To(BeEquivalentTo(9))

	r.Expect(cluster.Labels).To(HaveKeyWithValue("shard", "own"))
	r.Expect(EnsureDefaultCluster(ctx, k8s, v1alpha1.ClusterSpec{}, labels.SelectorFromSet(labels.Set{"shard": "other"}))).To(Succeed())
	r.await(cluster)
	r.Expect(cluster.Spec.MaxTenants).To(HaveValue(BeEquivalentTo(9)), "another shard leaves it alone")

	three := v1alpha1.ClusterSpec{Etcd: v1alpha1.Etcd{Managed: &v1alpha1.ManagedEtcd{Members: 3}}}
	r.Expect(EnsureDefaultCluster(ctx, k8s, three, shard)).To(MatchError(ContainSubstring("cannot be changed")))
	r.edit(cluster, func() { cluster.Annotations = nil })
	r.Expect(limitAfter(three)).To(BeEquivalentTo(9), "a user's own Cluster is left alone")
	r.delete(cluster)
}
