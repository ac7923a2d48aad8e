// Package controllers keeps each Cluster's endpoint name on its live control-plane Machines.
package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/probe"
	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/shared/status"
)

// Name is the operator's name, and its mark on the DNSEndpoints that it makes.
const Name = "dns-operator"

const defaultAPIServerPort = 6443

// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters,verbs=get;list;watch
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machines,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=externaldns.k8s.io,resources=dnsendpoints,verbs=list;watch;create;update;delete
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create

// ClusterReconciler keeps one DNSEndpoint for each Cluster, and a pre-drain hook on each Machine in it.
// Call Configure on the manager's options, and then SetupWithManager.
type ClusterReconciler struct {
	Options
	// Dial, if set, opens the connections of probes.
	Dial probe.DialFunc

	client    client.Client
	apiReader client.Reader
	prober    *probe.Prober
	reports   reports
	// deleted holds the keys of Clusters that were seen to be deleted, until their DNSEndpoint is.
	deleted sync.Map

	machinesByCluster index[*clusterv1.Machine]
	// These two are by DNS name: the Clusters that want it, and the DNSEndpoints that hold it.
	clustersByName  index[*clusterv1.Cluster]
	endpointsByName index[*externaldns.DNSEndpoint]
}

// Reconcile brings one Cluster's record and hooks up to date.
func (r *ClusterReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	return status.Result(r.reconcile(ctx, request.NamespacedName))
}

func (r *ClusterReconciler) reconcile(ctx context.Context, key client.ObjectKey) error {
	current := &externaldns.DNSEndpoint{}
	if err := r.client.Get(ctx, key, current); apierrors.IsNotFound(err) {
		current = nil
	} else if err != nil {
		return err
	}
	cluster := &clusterv1.Cluster{}
	if err := r.client.Get(ctx, key, cluster); apierrors.IsNotFound(err) {
		return errors.Join(r.reconcileMissing(ctx, key, current), r.releaseAbandoned(ctx, key, current))
	} else if err != nil {
		return err
	}
	if clusterPaused(cluster) {
		r.reports.swap(key, stateOf(current).Machines, nil)
		return nil
	}

	machines := r.machinesByCluster.find(key.String())
	intent := r.intentOf(cluster).given(current)
	managed := len(intent.names) > 0 && (current == nil || ours(current))
	var targets map[string]probe.Target
	if managed && intent.Probe {
		targets = probeTargets(cluster, machines, intent, stateOf(current).Machines)
	}
	r.prober.Watch(key, targets)

	desired, problems := r.GenerateDNSEndpoint(cluster, machines, current)
	strayErr := r.releaseStrays(ctx, machines, current)
	if strayErr != nil {
		desired = current // Its state is all that remembers them.
	}
	stored, writeErr := r.write(ctx, cluster, current, desired)
	if apierrors.IsConflict(writeErr) || apierrors.IsAlreadyExists(writeErr) {
		return nil // The watch is about to bring the newer DNSEndpoint.
	}
	if writeErr != nil {
		// Go on to the hooks, or this failure could hang a deletion.
		problems = append(problems, problemf(ReasonWriteFailed, "%v", writeErr))
	}
	r.report(ctx, cluster, stored, problems)
	hooksWanted := managed && intent.Hook && cluster.DeletionTimestamp.IsZero()
	return errors.Join(strayErr, writeErr, r.reconcileHooks(ctx, machines, stored, intent, hooksWanted))
}

// write stores desired, or deletes current if desired is nil. It returns what is stored afterwards.
func (r *ClusterReconciler) write(ctx context.Context, cluster *clusterv1.Cluster, current, desired *externaldns.DNSEndpoint) (*externaldns.DNSEndpoint, error) {
	var err error
	switch {
	case EqualDNSEndpoints(current, desired), desired == nil && !current.DeletionTimestamp.IsZero():
		return current, nil
	case desired == nil:
		err = r.delete(ctx, current)
	case current == nil:
		err = r.client.Create(ctx, desired)
	default:
		err = r.client.Update(ctx, desired)
	}
	if err != nil {
		return current, fmt.Errorf("writing the DNSEndpoint: %w", err)
	}
	r.announce(ctx, cluster, current, desired)
	return desired, nil
}

func (r *ClusterReconciler) delete(ctx context.Context, endpoint *externaldns.DNSEndpoint) error {
	return client.IgnoreNotFound(r.client.Delete(ctx, endpoint, client.Preconditions{UID: &endpoint.UID, ResourceVersion: &endpoint.ResourceVersion}))
}

// reconcileMissing handles a Cluster that is deleted, has moved away, or is another shard's.
//
// The DNSEndpoint has no owner while its Cluster lives, since the garbage collector would take the
// record down in the middle of a clusterctl move. It goes only on evidence of a real deletion.
func (r *ClusterReconciler) reconcileMissing(ctx context.Context, key client.ObjectKey, endpoint *externaldns.DNSEndpoint) error {
	r.prober.Watch(key, nil)
	_, seenDeleted := r.deleted.Load(key)
	if ours(endpoint) && endpoint.DeletionTimestamp.IsZero() {
		err := r.apiReader.Get(ctx, key, &clusterv1.Cluster{})
		switch {
		case !apierrors.IsNotFound(err):
		case seenDeleted || ownedByCluster(endpoint):
			err = r.delete(ctx, endpoint)
		default:
			r.report(ctx, endpoint, nil, []Problem{problemf(ReasonOrphaned,
				"The Cluster is gone, but may have moved. Delete this DNSEndpoint once nothing depends on it.")})
			return nil
		}
		if err != nil {
			return err
		}
	}
	if seenDeleted {
		r.deleted.Delete(key)
	}
	r.reports.forget(key)
	return nil
}

func probeTargets(cluster *clusterv1.Cluster, machines []*clusterv1.Machine, intent intent, members record.Members) map[string]probe.Target {
	port := uint16(cmp.Or(cluster.Spec.ControlPlaneEndpoint.Port, defaultAPIServerPort))
	targets := map[string]probe.Target{}
	for _, machine := range machines {
		addresses, _ := intent.Addresses.Pick(machine.Status.Addresses)
		if len(addresses) == 0 {
			addresses = members[machine.Name].Addresses // A blank status does not take it out of the record.
		}
		target := probe.Target{ServerName: intent.names[0]}
		for _, address := range addresses {
			target.Addresses = append(target.Addresses, netip.AddrPortFrom(address, port))
		}
		if len(addresses) > 0 {
			targets[machine.Name] = target
		}
	}
	return targets
}

func clusterPaused(cluster *clusterv1.Cluster) bool {
	return cluster.Spec.Paused != nil && *cluster.Spec.Paused || annotated(cluster, clusterv1.PausedAnnotation)
}

func annotated(object client.Object, key string) bool {
	_, found := object.GetAnnotations()[key]
	return found
}
