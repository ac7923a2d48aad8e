package platform

import (
	"cmp"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
)

// DefaultVersion is the platform's only release.
const DefaultVersion = "v0.0.1-beta"

const defaultRegistry = "quay.io/klovercloud"

// Layout is all that follows from an object's spec alone, before any Secret is read.
type Layout struct {
	Owner Owner
	// Version is that of the components which do not choose their own.
	Version string
	// Members are the enabled components, in the order of their stages.
	Members []Member
	// Supporting holds what must exist before a Pod does: NetworkPolicies, ServiceAccounts and Services.
	Supporting []client.Object
	// Routes are the Ingresses and HTTPRoutes.
	Routes []client.Object

	rights []right
	// secrets names the owner's Secrets that belong to no member.
	secrets []string
}

// Member is an enabled component, with the settings that apply to it.
type Member struct {
	*Component

	Settings v1alpha1.Workload
}

func newLayout(owner Owner, settings v1alpha1.Settings) Layout {
	return Layout{Owner: owner, Version: cmp.Or(settings.Version, DefaultVersion)}
}

// add enables a component.
func (l *Layout) add(component *Component, common v1alpha1.Settings, own v1alpha1.Workload) {
	own.Settings = inherit(own.Settings, common)
	l.Members = append(l.Members, Member{Component: component, Settings: own})
	if component.usesKubernetes {
		l.Supporting = append(l.Supporting, &corev1.ServiceAccount{ObjectMeta: l.Owner.componentChild(component.Name)})
	}
	if !component.noService {
		l.Supporting = append(l.Supporting, service(l.Owner, component.Name))
	}
}

// Wants reports whether an existing child in the owner's namespace still has a place in the layout.
func (l *Layout) Wants(child client.Object) bool {
	switch child.(type) {
	case *appsv1.Deployment:
		return l.has(child.GetLabels()[ComponentLabel])
	case *corev1.Secret:
		return l.has(child.GetLabels()[ComponentLabel]) || slices.Contains(l.secrets, child.GetName())
	default:
		return includes(l.Supporting, child) || includes(l.Routes, child)
	}
}

// AsksForRights reports whether the owner can have children that the garbage collector would miss.
func (l *Layout) AsksForRights() bool { return len(l.rights) > 0 }

func includes(objects []client.Object, wanted client.Object) bool {
	return slices.ContainsFunc(objects, func(obj client.Object) bool {
		return reflect.TypeOf(obj) == reflect.TypeOf(wanted) && client.ObjectKeyFromObject(obj) == client.ObjectKeyFromObject(wanted)
	})
}

func (l *Layout) has(component string) bool {
	return slices.ContainsFunc(l.Members, func(m Member) bool { return m.Name == component })
}

// inherit fills what own leaves open from common.
func inherit(own, common v1alpha1.Settings) v1alpha1.Settings {
	own.Version = cmp.Or(own.Version, common.Version)
	own.Registry = cmp.Or(own.Registry, common.Registry)
	own.ImagePullPolicy = cmp.Or(own.ImagePullPolicy, common.ImagePullPolicy)
	own.Resources = cmp.Or(own.Resources, common.Resources)
	own.Scheduling = cmp.Or(own.Scheduling, common.Scheduling)
	if len(own.ImagePullSecrets) == 0 {
		own.ImagePullSecrets = common.ImagePullSecrets
	}
	own.Env = slices.Concat(own.Env, slices.DeleteFunc(slices.Clone(common.Env), func(inherited v1alpha1.EnvVar) bool {
		return slices.ContainsFunc(own.Env, func(v v1alpha1.EnvVar) bool { return v.Name == inherited.Name })
	}))
	return own
}

func (m Member) imageReference() string {
	s := m.Settings
	return cmp.Or(s.Image, cmp.Or(s.Registry, defaultRegistry)+"/"+m.image+":"+cmp.Or(s.Version, DefaultVersion))
}

// secretNames returns the Secrets that the members' env and these references point to.
func (l *Layout) secretNames(refs ...*v1alpha1.SecretKeyRef) []string {
	for _, member := range l.Members {
		for _, variable := range member.Settings.Env {
			refs = append(refs, variable.SecretRef)
		}
	}
	var names []string
	for _, ref := range refs {
		if ref != nil {
			names = append(names, ref.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
