package platform

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
)

const (
	// revisionAnnotation, on a Deployment, changes whenever its Pods must be replaced.
	revisionAnnotation = Domain + "revision"
	// autoscaledAnnotation is on a Deployment whose number of Pods the operator does not set.
	autoscaledAnnotation = Domain + "autoscaled"

	containerPort = 8080
	portName      = "http"
	portVar       = "SERVER_PORT"
	// The images set no user, and their programs need nothing of root's.
	nonRootID = 65532
)

// Workload is a member's Pods.
type Workload struct {
	Member

	Deployment *appsv1.Deployment
	// Secret holds the confidential part of the environment. It is nil if there is none.
	// Its name follows its content, so that a failed change does not reach the old Pods when they restart.
	Secret *corev1.Secret
	// Unfinished says what is left to do once the Deployment is ready, if anything is.
	Unfinished string
}

// Replaces reports whether applying the workload would start new Pods in place of those of live.
func (w Workload) Replaces(live *appsv1.Deployment) bool {
	return w.Deployment.Annotations[revisionAnnotation] != live.Annotations[revisionAnnotation]
}

// Upgrades reports whether the workload has another image than live.
func (w Workload) Upgrades(live *appsv1.Deployment) bool {
	return w.imageReference() != live.Spec.Template.Spec.Containers[0].Image
}

// ReleasesSize reports whether the workload leaves to an autoscaler a size that the operator set in live.
func (w Workload) ReleasesSize(live *appsv1.Deployment) bool {
	return w.Deployment.Spec.Replicas == nil && live.Annotations[autoscaledAnnotation] == ""
}

// SecretNameOf returns the name of the Secret that a Deployment's Pods read, if they read one.
func SecretNameOf(deployment *appsv1.Deployment) string {
	for _, source := range deployment.Spec.Template.Spec.Containers[0].EnvFrom {
		if source.SecretRef != nil {
			return source.SecretRef.Name
		}
	}
	return ""
}

// render is the one place where a component becomes a Deployment. A change of salt, like one
// of a confidential value, replaces the Pods.
func render(owner Owner, member Member, env vars, secrets Secrets, salt string) (Workload, error) {
	plain, confidential, err := environment(member, env, secrets)
	if err != nil {
		return Workload{}, err
	}
	workload := Workload{Member: member}
	template := podTemplate(owner, member)
	container := &template.Spec.Containers[0]
	container.Env = plain
	if len(confidential) > 0 {
		workload.Secret = &corev1.Secret{ObjectMeta: owner.componentChild(member.Name), Data: confidential}
		workload.Secret.Name += "-" + digest(salt, confidential)[:10]
		container.EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{
			LocalObjectReference: corev1.LocalObjectReference{Name: workload.Secret.Name},
		}}}
	}
	workload.Deployment = &appsv1.Deployment{
		ObjectMeta: owner.componentChild(member.Name),
		Spec: appsv1.DeploymentSpec{
			Selector:             &metav1.LabelSelector{MatchLabels: owner.selector(member.Name)},
			Template:             template,
			RevisionHistoryLimit: new(int32(2)),
			// An old Pod stops only once a new one is ready, so a bad change costs no capacity.
			Strategy: appsv1.DeploymentStrategy{
				Type:          appsv1.RollingUpdateDeploymentStrategyType,
				RollingUpdate: &appsv1.RollingUpdateDeployment{MaxUnavailable: new(intstr.FromInt32(0))},
			},
		},
	}
	workload.Deployment.Annotations = map[string]string{revisionAnnotation: digest(template)}
	if member.Settings.Autoscaled {
		workload.Deployment.Annotations[autoscaledAnnotation] = "true"
	} else {
		workload.Deployment.Spec.Replicas = new(member.size())
	}
	return workload, nil
}

func (m Member) size() int32 {
	if m.Settings.Size == nil {
		return 1
	}
	return *m.Settings.Size
}

// environment lays the user's variables over the operator's, and splits off the confidential ones.
func environment(member Member, env vars, secrets Secrets) ([]corev1.EnvVar, map[string][]byte, error) {
	// In any other mode a component looks for a .env file, and without one reads no settings.
	values := vars{"RUN_MODE": "PRODUCTION", portVar: strconv.Itoa(containerPort)}
	if member.usesKubernetes {
		values["IS_K8"] = "True"
	}
	maps.Copy(values, env)
	maps.DeleteFunc(values, func(_, value string) bool { return value == "" })

	hidden := slices.Clone(confidentialVars)
	for _, variable := range member.Settings.Env {
		values[variable.Name] = variable.Value
		if variable.SecretRef != nil {
			value, err := secrets.value("env "+variable.Name+" of "+member.Name, variable.SecretRef, variable.Name)
			if err != nil {
				return nil, nil, err
			}
			values[variable.Name], hidden = value, append(hidden, variable.Name)
		}
	}

	var plain []corev1.EnvVar
	confidential := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if slices.Contains(hidden, name) {
			confidential[name] = []byte(values[name])
		} else {
			plain = append(plain, literal(name, values[name]))
		}
	}
	return plain, confidential, nil
}

// literal keeps the kubelet from expanding $(NAME), and from turning $$ into $.
func literal(name, value string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, Value: strings.ReplaceAll(value, "$", "$$")}
}

func podTemplate(owner Owner, member Member) corev1.PodTemplateSpec {
	settings := member.Settings
	scheduling := cmp.Or(settings.Scheduling, &v1alpha1.Scheduling{})
	pod := corev1.PodSpec{
		Containers:                   []corev1.Container{container(member)},
		ImagePullSecrets:             settings.ImagePullSecrets,
		AutomountServiceAccountToken: new(member.usesKubernetes),
		// A Service named "mongo" would otherwise set MONGO_PORT.
		EnableServiceLinks: new(false),
		SecurityContext:    &corev1.PodSecurityContext{SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}},
		NodeSelector:       scheduling.NodeSelector,
		Tolerations:        scheduling.Tolerations,
		PriorityClassName:  scheduling.PriorityClassName,
		TopologySpreadConstraints: []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.ScheduleAnyway,
			LabelSelector: &metav1.LabelSelector{MatchLabels: owner.selector(member.Name)},
		}},
	}
	if scheduling.NodeAffinity != nil {
		pod.Affinity = &corev1.Affinity{NodeAffinity: scheduling.NodeAffinity}
	}
	if member.usesKubernetes {
		pod.ServiceAccountName = owner.ChildName(member.Name)
	}
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: owner.componentChild(member.Name).Labels}, Spec: pod}
}

func container(member Member) corev1.Container {
	resources := cmp.Or(member.Settings.Resources, &v1alpha1.Resources{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("20m"), corev1.ResourceMemory: resource.MustParse("64Mi")},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")},
	})
	alive := httpGet("/health")
	if member.noHealthPath {
		alive = corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromString(portName)}}
	}
	ready := alive
	if member.DatabaseProbe != "" {
		ready = httpGet(member.DatabaseProbe)
	}
	return corev1.Container{
		Name:            "app",
		Image:           member.imageReference(),
		ImagePullPolicy: cmp.Or(member.Settings.ImagePullPolicy, corev1.PullIfNotPresent),
		Ports:           []corev1.ContainerPort{{Name: portName, ContainerPort: containerPort, Protocol: corev1.ProtocolTCP}},
		Resources:       corev1.ResourceRequirements{Requests: resources.Requests, Limits: resources.Limits},
		StartupProbe:    &corev1.Probe{ProbeHandler: alive, PeriodSeconds: 1, TimeoutSeconds: 3, FailureThreshold: 120},
		ReadinessProbe:  &corev1.Probe{ProbeHandler: ready, PeriodSeconds: 3, TimeoutSeconds: 3, FailureThreshold: 3},
		LivenessProbe:   &corev1.Probe{ProbeHandler: alive, PeriodSeconds: 20, TimeoutSeconds: 5, FailureThreshold: 3},
		SecurityContext: securityContext(member),
	}
}

func httpGet(path string) corev1.ProbeHandler {
	return corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromString(portName)}}
}

func securityContext(member Member) *corev1.SecurityContext {
	context := &corev1.SecurityContext{
		Privileged:               new(false),
		AllowPrivilegeEscalation: new(false),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
	}
	if member.editsItsImage {
		// The files need not be root's own.
		context.Capabilities.Add = []corev1.Capability{"DAC_OVERRIDE"}
		return context
	}
	context.RunAsNonRoot, context.ReadOnlyRootFilesystem = new(true), new(true)
	context.RunAsUser, context.RunAsGroup = new(int64(nonRootID)), new(int64(nonRootID))
	return context
}
