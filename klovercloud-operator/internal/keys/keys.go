// Package keys makes the platform's signing keys and its agents' tokens.
package keys

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/golang-jwt/jwt/v5"
)

const bits = 2048

// The entries of the Secret. Users back it up, so these names stay.
const (
	userName       = "user"
	agentName      = "agent"
	keySuffix      = ".key"
	rotationSuffix = ".rotation"
	saltEntry      = "salt"
)

// Key is an RSA key, and the value of the rotation counter for which it was made.
type Key struct {
	private  *rsa.PrivateKey
	rotation int32
}

// PrivatePEM returns the private key in PKCS #1. With PKCS #8, every login would fail.
func (k Key) PrivatePEM() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(k.private)}))
}

// PublicPEM returns the public key in PKCS #1. With PKIX, api-service would crash.
func (k Key) PublicPEM() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PUBLIC KEY", Bytes: x509.MarshalPKCS1PublicKey(&k.private.PublicKey)}))
}

func (k Key) serves(rotation int32) bool { return k.private != nil && k.rotation >= rotation }

// Ring is the secret material of one install. The zero value has none yet.
type Ring struct {
	// User signs logins, and Agent signs agents' tokens.
	User, Agent Key
	// Salt goes into the digests that Deployments show, so that those reveal no password.
	Salt string
}

// Parse reads a ring from the data of its Secret. Keys may be in PKCS #1 or PKCS #8.
func Parse(data map[string][]byte) (Ring, error) {
	user, userErr := parseKey(data, userName)
	agent, agentErr := parseKey(data, agentName)
	if err := errors.Join(userErr, agentErr); err != nil {
		return Ring{}, err
	}
	if user.private.Equal(agent.private) {
		return Ring{}, errors.New("user.key and agent.key are the same, so any user could act as an agent")
	}
	return Ring{User: user, Agent: agent, Salt: string(data[saltEntry])}, nil
}

func parseKey(data map[string][]byte, name string) (Key, error) {
	private, err := jwt.ParseRSAPrivateKeyFromPEM(data[name+keySuffix])
	if err != nil || private.N.BitLen() < bits {
		return Key{}, fmt.Errorf("%s is not an RSA private key of at least %d bits in PEM", name+keySuffix, bits)
	}
	rotation, err := strconv.ParseInt(string(data[name+rotationSuffix]), 10, 32)
	if err != nil {
		return Key{}, fmt.Errorf("%s is not a number", name+rotationSuffix)
	}
	return Key{private: private, rotation: int32(rotation)}, nil
}

// Data returns the ring as the data of its Secret.
func (r Ring) Data() map[string][]byte {
	data := map[string][]byte{saltEntry: []byte(r.Salt)}
	for name, key := range map[string]Key{userName: r.User, agentName: r.Agent} {
		data[name+keySuffix] = []byte(key.PrivatePEM())
		data[name+rotationSuffix] = fmt.Append(nil, key.rotation)
	}
	return data
}

// Serves reports whether the ring is complete, and its keys are as new as these counters ask.
func (r Ring) Serves(userRotation, agentRotation int32) bool {
	return r.Salt != "" && r.User.serves(userRotation) && r.Agent.serves(agentRotation)
}

// Rotate returns a ring that serves these counters, with every part of r that already does.
func (r Ring) Rotate(userRotation, agentRotation int32) (Ring, error) {
	if r.Salt == "" {
		r.Salt = rand.Text()
	}
	// Finding primes is the slowest thing that the operator does.
	var group sync.WaitGroup
	var userErr, agentErr error
	group.Go(func() { r.User, userErr = r.User.rotate(userRotation) })
	group.Go(func() { r.Agent, agentErr = r.Agent.rotate(agentRotation) })
	group.Wait()
	return r, errors.Join(userErr, agentErr)
}

func (k Key) rotate(rotation int32) (Key, error) {
	if k.serves(rotation) {
		return k, nil
	}
	private, err := rsa.GenerateKey(rand.Reader, bits)
	return Key{private: private, rotation: rotation}, err
}
