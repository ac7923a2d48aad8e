//go:build e2e

package k8syncer_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/k8syncer/gittest"
	"github.com/quintet-operators/quintet/test/demo/k8syncer"
	"github.com/quintet-operators/quintet/test/sandbox"
)

// keyPair is a key that ssh-keygen made.
type keyPair struct{ file, private, public string }

func (r *release) newKey(kind, passphrase string) keyPair {
	file := filepath.Join(r.t.TempDir(), "key")
	r.Expect(sandbox.Run(r.t.Context(), "ssh-keygen", "-q", "-t", kind, "-a", "1", "-N", passphrase, "-f", file)).Error().NotTo(HaveOccurred())
	private, err := os.ReadFile(file)
	r.Expect(err).NotTo(HaveOccurred())
	public, err := os.ReadFile(file + ".pub")
	r.Expect(err).NotTo(HaveOccurred())
	return keyPair{file: file, private: string(private), public: string(public)}
}

// startSSHD lets one key run git, and nothing else.
func (r *release) startSSHD(user keyPair, hostKeys ...keyPair) (address string) {
	listener := r.listen()
	address = listener.Addr().String()
	r.Expect(listener.Close()).To(Succeed())
	args := []string{"-D", "-e", "-f", "/dev/null"}
	for _, option := range []string{
		"ListenAddress " + address, "AuthorizedKeysFile " + user.file + ".pub", "StrictModes no", "PidFile none",
		"AuthenticationMethods publickey", "DisableForwarding yes", `ForceCommand git-shell -c "$SSH_ORIGINAL_COMMAND"`,
	} {
		args = append(args, "-o", option)
	}
	for _, key := range hostKeys {
		args = append(args, "-h", key.file)
	}
	program, err := exec.LookPath("sshd")
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(os.MkdirAll("/run/sshd", 0o755)).To(Succeed())
	name := "sshd-" + r.namespace
	r.Expect(r.StartServer(r.t.Context(), sandbox.Server{Name: name, Program: program, Args: args, Ready: k8syncer.Listening(address)})).To(Succeed())
	r.t.Cleanup(func() { r.Expect(r.StopServer(context.WithoutCancel(r.t.Context()), name)).To(Succeed()) })
	return address
}

func knownHost(address string, key keyPair) string {
	return "[" + strings.Replace(address, ":", "]:", 1) + " " + key.public
}

func sshValues(address, repo, more string) string {
	return `
credentials: {secretName: git}
config:
  syncConfigs: [` + configMaps + `]
  storageDefinitions:
  - name: s
    type: git
    gitConfig:
      url: ssh://root@` + address + repo + `
      knownHostsFile: /etc/k8syncer/known_hosts
      auth: {type: ssh, privateKeyFile: /etc/k8syncer/key}
      ` + more
}

func TestSSHVerifiesTheHostFallsBackToTheSecondKeyAndSigns(t *testing.T) {
	r := newRelease(t)
	// The client prefers the first type of host key, and is told of the second only.
	preferred, known := r.newKey("ecdsa", ""), r.newKey("ed25519", "")
	revoked, user := r.newKey("ed25519", ""), r.newKey("ed25519", "passphrase")
	address := r.startSSHD(user, preferred, known)
	files := map[string]string{"key": revoked.private, "second": user.private, "passphrase": "passphrase", "known_hosts": knownHost(address, revoked)}
	r.setCredentials(files)
	r.Expect(r.install(sshValues(address, r.repo, `secondaryAuth: {type: ssh, privateKeyFile: /etc/k8syncer/second, passwordFile: /etc/k8syncer/passphrase}
      commit: {signing: {format: ssh, keyFile: /etc/k8syncer/second, passphraseFile: /etc/k8syncer/passphrase}}`))).To(Succeed())
	r.Eventually(r.log).Should(ContainSubstring("is not the one in the known hosts file"))
	r.Expect(gittest.Git(r.repo, "for-each-ref")).To(BeEmpty())

	files["known_hosts"] = knownHost(address, known)
	r.setCredentials(files)
	r.expectMirrored("first")
	signers := filepath.Join(t.TempDir(), "signers")
	r.Expect(os.WriteFile(signers, []byte("k8syncer@example.org "+user.public), 0o600)).To(Succeed())
	r.Expect(gittest.Git(r.repo, "-c", "gpg.ssh.allowedSignersFile="+signers, "log", "-1", "--format=%G?")).To(Equal("G"))

	// Another writer makes it fetch what is new, a hook makes it report, and a restart makes it fetch everything.
	foreign, err := gittest.Git(r.repo, "commit-tree", "-p", "master", "-m", "by hand", "master^{tree}")
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(gittest.Git(r.repo, "update-ref", "refs/heads/master", foreign)).To(BeEmpty())
	r.expectMirrored("second")
	hook := filepath.Join(r.repo, "hooks", "pre-receive")
	r.Expect(os.WriteFile(hook, []byte("#!/bin/sh\necho frozen for the release\nexit 1\n"), 0o755)).To(Succeed())
	r.kubectl("delete", "configmap", "first")
	r.Eventually(r.log).Should(ContainSubstring("the remote says: frozen for the release"))
	r.kubectl("delete", "pods", "--all")
	r.Expect(os.Remove(hook)).To(Succeed())
	r.Eventually(func() (string, error) { return gittest.Git(r.repo, "log", "--format=%s") }).
		Should(And(ContainSubstring(r.expand("delete configmap.v1 $NS/first")), ContainSubstring("by hand")))
}

func TestASilentSSHServerTimesOut(t *testing.T) {
	r := newRelease(t)
	silent, key := r.listen(), r.newKey("ed25519", "") // The kernel accepts connections for it.
	defer silent.Close()
	address := silent.Addr().String()
	r.setCredentials(map[string]string{"key": key.private, "known_hosts": knownHost(address, key)})
	r.Expect(r.install(sshValues(address, r.repo, "timeout: 1s"))).To(Succeed())
	r.Eventually(r.log).Should(ContainSubstring("did not finish within 1s"))
}

func TestGitVerifiesAnOpenPGPSignature(t *testing.T) {
	r := newRelease(t)
	entity, err := openpgp.NewEntity("K8Syncer", "", "k8syncer@example.org", nil)
	r.Expect(err).NotTo(HaveOccurred())
	var public, private strings.Builder
	r.Expect(entity.Serialize(&public)).To(Succeed())
	armored, err := armor.Encode(&private, openpgp.PrivateKeyType, nil)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(errors.Join(entity.EncryptPrivateKeys([]byte("passphrase"), nil), entity.SerializePrivateWithoutSigning(armored, nil), armored.Close())).To(Succeed())

	r.setCredentials(map[string]string{"key": private.String(), "passphrase": "passphrase"})
	signing := "gitConfig: {commit: {signing: {format: openpgp, keyFile: /etc/k8syncer/key, passphraseFile: /etc/k8syncer/passphrase}}, "
	r.Expect(r.install(fmt.Sprintf("credentials: {secretName: git}\nconfig: {syncConfigs: [%s], storageDefinitions: [%s]}",
		configMaps, strings.Replace(r.expand("$GIT"), "gitConfig: {", signing, 1)))).To(Succeed())
	r.expectMirrored("signed")

	home := t.TempDir()
	trust := exec.Command("gpg", "--homedir", home, "--no-autostart", "--import")
	trust.Stdin = strings.NewReader(public.String())
	r.Expect(sandbox.Output(trust)).Error().NotTo(HaveOccurred())
	verify := gittest.Command(r.repo, "verify-commit", "master")
	verify.Env = append(verify.Env, "GNUPGHOME="+home)
	r.Expect(verify.CombinedOutput()).To(ContainSubstring("Good signature"))
}
