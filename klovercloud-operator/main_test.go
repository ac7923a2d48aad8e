package main

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestGrantsAreParsedOrRefused(t *testing.T) {
	g := NewWithT(t)
	g.Expect(parseGrants([]string{"a=b", "a=c", "d=*"})).To(Equal(map[string][]string{"a": {"b", "c"}, "d": {"*"}}))
	for _, bad := range []string{"a", "a=", "*=b", "a=b,c"} {
		g.Expect(parseGrants([]string{bad})).Error().To(MatchError(ContainSubstring("--grant-namespace")), bad)
	}
}
