google:
  # A Secret in the release's namespace whose key credentials.json is the operator's own Google
  # credential file. Empty means ambient credentials, such as Workload Identity.
  credentialsSecret: ""
  # A service account that the operator's own credentials impersonate for the tokens in kubeconfig
  # Secrets, or `self` to give the readers of those Secrets the operator's own token. Clusters without
  # credentialsRef get no kubeconfig until this is set.
  kubeconfigServiceAccount: ""
  endpoints:
    # An https URL that replaces the GKE API's.
    container: ""
    # An https URL that replaces the Compute Engine API's.
    compute: ""
    # An https URL that replaces the IAM Credentials API's.
    iam: ""
    # An https URL that replaces the Resource Manager API's.
    resourceManager: ""
  # PEM roots to trust for google.endpoints, beside the public ones.
  caBundle: ""
  # https URLs, beside Google's and google.endpoints, that serviceEndpoints and per-cluster credentials may name.
  allowedEndpoints: []
  # Files in the operator's Pod that a per-cluster external_account credential may read its token from.
  allowedTokenFiles: []
  # Calls a second to each API in each project, besides polling.
  projectQPS: 25
  # Time between two listings of a project's operations, while any is awaited.
  operationPollInterval: 1s

# Time between two checks of a settled cluster for drift.
syncPeriod: 10m
# Act only on objects in this namespace.
watchNamespace: ""
# Act only on objects whose cluster.x-k8s.io/watch-filter label has this value.
watchFilter: ""

image:
  # Where the operator's image is.
  repository: ghcr.io/quintet-operators/gcp-managed-operator
  # A tag, or a sha256 digest. Empty means the chart's appVersion.
  tag: ""
  # When the node pulls it.
  pullPolicy: IfNotPresent
# Secrets for pulling the operator's image.
imagePullSecrets: []

# One leads and the others stand by.
replicas: 1
# How many objects of one kind are reconciled at once.
concurrency: 10
# Act only on the objects that match this label selector. Give all objects of a Cluster the same label.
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
