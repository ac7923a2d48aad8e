{{- $config := .Values.config }}
{{- $cluster := $config.cluster | default dict }}
{{- $files := dict "config.yaml" (pick $config "syncConfigs" "storageDefinitions" | toYaml) }}
{{- $sources := list (dict "secret" (dict "name" (include "library.name" . | printf "%s-config"))) }}
{{- $args := list "--config=/etc/config/config.yaml" }}

{{- if or $config.kubeconfig $cluster.kubeconfig }}
  {{- $_ := set $files "kubeconfig" ($config.kubeconfig | default $cluster.kubeconfig) }}
{{- else if $cluster }}
  {{- $_ := set $files "host" (required "config.cluster needs host or kubeconfig" $cluster.host) }}
  {{- $token := dict "path" "token" "expirationSeconds" 7200 "audience" (required "config.cluster.host needs an audience" $cluster.audience) }}
  {{- $sources = append $sources (dict "serviceAccountToken" $token) }}
  {{- if $cluster.caData }}
    {{- $_ := set $files "ca.crt" $cluster.caData }}
  {{- else if $cluster.caConfigMapName }}
    {{- $sources = append $sources (dict "configMap" (dict "name" $cluster.caConfigMapName "items" (list (dict "key" "ca.crt" "path" "ca.crt")))) }}
  {{- end }}
{{- end }}
{{- if or $config.kubeconfig $cluster }}
  {{- $args = append $args "--kubeconfig=/etc/config" }}
{{- else if .Values.rbac.create }}
  {{- include "k8syncer.roles" . }}
{{- end }}
{{- with .Values.logging.verbosity }}
  {{- $args = append $args (print "--verbosity=" .) }}
{{- end }}

{{- $volumes := list (dict "name" "config" "projected" (dict "sources" $sources)) }}
{{- $mounts := list (dict "name" "config" "mountPath" "/etc/config" "readOnly" true) }}
{{- /* Downloads from git pass through here. */}}
{{- $volumes = append $volumes (dict "name" "tmp" "emptyDir" dict) }}
{{- $mounts = append $mounts (dict "name" "tmp" "mountPath" "/tmp") }}
{{- with .Values.credentials.secretName }}
  {{- $volumes = append $volumes (dict "name" "credentials" "secret" (dict "secretName" .)) }}
  {{- $mounts = append $mounts (dict "name" "credentials" "mountPath" "/etc/k8syncer" "readOnly" true) }}
{{- end }}
{{- include "k8syncer.addPullSecrets" . }}
{{ include "library.serviceAccount" . }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "library.name" . }}-config
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "library.labels" . | nindent 4 }}
data:
  {{- range $name, $text := $files }}
  {{ $name }}: {{ b64enc $text }}
  {{- end }}
{{- /*
This rolls the Pod when its configuration changes. A hash of credentials would let anyone who reads
the Deployment, or its mirror, test guesses. So they are left out, and with any, each upgrade rolls it.
*/}}
{{- $whole := toJson $config }}
{{- $public := regexReplaceAll `"(password|privateKey|kubeconfig)":("(\\.|[^"\\])+"|[0-9][^,}]*)|https?://[^/"]*@` $whole "" }}
{{- $annotations := dict "k8syncer.quintet.dev/config" (print $public (eq $public $whole | ternary "" .Release.Revision) | sha256sum) }}
{{ include "library.deployment" (dict "root" . "args" $args "volumes" $volumes "volumeMounts" $mounts "podAnnotations" $annotations) }}
