// Command dns-operator keeps each Cluster API cluster's endpoint name on its live control-plane Machines.
package main

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quintet-operators/quintet/dns-operator/controllers"
	"github.com/quintet-operators/quintet/shared/bootstrap"
)

//go:embed VERSION
var version string

func main() {
	bootstrap.Run(newCommand())
}

func newCommand() *cobra.Command {
	reconciler := &controllers.ClusterReconciler{Options: controllers.DefaultOptions()}
	operator := bootstrap.New(controllers.Name, version)
	operator.Configure = func(options *manager.Options) error { return reconciler.Configure(options, operator.Selector) }
	operator.Setup = func(ctx context.Context, mgr manager.Manager) error {
		if err := bootstrap.ExportWhileLeading(mgr, reconciler.Metrics()); err != nil {
			return err
		}
		return reconciler.SetupWithManager(ctx, mgr)
	}

	command := operator.Command()
	command.Short = "Keep each Cluster API cluster's endpoint name on its live control-plane Machines"
	reconciler.AddFlags(command.Flags())
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := reconciler.Complete(); err != nil {
			return err
		}
		if err := awaitCRDs(command.Context(), operator); err != nil || command.Context().Err() != nil {
			return err
		}
		return run(command, args)
	}
	command.AddCommand(newReleaseHooksCommand(operator))
	return command
}

func newReleaseHooksCommand(operator *bootstrap.Operator) *cobra.Command {
	command := &cobra.Command{
		Use:   "release-hooks",
		Short: "Remove the operator's pre-drain hooks, once it has been uninstalled",
		Args:  cobra.NoArgs,
	}
	shard := command.Flags().String("watch-label-selector", "", "Leave alone the Clusters that do not match this label selector.")
	command.RunE = func(command *cobra.Command, _ []string) error {
		selector, err := labels.Parse(*shard)
		if err != nil {
			return fmt.Errorf("--watch-label-selector: %w", err)
		}
		config, err := operator.RESTConfig()
		if err != nil {
			return err
		}
		c, err := client.New(config, client.Options{FieldOwner: operator.Name})
		if err != nil {
			return err
		}
		released, err := controllers.ReleaseHooks(command.Context(), c, selector)
		log.Log.Info("Released hooks", "machines", released)
		return err
	}
	return command
}
