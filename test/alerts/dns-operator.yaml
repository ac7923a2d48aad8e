rule_files: [../../deploy/charts/dns-operator/alerts.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: 'quintet_dns_records{job="dns-operator"}'
        values: 3x4 stale
    alert_rule_test:
      - eval_time: 3m
        alertname: DNSOperatorDown
      - eval_time: 20m
        alertname: DNSOperatorDown
        exp_alerts:
          - exp_labels: {job: dns-operator, severity: critical}
            exp_annotations:
              summary: No dns-operator leads, so records are frozen and deletions of control-plane Machines wait.
  - interval: 1m
    input_series:
      - series: 'quintet_dns_machine_not_serving{job="dns-operator", cluster_namespace="a", cluster="edge", machine="m", reason="LastResort"}'
        values: 1x40
      - series: 'quintet_dns_machine_not_serving{job="dns-operator", cluster_namespace="a", cluster="fine", machine="m", reason="NotServing"}'
        values: 1x40
    alert_rule_test:
      - eval_time: 3m
        alertname: DNSRecordOnLastResort
      - eval_time: 20m
        alertname: DNSRecordOnLastResort
        exp_alerts:
          - exp_labels: {cluster_namespace: a, cluster: edge, severity: critical}
            exp_annotations:
              summary: No Machine behind the name of a/edge is known to serve.
  - interval: 1m
    input_series:
      - series: 'quintet_dns_machine_not_serving{job="dns-operator", cluster_namespace="a", cluster="edge", machine="m", reason="ProbeFailed"}'
        values: 1x40
      - series: 'quintet_dns_machine_not_serving{job="dns-operator", cluster_namespace="a", cluster="fine", machine="m", reason="Deleting"}'
        values: 1x40
    alert_rule_test:
      - eval_time: 3m
        alertname: DNSMachineOut
      - eval_time: 20m
        alertname: DNSMachineOut
        exp_alerts:
          - exp_labels: {cluster_namespace: a, cluster: edge, severity: warning}
            exp_annotations:
              summary: A control-plane Machine of a/edge has failed and is out of the record.
  - interval: 1m
    input_series:
      - series: 'quintet_dns_problem{job="dns-operator", cluster_namespace="a", cluster="edge", reason="DNSNameConflict"}'
        values: 1x40
    alert_rule_test:
      - eval_time: 3m
        alertname: DNSClusterProblem
      - eval_time: 20m
        alertname: DNSClusterProblem
        exp_alerts:
          - exp_labels: {cluster_namespace: a, cluster: edge, reason: DNSNameConflict, severity: warning}
            exp_annotations:
              summary: a/edge has the problem DNSNameConflict.
  - interval: 1m
    input_series:
      - series: 'quintet_dns_hook_releases_total{job="dns-operator", reason="DNSHookTimedOut"}'
        values: 0x10 1x30
      - series: 'quintet_dns_hook_releases_total{job="dns-operator", reason="DNSHookReleased"}'
        values: 0+1x40
    alert_rule_test:
      - eval_time: 3m
        alertname: DNSHookTimedOut
      - eval_time: 20m
        alertname: DNSHookTimedOut
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A Machine was let go at the deadline, while clients may still have had its address.
