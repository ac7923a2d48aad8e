// Package tenantapi calls a tenant's API server as its administrator.
// A connection lasts for one reconcile, so an idle tenant costs the operator nothing.
package tenantapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/apply"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
)

const (
	requestTimeout = 10 * time.Second
	// maxResponse is above the size of any one object. A tenant's administrator decides what its API server sends.
	maxResponse = 4 << 20
)

// Connection is an administrator's connection to one tenant.
type Connection struct {
	server string
	http   *http.Client
}

// Open returns a connection with the credentials of a kubeconfig. It goes wherever dial leads,
// and checks the certificate there against the kubeconfig's server.
func Open(kubeconfig []byte, dial func(context.Context) (net.Conn, error)) (*Connection, error) {
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	tlsConfig, err := rest.TLSConfigFor(config)
	if err != nil {
		return nil, err
	}
	// A transport of our own stays out of client-go's cache of them.
	return &Connection{server: config.Host, http: &http.Client{
		Timeout: requestTimeout,
		Transport: bounded{&http.Transport{
			TLSClientConfig:     tlsConfig,
			TLSHandshakeTimeout: requestTimeout,
			DialContext:         func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) },
		}},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// bounded fails responses that are larger than maxResponse, once decompressed.
type bounded struct{ *http.Transport }

func (b bounded) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := b.Transport.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
	}
	return response, err
}

// Close ends the connection.
func (c *Connection) Close() { c.http.CloseIdleConnections() }

// Probe checks that the API server is ready, and lets the administrator read from etcd.
func (c *Connection) Probe(ctx context.Context) error {
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
		if err := c.get(ctx, path); err != nil {
			return fmt.Errorf("GET %s: %w", path, err)
		}
	}
	return nil
}

var failedCheck = regexp.MustCompile(`(?m)^\[-\]\S+`)

func (c *Connection) get(ctx context.Context, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.server+path, nil)
	if err != nil {
		return err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return cause(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	if err != nil {
		return cause(err)
	}
	if response.StatusCode != http.StatusOK {
		return errors.New(strings.Join(append([]string{response.Status}, failedCheck.FindAllString(string(body), 5)...), " "))
	}
	return nil
}

// cause drops the local port from a network error. It would make each attempt's message a new one.
func cause(err error) error {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network.Err
	}
	return err
}

// Applier writes objects in the tenant.
func (c *Connection) Applier() (apply.Applier, error) {
	direct, err := client.New(&rest.Config{Host: c.server, QPS: -1}, client.Options{HTTPClient: c.http, Mapper: mapper, FieldOwner: v1alpha1.OperatorName})
	return apply.Applier{Client: direct, APIReader: direct, Operator: v1alpha1.OperatorName}, err
}

// mapper knows the kinds that are written in tenants, which saves discovery on every connection.
var mapper = func() meta.RESTMapper {
	kinds := meta.NewDefaultRESTMapper(nil)
	add := func(scope meta.RESTScope, version schema.GroupVersion, names ...string) {
		for _, name := range names {
			kinds.Add(version.WithKind(name), scope)
		}
	}
	add(meta.RESTScopeNamespace, corev1.SchemeGroupVersion, "ConfigMap", "Secret", "Service", "ServiceAccount")
	add(meta.RESTScopeNamespace, appsv1.SchemeGroupVersion, "DaemonSet", "Deployment")
	add(meta.RESTScopeNamespace, discoveryv1.SchemeGroupVersion, "EndpointSlice")
	add(meta.RESTScopeNamespace, rbacv1.SchemeGroupVersion, "Role", "RoleBinding")
	add(meta.RESTScopeRoot, rbacv1.SchemeGroupVersion, "ClusterRole", "ClusterRoleBinding")
	return kinds
}()
