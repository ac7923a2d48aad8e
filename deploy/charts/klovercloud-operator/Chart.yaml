apiVersion: v2
name: klovercloud-operator
description: Installs and runs the KloverCloud CD platform
type: application
version: 0.1.0
appVersion: v0.1.0
kubeVersion: ">=1.30.0-0"
dependencies:
  - name: library
    version: 0.1.0
