package platform

import (
	"cmp"
	"strings"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/shared/status"
)

// Secrets holds, by name, the data of the referenced Secrets that exist.
type Secrets map[string]map[string][]byte

// value returns the referenced bytes as they are. Field is the reference's path, for the message.
func (s Secrets) value(field string, ref *v1alpha1.SecretKeyRef, defaultKey string) (string, error) {
	data, found := s[ref.Name]
	if !found {
		return "", status.Wait(v1alpha1.ReasonSecretMissing, 0, "%s: create the Secret %s", field, ref.Name)
	}
	key := cmp.Or(ref.Key, defaultKey)
	value, found := data[key]
	if !found {
		return "", status.Wait(v1alpha1.ReasonSecretMissing, 0, "%s: the Secret %s has no key %s", field, ref.Name, key)
	}
	return string(value), nil
}

// credential returns the referenced value, or inline if there is no reference. It drops what an
// editor or echo adds to a file, which would otherwise become a part of the password.
func (s Secrets) credential(field, inline string, ref *v1alpha1.SecretKeyRef, defaultKey string) (string, error) {
	if ref == nil {
		return trimFile(inline), nil
	}
	value, err := s.value(field, ref, defaultKey)
	if value = trimFile(value); err == nil && value == "" {
		err = status.Wait(v1alpha1.ReasonSecretMissing, 0, "%s: the key %s of the Secret %s is empty", field, cmp.Or(ref.Key, defaultKey), ref.Name)
	}
	return value, err
}

func trimFile(text string) string {
	return strings.TrimRight(strings.TrimPrefix(text, "\ufeff"), "\r\n")
}
