package gitstore

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// tree is a directory of a commit. It never changes, so a failed push leaves no trace.
type tree struct {
	hash    plumbing.Hash
	entries []entry // In git's order.
}

// entry is a name in a tree. What the filter leaves out is known by its hash alone.
type entry struct {
	name    string
	mode    filemode.FileMode
	hash    plumbing.Hash
	content persist.Content
	subtree *tree
}

func (e entry) isFile() bool { return e.mode.IsRegular() || e.mode == filemode.Executable }

// compareEntries is git's order, in which a directory's name ends in a slash.
func compareEntries(a, b entry) int {
	if a.mode == filemode.Dir {
		a.name += "/"
	}
	if b.mode == filemode.Dir {
		b.name += "/"
	}
	return strings.Compare(a.name, b.name)
}

// find returns the position of the file or directory with this name, or -1.
func (t *tree) find(name string) int {
	for _, mode := range []filemode.FileMode{filemode.Regular, filemode.Dir} {
		if i, found := slices.BinarySearchFunc(t.entries, entry{name: name, mode: mode}, compareEntries); found {
			return i
		}
	}
	return -1
}

func (t *tree) lookup(name string) entry {
	if t != nil {
		if i := t.find(name); i >= 0 {
			return t.entries[i]
		}
	}
	return entry{}
}

func (t *tree) files() persist.Files {
	files := persist.Files{}
	var collect func(t *tree, prefix string)
	collect = func(t *tree, prefix string) {
		for _, e := range t.entries {
			if e.subtree != nil {
				collect(e.subtree, prefix+e.name+"/")
			} else if e.content.Exists() {
				files[prefix+e.name] = e.content
			}
		}
	}
	collect(t, "")
	return files
}

func (t *tree) encode() string {
	size := 0
	for _, e := range t.entries {
		size += len("100644 \x00") + len(e.name) + len(e.hash)
	}
	var data strings.Builder
	data.Grow(size)
	for _, e := range t.entries {
		var mode [8]byte
		data.Write(strconv.AppendUint(mode[:0], uint64(e.mode), 8))
		data.WriteByte(' ')
		data.WriteString(e.name)
		data.WriteByte(0)
		data.Write(e.hash[:])
	}
	return data.String()
}

// readTree reads the directory dir, taking what has not changed from its previous version.
func readTree(from objects, filter persist.Filter, dir string, hash plumbing.Hash, previous *tree) (*tree, error) {
	if previous != nil && previous.hash == hash {
		return previous, nil
	}
	encoded, err := from.get(hash)
	if err != nil {
		return nil, fmt.Errorf("reading directory %s: %w", dir, err)
	}
	var decoded object.Tree
	if err := decoded.Decode(encoded); err != nil {
		return nil, fmt.Errorf("reading directory %s: %w", dir, err)
	}
	t := &tree{hash: hash, entries: make([]entry, len(decoded.Entries))}
	for i, stored := range decoded.Entries {
		e := entry{name: stored.Name, mode: stored.Mode, hash: stored.Hash}
		name, before := path.Join(dir, e.name), previous.lookup(e.name)
		switch {
		case e.mode == filemode.Dir && filter.Enters(name):
			e.subtree, err = readTree(from, filter, name, e.hash, before.subtree)
		case !e.isFile() || !filter.Includes(name):
		case before.hash == e.hash && before.isFile():
			e.content = before.content
		default:
			if e.content, err = readBlob(from, e.hash); err != nil {
				err = fmt.Errorf("reading %s: %w", name, err)
			}
		}
		if err != nil {
			return nil, err
		}
		t.entries[i] = e
	}
	return t, nil
}

func readBlob(from objects, hash plumbing.Hash) (persist.Content, error) {
	encoded, err := from.get(hash)
	if err != nil || encoded.Size() > persist.MaxFileSize {
		return persist.Content{}, err
	}
	data, err := readAll(encoded)
	return persist.NewContent(data), err
}

func readAll(encoded plumbing.EncodedObject) ([]byte, error) {
	reader, err := encoded.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data := make([]byte, encoded.Size())
	_, err = io.ReadFull(reader, data)
	return data, err
}

// builder derives a new tree from an old one, and collects the objects that are new.
type builder struct {
	added   []newObject
	applied []*persist.Change
	refused persist.PartialError
}

var errInTheWay = errors.New("a file, directory or link of the repository is in the way")

// apply returns old with the changes, whose paths all begin with prefix, or old itself if they change nothing.
func (b *builder) apply(old *tree, prefix string, changes []*persist.Change) *tree {
	updates := map[string]entry{} // The zero entry removes a name.
	below := map[string][]*persist.Change{}
	for _, change := range changes {
		name, _, nested := strings.Cut(change.Path[len(prefix):], "/")
		switch before := old.lookup(name); {
		case nested && (before.name == "" || before.subtree != nil):
			below[name] = append(below[name], change)
		case nested || before.name != "" && !before.isFile():
			b.refused[change.Path] = errInTheWay
		case before.content != change.Content:
			updates[name] = b.file(name, change)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(below)) {
		before := old.lookup(name).subtree
		if before == nil {
			before = &tree{}
		}
		switch after := b.apply(before, prefix+name+"/", below[name]); {
		case after == before:
		case len(after.entries) == 0:
			updates[name] = entry{}
		default:
			updates[name] = entry{name: name, mode: filemode.Dir, hash: after.hash, subtree: after}
		}
	}
	if len(updates) == 0 {
		return old
	}
	t := old.with(updates)
	if len(t.entries) > 0 || prefix == "" {
		encoded := makeObject(plumbing.TreeObject, t.encode())
		encoded.previous = old
		t.hash = encoded.hash
		b.added = append(b.added, encoded)
	}
	return t
}

func (b *builder) file(name string, change *persist.Change) entry {
	b.applied = append(b.applied, change)
	if !change.Content.Exists() {
		return entry{}
	}
	blob := makeObject(plumbing.BlobObject, change.Content.String())
	b.added = append(b.added, blob)
	return entry{name: name, mode: filemode.Regular, hash: blob.hash, content: change.Content}
}

func (t *tree) with(updates map[string]entry) *tree {
	entries := append(make([]entry, 0, len(t.entries)+len(updates)), t.entries...)
	for name, update := range updates {
		if i := t.find(name); i >= 0 {
			entries[i] = update
		} else {
			entries = append(entries, update)
		}
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.name == "" })
	slices.SortFunc(entries, compareEntries)
	return &tree{entries: entries}
}
