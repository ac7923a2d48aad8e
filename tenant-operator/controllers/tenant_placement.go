package controllers

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
)

// place makes the choices that are made once, and stores them in the spec, which a backup keeps.
// That happens in one write with the finalizer, before anything else exists.
func (r *TenantController) place(ctx context.Context, tenant *v1alpha1.Tenant) error {
	if tenant.Placed() {
		return shared.AddFinalizer(ctx, r.Client, tenant, v1alpha1.TenantFinalizer)
	}
	r.placing.Lock()
	defer r.placing.Unlock()
	cluster, err := r.chooseCluster(ctx, tenant.Spec.ClusterName)
	if err != nil {
		return err
	}
	placed := tenant.DeepCopy()
	placed.Spec.ClusterName = cluster
	placed.Spec.EtcdPrefix = string(etcd.NewPrefix(tenant.Name))
	placed.Spec.Version = cmp.Or(tenant.Spec.Version, r.DefaultVersion)
	controllerutil.AddFinalizer(placed, v1alpha1.TenantFinalizer)
	if err := r.Client.Patch(ctx, placed, client.MergeFromWithOptions(tenant, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("placing the Tenant: %w", err)
	}
	*tenant = *placed
	return nil
}

// chooseCluster returns the healthy Cluster with the most free places, among all or the one named.
func (r *TenantController) chooseCluster(ctx context.Context, named string) (string, error) {
	var clusters v1alpha1.ClusterList
	if err := r.Client.List(ctx, &clusters); err != nil {
		return "", err
	}
	slices.SortFunc(clusters.Items, func(a, b v1alpha1.Cluster) int { return cmp.Compare(a.Name, b.Name) })
	var (
		best     string
		mostFree int
		refusals []string
	)
	for i := range clusters.Items {
		cluster := &clusters.Items[i]
		if named != "" && cluster.Name != named {
			continue
		}
		accepting := meta.FindStatusCondition(cluster.Status.Conditions, v1alpha1.ConditionAcceptingTenants)
		if accepting == nil || accepting.ObservedGeneration != cluster.Generation {
			refusals = append(refusals, cluster.Name+" (not checked yet)")
			continue
		}
		if !meta.IsStatusConditionTrue(cluster.Status.Conditions, accepting.Type) {
			refusals = append(refusals, cluster.Name+" ("+accepting.Reason+")")
			continue
		}
		// The count in the Cluster's status lags behind a burst of new tenants.
		tenants, err := tenantsOn(ctx, r.APIReader, cluster.Name)
		if err != nil {
			return "", err
		}
		if free := int(*cluster.Spec.MaxTenants) - len(tenants); free > mostFree {
			best, mostFree = cluster.Name, free
		}
		refusals = append(refusals, cluster.Name+" ("+v1alpha1.ReasonFull+")")
	}
	switch {
	case best != "":
		return best, nil
	case len(refusals) > 0:
		return "", status.Wait(v1alpha1.ReasonUnplaced, 0, "No Cluster takes the tenant: %s", strings.Join(refusals, ", "))
	case named != "":
		return "", status.Wait(v1alpha1.ReasonUnplaced, 0, "spec.clusterName: the Cluster %s does not exist", named)
	default:
		return "", status.Wait(v1alpha1.ReasonUnplaced, 0, "There is no Cluster: create one")
	}
}
