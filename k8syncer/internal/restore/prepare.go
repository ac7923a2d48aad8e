package restore

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quintet-operators/quintet/k8syncer/transform"
)

// whySkip returns why an object must not be restored, or "".
func whySkip(obj *unstructured.Unstructured) string {
	const clustersOwn = "each cluster makes its own"
	kind := obj.GroupVersionKind().GroupKind().String()
	switch name := obj.GetNamespace() + "/" + obj.GetName(); {
	case obj.GetAnnotations()[transform.RedactedAnnotation] != "":
		return "it was stored without its values"
	case kind == "Node", kind == "Event", kind == "Event.events.k8s.io":
		return clustersOwn
	case kind == "ConfigMap" && (obj.GetName() == "kube-root-ca.crt" ||
		name == "kube-system/extension-apiserver-authentication" || name == "kube-public/cluster-info"):
		return clustersOwn
	case kind == "Service" && name == "default/kubernetes", kind == "ServiceCIDR.networking.k8s.io" && name == "/kubernetes":
		return clustersOwn
	case obj.GetLabels()["kube-aggregator.kubernetes.io/automanaged"] != "":
		return clustersOwn
	}
	return ""
}

// isReplaceable is false for the kinds whose spec is fixed once they exist.
func isReplaceable(obj *unstructured.Unstructured) bool {
	kind := obj.GroupVersionKind().GroupKind().String()
	return kind != "Pod" && kind != "Job.batch"
}

// detach removes what ties an object to the cluster that it came from.
func detach(obj *unstructured.Unstructured) {
	remove := func(path ...string) { unstructured.RemoveNestedField(obj.Object, path...) }
	for _, field := range []string{"uid", "generation", "resourceVersion", "ownerReferences"} {
		remove("metadata", field)
	}
	switch obj.GroupVersionKind().GroupKind().String() {
	case "Pod":
		remove("spec", "nodeName")
	case "PersistentVolume":
		remove("spec", "claimRef", "uid")
		remove("spec", "claimRef", "resourceVersion")
	case "PersistentVolumeClaim":
		remove("metadata", "annotations", "pv.kubernetes.io/bind-completed")
		remove("metadata", "annotations", "pv.kubernetes.io/bound-by-controller")
		remove("metadata", "annotations", "volume.kubernetes.io/selected-node")
	case "Secret":
		if obj.Object["type"] == string(corev1.SecretTypeServiceAccountToken) {
			remove("data")
			remove("metadata", "annotations", corev1.ServiceAccountUIDKey)
		}
	case "Job.batch":
		if manual, _, _ := unstructured.NestedBool(obj.Object, "spec", "manualSelector"); !manual {
			remove("spec", "selector")
			for _, label := range []string{"controller-uid", "batch.kubernetes.io/controller-uid"} {
				remove("metadata", "labels", label)
				remove("spec", "template", "metadata", "labels", label)
			}
		}
	}
}

// releaseAddresses takes the cluster IPs off a Service, and reports whether obj is one.
func releaseAddresses(obj *unstructured.Unstructured) bool {
	spec, ok := obj.Object["spec"].(map[string]any)
	if !ok || obj.GetAPIVersion() != "v1" || obj.GetKind() != "Service" {
		return false
	}
	if spec["clusterIP"] != corev1.ClusterIPNone {
		delete(spec, "clusterIP")
		delete(spec, "clusterIPs")
	}
	return true
}

// releaseNodePorts is the second step for a Service that the new cluster still refuses.
func releaseNodePorts(obj *unstructured.Unstructured) bool {
	if !releaseAddresses(obj) {
		return false
	}
	unstructured.RemoveNestedField(obj.Object, "spec", "healthCheckNodePort")
	field, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "spec", "ports")
	ports, _ := field.([]any)
	for _, port := range ports {
		if fields, ok := port.(map[string]any); ok {
			delete(fields, "nodePort")
		}
	}
	return true
}
