package gitstore

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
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
	var auth *githttp.BasicAuth // Nil sends none.
	if creds.username != "" || creds.password != "" {
		auth = &githttp.BasicAuth{Username: cmp.Or(creds.username, "anonymous"), Password: creds.password}
	}
	if service == transport.UploadPackServiceName {
		return githttp.NewClient(c.client).NewUploadPackSession(&endpoint, auth)
	}
	push := &httpPush{client: c.client, auth: auth, configured: endpoint, redirected: endpoint}
	var err error
	push.session, err = githttp.NewClient(c.client).NewReceivePackSession(&push.redirected, auth)
	return push, err
}

// httpPush sends a pack while it is being written. go-git would first gather it in memory, several times over.
type httpPush struct {
	session
	client *http.Client
	auth   *githttp.BasicAuth
	// redirected is updated by the session if the repository has moved.
	configured, redirected transport.Endpoint
}

// postBuffer is the size up to which git, too, sends a request with its length, as some proxies need.
const postBuffer = 1 << 20

func (p *httpPush) ReceivePack(ctx context.Context, update *packp.ReferenceUpdateRequest) (*packp.ReportStatus, error) {
	if origin(p.redirected) != origin(p.configured) {
		return nil, fmt.Errorf("the repository has moved to %s; change gitConfig.url if that server may have the credentials", &p.redirected)
	}
	encoded, encoder := io.Pipe()
	defer encoded.Close()
	go func() { encoder.CloseWithError(update.Encode(encoder)) }()
	start, err := io.ReadAll(io.LimitReader(encoded, postBuffer))
	if err != nil {
		return nil, err
	}
	var body io.Reader = bytes.NewReader(start)
	if len(start) == postBuffer {
		body = io.MultiReader(body, encoded)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.redirected.String()+"/"+transport.ReceivePackServiceName, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "git/k8syncer") // Hosts look for the prefix.
	request.Header.Set("Content-Type", "application/x-git-receive-pack-request")
	request.Header.Set("Accept", "application/x-git-receive-pack-result")
	p.auth.SetAuth(request)
	response, err := p.client.Transport.RoundTrip(request) // Which follows no redirect.
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if err := githttp.NewErr(response); err != nil {
		return nil, err
	}
	return readReport(update, response.Body)
}

func origin(endpoint transport.Endpoint) string {
	endpoint.Path, endpoint.Host = "", strings.ToLower(endpoint.Host)
	return endpoint.String()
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
