rule_files: [../../deploy/charts/klovercloud-operator/alerts.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: 'quintet_klovercloud_installs{job="klovercloud-operator", condition="DatabaseReachable", status="False"}'
        values: 1x30 0x10
      - series: 'quintet_klovercloud_installs{job="klovercloud-operator", condition="BuildsAvailable", status="False"}'
        values: 3x40
    alert_rule_test:
      - eval_time: 2m
        alertname: KlovercloudDatabaseUnreachable
      - eval_time: 25m
        alertname: KlovercloudDatabaseUnreachable
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Installs cannot read from their MongoDB.
      - eval_time: 35m
        alertname: KlovercloudDatabaseUnreachable
  - interval: 1m
    input_series:
      - series: 'quintet_objects{job="klovercloud-operator", kind="KlovercloudCD", state="stalled", reason="RolloutFailed"}'
        values: 1x30 0x10
      - series: 'quintet_objects{job="klovercloud-operator", kind="Console", state="ready", reason="Succeeded"}'
        values: 3x40
    alert_rule_test:
      - eval_time: 2m
        alertname: KlovercloudStalled
      - eval_time: 25m
        alertname: KlovercloudStalled
        exp_alerts:
          - exp_labels: {kind: KlovercloudCD, reason: RolloutFailed, severity: warning}
            exp_annotations:
              summary: A KlovercloudCD needs an edit, for the reason RolloutFailed.
      - eval_time: 35m
        alertname: KlovercloudStalled
  - interval: 1m
    input_series:
      - series: 'quintet_objects{job="klovercloud-operator", kind="KlovercloudCD", state="reconciling", reason="SecretMissing"}'
        values: 1x30 0x10
      - series: 'quintet_objects{job="klovercloud-operator", kind="KlovercloudCD", state="reconciling", reason="Suspended"}'
        values: 3x40
    alert_rule_test:
      - eval_time: 2m
        alertname: KlovercloudNotReady
      - eval_time: 25m
        alertname: KlovercloudNotReady
        exp_alerts:
          - exp_labels: {kind: KlovercloudCD, reason: SecretMissing, severity: warning}
            exp_annotations:
              summary: A KlovercloudCD has not been ready for 20 minutes, for the reason SecretMissing.
      - eval_time: 35m
        alertname: KlovercloudNotReady
  - interval: 1m
    input_series:
      - series: 'quintet_klovercloud_expiring_agent_tokens{job="klovercloud-operator"}'
        values: 1x30 0x10
      - series: 'quintet_objects{job="klovercloud-operator", kind="ExternalAgent", state="ready", reason="Succeeded"}'
        values: 3x40
    alert_rule_test:
      - eval_time: 2m
        alertname: KlovercloudAgentTokenExpiring
      - eval_time: 25m
        alertname: KlovercloudAgentTokenExpiring
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: An ExternalAgent's token ends within 14 days.
      - eval_time: 35m
        alertname: KlovercloudAgentTokenExpiring
