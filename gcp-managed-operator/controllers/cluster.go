package controllers

import (
	"context"
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/plan"
	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/shared/status"
)

// GCPManagedClusterReconciler keeps the network of a GKE cluster.
type GCPManagedClusterReconciler struct{ Reconciler }

// SetupWithManager adds the controller to a manager.
func (r *GCPManagedClusterReconciler) SetupWithManager(mgr manager.Manager) error {
	list := &infrav1.GCPManagedClusterList{}
	return r.controllerFor(mgr, &infrav1.GCPManagedCluster{}, list).
		Watches(&infrav1.GCPManagedControlPlane{}, r.sameCluster(list), whenChanged(func(c *infrav1.GCPManagedControlPlane) any { return c.Spec.ControlPlaneEndpoint })).
		Complete(r)
}

// Reconcile makes one pass over a GCPManagedCluster.
func (r *GCPManagedClusterReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	cluster := &infrav1.GCPManagedCluster{}
	if err := r.Client.Get(ctx, request.NamespacedName, cluster); err == nil && externallyManaged(cluster) {
		// It may have been ours once.
		if !cluster.DeletionTimestamp.IsZero() && r.passesFilter(cluster) {
			err = shared.RemoveFinalizer(ctx, r.Client, cluster, infrav1.ClusterFinalizer)
		}
		return reconcile.Result{}, err
	}
	cluster = &infrav1.GCPManagedCluster{}
	return r.run(ctx, request, cluster, steps{
		finalizer:    infrav1.ClusterFinalizer,
		readyMessage: "The network matches the spec",
		sync:         func(ctx context.Context, p *pass) error { return syncNetwork(ctx, p, cluster) },
		remove:       func(ctx context.Context, p *pass) error { return removeNetwork(ctx, p, cluster) },
	})
}

// externallyManaged accepts both marks: Cluster API's book says label, and its code reads an annotation.
func externallyManaged(cluster *infrav1.GCPManagedCluster) bool {
	_, annotated := cluster.Annotations[clusterv1.ManagedByAnnotation]
	_, labelled := cluster.Labels[clusterv1.ManagedByAnnotation]
	return annotated || labelled
}

func syncNetwork(ctx context.Context, p *pass, cluster *infrav1.GCPManagedCluster) error {
	if p.controlPlane != nil && p.controlPlane.Spec.ControlPlaneEndpoint.Host != "" {
		if err := p.edit(ctx, cluster, func() { cluster.Spec.ControlPlaneEndpoint = p.controlPlane.Spec.ControlPlaneEndpoint }); err != nil {
			return err
		}
	}
	network, err := observeNetwork(ctx, p, cluster)
	if err != nil {
		return err
	}
	zones, err := p.session.Zones(ctx, cluster.Spec.Project, cluster.Spec.Region)
	if err != nil {
		return err
	}
	cluster.Status.FailureDomains = nil
	for _, zone := range zones {
		cluster.Status.FailureDomains = append(cluster.Status.FailureDomains, infrav1.FailureDomain{Name: zone})
	}
	cluster.Status.Network = infrav1.NetworkStatus{}
	if network.Live != nil {
		cluster.Status.Network.SelfLink = network.Live.SelfLink
	}
	if network.Router != nil {
		cluster.Status.Network.Router = network.Router.SelfLink
	}

	err = converge(ctx, p, network.Plan(), channel[plan.ComputeCall]{send: p.session.SendCompute})
	// A resource can be read while it is still being created.
	if network.Provisioned() && cluster.Status.Operation == nil {
		cluster.Status.Ready, cluster.Status.Initialization.Provisioned = true, true
	}
	return err
}

func removeNetwork(ctx context.Context, p *pass, cluster *infrav1.GCPManagedCluster) error {
	if p.controlPlane != nil {
		return status.Wait(infrav1.ReasonWaitingForDependants, 0, "Waiting for GCPManagedControlPlane %s to be deleted: it needs these credentials and this network", p.controlPlane.Name)
	}
	if cluster.Spec.DeletionPolicy == infrav1.DeletionPolicyOrphan || cluster.Spec.Network.HostProject != "" {
		return nil
	}
	if !cluster.Status.Ready && untouched(cluster, infrav1.ClusterFinalizer) {
		return nil
	}
	network, err := observeNetwork(ctx, p, cluster)
	if err != nil {
		return err
	}
	teardown := network.Teardown(nil)
	if len(teardown.Changes) > 0 {
		users, err := p.session.ClustersOn(ctx, cluster.Spec.Project, plan.NetworkName(network.Spec))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(users, func(user *pb.Cluster) bool { return user.GetStatus() == pb.Cluster_STOPPING }) {
			return status.Wait(infrav1.ReasonWaitingForDependants, transitionRecheck, "Waiting for a GKE cluster on this network to be deleted")
		}
		if teardown = network.Teardown(users); len(teardown.Changes) == 0 {
			p.event(corev1.EventTypeWarning, "NetworkKept", "The network is kept because GKE cluster "+users[0].GetName()+" uses it")
		}
	}
	return converge(ctx, p, teardown, channel[plan.ComputeCall]{send: p.session.SendCompute})
}

func observeNetwork(ctx context.Context, p *pass, cluster *infrav1.GCPManagedCluster) (*plan.Network, error) {
	if err := p.begin(ctx, cluster); err != nil {
		return nil, err
	}
	network := &plan.Network{
		Spec:    &cluster.Spec.GCPManagedClusterClassSpec,
		Mark:    plan.Mark(cluster.Namespace, cluster.Name, ownerID(cluster)),
		Managed: managed(cluster),
	}
	if importing(cluster) || inherited(cluster, infrav1.ClusterFinalizer) {
		network.InheritedMark = plan.CAPGMark(clusterNameOf(cluster))
	}
	return network, p.session.ObserveNetwork(ctx, network)
}
