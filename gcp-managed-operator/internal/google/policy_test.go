package google

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

// These tests only judge text. Nothing is read, run or contacted.
var policy = Config{AllowedEndpoints: []string{"https://proxy.example:8443"}, AllowedTokenFiles: []string{"/tokens/listed"}}

func TestOnlyGoogleAndListedEndpointsAreAllowed(t *testing.T) {
	g := NewWithT(t)
	for endpoint, allowed := range map[string]bool{
		"https://container.googleapis.com":                           true,
		"https://container-mine.p.googleapis.com/":                   true,
		"https://us-central1-cloudresourcemanager.googleapis.com":    true,
		"https://proxy.example:8443/v1":                              true,
		"https://proxy.example":                                      false,
		"http://container.googleapis.com":                            false,
		"container.googleapis.com:443":                               false,
		"https://container.googleapis.com:8443":                      false,
		"https://container.googleapis.com.other.example":             false,
		"https://container.googleapis.com@other.example":             false,
		"https://other.example/container.googleapis.com":             false,
		"https://bucket.storage.googleapis.com":                      false,
		"https://a-cloudresourcemanager.storage.googleapis.com/path": false,
	} {
		for _, endpoints := range []infrav1.ServiceEndpoints{{Compute: endpoint}, {Container: endpoint}, {IAM: endpoint}, {ResourceManager: endpoint}} {
			g.Expect(policy.checkIdentity(Identity{Endpoints: endpoints}) == nil).To(Equal(allowed), endpoint)
		}
	}
}

func TestACredentialFileCannotUseWhatIsTheOperators(t *testing.T) {
	g := NewWithT(t)
	external := func(source string) string {
		return `{"type": "external_account", "token_url": "https://sts.googleapis.com/v1/token", "credential_source": ` + source + `}`
	}
	impersonating := func(source string) string {
		return `{"type": "impersonated_service_account", "source_credentials": ` + source + `}`
	}
	const key = `{"type": "service_account", "token_uri": "https://oauth2.googleapis.com/token"}`
	for file, refusal := range map[string]string{
		key:                                    "",
		"\ufeff" + key + "\r\n":                "",
		impersonating(key):                     "",
		external(`{"file": "/tokens/listed"}`): "",

		external(`{"file": "/tokens/other"}`):                                                                    "credential_source",
		external(`{"file": "/tokens/listed/../other"}`):                                                          "credential_source",
		external(`{"file": "/tokens/listed", "FILE": "/tokens/other"}`):                                          "credential_source",
		external(`{"url": "https://source.example"}`):                                                            "credential_source",
		external(`{"executable": {"command": "true"}}`):                                                          "credential_source",
		external(`{"file": "/tokens/listed", "environment_id": "aws1"}`):                                         "credential_source",
		external(`{"file": "/tokens/listed", "certificate": {}}`):                                                "credential_source",
		external(`{"executable": {}}, "credential_source": {"file": "/tokens/listed"}`):                          "credential_source",
		impersonating(external(`{"executable": {"command": "true"}}`)):                                           "credential_source",
		`{"type": "service_account", "Token_URI": "https://other.example"}`:                                      "token_uri",
		`{"type": "external_account_authorized_user", "token_url": "https://a.example"}`:                         "token_url",
		`{"type": "service_account", "universe_domain": "other.example"}`:                                        "universe_domain",
		`{"type": "gdch_service_account", "ca_cert_path": "/tokens/other"}`:                                      "type must be",
		`{"type": "impersonated_service_account", "service_account_impersonation_url": "https://other.example"}`: "service_account_impersonation_url",
		strings.Repeat(`{"type": "impersonated_service_account", "source_credentials": `, 9) + key + "}}}}}}}}}": "nested",
		"hunter2": "not a Google credential file",
	} {
		if err := policy.checkIdentity(Identity{Credentials: []byte(file)}); refusal == "" {
			g.Expect(err).NotTo(HaveOccurred(), file)
		} else {
			g.Expect(err).To(MatchError(And(ContainSubstring(refusal), Not(ContainSubstring("hunter2")))), file)
		}
	}
	g.Expect(policy.checkIdentity(Identity{KubeconfigServiceAccount: "a@b"})).To(MatchError(ContainSubstring("needs credentialsRef")))
}
