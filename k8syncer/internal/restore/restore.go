// Package restore creates the objects of a mirror in a cluster.
package restore

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"filippo.io/age"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"

	"github.com/quintet-operators/quintet/k8syncer/internal/cluster"
	"github.com/quintet-operators/quintet/k8syncer/internal/manifest"
	"github.com/quintet-operators/quintet/k8syncer/internal/sealed"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

const (
	fieldManager     = "k8syncer-restore"
	parallelRequests = 8
	// establishTimeout is how long a restored definition gets to be served.
	establishTimeout = time.Minute
)

// Outcome is what became of an object.
type Outcome string

// The outcomes. In a dry run they say what would happen.
const (
	Created  Outcome = "created"
	Replaced Outcome = "replaced"
	Exists   Outcome = "exists"
	Skipped  Outcome = "skipped"
	Failed   Outcome = "failed"
	// Orphaned follows an earlier outcome, for an object whose owner is missing.
	Orphaned Outcome = "orphaned"
)

// Result is the outcome for an object, or for a file that holds none.
type Result struct {
	Subject string
	Outcome Outcome
	Reason  string
}

// Options shape a restore.
type Options struct {
	Filter     Filter
	Identities []age.Identity
	DryRun     bool
	// Overwrite replaces objects that exist, which are otherwise left alone.
	Overwrite bool
	// Report is called for each result, by one goroutine at a time.
	Report func(Result)
}

type restorer struct {
	Options
	cluster *cluster.Client

	mu sync.Mutex
	// defined holds the kinds whose definitions are being restored.
	defined    map[schema.GroupKind]bool
	kinds      map[schema.GroupVersionKind]func() (cluster.Kind, error)
	namespaces map[string]bool
	dependents []dependent
}

// Run restores the objects in files. One that fails stops no other. It can be
// repeated: a second run completes what an interrupted one left.
func Run(ctx context.Context, client *cluster.Client, files persist.Files, options Options) error {
	items, unreadable, err := collect(files, options.Filter)
	if err != nil {
		return err
	}
	r := &restorer{
		Options:    options,
		cluster:    client,
		defined:    map[schema.GroupKind]bool{},
		kinds:      map[schema.GroupVersionKind]func() (cluster.Kind, error){},
		namespaces: map[string]bool{},
	}
	for _, result := range unreadable {
		r.Report(result)
	}
	if len(items) == 0 {
		return errors.New("no object matches: check --path, the branch and the filters")
	}
	// Going on without the Secrets would let controllers make new ones in their place.
	for _, i := range items {
		if i.key.Kind == "Secret" {
			if _, err := r.open(i); err != nil {
				return fmt.Errorf("nothing was restored: %s: %w; pass --age-key-file, or leave it out with a filter", i.path, err)
			}
		}
	}

	var workers errgroup.Group
	workers.SetLimit(parallelRequests)
	for n, i := range items {
		if n > 0 && stage(i) != stage(items[n-1]) {
			_ = workers.Wait() // Failures go to Report.
		}
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() error {
			outcome, reason, err := r.restore(ctx, i)
			if err != nil {
				outcome, reason = Failed, err.Error()
			}
			r.report(Result{Subject: i.key.String(), Outcome: outcome, Reason: reason})
			return nil
		})
	}
	_ = workers.Wait()
	for _, d := range r.dependents {
		workers.Go(func() error {
			r.mend(ctx, d)
			return ctx.Err()
		})
	}
	return errors.Join(workers.Wait(), ctx.Err())
}

func (r *restorer) report(result Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Report(result)
}

func (r *restorer) open(i item) (*unstructured.Unstructured, error) {
	obj, err := manifest.Decode(i.content.String())
	if err != nil || !sealed.IsSealed(obj) {
		return obj, err
	}
	return obj, sealed.Open(obj, r.Identities)
}

func (r *restorer) restore(ctx context.Context, i item) (outcome Outcome, reason string, err error) {
	obj, err := r.open(i)
	if err != nil {
		return "", "", err
	}
	if reason := whySkip(obj); reason != "" {
		return Skipped, reason, nil
	}
	r.noteDefinition(obj)
	kind, err := r.find(ctx, i.key.GroupVersionKind)
	if r.DryRun && errors.Is(err, cluster.ErrNotServed) && r.isDefined(i.key.GroupKind()) {
		return Created, "", nil
	}
	if err != nil {
		return "", "", err
	}
	objects, owners := r.cluster.Objects(kind, i.key.Namespace), obj.GetOwnerReferences()
	detach(obj)

	live, err := objects.Get(ctx, i.key.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		outcome = Created
	case err != nil:
		return "", "", err
	case r.Overwrite && isReplaceable(obj):
		outcome = Replaced
	default:
		outcome = Exists
	}
	if r.DryRun {
		return outcome, "", nil
	}
	if len(owners) > 0 {
		markUnowned(obj)
	}
	switch outcome {
	case Created:
		reason, err = r.create(ctx, objects, obj)
		if apierrors.IsAlreadyExists(err) { // A controller was quicker.
			if !r.Overwrite || !isReplaceable(obj) {
				return Exists, "", nil
			}
			outcome, err = Replaced, replace(ctx, objects, obj)
		}
	case Replaced:
		err = replace(ctx, objects, obj)
	default:
		obj = live
	}
	if err == nil && isUnowned(obj) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.dependents = append(r.dependents, dependent{key: i.key, objects: objects, owners: owners})
	}
	return outcome, reason, err
}

func (r *restorer) create(ctx context.Context, objects dynamic.ResourceInterface, obj *unstructured.Unstructured) (note string, err error) {
	if err := r.ensureNamespace(ctx, obj.GetNamespace()); err != nil {
		return "", err
	}
	options := metav1.CreateOptions{FieldManager: fieldManager}
	_, err = objects.Create(ctx, obj, options)
	// A Service keeps its addresses unless they are taken, or outside the new cluster's ranges.
	if apierrors.IsInvalid(err) && releaseAddresses(obj) {
		note = "with a new cluster IP"
		_, err = objects.Create(ctx, obj, options)
	}
	if apierrors.IsInvalid(err) && releaseNodePorts(obj) {
		note = "with a new cluster IP and node ports"
		_, err = objects.Create(ctx, obj, options)
	}
	return note, err
}

func replace(ctx context.Context, objects dynamic.ResourceInterface, obj *unstructured.Unstructured) error {
	releaseAddresses(obj) // They cannot change, and the server keeps those that are left out.
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		live, err := objects.Get(ctx, obj.GetName(), metav1.GetOptions{})
		if err != nil {
			return err
		}
		// The mirror holds none of these, so it has no say in them.
		obj.SetResourceVersion(live.GetResourceVersion())
		obj.SetFinalizers(live.GetFinalizers())
		obj.SetOwnerReferences(live.GetOwnerReferences())
		if status, ok := live.Object["status"]; ok {
			obj.Object["status"] = status
		}
		_, err = objects.Update(ctx, obj, metav1.UpdateOptions{FieldManager: fieldManager})
		return err
	})
}

// ensureNamespace serves mirrors that hold objects without their Namespace.
func (r *restorer) ensureNamespace(ctx context.Context, name string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if name == "" || r.namespaces[name] {
		return nil
	}
	kind := cluster.Kind{GroupVersionKind: schema.GroupVersionKind{Version: "v1", Kind: "Namespace"}, Resource: "namespaces"}
	namespace := &unstructured.Unstructured{}
	namespace.SetGroupVersionKind(kind.GroupVersionKind)
	namespace.SetName(name)
	_, err := r.cluster.Objects(kind, "").Create(ctx, namespace, metav1.CreateOptions{FieldManager: fieldManager})
	switch {
	case err == nil:
		r.Report(Result{Subject: manifest.KeyOf(namespace).String(), Outcome: Created, Reason: "empty, since it is not among the restored objects"})
	case !apierrors.IsAlreadyExists(err) && !apierrors.IsForbidden(err): // One may own a namespace without the right to make one.
		return err
	}
	r.namespaces[name] = true
	return nil
}

func (r *restorer) noteDefinition(obj *unstructured.Unstructured) {
	if obj.GetKind() != "CustomResourceDefinition" {
		return
	}
	group, _, _ := unstructured.NestedString(obj.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(obj.Object, "spec", "names", "kind")
	r.mu.Lock()
	defer r.mu.Unlock()
	r.defined[schema.GroupKind{Group: group, Kind: kind}] = true
}

func (r *restorer) isDefined(kind schema.GroupKind) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.defined[kind]
}

// find looks each kind up once, and waits for those that were just defined.
func (r *restorer) find(ctx context.Context, gvk schema.GroupVersionKind) (cluster.Kind, error) {
	r.mu.Lock()
	if r.kinds[gvk] == nil {
		expected := r.defined[gvk.GroupKind()] && !r.DryRun
		r.kinds[gvk] = sync.OnceValues(func() (kind cluster.Kind, err error) {
			_ = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, establishTimeout, true, func(context.Context) (bool, error) {
				kind, err = r.cluster.Find(ctx, gvk)
				return !expected || !errors.Is(err, cluster.ErrNotServed), nil
			}) // On a timeout, err says what is missing.
			return kind, err
		})
	}
	lookup := r.kinds[gvk]
	r.mu.Unlock()
	return lookup()
}
