//go:build e2e

package charts_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// What each shard does with its share is tested beside each operator's controllers.
func TestAShardIsASecondReleaseThatComesAndGoesAlone(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		before := r.belongings()
		values, err := r.Helm(r.ctx, "get", "values", r.Operator, "--namespace", r.Operator, "--output=yaml")
		r.Expect(err).NotTo(HaveOccurred())
		path := filepath.Join(t.TempDir(), "values.yaml")
		r.Expect(os.WriteFile(path, []byte(values), 0o600)).To(Succeed())
		shard := r.Operator + "-b"
		args := []string{"install", shard, r.Checkout("deploy", "charts", r.Operator), "--values", path, "--set", "watchLabelSelector=shard=b"}
		if len(r.crds()) > 0 {
			args = append(args, "--set", "crds.enabled=false")
		}
		helm := func(args ...string) {
			_, err := r.Helm(r.ctx, append(args, "--namespace", r.Operator, "--wait")...)
			r.Expect(err).NotTo(HaveOccurred())
		}

		helm(args...)
		r.Eventually(func() []string {
			return strings.Fields(r.kubectl("get", "leases", "--output=jsonpath={.items[*].spec.holderIdentity}"))
		}).Should(ContainElements(HavePrefix(shard+"-"), Equal(r.holder())))
		r.expectToAct()

		helm("uninstall", shard)
		r.Eventually(r.replicas).Should(HaveLen(1))
		r.expectToAct()
		r.Expect(r.belongings()).To(ContainElements(before))
	})
}
