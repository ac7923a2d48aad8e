package workspace_test

import (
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
	objects, err := decode(text)
	c.Expect(err).NotTo(HaveOccurred())
	return objects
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
		c.Expect(pod.Containers[0].Args).To(ContainElements("--leader-elect-resource-name="+c.operator, "--watch-label-selector=shard in (a, b)", "--concurrency=3", "--log-level=debug", "--text=a: #b"))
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

func TestAnUnknownValueIsRefusedByName(t *testing.T) {
	forEachChart(t, func(c chart) {
		for value, name := range map[string]string{"replica=2": "replica", "image.repo=x": "repo", "replicas=two": "replicas", "image.tag=110": "tag", "logLevel=warn": "logLevel", "concurrency=0": "concurrency"} {
			_, err := c.template("--set", value)
			c.Expect(err).To(MatchError(MatchRegexp(`(?s)schema.*\b` + name + `\b`)))
		}
	})
}

func TestResourcesTakeAnyKeyAndTheGoMemoryLimitFollows(t *testing.T) {
	forEachChart(t, func(c chart) {
		container := c.operatorPod("--set", "resources.limits.cpu=1,resources.limits.memory=1Gi").Containers[0]
		c.Expect(container.Env).To(ContainElement(And(HaveField("Name", "GOMEMLIMIT"), HaveField("ValueFrom.ResourceFieldRef.Resource", "limits.memory"))))
	})
}

func TestTheOptionalObjectsAreRendered(t *testing.T) {
	forEachChart(t, func(c chart) {
		var kinds []string
		for _, object := range c.render("--set", "replicas=2,metrics.serviceMonitor=true,metrics.prometheusRule=true") {
			kinds = append(kinds, object.GetKind())
			if object.GetKind() == "PrometheusRule" {
				c.Expect(object.Object["spec"]).To(HaveKeyWithValue("groups", Not(BeEmpty())))
			}
		}
		c.Expect(kinds).To(ContainElements("PodDisruptionBudget", "NetworkPolicy", "ServiceMonitor", "PrometheusRule"))
	})
}

// A key with nothing after it is null in YAML.
func TestEmptyKeysAreLikeTheDefaults(t *testing.T) {
	forEachChart(t, func(c chart) {
		c.Expect(c.operatorPod("--set", "extraArgs=null,extraEnv=null,extraVolumes=null,extraVolumeMounts=null,podLabels=null,podAnnotations=null,tolerations=null")).
			To(Equal(c.operatorPod()))
	})
}
