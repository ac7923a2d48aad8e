// Package pki makes and checks ECDSA keys and X.509 certificates.
package pki

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/util/keyutil"
)

const (
	caLifetime   = 10 * 365 * 24 * time.Hour
	leafLifetime = 365 * 24 * time.Hour
	// backdate covers clocks that are behind ours.
	backdate = 5 * time.Minute
)

// Pair is a certificate and its private key, both in PEM.
type Pair struct{ Cert, Key []byte }

// Files holds the keys of a Secret.
type Files map[string][]byte

// Pair returns name.crt and name.key.
func (f Files) Pair(name string) Pair { return Pair{Cert: f[name+".crt"], Key: f[name+".key"]} }

// SetPair stores name.crt and name.key.
func (f Files) SetPair(name string, pair Pair) { f[name+".crt"], f[name+".key"] = pair.Cert, pair.Key }

// CA signs certificates.
type CA struct {
	// Pair.Cert may be a bundle. Its first certificate signs, and all are to be trusted.
	Pair
	Certificate *x509.Certificate
	signer      crypto.Signer
}

// NewKey returns a private key in PEM.
func NewKey() ([]byte, error) { return keyutil.MakeEllipticPrivateKeyPEM() }

// NewCA returns a self-signed certificate authority.
func NewCA(commonName string, now time.Time) (Pair, error) {
	return sign(nil, &x509.Certificate{
		Subject:               pkix.Name{CommonName: commonName},
		NotBefore:             now.Add(-backdate),
		NotAfter:              now.Add(caLifetime),
		KeyUsage:              x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
		IsCA:                  true,
		BasicConstraintsValid: true,
	})
}

// ParseCA reads a certificate authority. Its key may be in PKCS #1, PKCS #8 or SEC 1 form.
func ParseCA(pair Pair) (*CA, error) {
	parsed, err := tls.X509KeyPair(pair.Cert, pair.Key)
	if err != nil {
		return nil, err
	}
	signer, ok := parsed.PrivateKey.(crypto.Signer)
	if !ok || !parsed.Leaf.IsCA {
		return nil, errors.New("the certificate is not a CA's")
	}
	return &CA{Pair: pair, Certificate: parsed.Leaf, signer: signer}, nil
}

// Leaf describes a certificate. One with Hosts is a server's, and one without is a client's.
type Leaf struct {
	CommonName string
	Groups     []string
	// Hosts are DNS names and IP addresses.
	Hosts []string
	// Peer makes a server's certificate good for a client too.
	Peer bool
}

// Ensure returns current if it is good, and otherwise a new certificate.
func (ca *CA) Ensure(current Pair, leaf Leaf, now time.Time) (Pair, error) {
	if ca.Good(current, leaf, now) {
		return current, nil
	}
	return ca.Issue(leaf, now)
}

// Issue makes a key and a certificate for it.
func (ca *CA) Issue(leaf Leaf, now time.Time) (Pair, error) {
	if now.After(ca.Certificate.NotAfter) {
		return Pair{}, fmt.Errorf("the CA %q has expired", ca.Certificate.Subject.CommonName)
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: leaf.CommonName, Organization: leaf.Groups},
		NotBefore:   now.Add(-backdate),
		NotAfter:    now.Add(leafLifetime),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: leaf.usages(),
	}
	for _, host := range normalize(leaf.Hosts) {
		if address, err := netip.ParseAddr(host); err == nil {
			template.IPAddresses = append(template.IPAddresses, address.AsSlice())
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return sign(ca, template)
}

// Good reports whether pair is what leaf describes, comes from this CA and has a third of its life left.
func (ca *CA) Good(pair Pair, leaf Leaf, now time.Time) bool {
	parsed, err := tls.X509KeyPair(pair.Cert, pair.Key)
	if err != nil {
		return false
	}
	cert := parsed.Leaf
	hosts := slices.Clone(cert.DNSNames)
	for _, address := range cert.IPAddresses {
		hosts = append(hosts, address.String())
	}
	return cert.CheckSignatureFrom(ca.Certificate) == nil &&
		!now.Before(cert.NotBefore) && cert.NotAfter.Sub(now) > leafLifetime/3 &&
		cert.Subject.CommonName == leaf.CommonName &&
		slices.Equal(cert.Subject.Organization, leaf.Groups) &&
		slices.Equal(cert.ExtKeyUsage, leaf.usages()) &&
		slices.Equal(normalize(hosts), normalize(leaf.Hosts))
}

func (l Leaf) usages() []x509.ExtKeyUsage {
	switch {
	case l.Peer:
		return []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}
	case len(l.Hosts) > 0:
		return []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	default:
		return []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	}
}

// normalize spells hosts as they come back out of a certificate, or it would never match its description.
func normalize(hosts []string) []string {
	normal := make([]string, len(hosts))
	for i, host := range hosts {
		normal[i] = strings.ToLower(host)
		if address, err := netip.ParseAddr(host); err == nil {
			normal[i] = address.Unmap().WithZone("").String()
		}
	}
	slices.Sort(normal)
	return slices.Compact(normal)
}

// sign makes a key for template. Without a CA the certificate is self-signed.
func sign(ca *CA, template *x509.Certificate) (Pair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Pair{}, err
	}
	if ca == nil {
		ca = &CA{Certificate: template, signer: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, ca.Certificate, key.Public(), ca.signer)
	if err != nil {
		return Pair{}, fmt.Errorf("signing a certificate for %s: %w", template.Subject.CommonName, err)
	}
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	return Pair{Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), Key: keyPEM}, err
}
