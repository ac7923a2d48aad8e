{{- $args := list (print "--role-prefix=" (include "library.clusterName" .)) (print "--create-build-namespaces=" .Values.createBuildNamespaces) }}
{{- range $from, $grant := .Values.grants }}
{{- range keys (omit $grant "namespaces" "inventory") }}
{{- fail (printf "grants.%s.%s is unknown: a grant has namespaces and inventory" $from .) }}
{{- end }}
{{- range $grant.namespaces }}
{{- $args = append $args (printf "--grant-namespace=%s=%v" $from .) }}
{{- end }}
{{- if eq (toString $grant.inventory) "true" }}
{{- $args = append $args (print "--grant-inventory=" $from) }}
{{- end }}
{{- end }}
{{ include "library.crds" . }}
{{ include "library.rbac" . }}
{{ include "library.deployment" (dict "root" . "args" $args) }}
