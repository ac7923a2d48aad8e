# A tenant for real work: two replicas behind a load balancer, single sign-on, an audit log and nodes.
apiVersion: trident.kcp.io/v1alpha1
kind: Tenant
metadata:
  name: payments
spec:
  version: v1.37.2
  replicas: 2
  service:
    type: LoadBalancer
  oidc:
    issuerURL: https://login.example.com
    clientID: payments
    groupsClaim: groups
  auditPolicy: |
    apiVersion: audit.k8s.io/v1
    kind: Policy
    rules:
      - level: Metadata
  apiServer:
    resources:
      requests: {cpu: 500m, memory: 1Gi}
      limits: {memory: 2Gi}
    extraArgs:
      - --max-requests-inflight=800
  workers:
    joinTokens:
      - name: first-nodes
        expiresAt: "2027-02-01T00:00:00Z"
