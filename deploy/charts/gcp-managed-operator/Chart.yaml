apiVersion: v2
name: gcp-managed-operator
description: A Cluster API provider for GKE clusters and node pools
type: application
version: 0.1.0
appVersion: v0.1.0
kubeVersion: ">=1.31.0-0"
dependencies:
  - name: library
    version: 0.1.0
