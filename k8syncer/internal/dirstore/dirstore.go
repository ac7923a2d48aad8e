// Package dirstore keeps files in a directory. A file is always whole, old or
// new, whenever the process dies or the disk fills up.
package dirstore

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/quintet-operators/quintet/k8syncer/persist"
)

const (
	tempPrefix = ".k8syncer-tmp-"
	// parallelWrites lets the file system commit many fsyncs together.
	parallelWrites = 16
	// coarsestClock is the worst resolution of modification times among file systems in use.
	coarsestClock = 2 * time.Second
)

// Store implements [persist.Persister]. It follows no link out of its directory.
type Store struct {
	dir    string
	filter persist.Filter

	known     map[string]file
	leftovers []string
}

// file spares reading again what has not changed.
type file struct {
	modified time.Time
	content  persist.Content
}

// New returns a store on an existing directory. A missing one is an error at
// every use, since it usually means that a volume is not mounted.
func New(dir string, filter persist.Filter) *Store { return &Store{dir: dir, filter: filter} }

// Load implements [persist.Persister].
func (s *Store) Load(ctx context.Context) (persist.Files, error) {
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	files, known := persist.Files{}, map[string]file{}
	s.leftovers = nil
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "lost+found" || !s.filter.Enters(name)):
			return fs.SkipDir
		case strings.HasPrefix(entry.Name(), tempPrefix):
			s.leftovers = append(s.leftovers, name)
		case entry.Type().IsRegular() && s.filter.Includes(name):
			var f file
			if f, err = s.read(root, name, entry); f.content.Exists() {
				files[name], known[name] = f.content, f
			}
		}
		if errors.Is(err, fs.ErrNotExist) { // Removed during the walk.
			return nil
		}
		return errors.Join(err, ctx.Err())
	})
	if err != nil {
		return nil, err
	}
	s.known = known
	return files, nil
}

func (s *Store) read(root *os.Root, name string, entry fs.DirEntry) (file, error) {
	info, err := entry.Info()
	if err != nil || info.Size() > persist.MaxFileSize {
		return file{}, err
	}
	if f := s.known[name]; f.modified.Equal(info.ModTime()) && int64(len(f.content.String())) == info.Size() {
		return f, nil
	}
	var f file
	// A file this fresh could change again without its time changing.
	if time.Since(info.ModTime()) > coarsestClock {
		f.modified = info.ModTime()
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return file{}, err
	}
	f.content = persist.NewContent(data)
	return f, nil
}

// Persist implements [persist.Persister].
func (s *Store) Persist(ctx context.Context, changes []persist.Change) error {
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range s.leftovers {
		_ = root.Remove(name) // The next Load finds it again.
	}
	s.leftovers = nil

	var (
		writers errgroup.Group
		mu      sync.Mutex
		failed  = persist.PartialError{}
		dirs    = map[string]bool{}
	)
	writers.SetLimit(parallelWrites)
	for _, change := range changes {
		dirs[path.Dir(change.Path)] = true
		writers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := apply(root, change); err != nil {
				mu.Lock()
				defer mu.Unlock()
				failed[change.Path] = err
			}
			return nil
		})
	}
	if err := errors.Join(writers.Wait(), settle(root, dirs)); err != nil {
		return err
	}
	if len(failed) > 0 {
		return failed
	}
	return nil
}

func apply(root *os.Root, change persist.Change) error {
	if info, err := root.Lstat(change.Path); err == nil && !info.Mode().IsRegular() {
		return errors.New("a directory or link is in the way")
	}
	if !change.Content.Exists() {
		if err := root.Remove(change.Path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	dir := path.Dir(change.Path)
	if err := root.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// Not a random name, which would make the text of each failure a new one.
	temp := path.Join(dir, fmt.Sprintf("%s%x", tempPrefix, sha256.Sum256([]byte(change.Path))))
	f, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644)
	if err != nil {
		return err
	}
	_, err = f.WriteString(change.Content.String())
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = root.Rename(temp, change.Path)
	}
	if err != nil {
		_ = root.Remove(temp) // The next Load finds it again.
	}
	return err
}

// settle removes the directories that became empty, and makes the entries of
// the others, and of their parents, durable.
func settle(root *os.Root, dirs map[string]bool) error {
	toSync := map[string]bool{".": true}
	for dir := range dirs {
		if info, err := root.Lstat(dir); err == nil && info.IsDir() && dir != "." {
			_ = root.Remove(dir) // Fails unless it is empty.
		}
		for ; dir != "."; dir = path.Dir(dir) {
			toSync[dir] = true
		}
	}
	for dir := range toSync {
		f, err := root.Open(dir)
		if err != nil {
			continue // Gone, or never made, which the writes into it have reported.
		}
		if err := errors.Join(f.Sync(), f.Close()); err != nil {
			return err
		}
	}
	return nil
}
