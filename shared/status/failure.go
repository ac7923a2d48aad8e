// Package status turns the outcome of a reconcile into kstatus conditions, an Event and a requeue.
//
// A reconciler ends like this:
//
//	before := obj.DeepCopy()
//	err := r.reconcile(ctx, obj)
//	obj.Status.ObservedGeneration = obj.Generation
//	status.Summarize(obj, err, "All components are available.")
//	return status.Result(errors.Join(err, status.Write(ctx, r.Client, r.Recorder, before, obj)))
package status

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Kind says what ends a failure.
type Kind int

// The kinds, from the one that is looked at again soonest.
const (
	// Retrying may pass by itself, so it is tried again with backoff.
	Retrying Kind = iota
	// Waiting is progress that takes time.
	Waiting
	// Stalling lasts until the input changes.
	Stalling
)

// Failure is an error with the reason that conditions and Events show for it.
// Keep times and random values out of its message: a new message is a new status write.
type Failure struct {
	Kind   Kind
	Reason string
	// After is when a wait is looked at again. Zero leaves that to a watch.
	After time.Duration
	Err   error
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// Retry returns a failure that is tried again with backoff. The format may use %w.
func Retry(reason, format string, args ...any) error {
	return &Failure{Kind: Retrying, Reason: reason, Err: fmt.Errorf(format, args...)}
}

// Wait returns a failure that is looked at again after a time, or on the next event if that is zero.
func Wait(reason string, after time.Duration, format string, args ...any) error {
	return &Failure{Kind: Waiting, Reason: reason, After: after, Err: fmt.Errorf(format, args...)}
}

// Stall returns a failure that only an edit can end. Its message should say which.
func Stall(reason, format string, args ...any) error {
	return &Failure{Kind: Stalling, Reason: reason, Err: fmt.Errorf(format, args...)}
}

// Classify returns the kind, reason and delay of a non-nil error. A plain error is retried.
// Of joined errors the one that is due first decides, so that a stall never swallows a retry.
func Classify(err error) Failure {
	for cause := err; cause != nil; cause = errors.Unwrap(cause) {
		switch cause := cause.(type) { //nolint:errorlint // errors.As would stop at the first of joined errors.
		case *Failure:
			return Failure{Kind: cause.Kind, Reason: cause.Reason, After: cause.After, Err: err}
		case interface{ Unwrap() []error }:
			first := Classify(cause.Unwrap()[0])
			for _, part := range cause.Unwrap()[1:] {
				if next := Classify(part); next.dueBefore(first) {
					first = next
				}
			}
			first.Err = err
			return first
		}
	}
	return Failure{Kind: Retrying, Reason: ReasonFailed, Err: err}
}

func (f *Failure) dueBefore(other Failure) bool {
	if f.Kind != other.Kind {
		return f.Kind < other.Kind
	}
	return f.After > 0 && (other.After == 0 || f.After < other.After)
}

// Result maps the outcome of a reconcile to what controller-runtime should do next.
func Result(err error) (reconcile.Result, error) {
	if err == nil {
		return reconcile.Result{}, nil
	}
	switch failure := Classify(err); failure.Kind {
	case Waiting:
		return reconcile.Result{RequeueAfter: failure.After}, nil
	case Stalling:
		return reconcile.Result{}, reconcile.TerminalError(err)
	default:
		return reconcile.Result{}, err
	}
}

// Backoff is the rate limiter for controller.Options. The default one grows to 1000 s,
// which would leave an object broken for a quarter of an hour after an outage has ended.
func Backoff() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, time.Minute)
}
