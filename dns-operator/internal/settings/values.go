package settings

import (
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/quintet-operators/quintet/dns-operator/internal/record"
	"github.com/quintet-operators/quintet/shared/apply"
)

const (
	maxTTL = 24 * time.Hour
	// A DNSEndpoint holds 1000 entries, and each name can take two.
	maxItems = 100
)

func setBool(value *bool, text string) error {
	parsed, err := strconv.ParseBool(strings.TrimSpace(text))
	if err != nil {
		return fmt.Errorf("%.80q is neither true nor false", text)
	}
	*value = parsed
	return nil
}

func setTTL(ttl *time.Duration, text string) error {
	duration := strings.TrimSpace(text)
	if _, err := strconv.Atoi(duration); err == nil {
		duration += "s"
	}
	parsed, err := time.ParseDuration(duration)
	if err != nil || parsed < time.Second || parsed > maxTTL || parsed%time.Second != 0 {
		return fmt.Errorf("%.80q is not a whole number of seconds from 1 to %.0f", text, maxTTL.Seconds())
	}
	*ttl = parsed
	return nil
}

// Half a filter, or the default one, could pick addresses that nobody can reach. So a fault in any
// part leaves the whole filter unknown.

func setAddressTypes(filter *record.Filter, text string) error {
	types, err := parseList(text, func(item string) (clusterv1.MachineAddressType, error) {
		for _, known := range []clusterv1.MachineAddressType{clusterv1.MachineExternalIP, clusterv1.MachineInternalIP} {
			if strings.EqualFold(item, string(known)) {
				return known, nil
			}
		}
		return "", fmt.Errorf("%.80q is neither ExternalIP nor InternalIP", item)
	})
	if err == nil && len(types) == 0 {
		err = errors.New("needs ExternalIP, InternalIP or both")
	}
	if filter.Types = types; err != nil {
		filter.Types = nil
	}
	return err
}

func setNetworks(filter *record.Filter, networks *[]netip.Prefix, text string) (err error) {
	*networks, err = parseList(text, func(item string) (netip.Prefix, error) {
		network, err := netip.ParsePrefix(item)
		if err != nil {
			return network, fmt.Errorf("%.80q is not a network such as 10.0.0.0/8", item)
		}
		return network, nil
	})
	if err != nil {
		filter.Types = nil
	}
	return err
}

// addPairs merges, so that a Cluster's own labels do not drop the one that external-dns filters by.
func addPairs(pairs *map[string]string, text string, validate func(key, value string) error) error {
	merged := map[string]string{}
	maps.Copy(merged, *pairs)
	*pairs = merged
	_, err := parseList(text, func(item string) (string, error) {
		key, value, found := strings.Cut(item, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if !found || key == "" {
			return "", fmt.Errorf("%.80q is not key=value", item)
		}
		if validate != nil {
			if err := validate(key, value); err != nil {
				return "", err
			}
		}
		merged[key] = value
		return key, nil
	})
	return err
}

func validateLabel(key, value string) error {
	if key == apply.ManagedByLabel {
		return fmt.Errorf("%s is reserved", key)
	}
	if faults := append(validation.IsQualifiedName(key), validation.IsValidLabelValue(value)...); len(faults) > 0 {
		return fmt.Errorf("%.80q is not a valid label", key+"="+value)
	}
	return nil
}

// parseList returns the valid items of a list that is separated by commas or lines, as CSV is.
func parseList[T any](text string, parse func(string) (T, error)) ([]T, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.LazyQuotes = -1, true, true
	lines, err := reader.ReadAll()
	errs := []error{err}
	items := slices.DeleteFunc(slices.Concat(lines...), func(item string) bool { return strings.TrimSpace(item) == "" })
	if len(items) > maxItems {
		items, errs = items[:maxItems], append(errs, fmt.Errorf("only the first %d items count", maxItems))
	}
	var values []T
	for _, item := range items {
		value, err := parse(strings.TrimSpace(item))
		if errs = append(errs, err); err == nil {
			values = append(values, value)
		}
	}
	return values, errors.Join(errs...)
}
