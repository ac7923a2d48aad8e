package mirror

import (
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// Source describes a watch.
type Source struct {
	Resource *config.Resource
	Kind     schema.GroupVersionKind
	// Namespace is the watched one, or empty for all.
	Namespace string
	// Shard limits pruning to files with these labels. Another shard may write a file before this one hears of its object.
	Shard labels.Selector
	// Notify is called, under the mirror's lock, when the result of Progress may have changed.
	Notify func(persist.Key)
}

// Scope is the part of a mirror that one watch feeds.
type Scope struct {
	source Source
	mirror *Mirror
	dir    *directory

	// listing counts the lists, of which firstListing was the first under this definition.
	listing, firstListing int
	phase                 phase
	// definition is the UID of a custom kind's definition. reinstalled says that files of an earlier one remain.
	definition  string
	reinstalled bool
	// used says that the scope has had an object.
	used bool
}

type phase int

const (
	// interrupted is a scope whose objects are not all known, so nothing in it is pruned.
	interrupted phase = iota
	listing
	complete
)

// Open returns the scope for one kind of a resource that was declared for dir.
func (m *Mirror) Open(dir string, source Source) *Scope {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := &Scope{mirror: m, dir: m.dirs[dir], source: source}
	m.scopes[s] = true
	return s
}

// Close stops looking after the scope's files, once those in the backlog are written.
func (s *Scope) Close() {
	m := s.mirror
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.scopes, s)
	s.forget()
}

func (s *Scope) forget() {
	maps.DeleteFunc(s.mirror.entries, func(path string, e *entry) bool { return e.scope == s && s.mirror.backlog[path] == nil })
}

// BeginList announces every object of the scope. It takes the IDs of the cluster
// and of the kind's definition, which are empty if there is none or it is not known.
func (s *Scope) BeginList(clusterID, definition string) {
	s.mirror.mu.Lock()
	defer s.mirror.mu.Unlock()
	s.mirror.clusterID = clusterID
	if s.definition != definition {
		s.forget()
		s.definition, s.firstListing = definition, s.listing+1
	}
	s.listing++
	s.phase = listing
}

// EndList says that an object not seen since BeginList does not exist.
func (s *Scope) EndList() {
	m := s.mirror
	m.mu.Lock()
	defer m.mu.Unlock()
	s.phase = complete
	for path, e := range m.entries {
		if e.scope == s && s.firstListing <= e.listing && e.listing < s.listing {
			s.set(path, &entry{key: e.key})
		}
	}
	m.sweepDue = true
	clear(m.foreign)
	m.signal()
}

// Interrupt says that the scope can no longer tell which objects exist.
func (s *Scope) Interrupt() {
	s.mirror.mu.Lock()
	defer s.mirror.mu.Unlock()
	s.phase = interrupted
	s.mirror.signal() // Others may have waited for the list.
}

// Put sets the file of an object. The zero File removes it.
func (s *Scope) Put(key persist.Key, file File) {
	path := s.path(key)
	s.mirror.mu.Lock()
	defer s.mirror.mu.Unlock()
	s.set(path, &entry{key: key, File: file})
}

// Hold leaves the file of an object as it is, present or not.
func (s *Scope) Hold(key persist.Key) {
	path := s.path(key)
	s.mirror.mu.Lock()
	defer s.mirror.mu.Unlock()
	s.set(path, &entry{key: key, held: true})
}

// Withdraw removes the file of an object if this scope has it. If not, it may be another scope's.
func (s *Scope) Withdraw(key persist.Key) {
	path := s.path(key)
	s.mirror.mu.Lock()
	defer s.mirror.mu.Unlock()
	if e := s.mirror.entries[path]; e != nil && e.scope == s {
		s.set(path, &entry{key: key})
	}
}

// Progress reports whether the storage has yet to accept the last word on an object, and what stops it.
func (s *Scope) Progress(key persist.Key) (pending bool, err error) {
	path := s.path(key)
	s.mirror.mu.Lock()
	defer s.mirror.mu.Unlock()
	switch e := s.mirror.backlog[path]; {
	case e == nil:
		return false, nil
	case s.mirror.failure != nil:
		return true, s.mirror.failure
	default:
		return true, e.failure
	}
}

func (s *Scope) path(key persist.Key) string { return s.mirror.layout.Path(s.dir.name, key) }

func (s *Scope) set(path string, e *entry) {
	m := s.mirror
	old := m.entries[path]
	if old != nil && old.scope == s && old.held == e.held && old.Revision == e.Revision && (old.Content == e.Content || e.Revision != "") {
		old.listing = s.listing
		return
	}
	e.scope, e.listing, e.since = s, s.listing, time.Now()
	if queued := m.backlog[path]; queued != nil {
		e.since, e.failure = queued.since, queued.failure
	}
	m.entries[path] = e
	s.used = s.used || e.Content.Exists()
	if e.held {
		delete(m.backlog, path)
		return
	}
	m.backlog[path] = e
	m.signal()
}
