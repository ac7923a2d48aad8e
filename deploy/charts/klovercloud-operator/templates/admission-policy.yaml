{{- if .Values.admissionPolicy.enabled }}
{{- $name := printf "%s.%s" (include "library.name" .) .Release.Namespace }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels:
    {{- include "library.labels" . | nindent 4 }}
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [base.cd.klovercloud.com]
        apiVersions: [v1alpha1]
        resources: [klovercloudcds, consoles, externalagents]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: spec-changes
      expression: oldObject == null || object.spec != oldObject.spec
  validations:
    - expression: authorizer.group('').resource('secrets').namespace(request.namespace).check('get').allowed()
      message: this object can hand any Secret of its namespace to a Pod, so you must be allowed to get Secrets there
      reason: Forbidden
    - expression: authorizer.group('apps').resource('deployments').namespace(request.namespace).check('create').allowed()
      message: this object runs Pods, so you must be allowed to create Deployments in its namespace
      reason: Forbidden
    - expression: >-
        !has(object.spec.expose) || (has(object.spec.expose.ingress)
        ? authorizer.group('networking.k8s.io').resource('ingresses')
        : authorizer.group('gateway.networking.k8s.io').resource('httproutes')
        ).namespace(request.namespace).check('create').allowed()
      message: spec.expose makes Ingresses or HTTPRoutes, so you must be allowed to create those in the namespace
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "library.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
