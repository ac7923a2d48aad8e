// Package integration_test runs the whole program, as a process, against a real
// API server and a real git http-backend.
package integration_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/quintet-operators/quintet/k8syncer/gittest"
	"github.com/quintet-operators/quintet/k8syncer/internal/cli"
	"github.com/quintet-operators/quintet/shared/bootstrap"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

const asProgram = "K8SYNCER_TEST_AS_PROGRAM"

var apiServer *envtest.Environment

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		bootstrap.Run(cli.New("test"))
		return
	}
	apiServer = operatortest.NewAPIServer()
	operatortest.Main(m, apiServer, nil)
}

// interceptor sees a request first, and returns true if it has answered.
type interceptor func(http.ResponseWriter, *http.Request) bool

// gate stands before a server, records its requests and lets a test answer in its place.
type gate struct {
	url       string
	next      atomic.Pointer[http.Handler]
	intercept atomic.Pointer[interceptor]

	mu       sync.Mutex
	requests []string
}

func newGate(t *testing.T, next http.Handler) *gate {
	g := &gate{}
	g.next.Store(&next)
	server := httptest.NewServer(g)
	t.Cleanup(server.Close)
	g.url = server.URL
	return g
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	g.requests = append(g.requests, r.Method+" "+r.URL.RequestURI())
	g.mu.Unlock()
	if intercept := g.intercept.Load(); intercept == nil || *intercept == nil || !(*intercept)(w, r) {
		(*g.next.Load()).ServeHTTP(w, r)
	}
}

func (g *gate) set(intercept interceptor) { g.intercept.Store(&intercept) }

// refuse answers with a status the requests whose URL holds the given text.
func (g *gate) refuse(text string, status int) {
	g.set(func(w http.ResponseWriter, r *http.Request) bool {
		refused := strings.Contains(r.URL.RequestURI(), text)
		if refused {
			http.Error(w, "refused by the test", status)
		}
		return refused
	})
}

func (g *gate) seen() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.requests)
}

// world is what one test has to itself: a namespace, an API group, a repository and a directory.
type world struct {
	*WithT
	t                          *testing.T
	client                     client.Client
	namespace, dir, repo, disk string
	api, git                   *gate
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{WithT: NewWithT(t), t: t, dir: t.TempDir()}
	w.repo, w.disk = filepath.Join(w.dir, "repo.git"), filepath.Join(w.dir, "disk")
	w.Expect(errors.Join(gittest.Init(w.repo), os.Mkdir(w.disk, 0o755))).To(Succeed())
	w.git, w.api = newGate(t, gittest.Handler(w.dir)), newGate(t, nil)
	w.use(apiServer.Config)
	w.namespace = operatortest.Namespace(t, w.client)
	w.write("kubeconfig", `{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}], "clusters": [{"name": "c", "cluster": {"server": "`+w.api.url+`"}}]}`)
	return w
}

// use puts a cluster behind the address that the program knows.
func (w *world) use(cluster *rest.Config) {
	target, err := url.Parse(cluster.Host)
	w.Expect(err).NotTo(HaveOccurred())
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.FlushInterval, proxy.ErrorLog = -1, log.New(io.Discard, "", 0)
	proxy.Transport, err = rest.TransportFor(cluster)
	w.Expect(err).NotTo(HaveOccurred())
	w.api.next.Store(new(http.Handler(proxy)))
	w.client, err = client.New(cluster, client.Options{})
	w.Expect(err).NotTo(HaveOccurred())
}

// useNewCluster starts an empty cluster for this test alone.
func (w *world) useNewCluster() {
	server := operatortest.NewAPIServer()
	cluster, err := server.Start()
	w.t.Cleanup(func() { w.Expect(server.Stop()).To(Succeed()) })
	w.Expect(err).NotTo(HaveOccurred())
	w.use(cluster)
}

// expand fills in $NS, $GROUP, $URL, $DISK and $DIR.
func (w *world) expand(text string) string {
	return strings.NewReplacer("$NS", w.namespace, "$GROUP", w.namespace+".test", "$URL", w.git.url+"/repo.git", "$DISK", w.disk, "$DIR", w.dir).Replace(text)
}

func (w *world) write(name, text string) {
	w.t.Helper()
	name = filepath.Join(w.dir, w.expand(name))
	w.Expect(os.MkdirAll(filepath.Dir(name), 0o755)).To(Succeed())
	w.Expect(os.WriteFile(name, []byte(w.expand(text)), 0o644)).To(Succeed())
}

const (
	gitStorage  = "{name: git, type: git, checkInterval: 300ms, gitConfig: {url: $URL}}"
	diskStorage = "{name: disk, type: filesystem, checkInterval: 300ms, filesystemConfig: {rootPath: $DISK}}"
	configMaps  = "resource: {version: v1, kind: ConfigMap, namespace: $NS}"
)

// configure writes the configuration, with the storages git and disk unless others are given.
func (w *world) configure(syncs string, storages ...string) {
	w.write("config.yaml", "syncConfigs: ["+syncs+"]\nstorageDefinitions: ["+cmp.Or(strings.Join(storages, ", "), gitStorage+", "+diskStorage)+"]")
}

func (w *world) command(args ...string) *exec.Cmd {
	program, err := os.Executable()
	w.Expect(err).NotTo(HaveOccurred())
	command := exec.Command(program)
	for _, arg := range args {
		command.Args = append(command.Args, w.expand(arg))
	}
	command.Dir, command.Env = w.dir, []string{asProgram + "=1", "KUBECONFIG=" + filepath.Join(w.dir, "kubeconfig"), "TOKEN=from-the-environment"}
	return command
}

// run runs a command to its end. If it fails, its output is in the error.
func (w *world) run(args ...string) (string, error) {
	command := w.command(args...)
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %s%s", command.ProcessState, stdout, &stderr)
	}
	return stderr.String() + string(stdout), nil
}

// process is a running operator. It has no git program within reach.
type process struct {
	log *gbytes.Buffer
	// end sends a signal, and returns how the process ended.
	end func(os.Signal) error
}

func (w *world) start(args ...string) *process {
	command := w.command(append([]string{"--config=config.yaml", "--metrics-bind-address=0", "--health-probe-bind-address=0"}, args...)...)
	p := &process{log: gbytes.NewBuffer()}
	command.Stderr = p.log
	w.Expect(command.Start()).To(Succeed())
	wait := sync.OnceValue(command.Wait)
	p.end = func(signal os.Signal) error {
		_ = command.Process.Signal(signal) // It may have ended already.
		return wait()
	}
	w.t.Cleanup(func() {
		p.kill()
		if w.t.Failed() {
			w.t.Logf("%s", p.log.Contents())
		}
	})
	return p
}

func (p *process) kill() { _ = p.end(syscall.SIGKILL) }

// create makes the objects of a manifest, waiting for their kinds to be served.
func (w *world) create(manifests string) (last *unstructured.Unstructured) {
	w.t.Helper()
	for documents := yaml.NewYAMLToJSONDecoder(strings.NewReader(w.expand(manifests))); ; {
		var document json.RawMessage
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			return last
		}
		w.Expect(err).NotTo(HaveOccurred())
		last = &unstructured.Unstructured{}
		w.Expect(last.UnmarshalJSON(document)).To(Succeed())
		w.Eventually(func() error { return w.client.Create(w.t.Context(), last) }).Should(Succeed())
	}
}

// object makes one in the test's namespace. metadata and fields are more entries, each followed by a comma.
func (w *world) object(apiVersion, kind, name, metadata, fields string) *unstructured.Unstructured {
	w.t.Helper()
	return w.create(fmt.Sprintf("{apiVersion: %s, kind: %s, %s metadata: {%s name: %q, namespace: $NS}}", apiVersion, kind, fields, metadata, name))
}

func (w *world) configMap(name string) *unstructured.Unstructured {
	w.t.Helper()
	return w.object("v1", "ConfigMap", name, "", "data: {value: first},")
}

func (w *world) defineWidgets() *unstructured.Unstructured {
	w.t.Helper()
	return w.create(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.$GROUP}
spec:
  group: $GROUP
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`)
}

func (w *world) patch(obj *unstructured.Unstructured, patch string) {
	w.t.Helper()
	w.Expect(w.client.Patch(w.t.Context(), obj, client.RawPatch(types.MergePatchType, []byte(w.expand(patch))))).To(Succeed())
}

func (w *world) delete(obj *unstructured.Unstructured) {
	w.t.Helper()
	w.Expect(w.client.Delete(w.t.Context(), obj)).To(Succeed())
}

// live returns a function that reads an object's current JSON, or says "gone".
func (w *world) live(obj *unstructured.Unstructured) func() (string, error) {
	return func() (string, error) {
		now := obj.DeepCopy()
		if err := w.client.Get(w.t.Context(), client.ObjectKeyFromObject(obj), now); err != nil {
			return "gone", client.IgnoreNotFound(err)
		}
		now.SetManagedFields(nil)
		text, err := now.MarshalJSON()
		return string(text), err
	}
}

// inGit returns a function that reads a file of the test's namespace from the remote, or says "absent".
func (w *world) inGit(name string) func() string {
	return func() string {
		text, err := gittest.Git(w.repo, "show", w.expand("master:ns_$NS/"+name+".yaml"))
		if err != nil {
			return "absent"
		}
		return text
	}
}

// onDisk is inGit for the directory.
func (w *world) onDisk(name string) func() string {
	return func() string {
		text, err := os.ReadFile(filepath.Join(w.disk, w.expand("ns_$NS/"+name+".yaml")))
		if err != nil {
			return "absent"
		}
		return string(text)
	}
}

func (w *world) inRepo(args ...string) string {
	w.t.Helper()
	output, err := gittest.Git(w.repo, args...)
	w.Expect(err).NotTo(HaveOccurred())
	return output
}

// pushByHand changes files of the branch as another writer would. The empty text removes one.
func (w *world) pushByHand(files map[string]string) {
	w.t.Helper()
	stream := bytes.NewBufferString("commit refs/heads/master\ncommitter O <o@example.test> 0 +0000\ndata 7\nby hand\nfrom refs/heads/master^0\n")
	for name, text := range files {
		if text == "" {
			fmt.Fprintf(stream, "D %s\n", w.expand(name))
		} else {
			fmt.Fprintf(stream, "M 100644 inline %s\ndata %d\n%s\n", w.expand(name), len(text), text)
		}
	}
	command := gittest.Command(w.repo, "fast-import", "--quiet")
	command.Stdin = stream
	w.Expect(command.CombinedOutput()).To(BeEmpty())
}

// awaitChecks returns once the remote was looked at twice more, by when earlier work is done.
func (w *world) awaitChecks() {
	w.t.Helper()
	checks := func() int { return strings.Count(strings.Join(w.git.seen(), " "), "service=git-upload-pack") }
	w.Eventually(checks).Should(BeNumerically(">", checks()+2))
}

func (w *world) tree(dir string) map[string]string {
	w.t.Helper()
	files := map[string]string{}
	w.Expect(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	})).To(Succeed())
	return files
}
