//nolint:staticcheck // GKE still takes and reports its deprecated fields.
package gkesim

import (
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"k8s.io/apimachinery/pkg/util/version"
)

// DefaultVersion is the version of a cluster that asks for no version and no channel.
const DefaultVersion = "1.35.6-gke.1250000"

const (
	stableVersion = "1.34.9-gke.1065000"
	rapidVersion  = "1.36.2-gke.1100000"
	// maxNodeSkew is how many minor versions nodes may trail the control plane by.
	maxNodeSkew = 2
)

// Every list of versions is newest first.
var (
	regularVersions = []string{
		DefaultVersion, "1.35.1-gke.1396002", "1.34.10-gke.1020000", stableVersion, "1.33.12-gke.1208000",
	}
	extendedVersions = append(slices.Clone(regularVersions), "1.32.4-gke.1415000")

	channels = map[pb.ReleaseChannel_Channel]offer{
		pb.ReleaseChannel_RAPID:    {rapidVersion, []string{rapidVersion, DefaultVersion, "1.34.10-gke.1020000"}},
		pb.ReleaseChannel_REGULAR:  {DefaultVersion, regularVersions},
		pb.ReleaseChannel_STABLE:   {stableVersion, []string{stableVersion, "1.33.12-gke.1208000", "1.33.2-gke.1240000"}},
		pb.ReleaseChannel_EXTENDED: {DefaultVersion, extendedVersions},

		pb.ReleaseChannel_UNSPECIFIED: {DefaultVersion, extendedVersions},
	}

	imageTypes = []string{"COS_CONTAINERD", "UBUNTU_CONTAINERD", "WINDOWS_LTSC_CONTAINERD"}
)

// offer is the versions that a release channel has.
type offer struct {
	standard string
	versions []string
}

// resolve turns a version or an alias into the newest full version that it stands for.
func (o offer) resolve(alias string) (_ string, ok bool) {
	switch alias {
	case "", "-":
		return o.standard, true
	case "latest":
		return o.versions[0], true
	}
	for _, v := range o.versions {
		if v == alias || strings.HasPrefix(v, alias+".") || strings.HasPrefix(v, alias+"-") {
			return v, true
		}
	}
	return "", false
}

// implicitChannel is the channel of a cluster that names none: the most mature with its version.
func implicitChannel(alias string) pb.ReleaseChannel_Channel {
	if alias == "" || alias == "-" || alias == "latest" {
		return pb.ReleaseChannel_REGULAR
	}
	for _, channel := range []pb.ReleaseChannel_Channel{
		pb.ReleaseChannel_STABLE, pb.ReleaseChannel_REGULAR, pb.ReleaseChannel_RAPID,
	} {
		if _, ok := channels[channel].resolve(alias); ok {
			return channel
		}
	}
	return pb.ReleaseChannel_UNSPECIFIED
}

func masterVersion(c *pb.Cluster, alias string) (string, error) {
	channel := c.GetReleaseChannel().GetChannel()
	resolved, ok := channels[channel].resolve(alias)
	if !ok {
		return "", invalid("Master version %q is unsupported in release channel %s.", alias, channel)
	}
	return resolved, nil
}

func upgradeMaster(c *pb.Cluster, alias string) error {
	target, err := masterVersion(c, alias)
	if err != nil {
		return err
	}
	if step := minor(target) - minor(c.GetCurrentMasterVersion()); step < 0 || step > 1 {
		return invalid("Master cannot go from %q to %q: it moves up by one minor version at a time.",
			c.GetCurrentMasterVersion(), target)
	}
	for _, pool := range c.GetNodePools() {
		if minor(target)-minor(pool.GetVersion()) > maxNodeSkew && !c.GetAutopilot().GetEnabled() {
			return invalid("Master version %q is too far ahead of node pool %q.", target, pool.GetName())
		}
	}
	c.CurrentMasterVersion = target
	return nil
}

func nodeVersion(c *pb.Cluster, alias string) (string, error) {
	master := c.GetCurrentMasterVersion()
	if alias == "" || alias == "-" || alias == master {
		return master, nil
	}
	resolved, ok := channels[c.GetReleaseChannel().GetChannel()].resolve(alias)
	switch {
	case !ok:
		return "", invalid("Node version %q is unsupported.", alias)
	case version.MustParseSemantic(resolved).GreaterThan(version.MustParseSemantic(master)):
		return "", invalid("Node version %q must not be greater than master version %q.", resolved, master)
	case minor(master)-minor(resolved) > maxNodeSkew:
		return "", invalid("Node version %q is too far behind master version %q.", resolved, master)
	}
	return resolved, nil
}

func minor(full string) int {
	return int(version.MustParseSemantic(full).Minor())
}

func serverConfig() *pb.ServerConfig {
	config := &pb.ServerConfig{
		DefaultClusterVersion: DefaultVersion,
		ValidMasterVersions:   extendedVersions,
		ValidNodeVersions:     extendedVersions,
		DefaultImageType:      imageTypes[0],
		ValidImageTypes:       imageTypes,
	}
	for channel := pb.ReleaseChannel_RAPID; channel <= pb.ReleaseChannel_EXTENDED; channel++ {
		config.Channels = append(config.Channels, &pb.ServerConfig_ReleaseChannelConfig{
			Channel:        channel,
			DefaultVersion: channels[channel].standard,
			ValidVersions:  channels[channel].versions,
		})
	}
	return config
}
