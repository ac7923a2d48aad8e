package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/shared/bootstrap"
)

var requiredCRDs = []struct {
	schema.GroupVersionResource
	remedy string
}{
	{clusterv1.GroupVersion.WithResource("clusters"), "install Cluster API v1.11 or later"},
	{clusterv1.GroupVersion.WithResource("machines"), "install Cluster API v1.11 or later"},
	{externaldns.GroupVersion.WithResource("dnsendpoints"), "install external-dns with its DNSEndpoint CRD"},
}

// awaitCRDs returns when the API server serves every kind that the manager needs in order to be made,
// or when ctx ends. Meanwhile the Pod is alive and not ready, and /readyz says why.
func awaitCRDs(ctx context.Context, operator *bootstrap.Operator) error {
	config, err := operator.RESTConfig()
	if err != nil {
		return err
	}
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	missing, err := missingCRDs(server)
	if err != nil || missing == "" {
		return err
	}

	var message atomic.Pointer[string]
	announce := func(missing string) {
		message.Store(&missing)
		log.Log.Info("Waiting for CRDs", "missing", missing)
	}
	announce(missing)
	if address := operator.HealthProbeAddress; address != "0" && address != "" {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return fmt.Errorf("--health-probe-bind-address: %w", err)
		}
		defer listener.Close()
		health := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/healthz" {
				http.Error(w, *message.Load(), http.StatusServiceUnavailable)
			}
		})}
		defer health.Close()
		go health.Serve(listener) //nolint:errcheck // It ends only with the wait.
	}
	// The only error is the end of ctx.
	_ = wait.PollUntilContextCancel(ctx, time.Second, false, func(context.Context) (bool, error) {
		missing, err := missingCRDs(server)
		if err != nil {
			missing = err.Error()
		}
		if missing != "" && missing != *message.Load() {
			announce(missing)
		}
		return missing == "", nil
	})
	return nil
}

// missingCRDs returns a line for each required kind that is not served.
func missingCRDs(server discovery.DiscoveryInterface) (string, error) {
	var lines []string
	for _, crd := range requiredCRDs {
		served, err := server.ServerResourcesForGroupVersion(crd.GroupVersion().String())
		if err != nil && !apierrors.IsNotFound(err) {
			return "", fmt.Errorf("asking the API server for %s: %w", crd.GroupVersion(), err)
		}
		if err != nil || !slices.ContainsFunc(served.APIResources, func(resource metav1.APIResource) bool { return resource.Name == crd.Resource }) {
			lines = append(lines, fmt.Sprintf("%s %s is not served: %s", crd.GroupResource(), crd.Version, crd.remedy))
		}
	}
	return strings.Join(lines, "\n"), nil
}
