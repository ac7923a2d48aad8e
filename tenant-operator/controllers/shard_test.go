package controllers

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
)

func TestATenantMovesBetweenShardsUntouched(t *testing.T) {
	first := parallelRig(t)
	tenant := first.createTenant("", "")
	first.store(tenant)
	credentials := first.credentials(tenant)
	second := &rig{WithT: first.WithT, t: t, name: first.name + "-second", namespace: first.namespace}
	second.start()
	first.credentials(tenant)
	first.Expect(second.writes.All()).To(BeEmpty(), "neither the Tenant nor its Cluster is the second shard's")

	first.edit(tenant, func() { tenant.Labels = second.meta("").Labels })
	first.Eventually(first.tenants.Client.Get).WithArguments(t.Context(), client.ObjectKeyFromObject(tenant), &v1alpha1.Tenant{}).ShouldNot(Succeed())
	first.Expect(second.credentials(tenant)).To(Equal(credentials))
	first.Expect(second.writes.All()).To(ContainElement(ContainSubstring("networkpolicies")))
	first.Expect(first.hasKeys(tenant)).To(BeTrue())
	first.Expect(first.deployment(tenant, controlplane.APIServer).Generation).To(BeEquivalentTo(1))

	// Each shard reports its own share, so sums over them are right.
	report := func(cache client.Reader, shard, want string) error {
		metrics := Metrics{Cache: cache, Selector: labels.SelectorFromSet(labels.Set{"shard": shard})}
		return testutil.CollectAndCompare(metrics, strings.NewReader(fmt.Sprintf(want, first.name)), "quintet_tenant_tenants", "quintet_tenant_cluster_ready")
	}
	first.Eventually(report).WithArguments(first.tenants.Client, first.name, `# HELP quintet_tenant_cluster_ready 1 if the Cluster is ready.
# TYPE quintet_tenant_cluster_ready gauge
quintet_tenant_cluster_ready{host=%q} 1
`).Should(Succeed())
	first.Eventually(report).WithArguments(second.tenants.Client, second.name, `# HELP quintet_tenant_tenants Tenants by Cluster, phase and running version.
# TYPE quintet_tenant_tenants gauge
quintet_tenant_tenants{host=%q,phase="Provisioning",version=""} 1
`).Should(Succeed())

	second.delete(tenant)
	second.awaitGone(tenant)
	first.Expect(first.hasKeys(tenant)).To(BeFalse())
}
