package settings_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/spf13/pflag"

	"github.com/quintet-operators/quintet/dns-operator/internal/settings"
)

func fromFlags(args ...string) (settings.Settings, *pflag.FlagSet, error) {
	s := settings.Defaults()
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	s.AddFlags(flags)
	err := flags.Parse(args)
	return s, flags, err
}

func annotations(pairs ...string) map[string]string {
	all := map[string]string{"example.com/unrelated": "x"}
	for i := 0; i < len(pairs); i += 2 {
		all[settings.Prefix+pairs[i]] = pairs[i+1]
	}
	return all
}

func TestHelpShowsTheRealDefaults(t *testing.T) {
	_, flags, _ := fromFlags()
	flags.VisitAll(func(flag *pflag.Flag) {
		s, _, err := fromFlags("--" + flag.Name + "=" + flag.DefValue)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		NewWithT(t).Expect(fmt.Sprint(s)).To(Equal(fmt.Sprint(settings.Defaults())), flag.Name)
	})
}

func TestAnnotationsOverrideFlags(t *testing.T) {
	g := NewWithT(t)
	defaults, _, err := fromFlags("--enabled=false", "--probe", "--ttl=1m", "--cidrs=10.0.0.0/8", "--cidrs=fd00::/8", "--labels=dns=public,tier=1")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(defaults.Addresses.Include).To(HaveLen(2))

	s, err := defaults.For(annotations(
		"enabled", "True", "ttl", " 10\n", "cidrs", "", "address-types", "internalip, ExternalIP", "labels", "tier=2",
		"extra-names", "A.example.com.\r\nb.example.com,\r\n", "provider-specific", `a=b=c, "d=e,f"`, "pre-drain-hook", "false"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s).To(And(HaveField("Enabled", true), HaveField("Probe", true), HaveField("Hook", false), HaveField("TTL", 10*time.Second)))
	g.Expect(fmt.Sprint(s.Addresses)).To(Equal("{[InternalIP ExternalIP] [] []}"))
	g.Expect(s.ExtraNames).To(Equal([]string{"a.example.com", "b.example.com"}))
	g.Expect(s.Labels).To(Equal(map[string]string{"dns": "public", "tier": "2"}))
	g.Expect(s.ProviderSpecific).To(Equal(map[string]string{"a": "b=c", "d": "e,f"}))
	g.Expect(defaults.Labels).To(HaveKeyWithValue("tier", "1"))
}

func TestOnlyTheClusterOptsOut(t *testing.T) {
	g := NewWithT(t)
	optIn, _, _ := fromFlags("--enabled=false")
	g.Expect(optIn.For(nil)).To(HaveField("OptedOut", false))
	g.Expect(optIn.For(annotations("enabled", "false"))).To(HaveField("OptedOut", true))
}

func TestBadValueIsNamedAndCostsOnlyItself(t *testing.T) {
	for _, bad := range [][2]string{
		{"enabled", "no"}, {"ttl", "0"}, {"ttl", "-5"}, {"ttl", "1.5s"}, {"ttl", "25h"}, {"ttl", "99999999999999999999"}, {"tll", "30"},
		{"labels", "a"}, {"labels", "a b=c"}, {"labels", "a=b c"}, {"labels", "app.kubernetes.io/managed-by=me"},
		{"provider-specific", "=x"}, {"extra-names", "a..b"},
	} {
		g := NewWithT(t)
		s, err := settings.Defaults().For(annotations(bad[:]...))
		g.Expect(err).To(MatchError(HavePrefix(settings.Prefix + bad[0] + ": ")))
		g.Expect(fmt.Sprint(s)).To(Equal(fmt.Sprint(settings.Defaults())), "%v", bad)
		_, _, err = fromFlags("--" + bad[0] + "=" + bad[1])
		g.Expect(err).To(MatchError(ContainSubstring("--" + bad[0])))
	}
	s, _ := settings.Defaults().For(annotations("extra-names", "a..b, good.example.com", "labels", "bad,dns=public"))
	NewWithT(t).Expect(s).To(And(HaveField("ExtraNames", ConsistOf("good.example.com")), HaveField("Labels", HaveKey("dns"))))
}

func TestBadAddressFilterIsUnknownRatherThanWider(t *testing.T) {
	for _, pairs := range [][]string{
		{"address-types", "InternalIP,Hostname"}, {"address-types", ""},
		{"address-types", "InternalIP", "cidrs", "10.0.0.0/8,10.0.0.1"}, {"address-types", "InternalIP", "exclude-cidrs", "docker0"},
	} {
		s, err := settings.Defaults().For(annotations(pairs...))
		NewWithT(t).Expect(err).To(HaveOccurred())
		NewWithT(t).Expect(s.Addresses.Types).To(BeEmpty())
	}
}

func TestListsAreLimited(t *testing.T) {
	s, err := settings.Defaults().For(annotations("extra-names", strings.Repeat("a.example.com,", 10000)))
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("first 100")))
	NewWithT(t).Expect(s.ExtraNames).To(HaveLen(100))
}
