{{/* The name of the release's objects. It is short enough to take a suffix of 15 characters. */}}
{{- define "library.name" -}}
{{- $name := contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) }}
{{- if gt (len $name) 48 }}
{{- $name = printf "%s-%s" (trunc 39 $name | trimSuffix "-") (sha256sum $name | trunc 8) }}
{{- end }}
{{- $name }}
{{- end }}

{{/* The name of its cluster-scoped objects, which releases in other namespaces must not share. */}}
{{- define "library.clusterName" -}}
{{ .Release.Namespace }}:{{ include "library.name" . }}
{{- end }}

{{- define "library.selectorLabels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* These select the operator's Pods, and not those of the release's Jobs. */}}
{{- define "library.managerLabels" -}}
{{ include "library.selectorLabels" . }}
app.kubernetes.io/component: manager
{{- end }}

{{- define "library.labels" -}}
{{ include "library.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/part-of: quintet
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The name, namespace and labels of a namespaced object. */}}
{{- define "library.metadata" -}}
name: {{ include "library.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "library.labels" . | nindent 2 }}
{{- end }}

{{/* A tag of the form sha256:... is a digest. */}}
{{- define "library.image" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion }}
{{- .Values.image.repository }}{{ hasPrefix "sha256:" $tag | ternary "@" ":" }}{{ $tag }}
{{- end }}
