// Command tenant-operator runs a Kubernetes control plane for each Tenant, as Pods on a shared etcd.
package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/yaml"

	"github.com/quintet-operators/quintet/shared/bootstrap"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/controllers"
	"github.com/quintet-operators/quintet/tenant-operator/internal/fleet"
)

//go:embed VERSION
var version string

func main() { bootstrap.Run(newCommand()) }

func newCommand() *cobra.Command {
	operator := bootstrap.New(v1alpha1.OperatorName, version)
	s := &settings{operator: operator}
	operator.Configure = func(options *manager.Options) error { return controllers.ConfigureManager(options, operator.Selector) }
	operator.Setup = s.setup
	command := operator.Command()
	command.Short = "Runs a Kubernetes control plane for each Tenant, as Pods on a shared etcd"
	s.addFlags(command.Flags())
	return command
}

type settings struct {
	operator                              *bootstrap.Operator
	namespace, defaultVersion             string
	defaultCluster, etcdSecret            string
	etcdServers                           []string
	tenantConcurrency, clusterConcurrency int
}

func (s *settings) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.namespace, "namespace", cmp.Or(os.Getenv("POD_NAMESPACE"), metav1.NamespaceDefault), "Namespace of the Secrets that Clusters refer to.")
	flags.StringVar(&s.defaultVersion, "default-version", v1alpha1.DefaultVersion, "Kubernetes version of new Tenants that name none.")
	flags.StringVar(&s.defaultCluster, "default-cluster", "{}", "Spec of the Cluster named default, in JSON or YAML. Empty makes no such Cluster.")
	flags.StringSliceVar(&s.etcdServers, "etcd-servers", nil, "Client URLs of an etcd of your own for the default Cluster.")
	flags.StringVar(&s.etcdSecret, "etcd-secret", "", "Secret with the credentials for --etcd-servers, as namespace/name, or a name in the namespace default.")
	flags.IntVar(&s.tenantConcurrency, "concurrency-tenant-sync", 0, "Replaces --concurrency for Tenants.")
	flags.IntVar(&s.clusterConcurrency, "concurrency-cluster-sync", 0, "Replaces --concurrency for Clusters.")
}

func (s *settings) setup(ctx context.Context, mgr manager.Manager) error {
	if !regexp.MustCompile(v1alpha1.VersionPattern).MatchString(s.defaultVersion) {
		return fmt.Errorf("--default-version must be a version such as %s, not %q", v1alpha1.DefaultVersion, s.defaultVersion)
	}
	spec, err := s.defaultClusterSpec()
	if err != nil {
		return err
	}
	if spec != nil {
		direct, err := client.New(mgr.GetConfig(), client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()})
		if err != nil {
			return err
		}
		if err := controllers.EnsureDefaultCluster(ctx, direct, *spec, s.operator.Selector); err != nil {
			return err
		}
	}
	hosts, err := fleet.New(ctx, mgr, fleet.Options{Namespace: s.namespace, FlagSecret: s.etcdSecretKey()})
	if err != nil {
		return err
	}
	recorder := mgr.GetEventRecorder(v1alpha1.OperatorName)
	tenants := &controllers.TenantController{
		Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Recorder: recorder, Fleet: hosts,
		DefaultVersion: s.defaultVersion, Concurrency: s.tenantConcurrency, Now: time.Now,
	}
	clusters := &controllers.ClusterController{
		Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Recorder: recorder, Fleet: hosts,
		Selector: s.operator.Selector, Concurrency: s.clusterConcurrency, Now: time.Now,
	}
	return errors.Join(
		tenants.SetupWithManager(mgr),
		clusters.SetupWithManager(mgr),
		bootstrap.ExportWhileLeading(mgr, status.Census(mgr.GetCache(), &v1alpha1.TenantList{})),
		bootstrap.ExportWhileLeading(mgr, controllers.Metrics{Cache: mgr.GetCache(), Selector: s.operator.Selector}),
	)
}

// defaultClusterSpec returns nil if there is to be no default Cluster.
func (s *settings) defaultClusterSpec() (*v1alpha1.ClusterSpec, error) {
	external := len(s.etcdServers) > 0
	if external != (s.etcdSecret != "") {
		return nil, errors.New("--etcd-servers and --etcd-secret go together")
	}
	if s.defaultCluster == "" && !external {
		return nil, nil
	}
	spec := &v1alpha1.ClusterSpec{}
	if err := yaml.UnmarshalStrict([]byte(s.defaultCluster), spec); err != nil {
		return nil, fmt.Errorf("--default-cluster: %w", err)
	}
	if external {
		if spec.Etcd != (v1alpha1.Etcd{}) {
			return nil, errors.New("--etcd-servers contradicts the etcd in --default-cluster")
		}
		key := s.etcdSecretKey()
		spec.Etcd.External = &v1alpha1.ExternalEtcd{Endpoints: s.etcdServers, SecretRef: v1alpha1.SecretReference{Namespace: key.Namespace, Name: key.Name}}
	}
	return spec, nil
}

func (s *settings) etcdSecretKey() client.ObjectKey {
	if namespace, name, qualified := strings.Cut(s.etcdSecret, "/"); qualified {
		return client.ObjectKey{Namespace: namespace, Name: name}
	}
	return client.ObjectKey{Namespace: metav1.NamespaceDefault, Name: s.etcdSecret}
}
