package controllers

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/google"
	"github.com/quintet-operators/quintet/shared/status"
)

const (
	credentialsKey = "credentials"
	// Credentials Secrets are not watched, because that would mean caching every Secret.
	credentialsRecheck = 10 * time.Second
)

// family is the objects of one Cluster. Any may be nil: they come and go in any order.
type family struct {
	cluster        *clusterv1.Cluster
	infrastructure *infrav1.GCPManagedCluster
	controlPlane   *infrav1.GCPManagedControlPlane
	// machinePool is set only in a pool's pass.
	machinePool *clusterv1.MachinePool
}

// GetOwnerClusterKey returns the key of the Cluster that owns an object, or nil if none does.
func GetOwnerClusterKey(obj metav1.ObjectMeta) (*client.ObjectKey, error) {
	return ownerKey(&obj, clusterv1.ClusterKind)
}

func ownerKey(obj metav1.Object, kind string) (*client.ObjectKey, error) {
	for _, owner := range obj.GetOwnerReferences() {
		if owner.Kind != kind {
			continue
		}
		groupVersion, err := schema.ParseGroupVersion(owner.APIVersion)
		if err != nil {
			return nil, fmt.Errorf("owner %s: %w", owner.Name, err)
		}
		if groupVersion.Group == clusterv1.GroupVersion.Group {
			return &client.ObjectKey{Namespace: obj.GetNamespace(), Name: owner.Name}, nil
		}
	}
	return nil, nil
}

// clusterNameOf returns the name of the Cluster that an object belongs to, or "".
func clusterNameOf(obj client.Object) string {
	if _, isCluster := obj.(*clusterv1.Cluster); isCluster {
		return obj.GetName()
	}
	// The API server refuses an owner that does not parse.
	if key, _ := GetOwnerClusterKey(metav1.ObjectMeta{OwnerReferences: obj.GetOwnerReferences()}); key != nil {
		return key.Name
	}
	return obj.GetLabels()[clusterv1.ClusterNameLabel]
}

func (r *Reconciler) familyOf(ctx context.Context, obj client.Object) (f family, err error) {
	namespace, name := obj.GetNamespace(), clusterNameOf(obj)
	if name == "" {
		return f, nil
	}
	readers := []client.Reader{r.Client, r.APIReader}
	if !obj.GetDeletionTimestamp().IsZero() {
		readers = readers[1:] // A deletion policy that was set a moment ago must count.
	}
	if f.cluster, err = find[clusterv1.Cluster](ctx, namespace, name, readers...); err != nil {
		return f, err
	}
	if f.cluster == nil {
		return r.survivors(ctx, namespace, name)
	}
	if ref := f.cluster.Spec.InfrastructureRef; ref.Kind == "GCPManagedCluster" {
		if f.infrastructure, err = find[infrav1.GCPManagedCluster](ctx, namespace, ref.Name, readers...); err != nil {
			return f, err
		}
	}
	if ref := f.cluster.Spec.ControlPlaneRef; ref.Kind == "GCPManagedControlPlane" {
		f.controlPlane, err = find[infrav1.GCPManagedControlPlane](ctx, namespace, ref.Name, readers...)
	}
	return f, err
}

// survivors finds by label what a Cluster that is gone has left behind.
func (r *Reconciler) survivors(ctx context.Context, namespace, cluster string) (f family, err error) {
	var (
		infrastructures infrav1.GCPManagedClusterList
		controlPlanes   infrav1.GCPManagedControlPlaneList
	)
	for _, list := range []client.ObjectList{&infrastructures, &controlPlanes} {
		if err := r.APIReader.List(ctx, list, client.InNamespace(namespace), client.MatchingLabels{clusterv1.ClusterNameLabel: cluster}); err != nil {
			return f, err
		}
	}
	if len(infrastructures.Items) == 1 {
		f.infrastructure = &infrastructures.Items[0]
	}
	if len(controlPlanes.Items) == 1 {
		f.controlPlane = &controlPlanes.Items[0]
	}
	return f, nil
}

// find returns an object from the first reader that has it, or nil. The last reader is the API server:
// finalizers are dropped on the strength of an absence, and the cache may be behind or hold only a shard.
func find[T any, P interface {
	*T
	client.Object
}](ctx context.Context, namespace, name string, readers ...client.Reader) (P, error) {
	for _, reader := range readers {
		obj := P(new(T))
		if err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, obj); err == nil {
			return obj, nil
		} else if !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	return nil, nil
}

func (f family) paused(obj client.Object) bool {
	_, annotated := obj.GetAnnotations()[clusterv1.PausedAnnotation]
	return annotated || f.cluster != nil && f.cluster.Spec.Paused != nil && *f.cluster.Spec.Paused
}

// planOnly reports whether an object asks for it, or any other whose spec its pass applies.
func (f family) planOnly(obj client.Object) bool {
	_, isControlPlane := obj.(*infrav1.GCPManagedControlPlane)
	return asksForPlan(obj) || f.cluster != nil && asksForPlan(f.cluster) || f.machinePool != nil && asksForPlan(f.machinePool) ||
		isControlPlane && f.infrastructure != nil && asksForPlan(f.infrastructure)
}

// asksForPlan takes any value but "false" as a yes, since a misspelt yes must not change a cluster.
func asksForPlan(obj client.Object) bool {
	value, present := obj.GetAnnotations()[infrav1.PlanOnlyAnnotation]
	return present && value != "false"
}

// connect returns the session that a GCPManagedCluster asks for. Without one, which happens only
// in a deletion, it is the operator's own.
func (r *Reconciler) connect(ctx context.Context, infrastructure *infrav1.GCPManagedCluster) (*google.Session, error) {
	var identity google.Identity
	if infrastructure != nil {
		spec := &infrastructure.Spec
		identity = google.Identity{Endpoints: spec.ServiceEndpoints, KubeconfigServiceAccount: spec.KubeconfigServiceAccount}
		if spec.CredentialsRef != nil {
			var err error
			if identity.Credentials, err = r.credentials(ctx, infrastructure.Namespace, *spec.CredentialsRef); err != nil {
				return nil, err
			}
		}
	}
	session, err := r.Cloud.Session(identity)
	if err != nil {
		return nil, stallFor(credentialsRecheck, infrav1.ReasonCredentialsUnusable, "%w", err)
	}
	return session, nil
}

func (r *Reconciler) credentials(ctx context.Context, namespace string, ref infrav1.SecretReference) ([]byte, error) {
	key := client.ObjectKey{Namespace: namespace, Name: ref.Name}
	if ref.Namespace != "" {
		key.Namespace = ref.Namespace
	}
	var secret corev1.Secret
	err := r.APIReader.Get(ctx, key, &secret)
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", key, err)
	}
	allowed := strings.FieldsFunc(secret.Annotations[infrav1.AllowedNamespacesAnnotation], func(r rune) bool { return r == ',' || r == ' ' })
	switch {
	case key.Namespace != namespace && !slices.Contains(allowed, namespace):
		// The same words whether or not it exists, which is not this namespace's to know.
		return nil, stallFor(credentialsRecheck, infrav1.ReasonCredentialsUnusable,
			"credentialsRef: Secret %s must exist and list %s in its %s annotation", key, namespace, infrav1.AllowedNamespacesAnnotation)
	case err != nil:
		return nil, status.Wait(infrav1.ReasonCredentialsUnusable, credentialsRecheck, "credentialsRef: Secret %s does not exist", key)
	case len(secret.Data[credentialsKey]) == 0:
		return nil, stallFor(credentialsRecheck, infrav1.ReasonCredentialsUnusable, "credentialsRef: Secret %s has no key %q", key, credentialsKey)
	}
	return secret.Data[credentialsKey], nil
}

// stallFor is a stall whose cause lies where no watch reaches, so it is looked at again.
func stallFor(after time.Duration, reason, format string, args ...any) error {
	return &status.Failure{Kind: status.Stalling, Reason: reason, After: after, Err: fmt.Errorf(format, args...)}
}
