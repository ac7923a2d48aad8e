package controllers

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/k8syncer/persist"
	"github.com/quintet-operators/quintet/k8syncer/state"
)

// record is what Reconcile needs to know of an object to tell, without a
// request, whether it has to write. Only objects that it might write to have one.
type record struct {
	watch   *watch
	listing int

	resourceVersion string
	generation      int64
	finalizers      []string
	// leaving says that the object is being deleted, or is no longer selected.
	leaving   bool
	renderErr error

	shown, written state.SyncState
	// digest is of the content before any encryption, and changed is when it
	// last changed, if the object has not shown Finished since.
	digest  [sha256.Size]byte
	changed time.Time
}

func (c *Controller) remember(w *watch, obj *unstructured.Unstructured, selected bool, renderErr error) {
	name := client.ObjectKeyFromObject(obj)
	r := record{
		watch:           w,
		listing:         w.listing,
		resourceVersion: obj.GetResourceVersion(),
		generation:      obj.GetGeneration(),
		finalizers:      obj.GetFinalizers(),
		leaving:         !selected || obj.GetDeletionTimestamp() != nil,
		renderErr:       renderErr,
	}
	held := slices.Contains(r.finalizers, c.finalizer()) || selected && slices.Contains(r.finalizers, GardenerFinalizer)
	managed := !r.leaving && (c.Sync.Finalize || c.StateDisplay != nil)
	if c.Sync.Resource.IsWildcard() || !held && !managed {
		c.forgetRecord(name)
		return
	}
	if c.StateDisplay != nil {
		r.shown = c.StateDisplay.Read(obj)
		content, _ := json.Marshal([]any{r.leaving, c.StorageConfigs[0].Transformer.Transform(obj).Object}) // It came from JSON.
		r.digest = sha256.Sum256(content)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	before, known := c.records[name]
	r.written, r.changed = before.written, before.changed
	if c.StateDisplay != nil && r.changed.IsZero() && r.digest != before.digest && (known || r.leaving || !state.IsSynced(obj, c.StateDisplay)) {
		r.changed = time.Now()
	}
	c.records[name] = r
	c.enqueue(name)
}

func (c *Controller) recordOf(name types.NamespacedName) (record, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r, ok := c.records[name]
	return r, ok
}

func (c *Controller) amendRecord(name types.NamespacedName, amend func(*record)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if r, ok := c.records[name]; ok {
		amend(&r)
		c.records[name] = r
	}
}

func (c *Controller) forgetRecord(name types.NamespacedName) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.records, name)
}

func (c *Controller) forgetRecords(w *watch, gone func(record) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.records, func(_ types.NamespacedName, r record) bool { return r.watch == w && gone(r) })
}

// onProgress is called by the storages.
func (c *Controller) onProgress(key persist.Key) {
	name := types.NamespacedName{Namespace: key.Namespace, Name: key.Name}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, ok := c.records[name]; ok {
		c.enqueue(name)
	}
}

// connect is the controller's source of requests.
func (c *Controller) connect(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue = queue
	for name := range c.records {
		c.enqueue(name)
	}
	return nil
}

func (c *Controller) enqueue(name types.NamespacedName) {
	if c.queue != nil {
		c.queue.Add(reconcile.Request{NamespacedName: name})
	}
}
