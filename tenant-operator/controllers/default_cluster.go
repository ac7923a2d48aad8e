package controllers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
)

// flagsAnnotation holds the spec that the flags last asked for. It marks the Cluster as theirs.
const flagsAnnotation = "tenant.quintet.dev/spec-from-flags"

// EnsureDefaultCluster makes the Cluster named default, which a chart cannot make in the release that
// brings its CRD. It rewrites the spec only when the flags change, and never that of a user's or another shard's Cluster.
func EnsureDefaultCluster(ctx context.Context, c client.Client, spec v1alpha1.ClusterSpec, shard labels.Selector) error {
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
	if _, err := shared.CreateIfNotExists(ctx, c, cluster, func() (err error) {
		if !shard.Matches(labels.Set{}) {
			if cluster.Labels, err = labels.ConvertSelectorToLabelsMap(shard.String()); err != nil {
				return errors.New("no labels follow from --watch-label-selector, so nothing would look after it: turn it off, or use a selector of the form key=value")
			}
		}
		return fromFlags()
	}); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("creating the default Cluster: %w", err)
	}
	if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		_, err := shared.UpdateIfExists(ctx, c, cluster, func() error {
			if last, ours := cluster.Annotations[flagsAnnotation]; !ours || last == string(wanted) || !shard.Matches(labels.Set(cluster.Labels)) {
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
