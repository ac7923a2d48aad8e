demo-needs-dns-operator: bind $(TOOLS)/cluster-api $(TOOLS)/manifests/cluster-api \
	$(TOOLS)/external-dns $(TOOLS)/manifests/external-dns
e2e-needs-dns-operator: $(TOOLS)/clusterctl

.PHONY: bind
bind: bin/sandbox
	@bin/sandbox install named=bind9
