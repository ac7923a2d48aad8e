package gke_test

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/operatortest"
)

func TestTheAPIServerRefusesWhatGKECannotDo(t *testing.T) {
	f := newFixture(t)
	f.set(f.infrastructure, "network: {subnets: [{name: a}]}")
	f.set(f.controlPlane, "clusterName: one, version: v1.34")
	f.set(f.pool, "accelerators: [{type: nvidia-l4, count: 1}], machineType: e2-small")
	f.create()
	for obj, refusals := range map[client.Object]map[string]string{
		f.infrastructure: {
			"project: other":                                            "project is immutable",
			"region: europe-west1":                                      "region is immutable",
			"project: ../x":                                             "spec.project",
			"network: {name: vpc}":                                      "network.name is immutable",
			"network: {hostProject: host}":                              "hostProject is immutable",
			"network: {autoCreateSubnetworks: false}":                   "autoCreateSubnetworks is immutable",
			"network: {subnets: [{name: a, description: new}]}":         "description are immutable",
			"network: {loadBalancerBackendPort: 6443}":                  "port 443",
			"network: {firewall: {firewallRules: [{name: ssh}]}}":       "GKE manages",
			"loadBalancer: {loadBalancerType: Internal}":                "GKE runs the API server's load balancer",
			"loadBalancer: {internalLoadBalancer: {name: a}}":           "GKE runs the API server's load balancer",
			"kubeconfigServiceAccount: a@b.c":                           "needs credentialsRef",
			"additionalLabels: {quintet-owner: x}":                      "operator's mark",
			"serviceEndpoints: {container: 'http://container.invalid'}": "serviceEndpoints.container",
		},
		f.controlPlane: {
			"clusterName: two":                               "clusterName is immutable",
			"clusterName: null":                              "clusterName is immutable",
			"location: us-central1-a":                        "location is immutable",
			"enableAutopilot: true":                          "enableAutopilot is immutable",
			"description: new":                               "description is immutable",
			"clusterNetwork: {enableDataplaneV2: true}":      "enableDataplaneV2 is immutable",
			"clusterNetwork: {pod: {cidrBlock: 10.0.0.0/8}}": "pod.cidrBlock is immutable",
			"clusterNetwork: {enableIPEndpoints: false}":     "needs enableDNSEndpoint",
			"controlPlaneVersion: v1.34":                     "not both",
			"version: newest":                                "spec.version",
			"loggingService: syslog":                         "spec.loggingService",
			"master_authorized_networks_config: {cidr_blocks: [{cidr_block: 10.0.0.0/33}]}":                                    "must be a CIDR",
			"maintenancePolicy: {exclusions: [{name: a, startTime: '2100-01-02T00:00:00Z', endTime: '2100-01-01T00:00:00Z'}]}": "endTime must be after",
		},
		f.pool: {
			"nodePoolName: other": "nodePoolName is immutable",
			"spot: true":          "spot is immutable",
			"maxPodsPerNode: 16":  "maxPodsPerNode is immutable",
			"nodeSecurity: {serviceAccount: {scopes: [a]}}":    "scopes is immutable",
			"nodeSecurity: {enableIntegrityMonitoring: false}": "enableIntegrityMonitoring is immutable",
			"accelerators: null":                               "last accelerator",
			"instanceType: e2-medium":                          "disagree",
			"scaling: {minCount: 2}":                           "must not exceed maxCount",
			"scaling: {enableAutoscaling: false, maxCount: 2}": "need autoscaling",
			"upgradeSettings: {}":                              "one of surge and blueGreen",
			"kubernetesLabels: {sandbox.gke.io/runtime: x}":    "GKE sets",
		},
	} {
		for edit, cause := range refusals {
			f.Expect(f.tryPatch(obj, "spec: {"+edit+"}")).To(MatchError(ContainSubstring(cause)), edit)
		}
	}

	// The empty values that cluster-api-provider-gcp stores.
	f.patch(f.infrastructure, "spec: {loadBalancer: {}, controlPlaneEndpoint: {host: '', port: 0}, network: {name: default, firewall: {}}}")
	f.patch(f.controlPlane, "spec: {enableAutopilot: false, enableIdentityService: false, endpoint: {host: '', port: 0}}")
	f.patch(f.pool, "spec: {nodeNetwork: {}, nodeSecurity: {serviceAccount: {}}}")
}

func TestHasEveryFieldOfCAPG(t *testing.T) {
	g := NewWithT(t)
	table, err := os.ReadFile(operatortest.ReferenceData(t, "fields", "gke.tsv"))
	g.Expect(err).NotTo(HaveOccurred())
	schemas := map[string]*apiextensionsv1.JSONSchemaProps{}
	for _, crd := range server.CRDs {
		schemas[crd.Spec.Names.Kind] = crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	}
rows:
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		columns := strings.Split(row, "\t")
		schema := *schemas[columns[0]]
		for step := range strings.SplitSeq(columns[1], ".") {
			if schema.XPreserveUnknownFields != nil {
				continue rows // It is inside an object that is refused whole.
			}
			name, isList := strings.CutSuffix(step, "[]")
			g.Expect(schema.Properties).To(HaveKey(name), row)
			if schema = schema.Properties[name]; isList {
				schema = *schema.Items.Schema
			}
		}
		g.Expect(schema.Type).To(Equal(columns[2]), row)
		for _, constraint := range columns[3:] {
			if values, isEnum := strings.CutPrefix(constraint, "enum="); isEnum {
				for value := range strings.SplitSeq(values, "|") {
					g.Expect(schema.Enum).To(ContainElement(apiextensionsv1.JSON{Raw: []byte(`"` + value + `"`)}), row)
				}
			} else if value, isDefault := strings.CutPrefix(constraint, "default="); isDefault {
				g.Expect(strings.Trim(string(schema.Default.Raw), `"`)).To(Equal(value), row)
			}
		}
	}
}
