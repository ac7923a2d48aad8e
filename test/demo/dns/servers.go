package dns

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/miekg/dns"

	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

const (
	// Zone is served by BIND and kept by external-dns.
	Zone = "example.test"
	// Nameserver is where BIND listens.
	Nameserver = sandbox.NodeIP + ":" + bindPort
	// ExternalDNS is the name of that server in the sandbox.
	ExternalDNS = "external-dns"

	bindPort = "5353"
	// This is in the sandbox's own /var/lib, and among the few places where AppArmor lets named write.
	bindDir = "/var/lib/bind"
	keyName = "external-dns"
)

var keySecret = base64.StdEncoding.EncodeToString([]byte("good only inside the sandbox"))

const bindConfig = `options {
	directory %[1]q;
	listen-on port %[2]s { %[3]s; };
	listen-on-v6 { none; };
	pid-file none;
	session-keyfile none;
	recursion no;
	notify no;
	dnssec-validation no;
};
controls { };
key %[4]q { algorithm hmac-sha256; secret %[5]q; };
zone %[6]q {
	type primary;
	file "zone";
	allow-transfer { key %[4]q; };
	update-policy { grant %[4]s zonesub ANY; };
};
`

const emptyZone = `$TTL 30
@ SOA ns hostmaster 1 3600 600 86400 5
@ NS ns
ns A ` + sandbox.NodeIP + "\n"

func startBIND(ctx context.Context, s *stage.Stage) error {
	config := filepath.Join(bindDir, "named.conf")
	if _, err := os.Stat(config); err != nil {
		err := errors.Join(
			os.MkdirAll(bindDir, 0o755),
			os.WriteFile(filepath.Join(bindDir, "zone"), []byte(emptyZone), 0o644),
			os.WriteFile(config, fmt.Appendf(nil, bindConfig, bindDir, bindPort, sandbox.NodeIP, keyName, keySecret, Zone), 0o600),
		)
		if err != nil {
			return err
		}
	}
	return s.StartServer(ctx, sandbox.Server{
		Name:    "bind",
		Program: "named",
		Args:    []string{"-g", "-4", "-n", "1", "-c", config},
		Ready:   func(ctx context.Context) error { return ResolvesTo(ctx, "ns."+Zone, sandbox.NodeIP) },
	})
}

// StartExternalDNS installs the DNSEndpoint CRD, and runs external-dns against BIND.
func StartExternalDNS(ctx context.Context, s *stage.Stage) error {
	if err := applyCRDs(ctx, s, s.Tool("manifests", "external-dns")); err != nil {
		return err
	}
	return s.StartServer(ctx, sandbox.Server{
		Name:    ExternalDNS,
		Program: s.Tool("external-dns"),
		Args: []string{
			"--source=crd", "--policy=sync", "--events", "--registry=txt", "--txt-owner-id=sandbox", "--domain-filter=" + Zone,
			"--min-event-sync-interval=1s", "--interval=5s",
			"--provider=rfc2136", "--rfc2136-host=" + sandbox.NodeIP, "--rfc2136-port=" + bindPort, "--rfc2136-zone=" + Zone,
			"--rfc2136-tsig-axfr", "--rfc2136-tsig-keyname=" + keyName, "--rfc2136-tsig-secret-alg=hmac-sha256",
			"--kubeconfig=" + s.Kubeconfig(), "--metrics-address=127.0.0.1:7979",
		},
		Env: []string{"EXTERNAL_DNS_RFC2136_TSIG_SECRET=" + keySecret},
	})
}

func applyCRDs(ctx context.Context, s *stage.Stage, path string) error {
	if _, err := s.Kubectl(ctx, "apply", "--server-side", "--filename", path); err != nil {
		return err
	}
	// kubectl wait fails on a CRD that has no status yet.
	return sandbox.Await(ctx, "the CRDs in "+path, func(ctx context.Context) error {
		_, err := s.Kubectl(ctx, "wait", "--for=condition=Established", "--filename", path)
		return err
	})
}

// Resolve asks BIND for a name's addresses, and returns them sorted, with their TTL.
func Resolve(ctx context.Context, name string) (addresses []string, ttl time.Duration, err error) {
	for _, recordType := range []uint16{dns.TypeA, dns.TypeAAAA} {
		reply, err := dns.ExchangeContext(ctx, new(dns.Msg).SetQuestion(dns.Fqdn(name), recordType), Nameserver)
		if err != nil {
			return nil, 0, err
		}
		for _, answer := range reply.Answer {
			address, err := netip.ParseAddr(dns.Field(answer, 1))
			if err != nil {
				return nil, 0, err
			}
			addresses, ttl = append(addresses, address.String()), time.Duration(answer.Header().Ttl)*time.Second
		}
	}
	slices.Sort(addresses)
	return addresses, ttl, nil
}

// ResolvesTo fails unless BIND has exactly these addresses for a name.
func ResolvesTo(ctx context.Context, name string, want ...string) error {
	got, _, err := Resolve(ctx, name)
	if want := slices.Sorted(slices.Values(want)); err == nil && !slices.Equal(got, want) {
		return fmt.Errorf("%s resolves to %v, not %v", name, got, want)
	}
	return err
}
