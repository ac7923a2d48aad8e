package integration_test

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestExportAndDiffNeedNoConfigurationFile(t *testing.T) {
	w := newWorld(t)
	a, b := w.configMap("a"), w.configMap("b")
	// A developer's rights often end at their namespace.
	w.api.refuse("/namespaces/kube-system", http.StatusForbidden)
	w.Expect(w.run("export", "-o", "$DIR/new/dir", "-n", "$NS")).To(ContainSubstring("2 files written"))
	w.Expect(w.run("diff", "-o", "$DIR/new/dir", "-n", "$NS")).NotTo(ContainSubstring("configmap"))

	w.patch(a, `{"data": {"value": "second"}}`)
	w.delete(b)
	w.configMap("c")
	files := w.tree(w.dir + "/new/dir")
	w.Expect(w.run("diff", "-o", "$DIR/new/dir", "-n", "$NS")).Error().To(MatchError(And(
		ContainSubstring("_a.yaml: differs"), ContainSubstring("-  value: first\n+  value: second\n"),
		ContainSubstring("_b.yaml: only in the storage"), ContainSubstring("_c.yaml: only in the cluster"), ContainSubstring("3 files differ"),
	)))
	w.Expect(w.tree(w.dir + "/new/dir")).To(Equal(files))
	w.Expect(w.api.seen()).To(HaveEach(HavePrefix("GET ")))
}

func TestValidateNeedsNoCluster(t *testing.T) {
	w := newWorld(t)
	w.configure(toBoth)
	w.Expect(w.run("validate", "config.yaml")).To(HavePrefix(w.expand("maps: v1/ConfigMap in $NS -> git, disk\n")))
	w.configure("{id: maps, finalise: true}")
	w.Expect(w.run("validate", "--config=config.yaml")).Error().To(MatchError(And(ContainSubstring("finalise: unknown key"), ContainSubstring("kind: Required"))))
	w.Expect(w.api.seen()).To(BeEmpty())
}

func TestTheFlagsAndTheMockStorageOfGardenerWork(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: maps, "+configMaps+", storageRefs: [{name: log}, {name: memory}]}",
		"{name: log, type: mock, mockConfig: {logPersisterCallsOnInfoLevel: true}}", "{name: memory, type: filesystem, filesystemConfig: {inMemory: true}}")
	w.write("target/host", w.api.url+"\n")
	w.write("target/token", "token")
	w.write("kubeconfig", "not this one")
	w.configMap("a")
	operator := w.start("--kubeconfig=target", "-v", "info", "-f", "text", "--dev", "--cli", "--disable-timestamp", "--disable-caller=false", "--disable-stacktrace")
	w.Eventually(operator.log).Should(gbytes.Say(`(?m)^level=INFO source=\S+ msg="Call to Persist" storage=log path=\S+_a.yaml`))
}

func TestRestoreFromAnOldCommitWithFilters(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: maps, " + configMaps + ", storageRefs: [{name: git, subPath: clusters/one}]}")
	a, b, c := w.configMap("a"), w.object("v1", "ConfigMap", "b", "labels: {keep: me},", ""), w.configMap("c")
	w.Expect(w.run("export", "--config=config.yaml")).Error().NotTo(HaveOccurred())
	old := "--commit=" + w.inRepo("rev-parse", "--short", "master")
	w.patch(a, `{"data": {"value": "second", "more": "x"}}`)
	w.delete(b)
	w.delete(c)
	w.Expect(w.run("export", "--config=config.yaml")).Error().NotTo(HaveOccurred())

	w.Expect(w.run("restore", "--from=$URL", old, "--dry-run")).To(HaveSuffix("created: 2, exists: 1, dry run: nothing was changed\n"))
	w.Expect(w.api.seen()).To(HaveEach(HavePrefix("GET ")))
	w.Expect(w.run("restore", "--from=$URL", old, "--kind=Secret")).Error().To(MatchError(ContainSubstring("no object matches")))
	w.Expect(w.run("restore", "--from=repo.git", old, "-l", "keep=me")).To(HaveSuffix("created: 1\n"))
	w.Expect(w.run("restore", "--config=config.yaml", old, "--name=a")).To(HaveSuffix("exists: 1\n"))
	w.Expect(w.live(a)()).To(ContainSubstring("second"))
	w.Expect(w.run("restore", "--config=config.yaml", old, "--name=a", "--kind=configmap", "-n", "$NS", "--overwrite")).To(HaveSuffix("replaced: 1\n"))
	w.Expect(w.live(a)()).To(ContainSubstring(`"data":{"value":"first"}`))
	w.Expect(w.live(c)()).To(Equal("gone"))
}

func TestRestoreGoesOnPastFailuresAndASecondRunCompletesIt(t *testing.T) {
	w := newWorld(t)
	owned := "{apiVersion: v1, kind: ConfigMap, metadata: {name: child, namespace: $NS-new, ownerReferences: [{apiVersion: v1, kind: ServiceAccount, name: owner, uid: old}]}}"
	w.write("disk/child.yaml", owned)
	w.write("disk/owner.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: owner, namespace: $NS-new}}")
	w.write("disk/service.yaml", "{apiVersion: v1, kind: Service, metadata: {name: s, namespace: $NS-new}, spec: {type: NodePort, clusterIP: 192.0.2.1, ports: [{port: 80, nodePort: 9}]}}")
	w.api.refuse("serviceaccounts?", http.StatusInternalServerError)
	w.Expect(w.run("restore", "--from=disk")).Error().To(MatchError(And(
		ContainSubstring("missing owner ServiceAccount owner"), ContainSubstring("with a new cluster IP and node ports"), ContainSubstring("1 objects failed"),
	)))
	child := &unstructured.Unstructured{}
	child.SetAPIVersion("v1")
	child.SetKind("ConfigMap")
	child.SetName("child")
	child.SetNamespace(w.namespace + "-new")
	w.Expect(w.live(child)()).NotTo(ContainSubstring("ownerReferences"))

	w.api.set(nil)
	w.Expect(w.run("restore", "--from=disk")).To(HaveSuffix("created: 1, exists: 2\n"))
	w.Expect(w.live(child)()).To(And(MatchRegexp(`"name":"owner","uid":"[0-9a-f-]{36}"`), Not(ContainSubstring("annotations"))))
}

var identifiers = regexp.MustCompile(`(?m)(uid|generation): .*$|[0-9a-f]{8}-[0-9a-f-]{27}`)

func withoutIdentifiers(files map[string]string) map[string]string {
	for name, text := range files {
		files[name] = identifiers.ReplaceAllString(text, "$1")
	}
	delete(files, ".k8syncer")
	return files
}

func TestAnEmptyClusterLeavesTheMirrorAloneAndIsRestoredFromIt(t *testing.T) {
	w := newWorld(t)
	const label = "labels: {round-trip: $NS},"
	everything := func(storage string) string {
		return `{id: all, resource: {group: "*", kind: "*", labelSelector: round-trip=$NS}, storageRefs: [{name: ` + storage + `}]}`
	}
	encrypted := strings.Replace(gitStorage, "{", "{secrets: {ageRecipients: ["+w.newAgeKey()+"]}, ", 1)
	inClear := func(dir string) map[string]string {
		w.Expect(os.MkdirAll(w.dir+"/"+dir, 0o755)).To(Succeed())
		w.write("clear.yaml", "syncConfigs: ["+everything("d")+"]\nstorageDefinitions: [{name: d, type: filesystem, secrets: {plaintext: true}, filesystemConfig: {rootPath: "+dir+"}}]")
		w.Expect(w.run("export", "--config=clear.yaml")).To(ContainSubstring("files written"))
		return withoutIdentifiers(w.tree(w.dir + "/" + dir))
	}

	w.patch(w.defineWidgets(), `{"metadata": {"labels": {"round-trip": "$NS"}}}`)
	w.create("{apiVersion: v1, kind: Namespace, metadata: {" + label + " name: $NS-empty}}")
	gear := w.object("$GROUP/v1", "Widget", "gear", label, `spec: {"<<": {big: 9007199254740993}, ratio: 0.5, text: "a\r\n\tb \n"},`)
	ownedByGear := "ownerReferences: [{apiVersion: $GROUP/v1, kind: Widget, name: gear, controller: true, uid: " + string(gear.GetUID()) + "}],"
	login := w.object("v1", "Secret", "login", label+ownedByGear+"annotations: {a: b},", "stringData: {password: hunter2},")
	w.object("v1", "Service", "till", label, "spec: {ports: [{port: 80}]},")
	w.object("rbac.authorization.k8s.io/v1", "Role", "system:Reader", label, "")
	w.object("batch/v1", "Job", "once", label, "spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}},")
	w.Eventually(inClear).WithArguments("before").Should(HaveLen(7))
	before := inClear("before")
	w.configure(everything("git"), encrypted)
	w.Expect(w.run("export", "--config=config.yaml")).To(ContainSubstring("files written"))
	head := w.inRepo("rev-parse", "master")

	// The disaster strikes under a running operator, which has to list again, and then under a new one.
	w.configure("{id: s, "+secrets+", storageRefs: [{name: git}]}", encrypted)
	w.api.refuse("watch=true", http.StatusGone)
	operator := w.start()
	w.Eventually(operator.log).Should(gbytes.Say("Watching failed"))
	w.useNewCluster()
	w.Eventually(operator.log).Should(gbytes.Say("was replaced by cluster"))
	operator.kill()
	w.api.set(nil)
	w.configure(everything("git"), encrypted)
	_, err := w.run("export", "--config=config.yaml")
	w.Expect(err).To(MatchError(ContainSubstring("mirrors another cluster")))
	w.Expect(w.inRepo("rev-parse", "master")).To(Equal(head))

	w.Expect(w.run("restore", "--config=config.yaml", "--age-key-file=key.txt", "--dry-run")).To(ContainSubstring("created: 7, dry run"))
	w.Expect(w.run("restore", "--config=config.yaml", "--age-key-file=key.txt")).To(HaveSuffix("created: 8\n"))
	w.Eventually(inClear).WithArguments("after").Should(Equal(before))
	w.Expect(w.run("restore", "--config=config.yaml", "--age-key-file=key.txt", "--overwrite")).To(HaveSuffix("replaced: 6, exists: 1\n"))
	restored, _ := w.live(gear)()
	w.Expect(w.live(login)()).To(ContainSubstring(regexp.MustCompile(`"uid":"[^"]+"`).FindString(restored)))

	takeOver := regexp.MustCompile(`takeOverFrom: \S+`).FindString(err.Error())
	w.configure(everything("git"), strings.Replace(encrypted, "{", "{"+takeOver+", ", 1))
	w.Expect(w.run("export", "--config=config.yaml")).To(ContainSubstring("git: 8 files"))
	w.Expect(w.run("diff", "--config=config.yaml")).NotTo(ContainSubstring(".yaml"))
}
