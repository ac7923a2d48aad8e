package status

import (
	"context"
	"reflect"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var objectsMetric = prometheus.NewDesc("quintet_objects",
	"Objects by kind, state (ready, reconciling, stalled or deleting) and the reason of their Ready condition.",
	[]string{"kind", "state", "reason"}, nil)

// Census returns a collector that counts cached objects by state. It takes an empty list of each
// kind. No label names an object, so the series do not grow with the fleet.
func Census(cache client.Reader, lists ...client.ObjectList) prometheus.Collector {
	return census{cache: cache, lists: lists}
}

type census struct {
	cache client.Reader
	lists []client.ObjectList
}

type standing struct{ kind, state, reason string }

func (c census) Describe(out chan<- *prometheus.Desc) { out <- objectsMetric }

func (c census) Collect(out chan<- prometheus.Metric) {
	// A cache that has not synced blocks, and then this kind is better absent than the whole scrape.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	counts := map[standing]float64{}
	for _, empty := range c.lists {
		list := empty.DeepCopyObject().(client.ObjectList)
		if err := c.cache.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			continue
		}
		_ = meta.EachListItem(list, func(item runtime.Object) error { // It fails only if this does.
			counts[standingOf(item.(Object))]++
			return nil
		})
	}
	for s, count := range counts {
		out <- prometheus.MustNewConstMetric(objectsMetric, prometheus.GaugeValue, count, s.kind, s.state, s.reason)
	}
}

func standingOf(obj Object) standing {
	s := standing{kind: reflect.TypeOf(obj).Elem().Name(), state: "reconciling", reason: "New"}
	ready := meta.FindStatusCondition(obj.GetConditions(), Ready)
	if ready != nil {
		s.reason = ready.Reason
	}
	switch {
	case !obj.GetDeletionTimestamp().IsZero():
		s.state = "deleting"
	case meta.IsStatusConditionTrue(obj.GetConditions(), Stalled):
		s.state = "stalled"
	case ready != nil && ready.Status == metav1.ConditionTrue:
		s.state = "ready"
	}
	return s
}
