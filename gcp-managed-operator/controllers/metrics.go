package controllers

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

var (
	nodesMetric = prometheus.NewDesc("quintet_gke_nodes", "VMs in all node pools.", nil, nil)
	tokenMetric = prometheus.NewDesc("quintet_gke_kubeconfig_token_remaining_seconds", "Time until the first token of an available cluster's kubeconfig expires.", nil, nil)
)

// fleet collects figures about all clusters from the cache.
type fleet struct{ cache client.Reader }

func (fleet) Describe(out chan<- *prometheus.Desc) {
	out <- nodesMetric
	out <- tokenMetric
}

func (f fleet) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	var pools infrav1.GCPManagedMachinePoolList
	if f.cache.List(ctx, &pools, client.UnsafeDisableDeepCopy) == nil {
		nodes := 0
		for _, pool := range pools.Items {
			nodes += len(pool.Spec.ProviderIDList)
		}
		out <- prometheus.MustNewConstMetric(nodesMetric, prometheus.GaugeValue, float64(nodes))
	}
	if expiry := f.firstExpiry(ctx); !expiry.IsZero() {
		out <- prometheus.MustNewConstMetric(tokenMetric, prometheus.GaugeValue, time.Until(expiry).Seconds())
	}
}

func (f fleet) firstExpiry(ctx context.Context) (first time.Time) {
	var controlPlanes infrav1.GCPManagedControlPlaneList
	if f.cache.List(ctx, &controlPlanes, client.UnsafeDisableDeepCopy) != nil {
		return first
	}
	for _, controlPlane := range controlPlanes.Items {
		secret := &metav1.PartialObjectMetadata{}
		secret.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Secret"))
		key := client.ObjectKey{Namespace: controlPlane.Namespace, Name: clusterNameOf(&controlPlane) + kubeconfigSuffix}
		if !controlPlane.Status.Ready || f.cache.Get(ctx, key, secret) != nil {
			continue
		}
		if expiry := annotatedTime(secret, infrav1.TokenExpiryAnnotation); first.IsZero() || expiry.Before(first) {
			first = expiry
		}
	}
	return first
}
