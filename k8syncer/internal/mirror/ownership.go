package mirror

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/internal/manifest"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// unknownCluster is the takeOverFrom for a mirror that has no marker.
const unknownCluster = "unknown"

// directory is a sub-path of the storage. It mirrors one cluster.
type directory struct {
	name      string
	resources []*config.Resource
	// claimed says that it is this cluster's, and refusal why it is not.
	claimed bool
	refusal error
}

// Declare says, before any scope is opened, that a resource is mirrored in dir.
func (m *Mirror) Declare(dir string, resource *config.Resource) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.dirs[dir] == nil {
		m.dirs[dir] = &directory{name: dir}
	}
	m.dirs[dir].resources = append(m.dirs[dir].resources, resource)
}

// claim decides whether this cluster may write to d, and returns the change to
// its marker, if any. A new, empty cluster must leave the mirror of its
// predecessor alone: it is about to be restored from it.
func (m *Mirror) claim(d *directory) []persist.Change {
	if !d.claimed && !m.hasNews(d) {
		return nil
	}
	file := path.Join(d.name, persist.MarkerName)
	stored := readMarker(m.stored[file])
	owner := stored.Cluster
	switch {
	case m.definition.TakeOverFrom == cmp.Or(owner, unknownCluster):
		d.claimed = true
	case owner != "" && m.clusterID != "":
		d.claimed = owner == m.clusterID
	case !d.claimed:
		d.claimed = m.holdsLiveObject(d) || !m.holdsAnyObject(d)
		if !d.claimed && m.hasScope(d, listing) { // The proof may yet come.
			return nil
		}
	}
	if !d.claimed {
		owner = cmp.Or(owner, unknownCluster)
		d.refusal = fmt.Errorf("directory %q mirrors another cluster (%s), so it is left as it is: restore from it first if you mean to, "+
			"then set takeOverFrom: %s on the storage, or choose another subPath", d.name, owner, owner)
		return nil
	}
	d.refusal = nil
	if m.clusterID == "" {
		return nil
	}
	if owner != m.clusterID {
		stored.Definitions = nil
	}
	wanted := marker{Cluster: m.clusterID, Definitions: m.updateDefinitions(d, stored.Definitions)}
	if owner == m.clusterID && maps.Equal(wanted.Definitions, stored.Definitions) {
		return nil
	}
	return []persist.Change{{Path: file, Content: wanted.content()}}
}

// hasNews reports whether there is anything to write to d, or to prune from it.
func (m *Mirror) hasNews(d *directory) bool {
	for _, e := range m.backlog {
		if e.scope.dir == d {
			return true
		}
	}
	return m.hasScope(d, complete)
}

func (m *Mirror) hasScope(d *directory, in phase) bool {
	for s := range m.scopes {
		if s.dir == d && s.phase == in {
			return true
		}
	}
	return false
}

// holdsLiveObject looks for the UID of one of this cluster's objects in its file.
func (m *Mirror) holdsLiveObject(d *directory) bool {
	for file, e := range m.entries {
		if e.scope.dir != d || e.UID == "" {
			continue
		}
		for _, name := range []string{file, m.layout.Unescaped(d.name, e.key)} {
			if strings.Contains(m.stored[name].String(), "uid: "+e.UID) {
				return true
			}
		}
	}
	return false
}

func (m *Mirror) holdsAnyObject(d *directory) bool {
	for file := range m.stored {
		if _, _, ok := m.layout.Hint(d.name, file); !ok {
			continue
		}
		obj := m.objectIn(d, file)
		if obj != nil && slices.ContainsFunc(d.resources, func(r *config.Resource) bool { return selects(r, obj) }) {
			return true
		}
	}
	return false
}

// objectIn returns the object in a file, if the file is where k8syncer would put that object.
func (m *Mirror) objectIn(d *directory, file string) *unstructured.Unstructured {
	obj, err := manifest.Decode(m.stored[file].String())
	if err != nil {
		return nil
	}
	if key := manifest.KeyOf(obj); file != m.layout.Path(d.name, key) && file != m.layout.Unescaped(d.name, key) {
		return nil
	}
	return obj
}

func selects(r *config.Resource, obj *unstructured.Unstructured) bool {
	kind := obj.GroupVersionKind()
	return r.SelectsKind(kind.GroupKind()) && (r.IsWildcard() || r.Version == kind.Version) &&
		r.SelectsNamespace(obj.GetNamespace()) && r.Selector().Matches(labels.Set(obj.GetLabels()))
}

// sweep queues the removal of the files of objects that are gone. A file
// qualifies only if its content shows that it is ours, and a complete list
// would have held its object. It reports whether some have to wait for the next batch.
func (m *Mirror) sweep(mayPrune func(*directory) bool) (again bool) {
	if !m.sweepDue {
		return false
	}
	byKind := map[*directory]map[string][]*Scope{}
	for s := range m.scopes {
		if s.phase == complete && !s.reinstalled && mayPrune(s.dir) {
			if byKind[s.dir] == nil {
				byKind[s.dir] = map[string][]*Scope{}
			}
			kind := strings.ToLower(s.source.Kind.Kind)
			byKind[s.dir][kind] = append(byKind[s.dir][kind], s)
		}
	}
	for file, content := range m.stored {
		if m.entries[file] != nil || m.foreign[file] == content {
			continue
		}
		for d, scopes := range byKind {
			if kind, namespace, ok := m.layout.Hint(d.name, file); ok && m.prune(file, namespace, scopes[kind]) {
				again = true
			}
		}
	}
	m.sweepDue = again
	return again
}

func (m *Mirror) prune(file, namespace string, candidates []*Scope) (postponed bool) {
	for _, s := range candidates {
		if s.source.Namespace != "" && s.source.Namespace != namespace || !s.source.Resource.SelectsNamespace(namespace) {
			continue
		}
		obj := m.objectIn(s.dir, file)
		if obj == nil || obj.GroupVersionKind().GroupKind() != s.source.Kind.GroupKind() ||
			!selects(s.source.Resource, obj) || !s.source.Shard.Matches(labels.Set(obj.GetLabels())) {
			m.foreign[file] = m.stored[file]
			continue
		}
		delete(m.foreign, file)
		// A live object may be here under an unescaped name, or a version that is no
		// longer preferred. That copy goes only once the new one is safe.
		key := manifest.KeyOf(obj)
		current := s.path(persist.Key{GroupVersionKind: s.source.Kind, Namespace: key.Namespace, Name: key.Name})
		if e := m.entries[current]; e != nil && (e.held || e.Content.Exists() && m.backlog[current] != nil) {
			return !e.held
		}
		s.set(file, &entry{key: key})
		return false
	}
	return false
}
