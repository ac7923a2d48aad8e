package controllers

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/dns-operator/internal/settings"
)

// intent is what the flags and a Cluster together ask for.
type intent struct {
	settings.Settings
	// names are those to publish, the host first.
	names []string
	// host is the canonical host, if that is a name, even one outside the zones.
	host string
	// wantsNoRecord is true only if the Cluster itself says so.
	wantsNoRecord bool
	problems      []Problem
}

func (o *Options) intentOf(cluster *clusterv1.Cluster) intent {
	s, err := o.Defaults.For(cluster.Annotations)
	in := intent{Settings: s, wantsNoRecord: s.OptedOut}
	if err != nil {
		in.problems = append(in.problems, problemf(ReasonInvalidAnnotation, "%v", err))
	}
	host := cluster.Spec.ControlPlaneEndpoint.Host
	if !s.Enabled || host == "" {
		return in
	}
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		in.wantsNoRecord = cluster.Annotations[settings.ExtraNamesAnnotation] == ""
	} else if name, err := record.ParseName(host); err != nil {
		in.problems = append(in.problems, problemf(ReasonInvalidHost, "spec.controlPlaneEndpoint.host: %v", err))
		return in
	} else if in.host = name; record.InZones(name, o.Zones) {
		in.names = append(in.names, name)
	}
	for _, name := range s.ExtraNames {
		if !record.InZones(name, o.Zones) {
			in.problems = append(in.problems, problemf(ReasonInvalidAnnotation, "%s: %s is outside --domain-filter", settings.ExtraNamesAnnotation, name))
		} else if !slices.Contains(in.names, name) {
			in.names = append(in.names, name)
		}
	}
	hold := s.TTL + o.PropagationDelay
	if o.Nameserver == "" {
		hold += s.TTL // A caching resolver shows the withdrawal that much later.
	}
	if len(in.names) > 0 && s.Hook && hold >= o.HookTimeout {
		in.problems = append(in.problems, problemf(ReasonTTLTooLong, "A deletion may need to be held for %s, and --hook-timeout is %s.", hold, o.HookTimeout))
	}
	return in
}

// given wants no names if the zones now leave out a published host. Going on with the extra names
// alone would take the cluster's endpoint out of DNS.
func (in intent) given(current *externaldns.DNSEndpoint) intent {
	if in.host != "" && !slices.Contains(in.names, in.host) && slices.Contains(heldNames(current), in.host) {
		in.names = nil
	}
	return in
}

const (
	// raceWindow is how long a new claim can still lose to an earlier one that another shard made unseen.
	raceWindow = 5 * time.Minute
	// repairTime is a holder's head start when its DNSEndpoint is deleted.
	repairTime = 5 * time.Second
)

// claimNames returns the wanted names that are this Cluster's, each with the time from which it has been.
// external-dns would merge two claims of one name, and send each Cluster's clients to the other.
func (r *ClusterReconciler) claimNames(cluster *clusterv1.Cluster, wanted []string, current *externaldns.DNSEndpoint) (map[string]time.Time, []Problem) {
	claims, held := stateOf(current).Names, heldNames(current)
	names := map[string]time.Time{}
	var problems []Problem
	for _, name := range wanted {
		since, claimed := claims[name]
		if !claimed {
			since = time.Now().UTC()
		}
		holder, yield := r.otherHolder(cluster, name, claimTime(current, since), slices.Contains(held, name))
		switch {
		case yield:
			problems = append(problems, problemf(ReasonNameConflict, "%s is not published for this Cluster, because %s had it first.", name, holder))
			continue
		case holder != "":
			problems = append(problems, problemf(ReasonNameConflict, "%s is also in %s, and external-dns may mix the two.", name, holder))
		}
		names[name] = since
	}
	return names, problems
}

// otherHolder describes who else has a name, if anybody, and says whether the Cluster must yield it.
func (r *ClusterReconciler) otherHolder(cluster *clusterv1.Cluster, name string, since time.Time, held bool) (holder string, yield bool) {
	self := client.ObjectKeyFromObject(cluster).String()
	for _, endpoint := range r.endpointsByName.find(name) {
		other := client.ObjectKeyFromObject(endpoint).String()
		if other == self {
			continue
		}
		holder = "DNSEndpoint " + other
		otherSince, claimed := stateOf(endpoint).Names[name]
		lostRace := claimed && time.Since(since) < raceWindow &&
			cmp.Or(claimTime(endpoint, otherSince).Compare(since), cmp.Compare(other, self)) < 0
		if !held || lostRace {
			return holder, true
		}
	}
	if held {
		return holder, false
	}
	// Nobody has the name in a DNSEndpoint, perhaps because that was lost.
	rivals := slices.DeleteFunc(r.clustersByName.find(name), func(other *clusterv1.Cluster) bool { return other.UID == cluster.UID })
	first := slices.MinFunc(append(rivals, cluster), func(a, b *clusterv1.Cluster) int {
		return cmp.Or(cmp.Compare(r.standing(b, name), r.standing(a, name)), byAge(a, b))
	})
	if key := client.ObjectKeyFromObject(first).String(); key != self {
		return "Cluster " + key, true
	}
	return "", false
}

// claimTime believes no claim to be older than the object that makes it, which may be a copy.
func claimTime(endpoint *externaldns.DNSEndpoint, claimed time.Time) time.Time {
	if endpoint != nil && endpoint.CreationTimestamp.After(claimed) {
		return endpoint.CreationTimestamp.Time
	}
	return claimed
}

// standing is highest for a Cluster that has been published, and next for one whose host is the name.
func (r *ClusterReconciler) standing(cluster *clusterv1.Cluster, name string) (rank int) {
	hooked := func(machine *clusterv1.Machine) bool { return annotated(machine, HookAnnotation) }
	if slices.ContainsFunc(r.machinesByCluster.find(client.ObjectKeyFromObject(cluster).String()), hooked) {
		rank += 2
	}
	if r.intentOf(cluster).host == name {
		rank++
	}
	return rank
}

func byAge(a, b client.Object) int {
	return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time),
		cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
}

// heldNames returns the names that any DNSEndpoint gives an address, or that one of ours has claimed.
func heldNames(endpoint *externaldns.DNSEndpoint) []string {
	if endpoint == nil {
		return nil
	}
	names := slices.Collect(maps.Keys(stateOf(endpoint).Names))
	for _, entry := range endpoint.Spec.Endpoints {
		switch entry.RecordType {
		case externaldns.RecordTypeA, externaldns.RecordTypeAAAA, externaldns.RecordTypeCNAME:
			if name, err := record.ParseName(entry.DNSName); err == nil {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
