package controllers

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/status"
)

// credentials gathers the install's keys, passwords and tokens, and stores those that it had to make.
func (r *KlovercloudCDReconciler) credentials(
	ctx context.Context, cd *v1alpha1.KlovercloudCD, install *platform.Install, secrets platform.Secrets, step platform.FirstStartStep,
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
	if step == platform.StepDone {
		security, err := find[corev1.Secret](ctx, r.Client, cd.Namespace, install.Owner.ChildName(platform.Security))
		if err != nil {
			return nil, err
		}
		stored.SeededPassword = platform.SeededPassword(security)
	}
	credentials, err := install.Credentials(secrets, stored, r.Now())
	if err != nil {
		return nil, err
	}

	var made []client.Object
	for _, secret := range credentials.RemoteSecrets {
		made = append(made, secret)
	}
	cd.Status.AdminSecret = ""
	if credentials.AdminSecret != nil {
		made, cd.Status.AdminSecret = append(made, credentials.AdminSecret), credentials.AdminSecret.Name
	}
	if err := r.applyAll(ctx, made...); err != nil {
		return nil, err
	}
	cd.Status.RemoteAgents = credentials.RemoteAgents
	if len(credentials.Ignored) > 0 {
		status.Set(cd, v1alpha1.CredentialsIgnored, metav1.ConditionTrue, v1alpha1.ReasonNotInEffect, strings.Join(credentials.Ignored, " "))
	} else {
		status.Remove(cd, v1alpha1.CredentialsIgnored)
	}
	return credentials, nil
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
