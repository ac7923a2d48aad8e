package manifest_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/k8syncer/internal/manifest"
)

var awkward = rapid.SampledFrom([]string{
	"<<", "<<:", "=", "~", "null", "yes", "N", "0755", "0o7", "0b1", "-0b1", "0x_", "1e3", "1_000", "1:30", ".inf", ".NaN", "2024-01-02", "2001-12-14 21:59:43.10 -5",
	"---", "...", "- ", "? ", ": ", " #", "!!binary", "&a", "*a", "|", ">", "'", `"`, `\`, "%", "@", "{", "[",
	" ", "\t", "\n", "\r", "\x00", "\x7f", "\u0085", "\u00a0", "\u2028", "\u2029", "\ufeff", "\uffff", "🙂", strings.Repeat("word ", 30),
})

var texts = rapid.Map(rapid.SliceOfN(rapid.OneOf(awkward, awkward, rapid.String()), 0, 4), func(parts []string) string { return strings.Join(parts, "") })

func values(depth int) *rapid.Generator[any] {
	// The API server sends a whole number as an integer.
	floats := rapid.Float64().Filter(func(f float64) bool { return f != math.Trunc(f) || math.Abs(f) > 1e21 })
	choices := []*rapid.Generator[any]{texts.AsAny(), texts.AsAny(), rapid.Int64().AsAny(), floats.AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		inner := values(depth - 1)
		choices = append(choices, rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(texts, inner, 0, 4).AsAny())
	}
	return rapid.OneOf(choices...)
}

func object(spec any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "x.test/v1", "kind": "Widget", "metadata": map[string]any{"name": "a"}, "spec": spec}}
}

func TestAnyObjectReadsBackExactly(t *testing.T) {
	specs := rapid.MapOfN(texts, values(3), 1, 20)
	rapid.Check(t, func(t *rapid.T) {
		obj := object(specs.Draw(t, "spec"))
		data, err := manifest.Encode(obj)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		NewWithT(t).Expect(manifest.Decode(string(data))).To(Equal(obj), "%s", data)
	})
}

func TestAMergeKeyIsQuoted(t *testing.T) {
	data, err := manifest.Encode(object(map[string]any{"<<": map[string]any{"a": "<<: b"}}))
	NewWithT(t).Expect(string(data), err).To(HaveSuffix("spec:\n  \"<<\":\n    a: '<<: b'\n"))
}

func TestKeysThatHaveNoConsistentNaturalOrderAlwaysGiveTheSameBytes(t *testing.T) {
	spec := map[string]any{}
	for i := range 200 {
		spec[fmt.Sprintf("%x", i*7)] = "v"
	}
	first, err := manifest.Encode(object(spec))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for range 20 {
		NewWithT(t).Expect(manifest.Encode(object(spec))).To(Equal(first))
	}
}

func TestKeysAreInKubectlsOrder(t *testing.T) {
	keys := rapid.StringMatching(`[aB_.]{0,2}[0129]{0,3}[aB_.]{0,1}`)
	rapid.Check(t, func(t *rapid.T) {
		obj := object(map[string]any{"k" + keys.Draw(t, "a"): "v", "k" + keys.Draw(t, "b"): "v"})
		want, err := yaml.Marshal(obj.Object)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		got, err := manifest.Encode(obj)
		NewWithT(t).Expect(string(got), err).To(Equal(string(want)))
	})
}
