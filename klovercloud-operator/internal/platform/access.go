package platform

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/shared/status"
)

// Everywhere stands for all namespaces.
const Everywhere = "*"

// The ClusterRoles of the chart, after its prefix. The operator may bind these and write no role,
// so the chart alone decides what they allow.
const (
	builderRole     = "builder"
	buildInputsRole = "build-inputs"
	deployerRole    = "deployer"
	shellRole       = "shell"
	inventoryRole   = "inventory"
)

// Policy is what the operator's administrator allows objects to have beyond their own namespace.
type Policy struct {
	// RolePrefix starts the names of the chart's ClusterRoles.
	RolePrefix string
	// Namespaces lists, for the namespace of an object, the others in which it may get rights.
	Namespaces map[string][]string
	// Inventory lists the namespaces whose agents may read the whole cluster for LightHouse.
	Inventory []string
	// CreateBuildNamespaces lets each install have a new namespace for its builds.
	CreateBuildNamespaces bool
}

// right is a role that a component asks to have in a namespace, or Everywhere.
type right struct {
	component, role, namespace string
	// field is the part of the spec that asks.
	field string
	// create is set if the operator is to make the namespace.
	create bool
}

// Access is the outcome of holding a layout against the policy.
type Access struct {
	// BuildNamespace is nil unless the operator makes one.
	BuildNamespace *corev1.Namespace
	Bindings       []client.Object
	// Refused says which rights were left out, and how to grant them.
	Refused error
}

// Wants reports whether an existing binding is among the allowed ones.
func (a Access) Wants(binding client.Object) bool { return includes(a.Bindings, binding) }

// Access returns the rights of the layout that the policy allows.
func (l *Layout) Access(policy Policy) Access {
	var access Access
	var refusals []error
	for _, right := range l.rights {
		if err := policy.check(l.Owner, right); err != nil {
			if !slices.ContainsFunc(refusals, func(earlier error) bool { return earlier.Error() == err.Error() }) {
				refusals = append(refusals, err)
			}
			continue
		}
		if right.create {
			access.BuildNamespace = buildNamespace(l.Owner, right.namespace)
		}
		access.Bindings = append(access.Bindings, binding(l.Owner, right, policy.RolePrefix+"-"+right.role))
	}
	access.Refused = errors.Join(refusals...)
	return access
}

func (p Policy) check(owner Owner, right right) error {
	refuse := func(format string, args ...any) error {
		return status.Stall(v1alpha1.ReasonNotGranted, right.field+": "+format, args...)
	}
	granted := p.Namespaces[owner.Namespace]
	switch {
	case right.role == inventoryRole:
		if !slices.Contains(p.Inventory, owner.Namespace) {
			return refuse("this reads the whole cluster, so it needs grants.%s.inventory in the operator's chart", owner.Namespace)
		}
	case right.create:
		if !p.CreateBuildNamespaces {
			return refuse("set it, because createBuildNamespaces is off in the operator's chart")
		}
	case right.namespace == owner.Namespace:
		if right.role == builderRole {
			return refuse("choose another namespace, because builds in this one could read the platform's keys")
		}
	case !slices.Contains(granted, right.namespace) && !slices.Contains(granted, Everywhere):
		return refuse("add %q to grants.%s.namespaces in the operator's chart", right.namespace, owner.Namespace)
	}
	return nil
}

// askForAgent adds the rights that an agent's settings call for.
func (l *Layout) askForAgent(component string, agent *v1alpha1.Agent) {
	for _, namespace := range agent.DeployNamespaces {
		asked := right{component: component, role: deployerRole, namespace: namespace, field: "spec.agent.deploy_namespaces"}
		l.rights = append(l.rights, asked)
		if l.has(Terminal) {
			asked.component, asked.role = Terminal, shellRole
			l.rights = append(l.rights, asked)
		}
	}
	if agent.LightHouseEnabled.On() {
		l.rights = append(l.rights, right{component: component, role: inventoryRole, namespace: Everywhere, field: "spec.agent.light_house_enabled"})
	}
}

func buildNamespace(owner Owner, name string) *corev1.Namespace {
	namespace := &corev1.Namespace{ObjectMeta: owner.marked("", name)}
	// Whoever can start a build can start Pods here, which must not get them a node.
	// Kaniko runs as root, so this cannot be "restricted".
	namespace.Labels["pod-security.kubernetes.io/enforce"] = "baseline"
	return namespace
}

func binding(owner Owner, right right, role string) client.Object {
	// A binding's role is immutable, so another role makes another binding.
	name := owner.clusterName(right.role, role)
	roleRef := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role}
	subjects := []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: owner.Namespace, Name: owner.ChildName(right.component)}}
	if right.namespace == Everywhere {
		return &rbacv1.ClusterRoleBinding{ObjectMeta: owner.marked("", name), RoleRef: roleRef, Subjects: subjects}
	}
	return &rbacv1.RoleBinding{ObjectMeta: owner.marked(right.namespace, name), RoleRef: roleRef, Subjects: subjects}
}
