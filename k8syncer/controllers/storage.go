package controllers

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/internal/dirstore"
	"github.com/quintet-operators/quintet/k8syncer/internal/gitstore"
	"github.com/quintet-operators/quintet/k8syncer/internal/layout"
	"github.com/quintet-operators/quintet/k8syncer/internal/manifest"
	"github.com/quintet-operators/quintet/k8syncer/internal/memstore"
	"github.com/quintet-operators/quintet/k8syncer/internal/mirror"
	"github.com/quintet-operators/quintet/k8syncer/internal/sealed"
	"github.com/quintet-operators/quintet/k8syncer/persist"
	"github.com/quintet-operators/quintet/k8syncer/transform"
)

// Storage is a storage definition at work. It is a runnable of the manager, and
// is shared by all the syncs that refer to it, so that their changes share commits.
type Storage struct {
	*mirror.Mirror
	Definition *config.Storage
	sealer     *sealed.Sealer
}

// NewStorage returns a storage that keeps its files with persister.
func NewStorage(definition *config.Storage, persister persist.Persister) (*Storage, error) {
	s := &Storage{Mirror: mirror.New(definition, persister), Definition: definition}
	if len(definition.Secrets.AgeRecipients) == 0 {
		return s, nil
	}
	var err error
	s.sealer, err = sealed.NewSealer(definition.Secrets.AgeRecipients)
	return s, err
}

// OpenStorages returns the storages that cfg's syncs refer to, by name. It contacts none of them.
func OpenStorages(cfg *config.Config) (map[string]*Storage, error) {
	storages := map[string]*Storage{}
	for i := range cfg.StorageDefinitions {
		definition := &cfg.StorageDefinitions[i]
		dirs := cfg.DirsOf(definition.Name)
		if len(dirs) == 0 {
			continue
		}
		filter := persist.Filter{Dirs: dirs, Suffixes: []string{layout.New(definition.Filesystem).Suffix}}
		persister, err := newPersister(definition, filter)
		if err == nil {
			storages[definition.Name], err = NewStorage(definition, persister)
		}
		if err != nil {
			return nil, fmt.Errorf("storage %s: %w", definition.Name, err)
		}
	}
	return storages, nil
}

func newPersister(definition *config.Storage, filter persist.Filter) (persist.Persister, error) {
	switch {
	case definition.Type == config.StorageGit:
		return gitstore.New(definition.Git, definition.SpoolPath(), filter)
	case definition.DiskPath() != "":
		return dirstore.New(definition.DiskPath(), filter), nil
	case definition.Mock.LogPersisterCallsOnInfoLevel:
		return memstore.New(0), nil
	default:
		return memstore.New(1), nil
	}
}

// StorageConfiguration is one destination of a sync.
type StorageConfiguration struct {
	config.StorageRef
	Storage     *Storage
	Transformer transform.Transformer
}

var secretKind = schema.GroupKind{Kind: "Secret"}

// redactsSecrets reports whether the storage holds only the keys of Secrets.
func (s *Storage) redactsSecrets() bool { return s.sealer == nil && !s.Definition.Secrets.Plaintext }

// render returns the file for an object. dropped is whatever else shapes it.
func (s *StorageConfiguration) render(obj *unstructured.Unstructured, dropped []string) (mirror.File, error) {
	file := mirror.File{UID: string(obj.GetUID())}
	stored := s.Transformer.Transform(obj)
	var data []byte
	var err error
	switch isSecret := obj.GroupVersionKind().GroupKind() == secretKind; {
	case isSecret && s.Storage.sealer != nil:
		// A hash of the values would let a reader test guesses. The API server's
		// version tells just as well whether they changed, and gives nothing away.
		file.Revision = s.Storage.sealer.Revision(append([]string{file.UID, obj.GetResourceVersion()}, dropped...)...)
		data, err = s.Storage.sealer.Seal(stored, file.Revision)
	case isSecret && s.Storage.redactsSecrets():
		data, err = manifest.Encode(transform.Redact{}.Transform(stored))
	default:
		data, err = manifest.Encode(stored)
	}
	if err == nil && len(data) > persist.MaxFileSize {
		err = fmt.Errorf("its file would be larger than %d MiB", persist.MaxFileSize>>20)
	}
	file.Content = persist.NewContent(data)
	return file, err
}
