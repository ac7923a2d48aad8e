ALL_OPERATORS := tenant-operator gcp-managed-operator klovercloud-operator dns-operator k8syncer
export OPERATORS ?= $(ALL_OPERATORS)
MODULES := shared $(ALL_OPERATORS) test
PACKAGES ?= ./...
ARCHITECTURES ?= amd64 arm64

ifneq ($(filter-out $(ALL_OPERATORS),$(OPERATORS)),)
$(error OPERATORS has "$(filter-out $(ALL_OPERATORS),$(OPERATORS))"; choose from: $(ALL_OPERATORS))
endif

# One set of flags for binaries, tests, tools and images, so that all share the build cache.
# The workspace is off because it would hide a requirement that a module forgot.
export CGO_ENABLED := 0
export GOFLAGS := -trimpath -buildvcs=false
export GOWORK := off
# Property tests draw the same cases each time. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1
export RAPID_NOFAILFILE := true
# gRPC's trace page is the one user of html/template. With it the linker has to keep every
# exported method, which makes a binary half as large again.
GO_BUILD := go build -tags=grpcnotrace -ldflags='-s -w'

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
MAKEFLAGS += --no-builtin-rules --no-print-directory

include hack/tools.mk
# Each of these adds to demo-needs-<operator> and e2e-needs-<operator>.
include $(wildcard hack/make/*.mk)

.PHONY: help demo demo-down build dist push release vulncheck workflow-lint test test-tools e2e e2e-operators e2e-charts e2e-release bench lint generate verify tidy clean FORCE

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' Makefile
	@echo
	@echo 'OPERATORS="k8syncer dns-operator" narrows demo, build, dist, push, e2e, bench and generate.'
	@echo 'test-<module> and lint-<module> take one module, and PACKAGES=./x/... a part of it.'

demo: sandbox-check $(OPERATORS:%=demo-needs-%) sandbox-up bin/test/demo ## Run the operators from their charts on a real one-node Kubernetes (Linux)
	@bin/sandbox exec -- bin/test/demo

demo-down: ## Stop the demo and remove all that it made
	@test -x bin/sandbox || $(MAKE) bin/sandbox
	@bin/sandbox down && SANDBOX_DIR=.sandbox-release bin/sandbox down

build: $(OPERATORS:%=bin/%) bin/sandbox ## Build bin/<operator> and bin/sandbox

dist: $(OPERATORS:%=dist-%) ## Write binaries, image, chart, manifest, SBOM and checksums to dist/<operator>

push: $(OPERATORS:%=push-%) ## Push the image and the chart of `make dist` to REGISTRY

release: ## Test and push the one operator that TAG names, as in TAG=k8syncer/v0.1.0
	@operator=$${TAG%/*}; test "$$TAG" = "$$operator/v$$(cat "$$operator/VERSION")" || \
		{ echo "TAG=$$TAG is not <operator>/v<its VERSION>." >&2; exit 1; }; \
		$(MAKE) verify && $(MAKE) test-shared "test-$$operator" test-test && $(MAKE) push OPERATORS="$$operator"

test: $(MODULES:%=test-%) ## Run the unit and integration tests, on a real API server

e2e: e2e-charts ## Run the end-to-end tests in the sandbox
	@$(MAKE) e2e-operators

e2e-operators: sandbox-check $(OPERATORS:%=e2e-needs-%) sandbox-up ## Only those of each operator's own behaviour
	cd test && go test $(IN_SANDBOX) $(foreach operator,$(OPERATORS),./e2e/$(SHORT_$(operator))/...) $(TEST_FLAGS)

e2e-charts: sandbox-check $(OPERATORS:%=demo-needs-%) sandbox-up ## Only those that all share: upgrades, failover and monitoring
	@bin/sandbox install prometheus=prometheus
	cd test && go test $(IN_SANDBOX) ./e2e/sandbox ./e2e/charts $(TEST_FLAGS)

e2e-release: export SANDBOX_DIR := $(CURDIR)/.sandbox-release
e2e-release: override REGISTRY := 127.0.0.1:5000/quintet
e2e-release: sandbox-check $(OPERATORS:%=demo-needs-%) dist ## Push to a local registry, and install each chart alone from there on an empty sandbox
	@cat dist/*/*-checksums.txt > bin/checksums.txt
	@$(MAKE) dist REGISTRY=$(REGISTRY)
	cat dist/*/*-checksums.txt | diff bin/checksums.txt -
	for operator in $(OPERATORS); do bin/sandbox down && $(MAKE) sandbox-up && \
		(cd test && OPERATORS=$$operator ARCHITECTURES='$(ARCHITECTURES)' go test $(IN_SANDBOX) ./e2e/release) || exit; done
	@bin/sandbox down

bench: sandbox-check $(OPERATORS:%=e2e-needs-%) sandbox-up ## Run the benchmarks in the sandbox
	cd test && go test $(IN_SANDBOX) -run='^$$' -bench=. -benchtime=1x $(foreach operator,$(OPERATORS),./bench/$(SHORT_$(operator))/...) ./e2e/charts $(TEST_FLAGS)

# golangci-lint analyses the dependencies anew for each module, so here it takes the workspace in one run.
lint: $(MODULES:%=vet-%) $(ALL_OPERATORS:%=chart-lint-%) workflow-lint $(TOOLS)/golangci-lint ## Run go vet, golangci-lint, helm lint and actionlint
	GOWORK='$(CURDIR)/go.work' $(TOOLS)/golangci-lint run $(MODULES:%=./%/...)

vulncheck: $(TOOLS)/govulncheck ## Look up the operators' dependencies in Go's vulnerability database
	for operator in $(OPERATORS); do $(TOOLS)/govulncheck -C $$operator ./... || exit; done

generate: $(OPERATORS:%=generate-%) ## Generate deepcopy code, CRDs, RBAC and field references

tidy: ## Give all modules the same dependency versions, and tidy them
	GOWORK=$(CURDIR)/go.work go work sync
	for module in $(MODULES); do (cd $$module && go mod tidy) || exit; done

verify: ## Fail on stale generated files or untidy modules
	@hack/unchanged-by $(MAKE) generate tidy OPERATORS="$(ALL_OPERATORS)"

clean: demo-down ## Remove binaries and tools too
	rm -rf bin dist

# Binaries. Go knows best whether one is up to date.

$(ALL_OPERATORS:%=bin/%): bin/%: FORCE
	@echo "Building $@."
	@cd $* && $(GO_BUILD) -o ../$@ .

bin/sandbox: FORCE
	@echo "Building $@."
	@cd test && $(GO_BUILD) -o ../$@ ./cmd/sandbox

bin/test/%: FORCE
	@echo "Building $@."
	@cd test && $(GO_BUILD) -o ../$@ ./cmd/$*

# Releases.

RELEASE = bin/test/release -architectures='$(ARCHITECTURES)' -registry='$(or $(REGISTRY),ghcr.io/quintet-operators)'

ifneq ($(filter push push-%,$(MAKECMDGOALS)),)
$(if $(REGISTRY),,$(error set REGISTRY, as in: make push REGISTRY=registry.example.com/quintet))
endif

$(ALL_OPERATORS:%=dist-%): dist-%: bin/test/release $(TOOLS)/helm
	@for architecture in $(ARCHITECTURES); do echo "Building bin/linux-$$architecture/$*."; \
		(cd $* && GOOS=linux GOARCH=$$architecture $(GO_BUILD) -o ../bin/linux-$$architecture/$* .) || exit; done
	@$(RELEASE) dist $*

$(ALL_OPERATORS:%=push-%): push-%: dist-%
	@$(RELEASE) push $*

# Checks.

test-tools: $(TOOLS)/etcd $(TOOLS)/kube-apiserver $(TOOLS)/kubectl $(TOOLS)/helm
test-dns-operator test-test: $(TOOLS)/cluster-api $(TOOLS)/manifests/cluster-api $(TOOLS)/manifests/external-dns

$(MODULES:%=test-%): test-%: test-tools
	cd $* && go test $(PACKAGES) $(TEST_FLAGS)

$(MODULES:%=vet-%): vet-%:
	cd $* && go vet -tags=e2e $(PACKAGES)

$(MODULES:%=lint-%): lint-%: vet-% $(TOOLS)/golangci-lint
	cd $* && ../$(TOOLS)/golangci-lint run $(PACKAGES)

$(ALL_OPERATORS:%=chart-lint-%): chart-lint-%: $(TOOLS)/helm
	$(TOOLS)/helm lint --strict --quiet deploy/charts/$*

workflow-lint: $(TOOLS)/actionlint
	$(TOOLS)/actionlint

$(ALL_OPERATORS:%=generate-%): generate-%: $(TOOLS)/controller-gen bin/test/reference
	@rm -rf bin/generated/$*
	cd $* && ../$(TOOLS)/controller-gen paths=./... rbac:roleName=$* output:rbac:dir=../bin/generated/$* \
		$(if $(wildcard $*/api),object crd output:crd:dir=../bin/generated/$*/crds)
	@mkdir -p bin/generated/$* deploy/charts/$* docs/$* && rm -rf deploy/charts/$*/generated && mv bin/generated/$* deploy/charts/$*/generated
	$(if $(wildcard $*/api),bin/test/reference crds $* deploy/charts/$*/generated/crds/*.yaml > docs/$*/reference.md)
	bin/test/reference values $* deploy/charts/$*/values.yaml > docs/$*/values.md
	bin/test/reference schema $* deploy/charts/$*/values.yaml > deploy/charts/$*/values.schema.json

# The sandbox.

SHORT_tenant-operator := tenant
SHORT_gcp-managed-operator := gke
SHORT_klovercloud-operator := klovercloud
SHORT_dns-operator := dns
SHORT_k8syncer := k8syncer

# Tests are compiled outside, where the module proxy can be reached, and run inside.
IN_SANDBOX := -tags=e2e -exec="'$(CURDIR)/bin/sandbox' exec --" -p=1 -count=1 -timeout=60m -v

.PHONY: sandbox-check sandbox-up $(foreach kind,demo-needs e2e-needs dist push chart-lint generate,$(ALL_OPERATORS:%=$(kind)-%)) \
	$(MODULES:%=test-%) $(MODULES:%=vet-%) $(MODULES:%=lint-%)

# This comes first, so that a machine that cannot run the node hears so before the long builds.
sandbox-check: bin/sandbox
	@bin/sandbox check

sandbox-up: bin/sandbox bin/test/pause $(TOOLS)/etcd $(TOOLS)/helm $(KUBERNETES_PROGRAMS:%=$(TOOLS)/%)
	@bin/sandbox up

$(ALL_OPERATORS:%=demo-needs-%): demo-needs-%: bin/%
$(ALL_OPERATORS:%=e2e-needs-%): e2e-needs-%: demo-needs-%
