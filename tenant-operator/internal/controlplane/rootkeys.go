package controlplane

import (
	"crypto"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	"k8s.io/client-go/util/keyutil"

	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
)

// RootKeysSecret holds all that cannot be made again. It is written once, and no Pod mounts it.
const RootKeysSecret = "root-keys"

const symmetricKeySize = 32

// RootKeys are the keys that a tenant's other credentials come from.
type RootKeys struct {
	CA, FrontProxyCA *pki.CA
	// ServiceAccountKey signs tokens. It and its public half are in PEM.
	ServiceAccountKey, ServiceAccountPublicKey []byte
	// EncryptionKey encrypts the tenant's Secrets in etcd.
	EncryptionKey []byte
	// JoinKey derives join tokens.
	JoinKey []byte
}

// NewRootKeys returns the content of RootKeysSecret for a new tenant.
func NewRootKeys(tenant string, now time.Time) (pki.Files, error) {
	ca, errCA := pki.NewCA("kubernetes:"+tenant, now)
	frontProxyCA, errFrontProxy := pki.NewCA("front-proxy:"+tenant, now)
	serviceAccountKey, errKey := pki.NewKey()
	files := pki.Files{"sa.key": serviceAccountKey, "encryption.key": randomKey(), "join.key": randomKey()}
	files.SetPair("ca", ca)
	files.SetPair("front-proxy-ca", frontProxyCA)
	return files, errors.Join(errCA, errFrontProxy, errKey)
}

func randomKey() []byte {
	key := make([]byte, symmetricKeySize)
	_, _ = rand.Read(key)
	return key
}

// ParseRootKeys reads the content of RootKeysSecret.
func ParseRootKeys(files pki.Files) (*RootKeys, error) {
	keys := &RootKeys{ServiceAccountKey: files["sa.key"], EncryptionKey: files["encryption.key"], JoinKey: files["join.key"]}
	var err error
	if keys.CA, err = pki.ParseCA(files.Pair("ca")); err != nil {
		return nil, fmt.Errorf("ca.crt and ca.key: %w", err)
	}
	if keys.FrontProxyCA, err = pki.ParseCA(files.Pair("front-proxy-ca")); err != nil {
		return nil, fmt.Errorf("front-proxy-ca.crt and front-proxy-ca.key: %w", err)
	}
	if keys.ServiceAccountPublicKey, err = publicKey(keys.ServiceAccountKey); err != nil {
		return nil, fmt.Errorf("sa.key: %w", err)
	}
	if len(keys.EncryptionKey) != symmetricKeySize || len(keys.JoinKey) != symmetricKeySize {
		return nil, fmt.Errorf("encryption.key and join.key must have %d bytes each", symmetricKeySize)
	}
	return keys, nil
}

func publicKey(privatePEM []byte) ([]byte, error) {
	private, err := keyutil.ParsePrivateKeyPEM(privatePEM)
	if err != nil {
		return nil, err
	}
	signer, ok := private.(crypto.Signer)
	if !ok {
		return nil, errors.New("the key cannot sign")
	}
	der, err := x509.MarshalPKIXPublicKey(signer.Public())
	return pem.EncodeToMemory(&pem.Block{Type: keyutil.PublicKeyBlockType, Bytes: der}), err
}
