# A regional GKE cluster with one pool, in a network of its own.
# Outside the demo, change the project: this makes real resources, which cost money.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: demo-gke
spec:
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: GCPManagedCluster
    name: demo-gke
  controlPlaneRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: GCPManagedControlPlane
    name: demo-gke
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: GCPManagedCluster
metadata:
  name: demo-gke
spec:
  project: quintet-demo
  region: us-central1
  network:
    name: demo-gke
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: GCPManagedControlPlane
metadata:
  name: demo-gke
spec:
  project: quintet-demo
  location: us-central1
  releaseChannel: regular
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: demo-gke-workers
spec:
  clusterName: demo-gke
  # GKE spreads a pool evenly over the cluster's three zones, so use a multiple of three.
  replicas: 3
  template:
    spec:
      clusterName: demo-gke
      bootstrap:
        # GKE bootstraps its nodes itself.
        dataSecretName: ""
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: GCPManagedMachinePool
        name: demo-gke-workers
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: GCPManagedMachinePool
metadata:
  name: demo-gke-workers
spec:
  machineType: e2-standard-2
