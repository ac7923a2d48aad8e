package controllers_test

import (
	"encoding/json"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/controllers"
	"github.com/quintet-operators/quintet/shared/status"
)

// verify checks a token as api-service would at this time.
func (f *fixture) verify(token string, at time.Time) error {
	key, err := jwt.ParseRSAPublicKeyFromPEM([]byte(f.env("cd-api-service")["PUBLIC_KEY_INTERNAL_CALL"]))
	f.Expect(err).NotTo(HaveOccurred())
	_, err = jwt.Parse(token, func(*jwt.Token) (any, error) { return key, nil },
		jwt.WithExpirationRequired(), jwt.WithIssuedAt(), jwt.WithTimeFunc(func() time.Time { return at }))
	return err
}

func (f *fixture) secretValue(name, key string) string {
	return string(await[corev1.Secret](f, name).Data[key])
}

func (f *fixture) events() []eventsv1.Event {
	var list eventsv1.EventList
	f.Expect(k8s.List(f.t.Context(), &list, client.InNamespace(f.namespace))).To(Succeed())
	return list.Items
}

func withRemoteAgent(s *v1alpha1.KlovercloudCDSpec) {
	s.RemoteAgents = []v1alpha1.RemoteAgent{{Name: "far"}}
}

func TestAMissingSecretIsNamedAndAwaited(t *testing.T) {
	f := parallelFixture(t)
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) {
		s.DB.Password, s.DB.PasswordSecretRef = "", &v1alpha1.SecretKeyRef{Name: "login"}
	})
	f.awaitCondition(cd, status.Ready, v1alpha1.ReasonSecretMissing, "spec.db.password_secret_ref: create the Secret login")
	login := f.createSecret("login", map[string]string{"other": "x"})
	f.awaitCondition(cd, status.Ready, v1alpha1.ReasonSecretMissing, "has no key password")
	f.Expect(f.templates()).To(BeEmpty())

	f.edit(login, func() { login.Data["password"] = []byte("\ufeffp@/:% +\r\n") })
	f.settle(cd)
	f.Expect(f.env("cd-security")).To(HaveKeyWithValue("MONGO_PASSWORD", "p%40%2F%3A%25%20%2B"))
}

func TestAChangedSecretRollsExactlyTheComponentsThatReadIt(t *testing.T) {
	f := parallelFixture(t)
	secret := f.createSecret("all", map[string]string{"password": "1", "mail": "1", "EXTRA": "1", "unused": "1"})
	cd := f.readyInstall(func(s *v1alpha1.KlovercloudCDSpec) {
		s.DB.Password, s.DB.PasswordSecretRef = "", &v1alpha1.SecretKeyRef{Name: "all"}
		s.Security.MailServerHostEmailSecretRef = &v1alpha1.SecretKeyRef{Name: "all", Key: "mail"}
		s.CoreEngine.Env = []v1alpha1.EnvVar{{Name: "EXTRA", SecretRef: &v1alpha1.SecretKeyRef{Name: "all"}}}
	})
	for _, change := range []struct {
		key, variable string
		rolls         []string
	}{
		{"password", "MONGO_PASSWORD", []string{"cd-security", "cd-integration-manager", "cd-event-bank"}},
		{"mail", "MAIL_SERVER_HOST_EMAIL_SECRET", []string{"cd-security"}},
		{"EXTRA", "EXTRA", []string{"cd-core-engine"}},
	} {
		before := f.templates()
		f.edit(secret, func() { secret.Data[change.key], secret.Data["unused"] = []byte("2"), []byte(change.key) })
		f.settleUntil(cd, change.rolls[0], change.variable, "2")
		f.Expect(f.rolledSince(before)).To(ConsistOf(change.rolls))
	}

	f.edit(cd, func() { cd.Spec.CoreEngine.Env = nil })
	f.settle(cd)
	f.Eventually(f.secretNames).ShouldNot(ContainElement(HavePrefix("cd-core-engine")))
}

func TestNoSecretShowsOutsideSecrets(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall(withRemoteAgent, func(s *v1alpha1.KlovercloudCDSpec) { s.Security.MailServerHostEmailSecret = "mail-password" })
	visible, err := json.Marshal([]any{f.deployments(), cd.Status, f.events()})
	f.Expect(err).NotTo(HaveOccurred())
	for _, secret := range []string{
		"database-password", "mail-password", "PRIVATE KEY", f.secretValue("cd-admin", "password"),
		f.secretValue("cd-keys", "salt"), f.env("cd-agent")["TOKEN"], f.secretValue("cd-remote-far", "token"),
	} {
		f.Expect(string(visible)).NotTo(ContainSubstring(secret))
	}
	for name := range f.templates() {
		f.Expect(f.env(name)).NotTo(ContainElement(f.secretValue("cd-keys", "agent.key")), "no Pod needs the key that signs tokens")
	}
}

func TestAGeneratedPasswordIsMadeOnceAndOutlivesTheInstall(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall()
	admin := await[corev1.Secret](f, cd.Status.AdminSecret)
	password := string(admin.Data["password"])
	f.Expect(len(password)).To(BeNumerically(">=", 20))
	f.Expect(f.env("cd-security")).To(HaveKeyWithValue("USER_PASSWORD", password))
	f.Expect(admin.OwnerReferences).To(BeEmpty())
	f.Expect(await[corev1.Secret](f, "cd-keys").OwnerReferences).To(BeEmpty(), "the garbage collector would take a restored copy")
	userKey := f.secretValue("cd-keys", "user.key")

	f.delete(admin)
	f.Expect(f.secretValue("cd-admin", "password")).To(Equal(password))

	f.delete(cd)
	f.awaitAbsent(cd, "cd")
	// The garbage collector would do this.
	f.delete(f.secretOf("cd-security"))
	// The build namespace never finishes terminating without its controller.
	again := f.install(func(s *v1alpha1.KlovercloudCDSpec) { s.CoreEngine.BuildNamespace = "not-granted" })
	f.settleAt(again, v1alpha1.ReasonNotGranted, "")
	f.Expect(f.env("cd-security")).To(HaveKeyWithValue("USER_PASSWORD", password))
	f.Expect(f.env("cd-security")).To(HaveKeyWithValue("PRIVATE_KEY", userKey), "as after a restore, keys that are still there are kept")
}

func TestALaterAdministratorPasswordIsReportedAsHavingNoEffect(t *testing.T) {
	f := parallelFixture(t)
	secret := f.createSecret("initial", map[string]string{"password": "first"})
	cd := f.readyInstall(func(s *v1alpha1.KlovercloudCDSpec) {
		s.Security.User.PasswordSecretRef = &v1alpha1.SecretKeyRef{Name: "initial"}
	})
	f.Expect(f.isAbsent(&corev1.Secret{}, "cd-admin")).To(BeTrue())
	before := f.templates()

	f.edit(secret, func() { secret.Data["password"] = []byte("second") })
	f.awaitCondition(cd, v1alpha1.CredentialsIgnored, v1alpha1.ReasonNotInEffect, "change it in the platform")
	f.Expect(f.env("cd-security")).To(HaveKeyWithValue("USER_PASSWORD", "first"))

	repeatFirstStart := func() {
		f.delete(await[appsv1.Deployment](f, "cd-security"))
		await[appsv1.Deployment](f, "cd-security")
		f.touch(cd)
		f.settle(cd)
		f.Expect(f.env("cd-security")).To(HaveKeyWithValue("USER_PASSWORD", "first"))
	}
	repeatFirstStart()
	f.awaitCondition(cd, v1alpha1.CredentialsIgnored, v1alpha1.ReasonNotInEffect, "")

	f.delete(secret)
	repeatFirstStart()
	f.Expect(meta.FindStatusCondition(cd.Status.Conditions, v1alpha1.CredentialsIgnored)).To(BeNil())
	f.Expect(f.rolledSince(before)).To(BeEmpty())
}

func TestRaisingACounterRotatesThatKeyAlone(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall(withRemoteAgent)
	before, remoteToken := f.templates(), f.secretValue("cd-remote-far", "token")

	f.edit(cd, func() { cd.Spec.Keys.UserRotation = 1 })
	f.settle(cd)
	f.Expect(f.rolledSince(before)).To(ConsistOf("cd-api-service", "cd-security"))
	f.Expect(f.env("cd-api-service")["PUBLIC_KEY"]).To(Equal(f.env("cd-security")["PUBLIC_KEY"]))
	f.Expect(f.verify(remoteToken, time.Now())).To(Succeed())

	before = f.templates()
	f.edit(cd, func() { cd.Spec.Keys = v1alpha1.Keys{AgentRotation: 1} })
	f.settle(cd)
	f.Expect(f.rolledSince(before)).To(ConsistOf("cd-api-service", "cd-agent"), "lowering a counter rotates nothing")
	f.Expect(f.verify(remoteToken, time.Now())).To(MatchError(jwt.ErrTokenSignatureInvalid))
	f.Expect(f.verify(f.secretValue("cd-remote-far", "token"), time.Now())).To(Succeed())
	f.Expect(f.verify(f.env("cd-agent")["TOKEN"], time.Now())).To(Succeed())
}

func TestDamagedKeysAreNotReplacedAndDeletedOnesAre(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall()
	secret := await[corev1.Secret](f, "cd-keys")
	userKey := f.env("cd-security")["PRIVATE_KEY"]

	f.edit(secret, func() { secret.Labels = nil })
	await(f, secret.Name, func(g Gomega, s *corev1.Secret) { g.Expect(s.Labels).NotTo(BeEmpty()) })
	f.Expect(f.secretValue("cd-keys", "user.key")).To(Equal(userKey))

	f.edit(secret, func() { secret.Data["agent.key"] = []byte("damaged") })
	f.awaitCondition(cd, status.Stalled, v1alpha1.ReasonInvalidKeys, "agent.key is not an RSA private key")
	f.Expect(f.secretValue("cd-keys", "agent.key")).To(Equal("damaged"))

	f.delete(secret)
	f.settle(cd)
	f.Expect(f.env("cd-security")["PRIVATE_KEY"]).NotTo(Equal(userKey))
	f.Eventually(f.events).Should(ContainElement(HaveField("Reason", "KeysLost")))
}

func TestTokensAreRenewedLongBeforeTheyEnd(t *testing.T) {
	f := parallelFixture(t)
	var ahead atomic.Int64
	now := func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	operator := f.startOperator(func(b *controllers.Base) { b.Now = now })
	const day = 24 * time.Hour
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) {
		s.RemoteAgents = []v1alpha1.RemoteAgent{{Name: "far", TokenLifetimeDays: 10, URL: "https://own.example.com"}}
		// A stalled install must come back for its tokens too.
		s.Agent.LightHouseEnabled = "true"
	})
	f.settleAt(cd, v1alpha1.ReasonNotGranted, "")
	before, remote := f.templates(), f.secretValue("cd-remote-far", "token")
	f.Expect(f.secretValue("cd-remote-far", "url")).To(Equal("https://own.example.com/api/v1"))
	result, err := (&controllers.KlovercloudCDReconciler{Base: operator.base}).Reconcile(t.Context(), reconcile.Request{NamespacedName: client.ObjectKeyFromObject(cd)})
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(result.RequeueAfter).To(BeNumerically("~", 5*day, time.Hour))

	ahead.Store(int64(6 * day))
	f.touch(cd)
	f.settleAt(cd, v1alpha1.ReasonNotGranted, "")
	f.Expect(f.verify(remote, now())).To(Succeed(), "the copy in the other cluster must go on working")
	f.Expect(f.verify(f.secretValue("cd-remote-far", "token"), now().Add(8*day))).To(Succeed())
	f.Expect(cd.Status.RemoteAgents).To(ConsistOf(HaveField("Expires.Time", BeTemporally("~", now().Add(9*day), time.Hour))))
	f.Expect(f.rolledSince(before)).To(BeEmpty())

	ahead.Store(int64(31 * day))
	f.touch(cd)
	f.settleAt(cd, v1alpha1.ReasonNotGranted, "")
	f.Expect(f.rolledSince(before)).To(ConsistOf("cd-agent"))
	f.Expect(f.verify(f.env("cd-agent")["TOKEN"], now().Add(58*day))).To(Succeed())
}

func TestTheLocalAgentUsesAGivenTokenOnlyIfTheInstallWouldAcceptIt(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall(withRemoteAgent, func(s *v1alpha1.KlovercloudCDSpec) { s.Agent.Token = "from-an-old-manifest" })
	f.awaitCondition(cd, v1alpha1.CredentialsIgnored, v1alpha1.ReasonNotInEffect, "spec.agent")
	f.Expect(f.env("cd-agent")).To(HaveKeyWithValue("AGENT_NAME", "local_agent"))

	f.edit(cd, func() { cd.Spec.Agent.Token = f.secretValue("cd-remote-far", "token") })
	f.settle(cd)
	f.Expect(f.env("cd-agent")).To(And(HaveKeyWithValue("AGENT_NAME", "far"), HaveKeyWithValue("TOKEN", cd.Spec.Agent.Token)))
}

func TestARemovedRemoteAgentLosesItsSecretButACopyStays(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall(withRemoteAgent)
	original := await[corev1.Secret](f, "cd-remote-far")
	backup := &corev1.Secret{ObjectMeta: f.meta("backup"), Data: original.Data}
	backup.Labels = original.Labels
	f.create(backup)

	f.edit(cd, func() { cd.Spec.RemoteAgents = nil })
	f.awaitAbsent(&corev1.Secret{}, original.Name)
	f.settle(cd)
	f.Expect(f.isAbsent(&corev1.Secret{}, "backup")).To(BeFalse())
}

func TestUsersSecretsStayOutOfTheCache(t *testing.T) {
	f := parallelFixture(t)
	operator := f.startOperator(nil)
	f.createSecret("unrelated", nil)
	f.createSecret("login", map[string]string{"password": "p"})
	f.install(func(s *v1alpha1.KlovercloudCDSpec) {
		s.DB.Password, s.DB.PasswordSecretRef = "", &v1alpha1.SecretKeyRef{Name: "login"}
	})

	var cached corev1.SecretList
	f.Eventually(func(g Gomega) {
		g.Expect(operator.base.Client.List(t.Context(), &cached, client.InNamespace(f.namespace))).To(Succeed())
		g.Expect(cached.Items).To(ContainElement(HaveField("Name", HavePrefix("cd-event-bank"))))
	}).Should(Succeed())
	f.Expect(cached.Items).To(HaveEach(HaveField("Name", HavePrefix("cd-"))))
}
