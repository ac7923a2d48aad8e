# The simulator runs an API server of its own.
bin/test/gkesim: $(TOOLS)/etcd $(TOOLS)/kube-apiserver

e2e-needs-gcp-managed-operator: $(TOOLS)/clusterctl clusterctl-gcp-managed-operator
