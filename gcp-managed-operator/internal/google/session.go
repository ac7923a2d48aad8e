package google

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"
	container "cloud.google.com/go/container/apiv1"
	pb "cloud.google.com/go/container/apiv1/containerpb"
	iam "cloud.google.com/go/iam/credentials/apiv1"
	"cloud.google.com/go/iam/credentials/apiv1/credentialspb"
	"golang.org/x/time/rate"
	"google.golang.org/api/compute/v1"
	"google.golang.org/api/option"
)

// With the second scope, GKE knows a service account by its address rather than by a number.
var scopes = []string{"https://www.googleapis.com/auth/cloud-platform", "https://www.googleapis.com/auth/userinfo.email"}

type api string

const (
	gkeAPI     api = "container"
	computeAPI api = "compute"
	iamAPI     api = "iam"
	tagsAPI    api = "tags"
)

// Session calls Google as one identity.
type Session struct {
	cloud    *Cloud
	identity Identity
	gke      *container.ClusterManagerClient
	compute  *compute.Service

	ownToken, impersonatedToken tokenCache

	clusters  memo[*pb.Cluster]
	instances memo[map[string][]string]
	versions  memo[*pb.ServerConfig]
	zones     memo[[]string]
}

func (c *Cloud) newSession(identity Identity) (*Session, error) {
	if err := c.config.checkIdentity(identity); err != nil {
		return nil, err
	}
	if identity.Credentials == nil {
		identity.KubeconfigServiceAccount = c.config.KubeconfigServiceAccount
	}
	endpoints, defaults := &identity.Endpoints, c.config.Endpoints
	endpoints.Container = cmp.Or(endpoints.Container, defaults.Container, "https://container.googleapis.com")
	endpoints.Compute = cmp.Or(endpoints.Compute, defaults.Compute, "https://compute.googleapis.com")
	endpoints.IAM = cmp.Or(endpoints.IAM, defaults.IAM, "https://iamcredentials.googleapis.com")
	endpoints.ResourceManager = cmp.Or(endpoints.ResourceManager, defaults.ResourceManager)

	s := &Session{cloud: c, identity: identity}
	s.ownToken.issue, s.impersonatedToken.issue = s.issueOwnToken, s.issueImpersonatedToken
	connection, err := c.connection(endpoints.Container)
	if err != nil {
		return nil, err
	}
	if s.gke, err = container.NewClusterManagerClient(c.lifetime, option.WithGRPCConn(connection)); err != nil {
		return nil, err
	}
	// The work queue retries, and unlike the client it holds no worker while it waits.
	*s.gke.CallOptions = container.ClusterManagerCallOptions{}

	host, err := address(endpoints.Compute)
	if err != nil {
		return nil, err
	}
	s.compute, err = compute.NewService(c.lifetime,
		option.WithHTTPClient(httpClient(authorizedTransport{c.transport})), option.WithEndpoint("https://"+strings.TrimSuffix(host, ":443")+"/compute/v1/"))
	return s, err
}

// in returns the context for calls to one API about a resource whose name starts with projects/P.
func (s *Session) in(ctx context.Context, service api, resource string) context.Context {
	qps := s.cloud.config.ProjectQPS
	budget := s.cloud.budget(string(service)+"/"+projectOf(resource), rate.Limit(qps), max(int(qps*burstSeconds), 1))
	return context.WithValue(ctx, callerKey{}, caller{session: s, service: service, budget: budget})
}

func projectOf(resource string) string { return segment(resource, "projects") }

// segment returns what follows a collection's name in a resource name or URL.
func segment(resource, collection string) string {
	_, rest, _ := strings.Cut("/"+resource, "/"+collection+"/")
	value, _, _ := strings.Cut(rest, "/")
	return value
}

// Token is an OAuth access token.
type Token struct {
	Value  string
	Expiry time.Time
	// Renewal is halfway through its life.
	Renewal      time.Time
	quotaProject string
}

// ErrNoToken is in the chain of every error that comes from the credentials.
var ErrNoToken = errors.New("getting a Google access token")

// ErrOwnTokenWithheld says that nobody has chosen whose token goes in kubeconfig Secrets.
var ErrOwnTokenWithheld = errors.New("the operator does not put its own Google token in a Secret unasked: " +
	"set the chart's google.kubeconfigServiceAccount to a service account for kubeconfigs, or to " + Self)

// Self is the KubeconfigServiceAccount that lets the operator's own token into kubeconfig Secrets.
const Self = "self"

// KubeconfigToken returns a token for a cluster's API server. Whoever can read Secrets in the
// cluster's namespace gets to hold it, with all of its rights in Google Cloud.
func (s *Session) KubeconfigToken(ctx context.Context) (Token, error) {
	switch account := s.identity.KubeconfigServiceAccount; {
	case account == "" && s.identity.Credentials == nil:
		return Token{}, ErrOwnTokenWithheld
	case account == "" || account == Self:
		return s.ownToken.get(ctx)
	default:
		return s.impersonatedToken.get(ctx)
	}
}

// tokenCache replaces the auth library's, which keeps a token until its last minutes.
// That is too late for one that others read from a Secret.
type tokenCache struct {
	issue func(context.Context) (Token, error)
	mu    sync.Mutex
	token Token
}

func (c *tokenCache) get(ctx context.Context) (Token, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Now().Before(c.token.Renewal) {
		return c.token, nil
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	token, err := c.issue(ctx)
	switch left := time.Until(c.token.Expiry); {
	case err == nil:
		token.Renewal = time.Now().Add(time.Until(token.Expiry) / 2)
		c.token = token
	case left > time.Second:
		c.token.Renewal = time.Now().Add(min(left/2, 30*time.Second))
	default:
		return Token{}, fmt.Errorf("%w: %w", ErrNoToken, err)
	}
	return c.token, nil
}

func (s *Session) issueOwnToken(ctx context.Context) (Token, error) {
	source, err := s.loadCredentials()
	if err != nil {
		return Token{}, err
	}
	issued, err := source.Token(ctx)
	if err != nil {
		return Token{}, err
	}
	if issued.Expiry.IsZero() {
		issued.Expiry = time.Now().Add(time.Hour)
	}
	quotaProject, err := source.QuotaProjectID(ctx)
	return Token{Value: issued.Value, Expiry: issued.Expiry, quotaProject: quotaProject}, err
}

// loadCredentials runs for each token, so a rotated file needs no restart.
func (s *Session) loadCredentials() (*auth.Credentials, error) {
	options := &credentials.DetectOptions{Scopes: scopes, Client: httpClient(s.cloud.transport), DisableAsyncRefresh: true}
	data := s.identity.Credentials
	if data == nil && s.cloud.config.CredentialsFile != "" {
		var err error
		if data, err = os.ReadFile(s.cloud.config.CredentialsFile); err != nil {
			return nil, err
		}
	}
	// clusterctl's manifest always mounts the file, and leaves it empty for ambient credentials.
	if s.identity.Credentials == nil && len(data) == 0 {
		return credentials.DetectDefault(options)
	}
	data = withoutBOM(data)
	file, err := parseCredentials(data)
	if err != nil {
		return nil, err
	}
	// The library ignores the token_uri of an authorized_user.
	for inner := file; ; {
		if inner.Type != credentials.ImpersonatedServiceAccount {
			options.TokenURL = inner.TokenURI
			break
		}
		if inner, err = parseCredentials(inner.Source); err != nil {
			return nil, err
		}
	}
	return credentials.NewCredentialsFromJSON(file.Type, data, options)
}

func (s *Session) issueImpersonatedToken(ctx context.Context) (Token, error) {
	connection, err := s.cloud.connection(s.identity.Endpoints.IAM)
	if err != nil {
		return Token{}, err
	}
	client, err := iam.NewIamCredentialsClient(ctx, option.WithGRPCConn(connection))
	if err != nil {
		return Token{}, err
	}
	*client.CallOptions = iam.IamCredentialsCallOptions{}
	name := "projects/-/serviceAccounts/" + s.identity.KubeconfigServiceAccount
	reply, err := client.GenerateAccessToken(s.in(ctx, iamAPI, name), &credentialspb.GenerateAccessTokenRequest{Name: name, Scope: scopes})
	return Token{Value: reply.GetAccessToken(), Expiry: reply.GetExpireTime().AsTime()}, err
}
