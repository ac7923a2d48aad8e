package controllers

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/reference"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/dns-operator/internal/settings"
)

// The reasons of Events.
const (
	ReasonRecordChanged = "DNSRecordChanged"
	ReasonRecordDeleted = "DNSRecordDeleted"
	ReasonWithdrawn     = "DNSAddressWithdrawn"
	ReasonHookReleased  = "DNSHookReleased"
	ReasonHookTimedOut  = "DNSHookTimedOut"

	ReasonWriteFailed       = "DNSWriteFailed"
	ReasonInvalidAnnotation = "DNSInvalidAnnotation"
	ReasonTTLTooLong        = "DNSTTLTooLong"
	ReasonInvalidHost       = "DNSInvalidHost"
	ReasonInvalidAddress    = "DNSInvalidAddress"
	ReasonNoAddress         = "DNSNoAddress"
	ReasonNameConflict      = "DNSNameConflict"
	ReasonNotOurs           = "DNSEndpointNotOurs"
	ReasonUnmanaged         = "DNSEndpointUnmanaged"
	ReasonOrphaned          = "DNSEndpointOrphaned"
	ReasonProbesFailing     = "DNSProbesFailing"
)

// Problem is something that lasts until a person acts. It becomes a Warning and a metric.
type Problem struct {
	Reason  string
	Message string
}

func problemf(reason, format string, args ...any) Problem {
	return Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func machineProblems(machines []*clusterv1.Machine, members record.Members, filter record.Filter, probes map[string]record.Health) []Problem {
	var problems []Problem
	for _, machine := range machines {
		picked, malformed := filter.Pick(machine.Status.Addresses)
		if len(malformed) > 0 {
			problems = append(problems, problemf(ReasonInvalidAddress, "Machine %s: %.80q is not an IP address.", machine.Name, malformed[0]))
		}
		if len(picked) == 0 && len(machine.Status.Addresses) > 0 && len(filter.Types) > 0 && machine.DeletionTimestamp.IsZero() {
			problems = append(problems, problemf(ReasonNoAddress,
				"Machine %s has no usable address of type %v: see the annotations %saddress-types and cidrs.", machine.Name, filter.Types, settings.Prefix))
		}
	}
	answers := func(health record.Health) bool { return health != record.Down }
	serves := func(member record.Member) bool { return member.Reason == record.Serving }
	if len(probes) > 0 && !slices.ContainsFunc(slices.Collect(maps.Values(probes)), answers) && slices.ContainsFunc(slices.Collect(maps.Values(members)), serves) {
		problems = append(problems, problemf(ReasonProbesFailing, "No API server answers the probes, so they remove nothing. Can the operator reach the Machines?"))
	}
	return problems
}

// report updates the metrics of a Cluster or a stray DNSEndpoint, and warns of each problem once.
func (r *ClusterReconciler) report(ctx context.Context, object client.Object, endpoint *externaldns.DNSEndpoint, problems []Problem) {
	messages := map[string][]string{}
	for _, problem := range problems {
		messages[problem.Reason] = append(messages[problem.Reason], problem.Message)
	}
	problems = nil
	for reason, list := range messages {
		problems = append(problems, Problem{Reason: reason, Message: strings.Join(slices.Sorted(slices.Values(list)), "\n")})
	}
	known := r.reports.swap(client.ObjectKeyFromObject(object), stateOf(endpoint).Machines, problems)
	for _, problem := range problems {
		if !slices.Contains(known, problem) {
			r.emit(ctx, object, corev1.EventTypeWarning, problem.Reason, problem.Message)
		}
	}
}

var explanations = map[record.Reason]string{
	record.Serving:       "is in: it serves",
	record.FirstMachine:  "is in: the cluster needs its first Machine to start",
	record.HealthUnknown: "is in: its health is unknown",
	record.LastResort:    "is in: no Machine is known to serve",
	record.NoAddress:     "is out: it has no usable address",
	record.NotServing:    "is out: it does not serve yet",
	record.Failed:        "is out: Cluster API does not report it healthy",
	record.ProbeFailed:   "is out: it fails the probes",
	record.Deleting:      "is out: it is being deleted",
}

// announce tells of a write. It says "requested", since only external-dns knows what was published.
func (r *ClusterReconciler) announce(ctx context.Context, cluster *clusterv1.Cluster, before, after *externaldns.DNSEndpoint) {
	if after == nil {
		r.emit(ctx, cluster, corev1.EventTypeNormal, ReasonRecordDeleted, "Deleted the DNSEndpoint.")
		return
	}
	previous, state := stateOf(before).Machines, stateOf(after)
	eventType := corev1.EventTypeNormal
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(state.Machines)) {
		reason := state.Machines[name].Reason
		if reason == previous[name].Reason {
			continue
		}
		changes = append(changes, fmt.Sprintf("%s %s.", name, explanations[reason]))
		if reason == record.Failed || reason == record.ProbeFailed || reason == record.LastResort {
			eventType = corev1.EventTypeWarning
		}
	}
	if len(changes) == 0 && before != nil && before.Generation == after.Generation {
		return
	}
	note := strings.Join(append(changes, fmt.Sprintf("Requested %v for %s.",
		state.Machines.Addresses(), strings.Join(slices.Sorted(maps.Keys(state.Names)), ", "))), " ")
	r.emit(ctx, cluster, eventType, ReasonRecordChanged, note)
}

// emit logs a note and makes it an Event. client-go's recorder would fold Events of one reason into the
// first and lose their notes, and would hold each in memory for minutes.
func (r *ClusterReconciler) emit(ctx context.Context, object client.Object, eventType, reason, note string) {
	log.FromContext(ctx).Info(fitNote(note), "reason", reason, "object", object.GetName())
	regarding, err := reference.GetReference(r.client.Scheme(), object)
	if err == nil {
		err = r.client.Create(ctx, &eventsv1.Event{
			ObjectMeta:          metav1.ObjectMeta{Namespace: object.GetNamespace(), GenerateName: object.GetName() + "-"},
			EventTime:           metav1.NowMicro(),
			ReportingController: Name,
			ReportingInstance:   Name,
			Action:              "Publish",
			Regarding:           *regarding,
			Type:                eventType,
			Reason:              reason,
			Note:                fitNote(note),
		}, client.DisableReadYourWritesConsistency)
	}
	if err != nil && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		log.FromContext(ctx).Error(err, "Cannot create an Event")
	}
}

// fitNote cuts a note to the 1024 bytes beyond which the API server refuses an Event.
func fitNote(note string) string {
	const limit, more = 1024, "..."
	if len(note) <= limit {
		return note
	}
	return strings.ToValidUTF8(note[:limit-len(more)], "") + more
}
