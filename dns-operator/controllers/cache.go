package controllers

import (
	"context"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/dns-operator/internal/settings"
	"github.com/quintet-operators/quintet/shared/apply"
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
	return single.AddIndexers(toolscache.Indexers{Name: func(object any) ([]string, error) { return keys(unpack[T](object)), nil }})
}

// find returns the objects that have a key, from the oldest on.
func (i *index[T]) find(key string) []T {
	objects, _ := i.indexer.ByIndex(Name, key) // It fails only for an index that was not added.
	found := make([]T, len(objects))
	for n, object := range objects {
		found[n] = unpack[T](object)
	}
	slices.SortFunc(found, func(a, b T) int { return byAge(a, b) })
	return found
}

// The cache holds Clusters and Machines packed into the few fields that are read, since even an empty
// one is three times that size. Every read from the cache is a deep copy, and that is what unpacks them.

func unpack[T client.Object](cached any) T {
	return cached.(runtime.Object).DeepCopyObject().(T)
}

type packed struct{ metav1.ObjectMeta }

func (*packed) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

func pack(object *metav1.ObjectMeta, labels, annotations map[string]string) packed {
	return packed{metav1.ObjectMeta{
		Namespace: object.Namespace, Name: object.Name, UID: object.UID, ResourceVersion: object.ResourceVersion,
		CreationTimestamp: object.CreationTimestamp, DeletionTimestamp: object.DeletionTimestamp,
		Labels: labels, Annotations: annotations,
	}}
}

type packedCluster struct {
	packed
	endpoint clusterv1.APIEndpoint
	paused   bool
}

func (r *ClusterReconciler) packCluster(object any) (any, error) {
	cluster, ok := object.(*clusterv1.Cluster)
	if !ok {
		return object, nil
	}
	annotations := allowed(cluster.Annotations, slices.Concat(r.CopyAnnotations, []string{settings.Prefix + "*", deleteForMoveAnnotation})...)
	p := &packedCluster{
		packed:   pack(&cluster.ObjectMeta, allowed(cluster.Labels, r.CopyLabels...), annotations),
		endpoint: cluster.Spec.ControlPlaneEndpoint,
		paused:   clusterPaused(cluster),
	}
	p.Finalizers = cluster.Finalizers
	return p, nil
}

func (p *packedCluster) DeepCopyObject() runtime.Object {
	return &clusterv1.Cluster{ObjectMeta: *p.DeepCopy(), Spec: clusterv1.ClusterSpec{ControlPlaneEndpoint: p.endpoint, Paused: new(p.paused)}}
}

// Cached objects share these maps, each of which is as large as a packed object.
var (
	controlPlaneLabels = map[string]string{clusterv1.MachineControlPlaneLabel: ""}
	hookAnnotations    = map[string]string{HookAnnotation: Name}
	ourLabels          = map[string]string{apply.ManagedByLabel: Name}
)

func shareIfEqual(entries, common map[string]string) map[string]string {
	if maps.Equal(entries, common) {
		return common
	}
	return entries
}

type packedMachine struct {
	packed
	cluster   string
	addresses clusterv1.MachineAddresses
	health    record.Health
	joined    bool
}

func packMachine(object any) (any, error) {
	machine, ok := object.(*clusterv1.Machine)
	if !ok {
		return object, nil
	}
	annotations := shareIfEqual(allowed(machine.Annotations, HookAnnotation, clusterv1.PausedAnnotation), hookAnnotations)
	p := &packedMachine{
		packed:  pack(&machine.ObjectMeta, controlPlaneLabels, annotations),
		cluster: machine.Spec.ClusterName,
		health:  record.ReportedHealth(machine.Status.Conditions),
		joined:  machine.Status.NodeRef.IsDefined(),
	}
	for _, address := range machine.Status.Addresses {
		if address.Type == clusterv1.MachineExternalIP || address.Type == clusterv1.MachineInternalIP {
			p.addresses = append(p.addresses, address)
		}
	}
	if len(p.addresses) == 0 {
		p.addresses = machine.Status.Addresses // Having only names is not the same as a blank status.
	}
	return p, nil
}

func (p *packedMachine) DeepCopyObject() runtime.Object {
	machine := &clusterv1.Machine{
		ObjectMeta: *p.DeepCopy(),
		Spec:       clusterv1.MachineSpec{ClusterName: p.cluster},
		Status:     clusterv1.MachineStatus{Addresses: slices.Clone(p.addresses), Conditions: p.health.Conditions()},
	}
	if p.joined {
		machine.Status.NodeRef.Name = p.Name // Only its presence is read.
	}
	return machine
}

func trimEndpoint(object any) (any, error) {
	if endpoint, ok := object.(*externaldns.DNSEndpoint); ok {
		endpoint.ManagedFields, endpoint.Labels = nil, shareIfEqual(endpoint.Labels, ourLabels)
	}
	return object, nil
}
