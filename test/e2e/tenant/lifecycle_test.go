//go:build e2e

package tenant

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	demo "github.com/quintet-operators/quintet/test/demo/tenant"
	"github.com/quintet-operators/quintet/test/sandbox"
)

func TestTheDemo(t *testing.T) {
	g := NewWithT(t)
	t.Cleanup(func() { remove(t, &v1alpha1.Tenant{ObjectMeta: metav1.ObjectMeta{Name: "demo"}}) })
	g.Expect(demo.Scenario{}.Check(t.Context(), s)).Error().NotTo(HaveOccurred())
	g.Expect(s.Kubectl(t.Context(), "get", "tenants", "demo")).To(MatchRegexp(`demo +v1\.\S+ +Ready +https://\S+ +default`))
}

func TestTheDefaultVersionRuns(t *testing.T) {
	NewWithT(t).Expect(demo.LoadControlPlane(t.Context(), s, s.Tool("kubernetes-default"))).To(Equal(v1alpha1.DefaultVersion))
	f := create(t, "version: %s", v1alpha1.DefaultVersion)
	f.Expect(f.admin().ServerVersion()).To(HaveField("GitVersion", v1alpha1.DefaultVersion))
	f.Expect(f.kubectl("create", "deployment", "web", "--image=web")).Error().NotTo(HaveOccurred())
	// The controller manager makes the Pod, and the scheduler finds no node for it.
	f.Eventually(f.kubectl).WithArguments("get", "pods", "--output=jsonpath={..conditions[0].reason}").Should(Equal("Unschedulable"))
}

func TestAnUpgradeKeepsTheSkewPolicyAndFailsNoRequest(t *testing.T) {
	if _, err := os.Stat(s.Tool("kubernetes-older")); err != nil {
		t.Skip("the older Kubernetes comes from conda-forge, which needs micromamba")
	}
	g, ctx := NewWithT(t), t.Context()
	older, err := demo.LoadControlPlane(ctx, s, s.Tool("kubernetes-older"))
	g.Expect(err).NotTo(HaveOccurred())
	newer, err := demo.LoadControlPlane(ctx, s, s.Tool())
	g.Expect(err).NotTo(HaveOccurred())
	f := create(t, "version: %s, replicas: 2", older)
	f.awaitAPIServers(2)

	f.underTraffic(func() {
		f.Expect(f.tryPatch("version: " + newer)).To(Succeed())
		var ahead bool
		f.Eventually(func(g Gomega) {
			var pods corev1.PodList
			g.Expect(s.Client.List(ctx, &pods, client.InNamespace(f.HostNamespace()))).To(Succeed())
			var images []string
			for _, pod := range pods.Items {
				if pod.DeletionTimestamp == nil {
					images = append(images, strings.TrimPrefix(pod.Spec.Containers[0].Image, "registry.k8s.io/kube-"))
				}
			}
			ahead = ahead || slices.Contains(images, "apiserver:"+older) && (slices.Contains(images, "scheduler:"+newer) || slices.Contains(images, "controller-manager:"+newer))
			g.Expect(images).To(HaveEach(HaveSuffix(newer)))
		}).Should(Succeed())
		f.Expect(ahead).To(BeFalse(), "a component was newer than an API server")
		f.awaitReady()
		f.awaitAPIServers(2)
	})
	f.Expect(f.Status.Version).To(Equal(newer))
	f.Expect(f.admin().ServerVersion()).To(HaveField("GitVersion", newer))
	f.Expect(f.tryPatch("version: " + older)).To(MatchError(ContainSubstring("must not be older")))
}

func TestNewCertificatesTakeOneRolloutAndFailNoRequest(t *testing.T) {
	f := create(t, "replicas: 2")
	f.awaitAPIServers(2)

	// The serving certificate is swapped for one with a month to live.
	keys, serving := f.secret("root-keys").Data, f.secret("kube-apiserver")
	ca, err := tls.X509KeyPair(keys["ca.crt"], keys["ca.key"])
	f.Expect(err).NotTo(HaveOccurred())
	current, err := tls.X509KeyPair(serving.Data["apiserver.crt"], serving.Data["apiserver.key"])
	f.Expect(err).NotTo(HaveOccurred())
	current.Leaf.NotAfter = time.Now().AddDate(0, 1, 0)
	ageing, err := x509.CreateCertificate(rand.Reader, current.Leaf, ca.Leaf, current.Leaf.PublicKey, ca.PrivateKey)
	f.Expect(err).NotTo(HaveOccurred())
	serving.Data["apiserver.crt"] = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ageing})
	f.underTraffic(func() {
		f.Expect(s.Client.Update(t.Context(), serving)).To(Succeed())
		f.Eventually(f.revision).Should(Equal("2"))
		f.Eventually(func() int32 {
			deployment := &appsv1.Deployment{}
			f.get("kube-apiserver", deployment)
			return deployment.Status.UpdatedReplicas
		}).Should(BeEquivalentTo(2))
		f.awaitAPIServers(2)
	})

	f.underTraffic(func() {
		f.patch("service: {type: NodePort, address: %s}", sandbox.NodeIP)
		f.awaitAPIServers(2)
	})
	f.Expect(f.config().Host).To(And(Equal(f.Status.Endpoint), HavePrefix("https://"+sandbox.NodeIP+":")))
	f.Expect(f.revision()).To(Equal("3"))
}

func TestANeighbourComesAndGoesWithoutAFailedRequest(t *testing.T) {
	f := create(t, "")
	f.underTraffic(func() { remove(t, create(t, "").Tenant) })
}

func TestAMissingImageIsNamed(t *testing.T) {
	f := create(t, "")
	empty, _ := serveOnNode(t, http.NotFound)
	f.Expect(f.tryPatch(fmt.Sprintf("registry: %q", strings.TrimPrefix(empty, "https://")))).To(Succeed())
	f.Eventually(s.Kubectl).WithArguments(t.Context(), "get", "tenant", f.Name, "--output=wide").
		Should(MatchRegexp(`Provisioned .* the image \S+/kube-apiserver:\S+ cannot be pulled`))
	f.patch("registry: registry.k8s.io")
}
