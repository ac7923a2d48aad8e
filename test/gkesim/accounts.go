package gkesim

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"
	"google.golang.org/api/option"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
)

// Principals that the simulator itself hands out.
const (
	// AmbientAccount is the account of the metadata server.
	AmbientAccount = "ambient@gkesim.iam.gserviceaccount.com"
	// FederatedAccount is the account that any external token is exchanged for.
	FederatedAccount = "federated@gkesim.iam.gserviceaccount.com"
	// TestAccount is the account of ClientOptions.
	TestAccount = "test@gkesim.iam.gserviceaccount.com"
)

// accounts issues and checks credentials. There are no permissions: any principal may do anything.
type accounts struct {
	key      *rsa.PrivateKey // of every service account
	lifetime time.Duration

	mu     sync.Mutex
	grants map[string]grant // by access token
}

type grant struct {
	principal string
	expiry    time.Time
}

func newAccounts(lifetime time.Duration) (*accounts, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, fmt.Errorf("generate the service account key: %w", err)
	}
	return &accounts{key: key, lifetime: lifetime, grants: map[string]grant{}}, nil
}

func (a *accounts) issue(principal string, expiry time.Time) string {
	token := "gkesim." + rand.Text()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.grants[token] = grant{principal: principal, expiry: expiry}
	return token
}

// holder is the principal of an access token, or empty if it is not valid now.
func (a *accounts) holder(token string) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if g := a.grants[token]; time.Now().Before(g.expiry) {
		return g.principal
	}
	return ""
}

// signer is the service account that signed a JWT, or empty if it is not valid now.
func (a *accounts) signer(token string) string {
	var claims jwt.RegisteredClaims
	key := func(*jwt.Token) (any, error) { return a.key.Public(), nil }
	if _, err := jwt.ParseWithClaims(token, &claims, key, jwt.WithExpirationRequired()); err != nil {
		return ""
	}
	return claims.Issuer
}

// authenticate reads an Authorization header as a Google API does, which takes self-signed JWTs too.
func (a *accounts) authenticate(header string) string {
	token := strings.TrimPrefix(header, "Bearer ")
	if principal := a.holder(token); principal != "" {
		return principal
	}
	return a.signer(token)
}

// Principal tells whom a cluster's endpoint would take the bearer of a token for, at this moment.
func (s *Simulator) Principal(token string) (email string, ok bool) {
	email = s.accounts.holder(token)
	return email, email != ""
}

// credentialsFile is the JSON that Google's libraries read credentials from.
type credentialsFile struct {
	Type             string           `json:"type"`
	ProjectID        string           `json:"project_id,omitempty"`
	ClientEmail      string           `json:"client_email,omitempty"`
	ClientID         string           `json:"client_id,omitempty"`
	ClientSecret     string           `json:"client_secret,omitempty"`
	PrivateKeyID     string           `json:"private_key_id,omitempty"`
	PrivateKey       string           `json:"private_key,omitempty"`
	RefreshToken     string           `json:"refresh_token,omitempty"`
	TokenURI         string           `json:"token_uri,omitempty"`
	ImpersonationURL string           `json:"service_account_impersonation_url,omitempty"`
	Source           *credentialsFile `json:"source_credentials,omitempty"`
}

func (f *credentialsFile) bytes() []byte {
	data, _ := json.Marshal(f)
	return data
}

func (s *Simulator) serviceAccountKey(email string) *credentialsFile {
	_, domain, _ := strings.Cut(email, "@")
	key := &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(s.accounts.key)}
	return &credentialsFile{
		Type:         "service_account",
		ProjectID:    strings.TrimSuffix(domain, ".iam.gserviceaccount.com"),
		ClientEmail:  email,
		PrivateKeyID: "gkesim",
		PrivateKey:   string(pem.EncodeToMemory(key)),
		TokenURI:     s.URL() + "/token",
	}
}

// ServiceAccountKey is a credentials file of type service_account.
func (s *Simulator) ServiceAccountKey(email string) []byte { return s.serviceAccountKey(email).bytes() }

// AuthorizedUser is a credentials file of type authorized_user.
func (s *Simulator) AuthorizedUser(email string) []byte {
	return (&credentialsFile{
		Type:         "authorized_user",
		ClientID:     "gkesim",
		ClientSecret: "gkesim",
		RefreshToken: refreshTokenPrefix + email,
		TokenURI:     s.URL() + "/token",
	}).bytes()
}

// ImpersonatedServiceAccount is a credentials file of type impersonated_service_account.
func (s *Simulator) ImpersonatedServiceAccount(email string) []byte {
	return (&credentialsFile{
		Type:             "impersonated_service_account",
		ImpersonationURL: s.URL() + "/v1/projects/-/serviceAccounts/" + email + ":generateAccessToken",
		Source:           s.serviceAccountKey("source-" + email),
	}).bytes()
}

// ClientOptions point Google's gRPC clients and its Compute client at the simulator, as TestAccount.
func (s *Simulator) ClientOptions() (rpc, compute []option.ClientOption) {
	roots := x509.NewCertPool()
	roots.AddCert(s.ca.cert)
	token := oauth2.StaticTokenSource(&oauth2.Token{AccessToken: s.accounts.issue(TestAccount, s.ca.cert.NotAfter)})
	transport := &oauth2.Transport{Source: token, Base: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}

	rpc = []option.ClientOption{
		option.WithEndpoint(s.Addr()),
		option.WithTokenSource(token),
		option.WithGRPCDialOption(grpc.WithTransportCredentials(credentials.NewClientTLSFromCert(roots, ""))),
	}
	compute = []option.ClientOption{
		option.WithEndpoint(s.URL() + "/compute/v1/"),
		option.WithHTTPClient(&http.Client{Transport: transport}),
	}
	return rpc, compute
}
