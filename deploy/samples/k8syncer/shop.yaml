# Objects for k8syncer to mirror. Its own configuration is in helm/values.yaml.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
data:
  currency: EUR
---
apiVersion: v1
kind: Secret
metadata:
  name: login
  namespace: shop
stringData:
  password: only-a-sample
