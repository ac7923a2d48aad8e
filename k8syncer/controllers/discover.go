package controllers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quintet-operators/quintet/k8syncer/internal/cluster"
)

const (
	minRetry = 250 * time.Millisecond
	maxRetry = 15 * time.Second
	// rediscoverEvery catches what no event announces, such as a new aggregated API.
	rediscoverEvery = 30 * time.Second
	// parallelLists is how many kinds a one-off run lists at once.
	parallelLists = 4
)

// Start watches the sync's objects until ctx ends, following kinds as they come and go.
func (c *Controller) Start(ctx context.Context) error {
	log := logf.FromContext(ctx).WithValues("sync", c.Sync.ID)
	ctx = logr.NewContext(ctx, log)
	c.warnOfRedaction(log)

	hints := make(chan struct{}, 1)
	hint := func() {
		select {
		case hints <- struct{}{}:
		default:
		}
	}
	if c.Sync.Resource.IsWildcard() {
		go wait.UntilWithContext(ctx, func(ctx context.Context) { c.cluster.OnDefinitionChange(ctx, hint) }, rediscoverEvery)
	}

	running := map[cluster.Kind]func(){}
	var failure health
	for delay := minRetry; ctx.Err() == nil; {
		kinds, err := c.cluster.Resolve(ctx, &c.Sync.Resource)
		failure.report(ctx, &c.failing, err)
		for kind, stop := range running {
			// A lookup that failed does not show that a kind is gone, unless another version took its place.
			replaced := slices.ContainsFunc(kinds, func(k cluster.Kind) bool { return k.GroupKind() == kind.GroupKind() })
			if !slices.Contains(kinds, kind) && (err == nil || replaced || errors.Is(err, cluster.ErrNotServed)) {
				log.Info("The kind is no longer served; its files are kept", "kind", kind.String())
				stop()
				delete(running, kind)
			}
		}
		for _, kind := range kinds {
			if running[kind] == nil {
				running[kind] = c.startWatches(ctx, kind, hint)
			}
		}

		// Discovery lags a little behind a definition, so look again soon after a hint, and then ever less often.
		next := time.After(delay)
		if delay = min(2*delay, rediscoverEvery); err == nil && !c.Sync.Resource.IsWildcard() {
			next = nil // The watch will tell.
		}
		select {
		case <-ctx.Done():
		case <-next:
		case <-hints:
			delay = minRetry
			pause(ctx, minRetry) // Definitions tend to come by the dozen.
		}
	}
	for _, stop := range running {
		stop()
	}
	return nil
}

func (c *Controller) startWatches(ctx context.Context, kind cluster.Kind, onNotFound func()) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	for _, w := range c.newWatches(kind) {
		running.Go(func() { w.run(ctx, onNotFound) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// ListOnce hands the storages every object of the sync, and writes nothing to the
// cluster. It calls seen for each. A kind that fails does not stop the others.
func (c *Controller) ListOnce(ctx context.Context, seen func()) error {
	c.warnOfRedaction(logr.FromContextOrDiscard(ctx))
	kinds, err := c.cluster.Resolve(ctx, &c.Sync.Resource)
	var lists errgroup.Group
	var mu sync.Mutex
	lists.SetLimit(parallelLists)
	for _, kind := range kinds {
		for _, w := range c.newWatches(kind) {
			lists.Go(func() error {
				_, listErr := w.list(ctx, seen)
				if c.Sync.Resource.IsWildcard() { // The kind may have gone since it was found.
					listErr = client.IgnoreNotFound(listErr)
				}
				mu.Lock()
				defer mu.Unlock()
				err = errors.Join(err, listErr)
				return nil
			})
		}
	}
	_ = lists.Wait() // The errors are in err.
	if err != nil {
		return fmt.Errorf("sync %s: %w", c.Sync.ID, err)
	}
	return nil
}

func (c *Controller) warnOfRedaction(log logr.Logger) {
	for _, s := range c.StorageConfigs {
		if c.Sync.Resource.SelectsKind(secretKind) && s.Storage.redactsSecrets() {
			log.Info("Secrets are stored without their values, and cannot be restored; give age recipients to encrypt them instead", "storage", s.Name)
		}
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
