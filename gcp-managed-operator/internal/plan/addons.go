package plan

import (
	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
)

type addon struct {
	field       string
	want        *bool
	have        bool
	onByDefault bool
	config      func(on bool) *pb.AddonsConfig
}

func (c *Cluster) addons() []addon {
	spec, live, autopilot := c.ControlPlane.Spec.Addons, c.Live.GetAddonsConfig(), c.ControlPlane.Spec.EnableAutopilot
	return []addon{
		{"httpLoadBalancing", spec.HTTPLoadBalancing, !live.GetHttpLoadBalancing().GetDisabled(), true, func(on bool) *pb.AddonsConfig {
			return &pb.AddonsConfig{HttpLoadBalancing: &pb.HttpLoadBalancing{Disabled: !on}}
		}},
		{"horizontalPodAutoscaling", spec.HorizontalPodAutoscaling, !live.GetHorizontalPodAutoscaling().GetDisabled(), true, func(on bool) *pb.AddonsConfig {
			return &pb.AddonsConfig{HorizontalPodAutoscaling: &pb.HorizontalPodAutoscaling{Disabled: !on}}
		}},
		{"persistentDiskCSIDriver", spec.PersistentDiskCSIDriver, live.GetGcePersistentDiskCsiDriverConfig().GetEnabled(), true, func(on bool) *pb.AddonsConfig {
			return &pb.AddonsConfig{GcePersistentDiskCsiDriverConfig: &pb.GcePersistentDiskCsiDriverConfig{Enabled: on}}
		}},
		{"dnsCache", spec.DNSCache, live.GetDnsCacheConfig().GetEnabled(), true, func(on bool) *pb.AddonsConfig {
			return &pb.AddonsConfig{DnsCacheConfig: &pb.DnsCacheConfig{Enabled: on}}
		}},
		{"filestoreCSIDriver", spec.FilestoreCSIDriver, live.GetGcpFilestoreCsiDriverConfig().GetEnabled(), autopilot, func(on bool) *pb.AddonsConfig {
			return &pb.AddonsConfig{GcpFilestoreCsiDriverConfig: &pb.GcpFilestoreCsiDriverConfig{Enabled: on}}
		}},
		{"gcsFuseCSIDriver", spec.GCSFuseCSIDriver, live.GetGcsFuseCsiDriverConfig().GetEnabled(), autopilot, func(on bool) *pb.AddonsConfig {
			return &pb.AddonsConfig{GcsFuseCsiDriverConfig: &pb.GcsFuseCsiDriverConfig{Enabled: on}}
		}},
		{"backupAgent", spec.BackupAgent, live.GetGkeBackupAgentConfig().GetEnabled(), false, func(on bool) *pb.AddonsConfig {
			return &pb.AddonsConfig{GkeBackupAgentConfig: &pb.GkeBackupAgentConfig{Enabled: on}}
		}},
		{"configConnector", spec.ConfigConnector, live.GetConfigConnectorConfig().GetEnabled(), false, func(on bool) *pb.AddonsConfig {
			return &pb.AddonsConfig{ConfigConnectorConfig: &pb.ConfigConnectorConfig{Enabled: on}}
		}},
	}
}

func (c *Cluster) planAddons(p *gkePlanner) {
	for _, addon := range c.addons() {
		setting(p, "addons."+addon.field, addon.want, addon.have, addon.onByDefault, func(on bool) proto.Message {
			return c.update(&pb.ClusterUpdate{DesiredAddonsConfig: addon.config(on)})
		})
	}
}

func (c *Cluster) initialAddons() *pb.AddonsConfig {
	config := &pb.AddonsConfig{}
	for _, addon := range c.addons() {
		if addon.want != nil {
			proto.Merge(config, addon.config(*addon.want))
		}
	}
	return config
}
