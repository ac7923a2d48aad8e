package gitstore

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/quintet-operators/quintet/k8syncer/config"
)

type credentials struct{ username, password, privateKey string }

// readCredentials is called for every connection, so that rotated files take effect at once.
func readCredentials(auth *config.Auth) (credentials, error) {
	if auth == nil {
		return credentials{}, nil
	}
	password, err := readSecret(auth.Password, auth.PasswordFile, auth.PasswordEnv)
	if err != nil {
		return credentials{}, fmt.Errorf("reading the password: %w", err)
	}
	privateKey, err := readSecret(auth.PrivateKey, auth.PrivateKeyFile, auth.PrivateKeyEnv)
	if err != nil {
		return credentials{}, fmt.Errorf("reading the private key: %w", err)
	}
	return credentials{username: auth.Username, password: password, privateKey: privateKey}, nil
}

func readSecret(value, file, variable string) (string, error) {
	switch {
	case file != "":
		data, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		value = string(data)
	case variable != "":
		if value = os.Getenv(variable); value == "" {
			return "", fmt.Errorf("the environment variable %s is not set", variable)
		}
	}
	return strings.TrimRight(value, "\r\n"), nil
}

const maxErrorLength = 1000

// The local port differs with every attempt, and would make each failure look like a new one.
var localAddress = regexp.MustCompile(`\S+:\d+->`)

// scrub makes an error fit for logs and for the state on objects: one short
// line, without the password, which a server may have echoed.
func (c credentials) scrub(err error) error {
	if err == nil {
		return nil
	}
	text, secret := err.Error(), c.password
	if secret == "" {
		secret = c.username // As in https://TOKEN@host.
	}
	if secret != "" {
		text = strings.ReplaceAll(text, secret, "<redacted>")
	}
	text = strings.Join(strings.Fields(localAddress.ReplaceAllString(text, "")), " ")
	return scrubbedError{text: strings.ToValidUTF8(text[:min(len(text), maxErrorLength)], ""), cause: err}
}

type scrubbedError struct {
	text  string
	cause error
}

func (e scrubbedError) Error() string { return e.text }

func (e scrubbedError) Unwrap() error { return e.cause }
