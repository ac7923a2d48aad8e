package platform

import (
	"cmp"
	"strings"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/shared/status"
)

// Frontend is the layout of a Console.
type Frontend struct {
	Layout

	// URL is the published address, or else the one inside the cluster.
	URL string

	authURL, apiURL, webSocketURL string
}

// NewFrontend lays out console. The install that it refers to may be nil.
func NewFrontend(console *v1alpha1.Console, install *v1alpha1.KlovercloudCD) *Frontend {
	spec := &console.Spec
	common, authURL, apiURL := spec.Settings, string(spec.Console.AuthEndpoint), string(spec.Console.APIEndpoint)
	if install != nil {
		from, hub := install.Spec.Settings, NewInstall(install)
		common = inherit(common, v1alpha1.Settings{
			Version: from.Version, Registry: from.Registry, ImagePullPolicy: from.ImagePullPolicy, ImagePullSecrets: from.ImagePullSecrets,
		})
		authURL, apiURL = cmp.Or(authURL, hub.publicURL(Security)), cmp.Or(apiURL, hub.publicURL(APIService))
	}
	f := &Frontend{
		Layout:  newLayout(NewOwner(v1alpha1.ConsoleKind, console), common),
		authURL: authURL, apiURL: apiURL,
		webSocketURL: cmp.Or(spec.Console.APIEndpointWS, "ws"+strings.TrimPrefix(apiURL, "http")),
	}
	f.add(&consoleComponent, common, spec.Console.Workload)
	f.shield(nil, unpublished)
	f.URL = f.Owner.serviceURL("http", Console)
	if expose := spec.Expose; expose != nil {
		f.Routes = append(f.Routes, route(f.Owner, Console, expose.Route, expose.Endpoint))
		f.URL = "https://" + expose.Host
	}
	return f
}

// SecretNames returns the Secrets that the console refers to.
func (f *Frontend) SecretNames() []string { return f.secretNames() }

// Workload renders the console.
func (f *Frontend) Workload(secrets Secrets) (Workload, error) {
	if f.authURL == "" || f.apiURL == "" {
		return Workload{}, status.Stall(v1alpha1.ReasonInvalidSettings,
			"browsers must reach security and api-service: publish both in the install's spec.expose, or set spec.console.auth_endpoint and api_endpoint")
	}
	return render(f.Owner, f.Members[0], vars{
		"V1_AUTH_ENDPOINT":   apiBase(f.authURL) + "/",
		"V1_API_ENDPOINT":    apiBase(f.apiURL) + "/",
		"V1_API_ENDPOINT_WS": apiBase(f.webSocketURL) + "/",
	}, secrets, "")
}
