# Mirrors a whole cluster into git. Put in your own URL and age recipient, and the token in a Secret:
#   kubectl --namespace k8syncer create secret generic git --from-literal=token=...
rbac:
  allowWildcardRead: true
credentials:
  secretName: git
config:
  syncConfigs:
    - id: everything
      resource: {group: "*", kind: "*"}
      storageRefs: [{name: git}]
  storageDefinitions:
    - name: git
      type: git
      gitConfig:
        url: https://git.example.com/platform/mirror.git
        branch: main
        auth: {type: username_password, passwordFile: /etc/k8syncer/token}
      secrets:
        # From age-keygen. With none, Secrets are stored without their values.
        ageRecipients: []
