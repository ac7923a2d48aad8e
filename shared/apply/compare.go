package apply

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
)

// contains reports whether live has every field of desired, with the same value.
// Both are decoded JSON.
func contains(live, desired any) bool {
	switch desired := desired.(type) {
	case map[string]any:
		fields, ok := live.(map[string]any)
		if !ok {
			return false
		}
		for key, value := range desired {
			if !contains(fields[key], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := live.([]any)
		return containsItems(items, desired)
	default:
		return live == desired
	}
}

// containsItems wants the same items in the same order. Only among named items, such as
// containers and owners, may live have more: the server merges those lists, so an item that
// someone else added would outlast any number of applies.
func containsItems(live, desired []any) bool {
	if len(desired) > 0 && !slices.ContainsFunc(desired, func(item any) bool { return itemName(item) == "" }) {
		live = slices.DeleteFunc(slices.Clone(live), func(have any) bool {
			return isMerged(have) && !slices.ContainsFunc(desired, func(want any) bool { return itemName(want) == itemName(have) })
		})
	}
	return slices.EqualFunc(live, desired, contains)
}

// isMerged tells RBAC subjects, whose list is replaced whole, from the named items of merged lists.
func isMerged(item any) bool {
	fields, _ := item.(map[string]any)
	return fields["kind"] == nil || fields["uid"] != nil
}

func itemName(item any) string {
	fields, _ := item.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}

// dropNulls removes the nulls that Go structs leave for fields without omitempty.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, field any) bool { return field == nil })
		for _, field := range value {
			dropNulls(field)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

// digestFields identifies which fields an object sets. Values stay out of it, so that
// a reader of a Secret's metadata learns nothing about its data.
func digestFields(fields map[string]any) string {
	hash := sha256.New()
	writeFields(hash, fields)
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

func writeFields(w io.Writer, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fmt.Fprintf(w, "%q{", key)
			writeFields(w, value[key])
			fmt.Fprint(w, "}")
		}
	case []any:
		for _, item := range value {
			fmt.Fprintf(w, "%q[", itemName(item))
			writeFields(w, item)
			fmt.Fprint(w, "]")
		}
	}
}
