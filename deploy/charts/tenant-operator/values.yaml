# The Kubernetes version of new Tenants that name none. Empty means the operator's own default.
# Existing Tenants keep theirs.
defaultVersion: ""

# The Cluster named default. The operator makes it, and it outlives the release.
defaultCluster:
  enabled: true
  # Its spec. Empty means this cluster, with a one-member etcd on a 10Gi volume of the default StorageClass.
  # The number of members cannot change later, so for production start with:
  #   etcd: {managed: {members: 3}}
  spec: {}

image:
  repository: ghcr.io/quintet-operators/tenant-operator
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One leads and the others stand by.
replicas: 1
# How many Tenants, and how many Clusters, are reconciled at once.
concurrency: 10
# Act only on the Tenants and Clusters that match this label selector.
watchLabelSelector: ""
# error, info or debug.
logLevel: info

resources:
  requests:
    cpu: 50m
    memory: 64Mi
  limits:
    memory: 512Mi

crds:
  # Turn this off for a second release in one cluster.
  enabled: true

serviceAccount:
  annotations: {}
podAnnotations: {}
podLabels: {}
nodeSelector: {}
affinity: {}
tolerations: []
priorityClassName: ""
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
