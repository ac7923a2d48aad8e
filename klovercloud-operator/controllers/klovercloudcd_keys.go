package controllers

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/keys"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/status"
)

// ensureKeys returns the install's keys, after making those that are missing or due for rotation.
// Keys cannot be recomputed, so unlike other children their Secret is not applied: it is
// written only after a fresh read, and only if nobody has changed it since.
func (r *KlovercloudCDReconciler) ensureKeys(ctx context.Context, cd *v1alpha1.KlovercloudCD, install *platform.Install) (platform.Stored, error) {
	user, agent := cd.Spec.Keys.UserRotation, cd.Spec.Keys.AgentRotation
	live, ring, err := r.readKeys(ctx, install, r.Client)
	if err == nil && ring.Serves(user, agent) && equality.Semantic.DeepEqual(live, overlay(live, install.KeysSecret(ring))) {
		return platform.Stored{Keys: ring, KeysCreated: live.CreationTimestamp.Time}, nil
	}

	if live, ring, err = r.readKeys(ctx, install, r.APIReader); err != nil {
		return platform.Stored{}, err
	}
	rotates := !ring.Serves(user, agent)
	if ring, err = ring.Rotate(user, agent); err != nil {
		return platform.Stored{}, err
	}
	secret := install.KeysSecret(ring)
	if live == nil {
		err = r.Client.Create(ctx, secret)
	} else if secret = overlay(live, secret); !equality.Semantic.DeepEqual(live, secret) {
		err = r.Client.Patch(ctx, secret, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}))
	}
	switch {
	case err != nil:
		return platform.Stored{}, err
	case live == nil && len(cd.Status.Components) > 0:
		r.Recorder.Eventf(cd, secret, corev1.EventTypeWarning, "KeysLost", "GenerateKeys",
			"The Secret %s was deleted. New keys end all logins, and remote agents need their Secrets again.", secret.Name)
	case live != nil && rotates:
		r.Recorder.Eventf(cd, secret, corev1.EventTypeNormal, "KeysRotated", "RotateKeys", "The Secret %s has the keys that spec.keys asks for.", secret.Name)
	}
	return platform.Stored{Keys: ring, KeysCreated: secret.CreationTimestamp.Time}, nil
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

// overlay returns a copy of live with the labels and entries of desired.
func overlay(live, desired *corev1.Secret) *corev1.Secret {
	result := live.DeepCopy()
	result.Labels = labels.Merge(result.Labels, desired.Labels)
	maps.Copy(result.Data, desired.Data)
	return result
}
