//go:build e2e

package tenant

import (
	"context"
	"fmt"
	"net"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

	f := create(t, "replicas: 2, service: {address: a.example.com, gateway: {name: tenants, namespace: default, port: 8443}}")
	// This stands in for DNS records.
	f.dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		_, port, _ := net.SplitHostPort(address)
		return (&net.Dialer{}).DialContext(ctx, network, net.JoinHostPort(sandbox.NodeIP, port))
	}
	list := func() error {
		_, err := f.admin().CoreV1().Namespaces().List(ctx, metav1.ListOptions{})
		return err
	}
	g.Expect(f.Status.Endpoint).To(Equal("https://a.example.com:8443"))
	g.Eventually(list).Should(Succeed())

	f.awaitAPIServers(2)
	f.underTraffic(func() {
		f.patch("service: {address: b.example.com, aliases: [a.example.com]}")
		f.awaitAPIServers(2)
	})
	g.Expect(f.Status.Endpoint).To(Equal("https://b.example.com:8443"))

	f.patch("service: {gateway: null, ingress: {className: nginx}}")
	g.Expect(f.Status.Endpoint).To(Equal("https://b.example.com:443"))
	g.Eventually(s.Kubectl).WithArguments(ctx, "--namespace", f.HostNamespace(), "get", "tlsroutes", "--output=name").Should(BeEmpty())
	g.Eventually(list).Should(Succeed())
}
