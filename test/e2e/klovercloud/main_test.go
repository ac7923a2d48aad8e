//go:build e2e

// Package klovercloud_test runs klovercloud-operator from its chart, on a real node.
package klovercloud_test

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/test/demo/klovercloud"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

var s *stage.Stage

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(sandbox.Patience)
	SetDefaultEventuallyPollingInterval(250 * time.Millisecond)
	var err error
	if s, err = stage.Connect(); err == nil {
		scenario := klovercloud.Scenario{HelmArgs: []string{
			"--set-json", `grants={"kc-rights": {"namespaces": ["kc-rights-target"], "inventory": true}, "kc-hub": {"inventory": true}}`,
		}}
		err = scenario.Install(context.Background(), s)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	if code != 0 {
		fmt.Fprint(os.Stderr, s.Diagnose(context.Background(), klovercloud.Operator))
	}
	os.Exit(code)
}

func TestDemo(t *testing.T) {
	g := NewWithT(t)
	report, err := klovercloud.Scenario{}.Check(t.Context(), s)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(report.Findings).To(ContainElement(ContainSubstring("STAND-IN")))
}

// freshNamespace makes an empty namespace at the restricted Pod Security level. A test that
// passes removes it, and one that fails leaves it to be looked at.
func freshNamespace(t *testing.T, name string) string {
	t.Helper()
	kubectl(t, "delete", "namespace", name, "--ignore-not-found")
	NewWithT(t).Expect(s.CreateNamespace(t.Context(), name)).To(Succeed())
	t.Cleanup(func() {
		if !t.Failed() {
			NewWithT(t).Expect(s.Kubectl(context.WithoutCancel(t.Context()), "delete", "namespace", name, "--wait=false")).Error().To(Succeed())
		}
	})
	return name
}

func kubectl(t *testing.T, args ...string) string {
	t.Helper()
	output, err := s.Kubectl(t.Context(), args...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return output
}

func apply(t *testing.T, format string, args ...any) {
	t.Helper()
	NewWithT(t).Expect(s.Apply(t.Context(), fmt.Sprintf(format, args...))).To(Succeed())
}

func patch(t *testing.T, obj client.Object, spec string) {
	t.Helper()
	NewWithT(t).Expect(s.Client.Patch(t.Context(), obj, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+spec+`}`)))).To(Succeed())
}

func secretValue(t *testing.T, namespace, name, key string) string {
	t.Helper()
	var secret corev1.Secret
	NewWithT(t).Expect(s.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, &secret)).To(Succeed())
	return string(secret.Data[key])
}

func awaitReady(t *testing.T, obj status.Object) {
	t.Helper()
	NewWithT(t).Expect(klovercloud.AwaitReady(t.Context(), s, obj)).To(Succeed())
}

// awaitTrouble reads obj until Ready has this reason, and this text in its message.
func awaitTrouble(t *testing.T, obj status.Object, reason, text string) {
	t.Helper()
	NewWithT(t).Eventually(func(g Gomega) {
		g.Expect(s.Client.Get(t.Context(), client.ObjectKeyFromObject(obj), obj)).To(Succeed())
		g.Expect(meta.FindStatusCondition(obj.GetConditions(), status.Ready)).To(
			And(Not(BeNil()), HaveField("Reason", reason), HaveField("Message", ContainSubstring(text))))
	}).Should(Succeed())
}
