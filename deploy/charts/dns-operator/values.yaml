# Publish only names in these zones. Empty means every zone.
domainFilter: []

# What a Cluster's dns.quintet.dev/ annotations override.
defaults:
  # If false, a Cluster must opt in.
  enabled: true
  # TTL of the records, in seconds.
  ttl: 30
  # ExternalIP and InternalIP, in order of preference.
  addressTypes: [ExternalIP]
  # Publish only addresses in these networks. Empty means every network.
  cidrs: []
  # Publish no address in these networks.
  excludeCIDRs: []
  # Labels of each DNSEndpoint, such as the one that external-dns filters by.
  labels: {}
  # external-dns provider settings of each record.
  providerSpecific: {}
  # Hold a Machine's deletion until clients have forgotten its address.
  preDrainHook: true
  # Probe each API server directly. The operator must be able to reach the Machines.
  probe: false

# Labels to copy from a Cluster to its DNSEndpoint. A final * matches any rest.
copyLabels: []
# Annotations to copy from a Cluster to its DNSEndpoint. A final * matches any rest.
copyAnnotations: []

# The longest that a Machine's deletion is held.
hookTimeout: 10m
# Time for a change to reach all of a zone's servers. The hook waits this long besides the TTL.
propagationDelay: 10s
# DNS server, as host:port, that confirms a withdrawal. Empty means the Pod's resolver.
nameserver: ""
# Time between probes of one API server, and their timeout.
probeInterval: 2s

image:
  # The image, without a tag.
  repository: ghcr.io/quintet-operators/dns-operator
  # The chart's appVersion if empty. A tag of the form sha256:... is a digest.
  tag: ""
  # When the kubelet pulls the image.
  pullPolicy: IfNotPresent
# Secrets for pulling the image.
imagePullSecrets: []

# One leads and the others stand by.
replicas: 1
# Clusters that are reconciled at once.
concurrency: 10
# Act only on the Clusters that match.
watchLabelSelector: ""
# error, info or debug.
logLevel: info

# The limit has room for 5,000 Clusters without probes. The Go memory limit follows it.
# +open
resources:
  requests:
    cpu: 10m
    memory: 64Mi
  limits:
    memory: 512Mi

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
# More environment variables.
extraEnv: []
# More volumes.
extraVolumes: []
# Where those are mounted.
extraVolumeMounts: []
