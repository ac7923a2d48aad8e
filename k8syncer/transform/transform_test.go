package transform_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintet-operators/quintet/k8syncer/internal/manifest"
	"github.com/quintet-operators/quintet/k8syncer/transform"
)

func expectTransform(t *testing.T, transformer transform.Transformer, from, to string) {
	t.Helper()
	g := NewWithT(t)
	obj, err := manifest.Decode(from)
	g.Expect(err).NotTo(HaveOccurred())
	before := obj.DeepCopy()
	g.Expect(manifest.Encode(transformer.Transform(obj))).To(MatchYAML(to))
	g.Expect(obj).To(Equal(before))
}

func TestBasicKeepsAnnotationsButNotBookkeeping(t *testing.T) {
	expectTransform(t, transform.NewBasic(), `
apiVersion: v1
kind: X
metadata:
  name: a
  uid: u
  resourceVersion: "1"
  finalizers: [x/y]
  managedFields: [{}]
  annotations:
    storageclass.kubernetes.io/is-default-class: "true"
    kubectl.kubernetes.io/last-applied-configuration: secret
    state.k8syncer.gardener.cloud/phase: Finished
    k8syncer.quintet.dev/owners-pending: "true"
spec: {status: kept}
status: {}`, `
apiVersion: v1
kind: X
metadata: {name: a, uid: u, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
spec: {status: kept}`)
}

func TestBasicDropsTheFieldsAskedFor(t *testing.T) {
	expectTransform(t, transform.NewBasic("metadata.uid", "metadata.ownerReferences", `metadata.annotations.a\.b/c`, "spec.ports.*.nodePort", "spec.absent.x"), `
apiVersion: v1
kind: X
metadata: {name: a, uid: u, ownerReferences: [{uid: o}], annotations: {a.b/c: d}}
spec: {ports: [{port: 1, nodePort: 2}, {port: 3}]}`, `
apiVersion: v1
kind: X
metadata: {name: a}
spec: {ports: [{port: 1}, {port: 3}]}`)
}

func TestRedactLeavesNoValue(t *testing.T) {
	expectTransform(t, transform.Redact{}, `
apiVersion: v1
kind: Secret
metadata: {name: a, annotations: {copy: hunter2}}
data: {password: aHVudGVyMg==}`, `
apiVersion: v1
kind: Secret
metadata: {name: a, annotations: {copy: <redacted>, k8syncer.quintet.dev/redacted: "true"}}
data: {password: <redacted>}`)
}
