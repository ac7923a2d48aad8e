package controllers

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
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

// +kubebuilder:rbac:groups="",resources=configmaps;limitranges;persistentvolumeclaims;resourcequotas,verbs=list
// +kubebuilder:rbac:groups=batch,resources=cronjobs,verbs=list

// buildContents are the kinds that users put into a build namespace.
var buildContents = map[schema.GroupVersion][]string{
	corev1.SchemeGroupVersion:       {"Secret", "ConfigMap", "ServiceAccount", "PersistentVolumeClaim", "Pod", "Service", "ResourceQuota", "LimitRange"},
	appsv1.SchemeGroupVersion:       {"Deployment"},
	batchv1.SchemeGroupVersion:      {"CronJob"},
	networkingv1.SchemeGroupVersion: {"NetworkPolicy"},
	rbacv1.SchemeGroupVersion:       {"RoleBinding"},
}

// releaseBuildNamespace deletes the namespace, unless there is a sign that it was put to use.
func (b *Base) releaseBuildNamespace(ctx context.Context, owner client.Object, namespace *corev1.Namespace) error {
	use, err := b.signOfUse(ctx, namespace.Name)
	if err != nil {
		return fmt.Errorf("looking into the namespace %s: %w", namespace.Name, err)
	}
	if use != "" {
		b.Recorder.Eventf(owner, namespace, corev1.EventTypeNormal, "BuildNamespaceKept", "Delete", "The namespace %s stays, because %s.", namespace.Name, use)
		return nil
	}
	return client.IgnoreNotFound(b.Client.Delete(ctx, namespace, client.Preconditions{UID: &namespace.UID}))
}

func (b *Base) signOfUse(ctx context.Context, namespace string) (string, error) {
	// Tekton's kinds are too many to look for, and listing them can need its webhook.
	if tekton, err := find[apiextensionsv1.CustomResourceDefinition](ctx, b.Client, "", taskRunCRD); tekton != nil || err != nil {
		return "it may hold Tekton's objects", err
	}
	automatic := map[string]string{"ConfigMap": "kube-root-ca.crt", "ServiceAccount": "default"}
	for version, kinds := range buildContents {
		for _, kind := range kinds {
			objects := &metav1.PartialObjectMetadataList{}
			objects.SetGroupVersionKind(version.WithKind(kind + "List"))
			if err := b.APIReader.List(ctx, objects, client.InNamespace(namespace), client.Limit(2)); err != nil {
				return "", err
			}
			if slices.ContainsFunc(objects.Items, func(obj metav1.PartialObjectMetadata) bool { return obj.Name != automatic[kind] }) {
				return "it holds a " + kind, nil
			}
		}
	}
	return "", nil
}
