package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"
)

// version is major, minor, patch and GKE build. A part that is left out is zero, which suits a floor.
type version [4]int

var versionPattern = regexp.MustCompile(`^v?(\d+)\.(\d+)(?:\.(\d+)(?:-gke\.(\d+))?)?`)

// parseVersion returns zero, the floor that everything meets, for aliases such as "latest".
func parseVersion(text string) version {
	var v version
	if match := versionPattern.FindStringSubmatch(text); match != nil {
		for i := range v {
			v[i], _ = strconv.Atoi(match[i+1])
		}
	}
	return v
}

func (v version) below(other version) bool     { return slices.Compare(v[:], other[:]) < 0 }
func (v version) sameMinor(other version) bool { return v[0] == other[0] && v[1] == other[1] }

// resolve returns the version to ask GKE for so as to meet a floor, which GKE may no longer offer:
// the newest build of the oldest patch that will do. A bare minor stays an alias of the newest patch.
// If the floor is ahead of its minor's patches, it is passed on, and GKE's refusal tells the user.
func resolve(floor string, offered []string) string {
	best, want, chosen := strings.TrimPrefix(floor, "v"), parseVersion(floor), version{}
	hasMinor := slices.ContainsFunc(offered, func(text string) bool { return parseVersion(text).sameMinor(want) })
	if want == (version{}) || hasMinor && strings.Count(floor, ".") < 2 || slices.Contains(offered, best) {
		return best
	}
	for _, text := range offered {
		v := parseVersion(text)
		if hasMinor && !v.sameMinor(want) || v.below(want) {
			continue
		}
		if order := slices.Compare(v[:3], chosen[:3]); chosen == (version{}) || order < 0 || order == 0 && v[3] > chosen[3] {
			best, chosen = text, v
		}
	}
	return best
}

// upgradeStep returns the next control plane version on the way to a floor: GKE takes one minor at a time.
func upgradeStep(current, floor string, offered []string) string {
	if have, want := parseVersion(current), parseVersion(floor); want[1] > have[1]+1 {
		return fmt.Sprintf("%d.%d", have[0], have[1]+1)
	}
	return resolve(floor, offered)
}

// offeredIn returns the versions of a release channel, or otherwise if the cluster has none.
func offeredIn(config *pb.ServerConfig, channel pb.ReleaseChannel_Channel, otherwise []string) []string {
	for _, offer := range config.GetChannels() {
		if offer.GetChannel() == channel {
			return offer.GetValidVersions()
		}
	}
	return otherwise
}

// Meets reports whether a running version is at or above a floor.
func Meets(running, floor string) bool { return !parseVersion(running).below(parseVersion(floor)) }

// SemanticVersion spells a GKE version for Cluster API, which compares it with the spec's. Semver
// ranks a build suffix below the bare version, so the suffix is kept only if the spec has one.
func SemanticVersion(running, spec string) string {
	if !strings.Contains(spec, "-gke.") {
		running, _, _ = strings.Cut(running, "-")
	}
	return "v" + running
}
