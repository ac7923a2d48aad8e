apiVersion: v1
kind: Namespace
metadata:
  name: klovercloud
---
apiVersion: v1
kind: Secret
metadata:
  name: mongodb-login
  namespace: klovercloud
stringData:
  password: replace-me
---
# The administrator's password is generated into the Secret cd-admin.
apiVersion: base.cd.klovercloud.com/v1alpha1
kind: KlovercloudCD
metadata:
  name: cd
  namespace: klovercloud
spec:
  db:
    server_url: mongodb
    user_name: klovercloud
    password_secret_ref: {name: mongodb-login}
  security:
    user: {email: admin@example.com}
