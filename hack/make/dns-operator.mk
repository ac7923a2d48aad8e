demo-needs-dns-operator: bind $(TOOLS)/cluster-api $(TOOLS)/manifests/cluster-api \
	$(TOOLS)/external-dns $(TOOLS)/manifests/external-dns

.PHONY: bind
bind: bin/sandbox
	@bin/sandbox install named=bind9
