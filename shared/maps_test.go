package shared_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quintet-operators/quintet/shared"
)

func TestEqualMaps(t *testing.T) {
	g := NewWithT(t)
	g.Expect(shared.EqualMaps(nil, map[string]string{})).To(BeTrue())
	g.Expect(shared.EqualMaps(map[string]string{"a": ""}, map[string]string{"b": ""})).To(BeFalse())
}

func TestCopyWithoutLastAppliedConfigurationLeavesItsInputWhole(t *testing.T) {
	g := NewWithT(t)
	annotations := map[string]string{"a": "b", corev1.LastAppliedConfigAnnotation: "{}"}
	g.Expect(shared.CopyWithoutLastAppliedConfiguration(annotations)).To(Equal(map[string]string{"a": "b"}))
	g.Expect(annotations).To(HaveLen(2))
	g.Expect(shared.CopyWithoutLastAppliedConfiguration(nil)).To(BeEmpty())
}
