package controllers

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/keys"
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

// ensureKeys returns the install's keys, after making those that are missing or due for rotation.
func (r *KlovercloudCDReconciler) ensureKeys(ctx context.Context, cd *v1alpha1.KlovercloudCD, install *platform.Install) (platform.Stored, error) {
	wanted := cd.Spec.Keys
	live, ring, err := r.readKeys(ctx, install, r.Client)
	if err != nil || !ring.Serves(wanted.UserRotation, wanted.AgentRotation) {
		// A cache that lags must not cause a second set of keys.
		if live, ring, err = r.readKeys(ctx, install, r.APIReader); err != nil {
			return platform.Stored{}, err
		}
	}
	if !ring.Serves(wanted.UserRotation, wanted.AgentRotation) {
		if ring, err = ring.Rotate(wanted.UserRotation, wanted.AgentRotation); err != nil {
			return platform.Stored{}, err
		}
		if err := r.storeKeys(ctx, cd, install.KeysSecret(ring), live); err != nil {
			return platform.Stored{}, err
		}
	}
	secret := install.KeysSecret(ring)
	err = r.applyAll(ctx, secret)
	return platform.Stored{Keys: ring, KeysCreated: secret.CreationTimestamp.Time}, err
}

func (r *KlovercloudCDReconciler) readKeys(ctx context.Context, install *platform.Install, reader client.Reader) (*corev1.Secret, keys.Ring, error) {
	secret, err := r.ownSecret(ctx, install.Owner, install.KeysSecretName(), reader)
	if secret == nil {
		return nil, keys.Ring{}, err
	}
	ring, err := keys.Parse(secret.Data)
	if err != nil {
		err = status.Stall(v1alpha1.ReasonInvalidKeys,
			"the Secret %s is damaged: %w. Restore it, or delete it to get new keys, which ends all logins and tokens", secret.Name, err)
	}
	return secret, ring, err
}

// storeKeys writes new keys only if nothing else has since live was read.
func (r *KlovercloudCDReconciler) storeKeys(ctx context.Context, cd *v1alpha1.KlovercloudCD, desired, live *corev1.Secret) error {
	if live == nil {
		// An owner reference that was not applied could not be replaced after a restore changes the UID.
		desired.OwnerReferences = nil
		err := r.Client.Create(ctx, desired)
		if err == nil && len(cd.Status.Components) > 0 {
			r.Recorder.Eventf(cd, desired, corev1.EventTypeWarning, "KeysLost", "GenerateKeys",
				"The Secret %s was deleted. New keys end all logins, and remote agents need their Secrets again.", desired.Name)
		}
		return err
	}
	patch := client.MergeFromWithOptions(live.DeepCopy(), client.MergeFromWithOptimisticLock{})
	live.Data = desired.Data
	err := r.Client.Patch(ctx, live, patch)
	if err == nil {
		r.Recorder.Eventf(cd, live, corev1.EventTypeNormal, "KeysRotated", "RotateKeys", "The Secret %s has the keys that spec.keys asks for.", live.Name)
	}
	return err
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
