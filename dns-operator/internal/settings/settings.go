// Package settings reads what a flag sets for all Clusters and an annotation overrides for one.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/quintet-operators/quintet/dns-operator/internal/record"
)

// Prefix turns the name of a flag into that of its annotation.
const Prefix = "dns.quintet.dev/"

// ExtraNamesAnnotation has no flag, since no two Clusters may share a name.
const ExtraNamesAnnotation = Prefix + "extra-names"

// Settings say how one Cluster is published.
type Settings struct {
	Enabled bool
	// OptedOut is true if the Cluster's own annotation turned Enabled off.
	OptedOut         bool
	TTL              time.Duration
	Addresses        record.Filter
	ExtraNames       []string
	Labels           map[string]string
	ProviderSpecific map[string]string
	Hook             bool
	Probe            bool
}

// Defaults returns the settings of an operator without flags.
func Defaults() Settings {
	return Settings{
		Enabled:   true,
		TTL:       30 * time.Second,
		Addresses: record.Filter{Types: []clusterv1.MachineAddressType{clusterv1.MachineExternalIP}},
		Hook:      true,
	}
}

// The types of option, as --help shows them.
const (
	boolType     = "bool"
	durationType = "duration"
	listType     = "list"
)

type option struct {
	name, valueType, shownDefault, usage string
	// set takes what is valid of text, and returns what is wrong with the rest.
	set func(s *Settings, text string) error
}

var options = []option{
	{"enabled", boolType, "true", "Publish Clusters that do not say otherwise.",
		func(s *Settings, text string) error { return setBool(&s.Enabled, text) }},
	{"ttl", durationType, "30s", "TTL of the records, in seconds or as a duration.",
		func(s *Settings, text string) error { return setTTL(&s.TTL, text) }},
	{"address-types", listType, "ExternalIP", "ExternalIP and InternalIP, in order of preference.",
		func(s *Settings, text string) error { return setAddressTypes(&s.Addresses, text) }},
	{"cidrs", listType, "", "Publish only addresses in these networks.",
		func(s *Settings, text string) error { return setNetworks(&s.Addresses, &s.Addresses.Include, text) }},
	{"exclude-cidrs", listType, "", "Publish no address in these networks.",
		func(s *Settings, text string) error { return setNetworks(&s.Addresses, &s.Addresses.Exclude, text) }},
	{"labels", listType, "", "Labels of the DNSEndpoint, as key=value.",
		func(s *Settings, text string) error { return addPairs(&s.Labels, text, validateLabel) }},
	{"provider-specific", listType, "", "external-dns provider settings of each record, as name=value.",
		func(s *Settings, text string) error { return addPairs(&s.ProviderSpecific, text, nil) }},
	{"pre-drain-hook", boolType, "true", "Hold a Machine's deletion until clients have forgotten its address.",
		func(s *Settings, text string) error { return setBool(&s.Hook, text) }},
	{"probe", boolType, "false", "Probe each API server directly.",
		func(s *Settings, text string) error { return setBool(&s.Probe, text) }},
}

// For returns s as overridden by a Cluster's annotations, and what is wrong with them.
// A bad value costs only itself: the settings are usable whatever the error.
func (s Settings) For(annotations map[string]string) (Settings, error) {
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if err := s.override(key, annotations[key]); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", key, err))
		}
	}
	enabled := true
	s.OptedOut = setBool(&enabled, annotations[Prefix+"enabled"]) == nil && !enabled
	return s, errors.Join(errs...)
}

func (s *Settings) override(key, text string) error {
	name, ours := strings.CutPrefix(key, Prefix)
	if !ours {
		return nil
	}
	if key == ExtraNamesAnnotation {
		var err error
		s.ExtraNames, err = parseList(text, record.ParseName)
		return err
	}
	i := slices.IndexFunc(options, func(o option) bool { return o.name == name })
	if i < 0 {
		return errors.New("no such annotation")
	}
	return options[i].set(s, text)
}

// AddFlags adds a flag for each annotation.
func (s *Settings) AddFlags(flags *pflag.FlagSet) {
	for _, o := range options {
		flag := flags.VarPF(&optionFlag{option: o, settings: s}, o.name, "", o.usage)
		if o.valueType == boolType {
			flag.NoOptDefVal = "true"
		}
	}
}

type optionFlag struct {
	option
	settings *Settings
	given    string
}

func (f *optionFlag) Type() string { return f.valueType }

func (f *optionFlag) String() string { return cmp.Or(f.given, f.shownDefault) }

func (f *optionFlag) Set(text string) error {
	if f.valueType == listType && f.given != "" {
		text = f.given + "," + text
	}
	f.given = text
	return f.set(f.settings, text)
}
