//go:build e2e

package gke_test

import (
	"fmt"
	"maps"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/test/e2e/gke/management"
)

const (
	project         = "bench"
	poolsPerCluster = 3
	group           = "infrastructure.cluster.x-k8s.io"
)

// fleet is the objects of many clusters. It does the little that the providers need of the Cluster API
// core controller, which would otherwise take most of the machine.
type fleet struct {
	*WithT

	b       *testing.B
	cluster *management.Cluster
	size    int
}

func nameOf(i int) string { return fmt.Sprintf("c%03d", i) }

// regionOf spreads clusters out, because GKE allows 100 in a region.
func regionOf(i int) string { return []string{"us-central1", "us-west2"}[i%2] }

func (f *fleet) each(do func(i int) error) {
	var workers errgroup.Group
	workers.SetLimit(8)
	for i := range f.size {
		workers.Go(func() error { return do(i) })
	}
	f.Expect(workers.Wait()).To(Succeed())
}

func reference(kind, name string) clusterv1.ContractVersionedObjectReference {
	return clusterv1.ContractVersionedObjectReference{APIGroup: group, Kind: kind, Name: name}
}

func metadata(i int, name, ownerKind string, owner client.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: nameOf(i), Name: name, Labels: map[string]string{clusterv1.ClusterNameLabel: nameOf(i)},
		OwnerReferences: []metav1.OwnerReference{{
			APIVersion: clusterv1.GroupVersion.String(), Kind: ownerKind, Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true),
		}},
	}
}

// create makes an object that both providers take, so it cannot be of either's Go type.
func (f *fleet) create(kind string, meta metav1.ObjectMeta, spec map[string]any) error {
	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": group + "/v1beta1", "kind": kind, "spec": spec}}
	object.SetNamespace(meta.Namespace)
	object.SetName(meta.Name)
	object.SetLabels(meta.Labels)
	object.SetOwnerReferences(meta.OwnerReferences)
	return f.cluster.Client.Create(f.b.Context(), object)
}

// createAll makes every cluster's objects, in the order that spares CAPG retries.
func (f *fleet) createAll(extraSpec map[string]any) {
	f.each(func(i int) error {
		// In a namespace with many pools, CAPG's two lists of them may never come in the same order.
		name := nameOf(i)
		if err := f.cluster.Client.Create(f.b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}); err != nil {
			return err
		}
		cluster := &clusterv1.Cluster{
			ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: name},
			Spec: clusterv1.ClusterSpec{
				InfrastructureRef: reference("GCPManagedCluster", name), ControlPlaneRef: reference("GCPManagedControlPlane", name),
			},
		}
		if err := f.cluster.Client.Create(f.b.Context(), cluster); err != nil {
			return err
		}
		for p := range poolsPerCluster {
			if err := f.createPool(i, fmt.Sprintf("%s-pool%d", name, p), cluster); err != nil {
				return err
			}
		}
		err := f.create("GCPManagedControlPlane", metadata(i, name, "Cluster", cluster),
			map[string]any{"project": project, "location": regionOf(i), "clusterName": name, "releaseChannel": "regular"})
		if err != nil {
			return err
		}
		spec := map[string]any{"project": project, "region": regionOf(i), "network": map[string]any{"name": "default"}}
		maps.Copy(spec, extraSpec)
		return f.create("GCPManagedCluster", metadata(i, name, "Cluster", cluster), spec)
	})
}

func (f *fleet) createPool(i int, name string, cluster *clusterv1.Cluster) error {
	pool := &clusterv1.MachinePool{ObjectMeta: metadata(i, name, "Cluster", cluster)}
	pool.Spec.ClusterName, pool.Spec.Replicas = cluster.Name, new(int32(3))
	pool.Spec.Template.Spec = clusterv1.MachineSpec{
		ClusterName:       cluster.Name,
		Bootstrap:         clusterv1.Bootstrap{DataSecretName: new("")},
		InfrastructureRef: reference("GCPManagedMachinePool", name),
	}
	if err := f.cluster.Client.Create(f.b.Context(), pool); err != nil {
		return err
	}
	return f.create("GCPManagedMachinePool", metadata(i, name, "MachinePool", pool),
		map[string]any{"scaling": map[string]any{"enableAutoscaling": false}})
}

// initialize reports a stage in a Cluster's status.
func (f *fleet) initialize(name, stage string) error {
	cluster := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: name}}
	patch := fmt.Appendf(nil, `{"status": {"initialization": {%q: true}}}`, stage)
	return f.cluster.Client.Status().Patch(f.b.Context(), cluster, client.RawPatch(types.MergePatchType, patch))
}

func (f *fleet) touchControlPlane(name string) error {
	object := &metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: group + "/v1beta1", Kind: "GCPManagedControlPlane"},
		ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: name},
	}
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {"touched": "%d"}}}`, time.Now().UnixNano())
	return f.cluster.Client.Patch(f.b.Context(), object, client.RawPatch(types.MergePatchType, patch))
}

// readiness is when each object of a kind first had status.ready.
type readiness struct {
	mu    sync.Mutex
	times map[string]time.Time
}

func (f *fleet) watch(resource string) *readiness {
	r := &readiness{times: map[string]time.Time{}}
	note := func(object any) {
		u := object.(*unstructured.Unstructured)
		r.mu.Lock()
		defer r.mu.Unlock()
		if ready, _, _ := unstructured.NestedBool(u.Object, "status", "ready"); ready && r.times[u.GetName()].IsZero() {
			r.times[u.GetName()] = time.Now()
		}
	}
	informer := dynamicinformer.NewFilteredDynamicInformer(dynamic.NewForConfigOrDie(f.cluster.Config),
		schema.GroupVersionResource{Group: group, Version: "v1beta1", Resource: resource}, metav1.NamespaceAll, 0, nil, nil).Informer()
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: note, UpdateFunc: func(_, object any) { note(object) }})
	f.Expect(err).NotTo(HaveOccurred())
	go informer.RunWithContext(f.b.Context())
	return r
}

func (r *readiness) all() map[string]time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.times)
}

func (r *readiness) count() int { return len(r.all()) }
