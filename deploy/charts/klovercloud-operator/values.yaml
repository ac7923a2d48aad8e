# What objects may have beyond their own namespace, keyed by the namespace that they are in.
# An entry has `namespaces`, where agents may deploy and builds may run or read ("*" is everywhere),
# and `inventory`, which lets agents read the whole cluster, except Secrets, for LightHouse.
grants: {}
# Give each install a new namespace for its builds, at the baseline Pod Security level.
# Without this, an install must name a granted namespace in core_engine.build_namespace.
createBuildNamespaces: true
# RBAC rules for further kinds that pipelines deploy. They apply only in an agent's deploy_namespaces.
extraDeployRules: []
admissionPolicy:
  # These objects run Pods with images and Secrets of their author's choice. With this on, only
  # those who may do that directly in the namespace can create or change them.
  enabled: true

crds:
  # Install the CRDs. Turn this off for a second release in one cluster.
  enabled: true

image:
  # Where the operator's image is.
  repository: ghcr.io/quintet-operators/klovercloud-operator
  # Defaults to the chart's appVersion. sha256:... is used as a digest.
  tag: ""
  # When the image is pulled.
  pullPolicy: IfNotPresent
# Secrets for pulling the operator's image.
imagePullSecrets: []

# One replica leads, and the others stand by.
replicas: 1
# How many objects of one kind are reconciled at once.
concurrency: 10
# Act only on the objects that match this label selector.
watchLabelSelector: ""
# error, info or debug.
logLevel: info

# The operator's resources. The Go memory limit follows limits.memory.
# +open
resources:
  requests:
    cpu: 20m
    memory: 64Mi
  limits:
    memory: 256Mi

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
# Labels that the operator's node must have.
nodeSelector: {}
# The affinity of the operator's Pods.
affinity: {}
# The tolerations of the operator's Pods.
tolerations: []
# The PriorityClass of the operator's Pods.
priorityClassName: ""

# Further arguments of the operator.
extraArgs: []
# Further environment variables of the operator.
extraEnv: []
# Further volumes of its Pod.
extraVolumes: []
# Where those are mounted.
extraVolumeMounts: []
