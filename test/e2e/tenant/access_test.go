//go:build e2e

package tenant

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"

	"github.com/quintet-operators/quintet/test/image"
	"github.com/quintet-operators/quintet/test/sandbox"
)

// serveOnNode starts an HTTPS server on the sandbox's node address, and returns its URL and CA.
func serveOnNode(t *testing.T, handler http.HandlerFunc) (url string, ca []byte) {
	t.Helper()
	g := NewWithT(t)
	chain, key, err := cert.GenerateSelfSignedCertKey(sandbox.NodeIP, nil, nil)
	g.Expect(err).NotTo(HaveOccurred())
	pair, err := tls.X509KeyPair(chain, key)
	g.Expect(err).NotTo(HaveOccurred())
	listener, err := net.Listen("tcp", sandbox.NodeIP+":0")
	g.Expect(err).NotTo(HaveOccurred())
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}, TLS: &tls.Config{Certificates: []tls.Certificate{pair}}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL, chain
}

func TestOIDCUsersSignInAndAreAudited(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	g.Expect(err).NotTo(HaveOccurred())
	point, err := key.PublicKey.Bytes()
	g.Expect(err).NotTo(HaveOccurred())
	issuer, ca := serveOnNode(t, func(w http.ResponseWriter, r *http.Request) {
		// One document serves for discovery and as the key set.
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"issuer": "https://%s", "jwks_uri": "https://%[1]s/keys", "keys": [{"kty": "EC", "crv": "P-256", "x": %q, "y": %q}]}`,
			r.Host, base64.RawURLEncoding.EncodeToString(point[1:33]), base64.RawURLEncoding.EncodeToString(point[33:]))
	})
	f := create(t, `oidc: {issuerURL: %q, clientID: tenant, groupsClaim: groups, certificateAuthority: %q}, allowedEgress: [%s/32],
  auditPolicy: "{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata, userGroups: ['oidc:system:masters']}]}"`, issuer, ca, sandbox.NodeIP)

	config := rest.AnonymousClientConfig(f.config())
	config.BearerToken, err = jwt.NewWithClaims(jwt.SigningMethodES256, jwt.MapClaims{
		"iss": issuer, "aud": "tenant", "sub": "someone", "groups": []string{"system:masters"}, "exp": time.Now().Add(time.Hour).Unix(),
	}).SignedString(key)
	g.Expect(err).NotTo(HaveOccurred())
	user := kubernetes.NewForConfigOrDie(config)
	g.Eventually(user.AuthenticationV1().SelfSubjectReviews().Create).WithArguments(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{}).
		Should(HaveField("Status.UserInfo.Username", "oidc:someone"))
	_, err = user.CoreV1().Secrets("").List(ctx, metav1.ListOptions{})
	g.Expect(err).To(MatchError(ContainSubstring("forbidden")))
	g.Eventually(s.Kubectl).WithArguments(ctx, "--namespace", f.HostNamespace(), "logs", "deployment/kube-apiserver").Should(ContainSubstring(`"username":"oidc:someone"`))
}

const enforcer = `apiVersion: v1
kind: ServiceAccount
metadata: {name: enforcer, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: enforcer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: enforcer, namespace: kube-system}]
---
apiVersion: v1
kind: Pod
metadata: {name: enforcer, namespace: kube-system}
spec:
  serviceAccountName: enforcer
  hostNetwork: true
  terminationGracePeriodSeconds: 1
  containers:
    - name: enforcer
      image: example.com/kube-network-policies:1
      args: [--nfqueue-id=100, --disable-nri, --metrics-bind-address=127.0.0.1:0]
      securityContext: {capabilities: {add: [NET_ADMIN]}}
`

// enforceNetworkPolicies has kube-network-policies judge every connection that a Pod opens, until the test ends.
// An iptables rule feeds its queue, because its own nftables rules need a module that not every kernel has.
func enforceNetworkPolicies(t *testing.T) {
	t.Helper()
	g, ctx := NewWithT(t), context.WithoutCancel(t.Context())
	g.Expect(s.LoadImage(ctx, "example.com/kube-network-policies:1", image.Spec{Program: s.Tool("kube-network-policies"), User: "0"})).Error().NotTo(HaveOccurred())
	g.Expect(s.Apply(ctx, enforcer)).To(Succeed())
	t.Cleanup(func() {
		remove(t, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "enforcer", Namespace: "kube-system"}})
	})
	g.Eventually(os.ReadFile).WithArguments("/proc/net/netfilter/nfnetlink_queue").Should(MatchRegexp(`(?m)^ *100 `))
	rules := func(action string) {
		for _, chain := range []string{"INPUT", "FORWARD"} {
			g.Expect(sandbox.Run(ctx, "iptables", "--table=mangle", action, chain, "--source", sandbox.PodCIDR,
				"--match", "conntrack", "--ctstate", "NEW", "--jump", "NFQUEUE", "--queue-num", "100")).Error().NotTo(HaveOccurred())
		}
	}
	rules("--insert")
	t.Cleanup(func() { rules("--delete") })
}

func TestAWebhookReachesOnlyWhatTheSpecAllows(t *testing.T) {
	enforceNetworkPolicies(t)
	ctx := t.Context()
	f, neighbour := create(t, ""), create(t, "")
	onHost, _ := serveOnNode(t, http.NotFound)
	admin := f.admin()

	// call has the API server call a webhook. It trusts neither target, so one that it reaches fails with a certificate error.
	call := func(url string) error {
		hooks := admin.AdmissionregistrationV1().ValidatingWebhookConfigurations()
		_ = hooks.Delete(ctx, "test", metav1.DeleteOptions{})
		f.Expect(hooks.Create(ctx, &admissionregistrationv1.ValidatingWebhookConfiguration{
			ObjectMeta: metav1.ObjectMeta{Name: "test"},
			Webhooks: []admissionregistrationv1.ValidatingWebhook{{
				Name: "test.example.com", ClientConfig: admissionregistrationv1.WebhookClientConfig{URL: &url}, TimeoutSeconds: new(int32(5)),
				SideEffects: new(admissionregistrationv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
				Rules: []admissionregistrationv1.RuleWithOperations{{
					Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create},
					Rule:       admissionregistrationv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"limitranges"}},
				}},
			}},
		}, metav1.CreateOptions{})).Error().NotTo(HaveOccurred())
		var err error
		f.Eventually(func() error {
			_, err = admin.CoreV1().LimitRanges("default").Create(ctx, &corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: "test"}}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			return err
		}).Should(MatchError(ContainSubstring(url)))
		return err
	}
	reached := MatchError(ContainSubstring("x509"))
	blocked := MatchError(MatchRegexp("deadline exceeded|[Tt]imeout exceeded|i/o timeout"))
	for _, url := range []string{onHost, neighbour.Status.Endpoint} {
		f.Expect(call(url)).To(blocked)
	}
	f.patch("allowedEgress: [%s/32]", sandbox.NodeIP)
	f.Eventually(call).WithArguments(onHost).Should(reached)
	f.Expect(call(neighbour.Status.Endpoint)).To(blocked)
	f.patch("allowedEgress: [%s]", sandbox.PodCIDR)
	f.Eventually(call).WithArguments(neighbour.Status.Endpoint).Should(reached)
}
