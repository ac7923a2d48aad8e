package mirror

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

type stats struct {
	lastSuccess     time.Time
	written, errors int
}

func (s *stats) record(written int, err error) {
	s.written += written
	if err != nil {
		s.errors++
	} else {
		s.lastSuccess = time.Now()
	}
}

// Backlog returns how many files the storage has yet to confirm.
func (m *Mirror) Backlog() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.backlog)
}

// Written returns how many files were written or removed so far.
func (m *Mirror) Written() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.stats.written
}

// Collectors returns the storage's metrics.
func (m *Mirror) Collectors() []prometheus.Collector {
	options := func(name, help string) prometheus.Opts {
		return prometheus.Opts{Name: "k8syncer_storage_" + name, Help: help, ConstLabels: prometheus.Labels{"storage": m.definition.Name}}
	}
	locked := func(read func() float64) func() float64 {
		return func() float64 {
			m.mu.Lock()
			defer m.mu.Unlock()
			return read()
		}
	}
	gauge := func(name, help string, read func() float64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts(options(name, help)), locked(read))
	}
	counter := func(name, help string, read func() float64) prometheus.Collector {
		return prometheus.NewCounterFunc(prometheus.CounterOpts(options(name, help)), locked(read))
	}
	return []prometheus.Collector{
		gauge("objects", "Objects that the storage should hold.", func() float64 { return float64(len(m.entries)) }),
		gauge("backlog", "Changes that the storage has not accepted yet.", func() float64 { return float64(len(m.backlog)) }),
		gauge("lag_seconds", "Age of the oldest change in the backlog.", func() float64 {
			var lag time.Duration
			for _, e := range m.backlog {
				lag = max(lag, time.Since(e.since))
			}
			return lag.Seconds()
		}),
		gauge("last_success_timestamp_seconds", "When the storage was last written or checked without an error; 0 if never.", func() float64 {
			return float64(max(0, m.stats.lastSuccess.Unix()))
		}),
		counter("files_written_total", "Files written or removed.", func() float64 { return float64(m.stats.written) }),
		counter("errors_total", "Failed attempts to write or check the storage.", func() float64 { return float64(m.stats.errors) }),
	}
}
