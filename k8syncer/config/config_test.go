package config_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quintet-operators/quintet/k8syncer/config"
)

const clean = `syncConfigs:
- id: maps
  resource: {version: v1, kind: ConfigMap, namespace: shop}
  storageRefs: [{name: repo}]
- id: roles
  resource: {version: v1, kind: Role, namespace: shop, group: rbac.authorization.k8s.io}
  storageRefs: [{name: repo}]
storageDefinitions:
- name: repo
  type: git
  gitConfig:
    url: https://git.example.test/mirror.git
    auth: {type: username_password, password: "0123"}
`

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want, err := config.Parse([]byte(clean))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":              "\ufeff" + clean,
		"comments":         "# mirror\n" + strings.ReplaceAll(clean, "\n", " # note\n"),
		"document markers": "---\n" + clean + "---\n",
		"unquoted digits":  strings.ReplaceAll(clean, `"0123"`, "0123"),
		"type in capitals": strings.ReplaceAll(clean, "username_password", "Username_Password"),
		"anchors and merges": "shared: &shop {version: v1, kind: ConfigMap, namespace: shop}\n" + strings.NewReplacer(
			"{version: v1, kind: ConfigMap, namespace: shop}", "*shop",
			"version: v1, kind: Role, namespace: shop", "<<: *shop, kind: Role",
		).Replace(clean),
	} {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(config.Parse([]byte(text))).To(Equal(want)) })
	}
}

func TestAllProblemsAreReportedTogetherWithPathsAndNoSecrets(t *testing.T) {
	g := NewWithT(t)
	_, err := config.Parse([]byte(`syncConfigs:
- id: 1st
  resource: {kind: ConfigMap, namespaec: shop, labelSelector: "a in"}
  storageRefs: [{name: repo, subPath: ../x}, {name: nowhere}, {name: repo, subPath: a/.GIT}]
  finalize: sometimes
  dropFields: [metadata]
  state: {type: status, verbosity: phase}
- null
storageDefinitions:
- name: repo
  type: git
  checkInterval: 30
  secrets: {ageRecipients: [AGE-SECRET-KEY-HUNTER2]}
  gitConfig:
    url: ftp://hunter2@example.test/x
    auth: {type: ssh, username: me, privateKey: hunter2, privateKeyFile: key, password: [hunter2]}
    secondaryAuth: {type: username_password, privateKey: hunter2, password:hunter2}
    commit: {messageTemplate: "{{.Nope}}"}
`))
	g.Expect(err).To(HaveOccurred())
	for _, want := range []string{
		"[0].id: Invalid", "[0].resource.version: Required", "[0].resource.namespaec: unknown key", "[0].resource.labelSelector: Invalid",
		"storageRefs[0].subPath: Invalid", "storageRefs[1].name: Invalid", "storageRefs[2].subPath: Invalid", "finalize: must be true or false (line 5)",
		"dropFields[0]: Invalid", "statusConfig.generationPath: Required", "statusConfig.phasePath: Required", "syncConfigs[1].id: Required",
		"checkInterval: must be a duration", "ageRecipients[0]: Forbidden", "gitConfig.url: Forbidden", "auth.username: Forbidden",
		"auth.privateKey: Forbidden", "auth.password: must be a string", "secondaryAuth.privateKey: Forbidden", "messageTemplate: Invalid",
	} {
		g.Expect(err.Error()).To(ContainSubstring(want))
	}
	g.Expect(strings.ToLower(err.Error())).NotTo(ContainSubstring("hunter2"))
}

func TestFilesThatCannotBeMeantAreRefusedWithTheCause(t *testing.T) {
	aliases := "[" + strings.Repeat("*r,", 1000) + "]"
	for text, want := range map[string]string{
		"":                          "syncConfigs: Required",
		"a:\n\tb: c":                "line 2 is indented with a tab",
		"a:\u00a0b\nc: d":           "line 1 has a no-break space",
		"- a":                       "top level: must be a mapping",
		clean + "---\n" + clean:     "a second YAML document",
		clean + "syncConfigs: []\n": "already defined",
		clean + "syncConfig: []\n":  "syncConfig: unknown key",
		"password: *hunter2":        "quote values that start with *",
		strings.Repeat("#", 2<<20):  "larger than 1 MiB",
		"a: &r {name: x}\nb: &s {storageRefs: " + aliases + "}\nsyncConfigs: " + strings.ReplaceAll(aliases, "r", "s"): "expands to more than",
	} {
		_, err := config.Parse([]byte(text))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestTwoSyncsMayNotWriteTheSameFilesInEitherOrder(t *testing.T) {
	const maps, all = "version: v1, kind: ConfigMap", `group: "*", kind: "*"`
	for _, c := range []struct {
		a, b     string
		overlaps bool
	}{
		{maps, maps + ", namespace: shop", true},
		{maps + ", namespace: a", maps + ", namespace: b", false},
		{maps + ", namespaces: [team-*]", maps + ", namespace: team-a", true},
		{maps + ", namespaces: [team-*]", maps + ", namespaces: [te*]", true},
		{maps + ", namespaces: [team-*]", maps + ", namespaces: [app-*]", false},
		{maps + ", excludeNamespaces: [shop]", maps + ", namespace: shop", false},
		{maps, "version: v1, kind: Secret", false},
		{maps, all, true},
		{maps, all + ", exclude: [{kind: ConfigMap}]", false},
		{"version: v1, kind: Pod", all, false},
		{`group: apps, kind: "*"`, all, true},
		{`group: apps, kind: "*"`, all + `, exclude: [{group: apps, kind: "*"}]`, false},
	} {
		for _, pair := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			_, err := config.Parse([]byte(`
syncConfigs:
- {id: a, resource: {` + pair[0] + `}, storageRefs: [{name: s, subPath: x}]}
- {id: b, resource: {` + pair[1] + `}, storageRefs: [{name: s, subPath: /x/}]}
storageDefinitions: [{name: s, type: mock}]`))
			if c.overlaps {
				NewWithT(t).Expect(err).To(MatchError(ContainSubstring("may write the same files")), "%q", pair)
			} else {
				NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%q", pair)
			}
		}
	}
}

func TestAWildcardLeavesOutDerivedKindsThatCanStillBeNamed(t *testing.T) {
	g := NewWithT(t)
	all := config.Resource{Group: "*", Kind: "*"}
	g.Expect(all.SelectsKind(schema.GroupKind{Group: "example.test", Kind: "Event"})).To(BeTrue())
	g.Expect(all.SelectsKind(schema.GroupKind{Kind: "Event"})).To(BeFalse())
	g.Expect((&config.Resource{Kind: "Event"}).SelectsKind(schema.GroupKind{Kind: "Event"})).To(BeTrue())
}
