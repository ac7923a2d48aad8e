package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

// Setback is a way in which a call can leave its difference in place.
type Setback struct {
	first, longest time.Duration
	// patience is how many attempts may hold up the other changes.
	patience int32
}

// The setbacks, each with its own backoff.
var (
	// Contended is a call that lost a race or met a limit. The next one is likely to pass.
	Contended = Setback{first: time.Second, longest: 5 * time.Minute, patience: 5}
	// Failed is a call that was refused, or whose operation failed.
	Failed = Setback{first: 15 * time.Second, longest: 30 * time.Minute}
	// Ineffective is a call that succeeded and changed nothing. Repeating it may replace every node for nothing.
	Ineffective = Setback{first: 6 * time.Hour, longest: 24 * time.Hour}
)

const maxStatusText = 1024

// Record notes the setback on a pending change, and puts the next attempt off.
func (s Setback) Record(change *infrav1.PendingChange, problem string, now time.Time) {
	delay := min(s.first<<min(change.Attempts, 12), s.longest)
	change.Attempts++
	change.Stalled = change.Attempts > s.patience
	change.Problem = shorten(problem)
	change.RetryAfter = new(metav1.NewTime(now.Add(delay).Truncate(time.Second)))
}

// Pending lists the plan's changes for status. One that was listed before keeps its history.
func (p Plan[R]) Pending(before []infrav1.PendingChange) []infrav1.PendingChange {
	var pending []infrav1.PendingChange
	for _, change := range p.Changes {
		request, _ := json.Marshal(withoutFingerprint(change.Request)) // Requests are plain data.
		digest := sha256.Sum256(append(request, change.Field...))
		entry := infrav1.PendingChange{
			Field: change.Field, Change: shorten(change.Summary), Digest: fmt.Sprintf("%x", digest[:6]),
			Problem: cmp.Or(change.Impossible, change.Held), Stalled: change.Impossible != "",
		}
		for _, old := range before {
			if old.Digest == entry.Digest && old.Attempts > 0 && entry.Problem == "" {
				entry.Attempts, entry.Stalled, entry.Problem, entry.RetryAfter = old.Attempts, old.Stalled, old.Problem, old.RetryAfter
			}
		}
		pending = append(pending, entry)
	}
	return pending
}

// withoutFingerprint drops what makes a request conditional. That changes with every write, even
// one that has no effect, and would make each attempt look like the first.
func withoutFingerprint(request any) any {
	switch request := request.(type) {
	case *pb.SetLabelsRequest:
		return request.GetResourceLabels()
	case *pb.SetMaintenancePolicyRequest:
		return request.GetMaintenancePolicy().GetWindow()
	case ComputeCall:
		if request.Subnet != nil {
			request.Subnet = new(*request.Subnet)
			request.Subnet.Fingerprint = ""
		}
		return request
	default:
		return request
	}
}

func shorten(text string) string {
	if len(text) <= maxStatusText {
		return text
	}
	return strings.ToValidUTF8(text[:maxStatusText], "") + "..."
}
