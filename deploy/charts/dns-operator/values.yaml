# Publish only names in these zones. Empty means every zone.
domainFilter: []

# What a Cluster's dns.quintet.dev/ annotations override.
defaults:
  # If false, a Cluster must opt in.
  enabled: true
  # In seconds.
  ttl: 30
  # ExternalIP and InternalIP, in order of preference.
  addressTypes: [ExternalIP]
  # Publish only addresses in these networks. Empty means every network.
  cidrs: []
  excludeCIDRs: []
  # Labels of each DNSEndpoint, such as the one that external-dns filters by.
  labels: {}
  # external-dns provider settings of each record.
  providerSpecific: {}
  # Hold a Machine's deletion until clients have forgotten its address.
  preDrainHook: true
  # Probe each API server directly. The operator must be able to reach the Machines.
  probe: false

# Keys to copy from a Cluster to its DNSEndpoint. A final * matches any rest.
copyLabels: []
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
  repository: ghcr.io/quintet-operators/dns-operator
  # Empty means the chart's appVersion. sha256:... is used as a digest.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One leads and the others stand by.
replicas: 1
# Clusters that are reconciled at once.
concurrency: 10
# Act only on the Clusters that match.
watchLabelSelector: ""
# error, info or debug.
logLevel: info

# Enough for 5,000 Clusters. The Go memory limit follows limits.memory.
resources:
  requests:
    cpu: 10m
    memory: 48Mi
  limits:
    memory: 256Mi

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
