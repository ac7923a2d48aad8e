rule_files: [../../deploy/charts/tenant-operator/alerts.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: 'quintet_tenant_tenants{job="tenant-operator", host="a", phase="Failed"}'
        values: 1x40
      - series: 'quintet_tenant_tenants{job="tenant-operator", host="b", phase="Ready"}'
        values: 9x40
    alert_rule_test:
      - eval_time: 2m
        alertname: TenantsFailed
      - eval_time: 35m
        alertname: TenantsFailed
        exp_alerts:
          - exp_labels: {host: a, severity: critical}
            exp_annotations:
              summary: Tenants on the Cluster a are down or need an edit.
  - interval: 1m
    input_series:
      - series: 'quintet_tenant_tenants{job="tenant-operator", host="a", phase="Provisioning"}'
        values: 1x40
      - series: 'quintet_tenant_tenants{job="tenant-operator", host="b", phase="Provisioning"}'
        values: 1x5 0x35
    alert_rule_test:
      - eval_time: 2m
        alertname: TenantsStuck
      - eval_time: 35m
        alertname: TenantsStuck
        exp_alerts:
          - exp_labels: {host: a, severity: warning}
            exp_annotations:
              summary: Tenants on the Cluster a have been waiting for half an hour.
  - interval: 1m
    input_series:
      - series: 'quintet_tenant_cluster_ready{job="tenant-operator", host="a"}'
        values: 0x40
      - series: 'quintet_tenant_cluster_ready{job="tenant-operator", host="b"}'
        values: 1x40
    alert_rule_test:
      - eval_time: 2m
        alertname: TenantClusterNotReady
      - eval_time: 35m
        alertname: TenantClusterNotReady
        exp_alerts:
          - exp_labels: {host: a, severity: critical}
            exp_annotations:
              summary: The Cluster a is not ready.
  - interval: 1m
    input_series:
      - series: 'quintet_tenant_cluster_etcd_size_bytes{job="tenant-operator", host="a"}'
        values: 90x40
      - series: 'quintet_tenant_cluster_etcd_quota_bytes{job="tenant-operator", host="a"}'
        values: 100x40
      - series: 'quintet_tenant_cluster_etcd_size_bytes{job="tenant-operator", host="b"}'
        values: 50x40
      - series: 'quintet_tenant_cluster_etcd_quota_bytes{job="tenant-operator", host="b"}'
        values: 100x40
    alert_rule_test:
      - eval_time: 2m
        alertname: TenantEtcdNearQuota
      - eval_time: 35m
        alertname: TenantEtcdNearQuota
        exp_alerts:
          - exp_labels: {host: a, severity: warning}
            exp_annotations:
              summary: The etcd of the Cluster a is close to its quota.
  - interval: 1m
    input_series:
      - series: 'quintet_tenant_cluster_etcd_members{job="tenant-operator", host="a"}'
        values: 3x40
      - series: 'quintet_tenant_cluster_etcd_healthy_members{job="tenant-operator", host="a"}'
        values: 2x40
      - series: 'quintet_tenant_cluster_etcd_members{job="tenant-operator", host="b"}'
        values: 3x40
      - series: 'quintet_tenant_cluster_etcd_healthy_members{job="tenant-operator", host="b"}'
        values: 3x40
    alert_rule_test:
      - eval_time: 2m
        alertname: TenantEtcdMemberDown
      - eval_time: 35m
        alertname: TenantEtcdMemberDown
        exp_alerts:
          - exp_labels: {host: a, severity: warning}
            exp_annotations:
              summary: A member of the etcd of the Cluster a is down.
