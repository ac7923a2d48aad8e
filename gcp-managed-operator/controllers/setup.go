// Package controllers reconciles the Cluster API kinds for GKE.
package controllers

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	bootstrapv1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/bootstrap/v1beta1"
	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
	"github.com/quintet-operators/quintet/gcp-managed-operator/internal/google"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/bootstrap"
	"github.com/quintet-operators/quintet/shared/status"
)

// Name is the operator's name.
const Name = "gcp-managed-operator"

// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=gcpmanagedclusters;gcpmanagedcontrolplanes;gcpmanagedmachinepools,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=gcpmanagedclusters/status;gcpmanagedcontrolplanes/status;gcpmanagedmachinepools/status,verbs=patch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=gkeconfigs,verbs=get;list;watch
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=gkeconfigs/status,verbs=patch
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters,verbs=get;list;watch
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machinepools,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;create;update
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

type settings struct {
	google           google.Config
	namespace        string
	watchFilter      string
	syncPeriod       time.Duration
	reconcileTimeout time.Duration
}

// NewOperator returns the operator, and the command whose flags configure it.
func NewOperator(version string) (*bootstrap.Operator, *cobra.Command) {
	var s settings
	operator := bootstrap.New(Name, version)
	operator.Configure = func(options *manager.Options) error { return s.configure(operator, options) }
	operator.Setup = s.setup
	operator.LoadRESTConfig = func(kubeconfig string) (*rest.Config, error) {
		config, err := bootstrap.LoadRESTConfig(kubeconfig)
		if err == nil {
			// The API server dislikes the finalizers' names, which have to stay, and says so for every object.
			config.WarningHandlerWithContext = log.NewKubeAPIWarningLogger(log.KubeAPIWarningLoggerOptions{Deduplicate: true})
		}
		return config, err
	}

	command := operator.Command()
	command.Short = "Runs GKE clusters and node pools for Cluster API."
	flags := command.Flags()
	flags.StringVar(&s.namespace, "namespace", "", "Act only on objects in this namespace.")
	flags.StringVar(&s.watchFilter, "watch-filter", "", "Act only on objects whose "+clusterv1.WatchLabel+" label has this value.")
	flags.DurationVar(&s.syncPeriod, "sync-period", 10*time.Minute, "Time between two checks of a settled cluster for drift.")
	flags.DurationVar(&s.reconcileTimeout, "reconcile-timeout", 5*time.Minute, "Longest time for one pass over an object. No pass waits for an operation.")
	flags.DurationVar(&s.google.PollInterval, "operation-poll-interval", time.Second, "Time between two listings of a project's operations, while any is awaited.")
	flags.Float64Var(&s.google.ProjectQPS, "project-qps", 25, "Calls a second to each Google API in each project, besides polling.")
	flags.StringVar(&s.google.CredentialsFile, "credentials-file", "", "The operator's own Google credential file. Defaults to Application Default Credentials.")
	flags.StringVar(&s.google.KubeconfigServiceAccount, "kubeconfig-service-account", "", "Service account whose token goes in the kubeconfig Secrets of clusters without credentialsRef, or self for the operator's own token.")
	flags.StringVar(&s.google.Endpoints.Container, "container-endpoint", "", "https URL of the GKE API.")
	flags.StringVar(&s.google.Endpoints.Compute, "compute-endpoint", "", "https URL of the Compute Engine API.")
	flags.StringVar(&s.google.Endpoints.IAM, "iam-endpoint", "", "https URL of the IAM Credentials API.")
	flags.StringVar(&s.google.Endpoints.ResourceManager, "resource-manager-endpoint", "", "https URL of the Resource Manager API.")
	flags.StringVar(&s.google.CAFile, "google-ca-file", "", "PEM roots to trust for those endpoints, beside the public ones.")
	flags.StringSliceVar(&s.google.AllowedEndpoints, "allowed-endpoints", nil, "https URLs, beside Google's, that serviceEndpoints and per-cluster credentials may name.")
	flags.StringSliceVar(&s.google.AllowedTokenFiles, "allowed-token-files", nil, "Files that a per-cluster external_account credential may read its token from.")
	for alias, name := range map[string]string{
		"health-addr":               "health-probe-bind-address",
		"leader-election-namespace": "leader-elect-resource-namespace",
		"gcpmachine-concurrency":    "concurrency",
		"gkeconfig-concurrency":     "concurrency",
		"gcpcluster-concurrency":    "concurrency",
	} {
		bootstrap.Alias(flags, alias, "", name)
	}
	bootstrap.Alias(command.PersistentFlags(), "v", "v", "log-level")
	return operator, command
}

func (s *settings) configure(operator *bootstrap.Operator, options *manager.Options) error {
	if s.syncPeriod <= 0 || s.reconcileTimeout <= 0 {
		return errors.New("--sync-period and --reconcile-timeout must be above 0")
	}
	if err := errors.Join(infrav1.AddToScheme(options.Scheme), bootstrapv1.AddToScheme(options.Scheme), clusterv1.AddToScheme(options.Scheme)); err != nil {
		return err
	}
	if s.namespace != "" {
		options.Cache.DefaultNamespaces = map[string]cache.Config{s.namespace: {}}
	}
	options.Cache.ByObject = map[client.Object]cache.ByObject{
		&infrav1.GCPManagedCluster{}:      {Label: operator.Selector},
		&infrav1.GCPManagedControlPlane{}: {Label: operator.Selector},
		&infrav1.GCPManagedMachinePool{}:  {Label: operator.Selector},
		&bootstrapv1.GKEConfig{}:          {Label: operator.Selector},
		&corev1.Secret{}:                  {Label: apply.Selector(Name)},
		&clusterv1.Cluster{}:              {Transform: withoutStatus},
		&clusterv1.MachinePool{}:          {Transform: withoutStatus},
	}
	return nil
}

// withoutStatus drops the bulk of Cluster API's objects, which the operator never reads.
func withoutStatus(obj any) (any, error) {
	switch obj := obj.(type) {
	case *clusterv1.Cluster:
		obj.Status, obj.ManagedFields = clusterv1.ClusterStatus{}, nil
	case *clusterv1.MachinePool:
		obj.Status, obj.ManagedFields, obj.Spec.ProviderIDList = clusterv1.MachinePoolStatus{}, nil, nil
	}
	return obj, nil
}

func (s *settings) setup(ctx context.Context, mgr manager.Manager) error {
	s.google.ShareReadsFor = min(5*time.Second, s.syncPeriod/2)
	cloud, err := google.New(ctx, s.google)
	if err != nil {
		return err
	}
	for _, kind := range []client.Object{&infrav1.GCPManagedCluster{}, &infrav1.GCPManagedControlPlane{}, &infrav1.GCPManagedMachinePool{}, &bootstrapv1.GKEConfig{}} {
		if err := mgr.GetFieldIndexer().IndexField(ctx, kind, clusterIndex, func(obj client.Object) []string { return []string{clusterNameOf(obj)} }); err != nil {
			return err
		}
	}
	common := Reconciler{
		Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Recorder: mgr.GetEventRecorder(Name), Cloud: cloud,
		SyncPeriod: s.syncPeriod, WatchFilterValue: s.watchFilter, ReconcileTimeout: s.reconcileTimeout,
	}
	return errors.Join(
		bootstrap.ExportWhileLeading(mgr, fleet{mgr.GetCache()}),
		bootstrap.ExportWhileLeading(mgr, status.Census(mgr.GetCache(), &infrav1.GCPManagedClusterList{}, &infrav1.GCPManagedControlPlaneList{}, &infrav1.GCPManagedMachinePoolList{})),
		(&GCPManagedClusterReconciler{common}).SetupWithManager(mgr),
		(&GCPManagedControlPlaneReconciler{common}).SetupWithManager(mgr),
		(&GCPManagedMachinePoolReconciler{common}).SetupWithManager(mgr),
		(&tokenReconciler{common}).SetupWithManager(mgr),
		(&GKEConfigReconciler{common}).SetupWithManager(mgr),
	)
}
