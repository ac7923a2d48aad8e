package controllers_test

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/controllers"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/shared/status"
)

func TestComponentsStartInThePlatformsOrder(t *testing.T) {
	f := parallelFixture(t)
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) { s.Security.Size = new(int32(3)) })

	f.settleAt(cd, v1alpha1.ReasonProgressing, "integration-manager is rolling out", "cd-integration-manager")
	f.Expect(f.templates()).To(And(HaveLen(2), HaveKey("cd-event-bank")))
	f.Expect(cd.Status.Components).To(ContainElement(v1alpha1.ComponentStatus{Name: "security", Message: "waits for integration-manager"}))

	f.settleAt(cd, v1alpha1.ReasonProgressing, "api-service is rolling out", "cd-api-service")
	f.Expect(f.templates()).To(And(HaveLen(4), HaveKey("cd-core-engine")))

	f.settleAt(cd, v1alpha1.ReasonProgressing, "security is rolling out", "cd-security")
	security := await[appsv1.Deployment](f, "cd-security")
	f.Expect(security.Spec.Template.Spec.InitContainers).To(ConsistOf(And(
		HaveField("Env", ContainElement(corev1.EnvVar{Name: "USER_EMAIL"})), HaveField("StartupProbe", Not(BeNil())),
	)), "the roles must exist before the administrator does")
	f.Expect(f.env("cd-security")).To(HaveKeyWithValue("USER_EMAIL", "admin@example.com"))
	f.Expect(security.Spec.Replicas).To(HaveValue(BeEquivalentTo(1)), "two Pods would race to insert the administrator")
	f.Expect(f.templates()).NotTo(HaveKey("cd-agent"))

	f.settle(cd)
	f.Expect(await[appsv1.Deployment](f, "cd-security").Spec.Replicas).To(HaveValue(BeEquivalentTo(3)))
	f.Expect(f.env("cd-security")).NotTo(HaveKey("USER_EMAIL"), "a restart on an emptied database would make an administrator with no roles")
	f.Expect(cd.Status.Version).To(Equal("v0.0.1-beta"))
	f.Expect(cd.Status.Components).To(And(HaveLen(6), HaveEach(And(HaveField("Ready", true), HaveField("Version", "v0.0.1-beta")))))
	f.Expect(cd.Status.URLs.APIService).To(Equal("http://cd-api-service." + f.namespace + ".svc/api/v1"))
}

func TestANewDatabaseRepeatsTheFirstStartOutOfSightAndRegistersTheAgentAgain(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall(func(s *v1alpha1.KlovercloudCDSpec) { s.Expose = published() })
	before := f.templates()

	f.edit(cd, func() { cd.Spec.DB.ServerURL = "elsewhere" })
	f.awaitCondition(cd, status.Ready, v1alpha1.ReasonProgressing, "event-bank is rolling out")
	f.Expect(f.ingresses()).To(HaveLen(2), "security still serves the old database")
	f.settleAt(cd, v1alpha1.ReasonProgressing, "security is rolling out", "cd-security")
	f.Expect(f.env("cd-security")).To(And(HaveKeyWithValue("MONGO_SERVER", "elsewhere"), HaveKey("USER_EMAIL")))
	f.awaitAbsent(&networkingv1.Ingress{}, "cd-security")
	await(f, "cd-security", func(g Gomega, p *networkingv1.NetworkPolicy) { g.Expect(p.Spec.Ingress[0].From).To(HaveLen(1)) })
	f.settle(cd)
	f.Expect(f.ingresses()).To(HaveLen(2))
	f.Expect(f.rolledSince(before)).To(ConsistOf("cd-integration-manager", "cd-event-bank", "cd-security", "cd-agent"))
}

func TestAFailedUpgradeStopsBeforeItReachesTheRest(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall()
	before := f.templates()

	f.edit(cd, func() { cd.Spec.Version = "broken" })
	bank := await(f, "cd-event-bank", func(g Gomega, d *appsv1.Deployment) { g.Expect(image(d)).To(HaveSuffix(":broken")) })
	pod := f.runPod(bank, corev1.ContainerStatus{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}}})
	// The old Pod is still available, as it is on a real cluster.
	bank.Status = appsv1.DeploymentStatus{ObservedGeneration: bank.Generation, Replicas: 2, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1}
	f.Expect(k8s.Status().Update(t.Context(), bank)).To(Succeed())
	f.settleAt(cd, v1alpha1.ReasonProgressing, "event-bank cannot pull quay.io/klovercloud/ci-event-bank:broken", bank.Name)
	f.Expect(cd.Status.EventBankPods).To(ConsistOf(pod.Name))

	bank.Status.Conditions = []appsv1.DeploymentCondition{{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Reason: "ProgressDeadlineExceeded"}}
	f.Expect(k8s.Status().Update(t.Context(), bank)).To(Succeed())
	f.awaitCondition(cd, status.Stalled, v1alpha1.ReasonRolloutFailed, "event-bank cannot pull")
	f.Expect(f.rolledSince(before)).To(ConsistOf("cd-integration-manager", "cd-event-bank"))
	f.Expect(cd.Status.Version).To(Equal("v0.0.1-beta"))

	f.delete(f.secretOf("cd-security"))
	f.Expect(f.env("cd-security")).To(HaveKey("PRIVATE_KEY"), "a waiting component's Pods must still be able to restart")

	f.edit(cd, func() { cd.Spec.Version = "v2" })
	f.settle(cd)
	f.Expect(cd.Status.Components).To(HaveEach(HaveField("Version", "v2")))
	f.Expect(cd.Status.Version).To(Equal("v2"))
}

func TestAFailedChangeLeavesTheOldPodsTheirSecret(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall()
	old := f.secretOf("cd-event-bank")
	f.edit(cd, func() { cd.Spec.DB.Password = "wrong" })
	f.awaitCondition(cd, status.Ready, v1alpha1.ReasonProgressing, "event-bank is rolling out")
	f.Expect(f.secretValue(old.Name, "MONGO_PASSWORD")).To(Equal("database-password"))
	f.settle(cd)
	f.awaitAbsent(old, old.Name)

	f.edit(cd, func() { cd.Spec.DB.Password, cd.Spec.DB.PasswordSecretRef = "", &v1alpha1.SecretKeyRef{Name: "absent"} })
	f.awaitCondition(cd, v1alpha1.DatabaseReachable, v1alpha1.ReasonProgressing, "")
	f.Expect(cd.Status.Components).To(HaveEach(HaveField("Ready", false)), "what was not looked at is not reported as ready")
}

func TestAnOptionalComponentHoldsBackUpgradesButNoRotation(t *testing.T) {
	f := parallelFixture(t)
	const stuck = "cd-light-house-query"
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) { s.LightHouse.Enabled = "true" })
	settleTheRest := func() {
		f.Eventually(func() []v1alpha1.ComponentStatus {
			f.settleAt(cd, v1alpha1.ReasonProgressing, "light-house-query is rolling out", stuck)
			return cd.Status.Components
		}).Should(ContainElement(And(HaveField("Name", "agent"), HaveField("Ready", true))))
	}
	settleTheRest()
	before := f.templates()
	f.edit(cd, func() { cd.Spec.Keys.AgentRotation = 1 })
	settleTheRest()
	f.Expect(f.rolledSince(before)).To(ConsistOf("cd-api-service", "cd-agent"))

	f.edit(cd, func() { cd.Spec.Version = "v2" })
	f.Eventually(func() []v1alpha1.ComponentStatus {
		f.settleAt(cd, v1alpha1.ReasonProgressing, "", stuck)
		return cd.Status.Components
	}).Should(ContainElement(v1alpha1.ComponentStatus{Name: "api-service", Version: "v0.0.1-beta", Message: "waits for light-house-query"}))
}

func TestAnEditReachesItsOwnComponentAndNoOther(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall()
	spec := &cd.Spec
	memory := &v1alpha1.Resources{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1024Mi")}}
	for _, edit := range []struct {
		change func()
		rolls  []string
	}{
		{func() { spec.IntegrationManager.Resources = memory }, []string{"cd-integration-manager"}},
		{func() { spec.IntegrationManager.PipelinePurging = "DISABLE" }, []string{"cd-integration-manager"}},
		{func() { spec.Security.Resources = memory }, []string{"cd-security"}},
		{func() { spec.Agent.PullSize = "9" }, []string{"cd-agent"}},
		{func() { spec.CoreEngine.Env = []v1alpha1.EnvVar{{Name: "A", Value: "$(B)"}} }, []string{"cd-core-engine"}},
		{func() { spec.CoreEngine.Env = nil }, []string{"cd-core-engine"}},
		{func() { spec.Agent.Size, spec.APIService.Size = new(int32(2)), new(int32(4)) }, nil},
	} {
		before := f.templates()
		f.edit(cd, edit.change)
		f.settle(cd)
		f.Expect(f.rolledSince(before)).To(ConsistOf(edit.rolls))
	}
	f.Expect(await[appsv1.Deployment](f, "cd-agent").Spec.Replicas).To(HaveValue(BeEquivalentTo(2)))
	f.Expect(f.env("cd-core-engine")).NotTo(HaveKey("A"))
}

func TestDisabledComponentsAreRemoved(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall(func(s *v1alpha1.KlovercloudCDSpec) { s.LightHouse.Enabled, s.Terminal.Enabled = "true", "true" })
	f.Expect(f.templates()).To(HaveLen(9))
	before := f.templates()

	f.edit(cd, func() { cd.Spec.LightHouse.Enabled, cd.Spec.Terminal.Enabled = "false", "" })
	f.settle(cd)
	for _, name := range []string{"cd-light-house-command", "cd-light-house-query", "cd-terminal"} {
		for _, kind := range []client.Object{&appsv1.Deployment{}, &corev1.Service{}, &corev1.ServiceAccount{}, &networkingv1.NetworkPolicy{}} {
			f.awaitAbsent(kind, name)
		}
	}
	f.Expect(f.secretNames()).NotTo(ContainElement(HavePrefix("cd-light-house")))
	f.Expect(cd.Status.Components).To(HaveLen(6))
	f.Expect(f.rolledSince(before)).To(BeEmpty())
}

func TestDriftIsRepaired(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall()
	before, securityEnv := f.templates(), f.env("cd-security")

	for _, child := range []client.Object{
		await[corev1.Service](f, "cd-api-service"), await[networkingv1.NetworkPolicy](f, "cd-event-bank"), f.secretOf("cd-security"),
		await[corev1.ServiceAccount](f, "cd-agent"), await[appsv1.Deployment](f, "cd-agent"),
	} {
		f.delete(child)
		f.Eventually(func() error { return k8s.Get(t.Context(), client.ObjectKeyFromObject(child), child) }).Should(Succeed())
	}

	service := await[corev1.Service](f, "cd-event-bank")
	f.edit(service, func() { service.Spec.Type = corev1.ServiceTypeNodePort })
	await(f, service.Name, func(g Gomega, s *corev1.Service) { g.Expect(s.Spec.Type).To(Equal(corev1.ServiceTypeClusterIP)) })

	policy := await[networkingv1.NetworkPolicy](f, "cd-agent")
	widening := client.MergeFrom(policy.DeepCopy())
	policy.Spec.Ingress[0].From[0].NamespaceSelector = &metav1.LabelSelector{}
	f.Expect(k8s.Patch(t.Context(), policy, widening, client.FieldOwner("dashboard"))).To(Succeed())
	await(f, policy.Name, func(g Gomega, p *networkingv1.NetworkPolicy) {
		g.Expect(p.Spec.Ingress[0].From[0].NamespaceSelector).To(BeNil())
	})

	api := await[appsv1.Deployment](f, "cd-api-service")
	f.edit(api, func() {
		api.Labels, api.Spec.Replicas, api.Spec.Template.Spec.Containers[0].Image = nil, new(int32(5)), "other"
	})
	await(f, api.Name, func(g Gomega, d *appsv1.Deployment) {
		g.Expect(d.Labels).To(HaveKey(apply.ManagedByLabel))
		g.Expect(d.Spec.Replicas).To(HaveValue(BeEquivalentTo(1)))
	})

	f.touch(cd)
	f.settle(cd)
	f.Expect(f.rolledSince(before)).To(BeEmpty())
	f.Expect(f.env("cd-security")).To(Equal(securityEnv))
}

func TestARestartAndAnAutoscalerAreNotUndone(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall(func(s *v1alpha1.KlovercloudCDSpec) { s.APIService.Size = new(int32(5)) })
	f.edit(cd, func() { cd.Spec.APIService.Size, cd.Spec.APIService.Autoscaled = nil, true })
	f.settle(cd)
	api := await[appsv1.Deployment](f, "cd-api-service")
	f.Expect(api.Spec.Replicas).To(HaveValue(BeEquivalentTo(5)), "the autoscaler takes over from the present size")
	patch := client.MergeFrom(api.DeepCopy())
	api.Spec.Template.Annotations = map[string]string{"kubectl.kubernetes.io/restartedAt": "now"}
	f.Expect(k8s.Patch(t.Context(), api, patch, client.FieldOwner("kubectl-rollout"))).To(Succeed())
	patch = client.MergeFrom(api.DeepCopy())
	api.Spec.Replicas = new(int32(7))
	f.Expect(k8s.Patch(t.Context(), api, patch, client.FieldOwner("kube-controller-manager"))).To(Succeed())

	f.edit(cd, func() { cd.Spec.APIService.Version = "v2" })
	f.settle(cd)
	api = await[appsv1.Deployment](f, api.Name)
	f.Expect(image(api)).To(HaveSuffix(":v2"))
	f.Expect(api.Spec.Replicas).To(HaveValue(BeEquivalentTo(7)))
	f.Expect(api.Spec.Template.Annotations).To(HaveKey("kubectl.kubernetes.io/restartedAt"))
}

func TestSizeZeroIsNotReadyOnlyForEssentialComponents(t *testing.T) {
	f := parallelFixture(t)
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) {
		s.IntegrationManager.Size, s.CoreEngine.Size = new(int32(0)), new(int32(0))
	})
	f.settleAt(cd, v1alpha1.ReasonScaledToZero, "integration-manager has size 0")
	f.Expect(f.templates()).NotTo(HaveKey("cd-security"), "its one request to integration-manager would be lost")

	f.edit(cd, func() { cd.Spec.IntegrationManager.Size = nil })
	f.settle(cd)
}

func TestAnUnreachableDatabaseIsNamed(t *testing.T) {
	f := parallelFixture(t)
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) { s.DB.Options = "tlsCertificateKeyFilePassword=hidden" })
	f.runPod(await[appsv1.Deployment](f, "cd-event-bank"), longUnready())
	f.awaitCondition(cd, status.Ready, v1alpha1.ReasonDatabaseUnreachable, "event-bank cannot read from MongoDB at mongodb:27017:")
	f.awaitCondition(cd, v1alpha1.DatabaseReachable, v1alpha1.ReasonDatabaseUnreachable, "")

	bank := await[appsv1.Deployment](f, "cd-event-bank")
	bank.Status = appsv1.DeploymentStatus{ObservedGeneration: bank.Generation, Conditions: []appsv1.DeploymentCondition{
		{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Reason: "ProgressDeadlineExceeded"},
	}}
	f.Expect(k8s.Status().Update(t.Context(), bank)).To(Succeed())
	f.awaitCondition(cd, status.Stalled, v1alpha1.ReasonDatabaseUnreachable, "")

	f.finish(bank)
	f.settle(cd)
	f.awaitCondition(cd, v1alpha1.DatabaseReachable, status.ReasonSucceeded, "")
}

func TestSettingsThatKubernetesRefusesStallWithTheField(t *testing.T) {
	f := parallelFixture(t)
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) {
		s.EventBank.Scheduling = &v1alpha1.Scheduling{NodeSelector: map[string]string{"not a label": "x"}}
	})
	f.awaitCondition(cd, status.Stalled, v1alpha1.ReasonInvalidSettings, "nodeSelector")
}

func TestInstallsShareANamespaceButNoObjectOrDatabase(t *testing.T) {
	f := parallelFixture(t)
	first, second := f.minimal("first"), f.minimal("second")
	f.create(first)
	f.create(second)
	f.settle(first)
	f.settle(second)
	f.Expect(f.templates()).To(HaveLen(12))
	f.Expect(first.Status.BuildNamespace).NotTo(Equal(second.Status.BuildNamespace))
	f.Expect(first.Status.Databases).NotTo(ContainElement(BeElementOf(second.Status.Databases)))
	f.Expect(f.env("first-security")["PRIVATE_KEY"]).NotTo(Equal(f.env("second-security")["PRIVATE_KEY"]))
}

func TestSomeoneElsesObjectIsNeitherTakenOverNorRead(t *testing.T) {
	for _, name := range []string{"cd-keys", "cd-admin", "cd-remote-far"} {
		t.Run(name, func(t *testing.T) {
			f := parallelFixture(t)
			theirs := f.createSecret(name, map[string]string{"password": "theirs"})
			f.settleAt(f.install(withRemoteAgent), apply.ReasonNotOwned, name)
			f.Expect(await[corev1.Secret](f, name).ResourceVersion).To(Equal(theirs.ResourceVersion))
		})
	}
}

func TestASuspendedInstallIsLeftAlone(t *testing.T) {
	f := parallelFixture(t)
	cd := f.readyInstall()
	before := f.templates()
	f.edit(cd, func() { cd.Spec.Suspend, cd.Spec.Version = true, "v2" })
	f.awaitCondition(cd, status.Ready, v1alpha1.ReasonSuspended, "")
	f.Expect(f.rolledSince(before)).To(BeEmpty())

	f.edit(cd, func() { cd.Spec.Suspend = false })
	f.settle(cd)
	f.Expect(cd.Status.Version).To(Equal("v2"))
}

func TestAnInstallOfTheOriginalOperatorDoesNotStartOnEmptyDatabases(t *testing.T) {
	f := parallelFixture(t)
	cd := f.install(func(s *v1alpha1.KlovercloudCDSpec) { s.Suspend = true })
	selector := map[string]string{"app": "klovercloud-security"}
	earlier := &appsv1.Deployment{ObjectMeta: f.meta("klovercloud-security"), Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: selector},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: selector},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "ci-security"}}},
		},
	}}
	f.Expect(controllerutil.SetControllerReference(cd, earlier, k8s.Scheme())).To(Succeed())
	f.create(earlier)

	f.edit(cd, func() { cd.Spec.Suspend = false })
	f.awaitCondition(cd, status.Stalled, v1alpha1.ReasonMigrationNeedsPrefix, "database_prefix")
	f.Expect(f.templates()).To(HaveLen(1))

	f.edit(cd, func() { cd.Spec.DB.DatabasePrefix = "klovercloudcd" })
	f.settle(cd)
	f.Expect(cd.Status.Databases).To(ConsistOf("klovercloudcd-security", "klovercloudcd-integration-manager", "klovercloudcd-eventBank"))
	f.Expect(f.tryEdit(cd, func() { cd.Spec.DB.DatabasePrefix = "" })).To(MatchError(ContainSubstring("cannot be removed")))
}

func TestSettledObjectsCauseNoWritesAfterARestart(t *testing.T) {
	f := parallelFixture(t)
	first := f.startOperator(nil)
	cd := f.readyInstall(func(s *v1alpha1.KlovercloudCDSpec) {
		s.LightHouse.Enabled, s.Terminal.Enabled, s.Expose = "true", "true", published()
		s.RemoteAgents, s.Agent.DeployNamespaces = []v1alpha1.RemoteAgent{{Name: "far"}}, []string{f.namespace}
		s.Env = []v1alpha1.EnvVar{{Name: "EMPTY"}}
		s.Resources = &v1alpha1.Resources{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("0.5")}}
		s.Scheduling = &v1alpha1.Scheduling{Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}}}
	})
	console := f.console(v1alpha1.ConsoleSpec{InstallRef: &v1alpha1.InstallRef{Name: "cd"}})
	agent := f.externalAgent(v1alpha1.Agent{TokenSecretRef: &v1alpha1.SecretKeyRef{Name: "cd-remote-far"}})
	f.settle(console)
	f.settle(agent)
	first.stop()

	second := f.startOperator(nil)
	operatortest.ExpectSilentReconcile(t, second.writes, &controllers.KlovercloudCDReconciler{Base: second.base}, cd)
	operatortest.ExpectSilentReconcile(t, second.writes, &controllers.ConsoleReconciler{Base: second.base}, console)
	operatortest.ExpectSilentReconcile(t, second.writes, &controllers.ExternalAgentReconciler{Base: second.base}, agent)
	f.Expect(second.writes.All()).To(BeEmpty())
}
