package config

import (
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// derivedKinds are what a wildcard leaves out: the cluster makes these objects
// by itself, changes them all the time, and could not use an old copy.
var derivedKinds = []GroupKind{
	{"", "ComponentStatus"},
	{"", "Endpoints"},
	{"", "Event"},
	{"", "Node"},
	{"", "Pod"},
	{"apps", "ControllerRevision"},
	{"apps", "ReplicaSet"},
	{"certificates.k8s.io", "CertificateSigningRequest"},
	{"certificates.k8s.io", "PodCertificateRequest"},
	{"coordination.k8s.io", Wildcard},
	{"discovery.k8s.io", "EndpointSlice"},
	{"events.k8s.io", Wildcard},
	{"internal.apiserver.k8s.io", Wildcard},
	{"networking.k8s.io", "IPAddress"},
	{"resource.k8s.io", "ResourceSlice"},
	{"storage.k8s.io", "CSINode"},
	{"storage.k8s.io", "CSIStorageCapacity"},
	{"storage.k8s.io", "VolumeAttachment"},
}

func (g GroupKind) includes(other GroupKind) bool {
	return (g.Group == Wildcard || g.Group == other.Group) && (g.Kind == Wildcard || g.Kind == other.Kind)
}

// IsWildcard reports whether the resource stands for several kinds.
func (r *Resource) IsWildcard() bool { return r.Kind == Wildcard }

// SelectsKind reports whether the resource includes a kind.
func (r *Resource) SelectsKind(gk schema.GroupKind) bool { return r.includes(GroupKind(gk)) }

func (r *Resource) includes(gk GroupKind) bool {
	excludes := func(excluded GroupKind) bool { return excluded.includes(gk) }
	if r.IsWildcard() && (slices.ContainsFunc(derivedKinds, excludes) || slices.ContainsFunc(r.Exclude, excludes)) {
		return false
	}
	return GroupKind{r.Group, r.Kind}.includes(gk)
}

func (r *Resource) namespacePatterns() []string {
	if r.Namespace != "" {
		return []string{r.Namespace}
	}
	return r.Namespaces
}

// SelectsNamespace reports whether the resource includes a namespace. The
// empty name, of cluster-scoped objects, is included unless namespaces are named.
func (r *Resource) SelectsNamespace(namespace string) bool {
	patterns := r.namespacePatterns()
	if namespace == "" {
		return len(patterns) == 0
	}
	return (len(patterns) == 0 || MatchesAny(patterns, namespace)) && !MatchesAny(r.ExcludeNamespaces, namespace)
}

// Selector returns the label selector. A malformed one, which validation refuses, matches nothing.
func (r *Resource) Selector() labels.Selector {
	selector, err := labels.Parse(r.LabelSelector)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

// WatchedNamespaces returns the namespaces to ask the API server for. A single
// empty name means all of them, which a glob needs.
func (r *Resource) WatchedNamespaces() []string {
	patterns := r.namespacePatterns()
	if len(patterns) == 0 || slices.ContainsFunc(patterns, isGlob) {
		return []string{""}
	}
	return slices.Compact(slices.Sorted(slices.Values(patterns)))
}

// MatchesAny reports whether name matches one of the globs.
func MatchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matched, _ := path.Match(glob, name) // A malformed glob matches nothing.
		return matched
	})
}

const globCharacters = "*?["

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, globCharacters) }

// overlaps reports whether one file could belong to both resources.
func (r *Resource) overlaps(other *Resource) bool {
	if !r.IsWildcard() && !other.IsWildcard() && r.Version != other.Version {
		return false
	}
	if !r.includes(GroupKind{other.Group, other.Kind}) && !other.includes(GroupKind{r.Group, r.Kind}) {
		return false
	}
	orAll := func(patterns []string) []string {
		if len(patterns) == 0 {
			return []string{"*"}
		}
		return patterns
	}
	for _, ours := range orAll(r.namespacePatterns()) {
		for _, theirs := range orAll(other.namespacePatterns()) {
			if globsIntersect(ours, theirs) && !other.excludesAll(ours) && !r.excludesAll(theirs) {
				return true
			}
		}
	}
	return false
}

func (r *Resource) excludesAll(pattern string) bool {
	return slices.Contains(r.ExcludeNamespaces, pattern) || !isGlob(pattern) && MatchesAny(r.ExcludeNamespaces, pattern)
}

// globsIntersect errs towards true: two globs are told apart only by their literal beginnings.
func globsIntersect(a, b string) bool {
	if !isGlob(a) || !isGlob(b) {
		return MatchesAny([]string{a}, b) || MatchesAny([]string{b}, a)
	}
	n := min(strings.IndexAny(a, globCharacters), strings.IndexAny(b, globCharacters))
	return a[:n] == b[:n]
}

// String describes the selection in a line.
func (r *Resource) String() string {
	text := path.Join(r.Group, r.Version, r.Kind)
	if patterns := r.namespacePatterns(); len(patterns) > 0 {
		text += " in " + strings.Join(patterns, ",")
	}
	if len(r.ExcludeNamespaces) > 0 {
		text += " outside " + strings.Join(r.ExcludeNamespaces, ",")
	}
	if r.LabelSelector != "" {
		text += " with " + r.LabelSelector
	}
	return text
}
