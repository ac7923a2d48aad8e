package controllers

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/dns-operator/internal/settings"
	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/shared/apply"
)

// GenerateDNSEndpoint returns the DNSEndpoint that a Cluster should have, given its control-plane Machines
// and the one that it has. Nil stands for none. The problems are for the Cluster's owner. It writes nothing.
func (r *ClusterReconciler) GenerateDNSEndpoint(cluster *clusterv1.Cluster, machines []*clusterv1.Machine, current *externaldns.DNSEndpoint) (*externaldns.DNSEndpoint, []Problem) {
	intent := r.intentOf(cluster).given(current)
	problems := intent.problems
	deleting := !cluster.DeletionTimestamp.IsZero()
	switch {
	case current != nil && !ours(current):
		if len(intent.names) > 0 && len(machines) > 0 {
			problems = append(problems, problemf(ReasonNotOurs,
				"DNSEndpoint %s exists and is left alone. To hand it over, label it %s=%s.", current.Name, apply.ManagedByLabel, Name))
		}
		return current, problems
	case intent.wantsNoRecord, deleting && (current == nil || len(machines) == 0):
		return nil, problems
	case len(intent.names) == 0:
		// A slip in a flag must not take the records of a whole fleet down.
		if current != nil {
			problems = append(problems, problemf(ReasonUnmanaged,
				"The DNSEndpoint is no longer kept up to date: see --enabled, --domain-filter and the Cluster's host. Delete it if that is meant."))
		}
		return boundTo(cluster, current), problems
	case current == nil && len(machines) == 0:
		return nil, problems
	}

	previous := stateOf(current)
	names, conflicts := r.claimNames(cluster, intent.names, current)
	if problems = append(problems, conflicts...); len(names) == 0 {
		return nil, problems
	}
	verdicts := r.prober.Verdicts(client.ObjectKeyFromObject(cluster))
	members := record.Select(machines, previous.Machines, intent.Addresses, verdicts)
	problems = append(problems, machineProblems(machines, members, intent.Addresses, verdicts)...)
	if len(members.Addresses()) == 0 {
		return boundTo(cluster, current), problems
	}
	state := record.State{
		Names:       names,
		Machines:    members,
		Held:        heldSince(machines, previous),
		CachedUntil: cachedUntil(current, previous, intent.TTL),
	}
	return boundTo(cluster, r.render(cluster, intent.Settings, current, previous, state)), problems
}

// render keeps the labels and annotations that others have put on current.
func (r *ClusterReconciler) render(cluster *clusterv1.Cluster, s settings.Settings, current *externaldns.DNSEndpoint, previous, state record.State) *externaldns.DNSEndpoint {
	endpoint := &externaldns.DNSEndpoint{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.Namespace, Name: cluster.Name}}
	if current != nil {
		endpoint = current.DeepCopy()
	}
	labels := merged(allowed(cluster.Labels, r.CopyLabels...), s.Labels)
	annotations := shared.CopyWithoutLastAppliedConfiguration(allowed(cluster.Annotations, r.CopyAnnotations...))
	maps.DeleteFunc(annotations, func(key, _ string) bool { return strings.HasPrefix(key, settings.Prefix) })
	state.Labels, state.Annotations = slices.Sorted(maps.Keys(labels)), slices.Sorted(maps.Keys(annotations))

	maps.DeleteFunc(endpoint.Labels, func(key, _ string) bool { return slices.Contains(previous.Labels, key) })
	maps.DeleteFunc(endpoint.Annotations, func(key, _ string) bool { return slices.Contains(previous.Annotations, key) })
	endpoint.Labels = merged(endpoint.Labels, labels, map[string]string{apply.ManagedByLabel: Name})
	endpoint.Annotations = merged(endpoint.Annotations, annotations, map[string]string{record.StateAnnotation: state.String()})
	endpoint.Spec.Endpoints = entries(slices.Sorted(maps.Keys(state.Names)), state.Machines.Addresses(), s)
	return endpoint
}

func entries(names []string, addresses []netip.Addr, s settings.Settings) []externaldns.Endpoint {
	targets := map[string][]string{}
	for _, address := range addresses {
		recordType := externaldns.RecordTypeAAAA
		if address.Is4() {
			recordType = externaldns.RecordTypeA
		}
		targets[recordType] = append(targets[recordType], address.String())
	}
	var properties []externaldns.Property
	for _, name := range slices.Sorted(maps.Keys(s.ProviderSpecific)) {
		properties = append(properties, externaldns.Property{Name: name, Value: s.ProviderSpecific[name]})
	}
	var endpoints []externaldns.Endpoint
	for _, name := range names {
		for _, recordType := range slices.Sorted(maps.Keys(targets)) {
			endpoints = append(endpoints, externaldns.Endpoint{
				DNSName:          name,
				RecordType:       recordType,
				RecordTTL:        int64(s.TTL.Seconds()),
				Targets:          slices.Clone(targets[recordType]),
				ProviderSpecific: slices.Clone(properties),
			})
		}
	}
	return endpoints
}

func heldSince(machines []*clusterv1.Machine, previous record.State) map[string]time.Time {
	held := map[string]time.Time{}
	for _, machine := range machines {
		if machine.DeletionTimestamp.IsZero() {
			continue
		}
		if held[machine.Name] = previous.Held[machine.Name]; held[machine.Name].IsZero() {
			held[machine.Name] = time.Now().UTC()
		}
	}
	return held
}

// cachedUntil remembers, when the TTL is lowered, that clients still hold answers with the longer one.
func cachedUntil(current *externaldns.DNSEndpoint, previous record.State, ttl time.Duration) time.Time {
	if current == nil || len(current.Spec.Endpoints) == 0 {
		return previous.CachedUntil
	}
	oldTTL := time.Duration(current.Spec.Endpoints[0].RecordTTL) * time.Second
	if expiry := time.Now().Add(oldTTL).UTC(); oldTTL > ttl && expiry.After(previous.CachedUntil) {
		return expiry
	}
	return previous.CachedUntil
}

// boundTo makes a Cluster that is being deleted the owner of its DNSEndpoint. From then on the
// clean-up does not depend on this operator.
func boundTo(cluster *clusterv1.Cluster, endpoint *externaldns.DNSEndpoint) *externaldns.DNSEndpoint {
	if endpoint == nil {
		return nil
	}
	endpoint = endpoint.DeepCopy()
	endpoint.OwnerReferences = slices.DeleteFunc(endpoint.OwnerReferences, refersToCluster)
	if !cluster.DeletionTimestamp.IsZero() {
		endpoint.OwnerReferences = append(endpoint.OwnerReferences, metav1.OwnerReference{
			APIVersion: clusterv1.GroupVersion.String(), Kind: clusterv1.ClusterKind, Name: cluster.Name, UID: cluster.UID,
		})
	}
	return endpoint
}

func ownedByCluster(endpoint *externaldns.DNSEndpoint) bool {
	return slices.ContainsFunc(endpoint.OwnerReferences, refersToCluster)
}

func refersToCluster(owner metav1.OwnerReference) bool {
	return owner.Kind == clusterv1.ClusterKind && strings.HasPrefix(owner.APIVersion, clusterv1.GroupVersion.Group+"/")
}

func ours(endpoint *externaldns.DNSEndpoint) bool {
	return endpoint != nil && endpoint.Labels[apply.ManagedByLabel] == Name
}

func stateOf(endpoint *externaldns.DNSEndpoint) record.State {
	if !ours(endpoint) {
		return record.State{}
	}
	return record.ReadState(endpoint.Annotations)
}

func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

// EqualDNSEndpoints reports whether a and b have the same labels, annotations, owners and records.
// The order of entries, targets and provider settings does not count. Either may be nil; neither is changed.
func EqualDNSEndpoints(a, b *externaldns.DNSEndpoint) bool {
	if a == nil || b == nil {
		return a == b
	}
	return shared.EqualMaps(a.Labels, b.Labels) && shared.EqualMaps(a.Annotations, b.Annotations) &&
		equality.Semantic.DeepEqual(a.OwnerReferences, b.OwnerReferences) &&
		equality.Semantic.DeepEqual(sortedEntries(a), sortedEntries(b))
}

func sortedEntries(endpoint *externaldns.DNSEndpoint) []externaldns.Endpoint {
	sorted := endpoint.DeepCopy().Spec.Endpoints
	for _, entry := range sorted {
		slices.Sort(entry.Targets)
		slices.SortFunc(entry.ProviderSpecific, func(a, b externaldns.Property) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Value, b.Value))
		})
	}
	slices.SortStableFunc(sorted, func(a, b externaldns.Endpoint) int {
		return cmp.Or(cmp.Compare(a.DNSName, b.DNSName), cmp.Compare(a.RecordType, b.RecordType), cmp.Compare(a.SetIdentifier, b.SetIdentifier))
	})
	return sorted
}
