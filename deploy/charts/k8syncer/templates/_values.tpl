{{/* Adds image.pullSecrets to imagePullSecrets, which the library reads. */}}
{{- define "k8syncer.addPullSecrets" }}
{{- range .Values.image.pullSecrets }}
  {{- $_ := set $.Values "imagePullSecrets" (append $.Values.imagePullSecrets (dict "name" .) | uniq) }}
{{- end }}
{{- end }}
