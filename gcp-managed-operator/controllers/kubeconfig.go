package controllers

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/google"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/kubeconfig"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/status"
)

const (
	kubeconfigKey        = "value"
	kubeconfigSuffix     = "-kubeconfig"
	userKubeconfigSuffix = "-user-kubeconfig"
)

// syncKubeconfigs keeps the server and the CA in both Secrets current. A token that is
// still good is left to the tokenReconciler.
func (p *pass) syncKubeconfigs(ctx context.Context, controlPlane *infrav1.GCPManagedControlPlane, server kubeconfig.Server) error {
	err := p.writeSecret(ctx, controlPlane, kubeconfigSuffix, func(secret *corev1.Secret) (err error) {
		if _, token, ok := kubeconfig.Parse(secret.Data[kubeconfigKey]); ok && time.Now().Before(annotatedTime(secret, infrav1.TokenExpiryAnnotation)) {
			secret.Data[kubeconfigKey], err = server.WithToken(token)
			return err
		}
		token, err := p.session.KubeconfigToken(ctx)
		if errors.Is(err, google.ErrOwnTokenWithheld) {
			return status.Stall(infrav1.ReasonCredentialsUnusable, "%w", err)
		}
		if err != nil {
			return err
		}
		return setToken(secret, server, token)
	})
	if err != nil {
		return err
	}
	return p.writeSecret(ctx, controlPlane, userKubeconfigSuffix, func(secret *corev1.Secret) (err error) {
		secret.Data[kubeconfigKey], err = server.WithPlugin()
		return err
	})
}

// writeSecret creates or updates one of a control plane's Secrets, if fill changes it.
// The owner reference is the mark, because the Secrets of cluster-api-provider-gcp have no other.
func (r *Reconciler) writeSecret(ctx context.Context, controlPlane *infrav1.GCPManagedControlPlane, suffix string, fill func(*corev1.Secret) error) error {
	cluster := clusterNameOf(controlPlane)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: controlPlane.Namespace, Name: cluster + suffix}, Type: clusterv1.ClusterSecretType}
	err := r.APIReader.Get(ctx, client.ObjectKeyFromObject(secret), secret)
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading Secret %s: %w", secret.Name, err)
	}
	exists, before := err == nil, secret.DeepCopy()
	if exists && !ownsSecret(controlPlane, secret) {
		return status.Retry(infrav1.ReasonNotOwned, "Secret %s exists and belongs to something else: remove it", secret.Name)
	}
	metav1.SetMetaDataLabel(&secret.ObjectMeta, clusterv1.ClusterNameLabel, cluster)
	metav1.SetMetaDataLabel(&secret.ObjectMeta, apply.ManagedByLabel, Name)
	if err := controllerutil.SetControllerReference(controlPlane, secret, r.Client.Scheme(), controllerutil.WithBlockOwnerDeletion(false)); err != nil {
		return err
	}
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	switch err = fill(secret); {
	case err != nil:
		return err
	case !exists:
		err = r.Client.Create(ctx, secret)
	case !equality.Semantic.DeepEqual(before, secret):
		err = r.Client.Update(ctx, secret)
	}
	if apierrors.IsConflict(err) {
		return status.Wait(infrav1.ReasonApplying, 50*time.Millisecond, "Secret %s changed while it was being read", secret.Name)
	}
	return err
}

// ownsSecret goes by name, because a restore changes the UID.
func ownsSecret(controlPlane *infrav1.GCPManagedControlPlane, secret *corev1.Secret) bool {
	owner := metav1.GetControllerOfNoCopy(secret)
	if owner == nil {
		// Backup tools strip owner references.
		return secret.Labels[apply.ManagedByLabel] == Name && secret.Labels[clusterv1.ClusterNameLabel] == clusterNameOf(controlPlane)
	}
	return owner.Kind == "GCPManagedControlPlane" && owner.Name == controlPlane.Name
}

func setToken(secret *corev1.Secret, server kubeconfig.Server, token google.Token) (err error) {
	metav1.SetMetaDataAnnotation(&secret.ObjectMeta, infrav1.TokenExpiryAnnotation, token.Expiry.UTC().Format(time.RFC3339))
	metav1.SetMetaDataAnnotation(&secret.ObjectMeta, infrav1.TokenRenewalAnnotation, token.Renewal.UTC().Format(time.RFC3339))
	secret.Data[kubeconfigKey], err = server.WithToken(token.Value)
	return err
}

// annotatedTime returns the zero time, which is long past, if the annotation is missing.
func annotatedTime(secret client.Object, key string) time.Time {
	parsed, _ := time.Parse(time.RFC3339, secret.GetAnnotations()[key])
	return parsed
}

// tokenReconciler renews the token in a kubeconfig Secret. It has its own queue and makes no call to
// GKE, so an upgrade, a stalled change, an outage or a pause does not let the token expire.
type tokenReconciler struct{ Reconciler }

func (r *tokenReconciler) SetupWithManager(mgr manager.Manager) error {
	return r.controllerFor(mgr, &infrav1.GCPManagedControlPlane{}, &infrav1.GCPManagedControlPlaneList{}).
		Named("kubeconfig-token").
		Watches(&infrav1.GCPManagedControlPlane{}, &handler.EnqueueRequestForObject{}, whenChanged(func(c *infrav1.GCPManagedControlPlane) any { return c.Status.ServerDigest })).
		Owns(&corev1.Secret{}, builder.OnlyMetadata).
		Complete(r)
}

func (r *tokenReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	controlPlane, secret := &infrav1.GCPManagedControlPlane{}, &corev1.Secret{}
	if err := r.Client.Get(ctx, request.NamespacedName, controlPlane); err != nil || !r.passesFilter(controlPlane) || clusterNameOf(controlPlane) == "" {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	key := client.ObjectKey{Namespace: controlPlane.Namespace, Name: clusterNameOf(controlPlane) + kubeconfigSuffix}
	if err := r.APIReader.Get(ctx, key, secret); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	server, current, ok := kubeconfig.Parse(secret.Data[kubeconfigKey])
	renewal := annotatedTime(secret, infrav1.TokenRenewalAnnotation)
	// Users can write the Secret but not status, so only status can say where a token may go.
	if !ok || server.Digest() != controlPlane.Status.ServerDigest || !ownsSecret(controlPlane, secret) {
		return reconcile.Result{}, nil
	}
	if time.Now().After(renewal) {
		token, err := r.newToken(ctx, controlPlane)
		if err != nil {
			return reconcile.Result{}, fmt.Errorf("renewing the token in Secret %s: %w", key.Name, err)
		}
		if renewal = token.Renewal; token.Value != current {
			if err := setToken(secret, server, token); err != nil {
				return reconcile.Result{}, err
			}
			if err := r.Client.Update(ctx, secret); client.IgnoreNotFound(err) != nil {
				return reconcile.Result{}, err
			}
		}
	}
	return reconcile.Result{RequeueAfter: max(time.Until(renewal), 100*time.Millisecond)}, nil
}

func (r *tokenReconciler) newToken(ctx context.Context, controlPlane *infrav1.GCPManagedControlPlane) (google.Token, error) {
	family, err := r.familyOf(ctx, controlPlane)
	if err != nil {
		return google.Token{}, err
	}
	if family.infrastructure == nil {
		// Falling back on the operator's credentials would hand out a token that this cluster never had.
		return google.Token{}, fmt.Errorf("the Cluster of %s has no GCPManagedCluster", controlPlane.Name)
	}
	session, err := r.connect(ctx, family.infrastructure)
	if err != nil {
		return google.Token{}, err
	}
	return session.KubeconfigToken(ctx)
}
