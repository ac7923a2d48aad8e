rule_files: [../../deploy/charts/k8syncer/alerts.yaml]
tests:
  # All is well.
  - interval: 1m
    input_series:
      - {series: 'k8syncer_storage_lag_seconds{job="k8syncer", namespace="k8syncer", storage="git"}', values: "0x60"}
      - {series: 'k8syncer_storage_last_success_timestamp_seconds{job="k8syncer", namespace="k8syncer", storage="git"}', values: "0+60x60"}
      - {series: 'k8syncer_sync_failing_watches{job="k8syncer", namespace="k8syncer", sync="all"}', values: "0x60"}
      - {series: 'k8syncer_storage_backlog{job="k8syncer"}', values: "0x60"}
    alert_rule_test:
      - {eval_time: 50m, alertname: K8syncerStorageLagging}
      - {eval_time: 50m, alertname: K8syncerStorageUnchecked}
      - {eval_time: 50m, alertname: K8syncerWatchFailing}
      - {eval_time: 50m, alertname: K8syncerNoLeader}
  # Nothing is.
  - interval: 1m
    input_series:
      - {series: 'k8syncer_storage_lag_seconds{job="k8syncer", namespace="k8syncer", storage="git"}', values: "0+60x60"}
      - {series: 'k8syncer_storage_last_success_timestamp_seconds{job="k8syncer", namespace="k8syncer", storage="git"}', values: "0x60"}
      - {series: 'k8syncer_sync_failing_watches{job="k8syncer", namespace="k8syncer", sync="all"}', values: "1x60"}
    alert_rule_test:
      - eval_time: 50m
        alertname: K8syncerStorageLagging
        exp_alerts:
          - exp_labels: {severity: critical, namespace: k8syncer, storage: git}
            exp_annotations: {summary: "Changes have been waiting for the storage git for over five minutes."}
      - eval_time: 50m
        alertname: K8syncerStorageUnchecked
        exp_alerts:
          - exp_labels: {severity: warning, namespace: k8syncer, storage: git}
            exp_annotations: {summary: "The storage git has had no successful write or check for half an hour."}
      - eval_time: 50m
        alertname: K8syncerWatchFailing
        exp_alerts:
          - exp_labels: {severity: warning, namespace: k8syncer, sync: all}
            exp_annotations: {summary: "The sync all cannot watch some of its objects."}
      - eval_time: 50m
        alertname: K8syncerNoLeader
        exp_alerts:
          - exp_labels: {severity: critical, job: k8syncer}
            exp_annotations: {summary: "No k8syncer is leading, so nothing is mirrored."}
