package controllers

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
)

func clusterMetric(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("quintet_tenant_cluster_"+name, help, []string{"host"}, nil)
}

// The Cluster's label is "host", because "cluster" is commonly Prometheus's own.
var (
	tenantsMetric = prometheus.NewDesc("quintet_tenant_tenants", "Tenants by Cluster, phase and running version.", []string{"host", "phase", "version"}, nil)

	readyMetric          = clusterMetric("ready", "1 if the Cluster is ready.")
	freePlacesMetric     = clusterMetric("free_places", "How many more tenants the Cluster takes now.")
	sizeMetric           = clusterMetric("etcd_size_bytes", "Size of etcd's largest database file.")
	quotaMetric          = clusterMetric("etcd_quota_bytes", "Size at which etcd refuses writes.")
	membersMetric        = clusterMetric("etcd_members", "Members of etcd.")
	healthyMembersMetric = clusterMetric("etcd_healthy_members", "Members of etcd that answer and have a leader.")
)

// Metrics reports on the Tenants and Clusters of a shard, from their status. No series names a Tenant.
type Metrics struct {
	Cache    client.Reader
	Selector labels.Selector
}

// Describe implements prometheus.Collector.
func (Metrics) Describe(out chan<- *prometheus.Desc) {
	for _, metric := range []*prometheus.Desc{tenantsMetric, readyMetric, freePlacesMetric, sizeMetric, quotaMetric, membersMetric, healthyMembersMetric} {
		out <- metric
	}
}

// Collect implements prometheus.Collector.
func (m Metrics) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	var (
		tenants  v1alpha1.TenantList
		clusters v1alpha1.ClusterList
	)
	// A cache that has not synced leaves these series out, rather than fail the whole scrape.
	_ = m.Cache.List(ctx, &tenants, client.UnsafeDisableDeepCopy)
	_ = m.Cache.List(ctx, &clusters, client.UnsafeDisableDeepCopy, client.MatchingLabelsSelector{Selector: m.Selector})

	counts := map[[3]string]float64{}
	for i := range tenants.Items {
		tenant := &tenants.Items[i]
		counts[[3]string{tenant.Spec.ClusterName, string(tenant.Status.Phase), tenant.Status.Version}]++
	}
	for key, count := range counts {
		out <- prometheus.MustNewConstMetric(tenantsMetric, prometheus.GaugeValue, count, key[:]...)
	}
	for i := range clusters.Items {
		for metric, value := range clusterValues(&clusters.Items[i]) {
			out <- prometheus.MustNewConstMetric(metric, prometheus.GaugeValue, float64(value), clusters.Items[i].Name)
		}
	}
}

func clusterValues(cluster *v1alpha1.Cluster) map[*prometheus.Desc]int64 {
	values := map[*prometheus.Desc]int64{readyMetric: 0, freePlacesMetric: 0}
	if meta.IsStatusConditionTrue(cluster.Status.Conditions, status.Ready) {
		values[readyMetric] = 1
	}
	if meta.IsStatusConditionTrue(cluster.Status.Conditions, v1alpha1.ConditionAcceptingTenants) && cluster.Status.Tenants != nil {
		values[freePlacesMetric] = int64(max(0, *cluster.Spec.MaxTenants-*cluster.Status.Tenants))
	}
	if etcd := cluster.Status.Etcd; etcd != nil {
		values[sizeMetric], values[quotaMetric] = etcd.Size.Value(), etcd.Quota.Value()
		values[membersMetric], values[healthyMembersMetric] = int64(etcd.Members), int64(etcd.HealthyMembers)
	}
	return values
}
