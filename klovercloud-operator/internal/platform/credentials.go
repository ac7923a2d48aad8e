package platform

import (
	"cmp"
	"crypto/rand"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/keys"
)

const (
	// Pipelines name this agent, and no remote one can, as their names have no underscore.
	localAgentName = "local_agent"

	day                 = 24 * time.Hour
	localTokenLifetime  = 60 * day
	remoteTokenLifetime = 365 * day

	remotePrefix = "remote-"

	passwordKey = "password"
	tokenKey    = "token"
	urlKey      = "url"
)

// Credentials are the confidential inputs of an install's components.
type Credentials struct {
	Keys                           keys.Ring
	DatabaseUser, DatabasePassword string
	AdminPassword, MailPassword    string
	AgentToken                     keys.Token

	// AdminSecret holds the generated password. It is nil if the spec gives one.
	AdminSecret *corev1.Secret
	// RemoteSecrets are for carrying to other clusters, and RemoteAgents describes them.
	RemoteSecrets []client.Object
	RemoteAgents  []v1alpha1.RemoteAgentStatus
	// Renewal is when the first token is due to be replaced.
	Renewal time.Time
	// Ignored explains each given password or token that has no effect.
	Ignored []string

	seeded bool
}

// Stored is what earlier passes left in the cluster.
type Stored struct {
	Keys keys.Ring
	// KeysCreated is when the tokens' first term began.
	KeysCreated time.Time
	// AdminSecret is nil if there is none.
	AdminSecret *corev1.Secret
	// LastPassword is the administrator's password that security was last given, if any.
	LastPassword string
	// Seeded is set once the administrator has been created with that.
	Seeded bool
}

// KeysSecret returns the Secret that stores ring. No Pod reads it. It has no owner reference,
// for which the garbage collector would delete it as soon as it is restored from a backup.
func (i *Install) KeysSecret(ring keys.Ring) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: i.Owner.marked(i.Owner.Namespace, i.KeysSecretName()), Data: ring.Data()}
}

// KeysSecretName returns the name of that Secret.
func (i *Install) KeysSecretName() string { return i.Owner.ChildName("keys") }

// AdminSecretName returns the name of the Secret for a generated password.
func (i *Install) AdminSecretName() string { return i.Owner.ChildName("admin") }

// GeneratesAdminPassword reports whether the spec leaves the password to the operator.
func (i *Install) GeneratesAdminPassword() bool {
	return i.spec.Security.User.Password == "" && i.spec.Security.User.PasswordSecretRef == nil
}

// Credentials resolves the spec's passwords, and mints the tokens that are current at now.
func (i *Install) Credentials(secrets Secrets, stored Stored, now time.Time) (*Credentials, error) {
	db, security := i.spec.DB, i.spec.Security
	c := &Credentials{Keys: stored.Keys, seeded: stored.Seeded}
	var userErr, passwordErr, mailErr error
	c.DatabaseUser, userErr = secrets.credential("spec.db.user_name_secret_ref", db.UserName, db.UserNameSecretRef, "username")
	c.DatabasePassword, passwordErr = secrets.credential("spec.db.password_secret_ref", db.Password, db.PasswordSecretRef, passwordKey)
	c.MailPassword, mailErr = secrets.credential("spec.security.mail_server_host_email_secret_ref",
		security.MailServerHostEmailSecret, security.MailServerHostEmailSecretRef, passwordKey)
	return c, errors.Join(userErr, passwordErr, mailErr,
		i.resolveAdminPassword(c, secrets, stored), i.resolveAgentToken(c, secrets, stored, now), i.mintRemoteTokens(c, stored, now))
}

func (i *Install) resolveAdminPassword(c *Credentials, secrets Secrets, stored Stored) error {
	user := i.spec.Security.User
	wanted, err := secrets.credential("spec.security.user.password_secret_ref", user.Password, user.PasswordSecretRef, passwordKey)
	if err != nil && stored.LastPassword == "" {
		return err // Later the Secret has served its purpose, and may go.
	}
	if i.GeneratesAdminPassword() {
		if stored.AdminSecret != nil {
			wanted = trimFile(string(stored.AdminSecret.Data[passwordKey]))
		}
		wanted = cmp.Or(wanted, stored.LastPassword, rand.Text())
		// It has no owner, because the account that it opens outlives the install, in the database.
		c.AdminSecret = &corev1.Secret{
			ObjectMeta: i.Owner.marked(i.Owner.Namespace, i.AdminSecretName()),
			Data:       map[string][]byte{"email": []byte(user.Email), passwordKey: []byte(wanted)},
		}
	}
	c.AdminPassword = cmp.Or(wanted, stored.LastPassword)
	if stored.Seeded {
		c.AdminPassword = cmp.Or(stored.LastPassword, wanted)
	}
	if wanted != "" && wanted != c.AdminPassword {
		c.Ignored = append(c.Ignored, "The administrator was created with another password, and the platform reads it only once: change it in the platform.")
	}
	return nil
}

func (i *Install) resolveAgentToken(c *Credentials, secrets Secrets, stored Stored, now time.Time) error {
	text, err := secrets.credential("spec.agent.token_secret_ref", i.spec.Agent.Token, i.spec.Agent.TokenSecretRef, tokenKey)
	if err != nil {
		return err
	}
	if text != "" {
		if token, err := keys.ParseToken(text); err == nil && stored.Keys.Agent.Signed(token) && token.Expires.After(now) {
			c.AgentToken = token
			c.renewBy(token.Expires)
			return nil
		}
		c.Ignored = append(c.Ignored, "The token of spec.agent has expired or is not signed by this install's key, so the agent uses one that the operator minted: remove it.")
	}
	c.AgentToken, err = c.mint(localAgentName, keys.CurrentTerm(stored.KeysCreated, now, localTokenLifetime))
	return err
}

func (i *Install) mintRemoteTokens(c *Credentials, stored Stored, now time.Time) error {
	for _, agent := range i.spec.RemoteAgents {
		lifetime := cmp.Or(time.Duration(agent.TokenLifetimeDays)*day, remoteTokenLifetime)
		token, err := c.mint(agent.Name, keys.CurrentTerm(stored.KeysCreated, now, lifetime))
		if err != nil {
			return err
		}
		secret := &corev1.Secret{
			ObjectMeta: i.Owner.child(remotePrefix + agent.Name),
			Data:       map[string][]byte{tokenKey: []byte(token.Text), urlKey: []byte(cmp.Or(apiBase(string(agent.URL)), i.URLs().APIService))},
		}
		c.RemoteSecrets = append(c.RemoteSecrets, secret)
		c.RemoteAgents = append(c.RemoteAgents, v1alpha1.RemoteAgentStatus{Name: agent.Name, Secret: secret.Name, Expires: metav1.NewTime(token.Expires)})
	}
	return nil
}

func (c *Credentials) mint(agent string, term keys.Term) (keys.Token, error) {
	c.renewBy(term.Renewal())
	return c.Keys.Agent.Mint(agent, term)
}

func (c *Credentials) renewBy(due time.Time) {
	if c.Renewal.IsZero() || due.Before(c.Renewal) {
		c.Renewal = due
	}
}
