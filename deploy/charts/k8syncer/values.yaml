config:
  # What is mirrored; see docs/k8syncer/configuration.md. The RBAC rules are derived from it.
  syncConfigs:
    - id: namespaces
      resource: {version: v1, kind: Namespace}
      storageRefs: [{name: log}]
  # Where to. The default only logs.
  storageDefinitions:
    - name: log
      type: mock
      mockConfig: {logPersisterCallsOnInfoLevel: true}
  # The text of a kubeconfig, to mirror another cluster.
  kubeconfig: ""
  # Or host, audience, and caData or caConfigMapName, to call that cluster with this release's ServiceAccount token.
  cluster: {}

credentials:
  # A Secret of yours with tokens, keys, known hosts or CA bundles. Its keys appear as
  # files in /etc/k8syncer, and changes to it take effect without a restart.
  secretName: ""

rbac:
  # Turn this off to grant the rights to the mirrored objects yourself.
  create: true
  # Let a sync with kind "*" read everything in its groups and namespaces, Secrets included.
  allowWildcardRead: false

image:
  # The image, without a tag.
  repository: ghcr.io/quintet-operators/k8syncer
  # The chart's appVersion if empty. A tag of the form sha256:... is a digest.
  tag: ""
  # When the kubelet pulls the image.
  pullPolicy: IfNotPresent
  # Names of Secrets, as in gardener/k8syncer's chart. They are added to imagePullSecrets.
  pullSecrets: []
# Secrets for pulling the image.
imagePullSecrets: []

# One leads and the others stand by.
replicas: 1
# Objects of one sync whose finalizer or state is written at once.
concurrency: 10
# Act only on matching objects, and leave the files of all others alone.
watchLabelSelector: ""
# error, info or debug.
logLevel: info
logging:
  # The name of logLevel in gardener/k8syncer's chart. It wins if set.
  verbosity: ""

# Enough for 10,000 small objects. The Go memory limit follows limits.memory.
# +open
resources:
  requests:
    cpu: 50m
    memory: 128Mi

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
# More annotations for the Pod.
podAnnotations: {}
# More labels for the Pod.
podLabels: {}
# Labels of the nodes that may run the Pod.
nodeSelector: {}
# The Pod's affinity.
affinity: {}
# The Pod's tolerations.
tolerations: []
# The Pod's PriorityClass.
priorityClassName: ""
# More flags for the operator.
extraArgs: []
# More environment variables, such as the one that passwordEnv names.
extraEnv: []
# More volumes. A filesystem storage needs one.
extraVolumes: []
# Where those are mounted.
extraVolumeMounts: []
