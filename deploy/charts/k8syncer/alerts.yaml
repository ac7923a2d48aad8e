groups:
  - name: k8syncer
    rules:
      - alert: K8syncerStorageLagging
        expr: max by (namespace, storage) (k8syncer_storage_lag_seconds{job="k8syncer"}) > 300
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Changes have been waiting for the storage {{ $labels.storage }} for over five minutes.
      - alert: K8syncerStorageUnchecked
        expr: time() - max by (namespace, storage) (k8syncer_storage_last_success_timestamp_seconds{job="k8syncer"}) > 1800
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The storage {{ $labels.storage }} has had no successful write or check for half an hour.
      - alert: K8syncerWatchFailing
        expr: max by (namespace, sync) (k8syncer_sync_failing_watches{job="k8syncer"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The sync {{ $labels.sync }} cannot watch some of its objects.
      - alert: K8syncerNoLeader
        expr: absent(k8syncer_storage_backlog{job="k8syncer"})
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: No k8syncer is leading, so nothing is mirrored.
