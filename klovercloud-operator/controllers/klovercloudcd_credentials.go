package controllers

import (
	"context"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/status"
)

// credentials gathers the install's keys, passwords and tokens, and stores those that it had to make.
func (r *KlovercloudCDReconciler) credentials(
	ctx context.Context, cd *v1alpha1.KlovercloudCD, install *platform.Install, secrets platform.Secrets,
	security *appsv1.Deployment, seeded bool,
) (*platform.Credentials, error) {
	stored, err := r.ensureKeys(ctx, cd, install)
	if err != nil {
		return nil, err
	}
	if install.GeneratesAdminPassword() {
		if stored.AdminSecret, err = r.ownSecret(ctx, install.Owner, install.AdminSecretName(), r.Client, r.APIReader); err != nil {
			return nil, err
		}
	}
	var given corev1.SecretList
	ofSecurity := labels.Merge(install.Owner.Labels(), labels.Set{platform.ComponentLabel: platform.Security})
	if err := r.Client.List(ctx, &given, client.InNamespace(cd.Namespace), client.MatchingLabels(ofSecurity)); err != nil {
		return nil, err
	}
	install.RecallPassword(&stored, security, seeded, given.Items)
	credentials, err := install.Credentials(secrets, stored, r.Now())
	if err != nil {
		return nil, err
	}

	cd.Status.AdminSecret = ""
	if credentials.AdminSecret != nil {
		cd.Status.AdminSecret = credentials.AdminSecret.Name
		if err := r.applyAll(ctx, credentials.AdminSecret); err != nil {
			return nil, err
		}
	}
	if len(credentials.Ignored) > 0 {
		status.Set(cd, v1alpha1.CredentialsIgnored, metav1.ConditionTrue, v1alpha1.ReasonNotInEffect, strings.Join(credentials.Ignored, " "))
	} else {
		status.Remove(cd, v1alpha1.CredentialsIgnored)
	}
	return credentials, nil
}

// handOutTokens writes the remote agents' Secrets, once api-service is given the key that signed them.
func (r *KlovercloudCDReconciler) handOutTokens(ctx context.Context, cd *v1alpha1.KlovercloudCD, credentials *platform.Credentials, all components) error {
	if all.any(func(c component) bool { return c.Name == platform.APIService && c.held }) {
		return nil
	}
	if err := r.applyAll(ctx, credentials.RemoteSecrets...); err != nil {
		return err
	}
	cd.Status.RemoteAgents = credentials.RemoteAgents
	return nil
}

// ownSecret returns the Secret from the first reader that has it, or nil. It refuses one that is
// not the owner's, whose content must not reach the owner's Pods.
func (r *KlovercloudCDReconciler) ownSecret(ctx context.Context, owner platform.Owner, name string, readers ...client.Reader) (*corev1.Secret, error) {
	for _, reader := range readers {
		secret, err := find[corev1.Secret](ctx, reader, owner.Namespace, name)
		if err != nil {
			return nil, err
		}
		if secret == nil {
			continue
		}
		if !owner.Owns(secret) {
			return nil, status.Retry(apply.ReasonNotOwned, "Secret %s/%s exists and belongs to something else: remove it or choose another name", owner.Namespace, name)
		}
		return secret, nil
	}
	return nil, nil
}
