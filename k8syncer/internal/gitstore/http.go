package gitstore

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
)

// httpClient keeps its connections until the CA bundle changes.
type httpClient struct {
	bundle []byte
	client *http.Client
}

func (c *httpClient) open(endpoint transport.Endpoint, caFile string, creds credentials, service string) (session, error) {
	if err := c.trust(caFile); err != nil {
		return nil, err
	}
	var auth transport.AuthMethod
	if creds.username != "" || creds.password != "" {
		auth = &githttp.BasicAuth{Username: cmp.Or(creds.username, "anonymous"), Password: creds.password}
	}
	if service == transport.UploadPackServiceName {
		return githttp.NewClient(c.client).NewUploadPackSession(&endpoint, auth)
	}
	return githttp.NewClient(c.client).NewReceivePackSession(&endpoint, auth)
}

func (c *httpClient) trust(caFile string) error {
	var bundle []byte
	if caFile != "" {
		var err error
		if bundle, err = os.ReadFile(caFile); err != nil {
			return fmt.Errorf("reading caFile: %w", err)
		}
	}
	if c.client != nil && bytes.Equal(bundle, c.bundle) {
		return nil
	}
	tlsConfig := &tls.Config{MinVersion: tls.VersionTLS12}
	if caFile != "" {
		roots, err := x509.SystemCertPool()
		if err != nil {
			return err
		}
		if !roots.AppendCertsFromPEM(bundle) {
			return fmt.Errorf("caFile %s holds no PEM certificate", caFile)
		}
		tlsConfig.RootCAs = roots
	}
	// This is HTTP/1.1, where a request that times out takes its connection with it.
	// HTTP/2 would send the next request down the same dead one.
	c.bundle, c.client = bundle, &http.Client{Transport: &http.Transport{
		Proxy:           http.ProxyFromEnvironment,
		TLSClientConfig: tlsConfig,
		IdleConnTimeout: time.Minute,
	}}
	return nil
}
