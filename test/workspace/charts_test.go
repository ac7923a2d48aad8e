// Package workspace_test holds what is true of all five operators: their charts, docs and CI.
package workspace_test

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/sandbox"
)

// chart is one operator's chart, under one test.
type chart struct {
	*WithT
	t        *testing.T
	operator string
}

func forEachChart(t *testing.T, test func(chart)) {
	t.Helper()
	for _, operator := range []string{"tenant-operator", "gcp-managed-operator", "klovercloud-operator", "dns-operator", "k8syncer"} {
		t.Run(operator, func(t *testing.T) {
			t.Parallel()
			test(chart{NewWithT(t), t, operator})
		})
	}
}

func (c chart) template(args ...string) (string, error) {
	return sandbox.Run(c.t.Context(), operatortest.Tool("helm"),
		append([]string{"template", c.operator, operatortest.Path("deploy", "charts", c.operator)}, args...)...)
}

func (c chart) render(args ...string) []unstructured.Unstructured {
	text, err := c.template(args...)
	c.Expect(err).NotTo(HaveOccurred())
	var objects []unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(text)); ; {
		var object unstructured.Unstructured
		if err := decoder.Decode(&object.Object); errors.Is(err, io.EOF) {
			return objects
		} else if c.Expect(err).NotTo(HaveOccurred()) && object.Object != nil {
			objects = append(objects, object)
		}
	}
}

func ofKind[T any](c chart, objects []unstructured.Unstructured, kinds ...string) []T {
	var typed []T
	for _, object := range objects {
		if slices.Contains(kinds, object.GetKind()) {
			var one T
			c.Expect(runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, &one, true)).To(Succeed())
			typed = append(typed, one)
		}
	}
	return typed
}

func (c chart) operatorPod(args ...string) corev1.PodSpec {
	deployments := ofKind[appsv1.Deployment](c, c.render(args...), "Deployment")
	c.Expect(deployments).To(HaveLen(1))
	return deployments[0].Spec.Template.Spec
}

func TestTheDefaultImageIsTheOperatorsOwnVersion(t *testing.T) {
	forEachChart(t, func(c chart) {
		version, err := os.ReadFile(operatortest.Path(c.operator, "VERSION"))
		c.Expect(err).NotTo(HaveOccurred())
		c.Expect(c.operatorPod().Containers[0].Image).To(Equal("ghcr.io/quintet-operators/" + c.operator + ":v" + strings.TrimSpace(string(version))))
	})
}

func TestTheCommonValuesReachThePod(t *testing.T) {
	forEachChart(t, func(c chart) {
		pod := c.operatorPod("--set-json", `{"image": {"repository": "example.test/x", "tag": "sha256:abc"},
			"imagePullSecrets": [{"name": "pull"}], "nodeSelector": {"pool": "system"}, "priorityClassName": "high",
			"watchLabelSelector": "shard in (a, b)", "concurrency": 3, "logLevel": "debug",
			"extraArgs": ["--text=a: #b"], "extraEnv": [{"name": "A", "value": "b"}]}`)
		c.Expect(pod.ImagePullSecrets).To(ConsistOf(HaveField("Name", "pull")))
		c.Expect(pod.NodeSelector).To(HaveKeyWithValue("pool", "system"))
		c.Expect(pod.PriorityClassName).To(Equal("high"))
		c.Expect(pod.Containers[0].Image).To(Equal("example.test/x@sha256:abc"))
		c.Expect(pod.Containers[0].Args).To(ContainElements("--watch-label-selector=shard in (a, b)", "--concurrency=3", "--log-level=debug", "--text=a: #b"))
		c.Expect(pod.Containers[0].Env).To(ContainElement(corev1.EnvVar{Name: "A", Value: "b"}))
	})
}

func TestNoDefaultRoleHasAWildcard(t *testing.T) {
	forEachChart(t, func(c chart) {
		roles := ofKind[rbacv1.ClusterRole](c, c.render(), "Role", "ClusterRole")
		c.Expect(roles).NotTo(BeEmpty())
		for _, role := range roles {
			for _, rule := range role.Rules {
				c.Expect(slices.Concat(rule.APIGroups, rule.Resources, rule.Verbs)).NotTo(ContainElement("*"), role.Name)
			}
		}
	})
}

func TestEveryCRDIsRenderedAndOutlivesTheRelease(t *testing.T) {
	forEachChart(t, func(c chart) {
		generated, _ := os.ReadDir(operatortest.CRDs(c.operator)) // Two of the operators have none.
		crds := slices.DeleteFunc(c.render(), func(object unstructured.Unstructured) bool { return object.GetKind() != "CustomResourceDefinition" })
		c.Expect(crds).To(HaveLen(len(generated)))
		for _, crd := range crds {
			c.Expect(crd.GetAnnotations()).To(HaveKeyWithValue("helm.sh/resource-policy", "keep"))
		}
	})
}
