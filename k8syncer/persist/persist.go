// Package persist is the contract between k8syncer and a storage.
package persist

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unique"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Persister keeps files in a storage. It is used by one goroutine at a time.
type Persister interface {
	// Load returns what the storage holds now. The caller may change the result.
	Load(ctx context.Context) (Files, error)
	// Persist applies changes to the state last loaded, and returns nil only
	// once they are durable. After an error, Load must be called again.
	Persist(ctx context.Context, changes []Change) error
}

// ErrConflict says that another writer changed the storage since Load.
var ErrConflict = errors.New("another writer changed the storage")

// PartialError maps the paths that Persist could not change to the reasons.
// All other changes are durable.
type PartialError map[string]error

func (e PartialError) Error() string {
	first := slices.Min(slices.Collect(maps.Keys(e)))
	return fmt.Sprintf("%d files were not written, among them %s: %v", len(e), first, e[first])
}

// Content is the text of a file. It is interned, so the copy read from a
// storage and the copy made from the cluster share their memory and compare
// with ==. The zero value stands for no file.
type Content struct{ text unique.Handle[string] }

// NewContent copies data.
func NewContent(data []byte) Content { return Content{unique.Make(string(data))} }

// Exists reports whether there is a file at all.
func (c Content) Exists() bool { return c != Content{} }

func (c Content) String() string {
	if !c.Exists() {
		return ""
	}
	return c.text.Value()
}

// Files maps slash-separated paths below a storage's root to their content.
type Files map[string]Content

// Change writes a file or, if its content does not exist, removes it.
type Change struct {
	Path    string
	Content Content
	// Key is the object in the file, and zero for k8syncer's own marker.
	Key Key
}

// Key identifies an object.
type Key struct {
	schema.GroupVersionKind
	Namespace, Name string
}

// Type returns the kind as paths and messages spell it, such as deployment.v1.apps.
func (k Key) Type() string {
	return strings.TrimSuffix(strings.ToLower(k.Kind)+"."+k.Version+"."+k.Group, ".")
}

// String returns one line, such as "deployment.v1.apps shop/till".
func (k Key) String() string {
	name := k.Name
	if strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		name = strconv.Quote(name)
	}
	if k.Namespace != "" {
		name = k.Namespace + "/" + name
	}
	return k.Type() + " " + name
}

// MarkerName is the file that says which cluster a directory mirrors.
const MarkerName = ".k8syncer"

// MaxFileSize is the size above which Load takes a file for someone else's.
// It is over ten times the largest object that etcd accepts by default.
const MaxFileSize = 16 << 20

// Filter tells a Persister which files Load should return.
type Filter struct {
	// Dirs are clean relative paths, searched to any depth.
	Dirs []string
	// Suffixes are the endings of object files.
	Suffixes []string
}

// Enters reports whether wanted files may lie below dir.
func (f Filter) Enters(dir string) bool {
	return slices.ContainsFunc(f.Dirs, func(wanted string) bool { return Within(wanted, dir) || Within(dir, wanted) })
}

// Includes reports whether a file is wanted.
func (f Filter) Includes(file string) bool {
	named := path.Base(file) == MarkerName ||
		slices.ContainsFunc(f.Suffixes, func(suffix string) bool { return strings.HasSuffix(file, suffix) })
	return named && slices.ContainsFunc(f.Dirs, func(dir string) bool { return Within(dir, file) })
}

// Within reports whether name is dir or lies below it.
func Within(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}
