package sandbox

import (
	"context"
	"errors"
	"net"

	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// startAddons adds what a kubeadm cluster has besides its node: DNS, storage and admin rights.
func (s Sandbox) startAddons(ctx context.Context) error {
	clients, err := s.clientset()
	if err != nil {
		return err
	}
	_, classErr := clients.StorageV1().StorageClasses().Create(ctx, &storagev1.StorageClass{
		ObjectMeta:  metav1.ObjectMeta{Name: storageClass, Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}},
		Provisioner: provisioner,
	}, metav1.CreateOptions{})
	// The API server's certificate for kubelets is in this group.
	_, bindingErr := clients.RbacV1().ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: "kubeadm:cluster-admins"},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.GroupKind, Name: "kubeadm:cluster-admins"}},
	}, metav1.CreateOptions{})
	if err := errors.Join(client.IgnoreAlreadyExists(classErr), client.IgnoreAlreadyExists(bindingErr)); err != nil {
		return err
	}
	return s.StartServer(ctx, Server{
		Name: "addons", Program: s.Checkout("bin", "sandbox"), Args: []string{"addons"},
		Ready: func(ctx context.Context) error {
			_, err := net.DefaultResolver.LookupHost(ctx, "kubernetes.default.svc")
			return err
		},
	})
}

// ServeAddons resolves the names of Services and provisions volumes, until ctx ends.
func (s Sandbox) ServeAddons(ctx context.Context) error {
	clients, err := s.clientset()
	if err != nil {
		return err
	}
	factory := informers.NewSharedInformerFactory(clients, resyncPeriod)
	names := serviceNames{services: factory.Core().V1().Services().Lister(), slices: factory.Discovery().V1().EndpointSlices().Lister()}
	if err := (volumes{dir: s.Path("volumes"), api: clients.CoreV1().PersistentVolumes()}).watch(ctx, factory); err != nil {
		return err
	}
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	return names.serve(ctx)
}
