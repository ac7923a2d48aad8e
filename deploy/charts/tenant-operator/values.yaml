# The Kubernetes version of new Tenants that name none. Empty means the operator's own default.
# Existing Tenants keep theirs.
defaultVersion: ""

defaultCluster:
  # Have the operator make the Cluster named default. It outlives the release.
  enabled: true
  # Its spec. Empty means this cluster, with a one-member etcd on a 10Gi volume of the default StorageClass.
  # The number of members cannot change later, so for production start with etcd.managed.members=3.
  spec: {}

image:
  # Where the operator's image is.
  repository: ghcr.io/quintet-operators/tenant-operator
  # A tag, or a sha256 digest. Empty means the chart's appVersion.
  tag: ""
  # When the node pulls it.
  pullPolicy: IfNotPresent
# Secrets for pulling the operator's image.
imagePullSecrets: []

# One leads and the others stand by.
replicas: 1
# How many Tenants, and how many Clusters, are reconciled at once.
concurrency: 10
# Act only on the Tenants and Clusters that match this label selector.
watchLabelSelector: ""
# error, info or debug.
logLevel: info

# The operator's requests and limits. The Go memory limit follows limits.memory.
# +open
resources:
  requests:
    cpu: 50m
    memory: 64Mi
  limits:
    memory: 512Mi

crds:
  # Install the CRDs. Turn this off for a second release in one cluster.
  enabled: true

metrics:
  # Serve metrics over TLS, and only to the bearers of tokens that may get /metrics.
  secure: true
  # Add a ServiceMonitor. This needs the Prometheus Operator's CRDs.
  serviceMonitor: false
  # Add the alerts, as a PrometheusRule.
  prometheusRule: false
  # Labels by which your Prometheus selects those two.
  labels: {}
networkPolicy:
  # Let nothing connect to the operator, except to its metrics.
  enabled: true
  # The NetworkPolicy peers that may reach the metrics. Empty means all.
  metricsFrom: []
podDisruptionBudget:
  # With several replicas, let a drain evict only one at a time.
  enabled: true

serviceAccount:
  # Annotations of the operator's ServiceAccount.
  annotations: {}
# Annotations of the operator's Pods.
podAnnotations: {}
# Labels of the operator's Pods.
podLabels: {}
# Labels that the operator's nodes must have.
nodeSelector: {}
# Affinity of the operator's Pods.
affinity: {}
# Taints that the operator's Pods tolerate.
tolerations: []
# PriorityClass of the operator's Pods.
priorityClassName: ""
# Further flags for the operator.
extraArgs: []
# Further environment variables for the operator.
extraEnv: []
# Further volumes of the operator's Pods.
extraVolumes: []
# Where the operator mounts them.
extraVolumeMounts: []
