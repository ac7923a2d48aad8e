package apply

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"
)

func objects(depth int) *rapid.Generator[map[string]any] {
	values := []*rapid.Generator[any]{rapid.StringMatching(`[ab]?`).AsAny(), rapid.Int64Range(0, 2).AsAny()}
	if depth > 0 {
		inner := objects(depth - 1).AsAny()
		values = append(values, inner, rapid.SliceOfN(inner, 1, 3).AsAny())
	}
	return rapid.MapOfN(rapid.SampledFrom([]string{"name", "a", "b", "c"}), rapid.OneOf(values...), 1, 3)
}

// someObjectIn picks root, or an object at any depth below it.
func someObjectIn(t *rapid.T, root map[string]any) map[string]any {
	switch inner := root[rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "key")].(type) {
	case map[string]any:
		return someObjectIn(t, inner)
	case []any:
		return someObjectIn(t, rapid.SampledFrom(inner).Draw(t, "item").(map[string]any))
	default:
		return root
	}
}

func TestAFieldAtAnyDepthIsADefaultWhenLiveAndAChangeWhenDesired(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lean := objects(3).Draw(t, "object")
		full := runtime.DeepCopyJSON(lean)
		someObjectIn(t, full)["extra"] = "value"

		if !contains(full, lean) {
			t.Error("a field that the server added counts as a difference")
		}
		if contains(lean, full) {
			t.Error("a field that the live object lacks goes unnoticed")
		}
		if digestFields(lean) == digestFields(full) {
			t.Error("a field that is no longer desired goes unnoticed")
		}
	})
}
