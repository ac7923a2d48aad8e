// Package fleet holds the operator's connections: for each Cluster one to its host and one to its etcd.
// A connection is replaced when the Secret behind it changes.
package fleet

import (
	"bytes"
	"context"
	"errors"
	"net"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
)

const connectTimeout = 30 * time.Second

// Options are the settings of a Fleet.
type Options struct {
	// Namespace is the operator's. Clusters can refer only to Secrets there, and to FlagSecret.
	Namespace string
	// FlagSecret is the Secret that --etcd-secret names, if any.
	FlagSecret client.ObjectKey
	// Dial opens connections to etcd and to local tenants. The default is a net.Dialer's.
	Dial DialFunc
}

// Fleet hands out connections. It is safe for concurrent use.
type Fleet struct {
	options Options
	// lifetime ends the caches of remote hosts, which outlive the reconcile that starts them.
	lifetime context.Context
	local    *Host

	sites  sync.Map // Cluster name to *site
	queues sync.Map // owner label to queue
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// site has a lock of its own, so that a host that does not answer holds up no other.
type site struct {
	sync.Mutex
	kubeconfig []byte
	host       *Host
	stopHost   context.CancelFunc
	etcdDigest string
	etcd       *etcd.Client
}

// New returns a Fleet that lasts as long as ctx.
func New(ctx context.Context, local cluster.Cluster, options Options) (*Fleet, error) {
	if options.Dial == nil {
		options.Dial = (&net.Dialer{Timeout: 5 * time.Second}).DialContext
	}
	host, err := newHost(local, options.Dial)
	f := &Fleet{options: options, lifetime: ctx, local: host}
	context.AfterFunc(ctx, func() {
		for name := range f.sites.Range {
			f.Forget(name.(string))
		}
	})
	return f, err
}

func (f *Fleet) lock(name string) *site {
	entry, _ := f.sites.LoadOrStore(name, &site{})
	s := entry.(*site)
	s.Lock()
	return s
}

// Forget closes a Cluster's connections.
func (f *Fleet) Forget(name string) {
	s := f.lock(name)
	defer s.Unlock()
	s.close()
	f.sites.Delete(name)
}

// close ends both connections, since the one to etcd may lead through the host.
func (s *site) close() {
	if s.host != nil {
		s.stopHost()
	}
	if s.etcd != nil {
		s.etcd.Close()
	}
	s.host, s.etcd = nil, nil
}

// RemoteEvents enqueues the owner that label names, whenever one of its objects on a remote host changes.
func (f *Fleet) RemoteEvents(label string) source.Source {
	return source.Func(func(_ context.Context, q queue) error {
		f.queues.Store(label, q)
		return nil
	})
}

func (f *Fleet) notify(changed any) {
	if gone, ok := changed.(toolscache.DeletedFinalStateUnknown); ok {
		changed = gone.Obj
	}
	if obj, ok := changed.(client.Object); ok {
		for label, q := range f.queues.Range {
			if owner := obj.GetLabels()[label.(string)]; owner != "" {
				q.(queue).Add(reconcile.Request{NamespacedName: client.ObjectKey{Name: owner}})
			}
		}
	}
}

// Host returns the Kubernetes cluster of a Cluster.
func (f *Fleet) Host(ctx context.Context, c *v1alpha1.Cluster) (*Host, error) {
	if c.Spec.KubeconfigSecretRef == nil {
		return f.local, nil
	}
	files, err := f.readSecret(ctx, "spec.kubeconfigSecretRef", *c.Spec.KubeconfigSecretRef)
	if err != nil {
		return nil, err
	}
	s := f.lock(c.Name)
	defer s.Unlock()
	if s.host != nil && bytes.Equal(s.kubeconfig, files["value"]) {
		return s.host, nil
	}
	config, err := parseKubeconfig(files["value"])
	if err != nil {
		return nil, status.Stall(v1alpha1.ReasonInvalidSecret, "spec.kubeconfigSecretRef, key \"value\": %w", err)
	}
	remote, err := cluster.New(config, func(options *cluster.Options) {
		options.Scheme = f.local.Client.Scheme()
		NarrowCache(&options.Cache, &options.Client)
	})
	if err != nil {
		return nil, status.Stall(v1alpha1.ReasonInvalidSecret, "spec.kubeconfigSecretRef: %w", err)
	}
	lifetime, stop := context.WithCancel(f.lifetime)
	host, err := f.watch(ctx, lifetime, remote)
	if err != nil {
		stop()
		return nil, status.Retry(v1alpha1.ReasonHostUnreachable, "connecting to the host cluster: %w", err)
	}
	s.close()
	s.kubeconfig, s.host, s.stopHost = files["value"], host, stop
	return host, nil
}

// watch fills a remote host's cache, and keeps it for lifetime.
func (f *Fleet) watch(ctx, lifetime context.Context, remote cluster.Cluster) (*Host, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	host, err := newHost(remote, nil)
	if err != nil {
		return nil, err
	}
	// This has a timeout, which the cache's discovery has not.
	if _, err := host.Version(ctx); err != nil {
		return nil, err
	}
	for _, kind := range WatchedKinds() {
		informer, err := remote.GetCache().GetInformer(ctx, kind)
		if err != nil {
			return nil, err
		}
		if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc: f.notify, DeleteFunc: f.notify, UpdateFunc: func(old, _ any) { f.notify(old) },
		}); err != nil {
			return nil, err
		}
	}
	go func() {
		if err := remote.Start(lifetime); err != nil {
			log.FromContext(lifetime).Error(err, "Watching a host cluster")
		}
	}()
	if !remote.GetCache().WaitForCacheSync(ctx) {
		return nil, errors.New("its objects could not be listed in time: the kubeconfig needs the rights of the operator's ClusterRole")
	}
	return host, nil
}

// readSecret keeps the author of a Cluster from using any Secret that the operator can read.
func (f *Fleet) readSecret(ctx context.Context, field string, ref v1alpha1.SecretReference) (pki.Files, error) {
	key := client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
	if key.Namespace == "" {
		key.Namespace = f.options.Namespace
	}
	if key.Namespace != f.options.Namespace && key != f.options.FlagSecret {
		return nil, status.Stall(v1alpha1.ReasonInvalidSecret, "%s must name a Secret in the operator's namespace, %s", field, f.options.Namespace)
	}
	var secret corev1.Secret
	err := f.local.APIReader.Get(ctx, key, &secret)
	if apierrors.IsNotFound(err) {
		return nil, status.Retry(v1alpha1.ReasonInvalidSecret, "%s: the Secret %s does not exist", field, key)
	}
	return secret.Data, err
}
