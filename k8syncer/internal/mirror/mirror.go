// Package mirror makes one storage agree with the cluster.
//
// Watches tell a Mirror, through a Scope each, what the files should be. It
// compares that with what the storage is known to hold and writes the
// difference in batches. It keeps no journal: after any failure, or a restart,
// it loads the storage again and compares anew.
package mirror

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/internal/layout"
	"github.com/quintet-operators/quintet/k8syncer/internal/sealed"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

const (
	// maxBatchBytes lets a first sync of any size advance within the timeout of one push.
	maxBatchBytes = 32 << 20
	// maxConflicts is how many races against other writers may be lost in a row before that counts as a failure.
	maxConflicts = 10
)

// Mirror is safe for concurrent use, but only one of Run, Flush and Diff may be under way.
type Mirror struct {
	definition *config.Storage
	layout     layout.Layout
	persister  persist.Persister
	wake       chan struct{}

	mu        sync.Mutex
	clusterID string
	dirs      map[string]*directory
	scopes    map[*Scope]bool
	// entries holds what each path should be, and backlog those not yet known to be so.
	entries, backlog map[string]*entry
	// stored is what the storage holds, or nil if it has to be loaded.
	stored persist.Files
	// sweepDue is set when files may have become stale, and foreign spares reading again those found not to be ours.
	sweepDue bool
	foreign  persist.Files
	// failure is why the storage as a whole cannot be written.
	failure error
	stats   stats
}

// entry is the wanted state of a path. A new state is a new entry, so that a
// write which was under way meanwhile cannot be taken for its success.
type entry struct {
	File
	scope *Scope
	key   persist.Key
	// held leaves the file as it is.
	held bool
	// listing is the scope's list in or after which the object was last seen.
	listing int
	since   time.Time
	failure error
}

// File is the stored form of an object.
type File struct {
	Content persist.Content
	// Revision is set for encrypted content, which differs each time it is made.
	Revision string
	UID      string
}

func (f File) isSatisfiedBy(stored persist.Content) bool {
	return stored == f.Content || f.Revision != "" && sealed.IsRevision(stored.String(), f.Revision)
}

// New returns a mirror that has not touched its storage yet.
func New(definition *config.Storage, persister persist.Persister) *Mirror {
	return &Mirror{
		definition: definition,
		layout:     layout.New(definition.Filesystem),
		persister:  persister,
		wake:       make(chan struct{}, 1),
		dirs:       map[string]*directory{},
		scopes:     map[*Scope]bool{},
		entries:    map[string]*entry{},
		backlog:    map[string]*entry{},
		foreign:    persist.Files{},
	}
}

// Flush writes the backlog. An error means that some of it remains.
func (m *Mirror) Flush(ctx context.Context) error {
	for conflicts := 0; ; {
		if err := m.load(ctx); err != nil {
			return m.fail(err)
		}
		next := m.plan()
		var err error
		if len(next.changes) > 0 {
			err = m.persister.Persist(ctx, next.changes)
		}
		refused, partial := errors.AsType[persist.PartialError](err)
		switch {
		case errors.Is(err, persist.ErrConflict) && conflicts < maxConflicts:
			conflicts++
			m.forgetStored()
			continue
		case err != nil && !partial:
			return m.fail(err)
		}
		conflicts = 0
		err = errors.Join(err, next.blocked)
		m.settle(next, refused, err)
		if written := len(next.changes) - len(refused); written > 0 {
			logr.FromContextOrDiscard(ctx).Info("Stored changes", "files", written)
		} else {
			return err
		}
		if !next.more {
			return err
		}
	}
}

// load reads the storage if its state is unknown, and queues every file that is not as it should be.
func (m *Mirror) load(ctx context.Context) error {
	if m.stored != nil { // Written by this goroutine alone.
		return nil
	}
	stored, err := m.persister.Load(ctx)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stored, m.sweepDue = stored, true
	for path, e := range m.entries {
		if !e.held && m.backlog[path] == nil && stored[path] != e.Content {
			e.since = time.Now()
			m.backlog[path] = e
		}
	}
	return nil
}

func (m *Mirror) forgetStored() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stored = nil
}

// batch is one write to the storage.
type batch struct {
	changes []persist.Change
	// entries are those that the batch settles, including the ones that need no change.
	entries map[string]*entry
	// more says that another batch should follow at once.
	more bool
	// blocked is why some directories were left out.
	blocked error
}

func (m *Mirror) plan() batch {
	m.mu.Lock()
	defer m.mu.Unlock()
	b := batch{changes: make([]persist.Change, 0, len(m.backlog)+len(m.dirs)), entries: make(map[string]*entry, len(m.backlog))}
	for _, name := range slices.Sorted(maps.Keys(m.dirs)) {
		b.changes = append(b.changes, m.claim(m.dirs[name])...)
		b.blocked = errors.Join(b.blocked, m.dirs[name].refusal)
	}
	b.more = m.sweep(func(d *directory) bool { return d.claimed && m.clusterID != "" })

	size := 0
	for path, e := range m.backlog {
		switch stored := m.stored[path]; {
		case !e.scope.dir.claimed:
			if refusal := e.scope.dir.refusal; refusal != nil {
				e.fail(refusal)
			}
		case e.isSatisfiedBy(stored):
			e.Content = stored
			b.entries[path] = e
		case size > maxBatchBytes:
			b.more = true
		default:
			size += len(e.Content.String())
			b.entries[path] = e
			b.changes = append(b.changes, persist.Change{Path: path, Content: e.Content, Key: e.key})
		}
	}
	slices.SortFunc(b.changes, func(a, b persist.Change) int { return strings.Compare(a.Path, b.Path) })
	return b
}

// settle records that the storage has accepted a batch, less the refused files.
func (m *Mirror) settle(b batch, refused persist.PartialError, outcome error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.failure = nil
	m.stats.record(len(b.changes)-len(refused), outcome)
	for _, change := range b.changes {
		if change.Content.Exists() {
			m.stored[change.Path] = change.Content
		} else {
			delete(m.stored, change.Path)
		}
	}
	if len(refused) > 0 {
		m.stored = nil
	}
	for path, e := range b.entries {
		switch {
		case m.backlog[path] != e: // It changed again meanwhile.
		case refused[path] != nil:
			e.fail(refused[path])
		default:
			e.failure = nil
			delete(m.backlog, path)
			if !e.Content.Exists() || !m.scopes[e.scope] || e.listing < e.scope.firstListing {
				delete(m.entries, path)
			}
			e.scope.source.Notify(e.key)
		}
	}
	if len(m.backlog) == 0 { // A map never shrinks, and each batch walks this one.
		m.backlog = map[string]*entry{}
	}
}

func (e *entry) fail(err error) {
	e.failure = err
	e.scope.source.Notify(e.key)
}

func (m *Mirror) fail(err error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stored, m.failure = nil, err
	m.stats.record(0, err)
	for _, e := range m.backlog {
		e.scope.source.Notify(e.key)
	}
	return err
}

// Difference is a file that is not as it should be. A content that does not exist is no file.
type Difference struct {
	Path           string
	Stored, Wanted persist.Content
	Key            persist.Key
}

// Diff returns how the storage differs from the cluster, whichever cluster it mirrors.
func (m *Mirror) Diff(ctx context.Context) ([]Difference, error) {
	if err := m.load(ctx); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sweep(func(*directory) bool { return true })
	var differences []Difference
	for _, path := range slices.Sorted(maps.Keys(m.backlog)) {
		if e := m.backlog[path]; !e.isSatisfiedBy(m.stored[path]) {
			differences = append(differences, Difference{Path: path, Stored: m.stored[path], Wanted: e.Content, Key: e.key})
		}
	}
	return differences, nil
}
