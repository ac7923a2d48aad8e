# The configuration file, described in docs/k8syncer/configuration.md. The chart
# derives the RBAC rules from syncConfigs. These defaults only log the Namespaces.
config:
  syncConfigs:
    - id: namespaces
      resource: {version: v1, kind: Namespace}
      storageRefs: [{name: log}]
  storageDefinitions:
    - name: log
      type: mock
      mockConfig: {logPersisterCallsOnInfoLevel: true}

  # To mirror another cluster, give either the text of its kubeconfig...
  kubeconfig: ""
  # ...or host, audience, and caData or caConfigMapName, to call it with this release's ServiceAccount token.
  cluster: {}

credentials:
  # A Secret of yours with tokens, keys, known hosts or CA bundles. Its keys appear as
  # files in /etc/k8syncer, and changes to it take effect without a restart.
  secretName: ""

rbac:
  # Turn this off to grant the rights to the mirrored objects yourself.
  create: true
  # A sync with kind "*" needs to read everything in its groups and namespaces, Secrets included.
  allowWildcardRead: false

image:
  repository: ghcr.io/quintet-operators/k8syncer
  # The chart's appVersion if empty. A tag of the form sha256:... is a digest.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets, as in gardener/k8syncer's chart. They are added to imagePullSecrets.
  pullSecrets: []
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

# Enough for 10,000 small objects; see docs/k8syncer/performance.md.
resources:
  requests:
    cpu: 50m
    memory: 128Mi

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
# A filesystem storage needs a volume here.
extraVolumes: []
extraVolumeMounts: []
