# What objects may have beyond their own namespace, by the namespace that they are in.
# Whoever can create a KlovercloudCD or an ExternalAgent there can use all of it.
#
# grants:
#   klovercloud:
#     # Where agents may deploy and builds may run or read. "*" is everywhere, kube-system included.
#     namespaces: [staging, production]
#     # Lets agents read the whole cluster, except Secrets, for LightHouse.
#     inventory: true
grants: {}

# Give each install a new namespace for its builds, at the baseline Pod Security level.
# Without this, an install must name a granted namespace in core_engine.build_namespace.
createBuildNamespaces: true

# RBAC rules for further kinds that pipelines deploy. They apply only in an agent's deploy_namespaces.
extraDeployRules: []

# These objects run Pods with images and Secrets of their author's choice. With this on, only
# those who may do that directly in the namespace can create or change them.
admissionPolicy:
  enabled: true

crds:
  # Turn this off for a second release in one cluster.
  enabled: true

image:
  repository: ghcr.io/quintet-operators/klovercloud-operator
  # Defaults to the chart's appVersion. sha256:... is used as a digest.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One replica leads, and the others stand by.
replicas: 1
# How many objects of one kind are reconciled at once.
concurrency: 10
# Act only on the objects that match this label selector.
watchLabelSelector: ""
# error, info or debug.
logLevel: info

resources:
  requests:
    cpu: 20m
    memory: 64Mi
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
