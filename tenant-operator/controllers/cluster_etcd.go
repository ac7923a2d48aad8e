package controllers

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcdserver"
	"github.com/quintet-operators/quintet/tenant-operator/internal/fleet"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pod"
)

func etcdNamespace(cluster *v1alpha1.Cluster) *corev1.Namespace {
	return pod.Namespace(cluster.EtcdNamespace(), v1alpha1.ClusterLabel, cluster.Name)
}

// runEtcd keeps the objects of a managed etcd, and waits until it has first come up.
func (r *ClusterController) runEtcd(ctx context.Context, cluster *v1alpha1.Cluster, host *fleet.Host) error {
	namespace := etcdNamespace(cluster)
	if _, err := host.Apply(ctx, namespace); err != nil {
		return err
	}
	if !namespace.DeletionTimestamp.IsZero() {
		return status.Wait(v1alpha1.ReasonNamespaceTaken, 0, "Waiting for the old namespace %s to go", namespace.Name)
	}
	current := &corev1.Secret{}
	if err := host.APIReader.Get(ctx, client.ObjectKey{Namespace: namespace.Name, Name: etcdserver.Name}, current); client.IgnoreNotFound(err) != nil {
		return err
	}
	live := &appsv1.StatefulSet{}
	if err := host.Client.Get(ctx, client.ObjectKey{Namespace: namespace.Name, Name: etcdserver.Name}, live); client.IgnoreNotFound(err) != nil {
		return err
	}
	ca, err := r.etcdCA(ctx, cluster, host, current.Name != "" || live.Name != "" || cluster.Status.Etcd != nil)
	if err != nil {
		return err
	}
	services := etcdserver.Services(cluster)
	for _, service := range services {
		if _, err := host.Apply(ctx, service); err != nil {
			return err
		}
	}
	secret, err := etcdserver.Secret(cluster, services, ca, current.Data, r.Now())
	if err != nil {
		return err
	}
	members := etcdserver.StatefulSet(cluster, services)
	objects := []client.Object{secret, members}
	if len(services) > 1 {
		objects = append(objects, etcdserver.Budget(cluster))
	}
	for _, obj := range objects {
		if _, err := host.Apply(ctx, obj); err != nil {
			return err
		}
	}
	if members.Status.ReadyReplicas == 0 && cluster.Status.Etcd == nil {
		return status.Wait(v1alpha1.ReasonEtcdUnavailable, 10*time.Second, "Waiting for etcd to start%s", podTrouble(ctx, host, namespace.Name, etcdserver.Name))
	}
	return nil
}

// etcdCA makes the CA, unless one has been in use.
func (r *ClusterController) etcdCA(ctx context.Context, cluster *v1alpha1.Cluster, host *fleet.Host, inUse bool) (*pki.CA, error) {
	secret := &corev1.Secret{ObjectMeta: etcdserver.Meta(cluster, etcdserver.CASecret)}
	key := client.ObjectKeyFromObject(secret)
	if _, err := shared.CreateIfNotExists(ctx, host.Client, secret, func() error {
		if inUse {
			return status.Stall(v1alpha1.ReasonKeysLost, "The Secret %s is missing, and a new CA would cut off every tenant. Restore it from a backup", key)
		}
		pair, err := pki.NewCA("etcd:"+cluster.Name, r.Now())
		secret.Labels[apply.ManagedByLabel] = v1alpha1.OperatorName
		secret.Data = pki.Files{"ca.crt": pair.Cert, "ca.key": pair.Key}
		return err
	}); err != nil {
		return nil, err
	}
	ca, err := pki.ParseCA(pki.Files(secret.Data).Pair("ca"))
	if err != nil {
		return nil, status.Stall(v1alpha1.ReasonKeysLost, "The Secret %s is damaged, so restore it from a backup: %w", key, err)
	}
	return ca, nil
}

func (r *ClusterController) removeEtcd(ctx context.Context, cluster *v1alpha1.Cluster) error {
	host, err := r.Fleet.Host(ctx, cluster)
	if err != nil {
		return err
	}
	_, err = host.Delete(ctx, etcdNamespace(cluster))
	return err
}
