package controllers

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ReleaseHooks removes our hook from all Machines but those of the Clusters that selector leaves to
// another shard, and returns how many it removed. It is for use once the operator has stopped for good.
func ReleaseHooks(ctx context.Context, c client.Client, selector labels.Selector) (released int, err error) {
	otherShards := map[client.ObjectKey]bool{}
	err = eachObject(ctx, c, clusterv1.ClusterKind, func(cluster *metav1.PartialObjectMetadata) error {
		otherShards[client.ObjectKeyFromObject(cluster)] = !selector.Matches(labels.Set(cluster.Labels))
		return nil
	})
	if err != nil {
		return 0, err
	}
	err = eachObject(ctx, c, "Machine", func(machine *metav1.PartialObjectMetadata) error {
		cluster := client.ObjectKey{Namespace: machine.Namespace, Name: machine.Labels[clusterv1.ClusterNameLabel]}
		if !annotated(machine, HookAnnotation) || otherShards[cluster] {
			return nil
		}
		err := setHook(ctx, c, machine, nil)
		if err == nil {
			released++
		}
		return err
	})
	return released, err
}

// eachObject visits the metadata of every object of a Cluster API kind, even if some visits fail.
func eachObject(ctx context.Context, c client.Client, kind string, visit func(*metav1.PartialObjectMetadata) error) error {
	var errs []error
	for token := ""; ; {
		page := &metav1.PartialObjectMetadataList{}
		page.SetGroupVersionKind(clusterv1.GroupVersion.WithKind(kind + "List"))
		if err := c.List(ctx, page, client.Limit(500), client.Continue(token)); meta.IsNoMatchError(err) {
			return nil
		} else if err != nil {
			return fmt.Errorf("listing %ss: %w", kind, err)
		}
		for i := range page.Items {
			page.Items[i].SetGroupVersionKind(clusterv1.GroupVersion.WithKind(kind))
			errs = append(errs, visit(&page.Items[i]))
		}
		if token = page.Continue; token == "" {
			return errors.Join(errs...)
		}
	}
}
