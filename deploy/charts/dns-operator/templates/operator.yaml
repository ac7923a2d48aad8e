{{- $defaults := .Values.defaults }}
{{- $args := list
  (print "--enabled=" $defaults.enabled)
  (print "--ttl=" $defaults.ttl)
  (print "--pre-drain-hook=" $defaults.preDrainHook)
  (print "--probe=" $defaults.probe)
  (print "--hook-timeout=" .Values.hookTimeout)
  (print "--propagation-delay=" .Values.propagationDelay)
  (print "--probe-interval=" .Values.probeInterval)
}}
{{- range $flag, $value := dict
  "address-types" $defaults.addressTypes
  "cidrs" $defaults.cidrs
  "exclude-cidrs" $defaults.excludeCIDRs
  "domain-filter" .Values.domainFilter
  "copy-labels" .Values.copyLabels
  "copy-annotations" .Values.copyAnnotations
  "nameserver" .Values.nameserver
}}
  {{- with $value }}
    {{- $args = append $args (printf "--%s=%s" $flag (join "," .)) }}
  {{- end }}
{{- end }}
{{- range $flag, $pairs := dict "labels" $defaults.labels "provider-specific" $defaults.providerSpecific }}
  {{- range $key, $value := $pairs }}
    {{- /* Quoted as in CSV, since a value may hold a comma. */}}
    {{- $args = append $args (printf "--%s=\"%s\"" $flag (print $key "=" $value | replace "\"" "\"\"")) }}
  {{- end }}
{{- end }}
{{- include "library.rbac" . }}
{{- include "library.deployment" (dict "root" . "args" $args) }}
