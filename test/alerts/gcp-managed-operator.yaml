rule_files: [../../deploy/charts/gcp-managed-operator/alerts.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: 'quintet_gke_kubeconfig_token_remaining_seconds{job="gcp-managed-operator"}'
        values: 1800x5 60x200
    alert_rule_test:
      - eval_time: 4m
        alertname: GKEKubeconfigTokenExpiring
      - eval_time: 150m
        alertname: GKEKubeconfigTokenExpiring
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: A kubeconfig token is not being renewed, and Cluster API will lose its cluster.
  - interval: 1m
    input_series:
      - series: 'quintet_objects{job="gcp-managed-operator", kind="GCPManagedMachinePool", state="stalled", reason="ChangeStalled"}'
        values: 1x200
      - series: 'quintet_objects{job="gcp-managed-operator", kind="GCPManagedCluster", state="stalled", reason="PlanOnly"}'
        values: 1x200
    alert_rule_test:
      - eval_time: 4m
        alertname: GKEObjectStalled
      - eval_time: 150m
        alertname: GKEObjectStalled
        exp_alerts:
          - exp_labels: {severity: warning, kind: GCPManagedMachinePool, reason: ChangeStalled}
            exp_annotations:
              summary: A GCPManagedMachinePool is stalled, for the reason ChangeStalled.
  - interval: 1m
    input_series:
      - series: 'quintet_objects{job="gcp-managed-operator", kind="GCPManagedControlPlane", state="reconciling", reason="Applying"}'
        values: 1x200
    alert_rule_test:
      - eval_time: 4m
        alertname: GKEObjectNotReady
      - eval_time: 150m
        alertname: GKEObjectNotReady
        exp_alerts:
          - exp_labels: {severity: warning, kind: GCPManagedControlPlane, reason: Applying}
            exp_annotations:
              summary: A GCPManagedControlPlane has not been ready for two hours, for the reason Applying.
  - interval: 1m
    input_series:
      - series: 'quintet_gke_api_calls_total{job="gcp-managed-operator", api="container", result="unanswered"}'
        values: 0+9x200
      - series: 'quintet_gke_api_calls_total{job="gcp-managed-operator", api="container", result="ok"}'
        values: 0+1x200
    alert_rule_test:
      - eval_time: 4m
        alertname: GKECallsFailing
      - eval_time: 150m
        alertname: GKECallsFailing
        exp_alerts:
          - exp_labels: {severity: warning, api: container}
            exp_annotations:
              summary: Most calls to the container API fail.
  - interval: 1m
    input_series:
      - series: 'quintet_gke_budget_wait_seconds_total{job="gcp-managed-operator", api="compute"}'
        values: 0+300x200
    alert_rule_test:
      - eval_time: 4m
        alertname: GKEBudgetExhausted
      - eval_time: 150m
        alertname: GKEBudgetExhausted
        exp_alerts:
          - exp_labels: {severity: warning, api: compute}
            exp_annotations:
              summary: Calls to the compute API queue for a project's budget.
