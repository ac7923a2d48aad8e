// Package transform decides what of an object is stored.
package transform

import (
	"maps"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/state"
)

// Transformer turns an object into the form that is stored. It leaves its
// argument as it is, though the result may share parts with it.
type Transformer interface {
	Transform(obj *unstructured.Unstructured) *unstructured.Unstructured
}

const (
	// Prefix begins k8syncer's own annotations and finalizers.
	Prefix = "k8syncer.quintet.dev/"
	// RedactedAnnotation marks the file of a Secret that was stored without its values.
	RedactedAnnotation = Prefix + "redacted"

	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
)

var keptMetadata = []string{"name", "generateName", "namespace", "generation", "uid", "labels", "ownerReferences"}

// Basic keeps what describes an object, and drops its status and the server's bookkeeping.
type Basic struct{ dropped [][]string }

// NewBasic returns a transformer that also drops the given dotted paths, in
// which * stands for every key of a map or item of a list.
func NewBasic(dropFields ...string) Basic {
	var b Basic
	for _, dotted := range dropFields {
		b.dropped = append(b.dropped, config.SplitPath(dotted))
	}
	return b
}

// Transform implements [Transformer].
func (b Basic) Transform(obj *unstructured.Unstructured) *unstructured.Unstructured {
	source, _ := obj.Object["metadata"].(map[string]any)
	metadata := make(map[string]any, len(keptMetadata))
	for _, key := range keptMetadata {
		if value, ok := source[key]; ok {
			metadata[key] = value
		}
	}
	if annotations, ok := source["annotations"].(map[string]any); ok {
		annotations = maps.Clone(annotations)
		maps.DeleteFunc(annotations, func(key string, _ any) bool {
			return key == lastApplied || strings.HasPrefix(key, Prefix) || strings.HasPrefix(key, state.AnnotationPrefix)
		})
		metadata["annotations"] = annotations
	}
	stored := maps.Clone(obj.Object)
	stored["metadata"] = metadata
	delete(stored, "status")

	if len(b.dropped) > 0 {
		stored = runtime.DeepCopyJSON(stored)
		for _, path := range b.dropped {
			drop(stored, path)
		}
	}
	for _, key := range []string{"annotations", "labels"} {
		if values, _, _ := unstructured.NestedFieldNoCopy(stored, "metadata", key); isEmptyMap(values) {
			unstructured.RemoveNestedField(stored, "metadata", key)
		}
	}
	return &unstructured.Unstructured{Object: stored}
}

func isEmptyMap(value any) bool {
	fields, ok := value.(map[string]any)
	return ok && len(fields) == 0
}

func drop(value any, path []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			switch {
			case path[0] != key && path[0] != config.Wildcard:
			case len(path) == 1:
				delete(value, key)
			default:
				drop(child, path[1:])
			}
		}
	case []any:
		for i, item := range value {
			if len(path) > 1 && (path[0] == config.Wildcard || path[0] == strconv.Itoa(i)) {
				drop(item, path[1:])
			}
		}
	}
}

// Redact replaces the values of a Secret, and those of its annotations, where
// deployment tools keep copies. The stand-in is not valid base64, so applying
// the file by mistake fails instead of emptying the Secret.
type Redact struct{}

// Transform implements [Transformer].
func (Redact) Transform(obj *unstructured.Unstructured) *unstructured.Unstructured {
	redacted := obj.DeepCopy()
	for _, path := range [][]string{{"data"}, {"stringData"}, {"metadata", "annotations"}} {
		field, _, _ := unstructured.NestedFieldNoCopy(redacted.Object, path...)
		values, _ := field.(map[string]any)
		for key := range values {
			values[key] = "<redacted>"
		}
	}
	annotations := map[string]string{RedactedAnnotation: "true"}
	maps.Copy(annotations, redacted.GetAnnotations())
	redacted.SetAnnotations(annotations)
	return redacted
}
