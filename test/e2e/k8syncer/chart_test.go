//go:build e2e

package k8syncer_test

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/k8syncer/gittest"
	"github.com/quintet-operators/quintet/test/demo/k8syncer"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

// release is an installation of the chart in a namespace of its own, which it also mirrors.
type release struct {
	*WithT
	*stage.Stage
	t                    *testing.T
	namespace, repo, url string
}

func newRelease(t *testing.T) *release {
	t.Parallel()
	g, s := connect(t)
	r := &release{WithT: g, Stage: s, t: t, namespace: fmt.Sprintf("mirror-%x", time.Now().UnixNano())}
	var err error
	r.repo, r.url, err = k8syncer.Repository(t.Context(), s, r.namespace)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(s.CreateNamespace(t.Context(), r.namespace)).To(Succeed())
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		if t.Failed() {
			t.Log(s.Diagnose(ctx, r.namespace))
		}
		r.Expect(s.Helm(ctx, "uninstall", "k8syncer", "--namespace", r.namespace, "--ignore-not-found")).Error().NotTo(HaveOccurred())
		r.Expect(s.Kubectl(ctx, "delete", "namespace", r.namespace, "--wait=false")).Error().NotTo(HaveOccurred())
	})
	return r
}

func (r *release) expand(text string) string {
	auth := "auth: {type: username_password, password: " + k8syncer.Password + "}"
	return strings.NewReplacer("$NS", r.namespace, "$GIT", "{name: s, type: git, gitConfig: {url: '"+r.url+"', "+auth+"}}").Replace(text)
}

const configMaps = "{id: maps, resource: {version: v1, kind: ConfigMap, namespace: $NS}, storageRefs: [{name: s}]}"

func (r *release) install(values string) error {
	file := filepath.Join(r.t.TempDir(), "values.yaml")
	r.Expect(os.WriteFile(file, []byte(r.expand(values)), 0o600)).To(Succeed())
	r.Expect(r.LoadOperatorImage(r.t.Context(), "k8syncer")).Error().NotTo(HaveOccurred())
	_, err := r.Helm(r.t.Context(), "upgrade", "--install", "k8syncer", r.Checkout("deploy", "charts", "k8syncer"),
		"--namespace", r.namespace, "--values", file, "--wait", "--timeout", sandbox.Patience.String())
	return err
}

func (r *release) kubectl(args ...string) string {
	r.t.Helper()
	output, err := r.Kubectl(r.t.Context(), append([]string{"--namespace", r.namespace}, args...)...)
	r.Expect(err).NotTo(HaveOccurred())
	return output
}

func (r *release) log() string { return r.kubectl("logs", "deployment/k8syncer") }

// setCredentials also touches the Pod, so that the kubelet updates the files now and not within a minute.
func (r *release) setCredentials(files map[string]string) {
	r.t.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "git"}, StringData: files}
	r.Expect(client.IgnoreAlreadyExists(r.Client.Create(r.t.Context(), secret.DeepCopy()))).To(Succeed())
	r.Expect(r.Client.Update(r.t.Context(), secret)).To(Succeed())
	r.kubectl("annotate", "pods", "--all", "--overwrite", "credentials="+secret.ResourceVersion)
}

func (r *release) file(name string) func() (string, error) {
	return func() (string, error) { return gittest.Git(r.repo, "show", r.expand("master:ns_$NS/"+name+".yaml")) }
}

func (r *release) expectMirrored(name string) {
	r.t.Helper()
	r.kubectl("create", "configmap", name, "--from-literal=is="+name)
	r.Eventually(r.file("configmap.v1_" + name)).Should(ContainSubstring("is: " + name))
}

func TestTheChartGrantsWhatFinalizersAndStateNeedAndNoMore(t *testing.T) {
	r := newRelease(t)
	r.Expect(r.install(`config: {syncConfigs: [{id: all, resource: {kind: "*"}}]}`)).To(MatchError(ContainSubstring("rbac.allowWildcardRead=true")))
	r.Expect(r.Apply(t.Context(), r.expand(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: policies.$NS.test}
spec:
  group: $NS.test
  scope: Namespaced
  names: {kind: Policy, plural: policies}
  versions:
  - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`))).To(Succeed())
	r.Expect(r.install(`
logging: {verbosity: debug}
image: {pullSecrets: [absent]}
config:
  syncConfigs:
  - id: ingresses
    resource: {group: networking.k8s.io, version: v1, kind: Ingress, namespace: $NS}
    finalize: true
    state: {type: annotation, verbosity: detail}
    storageRefs: [{name: s}]
  - id: policies
    resource: {group: $NS.test, version: v1, kind: Policy, namespaces: [$NS]}
    finalize: true
    state: {type: status, verbosity: phase, statusConfig: {generationPath: generation, phasePath: phase}}
    storageRefs: [{name: s}]
  storageDefinitions: [$GIT]`)).To(Succeed())

	r.kubectl("create", "ingress", "web", "--default-backend=web:80")
	r.Expect(r.Apply(t.Context(), r.expand("apiVersion: $NS.test/v1\nkind: Policy\nmetadata: {name: p, namespace: $NS}"))).To(Succeed())
	r.Eventually(func() string { return r.kubectl("get", "ingress/web", "--output=yaml") }).
		Should(And(ContainSubstring("phase: Finished"), ContainSubstring("k8syncer.quintet.dev/ingresses")))
	r.Eventually(func() string { return r.kubectl("get", r.expand("policies.$NS.test/p"), "--output=yaml") }).Should(ContainSubstring("phase: Finished"))
	r.kubectl("delete", r.expand("crd/policies.$NS.test"))
	r.kubectl("delete", "ingress/web")
	r.Expect(gittest.Git(r.repo, "ls-tree", "--name-only", r.expand("master:ns_$NS"))).To(Equal(r.expand("policy.v1.$NS.test_p.yaml")))
	r.Expect(r.log()).NotTo(ContainSubstring("forbidden"))

	for _, denied := range [][]string{{"ingresses", "--all-namespaces"}, {"secrets", "--namespace", r.namespace}, {"namespaces"}} {
		_, err := r.Kubectl(t.Context(), append([]string{"--as", r.expand("system:serviceaccount:$NS:k8syncer"), "get"}, denied...)...)
		r.Expect(err).To(MatchError(ContainSubstring("Forbidden")))
	}
}

func TestNoFinalizerOutlivesItsSettingOrTheRelease(t *testing.T) {
	r := newRelease(t)
	values := func(maps string) string {
		return "config: {storageDefinitions: [$GIT], syncConfigs: [" + maps +
			", {id: accounts, resource: {version: v1, kind: ServiceAccount, namespace: $NS}, finalize: true, storageRefs: [{name: s}]}]}"
	}
	finalizers := func(kind string) string { return r.kubectl("get", kind, "--output=jsonpath={..finalizers}") }
	r.Expect(r.install(values(strings.Replace(configMaps, "{", "{finalize: true, ", 1)))).To(Succeed())
	r.Eventually(finalizers).WithArguments("configmaps").ShouldNot(BeEmpty())
	r.Expect(r.install(values(configMaps))).To(Succeed())
	r.Eventually(finalizers).WithArguments("configmaps").Should(BeEmpty())

	r.Expect(finalizers("serviceaccounts")).NotTo(BeEmpty())
	r.Expect(r.Helm(t.Context(), "uninstall", "k8syncer", "--namespace", r.namespace)).Error().NotTo(HaveOccurred())
	r.Expect(finalizers("serviceaccounts")).To(BeEmpty())
}

func TestThePodTemplateDoesNotDependOnACredential(t *testing.T) {
	g, s := connect(t)
	hash := func(setting string) string {
		manifests, err := s.Helm(t.Context(), "template", s.Checkout("deploy", "charts", "k8syncer"), "--set", "config.storageDefinitions[0].gitConfig."+setting)
		g.Expect(err).NotTo(HaveOccurred())
		return regexp.MustCompile(`k8syncer.quintet.dev/config: \w+`).FindString(manifests)
	}
	g.Expect(hash("branch=a")).NotTo(Equal(hash("branch=b")))
	g.Expect(hash("auth.password=a")).To(Equal(hash("auth.password=123")))
	g.Expect(hash(`auth.privateKey=a"b`)).To(Equal(hash("auth.privateKey=c")))
	g.Expect(hash("url=https://a@git.example.test")).To(Equal(hash("url=https://b:c@git.example.test")))
}

func TestHTTPSWithACABundleAndATokenThatRotates(t *testing.T) {
	r := newRelease(t)
	var token atomic.Value
	token.Store("first")
	certificate, ca := newCertificate(r)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); password != token.Load() {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		gittest.Handler(filepath.Dir(r.repo)).ServeHTTP(w, request)
	}))
	r.Expect(server.Listener.Close()).To(Succeed())
	server.Listener, server.TLS = r.listen(), &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	t.Cleanup(server.Close)

	r.setCredentials(map[string]string{"token": "first", "ca.crt": ca})
	r.Expect(r.install(`
credentials: {secretName: git}
config:
  syncConfigs: [` + configMaps + `]
  storageDefinitions:
  - name: s
    type: git
    gitConfig: {url: "` + server.URL + `/$NS.git", caFile: /etc/k8syncer/ca.crt, auth: {type: username_password, passwordFile: /etc/k8syncer/token}}`)).To(Succeed())
	r.expectMirrored("before")
	token.Store("second")
	r.setCredentials(map[string]string{"token": "second\n", "ca.crt": ca})
	r.expectMirrored("after")
	r.Expect(r.kubectl("get", "pods", "--output=jsonpath={..restartCount}")).To(Equal("0"))
}

func (r *release) listen() net.Listener {
	listener, err := net.Listen("tcp", sandbox.NodeIP+":0")
	r.Expect(err).NotTo(HaveOccurred())
	return listener
}

func newCertificate(r *release) (certificate tls.Certificate, ca string) {
	chain, key, err := cert.GenerateSelfSignedCertKey(sandbox.NodeIP, nil, nil)
	r.Expect(err).NotTo(HaveOccurred())
	certificate, err = tls.X509KeyPair(chain, key)
	r.Expect(err).NotTo(HaveOccurred())
	return certificate, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[1]}))
}

func TestAFullDiskLeavesFilesWholeAndIsCaughtUp(t *testing.T) {
	r := newRelease(t)
	r.Expect(r.install(`
extraVolumes: [{name: $NS, emptyDir: {medium: Memory, sizeLimit: 1Mi}}]
extraVolumeMounts: [{name: $NS, mountPath: /data}]
config:
  syncConfigs:
  - {id: maps, resource: {version: v1, kind: ConfigMap, namespace: $NS}, state: {type: annotation, verbosity: detail}, storageRefs: [{name: s}]}
  storageDefinitions: [{name: s, type: filesystem, filesystemConfig: {rootPath: /data}}]`)).To(Succeed())
	mounts, err := os.ReadFile("/proc/self/mounts")
	r.Expect(err).NotTo(HaveOccurred())
	volume := regexp.MustCompile(`\S+empty-dir/` + r.namespace).FindString(string(mounts))
	r.Expect(volume).NotTo(BeEmpty())
	file := func() ([]byte, error) {
		return os.ReadFile(filepath.Join(volume, r.expand("ns_$NS/configmap.v1_a.yaml")))
	}
	state := func() string { return r.kubectl("get", "configmap/a", "--output=jsonpath={.metadata.annotations}") }
	r.kubectl("create", "configmap", "a", "--from-literal=value=first")
	r.Eventually(state).Should(ContainSubstring("Finished"))

	ballast := filepath.Join(volume, "ballast")
	r.Expect(os.WriteFile(ballast, make([]byte, 900<<10), 0o644)).To(Succeed())
	r.Expect(r.Client.Update(t.Context(), &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: "a"},
		Data:       map[string]string{"value": strings.Repeat("x", 300<<10)},
	})).To(Succeed())
	r.Eventually(state).Should(ContainSubstring("no space left on device"))
	r.Expect(file()).To(ContainSubstring("value: first"))

	r.Expect(os.Remove(ballast)).To(Succeed())
	r.Eventually(state).Should(ContainSubstring("Finished"))
	r.Expect(file()).To(ContainSubstring("value: xxx"))
}

// The other cluster is this one again, with a role as gardener/k8syncer's users wrote it.
func TestMirrorsAClusterThatIsGivenByItsHost(t *testing.T) {
	r := newRelease(t)
	r.kubectl("create", "role", "read", "--verb=get,list,watch", "--resource=configmaps")
	r.kubectl("create", "rolebinding", "read", "--role=read", r.expand("--serviceaccount=$NS:k8syncer"))
	issuer := regexp.MustCompile(`"issuer":"(.*?)"`).FindStringSubmatch(r.kubectl("get", "--raw=/.well-known/openid-configuration"))[1]
	r.Expect(r.install(`
config:
  cluster: {host: "https://kubernetes.default.svc", audience: "` + issuer + `", caConfigMapName: kube-root-ca.crt}
  syncConfigs: [` + configMaps + `]
  storageDefinitions: [$GIT]`)).To(Succeed())
	r.expectMirrored("remote")
	r.Expect(r.log()).To(ContainSubstring("allow get on the namespace kube-system"))
}

func TestTheDefaultValuesWork(t *testing.T) {
	r := newRelease(t)
	r.Expect(r.install("")).To(Succeed())
	r.Eventually(r.log).Should(ContainSubstring(r.expand("namespace.v1_$NS.yaml")))
}
