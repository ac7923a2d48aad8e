//go:build e2e

// Package charts_test holds the end-to-end tests that are the same for every operator.
package charts_test

import (
	"context"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/test/demo"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

// expendableSecret is deleted to see it come back.
const expendableSecret = "demo-gke-user-kubeconfig"

// release is an operator that was installed from its chart and has done its part of the demo.
type release struct {
	*WithT
	*stage.Stage
	demo.Part
	ctx context.Context
}

func selected(tb testing.TB) []demo.Part {
	tb.Helper()
	parts, err := demo.Selected()
	NewWithT(tb).Expect(err).NotTo(HaveOccurred())
	return parts
}

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Helper()
	for _, part := range selected(t) {
		t.Run(part.Operator, func(t *testing.T) { test(t, install(t, part)) })
	}
}

func install(tb testing.TB, part demo.Part) release {
	tb.Helper()
	r := release{WithT: NewWithT(tb), Part: part, ctx: tb.Context()}
	r.SetDefaultEventuallyTimeout(sandbox.Patience)
	r.SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	var err error
	r.Stage, err = stage.Connect()
	r.Expect(err).NotTo(HaveOccurred())
	r.Operators, r.Progress = []string{part.Operator}, tb.Output()
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Log(r.Diagnose(context.WithoutCancel(r.ctx), part.Operator))
		}
	})
	r.Expect(part.Install(r.ctx, r.Stage)).To(Succeed())
	r.expectToWork()
	return r
}

func (r release) expectToWork() {
	_, err := r.Part.Check(r.ctx, r.Stage)
	r.Expect(err).NotTo(HaveOccurred())
}

// expectToAct is expectToWork, after proof that the current leader reconciles:
// the status that an earlier one left says nothing of that.
func (r release) expectToAct() {
	removeAndAwait := func(namespace, object string) {
		r.kubectl("delete", "--namespace", namespace, object)
		r.kubectl("wait", "--namespace", namespace, object, "--for=create", "--timeout="+sandbox.Patience.String())
	}
	firstPolicy := func(namespace string) string {
		return strings.Fields(r.kubectl("get", "networkpolicies", "--namespace", namespace, "--output=name"))[0]
	}
	switch r.Operator {
	case "tenant-operator":
		removeAndAwait("tenant-demo", firstPolicy("tenant-demo"))
	case "klovercloud-operator":
		removeAndAwait("klovercloud", firstPolicy("klovercloud"))
	case "gcp-managed-operator":
		removeAndAwait("default", "secret/"+expendableSecret)
	case "dns-operator":
		r.kubectl("patch", "--namespace=dns-demo", "dnsendpoint/edge", "--type=json", `--patch=[{"op":"replace","path":"/spec/endpoints/0/recordTTL","value":1}]`)
		r.kubectl("wait", "--namespace=dns-demo", "dnsendpoint/edge", "--for=jsonpath={.spec.endpoints[0].recordTTL}=30", "--timeout="+sandbox.Patience.String())
	case "k8syncer": // Its check makes an edit.
	}
	r.expectToWork()
}

func (r release) helm(verb string, args ...string) {
	_, err := r.Helm(r.ctx, append([]string{verb, r.Operator, "--namespace", r.Operator, "--wait"}, args...)...)
	r.Expect(err).NotTo(HaveOccurred())
}

func (r release) kubectl(args ...string) string {
	output, err := r.Kubectl(r.ctx, append([]string{"--namespace", r.Operator}, args...)...)
	r.Expect(err).NotTo(HaveOccurred())
	return output
}

// replicas returns the names of the operator's Pods.
func (r release) replicas() []string {
	return strings.Fields(r.kubectl("get", "pods", "--selector=app.kubernetes.io/component=manager", "--output=jsonpath={.items[*].metadata.name}"))
}

// holder returns who holds the Lease, as <Pod>_<process>.
func (r release) holder() string {
	var lease coordinationv1.Lease
	r.Expect(client.IgnoreNotFound(r.Client.Get(r.ctx, client.ObjectKey{Namespace: r.Operator, Name: r.Operator}, &lease))).To(Succeed())
	return ptr.Deref(lease.Spec.HolderIdentity, "")
}

func (r release) leader() string {
	pod, _, _ := strings.Cut(r.holder(), "_")
	return pod
}

// addStandby waits until there are two replicas, of which one leads.
func (r release) addStandby() {
	r.helm("upgrade", r.Checkout("deploy", "charts", r.Operator), "--reuse-values", "--set", "replicas=2")
	r.kubectl("rollout", "status", "deployment", r.Operator)
	r.Eventually(r.replicas).Should(HaveLen(2))
	r.Eventually(r.leader).Should(BeElementOf(r.replicas()))
}
