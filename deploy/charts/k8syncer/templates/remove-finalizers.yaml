{{- /*
Finalizers that outlive the operator block deletions for ever. This Job runs after the uninstall, when
the operator can no longer put them back, and so it brings its own rights and configuration.
*/}}
{{- $syncs := list }}
{{- $rules := list }}
{{- range .Values.config.syncConfigs }}
  {{- if .finalize }}
    {{- $syncs = append $syncs (dict "id" .id "resource" .resource "storageRefs" (list (dict "name" "none" "subPath" .id))) }}
    {{- $rules = append $rules (dict "apiGroups" (list (.resource.group | default "")) "resources" (list (include "k8syncer.plural" .resource)) "verbs" (list "list" "get" "update")) }}
  {{- end }}
{{- end }}
{{- if and $syncs .Values.rbac.create (not (or .Values.config.kubeconfig .Values.config.cluster)) }}
{{- $name := print (include "library.name" .) "-finalizers" }}
{{- $clusterName := print (include "library.clusterName" .) "-finalizers" }}
{{- $labels := include "library.labels" . | fromYaml }}
{{- $hook := dict "helm.sh/hook" "post-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $local := dict "name" $name "namespace" .Release.Namespace "labels" $labels "annotations" $hook }}
{{- $global := dict "name" $clusterName "labels" $labels "annotations" $hook }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ toJson $local }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ toJson $local }}
data:
  config.yaml: {{ dict "syncConfigs" $syncs "storageDefinitions" (list (dict "name" "none" "type" "mock")) | toYaml | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ toJson $global }}
rules: {{ uniq $rules | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{ toJson $global }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $clusterName }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}]
---
apiVersion: batch/v1
kind: Job
metadata: {{ merge (dict "annotations" (dict "helm.sh/hook-weight" "1")) $local | toJson }}
spec:
  template:
    metadata:
      labels: {{ merge (dict "app.kubernetes.io/component" "remove-finalizers") $labels (.Values.podLabels | default dict) | toJson }}
    spec:
      serviceAccountName: {{ $name }}
      restartPolicy: OnFailure
      enableServiceLinks: false
      securityContext:
        {{- include "library.podSecurityContext" . | nindent 8 }}
      {{- include "k8syncer.addPullSecrets" . }}
      {{- include "library.placement" . | indent 6 }}
      containers:
        - name: remove-finalizers
          image: {{ include "library.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [remove-finalizers, --config=/etc/config/config.yaml]
          resources: {{ toJson .Values.resources }}
          securityContext:
            {{- include "library.containerSecurityContext" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts: [{name: config, mountPath: /etc/config}]
      volumes: [{name: config, configMap: {name: {{ $name }}}}]
{{- end }}
