package restore

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/internal/manifest"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// Filter picks the objects to restore. An empty part picks all.
type Filter struct {
	// Namespaces and Names are globs. Namespaces also picks the Namespace objects themselves.
	Namespaces, Names []string
	// Kinds are written as Deployment or Deployment.apps, in any case.
	Kinds    []string
	Selector labels.Selector
}

func (f Filter) picks(obj *unstructured.Unstructured) bool {
	kind, namespace := obj.GroupVersionKind().GroupKind(), obj.GetNamespace()
	if kind == (schema.GroupKind{Kind: "Namespace"}) {
		namespace = obj.GetName()
	}
	isKind := func(name string) bool {
		return strings.EqualFold(name, kind.Kind) || strings.EqualFold(name, kind.String())
	}
	return (len(f.Namespaces) == 0 || namespace != "" && config.MatchesAny(f.Namespaces, namespace)) &&
		(len(f.Names) == 0 || config.MatchesAny(f.Names, obj.GetName())) &&
		(len(f.Kinds) == 0 || slices.ContainsFunc(f.Kinds, isKind)) &&
		(f.Selector == nil || f.Selector.Matches(labels.Set(obj.GetLabels())))
}

// identity names an object, whatever the version it is read in.
type identity struct {
	schema.GroupKind
	namespace, name string
}

// item is an object on its way back. It holds the file and not the object, which is ten times the size.
type item struct {
	key     persist.Key
	path    string
	uid     string
	content persist.Content
}

func (i item) identity() identity { return identity{i.key.GroupKind(), i.key.Namespace, i.key.Name} }

// collect returns the objects in files that the filter picks, and the files that cannot be read.
func collect(files persist.Files, filter Filter) (items []item, unreadable []Result, err error) {
	found := map[identity]item{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		obj, err := manifest.Decode(files[path].String())
		switch {
		case errors.Is(err, manifest.ErrNotAnObject):
			continue
		case err != nil:
			unreadable = append(unreadable, Result{Subject: path, Outcome: Failed, Reason: err.Error()})
			continue
		case !filter.picks(obj):
			continue
		}
		next := item{key: manifest.KeyOf(obj), path: path, uid: string(obj.GetUID()), content: files[path]}
		if twin, ok := found[next.identity()]; ok {
			if twin.uid != next.uid {
				return nil, nil, fmt.Errorf("%s and %s hold different objects of one name, as from two clusters; choose one directory with --path", twin.path, path)
			}
			if version.CompareKubeAwareVersionStrings(twin.key.Version, next.key.Version) >= 0 {
				continue
			}
		}
		found[next.identity()] = next
	}
	return slices.SortedFunc(maps.Values(found), func(a, b item) int {
		return cmp.Or(cmp.Compare(stage(a), stage(b)), cmp.Compare(a.path, b.path))
	}), unreadable, nil
}

const otherKinds = "*"

// stages is the order of restoring. Data comes before whatever controls it, or a
// controller would find its Secret missing and make a new one. What intercepts
// requests comes last, or it would refuse them while its own server is missing.
var stages = [][]string{
	{"CustomResourceDefinition.apiextensions.k8s.io", "Namespace"},
	{
		"StorageClass.storage.k8s.io", "PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io", "IngressClass.networking.k8s.io",
		"ClusterRole.rbac.authorization.k8s.io", "Role.rbac.authorization.k8s.io", "ServiceAccount", "PersistentVolume", "LimitRange",
	},
	{
		"ClusterRoleBinding.rbac.authorization.k8s.io", "RoleBinding.rbac.authorization.k8s.io", "NetworkPolicy.networking.k8s.io",
		"Secret", "ConfigMap", "PersistentVolumeClaim", "Service",
	},
	{"Pod"},
	{"ReplicaSet.apps", "ControllerRevision.apps", "Job.batch"},
	{otherKinds},
	{"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "CronJob.batch"},
	{
		"ResourceQuota", "APIService.apiregistration.k8s.io",
		"MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
		"MutatingAdmissionPolicyBinding.admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io",
	},
}

var stageOfKind = func() map[string]int {
	index := map[string]int{}
	for i, kinds := range stages {
		for _, kind := range kinds {
			index[kind] = i
		}
	}
	return index
}()

func stage(i item) int {
	if s, ok := stageOfKind[i.key.GroupKind().String()]; ok {
		return s
	}
	return stageOfKind[otherKinds]
}
