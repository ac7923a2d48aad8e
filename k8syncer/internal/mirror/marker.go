package mirror

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// marker says whose objects a directory's files are.
type marker struct {
	Cluster string `json:"cluster"`
	// Definitions maps custom kinds to the UIDs of their CustomResourceDefinitions.
	Definitions map[string]string `json:"definitions"`
}

// readMarker takes a missing or damaged one for empty.
func readMarker(content persist.Content) marker {
	var read marker
	if yaml.Unmarshal([]byte(content.String()), &read) != nil {
		return marker{}
	}
	return read
}

func (k marker) content() persist.Content {
	text := fmt.Appendf(nil, "# k8syncer mirrors the cluster with this ID here, and refuses to write for any other.\ncluster: %q\n", k.Cluster)
	if len(k.Definitions) > 0 {
		text = append(text, "definitions:\n"...)
	}
	for _, kind := range slices.Sorted(maps.Keys(k.Definitions)) {
		text = fmt.Appendf(text, "  %s: %q\n", kind, k.Definitions[kind])
	}
	return persist.NewContent(text)
}

// updateDefinitions returns the definitions that d's marker should name.
//
// A definition that is deleted and installed again has no objects, like a new
// cluster. So the marker goes on naming the old one, which stops pruning of the
// kind, until the old files are all restored or removed by hand.
func (m *Mirror) updateDefinitions(d *directory, recorded map[string]string) map[string]string {
	updated := map[string]string{}
	maps.Copy(updated, recorded)
	for s := range m.scopes {
		if s.dir != d {
			continue
		}
		kind := s.source.Kind.GroupKind().String()
		was := s.reinstalled
		s.reinstalled = s.definition != "" && recorded[kind] != "" && recorded[kind] != s.definition && m.hasOrphans(s)
		if s.definition != "" && !s.reinstalled && (s.used || recorded[kind] != "") {
			updated[kind] = s.definition
		}
		m.sweepDue = m.sweepDue || was && !s.reinstalled
	}
	return updated
}

// hasOrphans reports whether the directory has files of a scope's kind that no object accounts for.
func (m *Mirror) hasOrphans(s *Scope) bool {
	wanted := strings.ToLower(s.source.Kind.Kind)
	for file := range m.stored {
		if m.entries[file] != nil {
			continue
		}
		if kind, _, ok := m.layout.Hint(s.dir.name, file); ok && kind == wanted {
			if obj := m.objectIn(s.dir, file); obj != nil && obj.GroupVersionKind().GroupKind() == s.source.Kind.GroupKind() {
				return true
			}
		}
	}
	return false
}
