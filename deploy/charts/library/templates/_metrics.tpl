{{/* The Service for /metrics, the rights to check and to make a scrape, and the Prometheus Operator's objects. */}}
{{- define "library.metrics" }}
{{- $metrics := .Values.metrics }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "library.name" . }}-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "library.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  selector:
    {{- include "library.managerLabels" . | nindent 4 }}
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
{{- if $metrics.secure }}
{{- include "library.role" (dict "root" . "suffix" "-metrics-auth" "rules" (include "library.reviewRules" . | fromYamlArray)) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "library.clusterName" . }}-metrics-reader
  labels:
    {{- include "library.labels" . | nindent 4 }}
rules:
  - nonResourceURLs: [/metrics]
    verbs: [get]
{{- end }}
{{- if $metrics.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "library.monitoringMetadata" . | nindent 2 }}
spec:
  # The alerts and the dashboard expect the operator's name as the job.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "library.selectorLabels" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      {{- if $metrics.secure }}
      scheme: https
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      tlsConfig:
        # The operator signs its own certificate.
        insecureSkipVerify: true
      {{- end }}
{{- end }}
{{- if $metrics.prometheusRule }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "library.monitoringMetadata" . | nindent 2 }}
spec:
  {{- .Files.Get "alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- end }}

{{- define "library.monitoringMetadata" -}}
name: {{ include "library.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- merge (include "library.labels" . | fromYaml) (.Values.metrics.labels | default dict) | toYaml | nindent 2 }}
{{- end }}

{{- define "library.reviewRules" -}}
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
{{- end }}
