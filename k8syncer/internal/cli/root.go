// Package cli is k8syncer's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/controllers"
	"github.com/quintet-operators/quintet/shared/bootstrap"
)

// app holds what all commands share.
type app struct {
	*bootstrap.Operator
	configFile string
}

// New returns the root command, which runs the operator.
func New(version string) *cobra.Command {
	a := &app{Operator: bootstrap.New("k8syncer", version)}
	a.LoadRESTConfig = loadRESTConfig
	// The heap is mostly the text of files, which a collection need not scan, so collecting often is cheap.
	a.GCPercent = 20
	var cfg *config.Config
	a.Configure = func(options *manager.Options) (err error) {
		// The cluster that is mirrored may be another than the one that runs the Pod and holds its Lease.
		if a.LeaderElection.Enabled && a.LeaderElection.Namespace == "" && a.Kubeconfig != "" {
			if options.LeaderElectionConfig, err = rest.InClusterConfig(); err != nil {
				return fmt.Errorf("outside a Pod, --leader-elect needs --leader-elect-resource-namespace: %w", err)
			}
		}
		return nil
	}
	a.Setup = func(_ context.Context, mgr manager.Manager) error {
		return controllers.AddToManager(mgr, cfg, a.Selector)
	}

	root := a.Command()
	root.Short = "Mirror the objects of a cluster into git or a directory, and back"
	root.Example = `  k8syncer export --output ./mirror     # try it: write the cluster to a directory, once
  k8syncer --config config.yaml         # keep the storages up to date`
	root.PreRunE = func(*cobra.Command, []string) (err error) {
		cfg, err = a.loadConfig()
		return err
	}
	root.PersistentFlags().StringVar(&a.configFile, "config", "", "Path of the configuration file.")
	a.addLogFlags(root)
	root.AddCommand(a.validateCommand(), a.exportCommand(), a.diffCommand(), a.restoreCommand(), a.removeFinalizersCommand())
	return root
}

// addLogFlags adds those of gardener/k8syncer.
func (a *app) addLogFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	bootstrap.Alias(flags, "verbosity", "v", "log-level")
	bootstrap.Alias(flags, "format", "f", "log-format")
	dev := flags.Bool("dev", false, "Log as text, at level debug.")
	cli := flags.Bool("cli", false, "Log as text.")
	noTime := flags.Bool("disable-timestamp", false, "Leave the time out of the log.")
	noCaller := flags.Bool("disable-caller", true, "Leave the source line out of the log.")
	flags.Bool("disable-stacktrace", true, "")
	_ = flags.MarkDeprecated("disable-stacktrace", "the log has no stack traces") // The flag exists.

	startLogging := root.PersistentPreRunE
	root.PersistentPreRunE = func(command *cobra.Command, args []string) error {
		forPeople := command != root
		if (*dev || *cli || forPeople) && !flags.Changed("format") && !flags.Changed("log-format") {
			a.LogFormat = "text"
		}
		if *dev && !flags.Changed("verbosity") && !flags.Changed("log-level") {
			a.LogLevel = slog.LevelDebug
		}
		a.LogOptions.AddSource = !*noCaller
		if *noTime || forPeople {
			a.LogOptions.ReplaceAttr = dropTime
		}
		command.SetContext(logr.NewContext(command.Context(), log.Log))
		return startLogging(command, args)
	}
}

func dropTime(groups []string, attr slog.Attr) slog.Attr {
	if len(groups) == 0 && attr.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return attr
}

func (a *app) loadConfig() (*config.Config, error) {
	if a.configFile == "" {
		return nil, errors.New("--config is required; to try k8syncer without one, run: k8syncer export --output DIR")
	}
	return config.Load(a.configFile)
}

// loadRESTConfig also takes a directory that holds either kubeconfig, or host, token and ca.crt.
func loadRESTConfig(name string) (*rest.Config, error) {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return bootstrap.LoadRESTConfig(name)
	}
	if _, err := os.Stat(filepath.Join(name, "kubeconfig")); err == nil {
		return bootstrap.LoadRESTConfig(filepath.Join(name, "kubeconfig"))
	}
	host, err := os.ReadFile(filepath.Join(name, "host"))
	if err != nil {
		return nil, fmt.Errorf("a directory for --kubeconfig must hold kubeconfig, or host, token and ca.crt: %w", err)
	}
	cfg := &rest.Config{Host: strings.TrimSpace(string(host)), BearerTokenFile: filepath.Join(name, "token")}
	if _, err := os.Stat(filepath.Join(name, "ca.crt")); err == nil {
		cfg.CAFile = filepath.Join(name, "ca.crt")
	}
	return cfg, nil
}

func (a *app) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate [FILE]",
		Short: "Check a configuration file, and say what it mirrors",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				a.configFile = args[0]
			}
			cfg, err := a.loadConfig()
			if err != nil {
				return err
			}
			for _, sync := range cfg.SyncConfigs {
				var places []string
				for _, ref := range sync.StorageRefs {
					places = append(places, filepath.Join(ref.Name, ref.Dir()))
				}
				fmt.Fprintf(command.OutOrStdout(), "%s: %s -> %s\n", sync.ID, &sync.Resource, strings.Join(places, ", "))
			}
			fmt.Fprintln(command.OutOrStdout(), "The configuration is valid.")
			return nil
		},
	}
}
