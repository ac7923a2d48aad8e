//go:build e2e

// Package gke_test runs gcp-managed-operator from its chart, under the real Cluster API core
// controller, against the GKE simulator.
package gke_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/rand"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/test/demo/gke"
	"github.com/quintet-operators/quintet/test/e2e/gke/management"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

const (
	region       = "us-central1"
	controlPlane = "gcpmanagedcontrolplane"
	infraCluster = "gcpmanagedcluster"
	infraPool    = "gcpmanagedmachinepool"
	// capiCluster is spelled out because another operator has a kind Cluster too.
	capiCluster = "clusters.cluster.x-k8s.io"
	ourKinds    = infraCluster + "," + controlPlane + "," + infraPool
)

var box *stage.Stage

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(sandbox.Patience)
	SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	// These tests mostly wait, so more of them can run at once than there are cores.
	_ = flag.Set("test.parallel", "12")
	var err error
	if box, err = stage.Connect(); err == nil {
		err = gke.Scenario{}.Install(context.Background(), box)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	if code != 0 {
		fmt.Fprint(os.Stderr, box.Diagnose(context.Background(), gke.Operator))
	}
	os.Exit(code)
}

func TestDemo(t *testing.T) {
	t.Parallel()
	_, err := gke.Scenario{}.Check(t.Context(), box)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
}

// user has one Cluster in the sandbox. Its name is also that of its project and of its network.
type user struct {
	*WithT

	t               *testing.T
	namespace, name string
	// version is that of a topology.
	version string
}

func newUser(t *testing.T) *user {
	u := &user{WithT: NewWithT(t), t: t, namespace: "default", name: "e2e-" + rand.String(5), version: "v1.34.10"}
	t.Cleanup(func() {
		if t.Failed() {
			state, _ := box.Kubectl(context.Background(), "get", ourKinds, "--namespace", u.namespace,
				"--selector", clusterv1.ClusterNameLabel+"="+u.name, "--output", `jsonpath={range .items[*]}{.kind}/{.metadata.name}:`+
					`{range .status.conditions[?(@.message!="")]} [{.type}={.status} {.message}]{end}{"\n"}{end}`)
			t.Log(state)
		}
	})
	return u
}

// withSample is a user whose sample Cluster is provisioned.
func withSample(t *testing.T) *user {
	t.Helper()
	u := newUser(t)
	u.Expect(box.Apply(t.Context(), management.Sample(t, u.name, u.name))).To(Succeed())
	u.Expect(u.provisioned()).To(HaveLen(3))
	return u
}

func (u *user) key() client.ObjectKey { return client.ObjectKey{Namespace: u.namespace, Name: u.name} }

func (u *user) pool() string { return u.name + "-workers" }

func (u *user) kubectl(args ...string) string {
	u.t.Helper()
	output, err := box.Kubectl(u.t.Context(), append(args, "--namespace", u.namespace)...)
	u.Expect(err).NotTo(HaveOccurred())
	return output
}

func (u *user) patch(kind, name, patch string) {
	u.t.Helper()
	u.kubectl("patch", kind, name, "--type=merge", "--patch", patch)
}

// condition is the status, reason and message of an object's condition.
func (u *user) condition(kind, name, condition string) string {
	u.t.Helper()
	return u.kubectl("get", kind, name, "--output",
		fmt.Sprintf(`jsonpath={range .status.conditions[?(@.type==%q)]}{.status} {.reason}: {.message}{end}`, condition))
}

// clusterctl runs clusterctl with template variables, and without its look for a newer release.
func (u *user) clusterctl(variables []string, args ...string) string {
	u.t.Helper()
	command := exec.CommandContext(u.t.Context(), box.Tool("clusterctl"), args...)
	command.Env = append(os.Environ(), "CLUSTERCTL_DISABLE_VERSIONCHECK=true", "XDG_CONFIG_HOME="+u.t.TempDir())
	command.Env = append(command.Env, variables...)
	output, err := sandbox.Output(command)
	u.Expect(err).NotTo(HaveOccurred())
	return output
}

// provisioned waits for the Cluster, and returns the provider IDs of its pools' Nodes.
func (u *user) provisioned() []string {
	u.t.Helper()
	nodes, err := gke.AwaitProvisioned(u.t.Context(), box.Client, u.key())
	u.Expect(err).NotTo(HaveOccurred())
	return nodes
}

func (u *user) scale(replicas int) {
	u.t.Helper()
	u.kubectl("scale", "machinepool", u.pool(), fmt.Sprintf("--replicas=%d", replicas))
}

func (u *user) inGKE() ([]gke.Cluster, error) { return gke.Clusters(u.t.Context(), u.name) }

func (u *user) writes() map[string]int {
	u.t.Helper()
	writes, err := gke.Writes(u.t.Context(), u.name)
	u.Expect(err).NotTo(HaveOccurred())
	return writes
}

// inject adds a fault to the user's project. fields are the rest of its JSON.
func (u *user) inject(fields string) (remove func()) {
	u.t.Helper()
	control := func(method string) {
		_, err := gke.Control(u.t.Context(), method, "/faults/"+u.name, fmt.Sprintf(`{"project": %q, %s}`, u.name, fields))
		u.Expect(err).NotTo(HaveOccurred())
	}
	control(http.MethodPut)
	return func() { control(http.MethodDelete) }
}

// deleteCluster deletes the Cluster, and expects nothing of it to be left, here or in the project.
func (u *user) deleteCluster() {
	u.t.Helper()
	u.kubectl("delete", capiCluster, u.name, "--timeout", sandbox.Patience.String())
	u.Expect(u.inGKE()).To(BeEmpty())
	u.Expect(u.writes()).To(And(HaveKey("networks.delete"), HaveKey("routers.delete")))
	u.Eventually(func() string {
		return strings.TrimSpace(u.kubectl("get", ourKinds+",gkeconfigs,machinepools,secrets", "--output=name",
			"--selector", clusterv1.ClusterNameLabel+"="+u.name))
	}).Should(BeEmpty())
}
