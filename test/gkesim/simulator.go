// Package gkesim simulates the Google Cloud APIs that a GKE provider needs: GKE itself, IAM
// credentials and resource tags over gRPC, and Compute Engine and OAuth over REST. It is reached
// through Google's own client libraries, and shares no code with the operator that it tests.
//
// Every project exists, with an auto-mode network named "default", so parallel tests keep apart by
// using a project each. docs/gcp-managed-operator/simulator.md lists the rules and their sources.
package gkesim

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"cloud.google.com/go/container/apiv1/containerpb"
	"cloud.google.com/go/iam/credentials/apiv1/credentialspb"
	"cloud.google.com/go/resourcemanager/apiv3/resourcemanagerpb"
	"google.golang.org/grpc"
	"k8s.io/client-go/rest"
)

const anyLoopbackPort = "127.0.0.1:0"

// Options configure a Simulator. The zero value serves on loopback, with quick operations.
type Options struct {
	// Address is where the Google APIs are served, over TLS. Its host is an IP address.
	Address string
	// MetadataAddress is where the metadata server is served, in plain HTTP.
	MetadataAddress string
	// OperationTime is how long every operation runs. The default is 100 ms.
	OperationTime time.Duration
	// TokenLifetime is the longest that an access token lasts. The default is an hour.
	TokenLifetime time.Duration
	// RequestsPerMinute is each project's quota of calls. Zero means no quota.
	RequestsPerMinute int
	// Workload is the API server that stands behind every cluster's endpoint and holds its Nodes.
	// Without it, nothing listens on the endpoints.
	Workload *rest.Config
	// EndpointRange gives each cluster an address of its own on port 443, as in GKE, which takes
	// root. Without it, an endpoint is a loopback address with a port.
	EndpointRange netip.Prefix
}

// Simulator is a running set of simulated Google APIs.
type Simulator struct {
	options      Options
	addr         string
	metadataAddr string
	ca           *authority
	accounts     *accounts
	workload     *workload

	servers    []*http.Server
	closed     <-chan struct{}
	cancel     context.CancelFunc
	background sync.WaitGroup

	// mu guards everything below, and all that it points to.
	mu           sync.Mutex
	projects     map[string]*project
	tagValues    map[string]string // name by namespaced name
	faults       []*activeFault
	calls        Calls
	lastEndpoint netip.Addr
}

// Start serves the simulated APIs until Close.
func Start(options Options) (_ *Simulator, err error) {
	options.OperationTime = cmp.Or(options.OperationTime, 100*time.Millisecond)
	options.TokenLifetime = cmp.Or(options.TokenLifetime, time.Hour)

	ctx, cancel := context.WithCancel(context.Background())
	s := &Simulator{
		options:      options,
		closed:       ctx.Done(),
		cancel:       cancel,
		projects:     map[string]*project{},
		tagValues:    map[string]string{},
		lastEndpoint: netip.MustParseAddr("127.64.0.0"),
	}
	if options.EndpointRange.IsValid() {
		s.lastEndpoint = options.EndpointRange.Addr()
	}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()

	if s.accounts, err = newAccounts(options.TokenLifetime); err != nil {
		return nil, err
	}
	if s.ca, err = newAuthority(); err != nil {
		return nil, err
	}
	if options.Workload != nil {
		if s.workload, err = newWorkload(options.Workload); err != nil {
			return nil, err
		}
		s.background.Go(func() { s.keepNodes(ctx) })
	}

	apis, err := serve(cmp.Or(options.Address, anyLoopbackPort), s.ca, s.apiHandler())
	if err != nil {
		return nil, fmt.Errorf("serve the Google APIs: %w", err)
	}
	s.servers, s.addr = append(s.servers, apis), apis.Addr

	metadata, err := serve(cmp.Or(options.MetadataAddress, anyLoopbackPort), nil, s.metadataHandler())
	if err != nil {
		return nil, fmt.Errorf("serve the metadata server: %w", err)
	}
	s.servers, s.metadataAddr = append(s.servers, metadata), metadata.Addr
	return s, nil
}

// Close stops every server and abandons the operations that are running.
func (s *Simulator) Close() {
	s.mu.Lock()
	s.cancel()
	for _, p := range s.projects {
		for _, c := range p.clusters {
			c.closeEndpoint()
		}
	}
	s.mu.Unlock()
	for _, server := range s.servers {
		_ = server.Close()
	}
	s.background.Wait()
}

// Addr is the host and port of the gRPC APIs.
func (s *Simulator) Addr() string { return s.addr }

// URL is the root of the REST APIs. Compute Engine is under /compute/v1/.
func (s *Simulator) URL() string { return "https://" + s.addr }

// CA is the PEM certificate that clients of the APIs have to trust.
func (s *Simulator) CA() []byte { return s.ca.pem }

// MetadataHost is the value of GCE_METADATA_HOST that gives a client ambient credentials.
func (s *Simulator) MetadataHost() string { return s.metadataAddr }

// apiHandler serves gRPC and REST on one port, as Google's front ends do.
func (s *Simulator) apiHandler() http.Handler {
	rpc := grpc.NewServer(grpc.UnaryInterceptor(s.intercept))
	containerpb.RegisterClusterManagerServer(rpc, s.Container())
	credentialspb.RegisterIAMCredentialsServer(rpc, &iamCredentials{sim: s})
	resourcemanagerpb.RegisterTagBindingsServer(rpc, &tagBindings{sim: s})
	resourcemanagerpb.RegisterTagValuesServer(rpc, &tagValues{sim: s})

	mux := http.NewServeMux()
	s.routeCompute(mux)
	s.routeOAuth(mux)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc") {
			rpc.ServeHTTP(w, r)
			return
		}
		// Google's two Compute libraries disagree on whether an endpoint includes this prefix.
		r.URL.Path = strings.ReplaceAll(r.URL.Path, "/compute/v1", "")
		mux.ServeHTTP(w, r)
	})
}

// serve starts a server, with a certificate from ca if there is one. Its Addr is the bound address.
func serve(address string, ca *authority, handler http.Handler) (*http.Server, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	if err != nil {
		return nil, err
	}
	server := &http.Server{Addr: listener.Addr().String(), Handler: handler, ReadHeaderTimeout: time.Minute}
	server.ErrorLog = quietLog()
	if ca != nil {
		ip := netip.MustParseAddrPort(server.Addr).Addr()
		server.TLSConfig = &tls.Config{
			NextProtos:     []string{"h2", "http/1.1"},
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return ca.serving(ip) },
		}
		listener = tls.NewListener(listener, server.TLSConfig.Clone())
	}
	go func() { _ = server.Serve(listener) }()
	return server, nil
}

// quietLog takes a server's complaints about clients that hang up, which tests make them do.
func quietLog() *log.Logger { return slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug) }
