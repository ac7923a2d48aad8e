package sandbox

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	storageClass = "standard"
	provisioner  = "sandbox.quintet.dev/directory"
	// A failed attempt to provision or remove a volume is repeated at the next resync.
	resyncPeriod = 10 * time.Second
)

// volumes gives each claim of the default StorageClass a directory.
type volumes struct {
	dir string
	api coreclient.PersistentVolumeInterface
}

func (v volumes) watch(ctx context.Context, factory informers.SharedInformerFactory) error {
	handle := func(obj any) {
		var err error
		switch obj := obj.(type) {
		case *corev1.PersistentVolumeClaim:
			err = v.provision(ctx, obj)
		case *corev1.PersistentVolume:
			err = v.reclaim(ctx, obj)
		}
		if err != nil {
			log.Print(err)
		}
	}
	handler := cache.ResourceEventHandlerFuncs{AddFunc: handle, UpdateFunc: func(_, obj any) { handle(obj) }}
	_, claimsErr := factory.Core().V1().PersistentVolumeClaims().Informer().AddEventHandler(handler)
	_, volumesErr := factory.Core().V1().PersistentVolumes().Informer().AddEventHandler(handler)
	return errors.Join(claimsErr, volumesErr)
}

func (v volumes) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	if claim.Spec.VolumeName != "" || ptr.Deref(claim.Spec.StorageClassName, "") != storageClass {
		return nil
	}
	name := "pvc-" + string(claim.UID)
	path := filepath.Join(v.dir, name)
	if err := os.MkdirAll(path, 0o755); err != nil {
		return err
	}
	_, err := v.api.Create(ctx, &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{"pv.kubernetes.io/provisioned-by": provisioner}},
		Spec: corev1.PersistentVolumeSpec{
			StorageClassName:              storageClass,
			AccessModes:                   claim.Spec.AccessModes,
			Capacity:                      claim.Spec.Resources.Requests,
			ClaimRef:                      &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeReclaimPolicy: corev1.PersistentVolumeReclaimDelete,
			// Unlike hostPath, a local volume honours fsGroup, as a cloud's disks do.
			PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: path}},
			NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
				MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{NodeName}}},
			}}}},
		},
	}, metav1.CreateOptions{})
	return client.IgnoreAlreadyExists(err)
}

func (v volumes) reclaim(ctx context.Context, volume *corev1.PersistentVolume) error {
	if volume.Spec.StorageClassName != storageClass || volume.Status.Phase != corev1.VolumeReleased ||
		volume.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimDelete {
		return nil
	}
	if err := os.RemoveAll(filepath.Join(v.dir, volume.Name)); err != nil {
		return err
	}
	return client.IgnoreNotFound(v.api.Delete(ctx, volume.Name, metav1.DeleteOptions{}))
}
