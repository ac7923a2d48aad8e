package integration_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/shared/operatortest"
)

// The archive holds inputs, a configuration, and what gardener/k8syncer wrote for them.
func TestWritesWhatGardenerWroteAndContinuesItsMirror(t *testing.T) {
	archive := operatortest.ReferenceData(t, "k8syncer-golden.tar.gz")
	w := newWorld(t)
	w.Expect(exec.Command("tar", "-xzf", archive, "-C", w.dir).CombinedOutput()).To(BeEmpty())
	golden := w.tree(filepath.Join(w.dir, "k8syncer-golden"))
	w.useNewCluster()
	w.create(golden["input/00-setup.yaml"])
	w.create(golden["input/10-objects.yaml"])
	w.write("config.yaml", strings.Replace(golden["config.yaml"], "http://127.0.0.1:18080/golden.git", "$URL", 1))
	for _, dir := range []string{"disk", "custom", "repo"} {
		w.Expect(os.MkdirAll(filepath.Join(w.dir, "out", dir), 0o755)).To(Succeed())
	}
	export := func() map[string]string {
		w.Expect(w.run("export", "--config=config.yaml")).Error().NotTo(HaveOccurred())
		w.inRepo("--work-tree", filepath.Join(w.dir, "out", "repo"), "checkout", "master", "--", ".")
		return w.tree(filepath.Join(w.dir, "out"))
	}
	ours := export()

	// Take the differences that we mean to make out of our files. The rest must be the same, byte for byte.
	const roles = "disk/ns_shop/role.v1.rbac.authorization.k8s.io_"
	unescaped := strings.NewReplacer("%3A", ":", "%56", "V", "%5C", `\`, "%3F%2A%3C%3E%7C", "?*<>|", "%C3%B4", "ô")
	annotations := regexp.MustCompile(`(?m)^  annotations:\n(    .*\n)+`)
	w.Expect(ours).To(HaveKey(roles + "system%3Areader.yaml"))
	w.Expect(ours["disk/storageclass.v1.storage.k8s.io_fast.ssd.yaml"]).To(ContainSubstring("is-default-class"))
	theirs := map[string]string{}
	for name, text := range ours {
		switch {
		case filepath.Base(name) == ".k8syncer":
		case strings.Contains(name, "bbb%~"):
			w.Expect(identifiers.ReplaceAllString(text, "")).To(Equal(identifiers.ReplaceAllString(golden["repo-overlong-file.yaml"], "")))
		default:
			theirs[unescaped.Replace(name)] = strings.Replace(annotations.ReplaceAllString(text, ""), "<redacted>", "bm90LWEtcmVhbC1wYXNzd29yZA==", 1)
		}
	}
	uids := regexp.MustCompile(`(?m)^  uid: .*$`)
	want := w.tree(filepath.Join(w.dir, "k8syncer-golden", "output"))
	w.Expect(theirs).To(HaveLen(len(want)))
	for name, text := range want {
		w.Expect(uids.ReplaceAllString(theirs[name], "")).To(Equal(uids.ReplaceAllString(text, "")), name)
	}

	// So theirs is its mirror of this very cluster. Going on from it, and from a file it forgot, gives the same files again.
	w.Expect(os.RemoveAll(filepath.Join(w.dir, "out", "disk"))).To(Succeed())
	for name, text := range theirs {
		w.write("out/"+name, text)
	}
	w.write("out/disk/namespace.v1_gone.yaml", strings.ReplaceAll(want["disk/namespace.v1_shop.yaml"], "shop", "gone"))
	w.Expect(export()).To(Equal(ours))
}
