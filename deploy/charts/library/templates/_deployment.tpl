{{/* What the restricted Pod Security level asks of a Pod and of its containers. */}}
{{- define "library.podSecurityContext" -}}
runAsNonRoot: true
runAsUser: 65532
runAsGroup: 65532
fsGroup: 65532
seccompProfile:
  type: RuntimeDefault
{{- end }}

{{- define "library.containerSecurityContext" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities:
  drop: [ALL]
{{- end }}

{{/* Where a Pod of the release runs, and how it gets its image. */}}
{{- define "library.placement" -}}
{{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- with index $.Values $key }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* The operator, with its metrics and policies. Takes .root, and optionally .args, .env, .volumes, .volumeMounts and .podAnnotations. */}}
{{- define "library.deployment" }}
{{- $values := .root.Values }}
{{- include "library.metrics" .root }}
{{- include "library.policies" .root }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "library.metadata" .root | nindent 2 }}
spec:
  replicas: {{ $values.replicas }}
  selector:
    matchLabels:
      {{- include "library.managerLabels" .root | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "library.managerLabels" .root | fromYaml) (include "library.labels" .root | fromYaml) ($values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with merge dict (.podAnnotations | default dict) ($values.podAnnotations | default dict) }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "library.name" .root }}
      enableServiceLinks: false
      securityContext:
        {{- include "library.podSecurityContext" . | nindent 8 }}
      {{- include "library.placement" .root | indent 6 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "library.managerLabels" .root | nindent 14 }}
      containers:
        - name: manager
          image: {{ include "library.image" .root | quote }}
          imagePullPolicy: {{ $values.image.pullPolicy }}
          args:
            - --leader-elect
            - --leader-elect-resource-name={{ include "library.name" .root }}
            {{- if $values.metrics.secure }}
            - --metrics-secure
            {{- end }}
            - {{ print "--log-level=" $values.logLevel | quote }}
            - {{ print "--concurrency=" $values.concurrency | quote }}
            {{- with $values.watchLabelSelector }}
            - {{ print "--watch-label-selector=" . | quote }}
            {{- end }}
            {{- range concat (.args | default list) ($values.extraArgs | default list) }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            {{- if dig "limits" "memory" "" ($values.resources | default dict) }}
            - name: GOMEMLIMIT
              valueFrom:
                resourceFieldRef:
                  resource: limits.memory
            {{- end }}
            {{- with concat (.env | default list) ($values.extraEnv | default list) }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: metrics
              containerPort: 8080
            - name: health
              containerPort: 8081
          startupProbe:
            httpGet:
              path: /healthz
              port: health
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            periodSeconds: 3
            timeoutSeconds: 3
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml $values.resources | nindent 12 }}
          securityContext:
            {{- include "library.containerSecurityContext" . | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          {{- with concat (.volumeMounts | default list) ($values.extraVolumeMounts | default list) }}
          volumeMounts:
            {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with concat (.volumes | default list) ($values.extraVolumes | default list) }}
      volumes:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
