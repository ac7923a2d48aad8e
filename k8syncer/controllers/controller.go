// Package controllers mirrors the objects of each sync into its storages.
//
// Objects flow from a watch straight into the storages' backlogs, with no cache
// and no request per object. Reconcile only does what must be written back to
// the cluster: finalizers and the sync state.
package controllers

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/internal/cluster"
	"github.com/quintet-operators/quintet/k8syncer/state"
	"github.com/quintet-operators/quintet/k8syncer/transform"
	"github.com/quintet-operators/quintet/shared/bootstrap"
)

// Controller runs one sync.
type Controller struct {
	Sync           *config.Sync
	StorageConfigs []StorageConfiguration
	// StateDisplay is nil if the sync shows no state.
	StateDisplay state.StateDisplay
	// Shard picks the objects that this process acts on. The files of all others are left alone.
	Shard labels.Selector

	cluster  *cluster.Client
	selector labels.Selector
	dropped  []string
	// failing counts the kinds and namespaces that cannot be watched.
	failing atomic.Int64

	mu      sync.Mutex
	records map[types.NamespacedName]record
	queue   workqueue.TypedRateLimitingInterface[reconcile.Request]
}

// NewController returns the controller for a sync of a validated configuration.
func NewController(restConfig *rest.Config, sync *config.Sync, storages map[string]*Storage) (*Controller, error) {
	client, err := cluster.New(restConfig)
	if err != nil {
		return nil, err
	}
	c := &Controller{
		Sync:         sync,
		StateDisplay: state.NewDisplay(sync.State),
		Shard:        labels.Everything(),
		cluster:      client,
		selector:     sync.Resource.Selector(),
		dropped:      sync.DropFields,
		records:      map[types.NamespacedName]record{},
	}
	if c.stateRaisesGeneration() { // Or each commit would cause the next.
		c.dropped = append(slices.Clone(c.dropped), "metadata.generation")
	}
	for _, ref := range sync.StorageRefs {
		storage := storages[ref.Name]
		storage.Declare(ref.Dir(), &sync.Resource)
		c.StorageConfigs = append(c.StorageConfigs, StorageConfiguration{StorageRef: ref, Storage: storage, Transformer: transform.NewBasic(c.dropped...)})
	}
	return c, nil
}

// stateRaisesGeneration is true for Deployments, the one kind whose generation counts changes of annotations.
func (c *Controller) stateRaisesGeneration() bool {
	return c.Sync.State.Type == config.StateAnnotation && c.Sync.Resource.Group == "apps" && c.Sync.Resource.Kind == "Deployment"
}

// AddToManager adds all the storages and syncs of a configuration.
func AddToManager(mgr manager.Manager, cfg *config.Config, shard labels.Selector) error {
	storages, err := OpenStorages(cfg)
	if err != nil {
		return err
	}
	for _, storage := range storages {
		err := mgr.Add(storage)
		for _, collector := range storage.Collectors() {
			err = errors.Join(err, bootstrap.ExportWhileLeading(mgr, collector))
		}
		if err != nil {
			return err
		}
	}
	for i := range cfg.SyncConfigs {
		if err := AddControllerToManager(mgr, &cfg.SyncConfigs[i], storages, shard); err != nil {
			return fmt.Errorf("sync %s: %w", cfg.SyncConfigs[i].ID, err)
		}
	}
	return nil
}

// AddControllerToManager adds one sync. Its storages must be added too.
func AddControllerToManager(mgr manager.Manager, sync *config.Sync, storages map[string]*Storage, shard labels.Selector) error {
	c, err := NewController(mgr.GetConfig(), sync, storages)
	if err != nil {
		return err
	}
	c.Shard = shard
	failing := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name:        "k8syncer_sync_failing_watches",
		Help:        "Kinds, or namespaces of a kind, that cannot be found, listed or watched.",
		ConstLabels: prometheus.Labels{"sync": sync.ID},
	}, func() float64 { return float64(c.failing.Load()) })
	return errors.Join(
		mgr.Add(c),
		bootstrap.ExportWhileLeading(mgr, failing),
		builder.ControllerManagedBy(mgr).Named(sync.ID).
			WithOptions(controller.Options{RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](minRetry, maxRetry)}).
			WatchesRawSource(source.Func(c.connect)).Complete(c),
	)
}
