// Package record decides what a Cluster's DNS record holds. It does no I/O.
package record

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// ParseZone returns a domain in lower case and without a final dot, since some DNS providers pick
// the zone by a plain comparison.
func ParseZone(text string) (string, error) {
	zone := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), ".")
	labels := strings.Split(zone, ".")
	malformed := func(label string) bool { return len(validation.IsDNS1123Label(label)) > 0 }
	numeric := strings.Trim(labels[len(labels)-1], "0123456789") == ""
	if len(zone) > validation.DNS1123SubdomainMaxLength || numeric || slices.ContainsFunc(labels, malformed) {
		return "", fmt.Errorf("%.80q is not a DNS name", text)
	}
	return zone, nil
}

// ParseName is ParseZone for a name that can hold a record.
func ParseName(text string) (string, error) {
	name, err := ParseZone(text)
	if err == nil && !strings.Contains(name, ".") {
		return "", fmt.Errorf("%q has no domain", text)
	}
	return name, err
}

// InZones reports whether name lies in one of zones. No zones means every zone.
func InZones(name string, zones []string) bool {
	return len(zones) == 0 || slices.ContainsFunc(zones, func(zone string) bool {
		return name == zone || strings.HasSuffix(name, "."+zone)
	})
}
