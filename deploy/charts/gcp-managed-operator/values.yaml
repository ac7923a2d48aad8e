google:
  # A Secret in the release's namespace whose key credentials.json is the operator's own Google
  # credential file. Empty means ambient credentials, such as Workload Identity.
  credentialsSecret: ""
  # A service account that the operator's own credentials impersonate for the tokens in kubeconfig
  # Secrets. Without one, whoever can read such a Secret holds the operator's own token.
  kubeconfigServiceAccount: ""
  # https URLs that replace Google's.
  endpoints:
    container: ""
    compute: ""
    iam: ""
    resourceManager: ""
  # PEM roots to trust for those, beside the public ones.
  caBundle: ""
  # https URLs, beside Google's and those above, that serviceEndpoints and per-cluster credentials may name.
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
  repository: ghcr.io/quintet-operators/gcp-managed-operator
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One leads and the others stand by.
replicas: 1
# How many objects of one kind are reconciled at once.
concurrency: 10
# Act only on the objects that match this label selector. Give all objects of a Cluster the same label.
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
