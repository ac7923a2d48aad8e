package integration_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/state"
)

const (
	detailed = "state: {type: annotation, verbosity: detail}"
	widgets  = "resource: {group: $GROUP, version: v1, kind: Widget}"
)

func phase(name string) OmegaMatcher { return ContainSubstring(`phase":"` + name + `"`) }

func (w *world) apiWrites() int { return strings.Count(strings.Join(w.api.seen(), " "), "PUT /") }

func TestAnObjectIsFinishedAndReleasedOnlyOnceTheRemoteHasAccepted(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: maps, " + configMaps + ", finalize: true, " + detailed + ", storageRefs: [{name: disk}, {name: git}]}")
	w.git.refuse("git-receive-pack", http.StatusServiceUnavailable)
	a, operator := w.configMap("a"), w.start()
	w.Eventually(w.live(a)).Should(And(phase("Error"), ContainSubstring("storage git: pushing to master"), ContainSubstring("k8syncer.quintet.dev/maps")))
	w.git.set(nil)
	w.Eventually(w.live(a)).Should(And(phase("Finished"), ContainSubstring(`detail":""`)))
	w.Expect(w.inGit("configmap.v1_a")()).To(And(ContainSubstring("first"), Not(ContainSubstring("k8syncer"))))

	w.git.refuse("git-receive-pack", http.StatusServiceUnavailable)
	w.delete(a)
	w.Eventually(w.live(a)).Should(phase("ErrorDeleting"))
	operator.kill()
	w.Eventually(w.start().log).Should(gbytes.Say("(?s)Storing failed.*Storing failed"))
	w.Expect(w.live(a)()).To(phase("ErrorDeleting"))

	w.git.set(nil)
	w.Eventually(w.live(a)).Should(Equal("gone"))
	w.Expect(w.inGit("configmap.v1_a")()).To(Equal(absent))
}

func TestASlowPushShowsAsProgressing(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: maps, " + configMaps + ", " + detailed + ", storageRefs: [{name: git}]}")
	a := w.configMap("a")
	w.start()
	w.Eventually(w.live(a)).Should(phase("Finished"))

	release := make(chan struct{})
	w.git.set(func(_ http.ResponseWriter, r *http.Request) bool {
		select {
		case <-release:
		case <-r.Context().Done():
		}
		return false
	})
	w.patch(a, `{"data": {"value": "second"}}`)
	w.Eventually(w.live(a)).Should(phase("Progressing"))
	close(release)
	w.Eventually(w.live(a)).Should(phase("Finished"))
	w.Expect(w.inGit("configmap.v1_a")()).To(ContainSubstring("second"))
}

func TestEachOfTwoSyncsHoldsAnObjectAndTheyDoNotFightOverItsState(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: one, " + configMaps + ", finalize: true, " + detailed + ", storageRefs: [{name: disk}]}," +
		"{id: two, " + configMaps + ", finalize: true, " + detailed + ", storageRefs: [{name: git}]}")
	w.git.refuse("git-receive-pack", http.StatusServiceUnavailable)
	a := w.configMap("a")
	w.start()
	w.Eventually(w.onDisk("configmap.v1_a")).ShouldNot(Equal(absent))
	w.Eventually(w.live(a)).Should(And(phase("Error"), ContainSubstring("dev/one"), ContainSubstring("dev/two")))
	w.awaitChecks()
	w.Expect(w.apiWrites()).To(BeNumerically("<", 20))
	w.git.set(nil)
	w.Eventually(w.inGit("configmap.v1_a")).ShouldNot(Equal(absent))

	w.git.refuse("git-receive-pack", http.StatusServiceUnavailable)
	w.delete(a)
	w.Eventually(w.live(a)).Should(And(Not(ContainSubstring("dev/one")), ContainSubstring("dev/two")))
	w.git.set(nil)
	w.Eventually(w.live(a)).Should(Equal("gone"))
}

func TestStateOnADeploymentSettles(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: d, resource: {group: apps, version: v1, kind: Deployment, namespace: $NS}, state: {type: annotation, verbosity: generation}, storageRefs: [{name: git}]}")
	till := w.object("apps/v1", "Deployment", "till", "", "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}},")
	display := state.NewDisplay(config.State{Type: config.StateAnnotation, Verbosity: config.VerbosityGeneration})
	synced := func() (bool, error) {
		err := w.client.Get(t.Context(), client.ObjectKeyFromObject(till), till)
		return state.IsSynced(till, display), err
	}
	w.start()
	w.Eventually(synced).Should(BeTrue())
	w.patch(till, `{"spec": {"replicas": 3}}`)
	w.Eventually(synced).Should(BeTrue())
	w.Expect(w.inGit("deployment.v1.apps_till")()).To(ContainSubstring("replicas: 3"))
	w.awaitChecks()
	w.Expect(w.inRepo("rev-list", "--count", "master")).To(Equal("2"))
	w.Expect(w.apiWrites()).To(Equal(2))
}

func TestStateInTheStatusAndTheOldFinalizerIsReplaced(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: w, " + widgets + `, finalize: true, storageRefs: [{name: git}],
  state: {type: status, verbosity: phase, statusConfig: {generationPath: 'a\.b.generation', phasePath: phase}}}`)
	definition := w.defineWidgets()
	gear := w.object("$GROUP/v1", "Widget", "gear", "finalizers: [finalizer.k8syncer.gardener.cloud],", "")
	w.start()
	w.Eventually(w.live(gear)).Should(And(
		ContainSubstring(`"status":{"a.b":{"generation":1},"phase":"Finished"}`),
		ContainSubstring(`"finalizers":["k8syncer.quintet.dev/w"]`),
	))

	// The finalizer does not hold up the removal of the kind, and the file outlives it.
	w.delete(definition)
	w.Eventually(w.live(definition)).Should(Equal("gone"))
	w.awaitChecks()
	w.Expect(w.inGit("widget.v1.$GROUP_gear")()).NotTo(Equal(absent))
}

func TestFinalizersGoWhenTheyAreNoLongerWanted(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: w, " + widgets + ", storageRefs: [{name: disk}]}, " +
		"{id: maps, resource: {version: v1, kind: ConfigMap, namespace: $NS, labelSelector: '!skip'}, finalize: true, storageRefs: [{name: disk}]}")
	w.defineWidgets()
	gear := w.object("$GROUP/v1", "Widget", "gear", "finalizers: [finalizer.k8syncer.gardener.cloud, k8syncer.quintet.dev/w, other.test/keep],", "")
	a, long := w.configMap("a"), w.configMap(strings.Repeat("x", 253))
	w.start()
	w.Eventually(w.live(gear)).Should(ContainSubstring(`"finalizers":["other.test/keep"]`))
	w.Eventually(w.live(a)).Should(ContainSubstring("finalizers"))
	w.Eventually(w.live(long)).Should(ContainSubstring("finalizers"))

	w.patch(a, `{"metadata": {"labels": {"skip": "yes"}}}`)
	w.Eventually(w.live(a)).ShouldNot(ContainSubstring("finalizers"))
	w.delete(long)
	w.Eventually(w.live(long)).Should(Equal("gone"))
	// The file goes when the deletion begins, whoever still holds the object.
	w.Eventually(w.onDisk("widget.v1.$GROUP_gear")).ShouldNot(Equal(absent))
	w.delete(gear)
	w.Eventually(w.onDisk("widget.v1.$GROUP_gear")).Should(Equal(absent))
}

func TestRemoveFinalizersReleasesWhatAStoppedOperatorHolds(t *testing.T) {
	w := newWorld(t)
	w.configure(toBoth)
	a := w.object("v1", "ConfigMap", "a", "finalizers: [k8syncer.quintet.dev/renamed],", "")
	b := w.object("v1", "ConfigMap", "b", "finalizers: [k8syncer.quintet.dev/maps, other.test/keep],", "")
	w.delete(a)

	w.Expect(w.run("remove-finalizers", "--dry-run")).To(ContainSubstring(w.expand("configmap.v1 $NS/a")))
	w.Expect(w.apiWrites()).To(BeZero())
	w.Expect(w.run("remove-finalizers", "--config=config.yaml")).To(ContainSubstring("2 objects released"))
	w.Expect(w.live(a)()).To(Equal("gone"))
	w.Expect(w.live(b)()).To(ContainSubstring(`"finalizers":["other.test/keep"]`))
}

func TestAFailureNeverPutsThePasswordOnAnObjectOrInTheLog(t *testing.T) {
	w := newWorld(t)
	w.configure("{id: maps, "+configMaps+", "+detailed+", storageRefs: [{name: git}]}",
		"{name: git, type: git, gitConfig: {url: $URL, auth: {type: username_password, passwordEnv: TOKEN}}}")
	var sent atomic.Value
	w.git.set(func(response http.ResponseWriter, r *http.Request) bool {
		user, password, _ := r.BasicAuth()
		sent.Store(user + ":" + password)
		http.Error(response, "no such token: "+password, http.StatusUnauthorized)
		return true
	})
	a, operator := w.configMap("a"), w.start("--verbosity=debug")
	w.Eventually(w.live(a)).Should(And(ContainSubstring("no such token"), Not(ContainSubstring("from-the-environment"))))
	w.Expect(string(operator.log.Contents())).NotTo(ContainSubstring("from-the-environment"))
	w.Expect(sent.Load()).To(Equal("anonymous:from-the-environment"))
}
