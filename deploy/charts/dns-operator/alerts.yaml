groups:
  - name: dns-operator
    rules:
      - alert: DNSOperatorDown
        expr: absent(quintet_dns_records{job="dns-operator"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No dns-operator leads, so records are frozen and deletions of control-plane Machines wait."
      - alert: DNSRecordOnLastResort
        expr: count by (cluster_namespace, cluster) (quintet_dns_machine_not_serving{job="dns-operator", reason="LastResort"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No Machine behind the name of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} is known to serve."
      - alert: DNSMachineOut
        expr: count by (cluster_namespace, cluster) (quintet_dns_machine_not_serving{job="dns-operator", reason=~"Failed|ProbeFailed"})
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "A control-plane Machine of {{ $labels.cluster_namespace }}/{{ $labels.cluster }} has failed and is out of the record."
      - alert: DNSClusterProblem
        expr: max by (cluster_namespace, cluster, reason) (quintet_dns_problem{job="dns-operator"})
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.cluster_namespace }}/{{ $labels.cluster }} has the problem {{ $labels.reason }}."
      - alert: DNSHookTimedOut
        expr: sum(increase(quintet_dns_hook_releases_total{job="dns-operator", reason="DNSHookTimedOut"}[30m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "A Machine was let go at the deadline, while clients may still have had its address."
