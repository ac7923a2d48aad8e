package controllers

import (
	"cmp"
	"context"
	"fmt"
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
func (r *ClusterReconciler) claimNames(ctx context.Context, cluster *clusterv1.Cluster, wanted []string, current *externaldns.DNSEndpoint) (map[string]time.Time, []Problem, error) {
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
		holder, yield, err := r.otherHolder(ctx, cluster, name, since, slices.Contains(held, name))
		switch {
		case err != nil:
			return nil, nil, err
		case yield:
			problems = append(problems, problemf(ReasonNameConflict, "%s is not published for this Cluster, because %s had it first.", name, holder))
			continue
		case holder != "":
			problems = append(problems, problemf(ReasonNameConflict, "%s is also in %s, and external-dns may mix the two.", name, holder))
		}
		names[name] = since
	}
	return names, problems, nil
}

// otherHolder describes who else has a name, if anybody, and says whether the Cluster must yield it.
func (r *ClusterReconciler) otherHolder(ctx context.Context, cluster *clusterv1.Cluster, name string, since time.Time, held bool) (holder string, yield bool, err error) {
	self := client.ObjectKeyFromObject(cluster).String()
	var endpoints externaldns.DNSEndpointList
	if err := r.client.List(ctx, &endpoints, indexed{nameIndex, name}); err != nil {
		return "", false, err
	}
	// In a fixed order, so that the message stays the same.
	slices.SortFunc(endpoints.Items, func(a, b externaldns.DNSEndpoint) int { return byAge(&a, &b) })
	for _, endpoint := range endpoints.Items {
		other := client.ObjectKeyFromObject(&endpoint).String()
		if other == self {
			continue
		}
		holder = "DNSEndpoint " + other
		// Both hold a name only after a race, which the earlier claim wins.
		otherSince, claimed := stateOf(&endpoint).Names[name]
		if !held || claimed && cmp.Or(otherSince.Compare(since), cmp.Compare(other, self)) < 0 {
			return holder, true, nil
		}
	}
	if held {
		return holder, false, nil
	}

	var clusters clusterv1.ClusterList
	if err := r.client.List(ctx, &clusters, indexed{nameIndex, name}); err != nil {
		return "", false, err
	}
	oldest := slices.MinFunc(append(clusters.Items, *cluster), func(a, b clusterv1.Cluster) int { return byAge(&a, &b) })
	if oldest.UID != cluster.UID {
		return fmt.Sprint("Cluster ", client.ObjectKeyFromObject(&oldest)), true, nil
	}
	return "", false, nil
}

func byAge(a, b client.Object) int {
	return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time),
		cmp.Compare(client.ObjectKeyFromObject(a).String(), client.ObjectKeyFromObject(b).String()))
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
