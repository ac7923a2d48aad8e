// Package pod builds the parts that the operator's Pods have in common.
package pod

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
)

// DigestAnnotation on a Pod template makes the Pods restart when a file that they read only once changes.
const DigestAnnotation = "tenant.quintet.dev/files"

const nonRoot = 65532

// Namespace returns a namespace that admits only Pods at the restricted Pod Security level.
func Namespace(name, label, owner string) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name:   name,
		Labels: map[string]string{label: owner, "pod-security.kubernetes.io/enforce": "restricted"},
	}}
}

// Spec returns a Pod without containers that meets the restricted level and has no host token.
func Spec(scheduling v1alpha1.Scheduling) corev1.PodSpec {
	spec := corev1.PodSpec{
		AutomountServiceAccountToken: new(false),
		EnableServiceLinks:           new(false),
		SecurityContext:              SecurityContext(),
		NodeSelector:                 scheduling.NodeSelector,
		Tolerations:                  scheduling.Tolerations,
		PriorityClassName:            scheduling.PriorityClassName,
	}
	if scheduling.NodeAffinity != nil {
		spec.Affinity = &corev1.Affinity{NodeAffinity: scheduling.NodeAffinity}
	}
	return spec
}

// SecurityContext runs a Pod as an ordinary user.
func SecurityContext() *corev1.PodSecurityContext {
	return &corev1.PodSecurityContext{
		RunAsNonRoot:   new(true),
		RunAsUser:      new(int64(nonRoot)),
		RunAsGroup:     new(int64(nonRoot)),
		FSGroup:        new(int64(nonRoot)),
		SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
}

// Container returns a container with a read-only root and no privileges.
func Container(name, image, command string, args ...string) corev1.Container {
	return corev1.Container{
		Name:                     name,
		Image:                    image,
		ImagePullPolicy:          corev1.PullIfNotPresent,
		Command:                  []string{command},
		Args:                     args,
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			ReadOnlyRootFilesystem:   new(true),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
}

// AllowLowPorts is for images whose binary has NET_BIND_SERVICE as a file capability.
// The kernel refuses to run such a binary without it, whichever port it binds.
func AllowLowPorts(container *corev1.Container) {
	container.SecurityContext.Capabilities.Add = []corev1.Capability{"NET_BIND_SERVICE"}
}

// Literal protects arguments from the kubelet, which would expand $(NAME) and halve $$.
func Literal(args ...string) []string {
	escaped := make([]string, len(args))
	for i, arg := range args {
		escaped[i] = strings.ReplaceAll(arg, "$", "$$")
	}
	return escaped
}

// FieldEnv returns a variable that holds a field of the Pod.
func FieldEnv(name, path string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}}
}

// Requests returns resources with these requests and no limits.
func Requests(cpu, memory string) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse(cpu),
		corev1.ResourceMemory: resource.MustParse(memory),
	}}
}

// Probe returns an HTTP probe that fails after this many failures in a row.
func Probe(scheme corev1.URIScheme, port int32, path string, periodSeconds, failures int32) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:     corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Scheme: scheme, Port: intstr.FromInt32(port), Path: path}},
		PeriodSeconds:    periodSeconds,
		TimeoutSeconds:   10,
		FailureThreshold: failures,
	}
}

// Mount adds a volume to a Pod and mounts it in one of its containers. Only empty directories are writable.
func Mount(spec *corev1.PodSpec, container *corev1.Container, name, path string, source corev1.VolumeSource) {
	if !slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool { return v.Name == name }) {
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	}
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: path, ReadOnly: source.EmptyDir == nil})
}

// Secret is the volume of a Secret, which only the Pod's group can read.
func Secret(name string) corev1.VolumeSource {
	return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name, DefaultMode: new(int32(0o440))}}
}

// ConfigMap is the volume of a ConfigMap.
func ConfigMap(name string) corev1.VolumeSource {
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}
}

// Port returns a Service's TCP port.
func Port(name string, number int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Port: number, TargetPort: intstr.FromInt32(number), Protocol: corev1.ProtocolTCP}
}

// Spread makes a Pod prefer other nodes and zones than those of the Pods with these labels.
// Topology spread constraints would do nothing at all on nodes without a zone.
func Spread(spec *corev1.PodSpec, labels map[string]string) {
	apart := &corev1.PodAntiAffinity{}
	for _, key := range []string{corev1.LabelHostname, corev1.LabelTopologyZone} {
		apart.PreferredDuringSchedulingIgnoredDuringExecution = append(apart.PreferredDuringSchedulingIgnoredDuringExecution, corev1.WeightedPodAffinityTerm{
			Weight: 100,
			PodAffinityTerm: corev1.PodAffinityTerm{
				TopologyKey:   key,
				LabelSelector: &metav1.LabelSelector{MatchLabels: labels},
				// The Pods that a rollout is about to remove do not count.
				MatchLabelKeys: []string{appsv1.DefaultDeploymentUniqueLabelKey},
			},
		})
	}
	if spec.Affinity == nil {
		spec.Affinity = &corev1.Affinity{}
	}
	spec.Affinity.PodAntiAffinity = apart
}

// Budget lets a drain take one of the Pods with these labels at a time.
func Budget(meta metav1.ObjectMeta, labels map[string]string) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{ObjectMeta: meta, Spec: policyv1.PodDisruptionBudgetSpec{
		MaxUnavailable:             new(intstr.FromInt32(1)),
		Selector:                   &metav1.LabelSelector{MatchLabels: labels},
		UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
	}}
}

// Digest is the value of DigestAnnotation for these sets of files.
func Digest(sets ...map[string][]byte) string {
	hash := sha256.New()
	for _, files := range sets {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			fmt.Fprintf(hash, "%s %d %s", name, len(files[name]), files[name])
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}
