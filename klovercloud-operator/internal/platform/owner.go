// Package platform knows what KloverCloud CD consists of, and turns the three kinds into
// Kubernetes objects. Nothing in it talks to a server.
package platform

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/shared/apply"
)

// Operator is the name under which objects are marked and written.
const Operator = "klovercloud-operator"

// Domain starts the operator's own labels, annotations and finalizer.
const Domain = "klovercloud.quintet.dev/"

const (
	// ComponentLabel holds the name of the component that an object belongs to.
	ComponentLabel = "app.kubernetes.io/name"

	instanceLabel       = "app.kubernetes.io/instance"
	partOfLabel         = "app.kubernetes.io/part-of"
	ownerKindLabel      = Domain + "owner-kind"
	ownerNamespaceLabel = Domain + "owner-namespace"
)

// Owner is a KlovercloudCD, a Console or an ExternalAgent, as its children name it.
type Owner struct {
	Kind, Namespace, Name string

	uid types.UID
}

// NewOwner returns obj, which is of this kind, as an owner.
func NewOwner(kind string, obj metav1.Object) Owner {
	return Owner{Kind: kind, Namespace: obj.GetNamespace(), Name: obj.GetName(), uid: obj.GetUID()}
}

// OwnerOf returns the owner that a child's labels name. Labels serve where owner references
// cannot: on Pods, in other namespaces, and on cluster-scoped objects.
func OwnerOf(child metav1.Object) Owner {
	labels := child.GetLabels()
	return Owner{Kind: labels[ownerKindLabel], Namespace: labels[ownerNamespaceLabel], Name: labels[instanceLabel]}
}

// String identifies the owner. It does not depend on the UID, which a restore changes.
func (o Owner) String() string { return o.Kind + "/" + o.Namespace + "/" + o.Name }

// Owns reports whether the child's labels name the owner, or it has lost them but the operator wrote it.
func (o Owner) Owns(child metav1.Object) bool {
	if named := OwnerOf(child); named.Kind != "" {
		return named.String() == o.String()
	}
	return slices.ContainsFunc(child.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == Operator })
}

// OwnBuildNamespace returns the name of the namespace that the operator makes for an install's builds.
func (o Owner) OwnBuildNamespace() string { return o.clusterName("builds") }

// ChildName returns the name of a child in the owner's namespace.
func (o Owner) ChildName(part string) string { return o.Name + "-" + part }

// child returns the metadata of an object that goes when its owner does.
func (o Owner) child(part string) metav1.ObjectMeta {
	meta := o.marked(o.Namespace, o.ChildName(part))
	meta.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: o.Kind, Name: o.Name, UID: o.uid,
		Controller: new(true), BlockOwnerDeletion: new(true),
	}}
	return meta
}

// componentChild returns the metadata of one of a component's objects.
func (o Owner) componentChild(component string) metav1.ObjectMeta {
	meta := o.child(component)
	meta.Labels[ComponentLabel] = component
	return meta
}

// marked returns the metadata of an object that the garbage collector leaves alone.
func (o Owner) marked(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: o.Labels()}
}

// Labels returns the labels that all of the owner's children have.
func (o Owner) Labels() map[string]string {
	return map[string]string{
		apply.ManagedByLabel: Operator,
		partOfLabel:          "klovercloud-cd",
		instanceLabel:        o.Name,
		ownerKindLabel:       o.Kind,
		ownerNamespaceLabel:  o.Namespace,
	}
}

// selector picks a component's Pods. A Deployment's selector is immutable, so this never grows.
func (o Owner) selector(component string) map[string]string {
	return map[string]string{ComponentLabel: component, instanceLabel: o.Name}
}

// clusterName returns a name that no other owner in the cluster has for any purpose.
// Without the digest, "a-b" in namespace "c" would meet "b" in namespace "c-a".
func (o Owner) clusterName(purpose string, distinctions ...string) string {
	tail := "-" + purpose + "-" + digest(o.String(), purpose, distinctions)[:10]
	return cut(o.Namespace+"-"+o.Name, 63-len(tail)) + tail
}

// serviceURL leaves out the cluster's domain, which differs between clusters.
func (o Owner) serviceURL(scheme, component string) string {
	return scheme + "://" + o.ChildName(component) + "." + o.Namespace + ".svc"
}

func cut(name string, length int) string {
	return strings.TrimRight(name[:min(len(name), length)], "-")
}

func digest(parts ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(parts) // Strings and API types always encode.
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
