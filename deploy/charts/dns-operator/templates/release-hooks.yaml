{{- /*
A pre-drain hook that nobody removes holds its Machine for ever. This runs after the uninstall, when
the operator has lost the right to put hooks back, and so it needs rights of its own.
*/}}
{{- define "dns-operator.hookMetadata" -}}
labels:
  {{- include "library.labels" . | nindent 2 }}
annotations:
  helm.sh/hook: post-delete
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
{{- $name := print (include "library.name" .) "-release-hooks" }}
{{- $clusterName := print (include "library.clusterName" .) "-release-hooks" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  {{- include "dns-operator.hookMetadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName | quote }}
  {{- include "dns-operator.hookMetadata" . | nindent 2 }}
rules:
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [list]
  - apiGroups: [cluster.x-k8s.io]
    resources: [machines]
    verbs: [list, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterName | quote }}
  {{- include "dns-operator.hookMetadata" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $clusterName | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  {{- include "dns-operator.hookMetadata" . | nindent 2 }}
    helm.sh/hook-weight: "1"
spec:
  template:
    metadata:
      labels:
        {{- merge (dict "app.kubernetes.io/component" "release-hooks") (include "library.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ $name }}
      restartPolicy: OnFailure
      enableServiceLinks: false
      securityContext:
        {{- include "library.podSecurityContext" . | nindent 8 }}
      {{- include "library.placement" . | indent 6 }}
      containers:
        - name: release-hooks
          image: {{ include "library.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - release-hooks
            - {{ print "--watch-label-selector=" .Values.watchLabelSelector | quote }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- include "library.containerSecurityContext" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
