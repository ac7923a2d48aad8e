# A tenant behind a Gateway's TLS listener in Passthrough mode.
apiVersion: trident.kcp.io/v1alpha1
kind: Tenant
metadata:
  name: preview
spec:
  service:
    address: preview.tenants.example.com
    gateway:
      name: tenants
      namespace: gateways
