# The rules of the ClusterRoles that the operator binds the platform's components to.

# core-engine, in the build namespace.
builder:
  - apiGroups: [tekton.dev]
    resources: [tasks, taskruns, pipelines, pipelineruns, pipelineresources]
    verbs: [create, get, list, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [pods/log, secrets, configmaps]
    verbs: [get]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [create, list, delete]

# core-engine, in core_engine.input_namespaces.
build-inputs:
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [get]

# The agent, in agent.deploy_namespaces.
deployer:
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [create, get, update, patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, watch, update]
  - apiGroups: [""]
    resources: [services, configmaps, secrets, persistentvolumeclaims]
    verbs: [create, update]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [create, update]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [create, update]

# The terminal, in the same namespaces.
shell:
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [create]

# The agent, for LightHouse. It also asks for Secrets, which it would send to the hub whole.
inventory:
  - apiGroups: [""]
    resources: [namespaces, pods, services, configmaps, serviceaccounts, persistentvolumes, persistentvolumeclaims, events]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments, replicasets, statefulsets, daemonsets]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings, clusterroles, clusterrolebindings]
    verbs: [list, watch]
