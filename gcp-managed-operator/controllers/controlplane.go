package controllers

import (
	"context"
	"errors"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/google"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/kubeconfig"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/plan"
	"github.com/quintet-operators/quintet/shared/status"
)

// GCPManagedControlPlaneReconciler keeps a GKE cluster and its kubeconfigs.
type GCPManagedControlPlaneReconciler struct{ Reconciler }

// SetupWithManager adds the controller to a manager.
func (r *GCPManagedControlPlaneReconciler) SetupWithManager(mgr manager.Manager) error {
	list := &infrav1.GCPManagedControlPlaneList{}
	return r.controllerFor(mgr, &infrav1.GCPManagedControlPlane{}, list).
		Owns(&corev1.Secret{}, builder.OnlyMetadata).
		Watches(&infrav1.GCPManagedCluster{}, r.sameCluster(list), whenChanged(func(c *infrav1.GCPManagedCluster) any {
			return []any{c.Generation, c.Status.Initialization, asksForPlan(c)}
		})).
		Watches(&infrav1.GCPManagedMachinePool{}, handler.EnqueueRequestsFromMapFunc(r.awaitingPools), whenChanged(func(p *infrav1.GCPManagedMachinePool) any {
			return []any{p.Generation, p.Annotations, p.OwnerReferences}
		})).
		Watches(&clusterv1.MachinePool{}, handler.EnqueueRequestsFromMapFunc(r.awaitingPools), whenChanged(sizeAndVersion)).
		Complete(r)
}

// awaitingPools maps a pool to its control plane while the GKE cluster has yet to be created with it.
func (r *GCPManagedControlPlaneReconciler) awaitingPools(ctx context.Context, pool client.Object) []reconcile.Request {
	var list infrav1.GCPManagedControlPlaneList
	if r.listInCluster(ctx, pool, &list) != nil || len(list.Items) == 0 || list.Items[0].Status.Ready {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKeyFromObject(&list.Items[0])}}
}

// Reconcile makes one pass over a GCPManagedControlPlane.
func (r *GCPManagedControlPlaneReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	controlPlane := &infrav1.GCPManagedControlPlane{}
	return r.run(ctx, request, controlPlane, steps{
		finalizer:    infrav1.ManagedControlPlaneFinalizer,
		readyMessage: "The GKE cluster is running and matches the spec",
		sync:         func(ctx context.Context, p *pass) error { return syncCluster(ctx, p, controlPlane) },
		remove:       func(ctx context.Context, p *pass) error { return removeCluster(ctx, p, controlPlane) },
	})
}

func syncCluster(ctx context.Context, p *pass, controlPlane *infrav1.GCPManagedControlPlane) error {
	controlPlane.Status.ExternalManagedControlPlane = true
	if err := p.edit(ctx, controlPlane, func() { controlPlane.Spec.ClusterName = plan.ClusterName(controlPlane) }); err != nil {
		return err
	}
	if p.infrastructure == nil || p.controlPlane == nil || p.controlPlane.Name != controlPlane.Name {
		return status.Wait(infrav1.ReasonWaitingForInfrastructure, 0, "Waiting for the Cluster to refer to this object and to a GCPManagedCluster")
	}
	path := plan.ClusterPath(controlPlane)
	live, err := p.readCluster(ctx, controlPlane)
	if err != nil {
		return err
	}
	desired := &plan.Cluster{
		ControlPlane: controlPlane, Infrastructure: &p.infrastructure.Spec.GCPManagedClusterClassSpec,
		Mark: clusterMark(controlPlane), Managed: managed(controlPlane), Now: time.Now(), Live: live,
	}
	if floor := plan.VersionFloor(controlPlane); !plan.Meets(live.GetCurrentMasterVersion(), floor) {
		if desired.Versions, err = p.session.Versions(ctx, plan.LocationPath(controlPlane)); err != nil {
			return err
		}
	}
	if live == nil {
		setUnavailable(controlPlane, "The GKE cluster does not exist")
		return createCluster(ctx, p, desired)
	}
	if err := checkClusterOwner(controlPlane, live); err != nil {
		setUnavailable(controlPlane, "The GKE cluster is not this object's")
		return p.idle(err)
	}
	to := p.gke(path, "")
	if state := live.GetStatus(); state == pb.Cluster_PROVISIONING || state == pb.Cluster_STOPPING || state == pb.Cluster_ERROR {
		// Available is the one condition that the Cluster mirrors, so it carries the cause.
		message := "The GKE cluster is in state " + state.String()
		if state == pb.Cluster_ERROR {
			message += ": " + clusterTrouble(live)
		}
		setUnavailable(controlPlane, message)
		err := awaitTransition(ctx, p, to, message)
		if state == pb.Cluster_ERROR && controlPlane.Status.Operation == nil {
			return stallFor(time.Minute, infrav1.ReasonUnhealthy, "%s (it is created anew once GKE or you have deleted it)", message)
		}
		return err
	}

	// Neither a failed kubeconfig nor unreadable tags may hold up the other changes.
	problems := publishCluster(ctx, p, controlPlane, live)
	if desired.UsesTags() {
		desired.Tags, err = p.session.Tags(ctx, path, desired.TagParent())
		problems = errors.Join(problems, err)
	}
	if err := errors.Join(problems, converge(ctx, p, desired.Plan(), to)); err != nil {
		return err
	}
	switch live.GetStatus() {
	case pb.Cluster_DEGRADED:
		return status.Stall(infrav1.ReasonUnhealthy, "GKE reports the cluster as degraded: %s", clusterTrouble(live))
	case pb.Cluster_RECONCILING:
		p.follow(ctx, to)
	}
	return nil
}

// createCluster sends all pools along, since GKE makes no Standard cluster without one.
func createCluster(ctx context.Context, p *pass, desired *plan.Cluster) error {
	controlPlane := desired.ControlPlane
	if !p.infrastructure.Status.Initialization.Provisioned && !p.planOnly(controlPlane) {
		return p.idle(status.Wait(infrav1.ReasonWaitingForInfrastructure, 0, "Waiting for GCPManagedCluster %s to provision the network", p.infrastructure.Name))
	}
	if controlPlane.Annotations[infrav1.ImportAnnotation] == "true" && !controlPlane.Status.Initialized {
		return p.idle(status.Stall(infrav1.ReasonInvalidSpec, "There is no %s to import: check project, location and clusterName, or remove the %s annotation", plan.ClusterPath(controlPlane), infrav1.ImportAnnotation))
	}
	if !controlPlane.Spec.EnableAutopilot {
		var err error
		if desired.Pools, err = initialPools(ctx, p, controlPlane); err != nil {
			return err
		}
		if len(desired.Pools) == 0 {
			return p.idle(status.Wait(infrav1.ReasonWaitingForNodePool, 0, "Waiting for a MachinePool: GKE creates no Standard cluster without one"))
		}
	}
	return converge(ctx, p, desired.Plan(), p.gke(plan.ClusterPath(controlPlane), ""))
}

func initialPools(ctx context.Context, p *pass, controlPlane *infrav1.GCPManagedControlPlane) ([]plan.Pool, error) {
	var list infrav1.GCPManagedMachinePoolList
	// Past the cache: a pool that has just been deleted would get a node pool that nothing looks after.
	if err := p.APIReader.List(ctx, &list, client.InNamespace(controlPlane.Namespace), client.MatchingLabels{clusterv1.ClusterNameLabel: p.cluster.Name}); err != nil {
		return nil, err
	}
	var pools []plan.Pool
	for i := range list.Items {
		pool := &list.Items[i]
		// One without an owner ID has no finalizer yet, and nothing would delete its node pool.
		if ownerID(pool) == "" || !pool.DeletionTimestamp.IsZero() || p.paused(pool) {
			continue
		}
		machinePool, err := p.machinePoolOf(ctx, pool)
		if err != nil {
			return nil, err
		}
		if machinePool != nil && (p.planOnly(controlPlane) || !asksForPlan(pool) && !asksForPlan(machinePool)) {
			pools = append(pools, *desiredPool(pool, machinePool, controlPlane))
		}
	}
	return pools, nil
}

// publishCluster tells Cluster API about a cluster whose API server is up.
func publishCluster(ctx context.Context, p *pass, controlPlane *infrav1.GCPManagedControlPlane, live *pb.Cluster) error {
	state := &controlPlane.Status
	marked := markedCluster(controlPlane, live)
	state.Version = plan.SemanticVersion(live.GetCurrentMasterVersion(), plan.VersionFloor(controlPlane))
	state.Versions = []infrav1.StatusVersion{{Version: state.Version}}
	// Pools start when this is set, and need the mark for that.
	if state.CurrentVersion = ""; marked || p.planOnly(controlPlane) {
		state.CurrentVersion = live.GetCurrentMasterVersion()
	}
	if !marked && controlPlane.Annotations[infrav1.ImportAnnotation] != inheritedFromCAPG {
		return nil
	}

	server, err := kubeconfig.For(controlPlane, live)
	if err != nil {
		return err
	}
	state.ServerDigest = server.Digest()
	if err := p.syncKubeconfigs(ctx, controlPlane, server); err != nil {
		return err
	}
	err = p.edit(ctx, controlPlane, func() {
		controlPlane.Spec.ControlPlaneEndpoint, controlPlane.Spec.Endpoint = server.Endpoint(), server.Endpoint()
	})
	if err != nil {
		return err
	}
	state.Ready, state.Initialized, state.Initialization.ControlPlaneInitialized = true, true, true
	status.Set(controlPlane, clusterv1.AvailableCondition, metav1.ConditionTrue, clusterv1.AvailableReason, "")
	return nil
}

func removeCluster(ctx context.Context, p *pass, controlPlane *infrav1.GCPManagedControlPlane) error {
	if clusterUntouched(controlPlane) {
		return nil
	}
	if controlPlane.Spec.DeletionPolicy == infrav1.DeletionPolicyOrphan {
		return releaseCluster(ctx, p, controlPlane)
	}
	live, err := p.readCluster(ctx, controlPlane)
	if live == nil {
		return err
	}
	if !mayDelete(controlPlane, live) {
		if controlPlane.Status.Initialized {
			p.event(corev1.EventTypeWarning, infrav1.ReasonNotOwned, "GKE cluster "+live.GetName()+" is kept, because it has lost this object's mark")
		}
		return nil
	}
	if !p.planOnly(controlPlane) {
		setUnavailable(controlPlane, "The GKE cluster is being deleted")
	}
	path := plan.ClusterPath(controlPlane)
	return converge(ctx, p, plan.Only[proto.Message]("cluster", "delete "+live.GetName(), &pb.DeleteClusterRequest{Name: path}), p.gke(path, ""))
}

// releaseCluster takes the mark off. It gives up if it is not allowed to, because Orphan is also
// the way out when the credentials are lost.
func releaseCluster(ctx context.Context, p *pass, controlPlane *infrav1.GCPManagedControlPlane) error {
	live, err := p.readCluster(ctx, controlPlane)
	if markedCluster(controlPlane, live) {
		err = converge(ctx, p, plan.Release(controlPlane, live), p.gke(plan.ClusterPath(controlPlane), ""))
	}
	if err == nil {
		return nil
	}
	reason := status.Classify(err).Reason
	if reason == infrav1.ReasonCredentialsUnusable || reason == infrav1.ReasonChangeStalled || errors.Is(err, google.ErrNoToken) || google.Judge(err) == google.Refused {
		p.event(corev1.EventTypeWarning, "MarkKept", "The GKE cluster keeps its "+plan.OwnerLabel+" label: "+err.Error())
		return nil
	}
	return err
}

// mayDelete is stricter than checkClusterOwner: an import that has not put its mark on yet deletes nothing.
func mayDelete(controlPlane *infrav1.GCPManagedControlPlane, live *pb.Cluster) bool {
	mark := live.GetResourceLabels()[plan.OwnerLabel]
	return mark == clusterMark(controlPlane) || mark == "" && inherited(controlPlane, infrav1.ManagedControlPlaneFinalizer)
}

func checkClusterOwner(controlPlane *infrav1.GCPManagedControlPlane, live *pb.Cluster) error {
	switch mark := live.GetResourceLabels()[plan.OwnerLabel]; {
	case mark == clusterMark(controlPlane), mark == "" && importing(controlPlane):
		return nil
	case mark == "":
		return status.Stall(infrav1.ReasonNotOwned, `GKE cluster %s exists already: set the annotation %s: "true" to take charge of it, or use another clusterName`,
			live.GetName(), infrav1.ImportAnnotation)
	default:
		return stallFor(time.Minute, infrav1.ReasonNotOwned, `GKE cluster %s belongs to another GCPManagedControlPlane: if that is gone, remove the cluster's %s label and set the annotation %s: "true"`,
			live.GetName(), plan.OwnerLabel, infrav1.ImportAnnotation)
	}
}

func markedCluster(controlPlane *infrav1.GCPManagedControlPlane, live *pb.Cluster) bool {
	return live.GetResourceLabels()[plan.OwnerLabel] == clusterMark(controlPlane)
}

func clusterUntouched(controlPlane *infrav1.GCPManagedControlPlane) bool {
	return !controlPlane.Status.Initialized && untouched(controlPlane, infrav1.ManagedControlPlaneFinalizer)
}

func clusterMark(controlPlane *infrav1.GCPManagedControlPlane) string {
	return plan.Mark(controlPlane.Namespace, controlPlane.Name, ownerID(controlPlane))
}

func clusterTrouble(live *pb.Cluster) string {
	return trouble(live.GetConditions(), live.GetStatusMessage()) //nolint:staticcheck // Some failures come with no condition.
}

func setUnavailable(controlPlane *infrav1.GCPManagedControlPlane, message string) {
	controlPlane.Status.Ready, controlPlane.Status.CurrentVersion, controlPlane.Status.ServerDigest = false, "", ""
	status.Set(controlPlane, clusterv1.AvailableCondition, metav1.ConditionFalse, clusterv1.NotAvailableReason, message)
}
