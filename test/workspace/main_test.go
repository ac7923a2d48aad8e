// Package workspace_test holds what is true of all five operators: their charts, docs and CI.
package workspace_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/operatortest"
)

var server = operatortest.NewAPIServer(
	operatortest.CRDs("tenant-operator"),
	operatortest.CRDs("gcp-managed-operator"),
	operatortest.CRDs("klovercloud-operator"),
	operatortest.Tool("manifests", "cluster-api", "crd", "bases"),
	operatortest.Tool("manifests", "external-dns"),
)

func TestMain(m *testing.M) { operatortest.Main(m, server, nil) }

func decode(manifests string) ([]unstructured.Unstructured, error) {
	var objects []unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests)); ; {
		var object unstructured.Unstructured
		if err := decoder.Decode(&object.Object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if object.Object != nil {
			objects = append(objects, object)
		}
	}
}

// dryRun has the API server validate manifests as it would for kubectl.
func dryRun(t *testing.T, manifests string) error {
	t.Helper()
	objects, err := decode(manifests)
	if err != nil {
		return err
	}
	c, err := client.New(server.Config, client.Options{FieldValidation: metav1.FieldValidationStrict})
	if err != nil {
		return err
	}
	for _, object := range objects {
		if namespaced, _ := c.IsObjectNamespaced(&object); namespaced { // Create reports an unknown kind.
			object.SetNamespace(corev1.NamespaceDefault)
		}
		if err := c.Create(t.Context(), &object, client.DryRunAll); err != nil {
			return err
		}
	}
	return nil
}
