// Package externaldns declares external-dns's DNSEndpoint. The upstream package would link every DNS
// provider's dependencies into the module graph; the tests hold this copy against the upstream CRD.
package externaldns

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of DNSEndpoint.
var GroupVersion = schema.GroupVersion{Group: "externaldns.k8s.io", Version: "v1alpha1"}

// AddToScheme registers DNSEndpoint.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &DNSEndpoint{}, &DNSEndpointList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// DNSEndpoint asks external-dns for a set of records.
type DNSEndpoint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   Spec   `json:"spec"`
	Status Status `json:"status,omitzero"`
}

// Spec holds the records.
type Spec struct {
	Endpoints []Endpoint `json:"endpoints,omitempty"`
}

// Status is written by external-dns.
type Status struct {
	// ObservedGeneration is the generation that external-dns has read. It is set before the provider
	// is called, so it does not show that anything was published.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
}

// Endpoint is the records of one name and type.
type Endpoint struct {
	DNSName          string            `json:"dnsName,omitempty"`
	RecordType       string            `json:"recordType,omitempty"`
	RecordTTL        int64             `json:"recordTTL,omitempty"`
	Targets          []string          `json:"targets,omitempty"`
	SetIdentifier    string            `json:"setIdentifier,omitempty"`
	Labels           map[string]string `json:"labels,omitempty"`
	ProviderSpecific []Property        `json:"providerSpecific,omitempty"`
}

// The record types that decide where a name leads.
const (
	RecordTypeA     = "A"
	RecordTypeAAAA  = "AAAA"
	RecordTypeCNAME = "CNAME"
)

// Property is a setting for one DNS provider.
type Property struct {
	Name  string `json:"name,omitempty"`
	Value string `json:"value,omitempty"`
}

// DNSEndpointList is a list of DNSEndpoints.
type DNSEndpointList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []DNSEndpoint `json:"items"`
}

// DeepCopy returns a copy that shares no memory with e.
func (e *DNSEndpoint) DeepCopy() *DNSEndpoint {
	clone := *e
	e.DeepCopyInto(&clone.ObjectMeta)
	clone.Spec.Endpoints = slices.Clone(e.Spec.Endpoints)
	for i := range clone.Spec.Endpoints {
		endpoint := &clone.Spec.Endpoints[i]
		endpoint.Targets = slices.Clone(endpoint.Targets)
		endpoint.Labels = maps.Clone(endpoint.Labels)
		endpoint.ProviderSpecific = slices.Clone(endpoint.ProviderSpecific)
	}
	return &clone
}

// DeepCopyObject implements runtime.Object.
func (e *DNSEndpoint) DeepCopyObject() runtime.Object { return e.DeepCopy() }

// DeepCopyObject implements runtime.Object.
func (l *DNSEndpointList) DeepCopyObject() runtime.Object {
	clone := &DNSEndpointList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy(), Items: slices.Clone(l.Items)}
	for i := range l.Items {
		clone.Items[i] = *l.Items[i].DeepCopy()
	}
	return clone
}
