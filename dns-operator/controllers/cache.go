package controllers

import (
	"context"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/dns-operator/internal/settings"
)

// index finds cached objects by a key. A field index of controller-runtime would store each key twice,
// and a List through it would wait for the writes of all other Clusters.
type index[T client.Object] struct{ indexer toolscache.Indexer }

func (i *index[T]) add(ctx context.Context, informers cache.Informers, kind T, keys func(T) []string) error {
	informer, err := informers.GetInformer(ctx, kind)
	if err != nil {
		return err
	}
	single, ok := informer.(toolscache.SharedIndexInformer)
	if !ok {
		return fmt.Errorf("the cache of %T must not be split by namespace", kind)
	}
	i.indexer = single.GetIndexer()
	return single.AddIndexers(toolscache.Indexers{Name: func(object any) ([]string, error) { return keys(object.(T)), nil }})
}

// find returns the cache's own objects, which must not be changed, from the oldest on.
func (i *index[T]) find(key string) []T {
	objects, _ := i.indexer.ByIndex(Name, key) // It fails only for an index that was not added.
	found := make([]T, len(objects))
	for n, object := range objects {
		found[n] = object.(T)
	}
	slices.SortFunc(found, func(a, b T) int { return byAge(a, b) })
	return found
}

// The caches keep only what is read, which is a small part of a real Cluster or Machine.

func trimMetadata(object *metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: object.Namespace, Name: object.Name, UID: object.UID, ResourceVersion: object.ResourceVersion,
		CreationTimestamp: object.CreationTimestamp, DeletionTimestamp: object.DeletionTimestamp,
	}
}

func (r *ClusterReconciler) trimCluster(object any) (any, error) {
	cluster, ok := object.(*clusterv1.Cluster)
	if !ok {
		return object, nil
	}
	trimmed := &clusterv1.Cluster{
		ObjectMeta: trimMetadata(&cluster.ObjectMeta),
		Spec:       clusterv1.ClusterSpec{Paused: cluster.Spec.Paused, ControlPlaneEndpoint: cluster.Spec.ControlPlaneEndpoint},
	}
	trimmed.Finalizers = cluster.Finalizers
	trimmed.Labels = allowed(cluster.Labels, r.CopyLabels...)
	trimmed.Annotations = allowed(cluster.Annotations,
		slices.Concat(r.CopyAnnotations, []string{settings.Prefix + "*", clusterv1.PausedAnnotation, deleteForMoveAnnotation})...)
	return trimmed, nil
}

// Cached Machines share these maps, which would otherwise be a third of their size.
var (
	controlPlaneLabels = map[string]string{clusterv1.MachineControlPlaneLabel: ""}
	hookAnnotations    = map[string]string{HookAnnotation: Name}
)

func trimMachine(object any) (any, error) {
	machine, ok := object.(*clusterv1.Machine)
	if !ok {
		return object, nil
	}
	trimmed := &clusterv1.Machine{
		ObjectMeta: trimMetadata(&machine.ObjectMeta),
		Spec:       clusterv1.MachineSpec{ClusterName: machine.Spec.ClusterName},
		Status:     clusterv1.MachineStatus{Conditions: record.HealthConditions(machine.Status.Conditions)},
	}
	if machine.Status.NodeRef.IsDefined() {
		trimmed.Status.NodeRef.Name = machine.Name // Only its presence is read.
	}
	for _, address := range machine.Status.Addresses {
		if address.Type == clusterv1.MachineExternalIP || address.Type == clusterv1.MachineInternalIP {
			trimmed.Status.Addresses = append(trimmed.Status.Addresses, address)
		}
	}
	if len(trimmed.Status.Addresses) == 0 {
		trimmed.Status.Addresses = machine.Status.Addresses // Having only names is not the same as a blank status.
	}
	trimmed.Labels = controlPlaneLabels
	trimmed.Annotations = allowed(machine.Annotations, HookAnnotation, clusterv1.PausedAnnotation)
	if maps.Equal(trimmed.Annotations, hookAnnotations) {
		trimmed.Annotations = hookAnnotations
	}
	return trimmed, nil
}
