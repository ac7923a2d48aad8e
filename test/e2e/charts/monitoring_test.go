//go:build e2e

package charts_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	prometheusapi "github.com/prometheus/client_golang/api"
	prometheusv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

const prometheusAddress = "127.0.0.1:9090"

// dashboard is the part of a Grafana dashboard that holds queries.
type dashboard struct {
	Panels []struct {
		Title   string
		Targets []struct{ Expr string }
	}
}

// grafanaVariables stands in for what Grafana puts into a query.
var grafanaVariables = strings.NewReplacer("$__rate_interval", "1m", "$namespace", ".*")

func (r release) metricsAddress() string { return r.Operator + "-metrics." + r.Operator + ".svc:8080" }

// scrape starts a Prometheus that has the chart's metrics-reader role, and labels as its ServiceMonitor would.
func (r release) scrape(t *testing.T) prometheusv1.API {
	t.Helper()
	r.Expect(r.Apply(r.ctx, fmt.Sprintf(`apiVersion: v1
kind: ServiceAccount
metadata: {name: prometheus, namespace: %[1]s}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: prometheus-%[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "%[1]s:%[1]s-metrics-reader"}
subjects: [{kind: ServiceAccount, name: prometheus, namespace: %[1]s}]
`, r.Operator))).To(Succeed())
	dir := t.TempDir()
	r.Expect(os.WriteFile(filepath.Join(dir, "config.yaml"), fmt.Appendf(nil, `global: {scrape_interval: 2s}
scrape_configs:
  - job_name: %[1]s
    scheme: https
    tls_config: {insecure_skip_verify: true}
    authorization: {credentials: %[2]q}
    static_configs: [{targets: [%[3]q], labels: {namespace: %[1]s, pod: %[4]s}}]
`, r.Operator, strings.TrimSpace(r.kubectl("create", "token", "prometheus")), r.metricsAddress(), r.leader()), 0o600)).To(Succeed())
	r.Expect(r.StartServer(r.ctx, sandbox.Server{Name: "prometheus", Program: "prometheus", Args: []string{
		"--config.file=" + filepath.Join(dir, "config.yaml"), "--storage.tsdb.path=" + dir, "--web.listen-address=" + prometheusAddress,
	}})).To(Succeed())
	t.Cleanup(func() { r.Expect(r.StopServer(context.WithoutCancel(r.ctx), "prometheus")).To(Succeed()) })
	connection, err := prometheusapi.NewClient(prometheusapi.Config{Address: "http://" + prometheusAddress})
	r.Expect(err).NotTo(HaveOccurred())
	return prometheusv1.NewAPI(connection)
}

func TestEveryDashboardQueryHasDataAndMetricsNeedAToken(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		r.Eventually(r.replicas).Should(HaveLen(1))
		r.Eventually(r.leader).Should(BeElementOf(r.replicas()))
		prometheus := r.scrape(t)
		query := func(expression string) (model.Value, error) {
			value, _, err := prometheus.Query(r.ctx, expression, time.Time{})
			return value, err
		}
		r.Eventually(query).WithArguments("up == 1").Should(HaveLen(1))

		text, err := os.ReadFile(r.Checkout("deploy", "dashboards", r.Operator+".json"))
		r.Expect(err).NotTo(HaveOccurred())
		var board dashboard
		r.Expect(json.Unmarshal(text, &board)).To(Succeed())
		r.Expect(board.Panels).NotTo(BeEmpty())
		for _, panel := range board.Panels {
			r.Expect(panel.Targets).NotTo(BeEmpty(), panel.Title)
			for _, target := range panel.Targets {
				r.Eventually(query, "90s").WithArguments(grafanaVariables.Replace(target.Expr)).ShouldNot(BeEmpty(), "%s: %s", panel.Title, target.Expr)
			}
		}

		anonymous := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
		response, err := anonymous.Get("https://" + r.metricsAddress() + "/metrics")
		r.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		r.Expect(response).To(HaveHTTPStatus(http.StatusUnauthorized))
	})
}

func TestEveryAlertIsTestedAndHasARunbookEntry(t *testing.T) {
	s, err := stage.Connect()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for _, part := range selected(t) {
		t.Run(part.Operator, func(t *testing.T) {
			g := NewWithT(t)
			read := func(path string) string {
				text, err := os.ReadFile(path)
				g.Expect(err).NotTo(HaveOccurred())
				return string(text)
			}
			tests := s.Checkout("test", "alerts", part.Operator+".yaml")
			g.Expect(sandbox.Run(t.Context(), "promtool", "test", "rules", tests)).To(ContainSubstring("SUCCESS"))

			alerts := regexp.MustCompile(`- alert: (\w+)`).FindAllStringSubmatch(read(s.Checkout("deploy", "charts", part.Operator, "alerts.yaml")), -1)
			g.Expect(alerts).NotTo(BeEmpty())
			for _, alert := range alerts {
				g.Expect(read(tests)).To(ContainSubstring("alertname: " + alert[1]))
				g.Expect(read(s.Checkout("docs", part.Operator, "troubleshooting.md"))).To(ContainSubstring("### " + alert[1] + "\n"))
			}
		})
	}
}
