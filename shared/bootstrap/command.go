package bootstrap

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
)

// Command returns the command that runs the operator, with the common flags.
// Subcommands added to it inherit --kubeconfig and logging.
//
// Set none of cobra's templates on it: with text/template the linker has to keep every exported method.
func (o *Operator) Command() *cobra.Command {
	command := &cobra.Command{
		Use:               o.Name,
		Version:           o.Version,
		Args:              cobra.NoArgs,
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return o.startLogging(command.ErrOrStderr()) },
		RunE: func(command *cobra.Command, _ []string) error {
			o.LeaderElection.named = command.Flags().Changed("leader-elect-resource-name")
			return o.run(command.Context())
		},
	}

	inherited := command.PersistentFlags()
	inherited.StringVar(&o.Kubeconfig, "kubeconfig", o.Kubeconfig, "Path of a kubeconfig. Defaults to KUBECONFIG, ~/.kube/config, then the Pod's ServiceAccount.")
	inherited.Var(levelFlag{&o.LogLevel}, "log-level", "error, info, debug, or a verbosity from 0 up.")
	inherited.StringVar(&o.LogFormat, "log-format", o.LogFormat, "json or text.")

	flags, election := command.Flags(), &o.LeaderElection
	// Declared here because cobra would also take -v, which stands for verbosity.
	flags.Bool("version", false, "Print the version and exit.")
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", o.MetricsAddress, "Address of /metrics. 0 turns it off.")
	flags.BoolVar(&o.SecureMetrics, "metrics-secure", o.SecureMetrics, "Serve metrics over TLS, to the bearers of tokens that may get /metrics.")
	flags.StringVar(&o.HealthProbeAddress, "health-probe-bind-address", o.HealthProbeAddress, "Address of /healthz and /readyz. 0 turns them off.")
	flags.Var(selectorFlag{&o.Selector}, "watch-label-selector", "Act only on the objects that match this label selector.")
	flags.IntVar(&o.Concurrency, "concurrency", o.Concurrency, "How many objects of one kind are reconciled at once.")
	flags.BoolVar(&election.Enabled, "leader-elect", election.Enabled, "Act only while holding a Lease, so that several replicas can run.")
	flags.StringVar(&election.Name, "leader-elect-resource-name", election.Name, "Name of the Lease. A label selector adds a prefix to the default.")
	flags.StringVar(&election.Namespace, "leader-elect-resource-namespace", election.Namespace, "Namespace of the Lease. Defaults to the Pod's own.")
	flags.DurationVar(&election.LeaseDuration, "leader-elect-lease-duration", election.LeaseDuration, "How long a standby waits for a silent leader.")
	flags.DurationVar(&election.RenewDeadline, "leader-elect-renew-deadline", election.RenewDeadline, "How long a leader tries to renew before it exits.")
	flags.DurationVar(&election.RetryPeriod, "leader-elect-retry-period", election.RetryPeriod, "Time between attempts to take or renew the Lease.")
	return command
}

// Alias gives a flag of the set a second name, such as the one it has in the system that an
// operator replaces. The shorthand may be empty.
func Alias(flags *pflag.FlagSet, alias, shorthand, name string) {
	original := flags.Lookup(name)
	flags.VarPF(original.Value, alias, shorthand, "Same as --"+name+".").NoOptDefVal = original.NoOptDefVal
}

// Run executes the command until it ends or the process gets SIGINT or SIGTERM.
// If the command fails, it prints the error and exits with status 1.
func Run(command *cobra.Command) {
	if err := command.ExecuteContext(signals.SetupSignalHandler()); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", command.Name(), err)
		os.Exit(1)
	}
}

type selectorFlag struct{ selector *labels.Selector }

func (f selectorFlag) Type() string   { return "selector" }
func (f selectorFlag) String() string { return (*f.selector).String() }

func (f selectorFlag) Set(text string) error {
	selector, err := labels.Parse(text)
	if err != nil {
		return err
	}
	*f.selector = selector
	return nil
}
