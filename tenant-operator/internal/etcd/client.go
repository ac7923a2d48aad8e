// Package etcd administers the etcd that tenants share: their users and keys, its health and its upkeep.
package etcd

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	grpcstatus "google.golang.org/grpc/status"
	"k8s.io/client-go/util/retry"

	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
)

// RootUser is etcd's administrator, and also the name of its role.
const RootUser = "root"

// ErrUntrusted is a fault in credentials, as opposed to an etcd that does not answer.
var ErrUntrusted = errors.New("etcd does not trust the operator's credentials")

// requestTimeout is needed because the client waits for a connection as long as it is allowed to.
const requestTimeout = 10 * time.Second

// Config says how to reach an etcd as its administrator.
type Config struct {
	Endpoints []string
	// ServerCA is the PEM bundle that the members' certificates are checked against.
	ServerCA []byte
	// Admin is the certificate of a user with the root role.
	Admin pki.Pair
	// ClientCA signs the certificates of tenants.
	ClientCA *pki.CA
	Dial     func(ctx context.Context, address string) (net.Conn, error)
}

// Client is an administrator's connection.
type Client struct {
	Config
	etcd *clientv3.Client
}

// Connect returns a client without waiting for etcd to answer.
func Connect(config Config) (*Client, error) {
	etcd, err := config.Open(config.Admin)
	if err != nil {
		return nil, err
	}
	return &Client{Config: config, etcd: etcd}, nil
}

// Close ends the connection.
func (c *Client) Close() { _ = c.etcd.Close() }

// Open connects as the user that a certificate names.
func (c *Config) Open(user pki.Pair) (*clientv3.Client, error) {
	certificate, err := tls.X509KeyPair(user.Cert, user.Key)
	if err != nil {
		return nil, fmt.Errorf("client certificate: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(c.ServerCA) {
		return nil, errors.New("the CA bundle holds no PEM certificate")
	}
	// By default gRPC waits up to two minutes before it tries a member again.
	reconnect := backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: 3 * time.Second}
	return clientv3.New(clientv3.Config{
		Endpoints:            c.Endpoints,
		TLS:                  &tls.Config{Certificates: []tls.Certificate{certificate}, RootCAs: roots, MinVersion: tls.VersionTLS12},
		DialKeepAliveTime:    30 * time.Second,
		DialKeepAliveTimeout: requestTimeout,
		DialOptions: []grpc.DialOption{
			grpc.WithContextDialer(c.Dial),
			grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: requestTimeout}),
		},
		Logger: zap.NewNop(),
	})
}

// AuthEnabled reports whether etcd limits users to their roles.
func (c *Client) AuthEnabled(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	response, err := c.etcd.AuthStatus(ctx)
	if err != nil {
		return false, err
	}
	return response.Enabled, nil
}

// EnableAuth makes the root user, who has no password, and switches authentication on.
func (c *Client) EnableAuth(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if _, err := c.etcd.RoleAdd(ctx, RootUser); ignore(err, rpctypes.ErrRoleAlreadyExist) != nil {
		return err
	}
	if err := c.ensureUser(ctx, RootUser); err != nil {
		return err
	}
	_, err := c.etcd.AuthEnable(ctx)
	return err
}

// CheckIsolation proves that the client may administer users, and that etcd takes a certificate
// from ClientCA for the user that it names, and holds that user to its roles.
func (c *Client) CheckIsolation(ctx context.Context, now time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	switch _, err := c.etcd.RoleList(ctx); {
	case errors.Is(err, rpctypes.ErrPermissionDenied), errors.Is(err, rpctypes.ErrUserNotFound), errors.Is(err, rpctypes.ErrUserEmpty):
		return fmt.Errorf("%w: its certificate must name a user with the root role, and etcd must have --client-cert-auth", ErrUntrusted)
	case err != nil:
		return err
	}
	nobody, err := c.ClientCA.Issue(pki.Leaf{CommonName: "tenant-operator-probe"}, now)
	if err != nil {
		return err
	}
	probe, err := c.Open(nobody)
	if err != nil {
		return err
	}
	defer func() { _ = probe.Close() }()
	// A plain gRPC call fails as soon as the handshake does, where the etcd client would go on trying.
	// It is repeated, to outlast a change of roles or a member's restart.
	kv := etcdserverpb.NewKVClient(probe.ActiveConnection())
	err = retry.OnError(retry.DefaultBackoff, func(error) bool { return ctx.Err() == nil }, func() error {
		_, err := kv.Range(ctx, &etcdserverpb.RangeRequest{Key: []byte(prefixRoot), CountOnly: true})
		if err == nil {
			return errors.New("a user without a role can read")
		}
		return ignore(rpctypes.Error(err), rpctypes.ErrPermissionDenied)
	})
	if grpcstatus.Code(err) == codes.Unavailable {
		return fmt.Errorf("%w: it refuses connections with certificates from the signing CA, so add that to --trusted-ca-file", ErrUntrusted)
	}
	return err
}

func ignore(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}
