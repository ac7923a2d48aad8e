// Package tenant is tenant-operator's part of the demo.
package tenant

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/test/image"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

// Components are the programs of a control plane.
var Components = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"}

// Scenario makes a Tenant with an empty spec, and uses it.
type Scenario struct{}

// Install loads the images of etcd and of the sandbox's own Kubernetes version, and installs the chart.
func (Scenario) Install(ctx context.Context, s *stage.Stage) error {
	if err := v1alpha1.AddToScheme(s.Client.Scheme()); err != nil {
		return err
	}
	s.Logf("Loading the images of etcd and the control plane")
	if _, err := s.LoadImage(ctx, "gcr.io/etcd-development/etcd:v3.7.4", image.Spec{Program: s.Tool("etcd")}); err != nil {
		return err
	}
	version, err := LoadControlPlane(ctx, s, s.Tool())
	if err != nil {
		return err
	}
	return s.InstallChart(ctx, v1alpha1.OperatorName, "--set", "defaultVersion="+version)
}

// LoadControlPlane gives the node images of the programs in a directory, and returns their version.
func LoadControlPlane(ctx context.Context, s *stage.Stage, dir string) (string, error) {
	output, err := sandbox.Run(ctx, filepath.Join(dir, Components[0]), "--version")
	if err != nil {
		return "", err
	}
	version := strings.TrimPrefix(strings.TrimSpace(output), "Kubernetes ")
	var loads errgroup.Group
	for _, component := range Components {
		loads.Go(func() error {
			_, err := s.LoadImage(ctx, "registry.k8s.io/"+component+":"+version, image.Spec{Program: filepath.Join(dir, component)})
			return err
		})
	}
	return version, loads.Wait()
}

// Check waits for the sample Tenant, and has kubectl create a Namespace in it.
func (Scenario) Check(ctx context.Context, s *stage.Stage) (stage.Report, error) {
	if err := s.ApplySamples(ctx, v1alpha1.OperatorName); err != nil {
		return stage.Report{}, err
	}
	tenant, err := AwaitReady(ctx, s, "demo")
	if err != nil {
		return stage.Report{}, err
	}
	kubeconfig, err := SaveKubeconfig(ctx, s, tenant)
	if err != nil {
		return stage.Report{}, err
	}
	manifest := s.Path("tenant-demo-namespace.yaml")
	if err := os.WriteFile(manifest, []byte("apiVersion: v1\nkind: Namespace\nmetadata: {name: hello}\n"), 0o644); err != nil {
		return stage.Report{}, err
	}
	if _, err := s.Kubectl(ctx, "--kubeconfig", kubeconfig, "apply", "--filename", manifest); err != nil {
		return stage.Report{}, err
	}
	if err := sandbox.Await(ctx, "the tenant's controller manager to fill the Namespace", func(ctx context.Context) error {
		_, err := s.Kubectl(ctx, "--kubeconfig", kubeconfig, "--namespace=hello", "get", "serviceaccount", "default")
		return err
	}); err != nil {
		return stage.Report{}, err
	}
	cluster := &v1alpha1.Cluster{}
	if err := s.Client.Get(ctx, client.ObjectKey{Name: tenant.Spec.ClusterName}, cluster); err != nil {
		return stage.Report{}, err
	}
	if shown, err := filepath.Rel(s.Root, kubeconfig); err == nil {
		kubeconfig = shown
	}
	return stage.Report{
		Findings: []string{
			fmt.Sprintf("The Tenant demo, with an empty spec, is Ready: Kubernetes %s at %s.", tenant.Status.Version, tenant.Status.Endpoint),
			fmt.Sprintf("Its API server, controller manager and scheduler are Pods in %s, on the chart's etcd %s under %s.", tenant.HostNamespace(), cluster.Status.Etcd.Version, tenant.Spec.EtcdPrefix),
			"kubectl created the Namespace hello in it, and its controller manager added a ServiceAccount.",
		},
		Try: []string{
			"bin/sandbox exec -- kubectl get tenants,clusters.trident.kcp.io",
			"bin/sandbox exec -- kubectl --kubeconfig " + kubeconfig + " get namespaces",
		},
	}, nil
}

// AwaitReady waits until a Tenant is ready at its current generation.
func AwaitReady(ctx context.Context, s *stage.Stage, name string) (*v1alpha1.Tenant, error) {
	tenant := &v1alpha1.Tenant{}
	return tenant, sandbox.Await(ctx, "the Tenant "+name+" to be ready", func(ctx context.Context) error {
		if err := s.Client.Get(ctx, client.ObjectKey{Name: name}, tenant); err != nil {
			return err
		}
		switch ready := meta.FindStatusCondition(tenant.Status.Conditions, status.Ready); {
		case ready == nil || ready.ObservedGeneration != tenant.Generation:
			return errors.New("the operator has not seen it")
		case tenant.Status.Phase != v1alpha1.PhaseReady:
			return errors.New(ready.Message)
		}
		return nil
	})
}

// Kubeconfig returns a tenant's admin kubeconfig.
func Kubeconfig(ctx context.Context, s *stage.Stage, tenant *v1alpha1.Tenant) ([]byte, error) {
	var secret corev1.Secret
	err := s.Client.Get(ctx, client.ObjectKey{Namespace: tenant.HostNamespace(), Name: "kubeconfig-admin"}, &secret)
	return secret.Data["admin.conf"], err
}

// SaveKubeconfig writes a tenant's admin kubeconfig into the sandbox's state, and returns its path.
func SaveKubeconfig(ctx context.Context, s *stage.Stage, tenant *v1alpha1.Tenant) (string, error) {
	kubeconfig, err := Kubeconfig(ctx, s, tenant)
	if err != nil {
		return "", err
	}
	path := s.Path(tenant.HostNamespace() + ".kubeconfig")
	return path, os.WriteFile(path, kubeconfig, 0o600)
}
