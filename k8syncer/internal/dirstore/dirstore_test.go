package dirstore_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/k8syncer/internal/dirstore"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

var (
	all  = persist.Filter{Dirs: []string{"."}, Suffixes: []string{".yaml"}}
	text = persist.NewContent([]byte("text"))
)

func TestAnEmptiedDirectoryAndTheLeftoversOfACrashAreRemoved(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	store := dirstore.New(dir, all)
	g.Expect(store.Persist(t.Context(), []persist.Change{{Path: "ns/a.yaml", Content: text}})).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(dir, "ns", ".k8syncer-tmp-1"), []byte("te"), 0o644)).To(Succeed())

	g.Expect(store.Load(t.Context())).To(Equal(persist.Files{"ns/a.yaml": text}))
	g.Expect(store.Persist(t.Context(), []persist.Change{{Path: "ns/a.yaml"}})).To(Succeed())
	g.Expect(os.ReadDir(dir)).To(BeEmpty())
}

func TestLinksAreNeitherFollowedNorReplacedAndStopNoOtherFile(t *testing.T) {
	g, dir, outside := NewWithT(t), t.TempDir(), t.TempDir()
	g.Expect(os.Symlink(outside, filepath.Join(dir, "ns"))).To(Succeed())
	g.Expect(os.Symlink("good.yaml", filepath.Join(dir, "link.yaml"))).To(Succeed())
	store := dirstore.New(dir, all)

	err := store.Persist(t.Context(), []persist.Change{{Path: "ns/a.yaml", Content: text}, {Path: "link.yaml"}, {Path: "good.yaml", Content: text}})
	g.Expect(err).To(And(HaveLen(2), HaveKey("ns/a.yaml"), HaveKey("link.yaml")))
	g.Expect(os.ReadDir(outside)).To(BeEmpty())
	g.Expect(store.Load(t.Context())).To(Equal(persist.Files{"good.yaml": text}))
}

func TestAMissingDirectoryIsNotTakenForAnEmptyOne(t *testing.T) {
	_, err := dirstore.New(filepath.Join(t.TempDir(), "unmounted"), all).Load(t.Context())
	NewWithT(t).Expect(err).To(MatchError(os.ErrNotExist))
}
