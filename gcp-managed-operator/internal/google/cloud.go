// Package google makes the operator's calls to Google Cloud. All identities share its connections,
// and each project's polling and budget of calls.
package google

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/api/googleapi"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	grpccredentials "google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

const (
	callTimeout     = 45 * time.Second
	sessionLifetime = time.Hour
	// A project may spend this many seconds of its budget at once.
	burstSeconds = 10
)

// Config holds the settings of whoever runs the operator, which are trusted.
type Config struct {
	// Endpoints replace Google's.
	Endpoints infrav1.ServiceEndpoints
	// CAFile holds roots to trust beside the system's.
	CAFile string
	// CredentialsFile is the operator's own identity. Without it, Application Default Credentials are.
	CredentialsFile string
	// KubeconfigServiceAccount is impersonated by the operator's own identity for kubeconfig tokens.
	KubeconfigServiceAccount string
	// AllowedEndpoints are the other servers that an Identity may name.
	AllowedEndpoints []string
	// AllowedTokenFiles are the files that an Identity's external_account may read its token from.
	AllowedTokenFiles []string
	// ProjectQPS limits the calls to each API in each project.
	ProjectQPS float64
	// PollInterval is the time between two listings of a project's operations.
	PollInterval time.Duration
	// ShareReadsFor is how long a cluster that one object read serves the others.
	ShareReadsFor time.Duration
}

// Identity is what an object's author chose, which is not trusted.
type Identity struct {
	// Credentials is a Google credential file, or nil for the operator's own.
	Credentials              []byte
	KubeconfigServiceAccount string
	Endpoints                infrav1.ServiceEndpoints
}

// Cloud hands out sessions.
type Cloud struct {
	config    Config
	lifetime  context.Context
	tls       *tls.Config
	transport *http.Transport
	sessions  memo[*Session]
	boards    sync.Map // of *board

	mu          sync.Mutex
	connections map[string]*grpc.ClientConn
	budgets     map[string]*rate.Limiter
}

// New returns a Cloud that polls and keeps connections until ctx ends. It connects to nothing yet.
func New(ctx context.Context, config Config) (*Cloud, error) {
	if config.ProjectQPS <= 0 || config.PollInterval <= 0 {
		return nil, errors.New("--project-qps and --operation-poll-interval must be above 0")
	}
	for _, endpoint := range config.trustedEndpoints() {
		if _, err := address(endpoint); err != nil {
			return nil, err
		}
	}
	cloud := &Cloud{
		config: config, lifetime: ctx, tls: &tls.Config{MinVersion: tls.VersionTLS12},
		connections: map[string]*grpc.ClientConn{}, budgets: map[string]*rate.Limiter{},
	}
	if config.CAFile != "" {
		roots, err := extraRoots(config.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--google-ca-file: %w", err)
		}
		cloud.tls.RootCAs = roots
	}
	cloud.transport = http.DefaultTransport.(*http.Transport).Clone()
	cloud.transport.TLSClientConfig = cloud.tls.Clone()
	cloud.transport.MaxIdleConnsPerHost = 32
	cloud.transport.ResponseHeaderTimeout = callTimeout
	context.AfterFunc(ctx, cloud.close)
	return cloud, nil
}

// Session returns the session of an identity, or says why the identity may not be used.
func (c *Cloud) Session(identity Identity) (*Session, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%t %q", identity.Credentials == nil, identity))
	return c.sessions.get(string(key[:]), sessionLifetime, func() (*Session, error) { return c.newSession(identity) })
}

func (c *Cloud) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, connection := range c.connections {
		_ = connection.Close() // It fails only if it is closed already.
	}
	c.transport.CloseIdleConnections()
}

func (c *Cloud) connection(endpoint string) (*grpc.ClientConn, error) {
	target, err := address(endpoint)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.connections[target] == nil {
		reconnect := backoff.DefaultConfig
		reconnect.MaxDelay = 10 * time.Second
		connection, err := grpc.NewClient("dns:///"+target,
			grpc.WithTransportCredentials(grpccredentials.NewTLS(c.tls)),
			grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: 20 * time.Second}),
			grpc.WithDisableServiceConfig(),
			grpc.WithUnaryInterceptor(authorizeRPC),
			// ListOperations has no paging.
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
		if err != nil {
			return nil, err
		}
		c.connections[target] = connection
	}
	return c.connections[target], nil
}

func (c *Cloud) budget(name string, limit rate.Limit, burst int) *rate.Limiter {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.budgets[name] == nil {
		c.budgets[name] = rate.NewLimiter(limit, burst)
	}
	return c.budgets[name]
}

// httpClient follows no redirect, since that would take a token past the list of allowed endpoints.
func httpClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// caller travels in the context of each call, because connections belong to no one identity.
type caller struct {
	session *Session
	service api
	budget  *rate.Limiter
}

type callerKey struct{}

// admit waits for the budget, and returns the headers that authorize the call.
func admit(ctx context.Context) (map[string]string, error) {
	from := ctx.Value(callerKey{}).(caller)
	// The token comes first, so that credentials that do not work spend no one's budget.
	token, err := from.session.ownToken.get(ctx)
	if err != nil {
		return nil, err
	}
	arrived := time.Now()
	if err := from.budget.Wait(ctx); err != nil {
		return nil, err
	}
	budgetWait.WithLabelValues(string(from.service)).Add(time.Since(arrived).Seconds())
	headers := map[string]string{"authorization": "Bearer " + token.Value}
	if token.quotaProject != "" {
		headers["x-goog-user-project"] = token.quotaProject
	}
	return headers, nil
}

func authorizeRPC(ctx context.Context, method string, request, reply any, connection *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	headers, err := admit(ctx)
	if err != nil {
		return err
	}
	for name, value := range headers {
		ctx = metadata.AppendToOutgoingContext(ctx, name, value)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err = invoke(ctx, method, request, reply, connection, options...)
	countCall(ctx, err)
	return err
}

type authorizedTransport struct{ next http.RoundTripper }

func (t authorizedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	headers, err := admit(request.Context())
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	reply, err := t.next.RoundTrip(request)
	if err == nil && reply.StatusCode >= http.StatusBadRequest {
		countCall(request.Context(), &googleapi.Error{Code: reply.StatusCode})
	} else {
		countCall(request.Context(), err)
	}
	return reply, err
}

// address returns the host and port of an https URL.
func address(endpoint string) (string, error) {
	parsed, err := url.Parse(endpoint)
	if err != nil || parsed.Scheme != "https" || parsed.Hostname() == "" || parsed.User != nil {
		return "", fmt.Errorf("endpoint %q is not of the form https://host[:port]", endpoint)
	}
	return net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), "443")), nil
}

func extraRoots(file string) (*x509.CertPool, error) {
	bundle, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM(bundle) {
		return nil, fmt.Errorf("%s holds no PEM certificate", file)
	}
	return roots, nil
}
