// Package bootstrap is the command line and the manager that every operator starts with.
//
//	operator := bootstrap.New("dns-operator", version)
//	operator.Configure = func(options *manager.Options) error { ... }
//	operator.Setup = func(ctx context.Context, mgr manager.Manager) error { ... }
//	command := operator.Command()
//	command.Flags().DurationVar(...)
//	bootstrap.Run(command)
package bootstrap

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quintet-operators/quintet/shared/apply"
)

// Operator is a program that runs controllers. Its settings hold the flags' defaults until
// the command line is parsed, and their values after that.
type Operator struct {
	Name    string
	Version string

	Kubeconfig         string
	MetricsAddress     string
	SecureMetrics      bool
	HealthProbeAddress string
	Concurrency        int
	LeaderElection     LeaderElection
	LogLevel           slog.Level
	LogFormat          string
	// GCPercent takes the place of GOGC, unless that is set.
	GCPercent int
	// LogOptions style the log. LogLevel takes the place of their level.
	LogOptions slog.HandlerOptions
	// Selector picks this shard's objects. Configure puts it on the cache of the operator's own kinds.
	Selector labels.Selector

	// LoadRESTConfig reads the value of --kubeconfig. The default is the function of that name.
	LoadRESTConfig func(kubeconfig string) (*rest.Config, error)
	// Configure, if set, adds to the scheme and narrows the cache before the manager is made.
	Configure func(*manager.Options) error
	// Setup adds the controllers.
	Setup func(context.Context, manager.Manager) error
}

// LeaderElection holds the settings of the Lease that lets one replica act at a time.
type LeaderElection struct {
	Enabled       bool
	Name          string
	Namespace     string
	LeaseDuration time.Duration
	RenewDeadline time.Duration
	RetryPeriod   time.Duration

	// named says that Name was given on the command line.
	named bool
}

// New returns an operator with the default settings. Version is the content of its VERSION file.
func New(name, version string) *Operator {
	return &Operator{
		Name:               name,
		Version:            strings.TrimSpace(version),
		MetricsAddress:     ":8080",
		HealthProbeAddress: ":8081",
		Concurrency:        10,
		LeaderElection: LeaderElection{
			Name:          name + ".quintet.dev",
			LeaseDuration: 15 * time.Second,
			RenewDeadline: 10 * time.Second,
			// A standby looks at most 2.2 periods apart, so it takes a released Lease within 2 s.
			RetryPeriod: 750 * time.Millisecond,
		},
		// An operator's heap is nearly all cache, which Go's default would let take twice its size.
		GCPercent:      25,
		LogFormat:      "json",
		Selector:       labels.Everything(),
		LoadRESTConfig: LoadRESTConfig,
	}
}

// LoadRESTConfig reads the given kubeconfig. Without one it looks where kubectl does:
// at KUBECONFIG, in the home directory, and then for a Pod's ServiceAccount.
func LoadRESTConfig(kubeconfig string) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = kubeconfig
	cfg, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster to connect to: pass --kubeconfig or set KUBECONFIG")
	}
	return cfg, err
}

// RESTConfig returns the connection to the cluster that the flags name.
func (o *Operator) RESTConfig() (*rest.Config, error) {
	cfg, err := o.LoadRESTConfig(o.Kubeconfig)
	if err != nil {
		return nil, err
	}
	cfg.UserAgent = o.Name + "/" + o.Version
	cfg.QPS = -1 // The API server's priority and fairness does this better.
	return cfg, nil
}

// NewManager returns a manager with the operator's controllers, ready to start.
func (o *Operator) NewManager(ctx context.Context, cfg *rest.Config) (manager.Manager, error) {
	options, err := o.managerOptions()
	if err != nil {
		return nil, err
	}
	mgr, err := manager.New(cfg, options)
	if err != nil {
		return nil, fmt.Errorf("creating the manager: %w", err)
	}
	if err := errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("cache", synced(mgr.GetCache()))); err != nil {
		return nil, err
	}
	return mgr, o.Setup(ctx, mgr)
}

func (o *Operator) run(ctx context.Context) error {
	o.tuneMemory()
	cfg, err := o.RESTConfig()
	if err != nil {
		return err
	}
	mgr, err := o.NewManager(ctx, cfg)
	if err != nil {
		return err
	}
	log.Log.Info("Starting", "operator", o.Name, "version", o.Version)
	return mgr.Start(ctx)
}

func (o *Operator) managerOptions() (manager.Options, error) {
	if o.Concurrency < 1 {
		return manager.Options{}, fmt.Errorf("--concurrency must be at least 1, not %d", o.Concurrency)
	}
	scheme := runtime.NewScheme()
	if err := clientgoscheme.AddToScheme(scheme); err != nil {
		return manager.Options{}, err
	}
	options := manager.Options{
		Scheme:                 scheme,
		Cache:                  cache.Options{DefaultTransform: apply.TrimManagedFields},
		Client:                 client.Options{FieldOwner: o.Name},
		Metrics:                o.metricsOptions(),
		HealthProbeBindAddress: o.HealthProbeAddress,
		Controller: config.Controller{
			MaxConcurrentReconciles: o.Concurrency,
			ReconciliationTimeout:   5 * time.Minute,
			// A standby fills its caches, so that it can act as soon as it leads.
			EnableWarmup: new(true),
			// The check is per process, and tests start several managers in one.
			SkipNameValidation: new(true),
		},
		LeaderElection:          o.LeaderElection.Enabled,
		LeaderElectionID:        o.leaseName(),
		LeaderElectionNamespace: o.LeaderElection.Namespace,
		LeaseDuration:           &o.LeaderElection.LeaseDuration,
		RenewDeadline:           &o.LeaderElection.RenewDeadline,
		RetryPeriod:             &o.LeaderElection.RetryPeriod,
		// Safe because the process ends when the manager does.
		LeaderElectionReleaseOnCancel: true,
		// Shorter than a Pod's default grace period, which leaves time to release the Lease.
		GracefulShutdownTimeout: new(25 * time.Second),
	}
	if o.Configure == nil {
		return options, nil
	}
	err := o.Configure(&options)
	return options, err
}

// leaseName gives each shard a Lease of its own. A given name stays as it is, so that
// the old and the new Pods of a release whose selector changes do not both lead.
func (o *Operator) leaseName() string {
	if o.LeaderElection.named || o.Selector.Empty() {
		return o.LeaderElection.Name
	}
	digest := sha256.Sum256([]byte(o.Selector.String()))
	return fmt.Sprintf("%x.%s", digest[:5], o.LeaderElection.Name)
}

func (o *Operator) tuneMemory() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(o.GCPercent)
	}
	// The charts set Go's limit to the container's, but the kernel also counts memory that Go does not.
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		debug.SetMemoryLimit(limit / 10 * 9)
	}
}

// synced fails while a watch has not listed its objects, as with missing RBAC.
func synced(informers cache.Cache) healthz.Checker {
	return func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), 500*time.Millisecond)
		defer cancel()
		if !informers.WaitForCacheSync(ctx) {
			return errors.New("the caches have not synced")
		}
		return nil
	}
}
