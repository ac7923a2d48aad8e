// Package sealed encrypts Secrets to age recipients in the format of SOPS.
//
// It uses only the tree, the cipher and the age keys of the SOPS library.
// Nothing here reaches its key services, so no cloud client is ever created.
package sealed

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"filippo.io/age"
	"github.com/getsops/sops/v3"
	"github.com/getsops/sops/v3/aes"
	sopsage "github.com/getsops/sops/v3/age"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quintet-operators/quintet/k8syncer/internal/manifest"
)

const (
	// Annotations are included because deployment tools copy a Secret's values,
	// or hashes of them, there.
	encryptedFields = "^(data|stringData|annotations)$"
	metadataField   = "sops"
	formatVersion   = "3.13.3"
)

// metadata is the part of a file's sops block that age needs.
type metadata struct {
	Age            []wrappedKey `json:"age"`
	LastModified   string       `json:"lastmodified"`
	MAC            string       `json:"mac"`
	EncryptedRegex string       `json:"encrypted_regex"`
	Version        string       `json:"version"`
}

type wrappedKey struct {
	Recipient string `json:"recipient"`
	Enc       string `json:"enc"`
}

// Sealer encrypts to a set of recipients.
type Sealer struct{ recipients []string }

// NewSealer takes age public keys.
func NewSealer(recipients []string) (*Sealer, error) {
	s := &Sealer{}
	for _, recipient := range recipients {
		// Parsing with age refuses plugin recipients, for which SOPS would run a program.
		parsed, err := age.ParseRecipients(strings.NewReader(recipient))
		if err != nil || len(parsed) != 1 {
			return nil, errors.New("a recipient is not an age public key")
		}
		s.recipients = append(s.recipients, strings.TrimSpace(recipient))
	}
	return s, nil
}

// Revision names one version of an object as this sealer stores it. The parts
// must not depend on any secret value.
func (s *Sealer) Revision(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q", s.recipients, parts))
	return string(sum[:])
}

// Seal returns the encrypted file for obj, under a fresh key. Its first line
// lets [IsRevision] recognise the file without decrypting it.
func (s *Sealer) Seal(obj *unstructured.Unstructured, revision string) ([]byte, error) {
	dataKey := make([]byte, 32)
	rand.Read(dataKey)
	meta := metadata{LastModified: time.Now().UTC().Format(time.RFC3339), EncryptedRegex: encryptedFields, Version: formatVersion}
	for _, recipient := range s.recipients {
		key := &sopsage.MasterKey{Recipient: recipient}
		if err := key.Encrypt(dataKey); err != nil {
			return nil, err
		}
		meta.Age = append(meta.Age, wrappedKey{Recipient: recipient, Enc: key.EncryptedKey})
	}
	tree, cipher := newTree(obj.Object, encryptedFields), aes.NewCipher()
	mac, err := tree.Encrypt(dataKey, cipher)
	if err != nil {
		return nil, err
	}
	if meta.MAC, err = cipher.Encrypt(mac, dataKey, meta.LastModified); err != nil {
		return nil, err
	}
	encrypted := fromBranch(tree.Branches[0])
	if encrypted[metadataField], err = runtime.DefaultUnstructuredConverter.ToUnstructured(&meta); err != nil {
		return nil, err
	}
	body, err := manifest.Encode(&unstructured.Unstructured{Object: encrypted})
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "%s\n%s", stamp(revision, string(body)), body), nil
}

// IsRevision reports whether file is an unedited result of sealing this revision.
func IsRevision(file, revision string) bool {
	first, body, _ := strings.Cut(file, "\n")
	return first == stamp(revision, body)
}

func stamp(revision, body string) string {
	return fmt.Sprintf("# k8syncer revision %x", sha256.Sum256([]byte(revision+body)))
}

// IsSealed reports whether obj is an encrypted Secret. Other kinds may have a
// sops field of their own, for their own operator to decrypt.
func IsSealed(obj *unstructured.Unstructured) bool {
	return obj.GetAPIVersion() == "v1" && obj.GetKind() == "Secret" && obj.Object[metadataField] != nil
}

// Open decrypts obj in place and verifies that nothing in it was changed.
func Open(obj *unstructured.Unstructured, identities []age.Identity) error {
	var meta metadata
	block, _ := obj.Object[metadataField].(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(block, &meta); err != nil {
		return fmt.Errorf("reading the sops block: %w", err)
	}
	dataKey, err := unwrap(meta.Age, identities)
	if err != nil {
		return err
	}
	delete(obj.Object, metadataField)
	tree, cipher := newTree(obj.Object, meta.EncryptedRegex), aes.NewCipher()
	mac, err := tree.Decrypt(dataKey, cipher)
	stored, macErr := cipher.Decrypt(meta.MAC, dataKey, meta.LastModified)
	if err != nil || macErr != nil || stored != mac {
		return errors.New("the file was changed after it was encrypted")
	}
	obj.Object = fromBranch(tree.Branches[0])
	return nil
}

func unwrap(keys []wrappedKey, identities []age.Identity) ([]byte, error) {
	if len(identities) == 0 { // SOPS would go looking for keys.
		return nil, errors.New("it is encrypted, and no age key was given")
	}
	var recipients []string
	for _, wrapped := range keys {
		key := &sopsage.MasterKey{EncryptedKey: wrapped.Enc}
		sopsage.ParsedIdentities(identities).ApplyToMasterKey(key)
		if dataKey, err := key.Decrypt(); err == nil {
			return dataKey, nil
		}
		recipients = append(recipients, wrapped.Recipient)
	}
	return nil, fmt.Errorf("the age key fits none of its recipients (%s)", strings.Join(recipients, ", "))
}

func newTree(fields map[string]any, encryptedRegex string) sops.Tree {
	return sops.Tree{Branches: sops.TreeBranches{toBranch(fields)}, Metadata: sops.Metadata{EncryptedRegex: encryptedRegex}}
}

// toBranch keeps the order of the file, because the MAC depends on it.
func toBranch(fields map[string]any) sops.TreeBranch {
	branch := make(sops.TreeBranch, 0, len(fields))
	for _, key := range manifest.SortedKeys(fields) {
		branch = append(branch, sops.TreeItem{Key: key, Value: convert(fields[key])})
	}
	return branch
}

func fromBranch(branch sops.TreeBranch) map[string]any {
	fields := make(map[string]any, len(branch))
	for _, item := range branch {
		fields[fmt.Sprint(item.Key)] = convert(item.Value)
	}
	return fields
}

// convert turns a value of Kubernetes into one of SOPS, and the reverse.
func convert(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return toBranch(value)
	case sops.TreeBranch:
		return fromBranch(value)
	case int64:
		return int(value)
	case int:
		return int64(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = convert(item)
		}
		return items
	default:
		return value
	}
}
