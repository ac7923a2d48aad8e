package tenantapi

import (
	"compress/gzip"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestAnOversizedAnswerIsRefused(t *testing.T) {
	g := NewWithT(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		body := gzip.NewWriter(w)
		defer body.Close()
		_, _ = body.Write(make([]byte, 2*maxResponse))
	}))
	defer server.Close()
	kubeconfig := fmt.Appendf(nil, "current-context: c\ncontexts: [{name: c, context: {cluster: c}}]\nclusters: [{name: c, cluster: {server: %q}}]", server.URL)
	connection, err := Open(kubeconfig, func(context.Context) (net.Conn, error) { return net.Dial("tcp", server.Listener.Addr().String()) })
	g.Expect(err).NotTo(HaveOccurred())
	defer connection.Close()
	tenant, err := connection.Applier()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(tenant.Client.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "a"}, &corev1.ConfigMap{})).To(MatchError(ContainSubstring("too large")))
}
