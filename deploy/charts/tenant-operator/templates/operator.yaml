{{- $cluster := .Values.defaultCluster }}
{{- $args := list (print "--default-cluster=" (ternary (toJson ($cluster.spec | default dict)) "" $cluster.enabled)) }}
{{- with .Values.defaultVersion }}
{{- $args = append $args (print "--default-version=" .) }}
{{- end }}
{{ include "library.crds" . }}
{{ include "library.rbac" . }}
{{ include "library.deployment" (dict "root" . "args" $args) }}
