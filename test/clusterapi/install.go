// Package clusterapi runs the real core of Cluster API: its CRDs, its webhooks and its controller.
package clusterapi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/quintet-operators/quintet/shared/operatortest"
)

const validatingWebhooks = "capi-validating-webhook-configuration"

// InstallCRDs installs the core CRDs alone, for tests that play the controller's part themselves.
// Only v1beta2 is usable, since nothing converts.
func InstallCRDs(config *rest.Config) error {
	return installCRDs(config, nil)
}

func installCRDs(config *rest.Config, conversion *apiextensionsv1.CustomResourceConversion) error {
	files := envtest.CRDInstallOptions{Paths: []string{manifests("crd", "bases")}, ErrorIfPathMissing: true}
	if err := envtest.ReadCRDFiles(&files); err != nil {
		return fmt.Errorf("read the Cluster API CRDs: %w", err)
	}
	for _, crd := range files.CRDs {
		// As clusterctl init labels them; clusterctl move finds its kinds by the second label.
		crd.Labels = map[string]string{clusterv1.ProviderNameLabel: "cluster-api", "clusterctl.cluster.x-k8s.io": ""}
		crd.Spec.Conversion = conversion
	}
	if _, err := envtest.InstallCRDs(config, envtest.CRDInstallOptions{CRDs: files.CRDs, MaxTime: operatortest.Patience}); err != nil {
		return fmt.Errorf("install the Cluster API CRDs: %w", err)
	}
	return nil
}

// install registers the CRDs and the admission webhooks, to be served by a controller started with p's arguments.
func (p process) install(config *rest.Config) error {
	ca, err := p.ensureCertificate()
	if err != nil {
		return fmt.Errorf("make the webhook certificate: %w", err)
	}
	err = installCRDs(config, &apiextensionsv1.CustomResourceConversion{
		Strategy: apiextensionsv1.WebhookConverter,
		Webhook: &apiextensionsv1.WebhookConversion{
			ConversionReviewVersions: []string{"v1"},
			ClientConfig: &apiextensionsv1.WebhookClientConfig{
				URL:      new(fmt.Sprintf("https://%s:%d/convert", loopback, p.port)),
				CABundle: ca,
			},
		},
	})
	if err != nil {
		return err
	}
	return p.installWebhooks(config, ca)
}

func (p process) installWebhooks(config *rest.Config, ca []byte) error {
	webhooks := envtest.WebhookInstallOptions{
		LocalServingHost:   loopback,
		LocalServingPort:   p.port,
		LocalServingCAData: ca,
		MaxTime:            operatortest.Patience,
		MutatingWebhooks:   []*admissionv1.MutatingWebhookConfiguration{{}},
		ValidatingWebhooks: []*admissionv1.ValidatingWebhookConfiguration{{}},
	}
	if err := decodeFile(manifests("webhook", "manifests.yaml"), webhooks.MutatingWebhooks[0], webhooks.ValidatingWebhooks[0]); err != nil {
		return fmt.Errorf("read the Cluster API webhooks: %w", err)
	}
	webhooks.MutatingWebhooks[0].Name = "capi-mutating-webhook-configuration"
	webhooks.ValidatingWebhooks[0].Name = validatingWebhooks
	if err := webhooks.ModifyWebhookDefinitions(); err != nil {
		return err
	}
	if err := webhooks.Install(config); err != nil {
		return fmt.Errorf("install the Cluster API webhooks: %w", err)
	}
	return nil
}

// decodeFile reads the leading documents of a YAML file, in order.
func decodeFile(path string, objects ...runtime.Object) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoder := yaml.NewYAMLToJSONDecoder(file)
	for _, object := range objects {
		if err := decoder.Decode(object); err != nil {
			return err
		}
	}
	return nil
}

// checkWebhooks fails until the API server calls the webhooks and they answer.
func checkWebhooks(ctx context.Context, config *rest.Config) error {
	scheme := runtime.NewScheme()
	if err := clusterv1.AddToScheme(scheme); err != nil {
		return err
	}
	c, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return err
	}
	machine := &clusterv1.Machine{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, GenerateName: "probe-"},
		Spec: clusterv1.MachineSpec{
			ClusterName:       "probe",
			Bootstrap:         clusterv1.Bootstrap{DataSecretName: new("probe")},
			InfrastructureRef: clusterv1.ContractVersionedObjectReference{APIGroup: "example.com", Kind: "Probe", Name: "probe"},
		},
	}
	if err := c.Create(ctx, machine, client.DryRunAll); err != nil {
		return err
	}
	if machine.Labels[clusterv1.ClusterNameLabel] == "" {
		return errors.New("the API server does not call the mutating webhook yet")
	}
	return nil
}

func manifests(path ...string) string {
	return operatortest.Tool("manifests", "cluster-api", filepath.Join(path...))
}
