groups:
  - name: gcp-managed-operator
    rules:
      - alert: GKEKubeconfigTokenExpiring
        expr: min(quintet_gke_kubeconfig_token_remaining_seconds{job="gcp-managed-operator"}) < 180
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: A kubeconfig token is not being renewed, and Cluster API will lose its cluster.
      - alert: GKEObjectStalled
        expr: sum by (kind, reason) (quintet_objects{job="gcp-managed-operator", state="stalled", reason!="PlanOnly"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A {{ $labels.kind }} is stalled, for the reason {{ $labels.reason }}.
      - alert: GKEObjectNotReady
        expr: sum by (kind, reason) (quintet_objects{job="gcp-managed-operator", state=~"reconciling|deleting"}) > 0
        for: 2h
        labels:
          severity: warning
        annotations:
          summary: A {{ $labels.kind }} has not been ready for two hours, for the reason {{ $labels.reason }}.
      - alert: GKECallsFailing
        expr: sum by (api) (rate(quintet_gke_api_calls_total{job="gcp-managed-operator", result=~"unanswered|refused"}[15m])) / sum by (api) (rate(quintet_gke_api_calls_total{job="gcp-managed-operator"}[15m])) > 0.5
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Most calls to the {{ $labels.api }} API fail.
      - alert: GKEBudgetExhausted
        expr: sum by (api) (rate(quintet_gke_budget_wait_seconds_total{job="gcp-managed-operator", api!~".*-poll"}[5m])) > 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Calls to the {{ $labels.api }} API queue for a project's budget.
