package controllers

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/status"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/controlplane"
	"github.com/quintet-operators/quintet/tenant-operator/internal/fleet"
	"github.com/quintet-operators/quintet/tenant-operator/internal/tenantapi"
	"github.com/quintet-operators/quintet/tenant-operator/internal/workers"
)

// podInterval is how often a rollout's Pods are looked at. They are not watched, and matter only for the message.
const podInterval = 15 * time.Second

// probe calls the tenant with the kubeconfig that users get, and returns the connection if that works.
func (p *tenantPass) probe(ctx context.Context) (*tenantapi.Connection, error) {
	if !p.running.APIServer.Serving {
		reason := v1alpha1.ReasonRollingOut
		if p.running.Started() {
			reason = v1alpha1.ReasonUnavailable
		}
		return nil, status.Wait(reason, podInterval, "No Pod of %s is ready%s", controlplane.APIServer, p.podTrouble(ctx, controlplane.APIServer))
	}
	api, err := tenantapi.Open(p.Secrets[controlplane.AdminSecret].Data[controlplane.AdminKey], func(ctx context.Context) (net.Conn, error) {
		return p.host.Dial(ctx, p.service, controlplane.APIPort)
	})
	if err == nil {
		if err = api.Probe(ctx); err == nil {
			return api, nil
		}
		api.Close()
	}
	return nil, status.Retry(v1alpha1.ReasonUnavailable, "The API server does not answer its administrator: %w", err)
}

// progress names the first component that is not done.
func (p *tenantPass) progress(ctx context.Context) error {
	var waiting string
	switch {
	case !p.running.APIServer.Done:
		waiting = controlplane.APIServer
	case !p.running.ControllerManager.Done:
		waiting = controlplane.ControllerManager
	case !p.running.Scheduler.Done:
		waiting = controlplane.Scheduler
	default:
		return nil
	}
	if trouble := p.podTrouble(ctx, waiting); trouble != "" {
		return status.Wait(v1alpha1.ReasonRollingOut, podInterval, "Waiting for %s%s", waiting, trouble)
	}
	// One message for all three, since each new one is a write.
	return status.Wait(v1alpha1.ReasonRollingOut, podInterval, "Waiting for the components to roll out")
}

func (p *tenantPass) podTrouble(ctx context.Context, component string) string {
	return podTrouble(ctx, p.host, p.Tenant.HostNamespace(), component)
}

// podTrouble returns, after a colon, why a Pod of an app is stuck. It is empty if none is, or if that cannot be told.
func podTrouble(ctx context.Context, host *fleet.Host, namespace, app string) string {
	var pods corev1.PodList
	// From the API server's cache, since this is only for a message.
	fromCache := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}
	if err := host.APIReader.List(ctx, &pods, fromCache, client.InNamespace(namespace), client.MatchingLabels{"app": app}); err != nil {
		return ""
	}
	slices.SortFunc(pods.Items, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	for _, pod := range pods.Items {
		for _, condition := range pod.Status.Conditions {
			if condition.Reason == corev1.PodReasonUnschedulable {
				return fmt.Sprintf(": the Pod %s/%s cannot be scheduled: %s", namespace, pod.Name, condition.Message)
			}
		}
		for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			switch waiting := container.State.Waiting; {
			case waiting != nil && (waiting.Reason == "ErrImagePull" || waiting.Reason == "ImagePullBackOff"):
				return ": the image " + container.Image + " cannot be pulled"
			case !container.Ready && container.RestartCount > 0:
				return fmt.Sprintf(": %s keeps exiting, see kubectl -n %s logs %s -c %[1]s --previous", container.Name, namespace, pod.Name)
			}
		}
	}
	return ""
}

// syncWorkers keeps what nodes need inside the tenant. Add-ons follow the API server's version, never lead it.
func (p *tenantPass) syncWorkers(ctx context.Context, api *tenantapi.Connection) error {
	wanted := p.Tenant.Spec.Workers != nil
	_, installed := p.Secrets[workers.TokensSecret]
	version := controlplane.Follow(p.running.APIServer, p.running.ControllerManager)
	if !wanted && !installed {
		return nil
	}
	tenant, err := api.Applier()
	if err != nil {
		return err
	}
	// A tenant's own webhooks can slow every write.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	setup := &workers.Setup{Tenant: p.Tenant, Version: version, Endpoints: p.Endpoints, Keys: p.Keys, Now: p.Now}
	if !wanted {
		if err := setup.Sync(ctx, tenant); err != nil {
			return err
		}
		return p.deleteSecret(ctx, workers.TokensSecret)
	}
	if published, _ := p.Published(); published != p.Endpoints.API || p.Endpoints.Tunnel.Host == "" || version == "" {
		// Nodes are sent to a new endpoint only once it serves. A revocation cannot wait for that.
		if !installed {
			return nil
		}
		return setup.SyncTokens(ctx, tenant)
	}
	if err := p.applySecret(ctx, setup.HostSecret()); err != nil {
		return err
	}
	var unresolved error
	if setup.APIAddresses, err = fleet.Resolve(ctx, p.Endpoints.API.Host); err != nil {
		unresolved = status.Retry(v1alpha1.ReasonAddressPending, "The endpoint is needed for the tenant's kubernetes Service: %w", err)
	}
	return errors.Join(unresolved, setup.Sync(ctx, tenant))
}
