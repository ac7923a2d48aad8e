package controllers

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared"
)

// grant makes the build namespace and the bindings.
func (b *Base) grant(ctx context.Context, access platform.Access) error {
	if access.BuildNamespace != nil {
		// If the name is someone else's, no binding may be made in it.
		if err := b.applyAll(ctx, access.BuildNamespace); err != nil {
			return err
		}
	}
	return b.applyAll(ctx, access.Bindings...)
}

// revoke deletes the owner's bindings that access does not have.
func (b *Base) revoke(ctx context.Context, reader client.Reader, owner platform.Owner, access platform.Access) error {
	kinds := []client.ObjectList{&rbacv1.RoleBindingList{}, &rbacv1.ClusterRoleBindingList{}}
	return b.prune(ctx, reader, kinds, access.Wants, client.MatchingLabels(owner.Labels()))
}

// finalize removes what the garbage collector would not. It does not trust the cache to have
// seen everything, because nothing would come back for an object that was missed.
func (b *Base) finalize(ctx context.Context, obj client.Object, owner platform.Owner) error {
	if !controllerutil.ContainsFinalizer(obj, finalizer) {
		return nil
	}
	if err := b.revoke(ctx, b.APIReader, owner, platform.Access{}); err != nil {
		return err
	}
	namespace, err := find[corev1.Namespace](ctx, b.APIReader, "", owner.OwnBuildNamespace())
	if err != nil {
		return err
	}
	if namespace != nil && owner.Owns(namespace) && namespace.DeletionTimestamp.IsZero() {
		if err := b.releaseBuildNamespace(ctx, obj, namespace); err != nil {
			return err
		}
	}
	return shared.RemoveFinalizer(ctx, b.Client, obj, finalizer)
}

// +kubebuilder:rbac:groups="",resources=configmaps;persistentvolumeclaims,verbs=list
// +kubebuilder:rbac:groups=tekton.dev,resources=tasks;taskruns;pipelines;pipelineruns;pipelineresources,verbs=list

// buildContents are the kinds that users and Tekton put into a build namespace.
var buildContents = map[string][]string{
	"":           {"Secret", "ConfigMap", "ServiceAccount", "PersistentVolumeClaim", "Pod"},
	"tekton.dev": {"Task", "TaskRun", "Pipeline", "PipelineRun", "PipelineResource"},
}

// releaseBuildNamespace deletes the namespace, unless that would delete something that is not ours.
func (b *Base) releaseBuildNamespace(ctx context.Context, owner client.Object, namespace *corev1.Namespace) error {
	for group, kinds := range buildContents {
		for _, kind := range kinds {
			used, err := b.holds(ctx, namespace.Name, schema.GroupKind{Group: group, Kind: kind})
			if err != nil {
				return fmt.Errorf("looking for %ss in the namespace %s: %w", kind, namespace.Name, err)
			}
			if used {
				b.Recorder.Eventf(owner, namespace, corev1.EventTypeNormal, "BuildNamespaceKept", "Delete",
					"The namespace %s stays, because it holds a %s.", namespace.Name, kind)
				return nil
			}
		}
	}
	return client.IgnoreNotFound(b.Client.Delete(ctx, namespace, client.Preconditions{UID: &namespace.UID}))
}

// holds reports whether the namespace has an object of the kind, beside those that every namespace gets.
func (b *Base) holds(ctx context.Context, namespace string, kind schema.GroupKind) (bool, error) {
	mapping, err := b.Client.RESTMapper().RESTMapping(kind)
	if meta.IsNoMatchError(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	objects := &metav1.PartialObjectMetadataList{}
	objects.SetGroupVersionKind(mapping.GroupVersionKind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := b.APIReader.List(ctx, objects, client.InNamespace(namespace), client.Limit(2)); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	automatic := map[string]string{"ConfigMap": "kube-root-ca.crt", "ServiceAccount": "default"}[kind.Kind]
	return len(objects.Items) > 1 || len(objects.Items) == 1 && objects.Items[0].Name != automatic, nil
}
