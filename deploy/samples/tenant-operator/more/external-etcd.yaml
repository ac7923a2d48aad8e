# This cluster, with an etcd of your own. The Secret is in the operator's namespace.
apiVersion: trident.kcp.io/v1alpha1
kind: Cluster
metadata:
  name: own-etcd
spec:
  maxTenants: 100
  etcd:
    external:
      endpoints:
        - https://192.0.2.11:2379
        - https://192.0.2.12:2379
        - https://192.0.2.13:2379
      secretRef:
        name: etcd-cert
