package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/k8syncer/controllers"
	"github.com/quintet-operators/quintet/k8syncer/internal/cluster"
	"github.com/quintet-operators/quintet/k8syncer/internal/manifest"
)

func (a *app) removeFinalizersCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "remove-finalizers",
		Short: "Take k8syncer's finalizers off all objects",
		Long: `Take k8syncer's finalizers, and gardener/k8syncer's, off all objects. Stop the operator first.
With --config, only the kinds and namespaces of its syncs are searched.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.removeFinalizers(command, dryRun) },
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "List the objects, and change nothing.")
	return command
}

func (a *app) removeFinalizers(command *cobra.Command, dryRun bool) error {
	ctx := command.Context()
	c, err := a.connect()
	if err != nil {
		return err
	}
	queries, errs := a.finalizedKinds(ctx, c)
	var searched atomic.Int64
	defer showProgress(ctx, command.ErrOrStderr(), func() string { return fmt.Sprintf("%d objects searched", searched.Load()) })()
	found := 0
	for _, query := range queries {
		_, err := c.List(ctx, query, func(obj *unstructured.Unstructured) error {
			searched.Add(1)
			if !slices.ContainsFunc(obj.GetFinalizers(), controllers.IsFinalizer) {
				return nil
			}
			if !dryRun {
				if err := release(ctx, c.Objects(query.Kind, obj.GetNamespace()), obj.GetName()); err != nil {
					errs = errors.Join(errs, err)
					return nil
				}
			}
			found++
			fmt.Fprintln(command.OutOrStdout(), manifest.KeyOf(obj))
			return nil
		})
		errs = errors.Join(errs, client.IgnoreNotFound(err)) // The kind may have gone since it was found.
	}
	verb := "released"
	if dryRun {
		verb = "would be released"
	}
	fmt.Fprintf(command.OutOrStdout(), "%d objects %s\n", found, verb)
	return errs
}

func (a *app) finalizedKinds(ctx context.Context, c *cluster.Client) (queries []cluster.Query, errs error) {
	if a.configFile == "" {
		kinds, err := c.Kinds(ctx)
		for _, kind := range kinds {
			queries = append(queries, cluster.Query{Kind: kind})
		}
		return queries, err
	}
	cfg, err := a.loadConfig()
	if err != nil {
		return nil, err
	}
	for _, sync := range cfg.SyncConfigs {
		kinds, err := c.Resolve(ctx, &sync.Resource)
		if !errors.Is(err, cluster.ErrNotServed) { // Then it has no objects to hold.
			errs = errors.Join(errs, err)
		}
		for _, kind := range kinds {
			for _, namespace := range sync.Resource.WatchedNamespaces() {
				queries = append(queries, cluster.Query{Kind: kind, Namespace: namespace})
			}
		}
	}
	return queries, errs
}

func release(ctx context.Context, objects dynamic.ResourceInterface, name string) error {
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		obj, err := objects.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		obj.SetFinalizers(slices.DeleteFunc(obj.GetFinalizers(), controllers.IsFinalizer))
		_, err = objects.Update(ctx, obj, metav1.UpdateOptions{FieldManager: "k8syncer"})
		return err
	}))
}
