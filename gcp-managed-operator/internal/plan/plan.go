// Package plan compares a spec with what Google reports, and returns the calls that would remove
// the differences, in order. It does no I/O.
//
// A setting that the spec leaves out is not managed. To tell that from one that was removed, each
// plan takes the list of managed settings and returns the next one.
package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Plan is the way from the observed state to the spec. R is the type of the calls.
type Plan[R any] struct {
	// Changes are all computed from one observation, so only one may be sent before the next.
	Changes []Change[R]
	// Managed must be stored before a change is sent, and given to the next plan.
	Managed []string
}

// Change is one difference, and the call that removes it.
type Change[R any] struct {
	Field   string
	Summary string
	Request R
	// Held, if set, says what has to happen before the call can be made.
	Held string
	// Impossible, if set, says why no call can remove the difference.
	Impossible string
}

// Only returns the plan of one change.
func Only[R any](field, summary string, request R) Plan[R] {
	return Plan[R]{Changes: []Change[R]{{Field: field, Summary: summary, Request: request}}}
}

type planner[R any] struct {
	wasManaged, managed sets.Set[string]
	changes             []Change[R]
}

func newPlanner[R any](managed []string) *planner[R] {
	return &planner[R]{wasManaged: sets.New(managed...), managed: sets.New[string]()}
}

func (p *planner[R]) plan() Plan[R] {
	return Plan[R]{Changes: p.changes, Managed: sets.List(p.managed)}
}

func (p *planner[R]) add(change Change[R]) { p.changes = append(p.changes, change) }

// after holds the changes that add plans for as long as one to the prerequisite is pending.
// Order alone would not do, since a change that stalls is passed over.
func (p *planner[R]) after(prerequisite string, add func()) {
	first := len(p.changes)
	pending := slices.ContainsFunc(p.changes, func(change Change[R]) bool { return change.Field == prerequisite })
	add()
	for i := first; pending && i < len(p.changes); i++ {
		p.changes[i].Held, p.changes[i].Impossible = prerequisite+" changes first", ""
	}
}

// target returns the value that a setting should have. One that has left the spec stays managed
// until it is seen to be cleared.
func target[R any, T comparable](p *planner[R], field string, want *T, have, cleared T) T {
	switch {
	case want != nil:
		p.managed.Insert(field)
		return *want
	case p.wasManaged.Has(field) && have != cleared:
		p.managed.Insert(field)
		return cleared
	default:
		return have
	}
}

// setting is a table entry for a value that goes back to cleared when it leaves the spec.
func setting[R any, T comparable](p *planner[R], field string, want *T, have, cleared T, request func(T) R) {
	sticky(p, field, new(target(p, field, want, have, cleared)), have, request)
}

// sticky is a table entry for a value that stays as it is when it leaves the spec, because it
// has no empty state, or going back would replace nodes with ones that nobody asked for.
func sticky[R any, T comparable](p *planner[R], field string, want *T, have T, request func(T) R) {
	if want != nil && *want != have {
		p.add(Change[R]{Field: field, Summary: transition(have, *want), Request: request(*want)})
	}
}

// fixed is a table entry for a value that is chosen at creation. It can differ only after an import.
func fixed[R any, T comparable](p *planner[R], field string, want *T, have T) {
	if want != nil && *want != have {
		p.add(Change[R]{Field: field, Summary: transition(have, *want), Impossible: "it is fixed at creation, and the resource was created otherwise"})
	}
}

// entries is a table entry for a map that is shared with GKE and with other tools. Only the keys
// that the spec has, or had, are touched. The request gets the whole new map.
func entries[R any, V comparable](p *planner[R], field string, want, have map[string]V, request func(map[string]V) R) {
	next := make(map[string]V, len(have))
	var edits []string
	for key, value := range have {
		if _, wanted := want[key]; wanted || !p.wasManaged.Has(field+"/"+key) {
			next[key] = value
			continue
		}
		p.managed.Insert(field + "/" + key)
		edits = append(edits, "remove "+key)
	}
	for key, value := range want {
		p.managed.Insert(field + "/" + key)
		if old, exists := have[key]; !exists || old != value {
			next[key] = value
			edits = append(edits, strings.TrimSuffix(fmt.Sprintf("set %s=%v", key, value), "="))
		}
	}
	if len(edits) > 0 {
		slices.Sort(edits)
		p.add(Change[R]{Field: field, Summary: strings.Join(edits, ", "), Request: request(next)})
	}
}

func transition[T comparable](from, to T) string {
	show := func(value T) string {
		if text := fmt.Sprint(value); text != "" {
			return text
		}
		return "(none)"
	}
	return show(from) + " -> " + show(to)
}

// given treats the zero value as unset.
func given[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// enum returns the protobuf constant that a spec spells in lower case, or zero for an empty text.
func enum[E ~int32](values map[string]int32, prefix, text string) E {
	return E(values[prefix+strings.ToUpper(text)])
}

func union(all ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, part := range all {
		maps.Copy(merged, part)
	}
	return merged
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// listText makes a list whose order means nothing comparable.
func listText(items []string) string {
	return strings.Join(sets.List(sets.New(items...)), ",")
}
