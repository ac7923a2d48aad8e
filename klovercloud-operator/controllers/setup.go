// Package controllers reconciles the kinds KlovercloudCD, Console and ExternalAgent.
package controllers

import (
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/shared/bootstrap"
	"github.com/quintet-operators/quintet/shared/status"
)

// The chart adds the right to bind its own ClusterRoles, whose names it chooses.
//
// +kubebuilder:rbac:groups=base.cd.klovercloud.com,resources=klovercloudcds;consoles;externalagents,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=base.cd.klovercloud.com,resources=klovercloudcds/status;consoles/status;externalagents/status,verbs=patch
// +kubebuilder:rbac:groups=base.cd.klovercloud.com,resources=klovercloudcds/finalizers;consoles/finalizers;externalagents/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=namespaces;secrets;serviceaccounts;services,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=networking.k8s.io,resources=ingresses;networkpolicies,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=gateway.networking.k8s.io,resources=httproutes,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=rolebindings;clusterrolebindings,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Base is what the three reconcilers have in common.
type Base struct {
	apply.Applier

	Recorder events.EventRecorder
	Policy   platform.Policy
	// Now is the clock by which tokens are renewed.
	Now func() time.Time

	httpRoutes *httpRouteWatch
}

// Configure registers the kinds in use and keeps the cache to the operator's own objects.
// The selector picks the KlovercloudCDs, Consoles and ExternalAgents to act on.
func Configure(options *manager.Options, selector labels.Selector) error {
	options.Cache.DefaultLabelSelector = apply.Selector(platform.Operator)
	options.Cache.ByObject = map[client.Object]cache.ByObject{
		&v1alpha1.KlovercloudCD{}: {Label: selector},
		&v1alpha1.Console{}:       {Label: selector},
		&v1alpha1.ExternalAgent{}: {Label: selector},
		&corev1.Pod{}:             {Transform: dropPodSpec},
		&apiextensionsv1.CustomResourceDefinition{}: {
			Label: labels.Everything(), Field: fields.OneTermEqualSelector(metav1.ObjectNameField, taskRunCRD),
		},
	}
	return errors.Join(v1alpha1.AddToScheme(options.Scheme), apiextensionsv1.AddToScheme(options.Scheme), gatewayv1.Install(options.Scheme))
}

func dropPodSpec(obj any) (any, error) {
	if pod, ok := obj.(*corev1.Pod); ok {
		pod.Spec, pod.ManagedFields, pod.Annotations = corev1.PodSpec{}, nil, nil
	}
	return obj, nil
}

// NewBase returns the common part of the reconcilers of a manager that Configure has prepared.
func NewBase(mgr manager.Manager, policy platform.Policy) *Base {
	return &Base{
		Applier:    apply.Applier{Client: mgr.GetClient(), APIReader: mgr.GetAPIReader(), Operator: platform.Operator},
		Recorder:   mgr.GetEventRecorder(platform.Operator),
		Policy:     policy,
		Now:        time.Now,
		httpRoutes: &httpRouteWatch{cache: mgr.GetCache(), mapper: mgr.GetRESTMapper()},
	}
}

// SetupAll adds the three controllers and their metrics to mgr.
func (b *Base) SetupAll(ctx context.Context, mgr manager.Manager) error {
	err := errors.Join(
		(&KlovercloudCDReconciler{b}).SetupWithManager(ctx, mgr),
		(&ConsoleReconciler{b}).SetupWithManager(ctx, mgr),
		(&ExternalAgentReconciler{b}).SetupWithManager(ctx, mgr),
		bootstrap.ExportWhileLeading(mgr, b.Collector()),
		bootstrap.ExportWhileLeading(mgr, status.Census(mgr.GetCache(), &v1alpha1.KlovercloudCDList{}, &v1alpha1.ConsoleList{}, &v1alpha1.ExternalAgentList{})),
	)
	if err != nil {
		return err
	}
	// Routes from before a restart must be seen even if no spec asks for them any more.
	_, err = b.httpRoutes.start()
	return err
}

// ownerKind describes one of the three kinds to the watches.
type ownerKind struct {
	name        string
	object      client.Object
	list        client.ObjectList
	secretNames client.IndexerFunc
}

// requests returns a request for each cached object of the kind that matches.
func (k ownerKind) requests(ctx context.Context, c client.Reader, options ...client.ListOption) ([]reconcile.Request, error) {
	objects, err := list(ctx, c, k.list, options...)
	requests := make([]reconcile.Request, len(objects))
	for i, obj := range objects {
		requests[i].NamespacedName = client.ObjectKeyFromObject(obj)
	}
	return requests, err
}

// enqueue handles an event by reconciling the objects of the kind that match.
func (k ownerKind) enqueue(c client.Reader, matching func(client.Object) []client.ListOption) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) []reconcile.Request {
		requests, err := k.requests(ctx, c, matching(changed)...)
		if err != nil {
			log.FromContext(ctx).Error(err, "Listing the objects that an event concerns", "kind", k.name)
		}
		return requests
	})
}

// newController starts the description of a controller that watches the objects of one kind,
// their children, and the Secrets that they refer to.
func newController(ctx context.Context, mgr manager.Manager, kind ownerKind) (*builder.Builder, error) {
	secrets, err := watchSecrets(ctx, mgr, kind)
	if err != nil {
		return nil, err
	}
	description := builder.ControllerManagedBy(mgr).For(kind.object).WatchesRawSource(secrets).
		WithOptions(controller.Options{RateLimiter: status.Backoff()})
	for _, child := range []client.Object{
		&appsv1.Deployment{}, &corev1.Pod{}, &corev1.Secret{}, &corev1.Service{}, &corev1.ServiceAccount{}, &corev1.Namespace{},
		&networkingv1.NetworkPolicy{}, &networkingv1.Ingress{}, &rbacv1.RoleBinding{}, &rbacv1.ClusterRoleBinding{},
	} {
		description = description.Watches(child, enqueueOwner(kind.name))
	}
	return description, nil
}

func enqueueOwner(kind string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, child client.Object) []reconcile.Request {
		owner := platform.OwnerOf(child)
		if owner.Kind != kind {
			return nil
		}
		return []reconcile.Request{{NamespacedName: types.NamespacedName{Namespace: owner.Namespace, Name: owner.Name}}}
	})
}
