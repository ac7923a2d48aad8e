package controllers

import (
	"maps"
	"strconv"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/dns-operator/internal/record"
)

// A healthy Cluster has one series. Machines and problems have their own only while they are unusual.
var (
	addressesMetric = prometheus.NewDesc("dns_operator_record_addresses",
		"Addresses in a Cluster's record.", []string{"namespace", "cluster"}, nil)
	machinesMetric = prometheus.NewDesc("dns_operator_machines",
		"Control-plane Machines, by why they are in or out of their record.", []string{"reason", "in_record"}, nil)
	unusualMachineMetric = prometheus.NewDesc("dns_operator_machine_not_serving",
		"1 for each Machine whose reason is not Serving.", []string{"namespace", "cluster", "machine", "reason", "in_record"}, nil)
	problemMetric = prometheus.NewDesc("dns_operator_problem",
		"1 for each problem of a Cluster, by the reason of its Warning.", []string{"namespace", "cluster", "reason"}, nil)
	releasesMetric = prometheus.NewDesc("dns_operator_hook_releases_total",
		"Deletions that were held and then let go, by the reason of the Event.", []string{"reason"}, nil)
)

// Metrics returns the collector of the operator's own metrics.
func (r *ClusterReconciler) Metrics() prometheus.Collector { return &r.reports }

// reports holds the outcome of each Cluster's last reconcile.
type reports struct {
	mu       sync.Mutex
	clusters map[client.ObjectKey]clusterReport
	releases map[string]int
}

type clusterReport struct {
	addresses, serving int
	unusual            map[string]record.Reason
	problems           []Problem
}

// swap stores a Cluster's outcome, and returns the problems that it had before.
func (r *reports) swap(key client.ObjectKey, members record.Members, problems []Problem) []Problem {
	report := clusterReport{addresses: len(members.Addresses()), problems: problems}
	for name, member := range members {
		if member.Reason == record.Serving {
			report.serving++
			continue
		}
		if report.unusual == nil {
			report.unusual = map[string]record.Reason{}
		}
		report.unusual[name] = member.Reason
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.clusters == nil {
		r.clusters = map[client.ObjectKey]clusterReport{}
	}
	known := r.clusters[key].problems
	r.clusters[key] = report
	return known
}

func (r *reports) forget(key client.ObjectKey) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.clusters, key)
}

func (r *reports) countRelease(reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.releases == nil {
		r.releases = map[string]int{}
	}
	r.releases[reason]++
}

func (r *reports) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{addressesMetric, machinesMetric, unusualMachineMetric, problemMetric, releasesMetric} {
		descriptions <- description
	}
}

func (r *reports) Collect(metrics chan<- prometheus.Metric) {
	r.mu.Lock()
	clusters, releases := maps.Clone(r.clusters), maps.Clone(r.releases)
	r.mu.Unlock()

	gauge := func(description *prometheus.Desc, value int, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), labels...)
	}
	machines := map[record.Reason]int{}
	for key, report := range clusters {
		if report.addresses > 0 {
			gauge(addressesMetric, report.addresses, key.Namespace, key.Name)
		}
		machines[record.Serving] += report.serving
		for name, reason := range report.unusual {
			machines[reason]++
			gauge(unusualMachineMetric, 1, key.Namespace, key.Name, name, string(reason), strconv.FormatBool(reason.In()))
		}
		for _, problem := range report.problems {
			gauge(problemMetric, 1, key.Namespace, key.Name, problem.Reason)
		}
	}
	for reason := range explanations {
		gauge(machinesMetric, machines[reason], string(reason), strconv.FormatBool(reason.In()))
	}
	for _, reason := range []string{ReasonHookReleased, ReasonHookTimedOut} {
		metrics <- prometheus.MustNewConstMetric(releasesMetric, prometheus.CounterValue, float64(releases[reason]), reason)
	}
}
