demo-needs-gcp-managed-operator: bin/test/gkesim $(TOOLS)/cluster-api $(TOOLS)/manifests/cluster-api

GKE_CHART := deploy/charts/gcp-managed-operator
GKE_PROVIDER := dist/clusterctl/infrastructure-gke/v$(shell cat gcp-managed-operator/VERSION)

# A local clusterctl repository, rendered from the chart. HELM_FLAGS takes values, such as the image.
.PHONY: clusterctl-gcp-managed-operator
clusterctl-gcp-managed-operator: $(TOOLS)/helm
	@mkdir -p $(GKE_PROVIDER)
	cp $(GKE_CHART)/clusterctl/metadata.yaml $(GKE_CHART)/clusterctl/cluster-template*.yaml $(GKE_PROVIDER)
	cp $(GKE_CHART)/clusterctl/components-head.yaml $(GKE_PROVIDER)/infrastructure-components.yaml
	$(TOOLS)/helm template gcp-managed-operator $(GKE_CHART) --namespace=gcp-managed-operator \
		--set=google.credentialsSecret=gcp-managed-operator-credentials $(HELM_FLAGS) >> $(GKE_PROVIDER)/infrastructure-components.yaml
