package controllers

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/shared/status"
)

const finalizer = platform.Domain + "rights"

// pass is one reconcile of an object of any of the three kinds.
type pass struct {
	object    status.Object
	status    *v1alpha1.CommonStatus
	suspended bool
	layout    *platform.Layout
	// converge does what is particular to the kind.
	converge func() (outcome, error)
}

type outcome struct {
	// readyMessage is shown if converge returns no error.
	readyMessage string
	// due is when time alone calls for another pass. It may be zero.
	due time.Time
}

func (b *Base) run(ctx context.Context, p pass) (reconcile.Result, error) {
	if !p.object.GetDeletionTimestamp().IsZero() {
		return status.Result(b.finalize(ctx, p.object, p.layout.Owner))
	}
	if p.layout.AsksForRights() {
		if err := shared.AddFinalizer(ctx, b.Client, p.object, finalizer); err != nil {
			return status.Result(err)
		}
	}
	before := p.object.DeepCopyObject().(status.Object)
	p.status.ObservedGeneration = p.object.GetGeneration()

	access := p.layout.Access(b.Policy)
	var err error
	if !p.suspended {
		err = b.grant(ctx, access)
	}
	// After granting, so that a replaced binding leaves no gap. But whatever else happens,
	// so that neither suspending an object nor breaking it keeps a right that was withdrawn.
	err = errors.Join(err, b.revoke(ctx, b.Client, p.layout.Owner, access))

	var done outcome
	if p.suspended {
		status.Set(p.object, status.Ready, metav1.ConditionUnknown, v1alpha1.ReasonSuspended, "Nothing is changed or checked while spec.suspend is set.")
		status.Remove(p.object, status.Reconciling, status.Stalled)
	} else {
		// A right that is missing keeps no component from starting.
		// This stays only if the pass ends before it has looked at them.
		for i := range p.status.Components {
			p.status.Components[i].Ready, p.status.Components[i].Message = false, "was not checked: see the condition Ready"
		}
		var convergeErr error
		done, convergeErr = p.converge()
		err = errors.Join(convergeErr, err, access.Refused)
		status.Summarize(p.object, err, done.readyMessage)
	}
	return b.result(errors.Join(err, status.Write(ctx, b.Client, b.Recorder, before, p.object)), done.due)
}

// result comes back by the due time even to a stalled object, whose tokens must not run out.
func (b *Base) result(err error, due time.Time) (reconcile.Result, error) {
	if due.IsZero() || err != nil && status.Classify(err).Kind == status.Retrying {
		return status.Result(err)
	}
	return status.Result(errors.Join(err, status.Wait(v1alpha1.ReasonProgressing, max(due.Sub(b.Now()), time.Second), "a token is due")))
}
