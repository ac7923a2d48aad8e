package bootstrap

import (
	"context"
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// ExportWhileLeading serves the collector's metrics while this replica leads.
// A standby that served them too would double every sum.
func ExportWhileLeading(mgr manager.Manager, collector prometheus.Collector) error {
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		err := metrics.Registry.Register(collector)
		// The registry is the process's, and tests run several managers in one.
		if errors.As(err, &prometheus.AlreadyRegisteredError{}) {
			return nil
		}
		if err != nil {
			return err
		}
		<-ctx.Done()
		metrics.Registry.Unregister(collector)
		return nil
	}))
}

func (o *Operator) metricsOptions() metricsserver.Options {
	options := metricsserver.Options{BindAddress: o.MetricsAddress}
	if o.SecureMetrics {
		options.SecureServing, options.FilterProvider = true, requireRBAC
	}
	return options
}
