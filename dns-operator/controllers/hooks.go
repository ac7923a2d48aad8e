package controllers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/shared/status"
)

// HookAnnotation holds a Machine's deletion before the drain, and so before its etcd member is removed.
// Its value is Name until the address is withdrawn, and then the time of release.
const HookAnnotation = record.HookAnnotation

const (
	lookupInterval = time.Second
	lookupTimeout  = 2 * time.Second
)

func (r *ClusterReconciler) reconcileHooks(ctx context.Context, machines []*clusterv1.Machine, endpoint *externaldns.DNSEndpoint, intent intent, wanted bool) error {
	state := stateOf(endpoint)
	var errs []error
	for _, cached := range machines {
		// Unlike the index, this read waits for our own earlier patches.
		machine := &clusterv1.Machine{}
		if err := r.client.Get(ctx, client.ObjectKeyFromObject(cached), machine); err != nil {
			errs = append(errs, client.IgnoreNotFound(err))
			continue
		}
		hooked, deleting := annotated(machine, HookAnnotation), !machine.DeletionTimestamp.IsZero()
		switch {
		case annotated(machine, clusterv1.PausedAnnotation):
		case hooked && !wanted:
			errs = append(errs, setHook(ctx, r.client, machine, nil))
		case hooked && deleting:
			errs = append(errs, r.hold(ctx, machine, endpoint, state, intent.TTL))
		case wanted && !hooked && !deleting && state.Machines[machine.Name].Reason.In():
			errs = append(errs, setHook(ctx, r.client, machine, new(Name)))
		}
	}
	return errors.Join(errs...)
}

// hold keeps a deleting Machine until no client can have its address, or until the deadline.
func (r *ClusterReconciler) hold(ctx context.Context, machine *clusterv1.Machine, endpoint *externaldns.DNSEndpoint, state record.State, ttl time.Duration) error {
	deadline := heldFrom(machine, state).Add(r.HookTimeout)
	keepHolding := func(wait time.Duration, why string) error {
		if left := time.Until(deadline); left > 0 {
			return status.Wait("Holding", min(wait, left), "%s", why)
		}
		return r.release(ctx, machine, corev1.EventTypeWarning, ReasonHookTimedOut, fmt.Sprintf("Released after %s, although %s.", r.HookTimeout, why))
	}

	release, err := time.Parse(time.RFC3339, machine.Annotations[HookAnnotation])
	if err != nil || release.Before(machine.DeletionTimestamp.Time) {
		if obstacle := r.withdrawalObstacle(ctx, endpoint, state, state.Machines[machine.Name]); obstacle != "" {
			return keepHolding(lookupInterval, obstacle)
		}
		release = time.Now().Add(max(ttl, time.Until(state.CachedUntil)) + r.PropagationDelay).UTC()
		if err := setHook(ctx, r.client, machine.DeepCopy(), new(release.Format(time.RFC3339Nano))); err != nil {
			return err
		}
		r.emit(ctx, machine, corev1.EventTypeNormal, ReasonWithdrawn,
			fmt.Sprintf("The address is withdrawn. Clients will have forgotten it at %s.", release.Format(time.RFC3339)))
	}
	if left := time.Until(release); left > 0 {
		return keepHolding(left, "clients may still have the address cached")
	}
	note := "No client has the address any more."
	switch resolves, err := r.stillResolves(ctx, state, state.Machines[machine.Name]); {
	case resolves:
		// The first lookup failed, or reached a server that was ahead of the others. Start again.
		return setHook(ctx, r.client, machine, new(Name))
	case err != nil:
		note = fmt.Sprintf("The TTL has run out, but no lookup could confirm the withdrawal: %v", err)
	}
	return r.release(ctx, machine, corev1.EventTypeNormal, ReasonHookReleased, note)
}

func (r *ClusterReconciler) release(ctx context.Context, machine *clusterv1.Machine, eventType, reason, note string) error {
	if err := setHook(ctx, r.client, machine, nil); err != nil {
		return err
	}
	r.reports.countRelease(reason)
	r.emit(ctx, machine, eventType, reason, note)
	return nil
}

// withdrawalObstacle says why DNS may still hand out a Machine's address, if it may.
func (r *ClusterReconciler) withdrawalObstacle(ctx context.Context, endpoint *externaldns.DNSEndpoint, state record.State, member record.Member) string {
	switch {
	case endpoint == nil:
		return ""
	case member.Reason != record.Deleting:
		return "the address could not be taken out of the DNSEndpoint"
	case endpoint.Status.ObservedGeneration < endpoint.Generation:
		return "external-dns has not read the DNSEndpoint"
	}
	switch resolves, err := r.stillResolves(ctx, state, member); {
	case resolves:
		return "DNS still gives the address"
	case err != nil && r.Nameserver != "": // The system's resolver, by contrast, may never see the zone.
		return fmt.Sprintf("--nameserver gives no answer: %v", err)
	}
	return ""
}

// stillResolves catches an external-dns that has read a change and failed to make it.
func (r *ClusterReconciler) stillResolves(ctx context.Context, state record.State, member record.Member) (bool, error) {
	published := state.Machines.Addresses()
	withdrawn := func(address netip.Addr) bool {
		return slices.Contains(member.Addresses, address.Unmap()) && !slices.Contains(published, address.Unmap())
	}
	for name := range state.Names {
		ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
		answers, err := r.resolver().LookupNetIP(ctx, "ip", name+".")
		cancel()
		if failure, failed := errors.AsType[*net.DNSError](err); failed && !failure.IsNotFound {
			return false, err
		}
		if slices.ContainsFunc(answers, withdrawn) {
			return true, nil
		}
	}
	return false, nil
}

// releaseAbandoned ends the holds of a Cluster that is not in this shard, and so may be in none.
// It leaves the Cluster's own shard twice the time that this would take.
func (r *ClusterReconciler) releaseAbandoned(ctx context.Context, key client.ObjectKey, endpoint *externaldns.DNSEndpoint) error {
	var errs []error
	for _, machine := range r.machinesByCluster.find(key.String()) {
		if machine.DeletionTimestamp.IsZero() || !annotated(machine, HookAnnotation) || annotated(machine, clusterv1.PausedAnnotation) {
			continue
		}
		cluster := &clusterv1.Cluster{}
		if left := time.Until(heldFrom(machine, stateOf(endpoint)).Add(2 * r.HookTimeout)); left > 0 {
			errs = append(errs, status.Wait("Holding", left, "another shard may hold %s", machine.Name))
		} else if err := r.apiReader.Get(ctx, key, cluster); client.IgnoreNotFound(err) != nil {
			errs = append(errs, err)
		} else if clusterPaused(cluster) {
			errs = append(errs, status.Wait("Paused", r.HookTimeout, "the Cluster is paused"))
		} else {
			errs = append(errs, r.release(ctx, machine, corev1.EventTypeWarning, ReasonHookTimedOut, "Released, since no shard looks after the Cluster."))
		}
	}
	return errors.Join(errs...)
}

func heldFrom(machine *clusterv1.Machine, state record.State) time.Time {
	return cmp.Or(state.Held[machine.Name], machine.DeletionTimestamp.Time)
}

// releaseStrays frees the Machines that left the cache without being deleted. Such a one may have
// lost its control-plane label, and then we would never see its deletion.
func (r *ClusterReconciler) releaseStrays(ctx context.Context, machines []*clusterv1.Machine, endpoint *externaldns.DNSEndpoint) error {
	var errs []error
	for name, member := range stateOf(endpoint).Machines {
		cached := slices.ContainsFunc(machines, func(machine *clusterv1.Machine) bool { return machine.Name == name })
		if cached || len(member.Addresses) == 0 {
			continue
		}
		stray := &clusterv1.Machine{}
		err := r.apiReader.Get(ctx, client.ObjectKey{Namespace: endpoint.Namespace, Name: name}, stray)
		if _, controlPlane := stray.Labels[clusterv1.MachineControlPlaneLabel]; err == nil && !controlPlane && annotated(stray, HookAnnotation) {
			err = setHook(ctx, r.client, stray, nil, client.DisableReadYourWritesConsistency)
		}
		errs = append(errs, client.IgnoreNotFound(err))
	}
	return errors.Join(errs...)
}

// setHook sets our hook, or removes it if value is nil. The patch names no other annotation.
func setHook(ctx context.Context, c client.Client, machine client.Object, value *string, options ...client.PatchOption) error {
	patch, err := json.Marshal(map[string]map[string]map[string]*string{"metadata": {"annotations": {HookAnnotation: value}}})
	if err == nil {
		err = client.IgnoreNotFound(c.Patch(ctx, machine, client.RawPatch(types.MergePatchType, patch), options...))
	}
	if err != nil {
		return fmt.Errorf("patching the hook of Machine %s: %w", client.ObjectKeyFromObject(machine), err)
	}
	return nil
}
