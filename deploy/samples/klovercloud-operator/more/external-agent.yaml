# For the other cluster. The Secret hub is a copy of the hub's hub-remote-production.
apiVersion: base.cd.klovercloud.com/v1alpha1
kind: ExternalAgent
metadata:
  name: production
  namespace: klovercloud
spec:
  agent:
    token_secret_ref: {name: hub}
    # This needs grants.klovercloud.namespaces: [apps] in that cluster's chart.
    deploy_namespaces: [apps]
