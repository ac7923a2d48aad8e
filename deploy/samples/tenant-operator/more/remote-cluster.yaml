# Another host cluster, with a three-member etcd there. The Secret is in the operator's namespace.
apiVersion: trident.kcp.io/v1alpha1
kind: Cluster
metadata:
  name: frankfurt
spec:
  kubeconfigSecretRef:
    name: frankfurt-kubeconfig
  etcd:
    managed:
      members: 3
      storage: 20Gi
