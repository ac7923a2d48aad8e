// Package memstore is the storage that keeps its files in memory and logs what it is given.
package memstore

import (
	"context"
	"maps"

	"github.com/go-logr/logr"

	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// Store implements [persist.Persister].
type Store struct {
	files    persist.Files
	logLevel int
}

// New returns an empty store that logs each change at the given verbosity.
func New(logLevel int) *Store { return &Store{files: persist.Files{}, logLevel: logLevel} }

// Load implements [persist.Persister].
func (s *Store) Load(context.Context) (persist.Files, error) { return maps.Clone(s.files), nil }

// Persist implements [persist.Persister].
func (s *Store) Persist(ctx context.Context, changes []persist.Change) error {
	log := logr.FromContextOrDiscard(ctx).V(s.logLevel)
	for _, change := range changes {
		if change.Content.Exists() {
			s.files[change.Path] = change.Content
			log.Info("Call to Persist", "path", change.Path)
		} else {
			delete(s.files, change.Path)
			log.Info("Call to Delete", "path", change.Path)
		}
	}
	return nil
}
