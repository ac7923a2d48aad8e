package workers

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	bootstrapapi "k8s.io/cluster-bootstrap/token/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
)

// TokensSecret is on the host, and holds each token under its name and the whole command under <name>.command.
// It exists for as long as the tenant may hold anything that Sync made.
const TokensSecret = "join-tokens"

type token struct{ name, id, secret, expiration string }

// tokens returns those that have not expired. Each is derived from its request, so none needs storing.
func (s *Setup) tokens() []token {
	if s.Tenant.Spec.Workers == nil {
		return nil
	}
	var tokens []token
	for _, request := range s.Tenant.Spec.Workers.JoinTokens {
		if !request.ExpiresAt.After(s.Now) {
			continue
		}
		expiration := request.ExpiresAt.UTC().Format(time.RFC3339)
		mac := hmac.New(sha256.New, s.Keys.JoinKey)
		fmt.Fprint(mac, request.Name, " ", expiration)
		text := strings.ToLower(base32.StdEncoding.EncodeToString(mac.Sum(nil)))
		id, rest := text[:bootstrapapi.BootstrapTokenIDBytes], text[bootstrapapi.BootstrapTokenIDBytes:]
		tokens = append(tokens, token{name: request.Name, id: id, secret: rest[:bootstrapapi.BootstrapTokenSecretBytes], expiration: expiration})
	}
	return tokens
}

// HostSecret returns TokensSecret.
func (s *Setup) HostSecret() *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: controlplane.Meta(s.Tenant, TokensSecret), Data: map[string][]byte{}}
	pin := sha256.Sum256(s.Keys.CA.Certificate.RawSubjectPublicKeyInfo)
	for _, t := range s.tokens() {
		secret.Data[t.name] = []byte(t.id + "." + t.secret)
		secret.Data[t.name+".command"] = fmt.Appendf(nil, "kubeadm join %s --token %s --discovery-token-ca-cert-hash sha256:%x\n", s.Endpoints.API, secret.Data[t.name], pin)
	}
	return secret
}

// SyncTokens is the part of Sync that makes and revokes tokens. It needs no endpoint or version.
func (s *Setup) SyncTokens(ctx context.Context, tenant apply.Applier) error {
	tokens := s.tokens()
	// Only metadata, and only so much: the tenant decides how many Secrets carry our label.
	live := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	if err := tenant.Client.List(ctx, live, client.InNamespace(metav1.NamespaceSystem), client.Limit(128),
		client.MatchingLabels{apply.ManagedByLabel: tenant.Operator}, client.MatchingFields{"type": string(corev1.SecretTypeBootstrapToken)}); err != nil {
		return fmt.Errorf("listing join tokens: %w", err)
	}
	for _, item := range live.Items {
		if !slices.ContainsFunc(tokens, func(t token) bool { return item.Name == bootstrapapi.BootstrapTokenSecretPrefix+t.id }) {
			if _, err := tenant.Delete(ctx, &corev1.Secret{ObjectMeta: system(item.Name)}); err != nil {
				return fmt.Errorf("revoking a join token: %w", err)
			}
		}
	}
	for _, t := range tokens {
		if _, err := tenant.Apply(ctx, &corev1.Secret{
			ObjectMeta: system(bootstrapapi.BootstrapTokenSecretPrefix + t.id),
			Type:       corev1.SecretTypeBootstrapToken,
			Data: map[string][]byte{
				bootstrapapi.BootstrapTokenDescriptionKey:      []byte(t.name),
				bootstrapapi.BootstrapTokenIDKey:               []byte(t.id),
				bootstrapapi.BootstrapTokenSecretKey:           []byte(t.secret),
				bootstrapapi.BootstrapTokenExpirationKey:       []byte(t.expiration),
				bootstrapapi.BootstrapTokenExtraGroupsKey:      []byte(joinGroup),
				bootstrapapi.BootstrapTokenUsageAuthentication: []byte("true"),
				bootstrapapi.BootstrapTokenUsageSigningKey:     []byte("true"),
			},
		}); err != nil {
			return err
		}
	}
	return nil
}
