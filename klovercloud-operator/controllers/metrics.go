package controllers

import (
	"context"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
)

const tokenWarning = 14 * 24 * time.Hour

// No label names an object, so the series do not grow with the fleet.
var (
	componentsMetric = prometheus.NewDesc("quintet_klovercloud_components",
		"Components of all installs, by name and readiness.", []string{"component", "ready"}, nil)
	installsMetric = prometheus.NewDesc("quintet_klovercloud_installs",
		"Installs, by the status of the conditions DatabaseReachable and BuildsAvailable.", []string{"condition", "status"}, nil)
	expiringMetric = prometheus.NewDesc("quintet_klovercloud_expiring_agent_tokens",
		"ExternalAgents whose token has ended, or will within 14 days.", nil, nil)
)

// Collector returns the metrics about the cached objects' statuses.
func (b *Base) Collector() prometheus.Collector { return collector{b} }

type collector struct{ *Base }

func (collector) Describe(out chan<- *prometheus.Desc) {
	out <- componentsMetric
	out <- installsMetric
	out <- expiringMetric
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	// A cache that has not synced blocks, and then these are better absent than the whole scrape.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	var installs v1alpha1.KlovercloudCDList
	var agents v1alpha1.ExternalAgentList
	if c.Client.List(ctx, &installs, client.UnsafeDisableDeepCopy) != nil || c.Client.List(ctx, &agents, client.UnsafeDisableDeepCopy) != nil {
		return
	}

	type series struct {
		metric      *prometheus.Desc
		name, state string
	}
	counts := map[series]float64{}
	for i := range installs.Items {
		status := &installs.Items[i].Status
		for _, component := range status.Components {
			counts[series{componentsMetric, component.Name, strconv.FormatBool(component.Ready)}]++
		}
		for _, name := range []string{v1alpha1.DatabaseReachable, v1alpha1.BuildsAvailable} {
			state := metav1.ConditionUnknown
			if condition := meta.FindStatusCondition(status.Conditions, name); condition != nil {
				state = condition.Status
			}
			counts[series{installsMetric, name, string(state)}]++
		}
	}
	for s, count := range counts {
		out <- prometheus.MustNewConstMetric(s.metric, prometheus.GaugeValue, count, s.name, s.state)
	}

	var expiring float64
	for i := range agents.Items {
		if expires := agents.Items[i].Status.TokenExpires; expires != nil && expires.Sub(c.Now()) < tokenWarning {
			expiring++
		}
	}
	out <- prometheus.MustNewConstMetric(expiringMetric, prometheus.GaugeValue, expiring)
}
