// Package manifest writes objects as YAML and reads them back.
package manifest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	yamlv2 "go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/k8syncer/persist"
)

const mergeKey = "<<"

// Encode returns the YAML that kubectl would print, except that the same
// object always gives the same bytes and every key reads back.
func Encode(obj *unstructured.Unstructured) ([]byte, error) {
	data, err := yamlv2.Marshal(ordered(obj.Object, mergeKey))
	if err != nil || !bytes.Contains(data, []byte(mergeKey+":")) {
		return data, err
	}
	// The library cannot be told to quote "<<", which unquoted is a merge. The
	// stand-in holds the document's own hash, so the document cannot hold it.
	standIn := fmt.Sprintf("k%x", sha256.Sum256(data))
	data, err = yamlv2.Marshal(ordered(obj.Object, standIn))
	return bytes.ReplaceAll(data, []byte(standIn), []byte(`"`+mergeKey+`"`)), err
}

// Decode reads one object.
func Decode(data string) (*unstructured.Unstructured, error) {
	asJSON, err := yaml.YAMLToJSON([]byte(data))
	if err != nil {
		return nil, err
	}
	obj := &unstructured.Unstructured{}
	if json.Unmarshal(asJSON, &obj.Object) != nil || obj.GetAPIVersion() == "" || obj.GetKind() == "" || obj.GetName() == "" {
		return nil, ErrNotAnObject
	}
	return obj, nil
}

// ErrNotAnObject says that a file is YAML of some other kind.
var ErrNotAnObject = errors.New("not a Kubernetes object")

// KeyOf returns the key of an object.
func KeyOf(obj *unstructured.Unstructured) persist.Key {
	return persist.Key{GroupVersionKind: obj.GroupVersionKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

// SortedKeys returns the keys of a map in the order that Encode writes them.
func SortedKeys(fields map[string]any) []string {
	// The natural order has cycles (2 < 10 < 1a < 2), so its result depends on
	// the order it starts from. Left to a map, that would differ between runs.
	keys := slices.Sorted(maps.Keys(fields))
	slices.SortStableFunc(keys, compareNaturally)
	return keys
}

func ordered(value any, mergeKeyAs string) any {
	switch value := value.(type) {
	case map[string]any:
		items := make(yamlv2.MapSlice, len(value))
		for i, key := range SortedKeys(value) {
			items[i] = yamlv2.MapItem{Key: key, Value: ordered(value[key], mergeKeyAs)}
			if key == mergeKey {
				items[i].Key = mergeKeyAs
			}
		}
		return items
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = ordered(item, mergeKeyAs)
		}
		return items
	default:
		return value
	}
}

// compareNaturally is kubectl's order of keys: numbers count by value, and
// letters come after everything else.
func compareNaturally(a, b string) int {
	x, y := []rune(a), []rune(b)
	i := 0
	for i < len(x) && i < len(y) && x[i] == y[i] {
		i++
	}
	switch {
	case i == len(x) || i == len(y):
		return cmp.Compare(len(x), len(y))
	case unicode.IsLetter(x[i]) && unicode.IsLetter(y[i]):
		return cmp.Compare(x[i], y[i])
	case unicode.IsLetter(x[i]):
		return 1
	case unicode.IsLetter(y[i]):
		return -1
	}
	m, n := digitsAround(x, i), digitsAround(y, i)
	mValue, nValue := strings.TrimLeft(m, "0"), strings.TrimLeft(n, "0")
	return cmp.Or(cmp.Compare(len(mValue), len(nValue)), cmp.Compare(mValue, nValue), cmp.Compare(len(m), len(n)), cmp.Compare(x[i], y[i]))
}

// digitsAround returns the digits just before position i and from it on.
func digitsAround(text []rune, i int) string {
	start, end := i, i
	for start > 0 && unicode.IsDigit(text[start-1]) {
		start--
	}
	for end < len(text) && unicode.IsDigit(text[end]) {
		end++
	}
	return string(text[start:end])
}
