package layout_test

import (
	"net/url"
	"path"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"pgregory.net/rapid"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/internal/layout"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

func key(group, kind, namespace, name string) persist.Key {
	return persist.Key{GroupVersionKind: schema.GroupVersionKind{Group: group, Version: "v1", Kind: kind}, Namespace: namespace, Name: name}
}

// Mirrors outlive releases, so these must never change.
func TestPathsAreStable(t *testing.T) {
	g := NewWithT(t)
	standard, bare := layout.New(nil), layout.New(&config.Filesystem{NamespacePrefix: new(""), FileExtension: new("")})
	g.Expect(standard.Path(".", key("", "Namespace", "", "shop"))).To(Equal("namespace.v1_shop.yaml"))
	g.Expect(standard.Path("a/b", key("apps", "Deployment", "shop", "till"))).To(Equal("a/b/ns_shop/deployment.v1.apps_till.yaml"))
	g.Expect(standard.Path(".", key("x.test", "Role", "", "system:Ré ad"))).To(Equal("role.v1.x.test_system%3A%52%C3%A9 ad.yaml"))
	g.Expect(bare.Path(".", key("x.test", "Con", "aux", "end."))).To(Equal("%61ux/%63on.v1.x.test_end%2E"))
	g.Expect(standard.Path(".", key("", "ConfigMap", "", strings.Repeat("a", 237)))).To(HaveSuffix("aaaa.yaml"))
	g.Expect(standard.Path(".", key("", "ConfigMap", "", strings.Repeat("a", 238)))).To(And(HaveLen(255), MatchRegexp(`a%~[0-9a-f]{32}\.yaml$`)))
}

func TestEveryNameGetsASafeAndDistinctPath(t *testing.T) {
	l := layout.New(nil)
	names := rapid.OneOf(rapid.StringN(1, 300, -1), rapid.StringMatching(`x{240}[aA]{1,2}`), rapid.StringMatching(`[aA:%3./]{1,3}`))
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		a, b := names.Draw(t, "a"), names.Draw(t, "b")
		file := l.Path("dir", key("", "Role", "shop", a))
		g.Expect(path.Dir(file)).To(Equal("dir/ns_shop"))
		g.Expect(path.Base(file)).To(MatchRegexp(`^[ -~]{1,255}$`))
		g.Expect(path.Base(file)).NotTo(MatchRegexp(`[<>:"\\|?*]`))
		g.Expect(strings.EqualFold(file, l.Path("dir", key("", "Role", "shop", b)))).To(Equal(a == b))
		if !strings.Contains(file, "%~") {
			g.Expect(url.PathUnescape(file)).To(Equal("dir/ns_shop/role.v1_" + a + ".yaml"))
		}
		kind, namespace, ok := l.Hint("dir", file)
		g.Expect([]any{kind, namespace, ok}).To(Equal([]any{"role", "shop", true}))
	})
}
