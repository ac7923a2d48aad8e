package gke_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"google.golang.org/api/compute/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/test/gkesim"
)

func TestANameClashNeitherAdoptsNorDeletes(t *testing.T) {
	f := newFixture(t)
	f.existingCluster("")
	f.start()
	f.create()
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonNotOwned, infrav1.ImportAnnotation)
	f.Expect(f.token()).To(BeEmpty())

	// With its finalizer and no annotations, it looks much like an object of CAPG's.
	f.patch(f.controlPlane, "metadata: {annotations: null}, spec: {resourceLabels: {a: b}}")
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonNotOwned, infrav1.ImportAnnotation)
	f.deleteAll()
	f.Expect(f.nodePool()).NotTo(BeNil())
	f.Expect(f.calls().Writes()).To(BeEmpty())
}

func TestAMarkedClusterOrPoolCannotBeImportedByAnother(t *testing.T) {
	f := newFixture(t)
	f.provision()
	rival := f.another("rival")
	rival.controlPlane.Spec.ClusterName, rival.pool.Spec.NodePoolName = f.gkeName(), f.pool.Name
	rival.controlPlane.Annotations = map[string]string{infrav1.ImportAnnotation: "true", infrav1.OwnerIDAnnotation: f.controlPlane.Annotations[infrav1.OwnerIDAnnotation]}
	rival.create()
	f.reports(rival.controlPlane, status.Stalled, infrav1.ReasonNotOwned, "belongs to another")
	rival.deleteAll()

	machinePool, twin := f.draftPool("twin")
	twin.Spec.NodePoolName = f.pool.Name
	annotate(infrav1.ImportAnnotation, "true", twin)
	f.createPool(machinePool, twin)
	f.reports(twin, status.Stalled, infrav1.ReasonNotOwned, "also names")
	f.delete(twin)
	f.gone(twin)
	f.Expect(f.calls().Writes()).To(HaveLen(1))
}

func TestPlanOnlyShowsAnImportAndThenItRuns(t *testing.T) {
	f := newFixture(t)
	f.existingCluster("")
	nodes := f.nodes()
	annotate(infrav1.ImportAnnotation, "true", f.controlPlane, f.pool)
	annotate(infrav1.PlanOnlyAnnotation, "true", f.cluster)
	f.set(f.controlPlane, "addons: {backupAgent: true}")
	f.machinePool.Spec.Replicas = new(int32(6))
	f.start()
	f.create()
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonPlanOnly, "addons.backupAgent (false -> true)")
	f.reports(f.pool, status.Stalled, infrav1.ReasonPlanOnly, "replicas (3 -> 6)")
	f.Expect(f.calls().Writes()).To(BeEmpty())

	f.patch(f.cluster, "metadata: {annotations: null}")
	f.hasReplicas(6)
	f.allReady()
	f.Expect(f.nodes()).To(ContainElements(nodes))

	// The import outlasts its annotation.
	for _, obj := range []client.Object{f.controlPlane, f.pool} {
		f.patch(obj, "metadata: {annotations: {"+infrav1.ImportAnnotation+": null}}")
	}
	f.deleteAll()
	f.Expect(f.calls().Of("DeleteNodePool", "DeleteCluster").Counts()).To(HaveLen(2))
}

func TestAnImportThatWasOnlyPlannedDeletesNothing(t *testing.T) {
	f := newFixture(t)
	f.existingCluster("")
	annotate(infrav1.ImportAnnotation, "true", f.controlPlane, f.pool)
	annotate(infrav1.PlanOnlyAnnotation, "true", f.cluster)
	f.start()
	f.create()
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonPlanOnly, "")
	f.ready(f.pool)
	f.deleteAll()
	f.Expect(f.calls().Writes()).To(BeEmpty())
}

func TestAPoolChangesNothingInAClusterThatIsNotImportedYet(t *testing.T) {
	f := newFixture(t)
	f.existingCluster("")
	f.controlPlane.Annotations = map[string]string{infrav1.ImportAnnotation: "true", infrav1.PlanOnlyAnnotation: "true"}
	f.pool.Spec.NodePoolName = "new"
	f.start(oftenSyncing)
	f.create()
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonPlanOnly, "")
	f.driftChecks()
	f.Expect(f.calls().Writes()).To(BeEmpty())
	f.patch(f.controlPlane, "metadata: {annotations: {"+infrav1.PlanOnlyAnnotation+": null}}")
	f.allReady()
}

func TestImportOfAMissingClusterOrPoolCreatesNone(t *testing.T) {
	f := newFixture(t)
	annotate(infrav1.ImportAnnotation, "true", f.controlPlane)
	f.start()
	f.create()
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonInvalidSpec, "to import")
	f.existingCluster("")
	machinePool, mistyped := f.draftPool("mistyped")
	annotate(infrav1.ImportAnnotation, "true", mistyped)
	f.createPool(machinePool, mistyped)
	f.patch(f.controlPlane, "spec: {resourceLabels: {a: b}}")
	f.reports(mistyped, status.Stalled, infrav1.ReasonInvalidSpec, "to import")
	f.Expect(f.operatorWrites()).To(ConsistOf("SetLabels"))
}

func TestPlanOnlyHoldsCreationAndDeletion(t *testing.T) {
	f := newFixture(t)
	f.infrastructure.Spec.Network.Name = "own"
	annotate(infrav1.PlanOnlyAnnotation, "true", f.cluster)
	f.start()
	f.create()
	f.reports(f.infrastructure, status.Stalled, infrav1.ReasonPlanOnly, "network (create own); network.router (create own-router)")
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonPlanOnly, "create "+f.gkeName())
	f.Expect(f.calls().Writes()).To(BeEmpty())

	f.patch(f.cluster, "metadata: {annotations: null}")
	f.allReady()
	f.patch(f.controlPlane, "metadata: {annotations: {"+infrav1.PlanOnlyAnnotation+`: "true"}}`)
	f.delete(f.controlPlane)
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonPlanOnly, "delete "+f.gkeName())
	f.Expect(f.calls().Of("DeleteCluster")).To(BeEmpty())
}

func TestPlanOnlyCountsOnTheObjectThatIsEdited(t *testing.T) {
	f := newFixture(t)
	f.provision()
	planOnly := "metadata: {annotations: {" + infrav1.PlanOnlyAnnotation + `: "true"}}, `
	f.patch(f.machinePool, planOnly+"spec: {replicas: 0}")
	f.patch(f.infrastructure, planOnly+"spec: {additionalLabels: {a: b}}")
	f.reports(f.pool, status.Stalled, infrav1.ReasonPlanOnly, "replicas (3 -> 0)")
	f.reports(f.controlPlane, status.Stalled, infrav1.ReasonPlanOnly, "set a=b")
	f.Expect(f.calls().Writes()).To(HaveLen(1))
}

func TestOrphanKeepsTheClusterItsPoolsAndItsNetworkForAnImport(t *testing.T) {
	f := newFixture(t)
	f.infrastructure.Spec.Network.Name = "own"
	f.controlPlane.Spec.DeletionPolicy = infrav1.DeletionPolicyOrphan
	f.provision()
	nodes := f.nodes()
	f.inject(gkesim.Fault{Method: "SetLabels", Times: 2}) // An outage is no reason to leave the mark on.
	f.deleteAll()
	f.Expect(f.nodes()).To(Equal(nodes))
	f.Expect(f.sim.Router(f.project, region, "own-router")).NotTo(BeNil())

	heir := f.another("heir")
	heir.infrastructure.Spec.Network.Name, heir.controlPlane.Spec.ClusterName, heir.pool.Spec.NodePoolName = "own", f.gkeName(), f.pool.Name
	annotate(infrav1.ImportAnnotation, "true", heir.controlPlane, heir.pool)
	heir.create()
	heir.allReady()
	f.Expect(heir.pool.Spec.ProviderIDList).To(Equal(nodes))
}

// A restore, like clusterctl move, brings the objects back with new UIDs and no status.
func TestOwnershipSurvivesTheLossOfStatusAndUIDs(t *testing.T) {
	f := newFixture(t)
	f.infrastructure.Spec.Network.Name = "own"
	f.set(f.pool, "kubernetesLabels: {a: b}")
	f.provision()
	f.stop()
	for _, obj := range []client.Object{f.pool, f.machinePool, f.controlPlane, f.infrastructure, f.cluster} {
		f.patch(obj, "metadata: {finalizers: null}")
		f.delete(obj)
		obj.SetResourceVersion("")
		obj.SetUID("")
		obj.SetOwnerReferences(nil)
	}
	f.provision()
	f.Expect(f.calls().Writes()).To(HaveLen(3))
	f.Expect(metav1.GetControllerOf(f.secret("-kubeconfig")).UID).To(Equal(f.controlPlane.UID))

	f.patch(f.machinePool, "spec: {replicas: 6}")
	f.patch(f.pool, "spec: {kubernetesLabels: null}")
	f.hasReplicas(6)
	f.ready(f.pool)
	f.Expect(f.nodePool().GetConfig().GetLabels()).To(BeEmpty())
	f.deleteAll()
	f.Expect(f.sim.Network(f.project, "own")).To(BeNil())
}

func TestInheritsWhatCAPGMade(t *testing.T) {
	f := newFixture(t)
	f.existingNetwork(f.project, &compute.Network{Name: "own", Description: "capg-cluster-main", AutoCreateSubnetworks: true},
		&compute.Subnetwork{Name: "described", Description: "mine", IpCidrRange: "10.0.0.0/24"})
	f.existingCluster("own")
	nodes := f.nodes()
	f.set(f.infrastructure, "network: {name: own, subnets: [{name: described, description: mine, cidrBlock: 10.0.0.0/24}]}")
	f.controlPlane.Spec.Endpoint.Host = f.gke().GetEndpoint()
	f.infrastructure.Finalizers = []string{infrav1.ClusterFinalizer}
	f.controlPlane.Finalizers = []string{infrav1.ManagedControlPlaneFinalizer}
	f.pool.Finalizers = []string{infrav1.ManagedMachinePoolFinalizer}
	f.provision()
	f.Expect(f.pool.Spec.ProviderIDList).To(Equal(nodes))
	f.Expect(f.operatorWrites()).To(ConsistOf("routers.insert", "SetLabels"))

	f.deleteAll()
	f.Expect(f.gke()).To(BeNil())
	f.Expect(f.sim.Network(f.project, "own")).To(BeNil())
}

func TestASecretOfTheSameNameIsNotOverwritten(t *testing.T) {
	f := newFixture(t)
	theirs := f.createSecret(f.project, "main-kubeconfig", []byte("theirs"))
	f.start()
	f.create()
	f.reports(f.controlPlane, status.Reconciling, infrav1.ReasonNotOwned, "main-kubeconfig")
	f.Expect(f.secret("-kubeconfig").ResourceVersion).To(Equal(theirs.ResourceVersion))
}

// operatorWrites leaves out the calls that the test made.
func (f *fixture) operatorWrites() []string {
	var methods []string
	for _, call := range f.calls().Writes() {
		if strings.HasPrefix(call.Principal, "operator@") {
			methods = append(methods, call.Method)
		}
	}
	return methods
}
