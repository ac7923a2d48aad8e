package mirror_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"pgregory.net/rapid"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/internal/mirror"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

var kind = schema.GroupVersionKind{Version: "v1", Kind: "Thing"}

func key(name string) persist.Key { return persist.Key{GroupVersionKind: kind, Name: name} }

func path(name string) string { return "thing.v1_" + name + ".yaml" }

func file(name, uid string, value int) mirror.File {
	text := fmt.Appendf(nil, "apiVersion: v1\nkind: Thing\nmetadata:\n  name: %q\n  uid: %s\nvalue: %d\n", name, uid, value)
	return mirror.File{Content: persist.NewContent(text), UID: uid}
}

// storage applies the first changes of a batch, and then fails as told.
type storage struct {
	files   persist.Files
	batches int
	// during runs while a write is under way, and says how it ends.
	during func(changes []persist.Change) (applied int, err error)
}

func (s *storage) Load(context.Context) (persist.Files, error) { return maps.Clone(s.files), nil }

func (s *storage) Persist(_ context.Context, changes []persist.Change) (err error) {
	s.batches++
	applied := len(changes)
	if s.during != nil {
		applied, err = s.during(changes)
	}
	for _, change := range changes[:applied] {
		if s.files[change.Path] = change.Content; !change.Content.Exists() {
			delete(s.files, change.Path)
		}
	}
	return err
}

// start is a new process that has listed the objects, but not said yet that the list is complete.
func start(s *storage, definition config.Storage, cluster string, objects map[string]mirror.File) (*mirror.Mirror, *mirror.Scope) {
	m, resource := mirror.New(&definition, s), &config.Resource{Version: "v1", Kind: "Thing"}
	m.Declare(".", resource)
	scope := m.Open(".", mirror.Source{Resource: resource, Kind: kind, Shard: labels.Everything(), Notify: func(persist.Key) {}})
	scope.BeginList(cluster, "first")
	for name, f := range objects {
		scope.Put(key(name), f)
	}
	return m, scope
}

func sync(s *storage, definition config.Storage, cluster string, objects map[string]mirror.File) error {
	m, scope := start(s, definition, cluster, objects)
	scope.EndList()
	return m.Flush(context.Background())
}

func TestConvergesWhateverHappensAndNeverClaimsWhatIsNotStored(t *testing.T) {
	names := rapid.SampledFrom([]string{"a", "b", "c", "d"})
	notes := persist.NewContent([]byte("not an object"))
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		s, objects := &storage{files: persist.Files{path("notes"): notes}}, map[string]mirror.File{}
		m, scope := start(s, config.Storage{}, "one", objects)
		scope.EndList()
		g.Expect(m.Flush(t.Context())).To(Succeed())
		edit := func(t *rapid.T) {
			name := names.Draw(t, "name")
			objects[name] = file(name, "u", rapid.IntRange(0, 2).Draw(t, "value"))
			scope.Put(key(name), objects[name])
		}
		t.Repeat(map[string]func(*rapid.T){
			"edit": edit,
			"delete": func(t *rapid.T) {
				name := names.Draw(t, "name")
				delete(objects, name)
				scope.Put(key(name), mirror.File{})
			},
			"delete while down": func(t *rapid.T) {
				delete(objects, names.Draw(t, "name"))
				m, scope = start(s, config.Storage{}, "one", objects)
				scope.EndList()
			},
			"flush": func(t *rapid.T) {
				s.during = func(changes []persist.Change) (int, error) {
					s.during = nil
					if rapid.Bool().Draw(t, "edit meanwhile") {
						edit(t)
					}
					switch rapid.IntRange(0, 3).Draw(t, "outcome") {
					case 0:
						return rapid.IntRange(0, len(changes)).Draw(t, "applied"), errors.New("lost the connection")
					case 1:
						return 0, persist.ErrConflict
					case 2:
						return len(changes) - 1, persist.PartialError{changes[len(changes)-1].Path: errors.New("disk full")}
					default:
						return len(changes), nil
					}
				}
				_ = m.Flush(t.Context())
				s.during = nil
			},
			"": func(*rapid.T) {
				for name, f := range objects {
					if pending, _ := scope.Progress(key(name)); !pending {
						g.Expect(s.files[path(name)]).To(Equal(f.Content))
					}
				}
			},
		})
		g.Expect(m.Flush(t.Context())).To(Succeed())
		want := persist.Files{path("notes"): notes, persist.MarkerName: s.files[persist.MarkerName]}
		for name, f := range objects {
			want[path(name)] = f.Content
		}
		g.Expect(s.files).To(Equal(want))
		g.Expect(m.Backlog()).To(BeZero())
	})
}

func TestNothingIsPrunedFromAnIncompleteListOrForAnUnknownCluster(t *testing.T) {
	g, s := NewWithT(t), &storage{files: persist.Files{}}
	a := map[string]mirror.File{"a": file("a", "1", 0)}
	g.Expect(sync(s, config.Storage{}, "one", map[string]mirror.File{"a": a["a"], "b": file("b", "2", 0)})).To(Succeed())

	m, scope := start(s, config.Storage{}, "one", a)
	g.Expect(m.Flush(t.Context())).To(Succeed())
	scope.Interrupt()
	g.Expect(m.Flush(t.Context())).To(Succeed())
	g.Expect(sync(s, config.Storage{}, "", a)).To(Succeed())
	g.Expect(s.batches).To(Equal(1))

	g.Expect(sync(s, config.Storage{}, "one", a)).To(Succeed())
	g.Expect(s.files).NotTo(HaveKey(path("b")))
}

func TestAnotherClustersMirrorIsLeftAloneUntilItIsTakenOver(t *testing.T) {
	for _, owner := range []string{"old", "unknown"} {
		g, s := NewWithT(t), &storage{files: persist.Files{}}
		g.Expect(sync(s, config.Storage{}, "old", map[string]mirror.File{"a": file("a", "1", 0), "b": file("b", "2", 0)})).To(Succeed())
		if owner == "unknown" {
			delete(s.files, persist.MarkerName)
		}
		fresh := map[string]mirror.File{"a": file("a", "3", 0)}
		for _, objects := range []map[string]mirror.File{nil, fresh} {
			g.Expect(sync(s, config.Storage{}, "new", objects)).To(MatchError(ContainSubstring("set takeOverFrom: " + owner)))
			g.Expect(sync(s, config.Storage{}, "", objects)).NotTo(Succeed())
			g.Expect(sync(s, config.Storage{TakeOverFrom: "a-third"}, "new", objects)).NotTo(Succeed())
		}
		g.Expect(s.batches).To(Equal(1))

		g.Expect(sync(s, config.Storage{TakeOverFrom: owner}, "new", fresh)).To(Succeed())
		g.Expect(s.files).To(And(HaveLen(2), HaveKeyWithValue(path("a"), fresh["a"].Content)))
		// The setting that stays behind does not open the mirror to the next empty cluster.
		g.Expect(sync(s, config.Storage{TakeOverFrom: owner}, "newer", nil)).NotTo(Succeed())
	}
}

func TestTheFilesOfADefinitionOutliveItsReinstallationUntilTheyAreRestored(t *testing.T) {
	g, s := NewWithT(t), &storage{files: persist.Files{}}
	m, scope := start(s, config.Storage{}, "one", map[string]mirror.File{"a": file("a", "1", 0), "b": file("b", "2", 0)})
	g.Expect(m.Flush(t.Context())).To(Succeed())
	list := func(names ...string) persist.Files {
		scope.BeginList("one", "second")
		for _, name := range names {
			scope.Put(key(name), file(name, "new", 0))
		}
		scope.EndList()
		g.Expect(m.Flush(t.Context())).To(Succeed())
		return s.files
	}
	g.Expect(list()).To(HaveLen(3))
	m, scope = start(s, config.Storage{}, "one", nil)
	g.Expect(list("a")).To(HaveKey(path("b")))

	list("a", "b")
	m, scope = start(s, config.Storage{}, "one", nil)
	g.Expect(list("a")).NotTo(HaveKey(path("b")))
}

func TestAFileUnderItsUnescapedNameGoesOnlyOnceTheNewOneIsStored(t *testing.T) {
	g, f := NewWithT(t), file("a:b", "1", 0)
	s := &storage{files: persist.Files{path("a:b"): f.Content}}
	s.during = func(changes []persist.Change) (int, error) {
		g.Expect(changes).NotTo(ContainElement(HaveField("Path", path("a:b"))))
		return len(changes) - 1, persist.PartialError{path("a%3Ab"): errors.New("disk full")}
	}
	g.Expect(sync(s, config.Storage{}, "one", map[string]mirror.File{"a:b": f})).NotTo(Succeed())
	s.during = nil
	g.Expect(sync(s, config.Storage{}, "one", map[string]mirror.File{"a:b": f})).To(Succeed())
	g.Expect(s.files).To(And(HaveLen(2), HaveKey(path("a%3Ab"))))
}
