apiVersion: v2
name: k8syncer
description: Mirrors the objects of a cluster into git or a directory
type: application
version: 0.1.0
appVersion: v0.1.0
dependencies:
  - name: library
    version: 0.1.0
