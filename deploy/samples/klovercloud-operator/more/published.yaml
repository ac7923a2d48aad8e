# An install behind an ingress controller, with a console and an agent for another cluster.
# Deploying to staging needs grants.klovercloud.namespaces: [staging] in the operator's chart.
apiVersion: base.cd.klovercloud.com/v1alpha1
kind: KlovercloudCD
metadata:
  name: hub
  namespace: klovercloud
spec:
  registry: registry.example.com/klovercloud
  image_pull_secrets: [{name: registry-login}]
  db:
    server_url: mongodb
    user_name_secret_ref: {name: mongodb-login}
    password_secret_ref: {name: mongodb-login}
  security:
    user: {email: admin@example.com, company_name: Example}
  api_service:
    size: 2
  agent:
    deploy_namespaces: [staging]
  remote_agents:
    - name: production
  expose:
    # Whoever reaches security can register an account, and with that deploy.
    # So this ingress controller must be reachable from your own network only.
    ingress: {class_name: internal}
    api_service: {host: api.cd.example.com, tls_secret_name: cd-tls}
    security: {host: login.cd.example.com, tls_secret_name: cd-tls}
  network_policy:
    clients:
      - namespaceSelector:
          matchLabels: {kubernetes.io/metadata.name: ingress-internal}
---
apiVersion: base.cd.klovercloud.com/v1alpha1
kind: Console
metadata:
  name: hub
  namespace: klovercloud
spec:
  install_ref: {name: hub}
  expose:
    ingress: {class_name: internal}
    host: cd.example.com
    tls_secret_name: cd-tls
