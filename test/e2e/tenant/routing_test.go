//go:build e2e

package tenant

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/quintet-operators/quintet/test/sandbox"
)

const gateway = `apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik}
spec: {controllerName: traefik.io/gateway-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: tenants, namespace: default}
spec:
  gatewayClassName: traefik
  listeners:
    - {name: tls, port: 8443, protocol: TLS, tls: {mode: Passthrough}, allowedRoutes: {namespaces: {from: All}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: nginx}
spec: {controller: k8s.io/ingress-nginx}
`

// Traefik is the Gateway, and also the Ingress controller, by its reading of ingress-nginx's annotations.
func TestAHostnameWorksThroughAGatewayAndAnIngress(t *testing.T) {
	if _, err := os.Stat(s.Tool("traefik")); err != nil {
		t.Skip("Traefik comes from conda-forge, which needs micromamba")
	}
	g, ctx := NewWithT(t), t.Context()
	g.Expect(s.Kubectl(ctx, "apply", "--server-side", "--filename", s.Tool("manifests", "gateway-api"))).Error().NotTo(HaveOccurred())
	g.Eventually(s.Apply).WithArguments(ctx, gateway).Should(Succeed())
	g.Expect(s.StartServer(ctx, sandbox.Server{Name: "traefik", Program: s.Tool("traefik"), Env: []string{"KUBECONFIG=" + s.Kubeconfig()}, Args: []string{
		"--global.checkNewVersion=false", "--global.sendAnonymousUsage=false",
		fmt.Sprintf("--entryPoints.gateway.address=%s:8443", sandbox.NodeIP), fmt.Sprintf("--entryPoints.ingress.address=%s:443", sandbox.NodeIP),
		"--providers.kubernetesGateway", "--providers.kubernetesIngressNGINX",
	}})).To(Succeed())
	t.Cleanup(func() { g.Expect(s.StopServer(context.WithoutCancel(ctx), "traefik")).To(Succeed()) })

	f := create(t, "service: {address: a.example.com, gateway: {name: tenants, namespace: default, port: 8443}}")
	// The dialer stands in for a DNS record.
	list := func() error {
		config := f.config()
		endpoint, err := url.Parse(config.Host)
		g.Expect(err).NotTo(HaveOccurred())
		config.Proxy = func(*http.Request) (*url.URL, error) { return nil, nil }
		config.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, network, net.JoinHostPort(sandbox.NodeIP, endpoint.Port()))
		}
		_, err = kubernetes.NewForConfigOrDie(config).CoreV1().Namespaces().List(ctx, metav1.ListOptions{})
		return err
	}
	g.Expect(f.Status.Endpoint).To(Equal("https://a.example.com:8443"))
	g.Eventually(list).Should(Succeed())

	f.patch("service: {address: b.example.com, gateway: null, ingress: {className: nginx}}")
	g.Expect(f.Status.Endpoint).To(Equal("https://b.example.com:443"))
	g.Expect(s.Kubectl(ctx, "--namespace", f.HostNamespace(), "get", "tlsroutes", "--output=name")).To(BeEmpty())
	g.Eventually(list).Should(Succeed())
}
