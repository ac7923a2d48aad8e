package controllers

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/dns-operator/internal/settings"
)

// Options configure a ClusterReconciler. Start from DefaultOptions.
type Options struct {
	// Defaults are what a Cluster's annotations override.
	Defaults settings.Settings
	// Zones, unless empty, limits the names that are published.
	Zones []string
	// CopyLabels and CopyAnnotations list the keys that go from a Cluster to its DNSEndpoint.
	CopyLabels      []string
	CopyAnnotations []string

	HookTimeout      time.Duration
	PropagationDelay time.Duration
	// Nameserver is the host:port that confirms a withdrawal. If empty, the system's resolver does.
	Nameserver    string
	ProbeInterval time.Duration
}

// DefaultOptions returns the options of an operator without flags.
func DefaultOptions() Options {
	return Options{
		Defaults:         settings.Defaults(),
		HookTimeout:      10 * time.Minute,
		PropagationDelay: 10 * time.Second,
		ProbeInterval:    2 * time.Second,
	}
}

// AddFlags adds a flag for each option.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	o.Defaults.AddFlags(flags)
	flags.StringSliceVar(&o.Zones, "domain-filter", o.Zones, "Publish only names in these zones.")
	flags.StringSliceVar(&o.CopyLabels, "copy-labels", o.CopyLabels, "Cluster labels to copy to the DNSEndpoint. A final * matches any rest.")
	flags.StringSliceVar(&o.CopyAnnotations, "copy-annotations", o.CopyAnnotations, "Cluster annotations to copy to the DNSEndpoint. A final * matches any rest.")
	flags.DurationVar(&o.HookTimeout, "hook-timeout", o.HookTimeout, "The longest that a Machine's deletion is held.")
	flags.DurationVar(&o.PropagationDelay, "propagation-delay", o.PropagationDelay, "Time for a change to reach all of a zone's servers. The hook waits this long besides the TTL.")
	flags.StringVar(&o.Nameserver, "nameserver", o.Nameserver, "DNS server, as host:port, that confirms a withdrawal. Defaults to the system's resolver.")
	flags.DurationVar(&o.ProbeInterval, "probe-interval", o.ProbeInterval, "Time between probes of one API server, and their timeout.")
}

// Complete makes the options canonical, and says what is wrong with them.
func (o *Options) Complete() error {
	var errs []error
	for i, text := range o.Zones {
		var err error
		if o.Zones[i], err = record.ParseZone(text); err != nil {
			errs = append(errs, fmt.Errorf("--domain-filter: %w", err))
		}
	}
	if _, _, err := net.SplitHostPort(o.Nameserver); o.Nameserver != "" && err != nil {
		errs = append(errs, fmt.Errorf("--nameserver: %w", err))
	}
	if o.PropagationDelay < 0 {
		errs = append(errs, errors.New("--propagation-delay must not be negative"))
	}
	if wait := o.Defaults.TTL + o.PropagationDelay; o.HookTimeout <= 0 || o.Defaults.Hook && o.HookTimeout <= wait {
		errs = append(errs, fmt.Errorf("--hook-timeout must be longer than --ttl and --propagation-delay together (%s)", wait))
	}
	if o.ProbeInterval <= 0 {
		errs = append(errs, errors.New("--probe-interval must be positive"))
	}
	return errors.Join(errs...)
}

func (o *Options) resolver() *net.Resolver {
	if o.Nameserver == "" {
		return net.DefaultResolver
	}
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, o.Nameserver)
	}}
}

// allowed returns the entries whose keys are on an allow-list.
func allowed(entries map[string]string, allowList ...string) map[string]string {
	var kept map[string]string
	for key, value := range entries {
		if slices.ContainsFunc(allowList, func(pattern string) bool {
			prefix, open := strings.CutSuffix(pattern, "*")
			return key == pattern || open && strings.HasPrefix(key, prefix)
		}) {
			if kept == nil {
				kept = map[string]string{}
			}
			kept[key] = value
		}
	}
	return kept
}
