package record

import (
	"encoding/json"
	"maps"
	"net/netip"
	"slices"
	"time"
)

// StateAnnotation holds the State on the DNSEndpoint, so that it changes in one write with the record.
const StateAnnotation = "dns.quintet.dev/state"

// State is what cannot be recomputed from the Cluster and its Machines. Later releases must read it.
type State struct {
	// Names holds the time from which each name has been this Cluster's.
	Names    map[string]time.Time `json:"names"`
	Machines Members              `json:"machines"`
	// Held holds the time from which we have known of each Machine's deletion. After a pause or an
	// outage of the operator, that is long after the deletion began.
	Held map[string]time.Time `json:"held,omitempty"`
	// CachedUntil is when the answers given with an earlier, longer TTL expire.
	CachedUntil time.Time `json:"cachedUntil,omitzero"`
	// Labels and Annotations are the keys that we have set, and so may remove.
	Labels      []string `json:"labels,omitempty"`
	Annotations []string `json:"annotations,omitempty"`
}

// ReadState returns the state in a DNSEndpoint's annotations. A missing or damaged one reads as empty.
func ReadState(annotations map[string]string) State {
	var state State
	if json.Unmarshal([]byte(annotations[StateAnnotation]), &state) != nil {
		return State{}
	}
	maps.DeleteFunc(state.Machines, func(_ string, member Member) bool {
		return slices.ContainsFunc(member.Addresses, func(address netip.Addr) bool { return !publishable(address) }) ||
			member.Reason.In() && len(member.Addresses) == 0
	})
	return state
}

// String returns the value of StateAnnotation.
func (s State) String() string {
	text, _ := json.Marshal(s) // It fails only for times after the year 9999.
	return string(text)
}
