package controllers

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/google"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

const (
	// A watch wakes the object sooner. This renews the watch, and covers a listing that fails.
	operationRecheck = google.WatchLifetime / 2
	// For a transition that no operation accounts for.
	transitionRecheck = 10 * time.Second
	// Among a control plane's managed settings, this says that the operator's credentials are not the cluster's.
	ownCredentials = "credentialsRef"
	maxEventNote   = 900
)

// pass is one reconcile of one object.
type pass struct {
	*Reconciler
	family
	obj     object
	session *google.Session
	// outcome is that of the operation in status, if there is one.
	outcome google.Outcome
}

// begin connects, and learns how the awaited operation stands. That comes before any other read,
// so that what is read afterwards shows the effect of one that has ended.
func (p *pass) begin(ctx context.Context, infrastructure *infrav1.GCPManagedCluster) (err error) {
	if p.session, err = p.connect(ctx, infrastructure); err != nil {
		return err
	}
	if operation := p.obj.Progress().Operation; operation != nil {
		p.outcome, err = p.session.Outcome(ctx, operation.Name)
	}
	return err
}

// readCluster begins a pass that is about a GKE cluster. The cluster is nil if it does not exist.
func (p *pass) readCluster(ctx context.Context, controlPlane *infrav1.GCPManagedControlPlane) (*pb.Cluster, error) {
	if p.infrastructure == nil && slices.Contains(managed(controlPlane), ownCredentials) {
		return nil, status.Stall(infrav1.ReasonCredentialsUnusable, "The GCPManagedCluster with this cluster's credentialsRef is gone: create it again, or set deletionPolicy: Orphan")
	}
	path := plan.ClusterPath(controlPlane)
	if err := p.begin(ctx, p.infrastructure); err != nil {
		return nil, err
	}
	// An edit is compared with the cluster as it is now, not with what another object read a moment ago.
	edited := p.obj.GetGeneration() != p.obj.Progress().ObservedGeneration
	if p.outcome.Done || edited || !p.obj.GetDeletionTimestamp().IsZero() {
		p.session.Forget(path)
	}
	return p.session.Cluster(ctx, path)
}

// channel is the way to the resource that a plan is for.
type channel[R any] struct {
	send func(context.Context, R) (*infrav1.Operation, error)
	// blocker, if set, returns a running operation that a call would be refused for.
	blocker func(context.Context) *infrav1.Operation
}

// gke returns the channel to a cluster, or to one of its node pools.
func (p *pass) gke(cluster, pool string) channel[proto.Message] {
	return channel[proto.Message]{
		send: func(ctx context.Context, request proto.Message) (*infrav1.Operation, error) {
			return p.session.Send(ctx, cluster, request)
		},
		blocker: func(ctx context.Context) *infrav1.Operation { return p.session.Blocker(ctx, cluster, pool) },
	}
}

// converge shows a plan in status and starts the first change that can go ahead.
// It returns nil only if nothing is left to do.
func converge[R any](ctx context.Context, p *pass, changes plan.Plan[R], to channel[R]) error {
	progress := p.obj.Progress()
	progress.PendingChanges = changes.Pending(progress.PendingChanges)
	if p.outcome.Done {
		p.settleOperation()
	}
	if p.planOnly(p.obj) && len(changes.Changes) > 0 {
		return status.Stall(infrav1.ReasonPlanOnly, "Remove the %s annotation to apply: %s", infrav1.PlanOnlyAnnotation, describe(progress.PendingChanges, false))
	}
	if p.obj.GetDeletionTimestamp().IsZero() && !p.planOnly(p.obj) {
		if _, isControlPlane := p.obj.(*infrav1.GCPManagedControlPlane); isControlPlane && p.infrastructure.Spec.CredentialsRef != nil {
			changes.Managed = append(changes.Managed, ownCredentials)
		}
		if err := p.recordManaged(ctx, changes.Managed); err != nil {
			return err
		}
	}
	if operation := progress.Operation; operation != nil {
		if operation.Field == "" && len(changes.Changes) == 0 {
			// GKE's own work leaves the resource in use, and only its end is of interest.
			p.watch(operation)
			return nil
		}
		return p.await(operation)
	}
	for i, change := range changes.Changes {
		if change.Held != "" || change.Impossible != "" {
			continue
		}
		pending := &progress.PendingChanges[i]
		if pending.RetryAfter == nil || !time.Now().Before(pending.RetryAfter.Time) {
			if err := attempt(ctx, p, change.Request, pending, to); err != nil {
				return err
			}
		}
		if !pending.Stalled {
			return status.Wait(infrav1.ReasonWaitingForOperation, untilRetry(*pending), "%s", describe(progress.PendingChanges[i:i+1], true))
		}
	}
	return p.leftOver(progress.PendingChanges)
}

// attempt makes one call. It returns nil if the call was turned down, and notes that on the change.
func attempt[R any](ctx context.Context, p *pass, request R, pending *infrav1.PendingChange, to channel[R]) error {
	if to.blocker != nil {
		if running := to.blocker(ctx); running != nil {
			return p.await(running)
		}
	}
	if err := p.confirmCluster(ctx); err != nil {
		return err
	}
	operation, err := to.send(ctx, request)
	if err != nil {
		switch google.Judge(err) {
		case google.Contended:
			plan.Contended.Record(pending, google.Message(err), time.Now())
		case google.Refused:
			plan.Failed.Record(pending, google.Message(err), time.Now())
		default:
			return fmt.Errorf("%s: %w", pending.Field, err)
		}
		return nil
	}
	log.FromContext(ctx).Info("Started a change", "field", pending.Field, "change", pending.Change)
	p.event(corev1.EventTypeNormal, infrav1.ReasonApplying, pending.Field+": "+pending.Change)
	if operation == nil {
		// With no operation to end, only the count of attempts can tell that the call has no effect.
		plan.Contended.Record(pending, "the change does not show yet", time.Now())
		return status.Wait(infrav1.ReasonApplying, time.Millisecond, "Applying %s: %s", pending.Field, pending.Change)
	}
	pending.Stalled, pending.Problem, pending.RetryAfter = false, "", nil
	operation.Field, operation.Digest = pending.Field, pending.Digest
	return p.await(operation)
}

// confirmCluster looks past the cache, for a pause or a plan-only annotation that was applied together with an edit.
func (p *pass) confirmCluster(ctx context.Context) error {
	if p.cluster == nil {
		return nil
	}
	cluster, err := find[clusterv1.Cluster](ctx, p.cluster.Namespace, p.cluster.Name, p.APIReader)
	if now := (family{cluster: cluster}); now.paused(p.obj) || now.planOnly(p.obj) {
		return status.Wait(infrav1.ReasonChangeHeld, time.Second, "The Cluster has just been paused or made plan-only")
	}
	return err
}

// settleOperation takes the ended operation out of status. If its change is still pending, it failed or did nothing.
func (p *pass) settleOperation() {
	progress := p.obj.Progress()
	operation := progress.Operation
	progress.Operation = nil
	if operation.Field == "" || p.outcome.Forgotten {
		return
	}
	setback, problem := plan.Ineffective, "Google accepted the change and still reports the old value"
	if p.outcome.Failure != "" {
		setback, problem = plan.Failed, p.outcome.Failure
		p.event(corev1.EventTypeWarning, "OperationFailed", operation.Field+": "+problem)
	}
	for i := range progress.PendingChanges {
		if pending := &progress.PendingChanges[i]; pending.Digest == operation.Digest && pending.Problem == "" {
			setback.Record(pending, problem, time.Now())
		}
	}
}

func (p *pass) await(operation *infrav1.Operation) error {
	p.watch(operation)
	if operation.Field == "" {
		return status.Wait(infrav1.ReasonWaitingForOperation, operationRecheck, "Waiting for a running %s operation to end", operation.Type)
	}
	return status.Wait(infrav1.ReasonApplying, operationRecheck, "Applying %s (%s)", operation.Field, operation.Type)
}

func (p *pass) watch(operation *infrav1.Operation) {
	p.obj.Progress().Operation = operation
	key, waker := client.ObjectKeyFromObject(p.obj), p.waker
	p.session.Watch(operation.Name, string(p.obj.GetUID()), func() { waker.wake(key) })
}

// follow watches the operation behind a transition that this object did not start.
func (p *pass) follow(ctx context.Context, to channel[proto.Message]) {
	if p.obj.Progress().Operation != nil {
		return
	}
	if running := to.blocker(ctx); running != nil {
		p.watch(running)
	}
}

// awaitTransition is the outcome in a state in which GKE takes no update.
func awaitTransition(ctx context.Context, p *pass, to channel[proto.Message], state string) error {
	progress := p.obj.Progress()
	progress.PendingChanges = nil
	if p.outcome.Done {
		p.settleOperation()
	}
	p.follow(ctx, to)
	if progress.Operation != nil {
		return p.await(progress.Operation)
	}
	return status.Wait(infrav1.ReasonWaitingForOperation, transitionRecheck, "%s", state)
}

// leftOver is the outcome when no pending change can be started.
func (p *pass) leftOver(pending []infrav1.PendingChange) error {
	stalled := slices.DeleteFunc(slices.Clone(pending), func(change infrav1.PendingChange) bool { return !change.Stalled })
	switch {
	case len(stalled) > 0 && p.outcome.Done:
		// One more look, in case the read was behind the operation.
		return stallFor(transitionRecheck, infrav1.ReasonChangeStalled, "%s", describe(stalled, true))
	case len(stalled) > 0:
		return stallFor(untilRetry(stalled...), infrav1.ReasonChangeStalled, "%s", describe(stalled, true))
	case len(pending) > 0:
		return status.Wait(infrav1.ReasonChangeHeld, 0, "%s", describe(pending, true))
	default:
		return nil
	}
}

// untilRetry returns the time to the first retry, or zero if there is none.
func untilRetry(changes ...infrav1.PendingChange) time.Duration {
	var first time.Duration
	for _, change := range changes {
		if change.RetryAfter != nil {
			if wait := max(time.Until(change.RetryAfter.Time), 100*time.Millisecond); first == 0 || wait < first {
				first = wait
			}
		}
	}
	return first
}

func describe(changes []infrav1.PendingChange, withProblems bool) string {
	var lines []string
	for _, change := range changes {
		line := change.Field + " (" + change.Change + ")"
		if withProblems {
			line += ": " + change.Problem
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func (p *pass) event(eventType, reason, note string) {
	p.Recorder.Eventf(p.obj, nil, eventType, reason, "Change", "%s", strings.ToValidUTF8(note[:min(len(note), maxEventNote)], ""))
}

// managed returns the settings that an object has put under management.
// If the annotation has been mangled the list starts afresh, which at worst leaves a value in place.
func managed(obj client.Object) []string {
	var fields []string
	if json.Unmarshal([]byte(obj.GetAnnotations()[infrav1.ManagedFieldsAnnotation]), &fields) != nil {
		return nil
	}
	return fields
}

// untouched reports whether no call was ever made for an object, since each comes after recordManaged.
// Such an object can be deleted even if its project or credentials are wrong.
func untouched(obj object, finalizer string) bool {
	return obj.GetAnnotations()[infrav1.ManagedFieldsAnnotation] == "" && !inherited(obj, finalizer)
}

func (p *pass) recordManaged(ctx context.Context, fields []string) error {
	encoded, err := json.Marshal(append([]string{}, fields...))
	if err != nil {
		return err
	}
	return p.edit(ctx, p.obj, func() { annotate(p.obj, infrav1.ManagedFieldsAnnotation, string(encoded)) })
}

// idle is the outcome when the object has no business with the cloud for now.
func (p *pass) idle(err error) error {
	progress := p.obj.Progress()
	progress.PendingChanges, progress.Operation = nil, nil
	return err
}

// trouble returns what GKE says is wrong with a cluster or a node pool.
func trouble(conditions []*pb.StatusCondition, statusMessage string) string {
	var messages []string
	for _, condition := range conditions {
		messages = append(messages, condition.GetMessage())
	}
	if len(messages) == 0 {
		return statusMessage
	}
	return strings.Join(messages, "; ")
}
