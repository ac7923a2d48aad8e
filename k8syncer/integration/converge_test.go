package integration_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

const (
	toBoth = "{id: maps, " + configMaps + ", storageRefs: [{name: git}, {name: disk}]}"
	absent = "absent"
)

func TestDataEditsAndDeletionsReachEveryStorage(t *testing.T) {
	w := newWorld(t)
	w.configure(toBoth)
	w.start()
	a := w.configMap("a")
	w.Eventually(w.inGit("configmap.v1_a")).Should(ContainSubstring("value: first"))

	w.patch(a, `{"data": {"value": "second"}}`)
	w.Eventually(w.inGit("configmap.v1_a")).Should(ContainSubstring("value: second"))
	w.Eventually(w.onDisk("configmap.v1_a")).Should(ContainSubstring("value: second"))
	w.delete(a)
	w.Eventually(w.inGit("configmap.v1_a")).Should(Equal(absent))
	w.Eventually(w.onDisk("configmap.v1_a")).Should(Equal(absent))

	w.Expect(w.inRepo("log", "-2", "--format=%s")).To(Equal(w.expand("delete configmap.v1 $NS/a\nupdate configmap.v1 $NS/a")))
	w.Expect(w.api.seen()).NotTo(ContainElement(HavePrefix("GET /api/v1/configmaps")), "only the namespace asked for is watched")
}

func TestABurstOfSeveralSyncsSharesOneCommit(t *testing.T) {
	w := newWorld(t)
	// Nothing is written before the shutdown, which must not lose it.
	w.configure(toBoth+", {id: accounts, resource: {version: v1, kind: ServiceAccount, namespace: $NS}, storageRefs: [{name: git}, {name: disk}]}",
		"{name: git, type: git, batchWindow: 1h, gitConfig: {url: $URL}}", diskStorage)
	operator := w.start()
	for i := range 20 {
		w.configMap(fmt.Sprint(i))
	}
	w.object("v1", "ServiceAccount", "robot", "", "")
	w.Eventually(w.onDisk("configmap.v1_19")).ShouldNot(Equal(absent))
	w.Eventually(w.onDisk("serviceaccount.v1_robot")).ShouldNot(Equal(absent))

	w.Expect(operator.end(syscall.SIGTERM)).To(Succeed())
	w.Expect(w.inRepo("rev-list", "--count", "master")).To(Equal("1"))
	w.Expect(w.inRepo("log", "--format=%B")).To(And(HavePrefix("update 21 objects\n"), ContainSubstring(w.expand("update serviceaccount.v1 $NS/robot"))))
}

func TestARestartWritesNothingAndAsksForNoSingleObject(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: maps, " + configMaps + ", finalize: true, state: {type: annotation, verbosity: detail}, storageRefs: [{name: git}]}")
	a, operator := w.configMap("a"), w.start()
	w.Eventually(w.live(a)).Should(ContainSubstring("Finished"))
	operator.kill()

	head, earlier := w.inRepo("rev-parse", "master"), len(w.api.seen())
	w.start()
	w.Eventually(func() []string { return w.api.seen()[earlier:] }).Should(ContainElement(ContainSubstring("watch=true")))
	w.awaitChecks()
	w.Expect(w.inRepo("rev-parse", "master")).To(Equal(head))
	w.Expect(w.api.seen()[earlier:]).To(HaveEach(And(HavePrefix("GET "), Not(ContainSubstring("/configmaps/")))))
}

func TestWhatHappenedWhileItWasDownIsCaughtUpAndNothingElseIsTouched(t *testing.T) {
	w := newWorld(t)
	w.configure(toBoth)
	a, b := w.configMap("a"), w.configMap("b")
	w.Expect(w.run("export", "--config=config.yaml")).To(ContainSubstring("git: 3 files"))
	others := map[string]string{
		"README.md":                         "ours",
		"ns_$NS/kustomization.yaml":         "resources: []",
		"ns_$NS/configmap.v1_notes.yaml":    "just: notes",
		"ns_$NS/configmap.v1_copy.yaml":     w.inGit("configmap.v1_a")(),
		"ns_$NS/secret.v1_a.yaml":           w.expand("{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: $NS}}"),
		"ns_elsewhere/configmap.v1_a.yaml":  "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: elsewhere}}",
		"nested/ns_$NS/configmap.v1_a.yaml": w.inGit("configmap.v1_a")(),
		"ns_$NS/configmap.v1.x.test_a.yaml": w.expand("{apiVersion: x.test/v1, kind: ConfigMap, metadata: {name: a, namespace: $NS}}"),
	}
	w.pushByHand(others)
	w.delete(a)
	w.patch(b, `{"data": {"value": "second"}}`)

	w.start()
	w.Eventually(w.inGit("configmap.v1_a")).Should(Equal(absent))
	w.Eventually(w.onDisk("configmap.v1_a")).Should(Equal(absent))
	w.Expect(w.inGit("configmap.v1_b")()).To(ContainSubstring("second"))
	w.awaitChecks()
	for name, text := range others {
		w.Expect(w.inRepo("show", w.expand("master:"+name))).To(Equal(text))
	}
}

func TestFilesEditedByHandArePutBack(t *testing.T) {
	w := newWorld(t)
	w.configure(toBoth)
	w.configMap("a")
	w.configMap("b")
	w.start()
	w.Eventually(w.inGit("configmap.v1_b")).ShouldNot(Equal(absent))
	w.Eventually(w.onDisk("configmap.v1_a")).ShouldNot(Equal(absent))
	w.Eventually(w.onDisk("configmap.v1_b")).ShouldNot(Equal(absent))
	tree, files := w.inRepo("rev-parse", "master^{tree}"), w.tree(w.disk)

	w.pushByHand(map[string]string{"ns_$NS/configmap.v1_a.yaml": "edited", "ns_$NS/configmap.v1_b.yaml": "", ".k8syncer": ""})
	w.write("disk/ns_$NS/configmap.v1_a.yaml", strings.Replace(w.onDisk("configmap.v1_a")(), "first", "FIRST", 1))
	w.Expect(os.Remove(filepath.Join(w.disk, w.expand("ns_$NS/configmap.v1_b.yaml")))).To(Succeed())

	w.Eventually(func() string { return w.inRepo("rev-parse", "master^{tree}") }).Should(Equal(tree))
	w.Eventually(w.onDisk("configmap.v1_b")).ShouldNot(Equal(absent))
	w.Eventually(w.onDisk("configmap.v1_a")).Should(Equal(files[w.expand("ns_$NS/configmap.v1_a.yaml")]))
	w.Expect(w.inRepo("log", "--format=%s")).To(ContainSubstring("by hand"))
}

func TestAnExclusiveBranchSurvivesAnotherWriter(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: maps, "+configMaps+", storageRefs: [{name: git}]}", "{name: git, type: git, gitConfig: {url: $URL, exclusive: true}}")
	w.configMap("a")
	w.start()
	w.Eventually(w.inGit("configmap.v1_a")).ShouldNot(Equal(absent))
	w.pushByHand(map[string]string{"README.md": "theirs"})
	w.configMap("b")
	w.Eventually(w.inGit("configmap.v1_b")).ShouldNot(Equal(absent))
	w.Expect(w.inRepo("show", "master:README.md")).To(Equal("theirs"))
}

func freeAddress(w *world) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	return listener.Addr().String()
}

func get(url string) func() (string, error) {
	return func() (string, error) {
		response, err := http.Get(url)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		return string(body), err
	}
}

func TestARemoteThatIsDownOrSilentStopsNoOtherStorageAndIsCaughtUp(t *testing.T) {
	w := newWorld(t)
	w.configure(toBoth, "{name: git, type: git, gitConfig: {url: $URL, timeout: 3s}}", diskStorage)
	w.git.refuse("/", http.StatusServiceUnavailable)
	w.configMap("a")
	address := freeAddress(w)
	operator, metrics := w.start("--metrics-bind-address="+address), get("http://"+address+"/metrics")

	w.Eventually(w.onDisk("configmap.v1_a")).ShouldNot(Equal(absent))
	w.Eventually(metrics).Should(And(
		ContainSubstring(`k8syncer_storage_backlog{storage="git"} 1`),
		ContainSubstring(`k8syncer_storage_backlog{storage="disk"} 0`),
		MatchRegexp(`k8syncer_storage_lag_seconds\{storage="git"\} \d+\.\d`),
		ContainSubstring(`k8syncer_storage_last_success_timestamp_seconds{storage="git"} 0`),
	))
	w.git.set(func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		return true
	})
	w.Eventually(operator.log).Should(gbytes.Say("did not finish within 3s"))

	w.git.set(nil)
	w.Eventually(w.inGit("configmap.v1_a")).ShouldNot(Equal(absent))
	w.Eventually(metrics).Should(And(
		ContainSubstring(`k8syncer_storage_backlog{storage="git"} 0`),
		MatchRegexp(`k8syncer_storage_last_success_timestamp_seconds\{storage="git"\} [1-9]`),
	))
}

func TestAKillDuringAPushLosesNothing(t *testing.T) {
	w := newWorld(t)
	w.configure(toBoth)
	a := w.configMap("a")
	var pushing atomic.Bool
	w.Expect(w.run("export", "--config=config.yaml")).Error().NotTo(HaveOccurred())
	w.git.set(func(_ http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
			return false
		}
		_, _ = io.Copy(io.Discard, r.Body)
		pushing.Store(true)
		<-r.Context().Done()
		return true
	})
	operator := w.start()
	w.delete(a)
	w.Eventually(pushing.Load).Should(BeTrue())
	operator.kill()

	w.git.set(nil)
	w.start()
	w.Eventually(w.inGit("configmap.v1_a")).Should(Equal(absent))
}

func TestNothingIsPrunedWhenAListFailsHalfwayOrIsForbidden(t *testing.T) {
	w := newWorld(t)
	w.configure(toBoth)
	w.configMap("a")
	gone := w.configMap("b")
	w.configMap("c")
	w.Expect(w.run("export", "--config=config.yaml")).Error().NotTo(HaveOccurred())
	head := w.inRepo("rev-parse", "master")
	w.delete(gone)

	w.api.set(func(response http.ResponseWriter, r *http.Request) bool {
		r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "limit=250", "limit=1", 1)
		if r.URL.Query().Has("continue") {
			http.Error(response, "second page", http.StatusInternalServerError)
		}
		return r.URL.Query().Has("continue")
	})
	w.Expect(w.run("export", "--config=config.yaml")).Error().To(MatchError(ContainSubstring("second page")))
	w.api.refuse("/configmaps", http.StatusForbidden)
	operator := w.start()
	w.Eventually(operator.log).Should(gbytes.Say("Watching failed"))
	w.awaitChecks()
	w.Expect(w.inRepo("rev-parse", "master")).To(Equal(head))

	w.api.set(nil)
	w.Eventually(w.inGit("configmap.v1_b")).Should(Equal(absent))
	w.Expect(w.inGit("configmap.v1_c")()).NotTo(Equal(absent))
}

func TestAnUnknownKindStopsNoOtherAndIsPickedUpLater(t *testing.T) {
	w := newWorld(t)
	w.configure(toBoth + ", {id: widgets, resource: {group: $GROUP, version: v1, kind: Widget}, storageRefs: [{name: git}]}")
	w.configMap("a")
	metrics, health := freeAddress(w), freeAddress(w)
	w.start("--metrics-bind-address="+metrics, "--health-probe-bind-address="+health)
	w.Eventually(w.inGit("configmap.v1_a")).ShouldNot(Equal(absent))
	w.Eventually(get("http://" + metrics + "/metrics")).Should(ContainSubstring(`k8syncer_sync_failing_watches{sync="widgets"} 1`))
	w.Eventually(get("http://" + health + "/readyz")).Should(Equal("ok"))

	w.defineWidgets()
	w.object("$GROUP/v1", "Widget", "gear", "", "")
	w.Eventually(w.inGit("widget.v1.$GROUP_gear")).ShouldNot(Equal(absent))
}

func TestAWildcardFollowsKindsAndKeepsTheFilesOfOneThatGoes(t *testing.T) {
	w := newWorld(t)
	w.configure(`{id: all, resource: {group: "*", kind: "*", namespace: $NS, exclude: [{kind: ServiceAccount}]}, storageRefs: [{name: git}]}`)
	// An aggregated API that is down fails discovery, here and for no other test.
	w.api.set(func(response http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/apis" || r.URL.Path == "/api" {
			r.Header.Set("Accept", "application/json")
		}
		broken := r.URL.Path == "/apis/policy/v1"
		if broken {
			response.WriteHeader(http.StatusServiceUnavailable)
		}
		return broken
	})
	w.object("v1", "ServiceAccount", "robot", "", "")
	w.object("coordination.k8s.io/v1", "Lease", "busy", "", "")
	w.configMap("a")
	operator := w.start()
	w.Eventually(w.inGit("configmap.v1_a")).ShouldNot(Equal(absent))
	w.Eventually(operator.log).Should(gbytes.Say("kinds of policy/v1"))
	w.api.set(nil)

	definition := w.defineWidgets()
	gear, cog := w.object("$GROUP/v1", "Widget", "gear", "", ""), w.object("$GROUP/v1", "Widget", "cog", "", "")
	w.Eventually(w.inGit("widget.v1.$GROUP_cog")).ShouldNot(Equal(absent))
	for _, patch := range []string{
		`{"spec": {"is": "one"}}`, `{"metadata": {"labels": {"is": "two"}}}`, `{"metadata": {"annotations": {"is": "three"}}}`,
		`{"metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "uid": "u", "name": "four"}]}}`,
	} {
		before := w.inGit("widget.v1.$GROUP_gear")()
		w.patch(gear, patch)
		w.Eventually(w.inGit("widget.v1.$GROUP_gear")).ShouldNot(Equal(before))
	}
	w.delete(cog)
	w.Eventually(w.inGit("widget.v1.$GROUP_cog")).Should(Equal(absent))

	w.delete(definition)
	w.Eventually(operator.log).Should(gbytes.Say(w.expand("no longer served.*$GROUP")))
	w.awaitChecks()
	w.Expect(w.inRepo("ls-tree", "--name-only", w.expand("master:ns_$NS"))).To(Equal(w.expand("configmap.v1_a.yaml\nwidget.v1.$GROUP_gear.yaml")))

	w.defineWidgets()
	w.object("$GROUP/v1", "Widget", "new", "", "")
	w.Eventually(w.inGit("widget.v1.$GROUP_new")).ShouldNot(Equal(absent))
	w.awaitChecks()
	w.Expect(w.inGit("widget.v1.$GROUP_gear")()).NotTo(Equal(absent))
}

func TestAnEmptyListFromAServerThatLagsBehindADeletedDefinitionPrunesNothing(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: w, " + widgets + ", storageRefs: [{name: git}]}")
	w.defineWidgets()
	w.object("$GROUP/v1", "Widget", "gear", "", "")
	w.api.refuse("watch=true", http.StatusGone) // So it lists again and again.
	operator := w.start()
	w.Eventually(w.inGit("widget.v1.$GROUP_gear")).ShouldNot(Equal(absent))

	w.api.set(func(response http.ResponseWriter, r *http.Request) bool {
		switch {
		case r.URL.Query().Has("watch"):
			response.WriteHeader(http.StatusGone)
		case strings.Contains(r.URL.Path, "/customresourcedefinitions/"):
			response.WriteHeader(http.StatusNotFound)
		case strings.HasSuffix(r.URL.Path, "/widgets"):
			response.Header().Set("Content-Type", "application/json")
			fmt.Fprint(response, `{"metadata": {"resourceVersion": "1"}, "items": []}`)
		default:
			return false
		}
		return true
	})
	w.Eventually(operator.log).Should(gbytes.Say("its definition is gone"))
	w.awaitChecks()
	w.Expect(w.inGit("widget.v1.$GROUP_gear")()).NotTo(Equal(absent))
}

func TestGlobsAndLabelsSelectAndFieldsAreDropped(t *testing.T) {
	w := newWorld(t)
	w.configure(`{id: maps, dropFields: [metadata.uid], storageRefs: [{name: disk}],
  resource: {version: v1, kind: ConfigMap, namespaces: ["$NS*"], excludeNamespaces: ["*-x"], labelSelector: mirror=yes}}`)
	for _, namespace := range []string{"$NS-a", "$NS-x"} {
		w.create("{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}")
		w.create(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {mirror: "yes"}, namespace: ` + namespace + "}}")
	}
	a := w.configMap("a")
	w.configMap("unlabelled")
	w.start()

	w.patch(a, `{"metadata": {"labels": {"mirror": "yes"}}}`)
	w.Eventually(w.onDisk("configmap.v1_a")).Should(And(ContainSubstring("first"), Not(ContainSubstring("uid"))))
	w.patch(a, `{"metadata": {"labels": null}}`)
	w.Eventually(w.onDisk("configmap.v1_a")).Should(Equal(absent))
	w.Eventually(func() ([]string, error) { return filepath.Glob(filepath.Join(w.disk, "*", "*")) }).
		Should(ConsistOf(w.expand("$DISK/ns_$NS-a/configmap.v1_a.yaml")))
}

func TestMovingAnObjectToAnotherShardIsNoDeletion(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: maps, " + configMaps + ", storageRefs: [{name: git}]}")
	a := w.configMap("a")
	w.start("--watch-label-selector=!shard")
	w.Eventually(w.inGit("configmap.v1_a")).ShouldNot(Equal(absent))
	w.patch(a, `{"metadata": {"labels": {"shard": "two"}}}`)
	w.configMap("b")
	w.Eventually(w.inGit("configmap.v1_b")).ShouldNot(Equal(absent))
	w.Expect(w.inGit("configmap.v1_a")()).NotTo(ContainSubstring("shard"))

	w.start("--watch-label-selector=shard=two")
	w.Eventually(w.inGit("configmap.v1_a")).Should(ContainSubstring("shard: two"))
	w.awaitChecks()
	w.Expect(w.inRepo("log", "--diff-filter=D")).To(BeEmpty())
}
