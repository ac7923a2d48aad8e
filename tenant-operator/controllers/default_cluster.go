package controllers

import (
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
)

// flagsAnnotation holds the spec that the flags last asked for. It marks the Cluster as theirs.
const flagsAnnotation = "tenant.quintet.dev/spec-from-flags"

// EnsureDefaultCluster makes the Cluster named default, which a chart cannot make in the release that
// brings its CRD. It rewrites the spec only when the flags change, and never that of a user's own Cluster.
func EnsureDefaultCluster(ctx context.Context, c client.Client, spec v1alpha1.ClusterSpec) error {
	wanted, err := json.Marshal(spec)
	if err != nil {
		return err
	}
	cluster := &v1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	fromFlags := func() error {
		metav1.SetMetaDataAnnotation(&cluster.ObjectMeta, flagsAnnotation, string(wanted))
		spec.DeepCopyInto(&cluster.Spec)
		return nil
	}
	if _, err := shared.CreateIfNotExists(ctx, c, cluster, fromFlags); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("creating the default Cluster: %w", err)
	}
	if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		_, err := shared.UpdateIfExists(ctx, c, cluster, func() error {
			if last, ours := cluster.Annotations[flagsAnnotation]; !ours || last == string(wanted) {
				return nil
			}
			return fromFlags()
		})
		return err
	}); err != nil {
		return fmt.Errorf("updating the default Cluster: %w", err)
	}
	return nil
}
