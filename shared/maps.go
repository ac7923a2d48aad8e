package shared

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
)

// EqualMaps reports whether a and b hold the same entries. Nil equals empty.
func EqualMaps(a, b map[string]string) bool {
	return maps.Equal(a, b)
}

// CopyWithoutLastAppliedConfiguration copies annotations, less kubectl's record of the last apply.
// That record describes one object only, and for a Secret it holds the values.
func CopyWithoutLastAppliedConfiguration(annotations map[string]string) map[string]string {
	kept := maps.Clone(annotations)
	delete(kept, corev1.LastAppliedConfigAnnotation)
	return kept
}
