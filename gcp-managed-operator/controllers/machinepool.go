package controllers

import (
	"context"
	"slices"
	"strconv"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// importedPool, among the managed settings, stands in for the mark of an imported node pool.
// Giving that pool a resource label could replace its nodes.
const importedPool = "importedNodePool"

// GCPManagedMachinePoolReconciler keeps a GKE node pool.
type GCPManagedMachinePoolReconciler struct{ Reconciler }

// SetupWithManager adds the controller to a manager.
func (r *GCPManagedMachinePoolReconciler) SetupWithManager(mgr manager.Manager) error {
	list := &infrav1.GCPManagedMachinePoolList{}
	return r.controllerFor(mgr, &infrav1.GCPManagedMachinePool{}, list).
		Watches(&clusterv1.MachinePool{}, handler.EnqueueRequestsFromMapFunc(infrastructureOf), whenChanged(sizeAndVersion)).
		Watches(&infrav1.GCPManagedCluster{}, r.sameCluster(list), whenChanged(func(c *infrav1.GCPManagedCluster) any {
			return []any{c.Spec.CredentialsRef, c.Spec.ServiceEndpoints}
		})).
		Watches(&infrav1.GCPManagedControlPlane{}, r.sameCluster(list), whenChanged(func(c *infrav1.GCPManagedControlPlane) any {
			return []any{c.Status.CurrentVersion, c.Spec.DeletionPolicy}
		})).
		Complete(r)
}

func infrastructureOf(_ context.Context, obj client.Object) []reconcile.Request {
	ref := obj.(*clusterv1.MachinePool).Spec.Template.Spec.InfrastructureRef
	if ref.Kind != "GCPManagedMachinePool" {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: obj.GetNamespace(), Name: ref.Name}}}
}

func sizeAndVersion(pool *clusterv1.MachinePool) any {
	return []any{pool.Spec.Replicas, pool.Spec.Template.Spec.Version, pool.Spec.FailureDomains, sizedElsewhere(pool), asksForPlan(pool)}
}

// Reconcile makes one pass over a GCPManagedMachinePool.
func (r *GCPManagedMachinePoolReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	pool := &infrav1.GCPManagedMachinePool{}
	return r.run(ctx, request, pool, steps{
		finalizer:    infrav1.ManagedMachinePoolFinalizer,
		readyMessage: "The node pool is running and matches the spec",
		sync:         func(ctx context.Context, p *pass) error { return syncPool(ctx, p, pool) },
		remove:       func(ctx context.Context, p *pass) error { return removePool(ctx, p, pool) },
	})
}

func syncPool(ctx context.Context, p *pass, pool *infrav1.GCPManagedMachinePool) error {
	pool.Status.InfrastructureMachineKind = ""
	machinePool, err := p.machinePoolOf(ctx, pool)
	switch p.machinePool = machinePool; {
	case err != nil:
		return err
	case machinePool == nil:
		return status.Wait(infrav1.ReasonWaitingForOwner, 0, "Waiting for Cluster API to attach this object to a MachinePool")
	case p.controlPlane == nil || p.infrastructure == nil:
		return status.Wait(infrav1.ReasonWaitingForControlPlane, 0, "Waiting for the Cluster's GCPManagedControlPlane and GCPManagedCluster")
	case p.controlPlane.Spec.EnableAutopilot:
		return status.Stall(infrav1.ReasonInvalidSpec, "An Autopilot cluster has no node pools: delete this MachinePool")
	}
	desired, path := desiredPool(pool, machinePool, p.controlPlane), plan.ClusterPath(p.controlPlane)
	if p.controlPlane.Status.CurrentVersion != "" {
		if desired.Cluster, err = p.readCluster(ctx, p.controlPlane); err != nil {
			return err
		}
	}
	// A plan may look at a cluster that is yet to be imported, but changes need the mark.
	if desired.Cluster == nil || !markedCluster(p.controlPlane, desired.Cluster) && (!p.planOnly(pool) || checkClusterOwner(p.controlPlane, desired.Cluster) != nil) {
		return awaitControlPlane(ctx, p, desired)
	}

	live, to := desired.Live(), p.gke(path, plan.PoolName(pool))
	if !plan.Meets(live.GetVersion(), desired.VersionFloor) {
		if desired.Versions, err = p.session.Versions(ctx, plan.LocationPath(p.controlPlane)); err != nil {
			return err
		}
	}
	if live == nil {
		if pool.Annotations[infrav1.ImportAnnotation] == "true" && !pool.Status.Ready {
			return p.idle(status.Stall(infrav1.ReasonInvalidSpec, "There is no node pool %s to import: check nodePoolName, or remove the %s annotation", plan.PoolName(pool), infrav1.ImportAnnotation))
		}
		if err := publishNodes(ctx, p, pool, nil); err != nil {
			return err
		}
		return converge(ctx, p, desired.Plan(), to)
	}
	imported, err := checkPoolOwner(ctx, p, desired)
	if err != nil {
		return p.idle(err)
	}
	if state := live.GetStatus(); state == pb.NodePool_PROVISIONING || state == pb.NodePool_STOPPING {
		return awaitTransition(ctx, p, to, "The node pool is in state "+state.String())
	}
	// The annotation that hands over the size may go in the same edit as the autoscaler, long after the last copy.
	handingBack := !desired.SizedElsewhere && slices.Contains(desired.Managed, copiedSize(desired.Replicas))
	if err := observeNodes(ctx, p, desired, handingBack); err != nil {
		return err
	}
	desired.SizedElsewhere = desired.SizedElsewhere || handingBack
	if desired.SizedElsewhere && live.GetStatus() != pb.NodePool_RECONCILING && !p.planOnly(pool) {
		desired.Replicas = desired.Size
		if err := p.edit(ctx, machinePool, func() { machinePool.Spec.Replicas = &desired.Replicas }); err != nil {
			return err
		}
	}

	changes := desired.Plan()
	if sizedElsewhere(machinePool) || handingBack && (live.GetAutoscaling().GetEnabled() || desired.Replicas != desired.Size) {
		changes.Managed = append(changes.Managed, copiedSize(desired.Replicas))
	}
	if imported {
		changes.Managed = append(changes.Managed, importedPool)
	}
	return poolHealth(ctx, p, live, to, converge(ctx, p, changes, to))
}

// awaitControlPlane notes the pool's settings meanwhile, because the cluster is created with them.
func awaitControlPlane(ctx context.Context, p *pass, desired *plan.Pool) error {
	desired.Cluster = nil
	if !p.planOnly(p.obj) {
		if err := p.recordManaged(ctx, sets.List(sets.New(desired.Managed...).Insert(desired.Plan().Managed...))); err != nil {
			return err
		}
	}
	return p.idle(status.Wait(infrav1.ReasonWaitingForControlPlane, 0, "Waiting for the GKE cluster of %s", p.controlPlane.Name))
}

// poolHealth adds what GKE thinks of the node pool to the outcome of its plan.
func poolHealth(ctx context.Context, p *pass, live *pb.NodePool, to channel[proto.Message], outcome error) error {
	switch state := live.GetStatus(); {
	case outcome != nil && status.Classify(outcome).Kind != status.Stalling:
		return outcome
	case state == pb.NodePool_ERROR || state == pb.NodePool_RUNNING_WITH_ERROR:
		problem := trouble(live.GetConditions(), live.GetStatusMessage()) //nolint:staticcheck // Some failures come with no condition.
		return stallFor(untilRetry(p.obj.Progress().PendingChanges...), infrav1.ReasonUnhealthy, "GKE reports the node pool as %s: %s", state, problem)
	case state == pb.NodePool_RECONCILING:
		p.follow(ctx, to)
	}
	return outcome
}

// observeNodes reads the pool's VMs, and tells Cluster API about them.
func observeNodes(ctx context.Context, p *pass, desired *plan.Pool, exact bool) error {
	pool, live := desired.Pool, desired.Live()
	earlier := pool.Spec.ProviderIDList
	if exact || pool.Status.Operation != nil || len(pool.Status.PendingChanges) > 0 {
		earlier = nil // They are likely to have changed, and a resize is judged by the answer.
	}
	ids, err := p.session.ProviderIDs(ctx, plan.ClusterPath(p.controlPlane), live, earlier)
	if err != nil {
		// Cluster API deletes the Nodes that leave the list, so the old one stands.
		if live.GetStatus() == pb.NodePool_ERROR {
			return poolHealth(ctx, p, live, channel[proto.Message]{}, nil)
		}
		return err
	}
	desired.Size = int32(len(ids))
	if err := publishNodes(ctx, p, pool, ids); err != nil {
		return err
	}
	pool.Status.Version = live.GetVersion()
	if live.GetStatus() != pb.NodePool_ERROR {
		pool.Status.Ready, pool.Status.Initialization.Provisioned = true, true
	}
	return nil
}

// copiedSize, among the managed settings, says that a MachinePool's replicas are a copy of the live size and not a wish.
func copiedSize(replicas int32) string { return "copiedSize/" + strconv.Itoa(int(replicas)) }

func publishNodes(ctx context.Context, p *pass, pool *infrav1.GCPManagedMachinePool, ids []string) error {
	if err := p.edit(ctx, pool, func() { pool.Spec.ProviderIDList = ids }); err != nil {
		return err
	}
	pool.Status.Replicas = new(int32(len(ids)))
	return nil
}

// checkPoolOwner reports whether the node pool is ours by import, or why it is not ours.
func checkPoolOwner(ctx context.Context, p *pass, desired *plan.Pool) (imported bool, err error) {
	pool, name := desired.Pool, plan.PoolName(desired.Pool)
	if markedPool(desired) {
		return false, nil
	}
	if slices.Contains(desired.Managed, importedPool) {
		return true, nil
	}
	var siblings infrav1.GCPManagedMachinePoolList
	if err := p.listInCluster(ctx, pool, &siblings); err != nil {
		return false, err
	}
	for _, sibling := range siblings.Items {
		if sibling.Name != pool.Name && plan.PoolName(&sibling) == name {
			return false, stallFor(transitionRecheck, infrav1.ReasonNotOwned, "GCPManagedMachinePool %s also names node pool %s: use another nodePoolName", sibling.Name, name)
		}
	}
	if !importing(pool) {
		return false, status.Stall(infrav1.ReasonNotOwned, `Node pool %s exists already: set the annotation %s: "true" to take charge of it, or use another nodePoolName`, name, infrav1.ImportAnnotation)
	}
	return true, nil
}

func markedPool(desired *plan.Pool) bool {
	return desired.Live().GetConfig().GetResourceLabels()[plan.OwnerLabel] == desired.Mark()
}

func removePool(ctx context.Context, p *pass, pool *infrav1.GCPManagedMachinePool) error {
	var err error
	if p.machinePool, err = p.machinePoolOf(ctx, pool); err != nil {
		return err
	}
	controlPlane := p.controlPlane
	if controlPlane == nil || controlPlane.Spec.EnableAutopilot || clusterUntouched(controlPlane) {
		return nil
	}
	keepCluster := controlPlane.Spec.DeletionPolicy == infrav1.DeletionPolicyOrphan
	if pool.Spec.DeletionPolicy == infrav1.DeletionPolicyOrphan || pool.Spec.DeletionPolicy == "" && keepCluster {
		return nil
	}
	// A cluster takes its pools with it, and sooner than deleting them one by one.
	clusterGoes := !controlPlane.DeletionTimestamp.IsZero() || p.cluster != nil && !p.cluster.DeletionTimestamp.IsZero()
	if clusterGoes && !keepCluster && !p.planOnly(pool) {
		return nil
	}

	path := plan.ClusterPath(controlPlane)
	cluster, err := p.readCluster(ctx, controlPlane)
	if err != nil {
		return err
	}
	desired := &plan.Pool{Pool: pool, ControlPlane: controlPlane, Cluster: cluster}
	ours := markedPool(desired) || slices.Contains(managed(pool), importedPool) || inherited(pool, infrav1.ManagedMachinePoolFinalizer)
	if desired.Live() == nil || !ours || !mayDelete(controlPlane, cluster) {
		if desired.Live() != nil && pool.Status.Ready {
			p.event(corev1.EventTypeWarning, infrav1.ReasonNotOwned, "Node pool "+plan.PoolName(pool)+" is kept, because it or its cluster does not carry the mark")
		}
		return nil
	}
	deletion := plan.Only[proto.Message]("nodePool", "delete "+plan.PoolName(pool), &pb.DeleteNodePoolRequest{Name: desired.Path()})
	return converge(ctx, p, deletion, p.gke(path, plan.PoolName(pool)))
}

// machinePoolOf returns the MachinePool that owns a pool, or nil. A cached one could resize the pool to a stale count.
func (r *Reconciler) machinePoolOf(ctx context.Context, pool *infrav1.GCPManagedMachinePool) (*clusterv1.MachinePool, error) {
	key, err := ownerKey(pool, "MachinePool")
	if key == nil {
		return nil, err
	}
	return find[clusterv1.MachinePool](ctx, key.Namespace, key.Name, r.APIReader)
}

func desiredPool(pool *infrav1.GCPManagedMachinePool, machinePool *clusterv1.MachinePool, controlPlane *infrav1.GCPManagedControlPlane) *plan.Pool {
	return &plan.Pool{
		Pool: pool, ControlPlane: controlPlane, Managed: managed(pool),
		Replicas:       ptr.Deref(machinePool.Spec.Replicas, 1),
		VersionFloor:   machinePool.Spec.Template.Spec.Version,
		FailureDomains: machinePool.Spec.FailureDomains,
		SizedElsewhere: sizedElsewhere(machinePool),
	}
}

func sizedElsewhere(machinePool *clusterv1.MachinePool) bool {
	value, present := machinePool.Annotations[clusterv1.ReplicasManagedByAnnotation]
	return present && value != "false"
}
