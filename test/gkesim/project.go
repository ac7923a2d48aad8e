package gkesim

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"cloud.google.com/go/resourcemanager/apiv3/resourcemanagerpb"
	"google.golang.org/api/compute/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// project holds everything in one Google Cloud project. Compute resources are keyed by their path,
// which starts with "projects/".
type project struct {
	id     string
	number string

	clusters   map[string]*cluster // by ClusterPath
	operations []*operation
	bindings   []*resourcemanagerpb.TagBinding

	networks          map[string]*compute.Network
	subnetworks       map[string]*compute.Subnetwork
	routers           map[string]*compute.Router
	computeOperations map[string]*computeOperation

	// quotaStart and quotaUsed are the current minute of the request quota.
	quotaStart time.Time
	quotaUsed  int
}

// project finds a project by ID or number, and makes it on first mention.
func (s *Simulator) project(id string) *project {
	if p, ok := s.projects[id]; ok {
		return p
	}
	for _, p := range s.projects {
		if p.number == id {
			return p
		}
	}
	p := &project{
		id:                id,
		number:            strconv.FormatUint(1e11+numericID(id), 10),
		clusters:          map[string]*cluster{},
		networks:          map[string]*compute.Network{},
		subnetworks:       map[string]*compute.Subnetwork{},
		routers:           map[string]*compute.Router{},
		computeOperations: map[string]*computeOperation{},
	}
	p.addNetwork(&compute.Network{Name: defaultName, AutoCreateSubnetworks: true})
	s.projects[id] = p
	return p
}

// defaultName names a project's first network, and Compute Engine's service account.
const defaultName = "default"

// ClusterPath is the resource name of a cluster. A pool's is that plus "/nodePools/<name>".
func ClusterPath(project, location, name string) string {
	return fmt.Sprintf("projects/%s/locations/%s/clusters/%s", project, location, name)
}

var (
	regionPattern   = regexp.MustCompile(`^[a-z]+-[a-z]+\d+$`)
	resourcePattern = regexp.MustCompile(`^projects/([^/]+)/(?:locations|zones)/([^/]+)` +
		`(?:/clusters/([^/]+)(?:/nodePools/([^/]+))?|/operations/([^/]+))?$`)
)

// resourceName is a parsed name of the GKE API. The parts that it does not reach are empty.
type resourceName struct {
	project, location, cluster, pool, operation string
}

// anyLocation stands for every location in a list call.
const anyLocation = "-"

func parseName(name string) (resourceName, error) {
	m := resourcePattern.FindStringSubmatch(name)
	if m == nil {
		return resourceName{}, invalid("Invalid resource name %q.", name)
	}
	n := resourceName{project: m[1], location: m[2], cluster: m[3], pool: m[4], operation: m[5]}
	if n.location != anyLocation && !isRegion(n.location) && !isZone(n.location) {
		return resourceName{}, invalid("Location %q does not exist.", n.location)
	}
	return n, nil
}

func (n resourceName) covers(location string) bool {
	return n.location == anyLocation || n.location == location
}

func isRegion(location string) bool { return regionPattern.MatchString(location) }

func isZone(location string) bool {
	region := regionOf(location)
	return isRegion(region) && slices.Contains(zonesOf(region), location)
}

func regionOf(location string) string {
	if i := strings.LastIndex(location, "-"); i > 0 && !isRegion(location) {
		return location[:i]
	}
	return location
}

// zonesOf lists a region's zones. Like GKE, it does not sort them.
func zonesOf(region string) []string {
	suffixes := []string{"b", "a", "c"}
	switch region {
	case "us-central1":
		suffixes = append(suffixes, "f")
	case "us-east1", "europe-west1":
		suffixes = []string{"b", "d", "c"}
	}
	zones := make([]string, len(suffixes))
	for i, suffix := range suffixes {
		zones[i] = region + "-" + suffix
	}
	return zones
}

// scopeOf is how GKE's links spell a location.
func scopeOf(location string) string {
	if isZone(location) {
		return "zones/" + location
	}
	return "locations/" + location
}

func invalid(format string, args ...any) error {
	return status.Errorf(codes.InvalidArgument, format, args...)
}

func randomHex(digits int) string {
	random := make([]byte, digits/2+1)
	_, _ = rand.Read(random)
	return hex.EncodeToString(random)[:digits]
}

func numericID(name string) uint64 { return uint64(crc32.ChecksumIEEE([]byte(name))) }

func timestamp() string { return time.Now().UTC().Format(time.RFC3339Nano) }

// inOrder lists a map's values by key.
func inOrder[T any](byKey map[string]T) []T {
	values := make([]T, 0, len(byKey))
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		values = append(values, byKey[key])
	}
	return values
}
