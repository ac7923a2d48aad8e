// Package etcdtest runs a real etcd with TLS, for tests.
package etcdtest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/onsi/gomega"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
)

// Server is a one-member etcd on loopback. Authentication is off until a test switches it on.
type Server struct {
	*etcd.Client
	// Root is a plain client with the root user's certificate.
	Root *clientv3.Client
	// Stop kills the server.
	Stop func()
}

// NewCA returns a new certificate authority.
func NewCA(t testing.TB) *pki.CA {
	t.Helper()
	g := gomega.NewWithT(t)
	pair, err := pki.NewCA("test", time.Now())
	g.Expect(err).NotTo(gomega.HaveOccurred())
	ca, err := pki.ParseCA(pair)
	g.Expect(err).NotTo(gomega.HaveOccurred())
	return ca
}

var portsTaken atomic.Int32

// FreeAddress returns a loopback address that nothing listens on. Its port is below those that the
// kernel hands out, and in a block of this process's, so it is still free when a server gets to it.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for range 100 {
		address := fmt.Sprintf("127.0.0.1:%d", 10000+os.Getpid()%200*100+int(portsTaken.Add(1))%100)
		if listener, err := net.Listen("tcp", address); err == nil {
			_ = listener.Close()
			return address
		}
	}
	t.Fatal("no free port")
	return ""
}

// Start runs an etcd with these further flags until the test ends.
func Start(t testing.TB, flags ...string) *Server {
	t.Helper()
	g := gomega.NewWithT(t)
	ca, dir, address := NewCA(t), t.TempDir(), "https://"+FreeAddress(t)
	serving, err := ca.Issue(pki.Leaf{CommonName: "etcd", Hosts: []string{"127.0.0.1"}}, time.Now())
	g.Expect(err).NotTo(gomega.HaveOccurred())
	for name, content := range (pki.Files{"ca.crt": ca.Cert, "etcd.crt": serving.Cert, "etcd.key": serving.Key}) {
		g.Expect(os.WriteFile(filepath.Join(dir, name), content, 0o600)).To(gomega.Succeed())
	}
	command := exec.Command(operatortest.Tool("etcd"), append([]string{
		"--data-dir=data", "--unsafe-no-fsync", "--enable-grpc-gateway=false",
		"--listen-client-urls=" + address, "--advertise-client-urls=" + address, "--listen-peer-urls=http://127.0.0.1:0",
		"--client-cert-auth", "--trusted-ca-file=ca.crt", "--cert-file=etcd.crt", "--key-file=etcd.key",
	}, flags...)...)
	command.Dir = dir
	g.Expect(command.Start()).To(gomega.Succeed())
	server := &Server{Stop: sync.OnceFunc(func() { _, _ = command.Process.Kill(), command.Wait() })}
	t.Cleanup(server.Stop)

	admin, err := ca.Issue(pki.Leaf{CommonName: etcd.RootUser}, time.Now())
	g.Expect(err).NotTo(gomega.HaveOccurred())
	server.Client, err = etcd.Connect(etcd.Config{
		Endpoints: []string{address}, ServerCA: ca.Cert, Admin: admin, ClientCA: ca,
		Dial: func(ctx context.Context, address string) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, "tcp", address)
		},
	})
	g.Expect(err).NotTo(gomega.HaveOccurred())
	t.Cleanup(server.Close)
	server.Root = server.As(t, admin)
	g.Eventually(server.Health, operatortest.Patience).WithContext(t.Context()).ShouldNot(gomega.BeNil())
	return server
}

// As connects with a certificate until the test ends.
func (s *Server) As(t testing.TB, user pki.Pair) *clientv3.Client {
	t.Helper()
	client, err := s.Open(user)
	gomega.NewWithT(t).Expect(err).NotTo(gomega.HaveOccurred())
	t.Cleanup(func() { _ = client.Close() })
	return client
}
