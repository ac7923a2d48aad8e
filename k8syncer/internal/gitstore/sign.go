package gitstore

import (
	"bytes"
	"errors"
	"os"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/hiddeco/sshsig"

	"github.com/quintet-operators/quintet/k8syncer/config"
)

// sign returns the armored signature of a commit. It reads the key each time, so that it can rotate.
func sign(signing *config.Signing, commit []byte) (string, error) {
	key, err := os.ReadFile(signing.KeyFile)
	if err != nil {
		return "", err
	}
	passphrase, err := readSecret("", signing.PassphraseFile, "")
	if err != nil {
		return "", err
	}
	if signing.Format == config.SigningSSH {
		return signSSH(key, passphrase, commit)
	}
	return signOpenPGP(key, passphrase, commit)
}

func signSSH(key []byte, passphrase string, commit []byte) (string, error) {
	signer, err := parseSSHKey(key, passphrase)
	if err != nil {
		return "", err
	}
	signature, err := sshsig.Sign(bytes.NewReader(commit), signer, sshsig.HashSHA512, "git")
	if err != nil {
		return "", err
	}
	return string(sshsig.Armor(signature)), nil
}

func signOpenPGP(key []byte, passphrase string, commit []byte) (string, error) {
	ring, err := openpgp.ReadArmoredKeyRing(bytes.NewReader(key))
	if err != nil {
		return "", err
	}
	if len(ring) != 1 {
		return "", errors.New("keyFile must hold exactly one key")
	}
	if err := ring[0].DecryptPrivateKeys([]byte(passphrase)); err != nil {
		return "", err
	}
	var signature strings.Builder
	err = openpgp.ArmoredDetachSign(&signature, ring[0], bytes.NewReader(commit), nil)
	return signature.String(), err
}
