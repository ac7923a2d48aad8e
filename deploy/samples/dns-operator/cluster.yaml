# A Cluster with three control-plane Machines. Apply static-provider/ first.
# All that dns-operator needs of a Cluster is a DNS name as its host.
apiVersion: v1
kind: Namespace
metadata:
  name: dns-demo
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: edge
  namespace: dns-demo
  annotations:
    dns.quintet.dev/extra-names: kubernetes.edge.example.test
spec:
  controlPlaneEndpoint: {host: api.edge.example.test, port: 6443}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: StaticCluster, name: edge}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: StaticCluster
metadata:
  name: edge
  namespace: dns-demo
status:
  initialization: {provisioned: true}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: edge-1
  namespace: dns-demo
  labels:
    cluster.x-k8s.io/control-plane: ""
spec:
  clusterName: edge
  bootstrap: {dataSecretName: none}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: StaticMachine, name: edge-1}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: StaticMachine
metadata:
  name: edge-1
  namespace: dns-demo
spec:
  providerID: static://edge-1
status:
  initialization: {provisioned: true}
  addresses:
    - {type: ExternalIP, address: 192.0.2.11}
    - {type: ExternalIP, address: "2001:db8::11"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: edge-2
  namespace: dns-demo
  labels:
    cluster.x-k8s.io/control-plane: ""
spec:
  clusterName: edge
  bootstrap: {dataSecretName: none}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: StaticMachine, name: edge-2}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: StaticMachine
metadata:
  name: edge-2
  namespace: dns-demo
spec:
  providerID: static://edge-2
status:
  initialization: {provisioned: true}
  addresses:
    - {type: ExternalIP, address: 192.0.2.12}
    - {type: ExternalIP, address: "2001:db8::12"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: edge-3
  namespace: dns-demo
  labels:
    cluster.x-k8s.io/control-plane: ""
spec:
  clusterName: edge
  bootstrap: {dataSecretName: none}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: StaticMachine, name: edge-3}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: StaticMachine
metadata:
  name: edge-3
  namespace: dns-demo
spec:
  providerID: static://edge-3
status:
  initialization: {provisioned: true}
  addresses:
    - {type: ExternalIP, address: 192.0.2.13}
    - {type: ExternalIP, address: "2001:db8::13"}
