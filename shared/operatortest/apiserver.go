package operatortest

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Patience is how long a test waits for something that should happen. It is long so that a busy
// machine fails no test.
const Patience = 2 * time.Minute

// NewAPIServer returns an etcd and an API server on loopback, with the CRDs in these files or
// directories. It is not started yet.
func NewAPIServer(crdPaths ...string) *envtest.Environment {
	server := &envtest.Environment{
		UseExistingCluster:       new(false),
		CRDInstallOptions:        envtest.CRDInstallOptions{Paths: crdPaths, MaxTime: Patience},
		ErrorIfCRDPathMissing:    true,
		ControlPlaneStartTimeout: Patience,
		ControlPlaneStopTimeout:  Patience,
	}
	server.ControlPlane.Etcd = &envtest.Etcd{Path: Tool("etcd")}
	server.ControlPlane.KubectlPath = Tool("kubectl")
	apiServer := server.ControlPlane.GetAPIServer()
	apiServer.Path = Tool("kube-apiserver")
	// Left to itself it looks for the default route, which an offline machine lacks.
	apiServer.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	return server
}

// Main is the body of a TestMain: it starts the server, calls setup if that is not nil, runs the
// tests and stops the server. Controllers' logs are shown if QUINTET_TEST_LOGS is set.
func Main(m *testing.M, server *envtest.Environment, setup func() error) {
	gomega.SetDefaultEventuallyTimeout(Patience)
	gomega.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	handler := slog.DiscardHandler
	if os.Getenv("QUINTET_TEST_LOGS") != "" {
		handler = slog.NewTextHandler(os.Stderr, nil)
	}
	log.SetLogger(logr.FromSlogHandler(handler))

	_, err := server.Start()
	if err != nil {
		err = fmt.Errorf("starting the API server (`make test-tools` installs it): %w", err)
	} else if setup != nil {
		err = setup()
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	if err := server.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, "stopping the API server:", err)
	}
	os.Exit(code)
}

// Namespace creates a namespace for one test and returns its name.
func Namespace(t testing.TB, c client.Client) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	if err := c.Create(t.Context(), namespace); err != nil {
		t.Fatalf("creating a namespace: %v", err)
	}
	return namespace.Name
}

// StartManager runs mgr until the test ends or stop is called.
func StartManager(t testing.TB, mgr manager.Manager) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	done := make(chan error, 1)
	go func() { done <- mgr.Start(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Errorf("running the manager: %v", err)
		}
	})
	t.Cleanup(stop)
	return stop
}
