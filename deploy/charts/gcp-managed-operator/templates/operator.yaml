{{- $google := .Values.google }}
{{- $name := include "library.name" . }}
{{- $args := list }}
{{- range $flag, $value := dict
  "sync-period" .Values.syncPeriod
  "namespace" .Values.watchNamespace
  "watch-filter" .Values.watchFilter
  "project-qps" $google.projectQPS
  "operation-poll-interval" $google.operationPollInterval
  "kubeconfig-service-account" $google.kubeconfigServiceAccount
  "container-endpoint" $google.endpoints.container
  "compute-endpoint" $google.endpoints.compute
  "iam-endpoint" $google.endpoints.iam
  "resource-manager-endpoint" $google.endpoints.resourceManager
  "allowed-endpoints" (join "," $google.allowedEndpoints)
  "allowed-token-files" (join "," $google.allowedTokenFiles) }}
{{- if $value }}{{ $args = append $args (printf "--%s=%v" $flag $value) }}{{ end }}
{{- end }}

{{- $volumes := list }}
{{- $mounts := list }}
{{- $annotations := dict }}
{{- with $google.credentialsSecret }}
{{- $args = append $args "--credentials-file=/etc/google/credentials/credentials.json" }}
{{- $volumes = append $volumes (dict "name" "credentials" "secret" (dict "secretName" .)) }}
{{- $mounts = append $mounts (dict "name" "credentials" "mountPath" "/etc/google/credentials" "readOnly" true) }}
{{- end }}
{{- if $google.caBundle }}
{{- $args = append $args "--google-ca-file=/etc/google/ca/ca.crt" }}
{{- $volumes = append $volumes (dict "name" "ca" "configMap" (dict "name" $name)) }}
{{- $mounts = append $mounts (dict "name" "ca" "mountPath" "/etc/google/ca" "readOnly" true) }}
{{- $annotations = dict "checksum/ca" (sha256sum $google.caBundle) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "library.metadata" . | nindent 2 }}
data:
  ca.crt: {{ $google.caBundle | quote }}
{{- end }}
{{ include "library.crds" . }}
{{ include "library.rbac" . }}
{{ include "library.deployment" (dict "root" . "args" $args "volumes" $volumes "volumeMounts" $mounts "podAnnotations" $annotations) }}
