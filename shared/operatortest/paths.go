// Package operatortest runs operators against a real API server in tests, and checks the rules
// that all of them keep.
package operatortest

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

var root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return dir
		}
	}
	panic("tests must run inside the Quintet checkout")
})

// Path returns the absolute path of a file in the checkout.
func Path(elements ...string) string {
	return filepath.Join(root(), filepath.Join(elements...))
}

// Tool returns the path of a program or manifest that make puts in bin/tools.
func Tool(elements ...string) string {
	return Path("bin", "tools", filepath.Join(elements...))
}

// CRDs returns the directory of an operator's generated CRDs.
func CRDs(operator string) string {
	return Path("deploy", "charts", operator, "generated", "crds")
}

// ReferenceData returns the path of a file in ../shared/data, beside the checkout.
// That data is other projects' work, so the test is skipped where it is absent.
func ReferenceData(t testing.TB, elements ...string) string {
	t.Helper()
	path := Path("..", "shared", "data", filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("reference data is absent: %v", err)
	}
	return path
}
