package plan

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/crypto/blake2b"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

// OwnerLabel is the resource label that holds the mark on GKE clusters and node pools.
const OwnerLabel = "quintet-owner"

const maxNameLength = 40

var validName = regexp.MustCompile(`^[a-z]([-a-z0-9]*[a-z0-9])?$`)

// ClusterName returns the name of a control plane's GKE cluster.
func ClusterName(controlPlane *infrav1.GCPManagedControlPlane) string {
	if controlPlane.Spec.ClusterName != "" {
		return controlPlane.Spec.ClusterName
	}
	name := controlPlane.Namespace + "-" + strings.ReplaceAll(controlPlane.Name, ".", "-")
	if len(name) < maxNameLength && validName.MatchString(name) {
		return name
	}
	return hashedName(name)
}

// ClusterPath returns the resource name of a control plane's GKE cluster.
func ClusterPath(controlPlane *infrav1.GCPManagedControlPlane) string {
	return LocationPath(controlPlane) + "/clusters/" + ClusterName(controlPlane)
}

// LocationPath returns the resource name of a control plane's location.
func LocationPath(controlPlane *infrav1.GCPManagedControlPlane) string {
	return "projects/" + controlPlane.Spec.Project + "/locations/" + controlPlane.Spec.Location
}

// PoolName returns the name of a pool's GKE node pool.
func PoolName(pool *infrav1.GCPManagedMachinePool) string {
	switch {
	case pool.Spec.NodePoolName != "":
		return pool.Spec.NodePoolName
	case len(pool.Name) <= maxNameLength && validName.MatchString(pool.Name):
		return pool.Name
	default:
		return hashedName(pool.Name)
	}
}

// hashedName is the name that cluster-api-provider-gcp gives a cluster whose own is too long.
func hashedName(name string) string {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyz"
	hash, _ := blake2b.New(27, nil) // It fails only for a size or a key that is out of range.
	hash.Write([]byte(name))
	digest := hash.Sum(nil)
	for i, b := range digest {
		digest[i] = alphabet[int(b)%len(alphabet)]
	}
	return "capg-" + string(digest)
}

// Mark returns what identifies an object's cloud resources. The namespace and name are part of
// it, so copying another object's owner ID gains nothing. Cloud resources store it: never change it.
func Mark(namespace, name, ownerID string) string {
	digest := sha256.Sum256([]byte(namespace + "/" + name + "/" + ownerID))
	return fmt.Sprintf("%x", digest[:16])
}

// CAPGMark is how cluster-api-provider-gcp marks the resources of the named cluster.
func CAPGMark(cluster string) string { return "capg-cluster-" + cluster }

// region returns the region of a location, which may be a zone.
func region(location string) string {
	if parts := strings.Split(location, "-"); len(parts) == 3 {
		return parts[0] + "-" + parts[1]
	}
	return location
}
