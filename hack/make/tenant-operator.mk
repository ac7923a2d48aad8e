# The programs that only tenant-operator's end-to-end tests need.

TENANT_COMPONENTS := kube-apiserver kube-controller-manager kube-scheduler
# The minor version before the sandbox's, to upgrade from.
TENANT_OLDER_VERSION := 1.33.4

e2e-needs-tenant-operator: $(TOOLS)/proxy-server $(TOOLS)/proxy-agent $(TOOLS)/coredns $(TOOLS)/kube-network-policies \
	$(TENANT_COMPONENTS:%=$(TOOLS)/kubernetes-default/%)

$(TOOLS)/proxy-server $(TOOLS)/proxy-agent: $(TOOLS)/proxy-%: hack/tools/konnectivity/go.mod
	$(call go-tool,konnectivity,sigs.k8s.io/apiserver-network-proxy/cmd/$*)

$(TOOLS)/coredns: hack/tools/coredns/go.mod hack/tools/coredns/main.go
	$(call go-tool,coredns,.)

$(TOOLS)/kube-network-policies: hack/tools/kube-network-policies/go.mod
	$(call go-tool,kube-network-policies,sigs.k8s.io/kube-network-policies/cmd)

$(TENANT_COMPONENTS:%=$(TOOLS)/kubernetes-default/%): hack/tools/kubernetes-default/go.mod
	$(call go-tool,kubernetes-default,k8s.io/kubernetes/cmd/$(@F),$(call kubernetes-ldflags,$(call pinned,kubernetes-default,k8s.io/kubernetes)))

$(TOOLS)/manifests/gateway-api: hack/tools/external-dns/go.mod
	$(call module-files,external-dns,sigs.k8s.io/gateway-api,config/crd/standard)

# Without micromamba the tests that need these are skipped, rather than compile a third Kubernetes and a proxy.
ifneq ($(shell command -v micromamba),)
e2e-needs-tenant-operator: $(TENANT_COMPONENTS:%=$(TOOLS)/kubernetes-older/%) $(TOOLS)/traefik $(TOOLS)/manifests/gateway-api

$(TENANT_COMPONENTS:%=$(TOOLS)/kubernetes-older/%):
	$(call conda-tool,kubernetes-server,$(TENANT_OLDER_VERSION))

$(TOOLS)/traefik:
	$(call conda-tool,traefik,3.7.1)
endif
