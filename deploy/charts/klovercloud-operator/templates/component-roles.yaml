{{- $roles := .Files.Get "component-roles.yaml" | fromYaml }}
{{- $_ := set $roles "deployer" (concat $roles.deployer (.Values.extraDeployRules | default list)) }}
{{- $names := list }}
{{- range $role, $rules := $roles }}
{{- $name := printf "%s-%s" (include "library.clusterName" $) $role }}
{{- $names = append $names $name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name | quote }}
  labels:
    {{- include "library.labels" $ | nindent 4 }}
rules:
  {{- toYaml $rules | nindent 2 }}
{{- end }}
{{- $bind := dict "apiGroups" (list "rbac.authorization.k8s.io") "resources" (list "clusterroles") "resourceNames" $names "verbs" (list "bind") }}
{{ include "library.role" (dict "root" . "suffix" "-bind" "rules" (list $bind)) }}
