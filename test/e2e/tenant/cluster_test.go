//go:build e2e

package tenant

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/test/sandbox"
)

// The "other" host is the sandbox again, through a kubeconfig with the rights that the guide asks for.
// The operator cannot tell, and reaches etcd and the tenant by port forwarding.
func TestARemoteClusterWithThreeMembersSurvivesLosingThem(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	cluster := &v1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "remote-" + rand.String(5)}}
	g.Expect(s.Kubectl(ctx, "apply", "--filename", s.Checkout("deploy", "samples", v1alpha1.OperatorName, "host", "rbac.yaml"))).Error().NotTo(HaveOccurred())
	token, err := s.Kubectl(ctx, "--namespace=kube-system", "create", "token", "tenant-operator-remote")
	g.Expect(err).NotTo(HaveOccurred())
	kubeconfig := fmt.Sprintf(`{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}], users: [{name: u, user: {token: %s}}],
  clusters: [{name: c, cluster: {server: "https://%s:6443", certificate-authority-data: %s}}]}`,
		strings.TrimSpace(token), sandbox.NodeIP, base64.StdEncoding.EncodeToString(s.Config.CAData))
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: cluster.Name, Namespace: v1alpha1.OperatorName}, StringData: map[string]string{"value": kubeconfig}}
	g.Expect(s.Client.Create(ctx, secret)).To(Succeed())
	t.Cleanup(func() { remove(t, secret) })
	cluster.Spec.KubeconfigSecretRef = &v1alpha1.SecretReference{Name: secret.Name}
	cluster.Spec.Etcd.Managed = &v1alpha1.ManagedEtcd{Members: 3}
	g.Expect(s.Client.Create(ctx, cluster)).To(Succeed())
	t.Cleanup(func() { remove(t, cluster) })

	f := create(t, "clusterName: %s", cluster.Name)
	healthy := func(g Gomega) int32 {
		g.Expect(s.Client.Get(ctx, client.ObjectKeyFromObject(cluster), cluster)).To(Succeed())
		return cluster.Status.Etcd.HealthyMembers
	}
	g.Eventually(healthy).Should(BeEquivalentTo(3))
	g.Expect(f.kubectl("create", "secret", "generic", "kept", "--from-literal=a=b")).Error().NotTo(HaveOccurred())

	// No node matches, so each member that the StatefulSet replaces stays away.
	place := func(selector string) {
		g.Expect(s.Kubectl(ctx, "patch", "tenantcluster", cluster.Name, "--type=merge", "--patch=spec: {etcd: {managed: {scheduling: "+selector+"}}}")).Error().NotTo(HaveOccurred())
	}
	restart := func() {
		g.Expect(s.Client.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(cluster.EtcdNamespace()))).To(Succeed())
	}
	place("{nodeSelector: {absent: node}}")
	g.Eventually(healthy).Should(BeEquivalentTo(2))
	g.Expect(cluster.Status.Phase).To(Equal(v1alpha1.PhaseReady))
	g.Eventually(f.kubectl).WithArguments("label", "--overwrite", "secret", "kept", "members=two").Should(ContainSubstring("labeled"))

	g.Expect(s.Kubectl(ctx, "cordon", sandbox.NodeName)).Error().NotTo(HaveOccurred())
	uncordon := func() {
		g.Expect(s.Kubectl(context.WithoutCancel(ctx), "uncordon", sandbox.NodeName)).Error().NotTo(HaveOccurred())
	}
	defer uncordon()
	restart()
	g.Eventually(s.Kubectl).WithArguments(ctx, "get", "tenant", f.Name).Should(ContainSubstring("Failed"))

	place("null")
	uncordon()
	g.Eventually(func() (string, error) {
		// A StatefulSet does not replace a Pod that is stuck on an old template.
		return s.Kubectl(ctx, "--namespace", cluster.EtcdNamespace(), "get", "statefulset", "etcd", "--output=jsonpath={..nodeSelector}")
	}).Should(BeEmpty())
	restart()
	g.Eventually(healthy).Should(BeEquivalentTo(3))
	f.awaitReady()
	g.Eventually(f.kubectl).WithArguments("get", "secret", "kept", "--show-labels").Should(ContainSubstring("members=two"))
}
