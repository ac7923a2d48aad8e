package google

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var (
	calls = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "quintet_gke_api_calls_total",
		Help: "Calls to Google by API and result: ok (also for a missing resource), contended, refused or unanswered.",
	}, []string{"api", "result"})
	budgetWait = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "quintet_gke_budget_wait_seconds_total",
		Help: "Time that calls have waited for their project's budget.",
	}, []string{"api"})
)

func countCall(ctx context.Context, err error) {
	result := "ok"
	if err != nil && !isNotFound(err) {
		result = map[Verdict]string{Unanswered: "unanswered", Contended: "contended", Refused: "refused"}[Judge(err)]
	}
	calls.WithLabelValues(string(ctx.Value(callerKey{}).(caller).service), result).Inc()
}
