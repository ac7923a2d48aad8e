package record_test

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/quintet-operators/quintet/dns-operator/internal/record"
)

const (
	external = clusterv1.MachineExternalIP
	internal = clusterv1.MachineInternalIP
)

var externalOnly = record.Filter{Types: []clusterv1.MachineAddressType{external}}

func TestNamesAreCanonicalOrRefused(t *testing.T) {
	g := NewWithT(t)
	g.Expect(record.ParseName(" API.Example.com.\r\n")).To(Equal("api.example.com"))
	g.Expect(record.ParseName("1.xn--bcher-kva.example")).To(Equal("1.xn--bcher-kva.example"))
	for _, text := range []string{
		"", ".", "localhost", "192.0.2.1", "192.0.2.256", "2001:db8::1", "a..example.com", "*.example.com", "a_b.example.com",
		"-a.example.com", "https://example.com", "example.com:6443", "bücher.example", "a b.example.com",
		strings.Repeat("a", 64) + ".example.com", strings.Repeat("abcdefg.", 32) + "com",
	} {
		g.Expect(record.ParseName(text)).Error().To(HaveOccurred(), text)
	}
}

func TestZonesEndAtLabels(t *testing.T) {
	g := NewWithT(t)
	zones := []string{"example.com"}
	g.Expect(record.InZones("example.com", zones)).To(BeTrue())
	g.Expect(record.InZones("a.b.example.com", zones)).To(BeTrue())
	g.Expect(record.InZones("notexample.com", zones)).To(BeFalse())
	g.Expect(record.InZones("anything.test", nil)).To(BeTrue())
}

func addresses(addressType clusterv1.MachineAddressType, values ...string) (list clusterv1.MachineAddresses) {
	for _, value := range values {
		list = append(list, clusterv1.MachineAddress{Type: addressType, Address: value})
	}
	return list
}

func TestPick(t *testing.T) {
	networks := func(text string) []netip.Prefix { return []netip.Prefix{netip.MustParsePrefix(text)} }
	both := record.Filter{Types: []clusterv1.MachineAddressType{external, internal}}
	for name, test := range map[string]struct {
		filter    record.Filter
		addresses clusterv1.MachineAddresses
		want      string
		malformed []string
	}{
		"first of each family": {externalOnly, addresses(external, "2001:db8::2", "192.0.2.9", "192.0.2.1", "2001:db8::1"), "[192.0.2.9 2001:db8::2]", nil},
		"one spelling":         {externalOnly, addresses(external, "2001:0DB8:0:0:0:0:0:1", " ::ffff:192.0.2.1"), "[192.0.2.1 2001:db8::1]", nil},
		"nothing host-local": {externalOnly, addresses(external,
			"127.0.0.1", "::1", "fe80::1", "169.254.0.1", "0.0.0.0", "::", "224.0.0.1", "255.255.255.255", "2001:db8::1%eth0"), "[]", nil},
		"bad values are passed over": {externalOnly, addresses(external, "192.0.2.1.", "192.0.2.0/24", "192.0.2.1"), "[192.0.2.1]", []string{"192.0.2.1.", "192.0.2.0/24"}},
		"other types are ignored":    {externalOnly, addresses(internal, "10.0.0.1"), "[]", nil},
		"next type if none":          {both, append(addresses(internal, "10.0.0.1"), addresses(external, "fe80::1")...), "[10.0.0.1]", nil},
		"types are not mixed":        {both, append(addresses(internal, "10.0.0.1"), addresses(external, "2001:db8::1")...), "[2001:db8::1]", nil},
		"included networks":          {record.Filter{Types: externalOnly.Types, Include: networks("10.0.0.0/8")}, addresses(external, "172.17.0.1", "10.0.0.1"), "[10.0.0.1]", nil},
		"excluded networks":          {record.Filter{Types: externalOnly.Types, Exclude: networks("172.17.0.0/16")}, addresses(external, "172.17.0.1", "10.0.0.1"), "[10.0.0.1]", nil},
	} {
		t.Run(name, func(t *testing.T) {
			picked, malformed := test.filter.Pick(test.addresses)
			NewWithT(t).Expect(fmt.Sprint(picked)).To(Equal(test.want))
			NewWithT(t).Expect(malformed).To(Equal(test.malformed))
		})
	}
}

// traits are the words that describe a Machine in these tests.
var traits = map[string]func(*clusterv1.Machine){
	"new":       func(*clusterv1.Machine) {},
	"joined":    func(m *clusterv1.Machine) { m.Status.NodeRef.Name = m.Name },
	"serving":   condition(record.APIServerPodHealthy, metav1.ConditionTrue, ""),
	"down":      condition(record.APIServerPodHealthy, metav1.ConditionFalse, ""),
	"unknown":   condition(record.APIServerPodHealthy, metav1.ConditionUnknown, ""),
	"nodeReady": condition(clusterv1.MachineNodeReadyCondition, metav1.ConditionTrue, ""),
	"noCNI":     condition(clusterv1.MachineNodeReadyCondition, metav1.ConditionFalse, ""),
	"nodeGone":  condition(clusterv1.MachineNodeReadyCondition, metav1.ConditionFalse, clusterv1.MachineNodeDeletedReason),
	"checkFail": condition(clusterv1.MachineHealthCheckSucceededCondition, metav1.ConditionFalse, ""),
	"vmStopped": condition(clusterv1.MachineInfrastructureReadyCondition, metav1.ConditionFalse, ""),
	"deleting":  func(m *clusterv1.Machine) { m.DeletionTimestamp = new(metav1.Now()) },
	"blank":     func(m *clusterv1.Machine) { m.Status.Addresses = nil },
	"private":   func(m *clusterv1.Machine) { m.Status.Addresses = addresses(internal, "10.0.0.1") },
	"hooked":    func(m *clusterv1.Machine) { m.Annotations = map[string]string{record.HookAnnotation: ""} },
	"recreated": func(m *clusterv1.Machine) { m.UID += "-2" },
}

var probeTraits = map[string]record.Health{"probeUp": record.Up, "probeDown": record.Down, "probePending": record.Unknown}

func condition(conditionType string, status metav1.ConditionStatus, reason string) func(*clusterv1.Machine) {
	return func(m *clusterv1.Machine) {
		m.Status.Conditions = append(m.Status.Conditions, metav1.Condition{Type: conditionType, Status: status, Reason: reason})
	}
}

// selectFrom runs Select on Machines that are described from the oldest on. "-" stands for one that does not exist.
func selectFrom(previous record.Members, description string) record.Members {
	var machines []*clusterv1.Machine
	probes := map[string]record.Health{}
	for i, words := range strings.Split(description, ",") {
		if strings.TrimSpace(words) == "-" {
			continue
		}
		name := fmt.Sprint(i)
		machine := clusterv1.Machine{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), CreationTimestamp: metav1.NewTime(time.Unix(int64(i), 0))}}
		machine.Status.Addresses = addresses(external, fmt.Sprintf("192.0.2.%d", i+1))
		for word := range strings.FieldsSeq(words) {
			if health, isProbe := probeTraits[word]; isProbe {
				probes[name] = health
			} else {
				traits[word](&machine)
			}
		}
		machine.Status.Conditions = record.ReportedHealth(machine.Status.Conditions).Conditions()
		machines = append([]*clusterv1.Machine{&machine}, machines...)
	}
	return record.Select(machines, previous, externalOnly, probes)
}

func TestSelect(t *testing.T) {
	// Each step is "Machines: their reasons".
	for name, steps := range map[string][]string{
		"the first Machine needs only an address, and later ones must serve": {
			"blank: NoAddress", "new: FirstMachine", "joined down: FirstMachine", "serving, new: Serving NotServing",
			"serving, joined down: Serving NotServing", "serving, serving: Serving Serving",
		},
		"of several new Machines the oldest is first":   {"blank, new, new: NoAddress FirstMachine NotServing", "new, new, new: NotServing FirstMachine NotServing"},
		"a first Machine that never joined is replaced": {"new: FirstMachine", "deleting: LastResort", "deleting, new: Deleting FirstMachine"},
		"serving needs no CNI":                          {"serving noCNI, serving noCNI: Serving Serving"},
		"other providers are judged by the Node":        {"noCNI: FirstMachine", "nodeReady, joined noCNI: Serving NotServing", "nodeReady, nodeReady: Serving Serving"},
		"every kind of failure takes a Machine out": {
			"serving, serving, serving, serving, serving: Serving Serving Serving Serving Serving",
			"serving, down, serving checkFail, serving vmStopped, unknown nodeGone: Serving Failed Failed Failed Failed",
		},
		"unknown health neither removes nor admits": {
			"serving, serving, new: Serving Serving NotServing", "serving, down, new: Serving Failed NotServing",
			"serving, joined unknown, joined unknown: Serving Failed NotServing",
		},
		"failed Machines get another chance while none is known to serve": {
			"serving, serving, serving: Serving Serving Serving", "serving, down, down: Serving Failed Failed",
			"unknown, unknown, down: HealthUnknown LastResort Failed", "vmStopped, unknown, unknown: Failed LastResort LastResort",
			"vmStopped, serving, unknown: Failed Serving Failed",
		},
		"a Machine that has joined is preferred to one that is known dead": {"serving, new: Serving NotServing", "vmStopped, joined unknown: Failed HealthUnknown"},
		"blank addresses remove nothing":                                   {"serving, serving: Serving Serving", "serving blank, serving: Serving Serving"},
		"the last set outlives its Machines": {
			"serving, serving: Serving Serving", "down, private: LastResort LastResort", "-, -: LastResort LastResort", "-, -, new: - - FirstMachine",
		},
		"the only Machine stays until its successor serves": {
			"serving: Serving", "joined deleting, joined down: LastResort NotServing", "joined deleting, joined unknown: LastResort NotServing",
			"joined deleting, serving: Deleting Serving",
		},
		"a running cluster that cannot be reached gets all of its Machines": {"joined unknown, joined down, joined unknown: HealthUnknown NotServing HealthUnknown"},
		"hooks bring the record back after a move": {
			"hooked blank, hooked, new: NoAddress LastResort NotServing", "hooked, hooked, new: LastResort LastResort NotServing",
			"hooked serving, hooked unknown, new: Serving Failed NotServing",
		},
		"a new Machine inherits nothing from its namesake": {"serving, serving: Serving Serving", "serving, recreated: Serving NotServing"},
		"a restored Machine keeps its standing": {
			"serving, serving, serving: Serving Serving Serving", "serving, serving, down: Serving Serving Failed",
			"serving, recreated hooked blank, recreated hooked: Serving HealthUnknown Failed",
		},
		"only a probe undoes a failed probe": {
			"serving probeUp, serving probeUp: Serving Serving", "serving probeUp, serving probeDown: Serving ProbeFailed",
			"serving probePending, serving probePending: Serving ProbeFailed", "serving probeUp, unknown probeUp: Serving Serving",
		},
		"turning probes off undoes them": {"serving, serving: Serving Serving", "serving probeUp, serving probeDown: Serving ProbeFailed", "serving, serving: Serving Serving"},
		"probes that all fail are not trusted": {
			"serving probeUp, serving probeUp: Serving Serving", "serving probeUp, serving probeDown: Serving ProbeFailed",
			"serving probeDown, serving probeDown: Serving Serving",
		},
		"a probe admits no newcomer and overrules no failure": {
			"serving probeUp, unknown probeUp, down probeUp, serving probeDown: Serving NotServing NotServing NotServing",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var members record.Members
			for _, step := range steps {
				machines, reasons, _ := strings.Cut(step, ":")
				members = selectFrom(members, machines)
				for i, reason := range strings.Fields(reasons) {
					NewWithT(t).Expect(members[fmt.Sprint(i)].Reason).To(BeEquivalentTo(strings.Trim(reason, "-")), "Machine %d in %q", i, step)
				}
			}
		})
	}
}

func TestAnyHistoryLeavesAUsableAndSettledRecord(t *testing.T) {
	words := slices.Concat(slices.Sorted(maps.Keys(traits)), slices.Sorted(maps.Keys(probeTraits)))
	machine := rapid.OneOf(rapid.Just("-"), rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 0, 4), func(w []string) string { return strings.Join(w, " ") }))
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		var members record.Members
		for _, machines := range rapid.SliceOfN(rapid.SliceOfN(machine, 1, 4), 1, 10).Draw(t, "history") {
			description, hadAddress := strings.Join(machines, ","), len(members.Addresses()) > 0
			members = selectFrom(members, description)
			if hadAddress {
				g.Expect(members.Addresses()).NotTo(BeEmpty())
			}
			for i, words := range machines {
				if reason := members[fmt.Sprint(i)].Reason; strings.Contains(words, "deleting") {
					g.Expect(reason).To(BeElementOf(record.Deleting, record.LastResort))
				}
			}

			stored := record.State{Machines: members}.String()
			g.Expect(record.ReadState(map[string]string{record.StateAnnotation: stored}).Machines).To(Equal(members))

			// A probe that a fallback has overruled can take one more pass to show.
			members = selectFrom(selectFrom(members, description), description)
			g.Expect(selectFrom(members, description)).To(Equal(members))
		}
	})
}

func TestDamagedStateYieldsNoAddress(t *testing.T) {
	for _, text := range []string{
		"", "{", `{"machines":{"a":{"reason":"Serving","addresses":["x"]}}}`,
		`{"machines":{"a":{"reason":"Serving","addresses":["127.0.0.1"]},"b":{"reason":"Serving","addresses":[""]},"c":{"reason":"Serving"}}}`,
	} {
		NewWithT(t).Expect(record.ReadState(map[string]string{record.StateAnnotation: text}).Machines).To(BeEmpty(), text)
	}
}
