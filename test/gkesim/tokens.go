package gkesim

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"cloud.google.com/go/iam/credentials/apiv1/credentialspb"
	"golang.org/x/oauth2"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"
)

const refreshTokenPrefix = "refresh."

// iamCredentials is the IAM Service Account Credentials API.
type iamCredentials struct {
	credentialspb.UnimplementedIAMCredentialsServer

	sim *Simulator
}

func (i *iamCredentials) GenerateAccessToken(
	_ context.Context, req *credentialspb.GenerateAccessTokenRequest,
) (*credentialspb.GenerateAccessTokenResponse, error) {
	email, ok := strings.CutPrefix(req.GetName(), "projects/-/serviceAccounts/")
	if !ok || !strings.Contains(email, "@") {
		return nil, invalid("Invalid form of account ID %q.", req.GetName())
	}
	if len(req.GetScope()) == 0 {
		return nil, invalid("Scope required.")
	}
	lifetime := i.sim.accounts.lifetime
	if req.GetLifetime() != nil {
		if req.GetLifetime().AsDuration() > time.Hour {
			return nil, invalid("The lifetime may be at most 3600 seconds.")
		}
		lifetime = min(lifetime, req.GetLifetime().AsDuration())
	}
	expiry := time.Now().Add(lifetime)
	return &credentialspb.GenerateAccessTokenResponse{
		AccessToken: i.sim.accounts.issue(email, expiry),
		ExpireTime:  timestamppb.New(expiry),
	}, nil
}

// routeOAuth serves what credentials files point at: OAuth, token exchange and impersonation.
func (s *Simulator) routeOAuth(mux *http.ServeMux) {
	token := func(w http.ResponseWriter, r *http.Request) { s.grantToken(w, r, s.principalOfGrant(r)) }
	mux.HandleFunc("POST /token", token)
	mux.HandleFunc("POST /v1/token", token)
	mux.HandleFunc("POST /v1/projects/-/serviceAccounts/{account}", s.impersonate)
}

func (s *Simulator) principalOfGrant(r *http.Request) string {
	r.Body = http.MaxBytesReader(nil, r.Body, 1<<20)
	switch r.PostFormValue("grant_type") {
	case "urn:ietf:params:oauth:grant-type:jwt-bearer":
		return s.accounts.signer(r.PostFormValue("assertion"))
	case "urn:ietf:params:oauth:grant-type:token-exchange":
		if r.PostFormValue("subject_token") != "" {
			return FederatedAccount
		}
	case "refresh_token":
		if email, ok := strings.CutPrefix(r.PostFormValue("refresh_token"), refreshTokenPrefix); ok {
			return email
		}
	}
	return ""
}

func (s *Simulator) grantToken(w http.ResponseWriter, r *http.Request, principal string) {
	call := Call{Method: "token", Resource: principal, Principal: principal}
	s.answerREST(w, r, call, func(context.Context) (any, error) {
		expiry := time.Now().Add(s.accounts.lifetime)
		return &oauth2.Token{
			AccessToken: s.accounts.issue(principal, expiry),
			TokenType:   "Bearer",
			ExpiresIn:   int64(s.accounts.lifetime.Seconds()),
		}, nil
	})
}

func (s *Simulator) impersonate(w http.ResponseWriter, r *http.Request) {
	name := "projects/-/serviceAccounts/" + strings.TrimSuffix(r.PathValue("account"), ":generateAccessToken")
	caller := s.accounts.authenticate(r.Header.Get("Authorization"))
	call := Call{Method: "GenerateAccessToken", Resource: name, Principal: caller}
	s.answerREST(w, r, call, func(ctx context.Context) (any, error) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return nil, err
		}
		req := &credentialspb.GenerateAccessTokenRequest{}
		if err := protojson.Unmarshal(body, req); err != nil {
			return nil, invalid("Invalid JSON payload received: %v", err)
		}
		req.Name = name
		return (&iamCredentials{sim: s}).GenerateAccessToken(ctx, req)
	})
}

// metadataHandler is as much of the metadata server as ambient credentials need.
func (s *Simulator) metadataHandler() http.Handler {
	const account = "/computeMetadata/v1/instance/service-accounts/default/"
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+account+"token", func(w http.ResponseWriter, r *http.Request) {
		s.grantToken(w, r, AmbientAccount)
	})
	for path, value := range map[string]string{
		"/{$}":                                   "",
		account + "email":                        AmbientAccount,
		"/computeMetadata/v1/project/project-id": "gkesim",
	} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, value) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Metadata-Flavor", "Google")
		mux.ServeHTTP(w, r)
	})
}
