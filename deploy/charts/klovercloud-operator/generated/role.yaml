---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: klovercloud-operator
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - limitranges
  - persistentvolumeclaims
  - resourcequotas
  verbs:
  - list
- apiGroups:
  - ""
  resources:
  - namespaces
  - secrets
  - serviceaccounts
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - taskruns.tekton.dev
  resources:
  - customresourcedefinitions
  verbs:
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - base.cd.klovercloud.com
  resources:
  - consoles
  - externalagents
  - klovercloudcds
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - base.cd.klovercloud.com
  resources:
  - consoles/finalizers
  - externalagents/finalizers
  - klovercloudcds/finalizers
  verbs:
  - update
- apiGroups:
  - base.cd.klovercloud.com
  resources:
  - consoles/status
  - externalagents/status
  - klovercloudcds/status
  verbs:
  - patch
- apiGroups:
  - batch
  resources:
  - cronjobs
  verbs:
  - list
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - gateway.networking.k8s.io
  resources:
  - httproutes
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  - networkpolicies
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - clusterrolebindings
  - rolebindings
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
