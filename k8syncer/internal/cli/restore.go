package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"filippo.io/age"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/quintet-operators/quintet/k8syncer/config"
	"github.com/quintet-operators/quintet/k8syncer/internal/cluster"
	"github.com/quintet-operators/quintet/k8syncer/internal/dirstore"
	"github.com/quintet-operators/quintet/k8syncer/internal/gitstore"
	"github.com/quintet-operators/quintet/k8syncer/internal/layout"
	"github.com/quintet-operators/quintet/k8syncer/internal/restore"
	"github.com/quintet-operators/quintet/k8syncer/persist"
)

// origin is where a restore reads from.
type origin struct{ from, storage, branch, commit, path string }

func (a *app) restoreCommand() *cobra.Command {
	var (
		source            origin
		options           restore.Options
		keyFile, selector string
	)
	command := &cobra.Command{
		Use:   "restore",
		Short: "Create the objects of a mirror in the cluster",
		Long: `Create the objects of a mirror in the cluster, in the order of their dependencies.
It deletes nothing, leaves existing objects alone unless told otherwise, and can be repeated.`,
		Example: `  k8syncer restore --from ./mirror --dry-run
  k8syncer restore --config config.yaml --commit 1a2b3c4 --namespace shop --age-key-file key.txt`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if options.Filter.Selector, err = labels.Parse(selector); err != nil {
				return fmt.Errorf("--selector: %w", err)
			}
			if options.Identities, err = readIdentities(keyFile); err != nil {
				return err
			}
			return a.restore(command, source, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&source.from, "from", "", "Without --config: a directory, or the URL of a git repository.")
	flags.StringVar(&source.storage, "storage", "", "The storage of the configuration to read, if it has several.")
	flags.StringVar(&source.branch, "branch", "", "The branch to read. Defaults to the storage's, or master.")
	flags.StringVar(&source.commit, "commit", "", "The commit or tag to read. Defaults to the tip of the branch.")
	flags.StringVar(&source.path, "path", "", "The directory to read. Defaults to the syncs' subPaths, or everything.")
	flags.StringSliceVarP(&options.Filter.Namespaces, "namespace", "n", nil, "Only these namespaces, by name or glob.")
	flags.StringSliceVar(&options.Filter.Kinds, "kind", nil, "Only these kinds, as in Secret or Deployment.apps.")
	flags.StringSliceVar(&options.Filter.Names, "name", nil, "Only objects with these names or globs.")
	flags.StringVarP(&selector, "selector", "l", "", "Only objects with these labels.")
	flags.StringVar(&keyFile, "age-key-file", os.Getenv("SOPS_AGE_KEY_FILE"), "The age private keys that decrypt Secrets. Defaults to SOPS_AGE_KEY_FILE.")
	flags.BoolVar(&options.DryRun, "dry-run", false, "Say what would happen, and change nothing.")
	flags.BoolVar(&options.Overwrite, "overwrite", false, "Replace objects that exist.")
	return command
}

func (a *app) restore(command *cobra.Command, source origin, options restore.Options) error {
	ctx, out := command.Context(), command.OutOrStdout()
	client, err := a.connect()
	if err != nil {
		return err
	}
	var done atomic.Int64
	defer showProgress(ctx, command.ErrOrStderr(), func() string {
		if done.Load() == 0 {
			return "reading the mirror"
		}
		return fmt.Sprintf("%d objects done", done.Load())
	})()
	files, err := a.read(ctx, source)
	if err != nil {
		return err
	}
	counts := map[restore.Outcome]int{}
	options.Report = func(result restore.Result) {
		done.Add(1)
		counts[result.Outcome]++
		fmt.Fprintln(out, strings.TrimSuffix(fmt.Sprintf("%-8s %s: %s", result.Outcome, result.Subject, result.Reason), ": "))
	}
	if err := restore.Run(ctx, client, files, options); err != nil {
		return err
	}
	printSummary(out, counts, options.DryRun)
	if failed := counts[restore.Failed]; failed > 0 {
		return fmt.Errorf("%d objects failed; remove the cause and run the same command again", failed)
	}
	return nil
}

func printSummary(out io.Writer, counts map[restore.Outcome]int, dryRun bool) {
	var parts []string
	for _, outcome := range []restore.Outcome{restore.Created, restore.Replaced, restore.Exists, restore.Skipped, restore.Orphaned, restore.Failed} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", outcome, counts[outcome]))
		}
	}
	if dryRun {
		parts = append(parts, "dry run: nothing was changed")
	}
	fmt.Fprintln(out, strings.Join(parts, ", "))
}

func (a *app) connect() (*cluster.Client, error) {
	restConfig, err := a.RESTConfig()
	if err != nil {
		return nil, err
	}
	return cluster.New(restConfig)
}

func readIdentities(name string) ([]age.Identity, error) {
	if name == "" {
		return nil, nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("--age-key-file: %w", err)
	}
	defer file.Close()
	identities, err := age.ParseIdentities(file)
	if err != nil { // Its text may quote a part of the key.
		return nil, fmt.Errorf("--age-key-file: %s is not a file of age private keys, as age-keygen writes it", name)
	}
	return identities, nil
}

// read returns the files to restore.
func (a *app) read(ctx context.Context, source origin) (persist.Files, error) {
	storage, filter, err := a.locate(source)
	if err != nil {
		return nil, err
	}
	if source.path != "" {
		filter.Dirs = []string{config.StorageRef{SubPath: source.path}.Dir()}
	}
	switch {
	case storage.Type == config.StorageGit:
		if source.branch != "" {
			storage.Git.Branch = source.branch
		}
		store, err := gitstore.New(storage.Git, os.TempDir(), filter)
		if err != nil {
			return nil, err
		}
		return store.LoadRevision(ctx, source.commit)
	case source.commit != "" || source.branch != "":
		return nil, errors.New("--commit and --branch need a git storage")
	case storage.DiskPath() == "":
		return nil, fmt.Errorf("storage %s is in memory, so there is nothing to read", storage.Name)
	default:
		return dirstore.New(storage.DiskPath(), filter).Load(ctx)
	}
}

func (a *app) locate(source origin) (*config.Storage, persist.Filter, error) {
	if (a.configFile == "") == (source.from == "") {
		return nil, persist.Filter{}, errors.New("pass either --from or --config")
	}
	if source.from != "" {
		filter := persist.Filter{Dirs: []string{"."}, Suffixes: []string{".yaml", ".yml"}}
		if isURL := strings.Contains(source.from, "://"); !isURL && source.commit == "" && source.branch == "" {
			return &config.Storage{Type: config.StorageFilesystem, Filesystem: &config.Filesystem{RootPath: source.from}}, filter, nil
		}
		git := &config.Git{URL: source.from}
		git.Complete()
		return &config.Storage{Type: config.StorageGit, Git: git}, filter, nil
	}

	cfg, err := a.loadConfig()
	if err != nil {
		return nil, persist.Filter{}, err
	}
	used := slices.DeleteFunc(cfg.StorageDefinitions, func(s config.Storage) bool { return len(cfg.DirsOf(s.Name)) == 0 })
	var names []string
	for _, storage := range used {
		names = append(names, storage.Name)
	}
	i := slices.Index(names, source.storage)
	if source.storage == "" && len(names) == 1 {
		i = 0
	}
	if i < 0 {
		return nil, persist.Filter{}, fmt.Errorf("pass --storage with one of: %s", strings.Join(names, ", "))
	}
	storage := &used[i]
	return storage, persist.Filter{Dirs: cfg.DirsOf(storage.Name), Suffixes: []string{layout.New(storage.Filesystem).Suffix}}, nil
}
