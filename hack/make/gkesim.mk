demo-needs-gcp-managed-operator: bin/test/gkesim $(TOOLS)/etcd $(TOOLS)/kube-apiserver $(TOOLS)/cluster-api $(TOOLS)/manifests/cluster-api
e2e-needs-gcp-managed-operator: $(TOOLS)/clusterctl
