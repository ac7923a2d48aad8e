package platform

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/keys"
	"github.com/quintet-operators/quintet/shared/status"
)

// Spoke is the layout of an ExternalAgent.
type Spoke struct {
	Layout

	agent *v1alpha1.Agent
}

// Hub is where an ExternalAgent gets its jobs, and as whom.
type Hub struct {
	URL   string
	Token keys.Token
}

// NewSpoke lays out external.
func NewSpoke(external *v1alpha1.ExternalAgent) *Spoke {
	spec := &external.Spec
	s := &Spoke{Layout: newLayout(NewOwner(v1alpha1.ExternalAgentKind, external), spec.Settings), agent: &spec.Agent}
	s.add(&externalAgentComponent, spec.Settings, spec.Agent.Workload)
	// The agent listens on a port that changes workloads for anyone who asks.
	s.shield(nil, unpublished)
	s.askForAgent(ExternalAgent, s.agent)
	return s
}

// SecretNames returns the Secrets that the agent refers to.
func (s *Spoke) SecretNames() []string { return s.secretNames(s.agent.TokenSecretRef) }

// Hub resolves the token and the address of api-service.
func (s *Spoke) Hub(secrets Secrets) (Hub, error) {
	field, ref := "spec.agent.token", s.agent.TokenSecretRef
	if ref != nil {
		field += "_secret_ref"
	}
	text, err := secrets.credential(field, s.agent.Token, ref, tokenKey)
	if err != nil {
		return Hub{}, err
	}
	token, err := keys.ParseToken(text)
	if err != nil {
		return Hub{}, status.Stall(v1alpha1.ReasonInvalidToken, "%s: %w", field, err)
	}
	address := string(s.agent.EventStoreURL)
	if address == "" {
		address, err = secrets.credential("spec.agent.event_store_url is not set", "", &v1alpha1.SecretKeyRef{Name: ref.Name}, urlKey)
		if err != nil {
			return Hub{}, err
		}
		if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.User != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return Hub{}, status.Stall(v1alpha1.ReasonInvalidSettings, "%s: the key url of the Secret %s is not a plain http or https URL", field, ref.Name)
		}
	}
	return Hub{URL: apiBase(address), Token: token}, nil
}

// Workload renders the agent.
func (s *Spoke) Workload(hub Hub, secrets Secrets) (Workload, error) {
	// The token is unguessable, so the digest needs no salt.
	return render(s.Owner, s.Members[0], agentEnv(s.agent, hub.Token, hub.URL, ""), secrets, "")
}

func agentEnv(agent *v1alpha1.Agent, token keys.Token, hubURL, terminalURL string) vars {
	return vars{
		hubURLVar: apiBase(hubURL),
		"TOKEN":   token.Text,
		// api-service takes the name from the token for some requests, and from this for others.
		"AGENT_NAME":              token.Agent,
		"PULL_SIZE":               string(cmp.Or(agent.PullSize, "4")),
		"LIGHTHOUSE_ENABLED":      strconv.FormatBool(agent.LightHouseEnabled.On()),
		"TERMINAL_BASE_URL":       cmp.Or(string(agent.TerminalBaseURL), terminalURL, "http://localhost:8080"),
		"TERMINAL_API_VERSION":    cmp.Or(agent.TerminalAPIVersion, "api/v1"),
		"KAFKA_PUBLISHER_ENABLED": "false",
		"ENABLE_OPENTRACING":      "false",
	}
}

// apiBase makes an address that is not empty end in /api/v1, since components only append to it.
func apiBase(address string) string {
	if address == "" {
		return ""
	}
	return strings.TrimSuffix(strings.TrimRight(address, "/"), apiPath) + apiPath
}
