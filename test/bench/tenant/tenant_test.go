//go:build e2e

// Package tenant measures tenant-operator from its chart, with real Pods and default settings.
package tenant

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	demo "github.com/quintet-operators/quintet/test/demo/tenant"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

const benchLabel = "benchmark"

var s *stage.Stage

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(sandbox.Patience)
	SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	ctx := context.Background()
	var err error
	if s, err = stage.Connect(); err == nil {
		err = demo.Scenario{}.Install(ctx, s)
	}
	if err == nil {
		err = sandbox.Await(ctx, "the default Cluster", func(ctx context.Context) error {
			_, err := s.Kubectl(ctx, "wait", "tenantcluster/default", "--for=condition=Ready")
			return err
		})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func newTenants(count int, spec v1alpha1.TenantSpec) []*v1alpha1.Tenant {
	tenants := make([]*v1alpha1.Tenant, count)
	for i := range tenants {
		tenants[i] = &v1alpha1.Tenant{ObjectMeta: metav1.ObjectMeta{Name: "bench-" + rand.String(6), Labels: map[string]string{benchLabel: "true"}}, Spec: spec}
	}
	return tenants
}

// removeTenants deletes the benchmark's Tenants, and waits until their Pods use no more CPU.
func removeTenants(b *testing.B) {
	g, ctx := NewWithT(b), b.Context()
	g.Expect(s.Client.DeleteAllOf(ctx, &v1alpha1.Tenant{}, client.HasLabels{benchLabel})).To(Succeed())
	g.Eventually(s.Kubectl).WithArguments(ctx, "get", "tenants", "--selector="+benchLabel, "--output=name").Should(BeEmpty())
	g.Eventually(func() []string { return processes("/run/tenant/files") }).Should(BeEmpty())
}

// awaitAnswer polls until a Namespace list with the kubeconfig in a Secret gets a 200.
func awaitAnswer(ctx context.Context, secret client.ObjectKey) error {
	var config *rest.Config
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, sandbox.Patience, true, func(ctx context.Context) (bool, error) {
		if config == nil {
			var found corev1.Secret
			if err := s.Client.Get(ctx, secret, &found); err != nil {
				return false, client.IgnoreNotFound(err)
			}
			var err error
			if config, err = clientcmd.RESTConfigFromKubeConfig(found.Data["admin.conf"]); err != nil {
				return false, err
			}
			// A connection that starts before the Service is programmed hangs, so each attempt gives up soon.
			config.Dial = (&net.Dialer{Timeout: 100 * time.Millisecond}).DialContext
		}
		tenant, err := rest.HTTPClientFor(config)
		if err != nil {
			return false, err
		}
		response, err := tenant.Get(config.Host + "/api/v1/namespaces")
		if err != nil {
			return false, nil
		}
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
		return response.StatusCode == http.StatusOK, nil
	})
}

// start creates tenants at once, and returns how long it took until all had answered, and until all were ready.
func start(b *testing.B, count int) (answered, ready time.Duration) {
	g, ctx, tenants := NewWithT(b), b.Context(), newTenants(count, v1alpha1.TenantSpec{})
	var all errgroup.Group
	began := time.Now()
	for _, tenant := range tenants {
		all.Go(func() error {
			if err := s.Client.Create(ctx, tenant); err != nil {
				return err
			}
			return awaitAnswer(ctx, client.ObjectKey{Namespace: tenant.HostNamespace(), Name: "kubeconfig-admin"})
		})
	}
	g.Expect(all.Wait()).To(Succeed())
	answered = time.Since(began)
	for _, tenant := range tenants {
		g.Expect(demo.AwaitReady(ctx, s, tenant.Name)).Error().NotTo(HaveOccurred())
	}
	return answered, time.Since(began)
}

func BenchmarkOneTenant(b *testing.B) {
	const runs = 3
	var answers, readiness []float64
	for run := range runs {
		before := hostWrites(b)
		answered, ready := start(b, 1)
		answers, readiness = append(answers, answered.Seconds()), append(readiness, ready.Seconds())
		// In later runs, the removal of the previous tenant's namespace would count as writes.
		if run == 0 {
			// Start-up garbage is collected and returned within this time.
			time.Sleep(30 * time.Second)
			b.ReportMetric(memory(b, "RssAnon", processes("/run/tenant/files")...), "idle-anon-MiB")
			after := hostWrites(b)
			b.ReportMetric(after.all-before.all, "host-writes")
			b.ReportMetric(after.all-after.deploymentStatus-before.all+before.deploymentStatus, "host-writes-without-deployment-status")
		}
		removeTenants(b)
	}
	b.Logf("first answer: %.2f s, ready: %.2f s", answers, readiness)
	slices.Sort(answers)
	slices.Sort(readiness)
	b.ReportMetric(answers[runs/2], "s-to-first-answer")
	b.ReportMetric(readiness[runs/2], "s-to-ready")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkTenTenantsAtOnce(b *testing.B) {
	defer removeTenants(b)
	answered, ready := start(b, 10)
	b.ReportMetric(answered.Seconds(), "s-to-last-answer")
	b.ReportMetric(ready.Seconds(), "s-to-ready")
	b.ReportMetric(0, "ns/op")
}

// The tenants' Pods match no node, so only the operator and the host work.
func BenchmarkOperatorWithAHundredTenants(b *testing.B) {
	defer removeTenants(b)
	g, ctx := NewWithT(b), b.Context()
	const count = 100
	began := time.Now()
	for _, tenant := range newTenants(count, v1alpha1.TenantSpec{Scheduling: v1alpha1.Scheduling{NodeSelector: map[string]string{"absent": "node"}}}) {
		g.Expect(s.Client.Create(ctx, tenant)).To(Succeed())
	}
	g.Eventually(func() (int, error) {
		output, err := s.Kubectl(ctx, "get", "tenants", "--selector="+benchLabel)
		return strings.Count(output, "https://"), err
	}).Should(Equal(count))
	b.ReportMetric(time.Since(began).Seconds(), "s-to-apply-all")
	// Long enough for every tenant to be reconciled again.
	time.Sleep(20 * time.Second)
	operator := processes("--default-cluster=")
	g.Expect(operator).To(HaveLen(1))
	b.ReportMetric(memory(b, "VmRSS", operator...), "rss-MiB")
	b.ReportMetric(memory(b, "RssAnon", operator...), "anon-MiB")
	descriptors, err := os.ReadDir(filepath.Join(operator[0], "fd"))
	g.Expect(err).NotTo(HaveOccurred())
	b.ReportMetric(float64(len(descriptors)), "descriptors")
	b.ReportMetric(0, "ns/op")
}

// processes returns the /proc directories of the sandbox's processes with this text in their arguments.
func processes(text string) (dirs []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if arguments, _ := os.ReadFile(path); strings.Contains(string(arguments), text) {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	return dirs
}

func memory(b *testing.B, field string, dirs ...string) (mebibytes float64) {
	for _, dir := range dirs {
		status, err := os.ReadFile(filepath.Join(dir, "status"))
		NewWithT(b).Expect(err).NotTo(HaveOccurred())
		kibibytes, _ := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s+(\d+)`).FindSubmatch(status)[1]), 64)
		mebibytes += kibibytes / 1024
	}
	return mebibytes
}

type writes struct{ all, deploymentStatus float64 }

var writeCounter = regexp.MustCompile(`(?m)^apiserver_request_total\{.*resource="(secrets|configmaps|services|deployments|tenants|clusters|tenantcontrolplanes|datastores)".*` +
	`subresource="(\w*)",verb="(?:POST|PUT|PATCH|APPLY|DELETE)".* (\d+)$`)

// hostWrites reads the host API server's own count of writes, whoever made them.
func hostWrites(b *testing.B) (count writes) {
	metrics, err := s.Kubectl(b.Context(), "get", "--raw=/metrics")
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	for _, match := range writeCounter.FindAllStringSubmatch(metrics, -1) {
		n, _ := strconv.ParseFloat(match[3], 64)
		count.all += n
		if match[1] == "deployments" && match[2] == "status" {
			count.deploymentStatus += n
		}
	}
	return count
}
