package plan

import (
	"fmt"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

func (c *Cluster) planMaintenance(p *gkePlanner) {
	live := c.Live.GetMaintenancePolicy()
	// Each call replaces the whole policy, so it starts from the live one.
	set := func(edit func(*pb.MaintenanceWindow)) proto.Message {
		policy := &pb.MaintenancePolicy{Window: &pb.MaintenanceWindow{}}
		proto.Merge(policy, live)
		if daily := policy.GetWindow().GetDailyMaintenanceWindow(); daily != nil {
			daily.Duration = "" // Output only.
		}
		edit(policy.Window)
		return &pb.SetMaintenancePolicyRequest{Name: ClusterPath(c.ControlPlane), MaintenancePolicy: policy}
	}

	wanted := c.initialMaintenance().GetWindow()
	setting(p, "maintenancePolicy.window", given(windowText(wanted)), windowText(live.GetWindow()), "", func(string) proto.Message {
		return set(func(window *pb.MaintenanceWindow) { window.Policy = wanted.GetPolicy() })
	})

	have, want := exclusionTexts(live.GetWindow()), exclusionTexts(wanted)
	for _, exclusion := range c.ControlPlane.Spec.MaintenancePolicy.Exclusions {
		// One that is over makes no difference, whether GKE still lists it or not.
		if text, listed := have[exclusion.Name]; listed && !exclusion.EndTime.After(c.Now) {
			want[exclusion.Name] = text
		}
	}
	entries(p, "maintenancePolicy.exclusions", want, have, func(next map[string]string) proto.Message {
		return set(func(window *pb.MaintenanceWindow) {
			existing := window.GetMaintenanceExclusions()
			window.MaintenanceExclusions = map[string]*pb.TimeWindow{}
			for name := range next {
				window.MaintenanceExclusions[name] = existing[name]
				if exclusion, ours := wanted.GetMaintenanceExclusions()[name]; ours {
					window.MaintenanceExclusions[name] = exclusion
				}
			}
		})
	})
}

func (c *Cluster) initialMaintenance() *pb.MaintenancePolicy {
	spec := c.ControlPlane.Spec.MaintenancePolicy
	window := &pb.MaintenanceWindow{MaintenanceExclusions: map[string]*pb.TimeWindow{}}
	if daily := spec.DailyWindow; daily != nil {
		window.Policy = &pb.MaintenanceWindow_DailyMaintenanceWindow{DailyMaintenanceWindow: &pb.DailyMaintenanceWindow{StartTime: daily.StartTime}}
	}
	if recurring := spec.RecurringWindow; recurring != nil {
		window.Policy = &pb.MaintenanceWindow_RecurringWindow{RecurringWindow: &pb.RecurringTimeWindow{Window: timeWindow(recurring.TimeWindow), Recurrence: recurring.Recurrence}}
	}
	for _, exclusion := range spec.Exclusions {
		if !exclusion.EndTime.After(c.Now) {
			continue
		}
		span := timeWindow(exclusion.TimeWindow)
		span.Options = &pb.TimeWindow_MaintenanceExclusionOptions{MaintenanceExclusionOptions: &pb.MaintenanceExclusionOptions{
			Scope: enum[pb.MaintenanceExclusionOptions_Scope](pb.MaintenanceExclusionOptions_Scope_value, "", exclusion.Scope),
		}}
		window.MaintenanceExclusions[exclusion.Name] = span
	}
	if window.Policy == nil && len(window.MaintenanceExclusions) == 0 {
		return nil
	}
	return &pb.MaintenancePolicy{Window: window}
}

func timeWindow(span infrav1.TimeWindow) *pb.TimeWindow {
	return &pb.TimeWindow{StartTime: timestamppb.New(span.StartTime.Time), EndTime: timestamppb.New(span.EndTime.Time)}
}

func windowText(window *pb.MaintenanceWindow) string {
	switch {
	case window.GetDailyMaintenanceWindow() != nil:
		return "daily at " + window.GetDailyMaintenanceWindow().GetStartTime()
	case window.GetRecurringWindow() != nil:
		return spanText(window.GetRecurringWindow().GetWindow()) + " " + window.GetRecurringWindow().GetRecurrence()
	default:
		return ""
	}
}

func exclusionTexts(window *pb.MaintenanceWindow) map[string]string {
	texts := map[string]string{}
	for name, span := range window.GetMaintenanceExclusions() {
		texts[name] = spanText(span) + " " + strings.ToLower(span.GetMaintenanceExclusionOptions().GetScope().String())
	}
	return texts
}

func spanText(span *pb.TimeWindow) string {
	return fmt.Sprintf("%s/%s", span.GetStartTime().AsTime().Format(time.RFC3339), span.GetEndTime().AsTime().Format(time.RFC3339))
}
