package controllers_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/controllers"
)

func TestMovingAnInstallToAnotherShardLosesNothing(t *testing.T) {
	f, other := parallelFixture(t), newFixture(t)
	// As two releases of the chart do, the shards have roles of their own.
	first, second := f.startOperator(nil), other.startOperator(func(b *controllers.Base) { b.Policy.RolePrefix = "second" })
	cd := f.readyInstall(withRemoteAgent)
	f.Expect(second.writes.All()).To(BeEmpty())
	before, deployments := f.templates(), f.deployments()
	var secrets corev1.SecretList
	f.Expect(k8s.List(t.Context(), &secrets, client.InNamespace(f.namespace))).To(Succeed())

	f.edit(cd, func() { cd.Labels = other.labels })
	f.Eventually(func() error {
		return first.base.Client.Get(t.Context(), client.ObjectKeyFromObject(cd), &v1alpha1.KlovercloudCD{})
	}).Should(MatchError(ContainSubstring("not found")))
	f.touch(cd)
	f.settle(cd)
	f.Eventually(f.rights).Should(ConsistOf("cd-core-engine second-builder " + cd.Status.BuildNamespace))

	f.Expect(f.rolledSince(before)).To(BeEmpty())
	for _, deployment := range deployments {
		f.Expect(f.deployments()).To(ContainElement(HaveField("UID", deployment.UID)))
	}
	for _, secret := range secrets.Items {
		f.Expect(await[corev1.Secret](f, secret.Name).ResourceVersion).To(Equal(secret.ResourceVersion), secret.Name)
	}
	f.Expect(f.clusterNamespace(cd.Status.BuildNamespace).DeletionTimestamp).To(BeNil())
	f.Expect(cd.Finalizers).To(HaveLen(1))
}

func TestMetricsCountComponentsConditionsAndEndingTokens(t *testing.T) {
	f := parallelFixture(t)
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(f.startOperator(nil).base.Collector())
	f.settleAt(f.install(), v1alpha1.ReasonProgressing, "event-bank is rolling out", "cd-event-bank")
	f.externalAgent(v1alpha1.Agent{Token: f.foreignToken("edge", time.Hour), EventStoreURL: "https://hub.example.com"})

	f.Eventually(func(g Gomega) map[string]float64 {
		f.finishAll("cd-event-bank")
		families, err := registry.Gather()
		g.Expect(err).NotTo(HaveOccurred())
		values := map[string]float64{}
		for _, family := range families {
			for _, metric := range family.GetMetric() {
				name := family.GetName()
				for _, label := range metric.GetLabel() {
					name += " " + label.GetValue()
				}
				values[name] = metric.GetGauge().GetValue()
			}
		}
		return values
	}).Should(And(
		HaveKeyWithValue("quintet_klovercloud_components integration-manager true", 1.0),
		HaveKeyWithValue("quintet_klovercloud_components event-bank false", 1.0),
		HaveKeyWithValue("quintet_klovercloud_installs DatabaseReachable Unknown", 1.0),
		HaveKeyWithValue("quintet_klovercloud_expiring_agent_tokens", 1.0),
	))
}
