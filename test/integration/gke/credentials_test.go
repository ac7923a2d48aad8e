package gke_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/test/gkesim"
)

const tenantAccount = "tenant@gkesim.iam.gserviceaccount.com"

func (f *fixture) createSecret(namespace, name string, credentials []byte) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: map[string][]byte{"credentials": credentials}}
	f.Expect(kube.Create(f.t.Context(), secret)).To(Succeed())
	return secret
}

func (f *fixture) useCredentials(credentials []byte) *corev1.Secret {
	f.infrastructure.Spec.CredentialsRef = &infrav1.SecretReference{Name: f.cluster.Name + "-credentials"}
	return f.createSecret(f.project, f.infrastructure.Spec.CredentialsRef.Name, credentials)
}

func externalAccount(tokenURL, source string) []byte {
	return fmt.Appendf(nil, `{"type": "external_account", "token_url": %q, "credential_source": %s, "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
		"audience": "//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/p/providers/p"}`, tokenURL, source)
}

func TestEachClusterActsAsItsOwnCredentialOfAnyType(t *testing.T) {
	f := newFixture(t)
	tokenFile := f.file([]byte("subject"))
	f.start("--allowed-token-files="+tokenFile, "--kubeconfig-service-account=")
	clusters := map[*fixture]string{}
	for name, identity := range map[string]struct {
		account string
		file    []byte
	}{
		"key":          {tenantAccount, append([]byte("\ufeff"), f.sim.ServiceAccountKey(tenantAccount)...)},
		"user":         {"user@example.com", f.sim.AuthorizedUser("user@example.com")},
		"impersonated": {tenantAccount, f.sim.ImpersonatedServiceAccount(tenantAccount)},
		"federated":    {gkesim.FederatedAccount, externalAccount(f.sim.URL()+"/v1/token", fmt.Sprintf(`{"file": %q}`, tokenFile))},
	} {
		cluster := f.another(name)
		cluster.useCredentials(identity.file)
		cluster.create()
		clusters[cluster] = identity.account
	}
	for cluster, account := range clusters {
		cluster.allReady()
		f.Expect(cluster.tokenHolder()).To(Equal(account))
	}
	f.Expect(f.calls()).NotTo(ContainElement(HaveField("Principal", operatorAccount)))
}

func TestAmbientCredentialsCanKeepTheirTokenOutOfTheKubeconfig(t *testing.T) {
	f := newFixture(t)
	f.provision("--credentials-file=", "--kubeconfig-service-account="+tenantAccount)
	f.Expect(f.calls()).To(HaveEach(HaveField("Principal", gkesim.AmbientAccount)))
	f.Expect(f.tokenHolder()).To(Equal(tenantAccount))
}

func TestTheOperatorsOwnTokenIsNotHandedOutByDefault(t *testing.T) {
	f := newFixture(t)
	f.start("--kubeconfig-service-account=")
	f.create()
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonCredentialsUnusable, "google.kubeconfigServiceAccount")
	var secrets corev1.SecretList
	f.Expect(kube.List(f.t.Context(), &secrets, client.InNamespace(f.project))).To(Succeed())
	f.Expect(secrets.Items).To(BeEmpty())

	f.stop()
	f.start("--kubeconfig-service-account=" + tenantAccount)
	f.allReady()
	f.Expect(f.tokenHolder()).To(Equal(tenantAccount))
}

func TestASecretOfAnotherNamespaceNeedsItsOwnersConsent(t *testing.T) {
	f := newFixture(t)
	secret := f.createSecret(operatortest.Namespace(t, kube), "theirs", f.sim.ServiceAccountKey(tenantAccount))
	f.infrastructure.Spec.CredentialsRef = &infrav1.SecretReference{Namespace: secret.Namespace, Name: secret.Name}
	f.start(oftenSyncing)
	f.create()
	f.reports(f.infrastructure, status.Stalled, infrav1.ReasonCredentialsUnusable, infrav1.AllowedNamespacesAnnotation)
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonCredentialsUnusable, infrav1.AllowedNamespacesAnnotation)
	f.Expect(f.calls()).To(BeEmpty())

	f.patch(secret, "metadata: {annotations: {"+infrav1.AllowedNamespacesAnnotation+`: "other, `+f.project+`"}}`)
	f.allReady()
	f.Expect(f.tokenHolder()).To(Equal(tenantAccount))
}

func TestAnUnlistedServerIsNeverContacted(t *testing.T) {
	f := newFixture(t)
	var connections atomic.Int32
	unlisted := httptest.NewUnstartedServer(http.NotFoundHandler())
	unlisted.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	unlisted.StartTLS()
	defer unlisted.Close()
	tokenFile := f.file([]byte("subject"))
	f.start("--allowed-token-files=" + tokenFile)

	f.infrastructure.Spec.ServiceEndpoints.Compute = unlisted.URL
	f.create()
	f.reports(f.infrastructure, status.Stalled, infrav1.ReasonCredentialsUnusable, "serviceEndpoints.compute")
	viaFile := f.another("file")
	viaFile.useCredentials(externalAccount(unlisted.URL, fmt.Sprintf(`{"file": %q}`, tokenFile)))
	viaFile.create()
	f.reports(viaFile.infrastructure, status.Stalled, infrav1.ReasonCredentialsUnusable, "token_url")
	f.Expect(connections.Load()).To(BeZero())
}

func TestServiceEndpointsReachAListedServer(t *testing.T) {
	f := newFixture(t)
	url := f.sim.URL()
	f.infrastructure.Spec.ServiceEndpoints = infrav1.ServiceEndpoints{Compute: url + "/compute/v1/", Container: url}
	// The operator's own endpoints answer nothing, so only the object's can work.
	refusing := httptest.NewTLSServer(http.NotFoundHandler())
	defer refusing.Close()
	f.provision("--container-endpoint="+refusing.URL, "--compute-endpoint="+refusing.URL, "--allowed-endpoints="+url)
}

func TestCredentialsThatYieldNoTokenAreReportedAndHoldNoDeletion(t *testing.T) {
	f := newFixture(t)
	f.useCredentials(fmt.Appendf(nil, `{"type": "service_account", "client_email": "a@b", "private_key": "hunter2", "token_uri": %q}`, f.sim.URL()+"/token"))
	f.start()
	f.create()
	f.reports(f.controlPlane, status.Reconciling, infrav1.ReasonCredentialsUnusable, "access token")
	f.Expect(fmt.Sprint(f.controlPlane.Status)).NotTo(ContainSubstring("hunter2"))
	f.deleteAll()
}

func TestTheTokenIsRenewedWhateverElseIsGoingOn(t *testing.T) {
	f := newFixture(t)
	var err error
	f.sim, err = gkesim.Start(gkesim.Options{OperationTime: 20 * time.Millisecond, TokenLifetime: 4 * time.Second})
	f.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(f.sim.Close)
	f.provision()
	var seen []string
	renewed := func() {
		t.Helper()
		seen = append(seen, f.token())
		f.Eventually(func() bool { return !slices.Contains(seen, f.token()) && f.tokenHolder() == operatorAccount }).Should(BeTrue())
	}

	// An update that never ends, and then a GKE that does not answer.
	f.inject(gkesim.Fault{Method: "SetLabels", Effect: gkesim.Hold})
	f.patch(f.controlPlane, "spec: {resourceLabels: {team: a}}")
	f.reports(f.controlPlane, status.Reconciling, infrav1.ReasonApplying, "resourceLabels")
	f.inject(gkesim.Fault{Method: "GetOperation", Effect: gkesim.Stall})
	renewed()
	f.patch(f.cluster, "spec: {paused: true}")
	renewed()
	secret := f.secret("-kubeconfig")
	f.Expect(secret.Annotations[infrav1.TokenRenewalAnnotation] < secret.Annotations[infrav1.TokenExpiryAnnotation]).To(BeTrue())
}

func TestAKubeconfigThatNamesAnotherServerGetsNoToken(t *testing.T) {
	f := newFixture(t)
	witness := f.another("witness")
	f.provision()
	witness.create()
	witness.allReady()
	for _, cluster := range []*fixture{f, witness} {
		f.patch(cluster.cluster, "spec: {paused: true}")
		f.reports(cluster.controlPlane, clusterv1.PausedCondition, clusterv1.PausedReason, "")
		secret := cluster.secret("-kubeconfig")
		edited := strings.Replace(string(secret.Data["value"]), cluster.token(), "old", 1)
		if cluster == f {
			edited = strings.Replace(edited, f.gke().GetEndpoint(), "127.0.0.1:1", 1)
		}
		secret.Data["value"], secret.Annotations = []byte(edited), nil
		f.Expect(kube.Update(t.Context(), secret)).To(Succeed())
	}
	f.Eventually(witness.tokenHolder).Should(Equal(operatorAccount))
	f.Expect(f.token()).To(Equal("old"))
}

func TestADeletionNeverFallsBackOnTheOperatorsCredentials(t *testing.T) {
	f := newFixture(t)
	f.useCredentials(f.sim.ServiceAccountKey(tenantAccount))
	f.provision()
	f.patch(f.infrastructure, "metadata: {finalizers: null, annotations: {"+clusterv1.ManagedByAnnotation+": other}}")
	f.delete(f.infrastructure)
	f.gone(f.infrastructure)
	f.delete(f.controlPlane)
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonCredentialsUnusable, "is gone")
	f.patch(f.controlPlane, "spec: {deletionPolicy: Orphan}")
	f.gone(f.controlPlane)
	f.Expect(f.calls()).NotTo(ContainElement(HaveField("Principal", operatorAccount)))
}
