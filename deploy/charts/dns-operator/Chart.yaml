apiVersion: v2
name: dns-operator
description: Keeps each Cluster API cluster's endpoint name on its live control-plane Machines, through external-dns
type: application
version: 0.1.0
appVersion: v0.1.0
home: https://github.com/quintet-operators/quintet
dependencies:
  - name: library
    version: 0.1.0
