# An empty spec gives a working control plane on the default Cluster.
apiVersion: trident.kcp.io/v1alpha1
kind: Tenant
metadata:
  name: demo
spec: {}
