package google

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"cloud.google.com/go/auth/credentials"
)

const maxImpersonationDepth = 4

// Other names under googleapis.com will not do: some, such as a storage bucket's, are anyone's to have.
var googleAddress = regexp.MustCompile(`^(accounts\.google\.com|(www|oauth2|sts|iamcredentials|compute|container|([a-z0-9-]+-)?cloudresourcemanager|[a-z0-9-]+\.p)\.googleapis\.com):443$`)

// credentialFile holds the keys of a credential file that make the auth library reach outside itself.
type credentialFile struct {
	Type             credentials.CredType `json:"type"`
	UniverseDomain   string               `json:"universe_domain"`
	TokenURI         string               `json:"token_uri"`
	TokenURL         string               `json:"token_url"`
	TokenInfoURL     string               `json:"token_info_url"`
	RevokeURL        string               `json:"revoke_url"`
	ImpersonationURL string               `json:"service_account_impersonation_url"`
	Source           json.RawMessage      `json:"source_credentials"`
}

// Windows editors put one at the start of a file.
func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\ufeff")) }

// parseCredentials never passes on the decoder's error, which can quote the secret.
func parseCredentials(data []byte) (credentialFile, error) {
	var file credentialFile
	if json.Unmarshal(data, &file) != nil {
		return file, errors.New("not a Google credential file in JSON")
	}
	return file, nil
}

func (c *Config) trustedEndpoints() []string {
	all := append([]string{c.Endpoints.Compute, c.Endpoints.Container, c.Endpoints.IAM, c.Endpoints.ResourceManager}, c.AllowedEndpoints...)
	return slices.DeleteFunc(all, func(endpoint string) bool { return endpoint == "" })
}

// checkIdentity refuses whatever would send a token to a server of the author's choosing, or use
// the operator's files, environment or network position.
func (c *Config) checkIdentity(identity Identity) error {
	err := errors.Join(
		c.checkEndpoint("serviceEndpoints.compute", identity.Endpoints.Compute),
		c.checkEndpoint("serviceEndpoints.container", identity.Endpoints.Container),
		c.checkEndpoint("serviceEndpoints.iam", identity.Endpoints.IAM),
		c.checkEndpoint("serviceEndpoints.resourceManager", identity.Endpoints.ResourceManager))
	switch {
	case err != nil:
		return err
	case identity.Credentials != nil:
		if err := c.checkCredentials(withoutBOM(identity.Credentials), 0); err != nil {
			return fmt.Errorf("credentials: %w", err)
		}
	case identity.KubeconfigServiceAccount != "":
		return errors.New("kubeconfigServiceAccount needs credentialsRef")
	}
	return nil
}

func (c *Config) checkEndpoint(field, endpoint string) error {
	if endpoint == "" {
		return nil
	}
	target, err := address(endpoint)
	if err != nil {
		return fmt.Errorf("%s is not an https URL", field)
	}
	same := func(trusted string) bool {
		other, _ := address(trusted) // New has checked them.
		return other == target
	}
	if !googleAddress.MatchString(target) && !slices.ContainsFunc(c.trustedEndpoints(), same) {
		return fmt.Errorf("%s names %s, which is neither Google's nor in the operator's --allowed-endpoints", field, target)
	}
	return nil
}

func (c *Config) checkCredentials(data []byte, depth int) error {
	file, err := parseCredentials(data)
	if err != nil {
		return err
	}
	if file.UniverseDomain != "" && file.UniverseDomain != "googleapis.com" {
		return errors.New("universe_domain must be googleapis.com")
	}
	err = errors.Join(
		c.checkEndpoint("token_uri", file.TokenURI),
		c.checkEndpoint("token_url", file.TokenURL),
		c.checkEndpoint("token_info_url", file.TokenInfoURL),
		c.checkEndpoint("revoke_url", file.RevokeURL),
		c.checkEndpoint("service_account_impersonation_url", file.ImpersonationURL))
	if err != nil {
		return err
	}
	switch file.Type {
	case credentials.ServiceAccount, credentials.AuthorizedUser, credentials.ExternalAccountAuthorizedUser:
		return nil
	case credentials.ExternalAccount:
		return c.checkTokenSource(data)
	case credentials.ImpersonatedServiceAccount:
		if depth >= maxImpersonationDepth {
			return fmt.Errorf("source_credentials is nested more than %d deep", maxImpersonationDepth)
		}
		return c.checkCredentials(file.Source, depth+1)
	default:
		return errors.New("type must be service_account, authorized_user, impersonated_service_account, external_account or external_account_authorized_user")
	}
}

// checkTokenSource admits only a listed file. A URL, a command, a certificate and AWS's metadata
// would each yield something of the operator's.
func (c *Config) checkTokenSource(data []byte) error {
	// This decodes as the library does, so that repeated or oddly cased keys mean the same to both.
	var file struct {
		Source *struct {
			File          string    `json:"file"`
			URL           string    `json:"url"`
			EnvironmentID string    `json:"environment_id"`
			Executable    *struct{} `json:"executable"`
			Certificate   *struct{} `json:"certificate"`
		} `json:"credential_source"`
	}
	if json.Unmarshal(data, &file) != nil || file.Source == nil {
		return errors.New("credential_source is missing or malformed")
	}
	source := file.Source
	if source.URL != "" || source.EnvironmentID != "" || source.Executable != nil || source.Certificate != nil || !slices.Contains(c.AllowedTokenFiles, source.File) {
		return errors.New("credential_source must be a file that is in the operator's --allowed-token-files")
	}
	return nil
}
