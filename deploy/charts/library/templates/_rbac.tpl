{{/* The operator's ServiceAccount, and its rights to a Lease. */}}
{{- define "library.serviceAccount" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "library.metadata" . | nindent 2 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- include "library.role" (dict "root" . "suffix" "-lease" "namespace" .Release.Namespace "rules" (include "library.leaseRules" . | fromYamlArray)) }}
{{- end }}

{{- define "library.leaseRules" -}}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create, get, update]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
{{- end }}

{{/* The ServiceAccount with the rules that are generated from the operator's code. */}}
{{- define "library.rbac" }}
{{- include "library.serviceAccount" . }}
{{- include "library.role" (dict "root" . "rules" (.Files.Get "generated/role.yaml" | fromYaml).rules) }}
{{- end }}

{{/* Grants .rules to the ServiceAccount: in .namespace, or without one in the whole cluster. */}}
{{- define "library.role" }}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" }}
{{- $isLocal := eq (.namespace | default "") .root.Release.Namespace }}
{{- $name := print (include ($isLocal | ternary "library.name" "library.clusterName") .root) (.suffix | default "") }}
{{- $metadata := dict "name" $name "labels" (include "library.labels" .root | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ include "library.name" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}
