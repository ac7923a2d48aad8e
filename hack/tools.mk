# The programs that tests and generators run. Each is pinned by its module in hack/tools.
# Where micromamba is on PATH, conda-forge's build of the same version saves compiling the large ones.

TOOLS := bin/tools

# pinned: the version of module $(2) in hack/tools/$(1), without its "v".
pinned = $(shell awk '$$1 == "$(2)" && $$2 != "=>" { print substr($$2, 2) }' hack/tools/$(1)/go.mod)

# go-tool: builds package $(2) of hack/tools/$(1) as the target, with linker flags $(3).
define go-tool
@echo "Building $(@F). This takes a few minutes, once."
@cd hack/tools/$(1) && go build -ldflags='-s -w $(3)' -o '$(CURDIR)/$@' $(2)
endef

# conda-tool: installs conda-forge's package $(1) at version $(2), and takes the target from it.
define conda-tool
@echo "Installing $(@F) $(2) from conda-forge."
@test -x $(TOOLS)/conda/$(1)-$(2)/bin/$(@F) || \
	micromamba create --quiet --yes --prefix '$(CURDIR)/$(TOOLS)/conda/$(1)-$(2)' --override-channels --channel conda-forge $(1)=$(2)
@mkdir -p $(@D) && rm -f $@ && cp $(TOOLS)/conda/$(1)-$(2)/bin/$(@F) $@
endef

# module-files: copies directory $(3) of module $(2), as pinned in hack/tools/$(1), to the target.
define module-files
@mkdir -p $(@D) && rm -rf $@
@cd hack/tools/$(1) && go mod download $(2) && cp -R "$$(go list -m -f '{{.Dir}}' $(2))/$(3)" '$(CURDIR)/$@'
@chmod -R u+w $@
endef

$(TOOLS)/controller-gen: hack/tools/controller-gen/go.mod
	$(call go-tool,controller-gen,sigs.k8s.io/controller-tools/cmd/controller-gen)

$(TOOLS)/actionlint: hack/tools/actionlint/go.mod
	$(call go-tool,actionlint,github.com/rhysd/actionlint/cmd/actionlint)

$(TOOLS)/govulncheck: hack/tools/govulncheck/go.mod
	$(call go-tool,govulncheck,golang.org/x/vuln/cmd/govulncheck)

$(TOOLS)/etcd: hack/tools/etcd/go.mod
	$(call go-tool,etcd,go.etcd.io/etcd/server/v3)

$(TOOLS)/cluster-api: hack/tools/cluster-api/go.mod
	$(call go-tool,cluster-api,sigs.k8s.io/cluster-api/core)

$(TOOLS)/clusterctl: hack/tools/cluster-api/go.mod
	$(call go-tool,cluster-api,sigs.k8s.io/cluster-api/cmd/clusterctl)

$(TOOLS)/manifests/cluster-api: hack/tools/cluster-api/go.mod
	$(call module-files,cluster-api,sigs.k8s.io/cluster-api,core/config)

$(TOOLS)/external-dns: hack/tools/external-dns/go.mod
	$(call go-tool,external-dns,sigs.k8s.io/external-dns)

$(TOOLS)/manifests/external-dns: hack/tools/external-dns/go.mod
	$(call module-files,external-dns,sigs.k8s.io/external-dns,config/crd/standard)

KUBERNETES_VERSION := $(call pinned,kubernetes,k8s.io/kubernetes)
KUBERNETES_PROGRAMS := kube-apiserver kube-controller-manager kube-scheduler kube-proxy kubelet kubeadm kubectl

# kubernetes-ldflags: what makes Kubernetes programs of version $(1) report it. They refuse to start without.
kubernetes-ldflags = $(foreach package,k8s.io/component-base/version k8s.io/client-go/pkg/version, \
	-X $(package).gitVersion=v$(1) -X $(package).gitMajor=1 -X $(package).gitMinor=$(word 2,$(subst ., ,$(1))))

# Only on Linux: conda-forge is not known to have the server programs for other systems.
ifneq ($(and $(shell command -v micromamba 2>/dev/null),$(filter Linux,$(shell uname -s))),)

$(TOOLS)/kubectl: hack/tools/kubernetes/go.mod
	$(call conda-tool,kubernetes-client,$(KUBERNETES_VERSION))

$(patsubst %,$(TOOLS)/%,$(filter-out kubectl,$(KUBERNETES_PROGRAMS))): hack/tools/kubernetes/go.mod
	$(call conda-tool,kubernetes-server,$(KUBERNETES_VERSION))

$(TOOLS)/helm: hack/tools/helm/go.mod
	$(call conda-tool,kubernetes-helm,$(call pinned,helm,helm.sh/helm/v4))

$(TOOLS)/golangci-lint: hack/tools/golangci-lint/go.mod
	$(call conda-tool,golangci-lint,$(call pinned,golangci-lint,github.com/golangci/golangci-lint/v2))

else

$(KUBERNETES_PROGRAMS:%=$(TOOLS)/%): hack/tools/kubernetes/go.mod
	$(call go-tool,kubernetes,k8s.io/kubernetes/cmd/$(@F),$(call kubernetes-ldflags,$(KUBERNETES_VERSION)))

$(TOOLS)/helm: hack/tools/helm/go.mod
	$(call go-tool,helm,helm.sh/helm/v4/cmd/helm)

$(TOOLS)/golangci-lint: hack/tools/golangci-lint/go.mod
	$(call go-tool,golangci-lint,github.com/golangci/golangci-lint/v2/cmd/golangci-lint)

endif
