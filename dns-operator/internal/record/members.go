package record

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// HookAnnotation is our pre-drain hook. Only a Machine that has been in the record gets it, so it
// also tells which ones were, after a move or a restore has lost everything else.
const HookAnnotation = clusterv1.PreDrainDeleteHookAnnotationPrefix + "/dns-operator"

// Reason says why a Machine is in the record or out of it.
type Reason string

// The first four put a Machine in the record.
const (
	Serving       Reason = "Serving"
	FirstMachine  Reason = "FirstMachine"
	HealthUnknown Reason = "HealthUnknown"
	LastResort    Reason = "LastResort"
	NoAddress     Reason = "NoAddress"
	NotServing    Reason = "NotServing"
	Failed        Reason = "Failed"
	ProbeFailed   Reason = "ProbeFailed"
	Deleting      Reason = "Deleting"
)

// In reports whether the Machine is in the record.
func (r Reason) In() bool {
	return r == Serving || r == FirstMachine || r == HealthUnknown || r == LastResort
}

// Member is the standing of one control-plane Machine.
type Member struct {
	UID    types.UID `json:"uid"`
	Reason Reason    `json:"reason"`
	// Addresses are those in the record or, for a Machine that has left, those that were.
	Addresses []netip.Addr `json:"addresses,omitempty"`
}

// Members holds the Machines of a Cluster by name.
type Members map[string]Member

// Addresses returns the record's addresses, sorted and each once.
func (m Members) Addresses() []netip.Addr {
	var addresses []netip.Addr
	for _, member := range m {
		if member.Reason.In() {
			addresses = append(addresses, member.Addresses...)
		}
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return slices.Compact(addresses)
}

// Select decides which Machines are in the record, given the last decision and the results of any probes.
// Once the record has had an address, it always has one.
func Select(machines []*clusterv1.Machine, previous Members, filter Filter, probes map[string]Health) Members {
	// When no probe succeeds, the fault is more likely in the way to the Machines than in all of them.
	probesWork := slices.Contains(slices.Collect(maps.Values(probes)), Up)

	candidates := make([]candidate, len(machines))
	members := make(Members, len(machines))
	for i, machine := range machines {
		c := newCandidate(machine, previous, filter)
		probe, probed := probes[c.Name]
		c.verdict = c.judge(probe, probed, probesWork)
		candidates[i], members[c.Name] = c, c.member(c.verdict)
	}
	if !slices.ContainsFunc(candidates, func(c candidate) bool { return c.verdict == Serving }) {
		members.fallBack(candidates, previous)
	}
	return members
}

// fallBack widens a record in which no Machine is known to serve. Cluster API sees health only through
// the name that we publish, so a record that is empty, or has only dead Machines, could never recover.
func (m Members) fallBack(candidates []candidate, previous Members) {
	admit := func(reason Reason, eligible func(candidate) bool) bool {
		for _, c := range candidates {
			if !m[c.Name].Reason.In() && eligible(c) {
				m[c.Name] = c.member(reason)
			}
		}
		return len(m.Addresses()) > 0
	}
	usable := func(c candidate) bool { return !c.deleting() && len(c.addresses) > 0 }
	mayServe := func(c candidate) bool { return usable(c) && c.health != Down && c.verdict != ProbeFailed }
	// A Machine that is deleted without ever having had a Node failed to start the cluster.
	inLastSet := func(c candidate) bool { return c.before.Reason.In() && (c.joined || !c.deleting()) }
	// The hook keeps a deleting Machine at work until its successor serves.
	handingOver := slices.ContainsFunc(candidates, func(c candidate) bool { return inLastSet(c) && c.deleting() })

	if admit(LastResort, func(c candidate) bool { return mayServe(c) && c.wasPublished() }) ||
		admit(FirstMachine, func(c candidate) bool { return usable(c) && c.before.Reason == FirstMachine }) ||
		admit(HealthUnknown, func(c candidate) bool { return mayServe(c) && c.joined && !handingOver }) ||
		admit(LastResort, inLastSet) {
		return
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	if oldest := slices.IndexFunc(candidates, usable); oldest >= 0 {
		m[candidates[oldest].Name] = candidates[oldest].member(FirstMachine)
		return
	}
	for name, member := range previous {
		if member.Reason.In() {
			member.Reason = LastResort
			m[name] = member
		}
	}
}

type candidate struct {
	*clusterv1.Machine
	before    Member
	addresses []netip.Addr
	health    Health
	joined    bool
	verdict   Reason
}

func newCandidate(machine *clusterv1.Machine, previous Members, filter Filter) candidate {
	c := candidate{Machine: machine, health: ReportedHealth(machine.Status.Conditions), joined: machine.Status.NodeRef.IsDefined()}
	c.addresses, _ = filter.Pick(machine.Status.Addresses)
	_, hooked := machine.Annotations[HookAnnotation]
	// A restore changes the UID and keeps the hook; a new Machine of the same name has neither.
	if before := previous[machine.Name]; before.UID == machine.UID || hooked {
		c.before = before
	}
	if hooked && !c.wasPublished() && len(c.addresses) > 0 {
		// It may have failed since, so it counts only while no other is known to serve.
		c.before = Member{Reason: LastResort, Addresses: c.addresses}
	}
	if len(machine.Status.Addresses) == 0 || len(filter.Types) == 0 {
		c.addresses = c.before.Addresses
	}
	return c
}

func (c candidate) deleting() bool     { return !c.DeletionTimestamp.IsZero() }
func (c candidate) wasPublished() bool { return len(c.before.Addresses) > 0 }

func (c candidate) judge(probe Health, probed, probesWork bool) Reason {
	switch {
	case c.deleting():
		return Deleting
	case len(c.addresses) == 0:
		return NoAddress
	case c.health == Down && c.wasPublished():
		return Failed
	case c.health == Down:
		return NotServing
	case probe == Down && probesWork && !c.wasPublished():
		return NotServing
	case probe == Down && probesWork:
		return ProbeFailed
	case probed && probe == Unknown && c.before.Reason == ProbeFailed:
		return ProbeFailed // A restart does not bring it back.
	case c.health == Up, probe == Up && c.wasPublished():
		// A server that refuses anonymous requests passes the probe before it is ready, so that alone admits no newcomer.
		return Serving
	case c.before.Reason == FirstMachine:
		return FirstMachine
	case c.before.Reason == Serving, c.before.Reason == HealthUnknown:
		return HealthUnknown
	case c.wasPublished():
		return Failed
	default:
		return NotServing
	}
}

func (c candidate) member(reason Reason) Member {
	member := Member{UID: c.UID, Reason: reason, Addresses: c.before.Addresses}
	if reason.In() && len(c.addresses) > 0 {
		member.Addresses = c.addresses
	}
	return member
}
