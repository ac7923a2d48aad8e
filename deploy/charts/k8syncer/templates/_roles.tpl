{{/* The rights that the syncs need: in each namespace that is named, and otherwise in the whole cluster. */}}
{{- define "k8syncer.roles" }}
{{- /* The UID of kube-system identifies the cluster. */}}
{{- $rules := dict "" (list (dict "apiGroups" (list "") "resources" (list "namespaces") "resourceNames" (list "kube-system") "verbs" (list "get"))) }}
{{- /* A sync that had finalize until this upgrade keeps the right to take its finalizers off. */}}
{{- $finalized := dict }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace (include "library.name" . | printf "%s-config") }}
{{- range (dig "data" "config.yaml" "" $installed | b64dec | fromYaml).syncConfigs }}
  {{- $_ := set $finalized (toString .id) .finalize }}
{{- end }}
{{- range $i, $sync := .Values.config.syncConfigs }}
  {{- $resource := required (printf "config.syncConfigs[%d].resource is required" $i) $sync.resource }}
  {{- $kind := required (printf "config.syncConfigs[%d].resource.kind is required" $i) $resource.kind }}
  {{- $group := $resource.group | default "" }}
  {{- $plural := include "k8syncer.plural" $resource }}
  {{- $state := dig "type" "none" ($sync.state | default dict) }}

  {{- /* The definition tells a deleted object from a deleted kind, and announces new kinds. */}}
  {{- $definitions := dict "apiGroups" (list "apiextensions.k8s.io") "resources" (list "customresourcedefinitions") "verbs" (list "get") }}
  {{- if eq $kind "*" }}
    {{- if not $.Values.rbac.allowWildcardRead }}
      {{- fail (printf "sync %v has kind \"*\", which needs to read every kind in its groups, Secrets included: set rbac.allowWildcardRead=true to grant that" $sync.id) }}
    {{- end }}
    {{- $plural = "*" }}
    {{- $_ := set $rules "" (append (get $rules "") (set $definitions "verbs" (list "get" "list" "watch"))) }}
  {{- else if contains "." $group }}
    {{- $_ := set $rules "" (append (get $rules "") (set $definitions "resourceNames" (list (printf "%s.%s" $plural $group)))) }}
  {{- end }}

  {{- $verbs := list "list" "watch" }}
  {{- if or $sync.finalize (get $finalized (toString $sync.id)) (ne $state "none") }}
    {{- /* Also for state in the status, since a finalizer of an earlier configuration may have to go. */}}
    {{- $verbs = concat $verbs (list "get" "update") }}
  {{- end }}
  {{- $needed := list (dict "apiGroups" (list $group) "resources" (list $plural) "verbs" $verbs) }}
  {{- if eq $state "status" }}
    {{- $needed = append $needed (dict "apiGroups" (list $group) "resources" (list (print $plural "/status")) "verbs" (list "update")) }}
  {{- end }}

  {{- $namespaces := $resource.namespaces | default (list ($resource.namespace | default "")) | toStrings }}
  {{- if regexMatch "[*?[]" (join "," $namespaces) }}
    {{- $namespaces = list "" }}
  {{- end }}
  {{- range $namespaces }}
    {{- $_ := set $rules . (concat (get $rules . | default list) $needed) }}
  {{- end }}
{{- end }}
{{- range $namespace, $granted := $rules }}
  {{- include "library.role" (dict "root" $ "namespace" $namespace "rules" (uniq $granted)) }}
{{- end }}
{{- end }}

{{/* The plural of a sync's resource: the one it gives, or the usual one. */}}
{{- define "k8syncer.plural" }}
{{- $kind := lower .kind }}
{{- if .resource }}{{ .resource }}
{{- else if eq $kind "endpoints" }}{{ $kind }}
{{- else if regexMatch "(s|x|z|ch|sh)$" $kind }}{{ $kind }}es
{{- else if regexMatch "[^aeiou]y$" $kind }}{{ trimSuffix "y" $kind }}ies
{{- else }}{{ $kind }}s
{{- end }}
{{- end }}
