package controllers

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/metadata"
	toolscache "k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
)

const secretIndex = "secretNames"

// readSecrets asks the API server, because users' Secrets are in no cache.
func (b *Base) readSecrets(ctx context.Context, namespace string, names []string) (platform.Secrets, error) {
	secrets := platform.Secrets{}
	for _, name := range names {
		secret, err := find[corev1.Secret](ctx, b.APIReader, namespace, name)
		if err != nil {
			return nil, err
		}
		if secret != nil {
			secrets[name] = secret.Data
		}
	}
	return secrets, nil
}

// watchSecrets reconciles an object when a Secret that it refers to changes. Unlike an informer
// it neither lists nor stores Secrets, so their number in the cluster costs nothing.
func watchSecrets(ctx context.Context, mgr manager.Manager, kind ownerKind) (source.Source, error) {
	if err := mgr.GetFieldIndexer().IndexField(ctx, kind.object, secretIndex, kind.secretNames); err != nil {
		return nil, err
	}
	metadataClient, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	secrets := metadataClient.Resource(corev1.SchemeGroupVersion.WithResource("secrets"))

	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		enqueue := func(options ...client.ListOption) error {
			requests, err := kind.requests(ctx, mgr.GetClient(), options...)
			for _, request := range requests {
				queue.Add(request)
			}
			return err
		}
		go wait.UntilWithContext(ctx, func(ctx context.Context) {
			if err := followSecrets(ctx, secrets, enqueue); err != nil && ctx.Err() == nil {
				log.FromContext(ctx).Error(err, "Watching Secrets", "kind", kind.name)
			}
		}, 2*time.Second)
		return nil
	}), nil
}

// followSecrets reports changes from now on, until the server no longer has the history to go on from.
func followSecrets(ctx context.Context, secrets metadata.ResourceInterface, enqueue func(...client.ListOption) error) error {
	present, err := secrets.List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return fmt.Errorf("finding the current version: %w", err)
	}
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, present.ResourceVersion, &toolscache.ListWatch{WatchFuncWithContext: secrets.Watch})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	// Any Secret may have changed while nobody watched.
	if err := enqueue(); err != nil {
		return err
	}
	for event := range watcher.ResultChan() {
		secret, ok := event.Object.(*metav1.PartialObjectMetadata)
		if !ok {
			return apierrors.FromObject(event.Object)
		}
		if err := enqueue(client.InNamespace(secret.Namespace), client.MatchingFields{secretIndex: secret.Name}); err != nil {
			return err
		}
	}
	return nil
}
