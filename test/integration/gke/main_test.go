// Package gke_test runs the gcp-managed-operator, under its chart's role, against a real API server
// and the GKE simulator. The tests stand in for Cluster API's core controller, which the end-to-end tests run.
package gke_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	bootstrapv1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/bootstrap/v1beta1"
	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/controllers"
	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/clusterapi"
	"github.com/quintet-operators/quintet/test/gkesim"
)

var (
	server = operatortest.NewAPIServer(operatortest.CRDs(controllers.Name))

	kube           client.Client
	operatorConfig *rest.Config
	// sim serves all tests that need no other, each in a project of its own.
	sim *gkesim.Simulator
)

func TestMain(m *testing.M) { operatortest.Main(m, server, setup) }

func setup() (err error) {
	if sim, err = gkesim.Start(gkesim.Options{OperationTime: 20 * time.Millisecond}); err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	err = errors.Join(clientgoscheme.AddToScheme(scheme), clusterv1.AddToScheme(scheme), infrav1.AddToScheme(scheme), bootstrapv1.AddToScheme(scheme),
		clusterapi.InstallCRDs(server.Config), confineAmbientCredentials())
	if err != nil {
		return err
	}
	if kube, err = client.New(server.Config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	return addOperatorUser()
}

// confineAmbientCredentials leaves the simulator's metadata server as the only ones to be found.
func confineAmbientCredentials() error {
	return errors.Join(
		os.Setenv("GCE_METADATA_HOST", sim.MetadataHost()),
		os.Unsetenv("GOOGLE_APPLICATION_CREDENTIALS"),
		os.Unsetenv("CLOUDSDK_CONFIG"),
		os.Setenv("HOME", filepath.Join(os.TempDir(), "quintet-no-such-home")))
}

func addOperatorUser() error {
	manifest, err := os.ReadFile(operatortest.Path("deploy", "charts", controllers.Name, "generated", "role.yaml"))
	if err != nil {
		return err
	}
	var role rbacv1.ClusterRole
	if err := yaml.Unmarshal(manifest, &role); err != nil {
		return err
	}
	user, err := server.AddUser(envtest.User{Name: controllers.Name}, server.Config)
	if err != nil {
		return err
	}
	operatorConfig = user.Config()
	return errors.Join(kube.Create(context.Background(), &role), kube.Create(context.Background(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: role.Name},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role.Name},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: controllers.Name}},
	}))
}
