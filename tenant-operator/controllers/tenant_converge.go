package controllers

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/fleet"
)

// tenantPass is one reconcile of a placed Tenant. Each step fills in what later ones need.
type tenantPass struct {
	site
	controlplane.Plane
	// service is nil until all has been observed, and empty if there is none.
	service *corev1.Service
	running controlplane.Components
	// setbacks are the parts of the spec that cannot be had. The tenant stays as it is in those, and all else is still kept up.
	setbacks []error
}

func (p *tenantPass) converge(ctx context.Context) error {
	for _, step := range []func(context.Context) error{
		p.claimNamespace,
		p.observe,
		p.readSpecFiles,
		p.isolate,
		p.loadKeys,
		p.grantStorage,
		p.expose,
		p.runAPIServer,
		p.publishKubeconfig,
		p.runFollowers,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// read fills obj, past the cache if that lacks it, and reports whether it exists.
func (p *tenantPass) read(ctx context.Context, key client.ObjectKey, obj client.Object) (bool, error) {
	err := p.host.Client.Get(ctx, key, obj)
	if apierrors.IsNotFound(err) {
		err = p.host.APIReader.Get(ctx, key, obj)
	}
	return err == nil, client.IgnoreNotFound(err)
}

func (p *tenantPass) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: p.Tenant.HostNamespace(), Name: name}
}

func (p *tenantPass) claimNamespace(ctx context.Context) error {
	name, live := p.Tenant.HostNamespace(), &corev1.Namespace{}
	exists, err := p.read(ctx, client.ObjectKey{Name: name}, live)
	switch {
	case err != nil:
		return err
	case exists && !live.DeletionTimestamp.IsZero():
		return status.Wait(v1alpha1.ReasonNamespaceTaken, 0, "Waiting for the old namespace %s to go", name)
	case heldByAnother(live, p.Tenant):
		return status.Stall(v1alpha1.ReasonNamespaceTaken, "The namespace %s holds another tenant. Delete the namespace, or delete this Tenant and "+
			"take the other over with the spec {etcdPrefix: %s, %s} and its version",
			name, live.Annotations[controlplane.PrefixAnnotation], live.Annotations[controlplane.PlacementAnnotation])
	}
	_, err = p.host.Apply(ctx, controlplane.Namespace(p.Tenant))
	return err
}

func heldByAnother(namespace *corev1.Namespace, tenant *v1alpha1.Tenant) bool {
	for key, ours := range controlplane.Namespace(tenant).Annotations {
		if theirs := namespace.Annotations[key]; theirs != "" && theirs != ours {
			return true
		}
	}
	return false
}

func (p *tenantPass) observe(ctx context.Context) error {
	var secrets corev1.SecretList
	if err := p.host.APIReader.List(ctx, &secrets, client.InNamespace(p.Tenant.HostNamespace())); err != nil {
		return err
	}
	p.Secrets = make(map[string]corev1.Secret, len(secrets.Items))
	for _, secret := range secrets.Items {
		p.Secrets[secret.Name] = secret
	}
	for name, running := range map[string]*controlplane.Running{
		controlplane.APIServer: &p.running.APIServer, controlplane.ControllerManager: &p.running.ControllerManager, controlplane.Scheduler: &p.running.Scheduler,
	} {
		deployment := &appsv1.Deployment{}
		exists, err := p.read(ctx, p.key(name), deployment)
		if err != nil {
			return err
		}
		if exists {
			*running = controlplane.Observe(deployment)
		}
	}
	service := &corev1.Service{}
	if _, err := p.read(ctx, p.key(controlplane.APIServer), service); err != nil {
		return err
	}
	p.service = service
	return nil
}

func (p *tenantPass) readSpecFiles(context.Context) (err error) {
	if p.SpecFiles, err = controlplane.SpecFiles(&p.Tenant.Spec); err == nil {
		return nil
	}
	err = status.Stall(v1alpha1.ReasonInvalidSpec, "%w", err)
	live, running := p.Secrets[controlplane.APIServer]
	if !running {
		return err
	}
	p.SpecFiles, p.setbacks = controlplane.LiveSpecFiles(&live), append(p.setbacks, err)
	return nil
}

// isolate comes before any Pod does.
func (p *tenantPass) isolate(ctx context.Context) (err error) {
	if p.Store, err = fleet.Store(ctx, p.cluster, p.etcd.Config); err != nil {
		return fmt.Errorf("finding etcd's addresses: %w", err)
	}
	for _, policy := range controlplane.NetworkPolicies(p.Tenant, p.Store) {
		if _, err := p.host.Apply(ctx, policy); err != nil {
			return err
		}
	}
	return nil
}

// loadKeys makes the root keys only for a tenant that cannot have used any. An empty status does not show that, as a restore drops it.
func (p *tenantPass) loadKeys(ctx context.Context) (err error) {
	secret, exists := p.Secrets[controlplane.RootKeysSecret]
	if !exists {
		used := p.running.APIServer.Version != "" || p.Tenant.Status.Version != ""
		if !used {
			if err := p.requireHealthyCluster(); err != nil {
				return err
			}
			if used, err = p.etcd.HasKeys(ctx, etcd.Prefix(p.Tenant.Spec.EtcdPrefix)); err != nil {
				return err
			}
		}
		if used {
			return status.Stall(v1alpha1.ReasonKeysLost, "The Secret %s is missing. New keys would cut off every client and leave the tenant's Secrets unreadable, "+
				"so none are made. Restore it from a backup, or delete the Tenant", p.key(controlplane.RootKeysSecret))
		}
		secret = corev1.Secret{ObjectMeta: controlplane.Meta(p.Tenant, controlplane.RootKeysSecret)}
		if _, err := shared.CreateIfNotExists(ctx, p.host.Client, &secret, func() (err error) {
			secret.Labels[apply.ManagedByLabel] = v1alpha1.OperatorName
			secret.Data, err = controlplane.NewRootKeys(p.Tenant.Name, p.Now)
			return err
		}); err != nil {
			return err
		}
	}
	if p.Keys, err = controlplane.ParseRootKeys(secret.Data); err != nil {
		return status.Stall(v1alpha1.ReasonKeysLost, "The Secret %s is damaged, so restore it from a backup: %w", p.key(controlplane.RootKeysSecret), err)
	}
	if secret.Labels[apply.ManagedByLabel] == v1alpha1.OperatorName {
		return nil
	}
	// Keys that were put back by hand get our labels, so that their loss is seen at once.
	_, err = shared.PatchIfExists(ctx, p.host.Client, &secret, func() error {
		metav1.SetMetaDataLabel(&secret.ObjectMeta, apply.ManagedByLabel, v1alpha1.OperatorName)
		metav1.SetMetaDataLabel(&secret.ObjectMeta, v1alpha1.TenantLabel, p.Tenant.Name)
		return nil
	})
	return err
}

func (p *tenantPass) requireHealthyCluster() error {
	ready := meta.FindStatusCondition(p.cluster.Status.Conditions, status.Ready)
	// A Cluster that is being deleted goes on serving the tenants that hold it.
	if ready != nil && (ready.Reason == status.ReasonSucceeded || ready.Reason == v1alpha1.ReasonTenantsRemain) {
		return nil
	}
	return status.Wait(v1alpha1.ReasonClusterUnavailable, 0, "Waiting for the Cluster %s to be ready", p.cluster.Name)
}

func (p *tenantPass) grantStorage(ctx context.Context) error {
	if err := p.requireHealthyCluster(); err != nil {
		if p.running.APIServer.Version != "" {
			// Its certificates must be renewed even so, and the probe tells whether it works.
			return nil
		}
		return err
	}
	prefix := etcd.Prefix(p.Tenant.Spec.EtcdPrefix)
	if p.running.Started() || p.Tenant.Status.Version != "" {
		// Nodes would take an empty store at its word, and stop every Pod. Keys prove nothing:
		// an API server can write some in the moment before a wiped etcd has authentication again.
		known, err := p.etcd.HasUser(ctx, prefix)
		if err != nil {
			return fmt.Errorf("looking for the tenant in etcd: %w", err)
		}
		if !known {
			return status.Stall(v1alpha1.ReasonDataLost, "The etcd of Cluster %s does not know the tenant, so its data is probably lost. Restore etcd, or delete the Tenant. "+
				"If only the user is gone, run etcdctl user add --no-password %s", p.cluster.Name, prefix.User())
		}
	}
	return p.etcd.Grant(ctx, prefix)
}

func (p *tenantPass) runAPIServer(ctx context.Context) error {
	version, err := p.running.APIServerVersion(p.Tenant.Spec.Version, p.Tenant.Status.Version)
	if err != nil {
		p.setbacks = append(p.setbacks, status.Stall(v1alpha1.ReasonVersionRefused, "spec.version: %w", err))
	}
	if err := p.runComponent(ctx, p.APIServer, version, &p.running.APIServer); err != nil {
		return err
	}
	if !controlplane.Tunnelled(p.Tenant) && p.running.APIServer.Done {
		return p.deleteSecret(ctx, controlplane.TunnelSecret)
	}
	return nil
}

// publishKubeconfig moves clients to a new endpoint only when every API server has a certificate for it.
func (p *tenantPass) publishKubeconfig(ctx context.Context) error {
	server := p.Endpoints.API.URL()
	if published, exists := p.Published(); exists && !p.running.APIServer.Done {
		server = published.URL()
	}
	secret, err := p.Admin(server)
	if err != nil {
		return err
	}
	p.Tenant.Status.Endpoint = server
	return p.applySecret(ctx, secret)
}

func (p *tenantPass) runFollowers(ctx context.Context) error {
	api, manager, scheduler := p.running.APIServer, &p.running.ControllerManager, &p.running.Scheduler
	return errors.Join(
		p.runComponent(ctx, p.ControllerManager, controlplane.Follow(api, *manager), manager),
		p.runComponent(ctx, p.Scheduler, controlplane.Follow(api, *scheduler), scheduler),
	)
}

// runComponent applies a component, unless it has no version yet, and updates what is known of it.
func (p *tenantPass) runComponent(ctx context.Context, render func(string) (*controlplane.Workload, error), version string, running *controlplane.Running) error {
	if version == "" {
		return nil
	}
	workload, err := render(version)
	if err != nil {
		return err
	}
	for _, secret := range workload.Secrets {
		if err := p.applySecret(ctx, secret); err != nil {
			return err
		}
	}
	if _, err := p.host.Apply(ctx, workload.Deployment); err != nil {
		return err
	}
	*running = controlplane.Observe(workload.Deployment)
	return p.applyIf(ctx, p.Tenant.Spec.Replicas > 1, workload.Budget)
}

func (p *tenantPass) applyIf(ctx context.Context, wanted bool, obj client.Object) (err error) {
	if wanted {
		_, err = p.host.Apply(ctx, obj)
	} else {
		_, err = p.host.Delete(ctx, obj)
	}
	return err
}

// applySecret saves Apply's live read when the Secret that observe listed is right already.
func (p *tenantPass) applySecret(ctx context.Context, secret *corev1.Secret) error {
	live := p.Secrets[secret.Name]
	if live.Labels[apply.ManagedByLabel] == v1alpha1.OperatorName && live.Labels[v1alpha1.TenantLabel] == p.Tenant.Name &&
		maps.EqualFunc(live.Data, secret.Data, slices.Equal) {
		return nil
	}
	if _, err := p.host.Apply(ctx, secret); err != nil {
		return err
	}
	p.Secrets[secret.Name] = *secret
	return nil
}

func (p *tenantPass) deleteSecret(ctx context.Context, name string) (err error) {
	if secret, exists := p.Secrets[name]; exists {
		_, err = p.host.Delete(ctx, &secret)
	}
	return err
}
