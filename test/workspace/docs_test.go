package workspace_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	k8syncerconfig "github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/sandbox"
)

// page is a Markdown file of the manual.
type page struct{ path, text string }

func forEachPage(t *testing.T, test func(*testing.T, page)) {
	t.Helper()
	for _, pattern := range []string{"*.md", "*/CHANGELOG.md", "docs/*.md", "docs/*/*.md"} {
		paths, err := fs.Glob(os.DirFS(operatortest.Path()), pattern)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		for _, path := range paths {
			text, err := os.ReadFile(operatortest.Path(path))
			NewWithT(t).Expect(err).NotTo(HaveOccurred())
			t.Run(path, func(t *testing.T) { test(t, page{path, string(text)}) })
		}
	}
}

// find returns the last group of each match.
func (p page) find(pattern string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(p.text, -1) {
		found = append(found, match[len(match)-1])
	}
	return found
}

func (p page) anchors() []string {
	var anchors []string
	for _, heading := range p.find(`(?m)^#+ (.+)$`) {
		anchors = append(anchors, regexp.MustCompile(`[^\w-]`).ReplaceAllString(strings.ReplaceAll(strings.ToLower(heading), " ", "-"), ""))
	}
	return anchors
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	forEachPage(t, func(t *testing.T, p page) {
		g := NewWithT(t)
		for _, link := range p.find(`\]\(([^:)\s]+)\)`) {
			file, anchor, _ := strings.Cut(link, "#")
			target := operatortest.Path(p.path)
			if file != "" {
				target = filepath.Join(filepath.Dir(target), file)
			}
			g.Expect(target).To(BeAnExistingFile())
			if anchor != "" {
				text, _ := os.ReadFile(target)
				g.Expect(page{text: string(text)}.anchors()).To(ContainElement(anchor), link)
			}
		}
	})
}

func TestEveryMakeTargetExists(t *testing.T) {
	rules, err := sandbox.Run(t.Context(), "make", "--directory", operatortest.Path(), "--print-data-base", "help")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	forEachPage(t, func(t *testing.T, p page) {
		for _, target := range p.find("(?m)(?:^ *|`)make ([a-z][a-z0-9-]*)(?:[ `]|$)") {
			if !strings.Contains(rules, "\n"+target+":") {
				t.Errorf("there is no `make %s`", target)
			}
		}
	})
}

func TestEveryYAMLExampleIsAccepted(t *testing.T) {
	forEachPage(t, func(t *testing.T, p page) {
		g := NewWithT(t)
		for _, block := range p.find("(?ms)^ *```yaml\n(.*?)^ *```") {
			block = dedent(block)
			path := filepath.Join(t.TempDir(), "example.yaml")
			g.Expect(os.WriteFile(path, []byte(block), 0o600)).To(Succeed())
			var err error
			switch {
			case strings.HasPrefix(block, "# values.yaml"):
				_, err = chart{g, t, filepath.Base(filepath.Dir(p.path))}.template("--values", path)
			case strings.HasPrefix(block, "# config.yaml"):
				_, err = k8syncerconfig.Load(path)
			default:
				err = dryRun(t, block)
			}
			g.Expect(err).NotTo(HaveOccurred(), block)
		}
	})
}

// dedent removes the indentation that a block has in a list.
func dedent(block string) string {
	indent := block[:len(block)-len(strings.TrimLeft(block, " "))]
	return strings.ReplaceAll("\n"+block, "\n"+indent, "\n")[1:]
}
