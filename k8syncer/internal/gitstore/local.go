package gitstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/quintet-operators/quintet/k8syncer/persist"
)

const (
	// unpackLimit is the number of objects from which git, too, keeps a push as a pack.
	unpackLimit = 100
	// abandonedAfter is the age at which a lock, normally held for milliseconds, is a dead process's.
	abandonedAfter = time.Minute
)

// localRemote is a repository on disk. It is read and written directly,
// because go-git's file transport needs the git program. Hooks do not run.
type localRemote struct{ path string }

type localRepository struct {
	*filesystem.Storage
	dir  string
	bare bool
}

func (r localRepository) get(hash plumbing.Hash) (plumbing.EncodedObject, error) {
	return r.EncodedObject(plumbing.AnyObject, hash)
}

func (r localRepository) close() { _ = r.Close() }

func (l localRemote) open() (localRepository, error) {
	for _, dir := range []string{filepath.Join(l.path, ".git"), l.path} {
		if _, err := os.Stat(filepath.Join(dir, "HEAD")); err == nil {
			options := filesystem.Options{KeepDescriptors: true}
			storage := filesystem.NewStorageWithOptions(osfs.New(dir), cache.NewObjectLRU(4*cache.MiByte), options)
			return localRepository{Storage: storage, dir: dir, bare: dir == l.path}, nil
		}
	}
	return localRepository{}, fmt.Errorf("%s is not a git repository", l.path)
}

func (l localRemote) refs(context.Context) (map[string]plumbing.Hash, error) {
	repo, err := l.open()
	if err != nil {
		return nil, err
	}
	defer repo.close()
	all, err := repo.IterReferences()
	if err != nil {
		return nil, err
	}
	refs := map[string]plumbing.Hash{}
	return refs, all.ForEach(func(ref *plumbing.Reference) error {
		refs[ref.Name().String()] = ref.Hash()
		if ref.Name().IsTag() {
			if tag, err := object.GetTag(repo, ref.Hash()); err == nil {
				refs[ref.Name().String()] = tag.Target
			}
		}
		return nil
	})
}

func (l localRemote) fetch(context.Context, fetchRequest) (objects, error) { return l.open() }

func (l localRemote) push(_ context.Context, branch plumbing.ReferenceName, from, to plumbing.Hash, added []newObject) error {
	repo, err := l.open()
	if err != nil {
		return err
	}
	defer repo.close()
	if head, err := repo.Reference(plumbing.HEAD); err == nil && !repo.bare && head.Target() == branch {
		return fmt.Errorf("branch %s is checked out in %s; use a bare repository", branch.Short(), l.path)
	}
	if err := repo.add(added); err != nil {
		return err
	}
	return repo.move(branch, from, to)
}

func (r localRepository) add(added []newObject) error {
	if len(added) >= unpackLimit {
		pack, err := r.PackfileWriter()
		if err != nil {
			return err
		}
		return errors.Join(writePack(pack, added, false), pack.Close())
	}
	for _, o := range added {
		encoded := &plumbing.MemoryObject{}
		encoded.SetType(o.kind)
		_, _ = encoded.Write([]byte(o.data)) // Writes to memory.
		if _, err := r.SetEncodedObject(encoded); err != nil {
			return err
		}
	}
	return nil
}

// move takes git's own lock file, which go-git does not, so that it is safe beside git.
func (r localRepository) move(branch plumbing.ReferenceName, from, to plumbing.Hash) error {
	name := filepath.Join(r.dir, branch.String())
	lockName := name + ".lock"
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if info, err := os.Stat(lockName); err == nil && time.Since(info.ModTime()) > abandonedAfter {
		_ = os.Remove(lockName) // Taking the lock reports it if this fails.
	}
	lock, err := os.OpenFile(lockName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(lock, to)
	if err = errors.Join(err, lock.Sync(), lock.Close(), r.expect(branch, from)); err != nil {
		return errors.Join(err, os.Remove(lockName))
	}
	return os.Rename(lockName, name)
}

func (r localRepository) expect(branch plumbing.ReferenceName, commit plumbing.Hash) error {
	var current plumbing.Hash
	if ref, err := r.Reference(branch); err == nil {
		current = ref.Hash()
	} else if !errors.Is(err, plumbing.ErrReferenceNotFound) {
		return err
	}
	if current != commit {
		return persist.ErrConflict
	}
	return nil
}
