package gke_test

import (
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// TestInARealProject makes billable resources, and takes about half an hour. See docs/gcp-managed-operator/guide.md.
func TestInARealProject(t *testing.T) {
	project, credentials := os.Getenv("QUINTET_GCP_PROJECT"), os.Getenv("QUINTET_GCP_CREDENTIALS")
	if project == "" || credentials == "" {
		t.Skip("set QUINTET_GCP_PROJECT and QUINTET_GCP_CREDENTIALS, the path of a credential file, to run against Google Cloud")
	}
	f := newFixture(t)
	f.SetDefaultEventuallyTimeout(40 * time.Minute)
	f.SetDefaultEventuallyPollingInterval(time.Second)
	f.roundTrip(project, "--credentials-file="+credentials, "--operation-poll-interval=2s", "--project-qps=10",
		"--container-endpoint=", "--compute-endpoint=", "--iam-endpoint=", "--resource-manager-endpoint=", "--google-ca-file=")
}

func TestTheRealProjectScenarioPassesOnTheSimulator(t *testing.T) {
	f := newFixture(t)
	f.roundTrip(f.project)
}

// roundTrip judges by the objects alone, which are Ready only when a fresh read of Google matches their spec.
func (f *fixture) roundTrip(project string, flags ...string) {
	f.infrastructure.Spec.Project, f.controlPlane.Spec.Project = project, project
	f.set(f.infrastructure, "network: {name: quintet-"+f.project+", autoCreateSubnetworks: false, subnets: [{name: quintet-"+f.project+", cidrBlock: 10.0.0.0/24}]}")
	f.set(f.controlPlane, "location: us-central1-a, releaseChannel: regular")
	f.set(f.pool, "machineType: e2-small, diskSizeGb: 30, kubernetesLabels: {a: b}")
	f.machinePool.Spec.Replicas = new(int32(1))
	f.start(flags...)
	f.create()
	defer f.deleteAll() // Also after a failure.
	f.allReady()
	f.Expect(f.token()).NotTo(BeEmpty())

	f.patch(f.controlPlane, `spec: {resourceLabels: {purpose: test}, maintenancePolicy: {dailyWindow: {startTime: "03:00"}},
		master_authorized_networks_config: {cidr_blocks: [{cidr_block: 192.0.2.0/24}]}}`)
	f.ready(f.controlPlane)
	f.patch(f.pool, "spec: {kubernetesLabels: null, kubernetesTaints: [{key: a, value: b, effect: PreferNoSchedule}]}")
	f.ready(f.pool)
	f.patch(f.machinePool, "spec: {replicas: 2}")
	f.Eventually(func() ([]string, error) {
		err := kube.Get(f.t.Context(), client.ObjectKeyFromObject(f.pool), f.pool)
		return f.pool.Spec.ProviderIDList, err
	}).Should(HaveLen(2))
}
