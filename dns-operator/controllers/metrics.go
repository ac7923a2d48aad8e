package controllers

import (
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/dns-operator/internal/record"
)

// maxDetails limits each of the two metrics that name a Cluster. A healthy fleet has no such series.
const maxDetails = 500

var (
	recordsMetric = prometheus.NewDesc("quintet_dns_records",
		"Clusters that have a record.", nil, nil)
	addressesMetric = prometheus.NewDesc("quintet_dns_addresses",
		"Addresses in all records.", nil, nil)
	machinesMetric = prometheus.NewDesc("quintet_dns_machines",
		"Control-plane Machines, by why they are in or out of their record.", []string{"reason", "in_record"}, nil)
	unusualMachineMetric = prometheus.NewDesc("quintet_dns_machine_not_serving",
		"1 for each Machine whose reason is not Serving.", []string{"cluster_namespace", "cluster", "machine", "reason", "in_record"}, nil)
	problemMetric = prometheus.NewDesc("quintet_dns_problem",
		"1 for each problem of a Cluster, by the reason of its Warning.", []string{"cluster_namespace", "cluster", "reason"}, nil)
	releasesMetric = prometheus.NewDesc("quintet_dns_hook_releases_total",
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
	for _, description := range []*prometheus.Desc{recordsMetric, addressesMetric, machinesMetric, unusualMachineMetric, problemMetric, releasesMetric} {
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
	var records, addresses int
	var unusual, problems [][]string
	machines := map[record.Reason]int{}
	for key, report := range clusters {
		records += min(report.addresses, 1)
		addresses += report.addresses
		machines[record.Serving] += report.serving
		for name, reason := range report.unusual {
			machines[reason]++
			unusual = append(unusual, []string{key.Namespace, key.Name, name, string(reason), strconv.FormatBool(reason.In())})
		}
		for _, problem := range report.problems {
			problems = append(problems, []string{key.Namespace, key.Name, problem.Reason})
		}
	}
	gauge(recordsMetric, records)
	gauge(addressesMetric, addresses)
	for description, series := range map[*prometheus.Desc][][]string{unusualMachineMetric: unusual, problemMetric: problems} {
		slices.SortFunc(series, slices.Compare)
		for _, labels := range series[:min(len(series), maxDetails)] {
			gauge(description, 1, labels...)
		}
	}
	for reason := range explanations {
		gauge(machinesMetric, machines[reason], string(reason), strconv.FormatBool(reason.In()))
	}
	for _, reason := range []string{ReasonHookReleased, ReasonHookTimedOut} {
		metrics <- prometheus.MustNewConstMetric(releasesMetric, prometheus.CounterValue, float64(releases[reason]), reason)
	}
}
