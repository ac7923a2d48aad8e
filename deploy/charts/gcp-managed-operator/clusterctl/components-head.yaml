apiVersion: v1
kind: Namespace
metadata:
  name: gcp-managed-operator
  labels:
    cluster.x-k8s.io/provider: infrastructure-gke
---
apiVersion: v1
kind: Secret
metadata:
  name: gcp-managed-operator-credentials
  namespace: gcp-managed-operator
  labels:
    cluster.x-k8s.io/provider: infrastructure-gke
data:
  # Empty means ambient credentials.
  credentials.json: ${GCP_B64ENCODED_CREDENTIALS:=""}
