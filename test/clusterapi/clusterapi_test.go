package clusterapi_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/clusterapi"
)

var server = operatortest.NewAPIServer(operatortest.Path("deploy", "samples", "dns-operator", "static-provider"))

func TestMain(m *testing.M) { operatortest.Main(m, server, nil) }

func TestStartValidatesConvertsAndReconciles(t *testing.T) {
	g := NewWithT(t)
	controller, err := clusterapi.Start(t.Context(), server.Config)
	g.Expect(err).NotTo(HaveOccurred())
	defer controller.Stop()
	scheme := runtime.NewScheme()
	g.Expect(clusterv1.AddToScheme(scheme)).To(Succeed())
	c, err := client.New(server.Config, client.Options{Scheme: scheme})
	g.Expect(err).NotTo(HaveOccurred())

	cluster := &clusterv1.Cluster{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "example"},
		Spec:       clusterv1.ClusterSpec{Paused: new(false)},
	}
	g.Expect(c.Create(t.Context(), cluster)).To(MatchError(ContainSubstring("spec.topology must be set")))
	cluster.Spec.InfrastructureRef = clusterv1.ContractVersionedObjectReference{APIGroup: "infrastructure.cluster.x-k8s.io", Kind: "StaticCluster", Name: "example"}
	g.Expect(c.Create(t.Context(), cluster)).To(Succeed())

	g.Eventually(func() ([]string, error) {
		err := c.Get(t.Context(), client.ObjectKeyFromObject(cluster), cluster)
		return cluster.Finalizers, err
	}).Should(ContainElement(clusterv1.ClusterFinalizer), controller.Logs)

	// Only the webhook knows that v1beta1 keeps these conditions in another place.
	g.Eventually(func(g Gomega) {
		old := &unstructured.Unstructured{}
		old.SetAPIVersion("cluster.x-k8s.io/v1beta1")
		old.SetKind("Cluster")
		g.Expect(c.Get(t.Context(), client.ObjectKeyFromObject(cluster), old)).To(Succeed())
		conditions, _, _ := unstructured.NestedSlice(old.Object, "status", "v1beta2", "conditions")
		g.Expect(conditions).To(ContainElement(HaveKeyWithValue("type", clusterv1.PausedCondition)))
	}).Should(Succeed())
}
