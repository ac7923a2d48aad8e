// Command klovercloud-operator installs and runs the KloverCloud CD platform.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quintet-operators/quintet/klovercloud-operator/controllers"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/bootstrap"
)

//go:embed VERSION
var version string

func main() {
	var policy platform.Policy
	var grants []string

	operator := bootstrap.New(platform.Operator, version)
	operator.Configure = func(options *manager.Options) (err error) {
		if policy.Namespaces, err = parseGrants(grants); err != nil {
			return err
		}
		return controllers.Configure(options, operator.Selector)
	}
	operator.Setup = func(ctx context.Context, mgr manager.Manager) error {
		return controllers.NewBase(mgr, policy).SetupAll(ctx, mgr)
	}

	command := operator.Command()
	command.Short = "Installs and runs the KloverCloud CD platform"
	flags := command.Flags()
	flags.StringVar(&policy.RolePrefix, "role-prefix", platform.Operator, "What starts the names of the ClusterRoles that components are bound to.")
	flags.StringArrayVar(&grants, "grant-namespace", nil, "FROM=TARGET lets objects in the namespace FROM have rights in TARGET, or with * everywhere. Can be repeated.")
	flags.StringArrayVar(&policy.Inventory, "grant-inventory", nil, "A namespace whose agents may read the whole cluster for LightHouse. Can be repeated.")
	flags.BoolVar(&policy.CreateBuildNamespaces, "create-build-namespaces", true, "Make a namespace for the builds of each install that names none.")
	bootstrap.Run(command)
}

func parseGrants(grants []string) (map[string][]string, error) {
	isNamespace := func(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 }
	targets := map[string][]string{}
	for _, grant := range grants {
		from, target, _ := strings.Cut(grant, "=")
		if !isNamespace(from) || !isNamespace(target) && target != platform.Everywhere {
			return nil, fmt.Errorf("--grant-namespace must be NAMESPACE=NAMESPACE or NAMESPACE=*, not %q", grant)
		}
		targets[from] = append(targets[from], target)
	}
	return targets, nil
}
