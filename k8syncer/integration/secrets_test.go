package integration_test

import (
	"strings"
	"testing"

	"filippo.io/age"
	. "github.com/onsi/gomega"
)

const (
	secrets = "resource: {version: v1, kind: Secret, namespace: $NS}"
	// hunter2 and hunter3 in base64 begin alike.
	encodedPassword = "aHVudGVy"
)

// newAgeKey writes key.txt, and returns its recipient.
func (w *world) newAgeKey() string {
	identity, err := age.GenerateX25519Identity()
	w.Expect(err).NotTo(HaveOccurred())
	w.write("key.txt", "# a comment\r\n"+identity.String()+"\r\n")
	return identity.Recipient().String()
}

func TestSecretsAreInClearOnlyWhereThatIsAskedFor(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: s, "+secrets+", storageRefs: [{name: git}, {name: disk}]}",
		gitStorage, strings.Replace(diskStorage, "{", "{secrets: {plaintext: true}, ", 1))
	login := w.object("v1", "Secret", "login", "annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2},", "stringData: {password: hunter2},")
	w.Expect(w.run("export", "--config=config.yaml")).To(ContainSubstring("Secrets are stored without their values"))
	w.Expect(w.inGit("secret.v1_login")()).To(And(ContainSubstring("password: <redacted>"), Not(ContainSubstring("hunter2"))))
	w.Expect(w.onDisk("secret.v1_login")()).To(And(ContainSubstring(encodedPassword), Not(ContainSubstring("hunter2"))))

	w.delete(login)
	w.Expect(w.run("diff", "--config=config.yaml")).Error().To(MatchError(And(ContainSubstring("only in the storage"), Not(ContainSubstring(encodedPassword)))))
	w.Expect(w.run("restore", "--config=config.yaml", "--storage=git")).To(ContainSubstring("stored without its values"))
	w.Expect(w.live(login)()).To(Equal("gone"))
}

func TestAnEncryptedSecretIsCommittedOnlyWhenItChanges(t *testing.T) {
	w := newWorld(t)
	encryptedTo := func(recipient string) {
		w.configure("{id: s, "+secrets+", "+detailed+", storageRefs: [{name: git}]}", strings.Replace(gitStorage, "{", "{secrets: {ageRecipients: ["+recipient+"]}, ", 1))
	}
	encryptedTo(w.newAgeKey())
	login, operator := w.object("v1", "Secret", "login", "", "stringData: {password: hunter2},"), w.start()
	inSync := func() error {
		_, err := w.run("diff", "--config=config.yaml")
		return err
	}
	w.Eventually(w.live(login)).Should(phase("Finished"))
	w.Eventually(inSync).Should(Succeed())
	operator.kill()

	head, first := w.inRepo("rev-parse", "master"), w.inGit("secret.v1_login")()
	w.Expect(w.run("export", "--config=config.yaml")).To(ContainSubstring("git: 0 files"))
	operator = w.start()
	w.awaitChecks()
	w.Expect(w.inRepo("rev-parse", "master")).To(Equal(head))

	w.patch(login, `{"stringData": {"password": "hunter3"}}`)
	w.Eventually(w.inGit("secret.v1_login")).ShouldNot(Equal(first))
	w.Eventually(inSync).Should(Succeed())
	operator.kill()

	w.pushByHand(map[string]string{"ns_$NS/secret.v1_login.yaml": strings.Replace(w.inGit("secret.v1_login")(), "Opaque", "Edited", 1) + "\n"})
	w.Expect(w.run("export", "--config=config.yaml")).To(ContainSubstring("git: 1 files"))
	encryptedTo(w.newAgeKey())
	w.Expect(w.run("export", "--config=config.yaml")).To(ContainSubstring("git: 1 files"))
	w.Expect(w.inRepo("log", "--patch")).NotTo(ContainSubstring(encodedPassword))

	w.delete(login)
	w.Expect(w.run("restore", "--config=config.yaml")).Error().To(MatchError(ContainSubstring("nothing was restored")))
	w.Expect(w.run("restore", "--config=config.yaml", "--age-key-file=key.txt")).To(ContainSubstring("created: 1"))
	w.Expect(w.live(login)()).To(ContainSubstring(`"password":"aHVudGVyMw=="`))
}
