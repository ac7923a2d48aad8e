// Package klovercloud is the demo of klovercloud-operator. The platform's images and MongoDB are
// replaced by a stand-in.
package klovercloud

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/test/image"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

// Operator names the chart, its release and its namespace.
const Operator = "klovercloud-operator"

// Namespace has the sample, and the stand-in for its database.
const Namespace = "klovercloud"

// CoreImages are those that an install needs by default.
var CoreImages = []string{"ci-integration-manager", "ci-event-bank", "ci-api-service", "ci-core", "ci-security", "ci-agent"}

const databaseStandIn = `apiVersion: apps/v1
kind: Deployment
metadata: {name: mongodb-stand-in, namespace: klovercloud}
spec:
  selector:
    matchLabels: {app: mongodb-stand-in}
  template:
    metadata:
      labels: {app: mongodb-stand-in}
    spec:
      containers:
        - name: stand-in
          image: quay.io/klovercloud/ci-core:v0.0.1-beta
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Service
metadata: {name: mongodb, namespace: klovercloud}
spec:
  selector: {app: mongodb-stand-in}
  ports: [{port: 27017, targetPort: 8080}]
`

// Scenario implements stage.Scenario.
type Scenario struct {
	// HelmArgs are further arguments for installing the chart.
	HelmArgs []string
}

// Install loads the stand-in under the names of the platform's images, and installs the chart.
func (scenario Scenario) Install(ctx context.Context, s *stage.Stage) error {
	s.Logf("Loading a stand-in for the platform's images, which cannot be pulled here")
	if err := errors.Join(v1alpha1.AddToScheme(s.Client.Scheme()), LoadStandIns(ctx, s, "v0.0.1-beta", CoreImages...), s.CreateNamespace(ctx, Namespace)); err != nil {
		return err
	}
	if err := s.Apply(ctx, databaseStandIn); err != nil {
		return err
	}
	return s.InstallChart(ctx, Operator, scenario.HelmArgs...)
}

// LoadStandIns gives the node the stand-in as these images of the platform, at this version.
func LoadStandIns(ctx context.Context, s *stage.Stage, version string, images ...string) error {
	for _, name := range images {
		spec := image.Spec{Program: s.Checkout("bin", "test", "klovercloud-stand-in")}
		if _, err := s.LoadImage(ctx, "quay.io/klovercloud/"+name+":"+version, spec); err != nil {
			return err
		}
	}
	return nil
}

// Check applies the sample, and verifies its workloads, Services and keys.
func (Scenario) Check(ctx context.Context, s *stage.Stage) (stage.Report, error) {
	if err := s.ApplySamples(ctx, Operator); err != nil {
		return stage.Report{}, err
	}
	s.Logf("Waiting for the components to start, in the platform's order")
	cd := &v1alpha1.KlovercloudCD{}
	cd.Namespace, cd.Name = Namespace, "cd"
	if err := AwaitReady(ctx, s, cd); err != nil {
		return stage.Report{}, err
	}
	var components []string
	for _, component := range cd.Status.Components {
		components = append(components, component.Name)
	}
	services, err := checkServices(ctx, s)
	if err != nil {
		return stage.Report{}, err
	}
	if err := checkKeys(ctx, s); err != nil {
		return stage.Report{}, err
	}
	return stage.Report{
		Findings: []string{
			"KlovercloudCD klovercloud/cd is Ready, with Pods for " + strings.Join(components, ", ") + ".",
			fmt.Sprintf("Its %d Services answer /health. Two RSA keys are in the Secret cd-keys, and a password in %s.", services, cd.Status.AdminSecret),
			"These Pods and their MongoDB are a STAND-IN that answers /health: the platform's images cannot be pulled here.",
		},
		Try: []string{
			"bin/sandbox exec -- kubectl -n klovercloud get klovercloudcds,deployments,services,networkpolicies,secrets",
			"bin/sandbox exec -- kubectl -n klovercloud delete service cd-api-service   # It comes back at once.",
		},
	}, nil
}

// AwaitReady reads obj until it is Ready for its current spec.
func AwaitReady(ctx context.Context, s *stage.Stage, obj status.Object) error {
	return sandbox.Await(ctx, obj.GetName()+" to be Ready", func(ctx context.Context) error {
		if err := s.Client.Get(ctx, client.ObjectKeyFromObject(obj), obj); err != nil {
			return err
		}
		switch ready := meta.FindStatusCondition(obj.GetConditions(), status.Ready); {
		case ready == nil || ready.ObservedGeneration != obj.GetGeneration():
			return errors.New("the operator has not seen it yet")
		case !meta.IsStatusConditionTrue(obj.GetConditions(), status.Ready):
			return fmt.Errorf("%s: %s", ready.Reason, ready.Message)
		}
		return nil
	})
}

func checkServices(ctx context.Context, s *stage.Stage) (int, error) {
	var services corev1.ServiceList
	if err := s.Client.List(ctx, &services, client.InNamespace(Namespace), client.MatchingLabels{"app.kubernetes.io/instance": "cd"}); err != nil {
		return 0, err
	}
	if len(services.Items) == 0 {
		return 0, errors.New("the install has no Services")
	}
	for _, service := range services.Items {
		err := sandbox.Await(ctx, "the Service "+service.Name, func(ctx context.Context) error {
			request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+service.Spec.ClusterIP+"/health", nil)
			if err != nil {
				return err
			}
			response, err := HTTPClient.Do(request)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			if response.StatusCode != http.StatusOK {
				return errors.New(response.Status)
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	return len(services.Items), nil
}

// HTTPClient reaches Services directly, whatever proxy the environment names.
var HTTPClient = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 10 * time.Second}

func checkKeys(ctx context.Context, s *stage.Stage) error {
	var secret corev1.Secret
	if err := s.Client.Get(ctx, client.ObjectKey{Namespace: Namespace, Name: "cd-keys"}, &secret); err != nil {
		return err
	}
	for _, entry := range []string{"user.key", "agent.key"} {
		block, _ := pem.Decode(secret.Data[entry])
		if block == nil {
			return fmt.Errorf("%s of cd-keys is not PEM", entry)
		}
		if _, err := x509.ParsePKCS1PrivateKey(block.Bytes); err != nil {
			return fmt.Errorf("%s of cd-keys: %w", entry, err)
		}
	}
	return nil
}
