package sealed_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/quintet-operators/quintet/k8syncer/internal/manifest"
	"github.com/quintet-operators/quintet/k8syncer/internal/sealed"
)

const secret = `apiVersion: v1
kind: Secret
metadata:
  name: login
  annotations: {copy: hunter2}
  labels: {"yes": "1"}
  ownerReferences: [{name: owner, controller: true}]
data: {item10: aHVudGVyMg==, item2: "", 1a: YQ==}
immutable: true
`

func sample(g *WithT) *unstructured.Unstructured {
	obj, err := manifest.Decode(secret)
	g.Expect(err).NotTo(HaveOccurred())
	return obj
}

func seal(g *WithT, obj *unstructured.Unstructured) (file string, second *age.X25519Identity) {
	var recipients []string
	for range 2 {
		var err error
		second, err = age.GenerateX25519Identity()
		g.Expect(err).NotTo(HaveOccurred())
		recipients = append(recipients, second.Recipient().String())
	}
	sealer, err := sealed.NewSealer(recipients)
	g.Expect(err).NotTo(HaveOccurred())
	data, err := sealer.Seal(obj, "revision")
	g.Expect(err).NotTo(HaveOccurred())
	return string(data), second
}

func open(file string, identity age.Identity) (*unstructured.Unstructured, error) {
	obj, err := manifest.Decode(file)
	if err != nil {
		return nil, err
	}
	return obj, sealed.Open(obj, []age.Identity{identity})
}

func TestAnySecretDecryptsToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		obj := sample(g)
		obj.SetAnnotations(rapid.MapOfN(rapid.StringMatching(`[a-f0-9]{1,3}`), rapid.String(), 1, 9).Draw(t, "annotations"))
		g.Expect(open(seal(g, obj))).To(Equal(obj))
	})
}

func TestAFileGivesAwayNoValueAndNoticesEdits(t *testing.T) {
	g := NewWithT(t)
	file, identity := seal(g, sample(g))
	g.Expect(file).NotTo(Or(ContainSubstring("hunter2"), ContainSubstring("aHVudGVyMg")))
	g.Expect(sealed.IsRevision(file, "revision")).To(BeTrue())
	g.Expect(sealed.IsRevision(file, "another")).To(BeFalse())

	edited := strings.Replace(file, "name: login", "name: other", 1)
	g.Expect(sealed.IsRevision(edited, "revision")).To(BeFalse())
	_, err := open(edited, identity)
	g.Expect(err).To(MatchError(ContainSubstring("changed after it was encrypted")))

	_, stranger := seal(g, sample(g))
	_, err = open(file, stranger)
	g.Expect(err).To(MatchError(ContainSubstring("fits none of its recipients")))
}

func TestTheSopsProgramDecrypts(t *testing.T) {
	if _, err := exec.LookPath("sops"); err != nil {
		t.Skip("sops is not on PATH")
	}
	g := NewWithT(t)
	file, identity := seal(g, sample(g))
	name := filepath.Join(t.TempDir(), "secret.yaml")
	g.Expect(os.WriteFile(name, []byte(file), 0o600)).To(Succeed())
	command := exec.Command("sops", "-d", name)
	command.Env, command.Stderr = []string{"SOPS_AGE_KEY=" + identity.String(), "HOME=" + t.TempDir()}, t.Output()
	plain, err := command.Output()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(manifest.Decode(string(plain))).To(Equal(sample(g)))
}
