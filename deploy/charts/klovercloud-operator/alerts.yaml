groups:
  - name: klovercloud-operator
    rules:
      - alert: KlovercloudDatabaseUnreachable
        expr: sum(quintet_klovercloud_installs{job="klovercloud-operator", condition="DatabaseReachable", status="False"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Installs cannot read from their MongoDB.
      - alert: KlovercloudStalled
        expr: sum by (kind, reason) (quintet_objects{job="klovercloud-operator", state="stalled"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A {{ $labels.kind }} needs an edit, for the reason {{ $labels.reason }}.
      - alert: KlovercloudNotReady
        expr: sum by (kind, reason) (quintet_objects{job="klovercloud-operator", state=~"reconciling|deleting", reason!~"Suspended|DatabaseUnreachable"}) > 0
        for: 20m
        labels:
          severity: warning
        annotations:
          summary: A {{ $labels.kind }} has not been ready for 20 minutes, for the reason {{ $labels.reason }}.
      - alert: KlovercloudAgentTokenExpiring
        expr: sum(quintet_klovercloud_expiring_agent_tokens{job="klovercloud-operator"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: An ExternalAgent's token ends within 14 days.
