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
	} else if record.InZones(name, o.Zones) {
		in.names = append(in.names, name)
	}
	for _, name := range s.ExtraNames {
		if !record.InZones(name, o.Zones) {
			in.problems = append(in.problems, problemf(ReasonInvalidAnnotation, "%s: %s is outside --domain-filter", settings.ExtraNamesAnnotation, name))
		} else if !slices.Contains(in.names, name) {
			in.names = append(in.names, name)
		}
	}
	if len(in.names) > 0 && s.Hook && s.TTL+o.PropagationDelay >= o.HookTimeout {
		in.problems = append(in.problems, problemf(ReasonInvalidAnnotation, "%sttl: clients can outlast --hook-timeout (%s)", settings.Prefix, o.HookTimeout))
	}
	return in
}

// claimNames returns the wanted names that are this Cluster's, each with the time from which it has been.
// external-dns would merge two claims of one name, and send each Cluster's clients to the other.
func (r *ClusterReconciler) claimNames(cluster *clusterv1.Cluster, wanted []string, current *externaldns.DNSEndpoint) (map[string]time.Time, []Problem) {
	claims, held := stateOf(current).Names, heldNames(current)
	names := map[string]time.Time{}
	var problems []Problem
	for _, name := range wanted {
		since, claimed := claims[name]
		if current == nil {
			since = cluster.CreationTimestamp.UTC()
		} else if !claimed {
			since = time.Now().UTC()
		}
		holder, yield := r.otherHolder(cluster, name, since, slices.Contains(held, name))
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
		// Both hold a name only after a race, which the earlier claim wins.
		otherSince, claimed := stateOf(endpoint).Names[name]
		if !held || claimed && cmp.Or(otherSince.Compare(since), cmp.Compare(other, self)) < 0 {
			return holder, true
		}
	}
	if wanting := r.clustersByName.find(name); !held && len(wanting) > 0 && byAge(wanting[0], cluster) < 0 {
		return "Cluster " + client.ObjectKeyFromObject(wanting[0]).String(), true
	}
	return holder, false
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
