package fleet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// forward connects to a ready Pod of a Service through the host's API server, as kubectl port-forward does.
func (h *Host) forward(ctx context.Context, service *corev1.Service, port int) (net.Conn, error) {
	var pods corev1.PodList
	if err := h.APIReader.List(ctx, &pods, client.InNamespace(service.Namespace), client.MatchingLabels(service.Spec.Selector)); err != nil {
		return nil, err
	}
	ready := slices.IndexFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp.IsZero() && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			// An etcd with an alarm is not ready, and needs the operator to lift it.
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue || service.Spec.PublishNotReadyAddresses && pod.Status.Phase == corev1.PodRunning
		})
	})
	if ready < 0 {
		return nil, fmt.Errorf("the Service %s/%s has no ready Pod", service.Namespace, service.Name)
	}
	transport, upgrader, err := spdy.RoundTripperFor(h.config)
	if err != nil {
		return nil, err
	}
	url := h.core.CoreV1().RESTClient().Post().Resource("pods").Namespace(service.Namespace).Name(pods.Items[ready].Name).SubResource("portforward").URL()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url.String(), nil)
	if err != nil {
		return nil, err
	}
	session, _, err := spdy.Negotiate(upgrader, &http.Client{Transport: transport}, request, portforward.PortForwardProtocolV1Name)
	if err != nil {
		return nil, err
	}
	header := func(streamType string) http.Header {
		h := http.Header{}
		h.Set(corev1.StreamType, streamType)
		h.Set(corev1.PortHeader, strconv.Itoa(port))
		h.Set(corev1.PortForwardRequestIDHeader, "0")
		return h
	}
	// The kubelet waits for both streams. A failure also closes the one for data.
	failures, err := session.CreateStream(header(corev1.StreamTypeError))
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	go func() { _, _ = io.Copy(io.Discard, failures) }()
	data, err := session.CreateStream(header(corev1.StreamTypeData))
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	// A pipe has the deadlines that a stream lacks.
	ours, theirs := net.Pipe()
	go func() {
		_, _ = io.Copy(data, theirs)
		_ = session.Close()
	}()
	go func() {
		_, _ = io.Copy(theirs, data)
		_ = theirs.Close()
	}()
	return ours, nil
}
