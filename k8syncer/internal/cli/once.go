package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pmezard/go-difflib/difflib"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/controllers"
	"github.com/quintet-operators/quintet/k8syncer/internal/mirror"
)

// adHoc describes a mirror in a directory by flags, for use without a configuration file.
type adHoc struct {
	dir, selector          string
	namespaces, recipients []string
	exclude                []string
}

var adHocFlags = []string{"output", "namespace", "selector", "exclude-kind", "age-recipient"}

func (h *adHoc) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVarP(&h.dir, "output", "o", "", "Without --config: the directory that mirrors every kind.")
	flags.StringSliceVarP(&h.namespaces, "namespace", "n", nil, "Without --config: only these namespaces, by name or glob.")
	flags.StringVarP(&h.selector, "selector", "l", "", "Without --config: only objects with these labels.")
	flags.StringSliceVar(&h.exclude, "exclude-kind", nil, "Without --config: leave out these kinds, as in Secret or Job.batch.")
	flags.StringSliceVar(&h.recipients, "age-recipient", nil, "Without --config: encrypt Secrets to these age public keys, instead of leaving out their values.")
}

func (h *adHoc) config() (*config.Config, error) {
	resource := config.Resource{Group: config.Wildcard, Kind: config.Wildcard, Namespaces: h.namespaces, LabelSelector: h.selector}
	for _, kind := range h.exclude {
		resource.Exclude = append(resource.Exclude, config.GroupKind(schema.ParseGroupKind(kind)))
	}
	cfg := &config.Config{
		SyncConfigs: []config.Sync{{ID: "all", Resource: resource, StorageRefs: []config.StorageRef{{Name: "output"}}}},
		StorageDefinitions: []config.Storage{{
			Name:       "output",
			Type:       config.StorageFilesystem,
			Filesystem: &config.Filesystem{RootPath: h.dir},
			Secrets:    config.Secrets{AgeRecipients: h.recipients},
		}},
	}
	cfg.Complete()
	return cfg, cfg.Validate()
}

func (a *app) configOrFlags(command *cobra.Command, h *adHoc) (*config.Config, error) {
	if a.configFile == "" {
		if h.dir == "" {
			return nil, errors.New("pass --output DIR, or --config FILE")
		}
		return h.config()
	}
	if i := slices.IndexFunc(adHocFlags, command.Flags().Changed); i >= 0 {
		return nil, fmt.Errorf("--%s cannot be combined with --config", adHocFlags[i])
	}
	return a.loadConfig()
}

// withSnapshot lists the cluster once, and calls use for each storage. A kind or storage that fails stops no other.
func (a *app) withSnapshot(command *cobra.Command, cfg *config.Config, use func(*controllers.Storage) error) error {
	restConfig, err := a.RESTConfig()
	if err != nil {
		return err
	}
	storages, err := controllers.OpenStorages(cfg)
	if err != nil {
		return err
	}
	var read atomic.Int64
	defer showProgress(command.Context(), command.ErrOrStderr(), func() string { return fmt.Sprintf("%d objects read", read.Load()) })()

	var errs error
	for i := range cfg.SyncConfigs {
		controller, err := controllers.NewController(restConfig, &cfg.SyncConfigs[i], storages)
		if err != nil {
			return err
		}
		errs = errors.Join(errs, controller.ListOnce(command.Context(), func() { read.Add(1) }))
	}
	for _, name := range slices.Sorted(maps.Keys(storages)) {
		if err := use(storages[name]); err != nil {
			errs = errors.Join(errs, fmt.Errorf("storage %s: %w", name, err))
		}
	}
	return errs
}

// showProgress prints a line every two seconds until stop is called.
func showProgress(ctx context.Context, out io.Writer, status func() string) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for began := time.Now(); ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(2 * time.Second):
				fmt.Fprintf(out, "%s: %s\n", time.Since(began).Round(time.Second), status())
			}
		}
	}()
	return stop
}

func (a *app) exportCommand() *cobra.Command {
	var h adHoc
	command := &cobra.Command{
		Use:   "export",
		Short: "Bring the storages up to date once, and exit",
		Long:  "Bring the storages up to date once, and exit. Nothing is written to the cluster.",
		Example: `  k8syncer export --output ./mirror --namespace 'team-*'
  k8syncer export --config config.yaml`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			cfg, err := a.configOrFlags(command, &h)
			if err != nil {
				return err
			}
			if h.dir != "" {
				if err := os.MkdirAll(h.dir, 0o755); err != nil {
					return err
				}
			}
			return a.withSnapshot(command, cfg, func(storage *controllers.Storage) error {
				err := storage.Flush(command.Context())
				fmt.Fprintf(command.OutOrStdout(), "%s: %d files written or removed\n", cmp.Or(h.dir, storage.Definition.Name), storage.Written())
				return err
			})
		},
	}
	h.addFlags(command)
	return command
}

func (a *app) diffCommand() *cobra.Command {
	var h adHoc
	var namesOnly bool
	command := &cobra.Command{
		Use:   "diff",
		Short: "Show how the storages differ from the cluster",
		Long:  "Show how the storages differ from the cluster. It changes nothing, and fails if they differ.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			cfg, err := a.configOrFlags(command, &h)
			if err != nil {
				return err
			}
			count := 0
			err = a.withSnapshot(command, cfg, func(storage *controllers.Storage) error {
				differences, err := storage.Diff(command.Context())
				count += len(differences)
				for _, d := range differences {
					err = errors.Join(err, printDifference(command.OutOrStdout(), storage.Definition.Name, d, namesOnly))
				}
				return err
			})
			if err == nil && count > 0 {
				return fmt.Errorf("%d files differ", count)
			}
			return err
		},
	}
	h.addFlags(command)
	command.Flags().BoolVar(&namesOnly, "name-only", false, "List the files that differ, without their content.")
	return command
}

func printDifference(out io.Writer, storage string, d mirror.Difference, namesOnly bool) error {
	verdict := "differs"
	switch {
	case !d.Stored.Exists():
		verdict = "only in the cluster"
	case !d.Wanted.Exists():
		verdict = "only in the storage"
	}
	fmt.Fprintf(out, "%s: %s: %s\n", storage, d.Path, verdict)
	// Encrypted, a Secret's diff says nothing. In clear, it does not belong in a CI log.
	if namesOnly || d.Key.Group == "" && d.Key.Kind == "Secret" {
		return nil
	}
	lines := func(text string) []string { return slices.Collect(strings.Lines(text)) }
	return difflib.WriteUnifiedDiff(out, difflib.UnifiedDiff{
		A: lines(d.Stored.String()), FromFile: "storage/" + d.Path,
		B: lines(d.Wanted.String()), ToFile: "cluster/" + d.Path,
		Context: 3,
	})
}
