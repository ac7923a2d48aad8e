package bootstrap_test

import (
	"crypto/tls"
	"net"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/operatortest"
)

func TestSecureMetricsAreForThoseWhomRBACAllows(t *testing.T) {
	g := NewWithT(t)
	c, err := client.New(server.Config, client.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	namespace := operatortest.Namespace(t, c)
	tokenOf := func(name string) string {
		account, request := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}, &authenticationv1.TokenRequest{}
		g.Expect(c.Create(t.Context(), account)).To(Succeed())
		g.Expect(c.SubResource("token").Create(t.Context(), account, request)).To(Succeed())
		return "Bearer " + request.Status.Token
	}
	g.Expect(c.Create(t.Context(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: namespace},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "system:monitoring"},
		Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: namespace, Name: "prometheus"}},
	})).To(Succeed())

	free, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(free.Close()).To(Succeed())
	start(t, "--metrics-secure", "--metrics-bind-address="+free.Addr().String())

	// The operator signs its own certificate.
	scraper := &http.Client{Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	scrape := func(authorization string) (int, error) {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+free.Addr().String()+"/metrics", nil)
		request.Header.Set("Authorization", authorization)
		response, err := scraper.Do(request)
		if err != nil {
			return 0, err
		}
		return response.StatusCode, response.Body.Close()
	}
	prometheus := tokenOf("prometheus")
	g.Eventually(scrape).WithArguments(prometheus).Should(Equal(http.StatusOK))
	g.Eventually(scrape).WithArguments(tokenOf("stranger")).Should(Equal(http.StatusForbidden))
	g.Eventually(scrape).WithArguments("Bearer made-up").Should(Equal(http.StatusUnauthorized))
	g.Expect(scrape("")).To(Equal(http.StatusUnauthorized))

	g.Eventually(scrape).WithArguments("Bearer made-up").WithPolling(time.Millisecond).Should(Equal(http.StatusTooManyRequests))
	g.Expect(scrape(prometheus)).To(Equal(http.StatusOK), "strangers do not crowd out a known scraper")
}
