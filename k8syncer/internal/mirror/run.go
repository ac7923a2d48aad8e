package mirror

import (
	"context"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	// maxBurst and maxListWait bound how long a change waits for the end of a burst, and of a list.
	maxBurst    = 2 * time.Second
	maxListWait = 10 * time.Second

	minRetry = 250 * time.Millisecond
	maxRetry = 15 * time.Second

	// shutdownGrace is the time for the last write. It fits in the manager's own.
	shutdownGrace = 15 * time.Second
)

// Start writes changes until ctx ends, and then what is left.
func (m *Mirror) Start(ctx context.Context) error {
	log := logf.FromContext(ctx).WithValues("storage", m.definition.Name)
	writeCtx, cancel := context.WithCancel(logr.NewContext(context.WithoutCancel(ctx), log))
	defer cancel()
	context.AfterFunc(ctx, func() { time.AfterFunc(shutdownGrace, cancel) })

	check := time.NewTicker(m.definition.CheckInterval)
	defer check.Stop()
	// Lone changes go out at once, but a steady trickle is gathered into a commit a second.
	pace := rate.NewLimiter(1, 20)
	// The storage loads while the watches list. If this fails, Flush tries again and says why.
	_ = m.load(writeCtx)
	m.signal()

	var retry <-chan time.Time
	for delay, wake := minRetry, m.wake; ctx.Err() == nil; {
		select {
		case <-ctx.Done():
			continue
		case <-wake:
		case <-retry:
		case <-check.C:
			m.forgetStored()
		}
		if m.Backlog() > 0 {
			_ = pace.Wait(ctx) // Fails only on shutdown.
		}
		m.awaitQuiet(ctx)
		wake, retry = m.wake, nil
		err := m.Flush(writeCtx)
		if err == nil {
			delay = minRetry
			continue
		}
		log.Error(err, "Storing failed", "retryIn", delay.String())
		retry, delay = time.After(delay), min(2*delay, maxRetry)
		if m.failure != nil { // New changes would fare no better. One refused file does not hold them up.
			wake = nil
		}
	}
	if m.Backlog() > 0 {
		if err := m.Flush(writeCtx); err != nil {
			log.Error(err, "Changes are left for the next start", "backlog", m.Backlog())
		}
	}
	return nil
}

func (m *Mirror) signal() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// awaitQuiet returns when nothing has changed for one batch window, and no list is under way.
func (m *Mirror) awaitQuiet(ctx context.Context) {
	window := m.definition.BatchWindow
	began := time.Now()
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(window):
		}
		limit := time.Duration(0)
		select {
		case <-m.wake:
			limit = max(maxBurst, 4*window)
		default:
		}
		if m.isListing() {
			limit = max(limit, maxListWait)
		}
		if time.Since(began) >= limit {
			return
		}
	}
}

// isListing reports whether a list under way has brought changes, and so may bring more.
// A list that hangs before its first page holds nobody up.
func (m *Mirror) isListing() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.backlog {
		if e.scope.phase == listing && m.scopes[e.scope] {
			return true
		}
	}
	return false
}
