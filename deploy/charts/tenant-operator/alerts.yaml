groups:
  - name: tenant-operator
    rules:
      - alert: TenantsFailed
        expr: sum by (host) (quintet_tenant_tenants{job="tenant-operator", phase="Failed"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Tenants on the Cluster {{ $labels.host }} are down or need an edit.
      - alert: TenantsStuck
        expr: sum by (host) (quintet_tenant_tenants{job="tenant-operator", phase=~"Pending|Provisioning|Provisioned|Terminating"}) > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Tenants on the Cluster {{ $labels.host }} have been waiting for half an hour.
      - alert: TenantClusterNotReady
        expr: max by (host) (quintet_tenant_cluster_ready{job="tenant-operator"}) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The Cluster {{ $labels.host }} is not ready.
      - alert: TenantEtcdNearQuota
        expr: max by (host) (quintet_tenant_cluster_etcd_size_bytes{job="tenant-operator"} / quintet_tenant_cluster_etcd_quota_bytes{job="tenant-operator"}) >= 0.85
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The etcd of the Cluster {{ $labels.host }} is close to its quota.
      - alert: TenantEtcdMemberDown
        expr: max by (host) (quintet_tenant_cluster_etcd_members{job="tenant-operator"} - quintet_tenant_cluster_etcd_healthy_members{job="tenant-operator"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A member of the etcd of the Cluster {{ $labels.host }} is down.
