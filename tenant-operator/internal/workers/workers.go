// Package workers keeps, inside a tenant, what kubeadm join and the joined nodes need.
package workers

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
)

// Setup is all that the objects in a tenant are computed from.
type Setup struct {
	Tenant    *v1alpha1.Tenant
	Version   string
	Endpoints controlplane.Endpoints
	// APIAddresses are the IP addresses of Endpoints.API.
	APIAddresses []netip.Addr
	Keys         *controlplane.RootKeys
	Now          time.Time
}

// feature is a set of objects that come and go together.
type feature struct {
	name    string
	wanted  bool
	objects []client.Object
	// defaults are made once, and are then the tenant's to edit.
	defaults []*corev1.ConfigMap
}

// Sync makes the tenant match its spec. Without spec.workers it removes all that it ever made.
func (s *Setup) Sync(ctx context.Context, tenant apply.Applier) error {
	join, err := s.join()
	if err != nil {
		return err
	}
	// One add-on's trouble must not keep a token from being revoked, or hold up another add-on.
	failures := []error{s.SyncTokens(ctx, tenant)}
	for _, f := range []feature{join, s.konnectivity(), s.kubeProxy(), s.coreDNS()} {
		sync := f.remove
		if f.wanted {
			sync = f.install
		}
		if err := sync(ctx, tenant); err != nil {
			failures = append(failures, fmt.Errorf("%s in the tenant: %w", f.name, err))
		}
	}
	return errors.Join(failures...)
}

func (f feature) install(ctx context.Context, tenant apply.Applier) error {
	for _, obj := range f.objects {
		if _, err := tenant.Apply(ctx, obj); err != nil {
			return err
		}
		// Replicas are not applied, so that the tenant can scale. A Deployment that was never edited gets two.
		if _, scalable := obj.(*appsv1.Deployment); scalable && obj.GetGeneration() == 1 {
			if err := tenant.Client.Patch(ctx, obj, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":2}}`))); err != nil {
				return err
			}
		}
	}
	for _, config := range f.defaults {
		if _, err := shared.CreateIfNotExists(ctx, tenant.Client, config, func() error {
			config.Labels = map[string]string{apply.ManagedByLabel: tenant.Operator}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// remove leaves the defaults, since they may hold the tenant's edits.
func (f feature) remove(ctx context.Context, tenant apply.Applier) error {
	for _, obj := range f.objects {
		if _, err := tenant.Delete(ctx, obj); err != nil {
			return err
		}
	}
	return nil
}

func system(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: metav1.NamespaceSystem}
}

func configMap(meta metav1.ObjectMeta, key, text string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{key: text}}
}

func subject(kind, name string) rbacv1.Subject {
	if kind == rbacv1.ServiceAccountKind {
		return rbacv1.Subject{Kind: kind, Name: name, Namespace: metav1.NamespaceSystem}
	}
	return rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: kind, Name: name}
}

// Our roles and bindings have names of their own, which no other installer of an add-on uses.
const rbacPrefix = "tenant-operator:"

func bind(name, clusterRole string, to rbacv1.Subject) *rbacv1.ClusterRoleBinding {
	return &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: rbacPrefix + name},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: clusterRole},
		Subjects:   []rbacv1.Subject{to},
	}
}

func clusterRole(name string, rules ...rbacv1.PolicyRule) *rbacv1.ClusterRole {
	return &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: rbacPrefix + name}, Rules: rules}
}

// letRead lets subjects read some ConfigMaps of a namespace.
func letRead(namespace string, configMaps []string, subjects ...rbacv1.Subject) []client.Object {
	meta := metav1.ObjectMeta{Name: rbacPrefix + "join", Namespace: namespace}
	return []client.Object{
		&rbacv1.Role{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{""}, Resources: []string{"configmaps"}, ResourceNames: configMaps, Verbs: []string{"get"}},
		}},
		&rbacv1.RoleBinding{ObjectMeta: meta, RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: meta.Name}, Subjects: subjects},
	}
}
