apiVersion: v2
name: tenant-operator
description: A Kubernetes control plane for each Tenant, as Pods on a shared etcd
type: application
version: 0.1.0
appVersion: v0.1.0
kubeVersion: ">=1.32.0-0"
home: https://github.com/quintet-operators/quintet
dependencies:
  - name: library
    version: 0.1.0
