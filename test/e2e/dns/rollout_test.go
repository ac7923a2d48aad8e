//go:build e2e

package dns_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/quintet-operators/quintet/dns-operator/controllers"
	"github.com/quintet-operators/quintet/dns-operator/externaldns"
	"github.com/quintet-operators/quintet/test/demo/dns"
)

// traffic is a client that keeps each answer for its whole TTL, uses its addresses in turn, and never
// tries another when one fails.
type traffic struct {
	host      string
	tls       *tls.Config
	addresses []string
	expiry    time.Time

	attempts int
	failures []error
	reached  map[string]bool
}

func (t *traffic) connect(ctx context.Context) error {
	t.attempts++
	if time.Now().After(t.expiry) {
		addresses, ttl, err := dns.Resolve(ctx, t.host)
		if err != nil || len(addresses) == 0 {
			return fmt.Errorf("%s does not resolve: %w", t.host, err)
		}
		t.addresses, t.expiry = addresses, time.Now().Add(ttl)
	}
	address := t.addresses[t.attempts%len(t.addresses)]
	conn, err := (&tls.Dialer{Config: t.tls}).DialContext(ctx, "tcp", net.JoinHostPort(address, apiServerPort))
	if err != nil {
		return err
	}
	t.reached[address] = true
	_ = conn.Close()
	return nil
}

// rollOut replaces all three Machines one by one, as KubeadmControlPlane does, under traffic.
func rollOut(t *testing.T, annotations string) (*cluster, *traffic) {
	c := newCluster(t, annotations)
	config, err := rest.TLSConfigFor(workload.Config)
	c.Expect(err).NotTo(HaveOccurred())
	config.ServerName = "localhost"

	client := &traffic{host: c.host, tls: config, reached: map[string]bool{}}
	ctx, stop := context.WithCancel(t.Context())
	var running wait.Group
	defer running.Wait()
	defer stop()
	running.Start(func() {
		wait.Until(func() {
			if err := client.connect(t.Context()); err != nil {
				client.failures = append(client.failures, err)
			}
		}, 50*time.Millisecond, ctx.Done())
	})

	for range 3 {
		c.join(c.provision())
		c.expectRecord(c.machines...)
		c.retire()
	}
	c.expectRecord(c.machines...)
	return c, client
}

func TestRolloutFailsNoConnection(t *testing.T) {
	t.Parallel()
	c, client := rollOut(t, "")
	t.Logf("%d of %d connections failed", len(client.failures), client.attempts)
	c.Expect(client.failures).To(BeEmpty())
	c.Expect(client.reached).To(HaveLen(6))
	c.Expect(c.reasons()).To(And(ContainElement(controllers.ReasonHookReleased), Not(ContainElement(controllers.ReasonHookTimedOut))))

	c.delete(&clusterv1.Cluster{}, clusterName)
	c.expectGone(&clusterv1.Cluster{}, clusterName)
	c.expectGone(&externaldns.DNSEndpoint{}, clusterName)
	c.expectRecord()
}

func TestRolloutWithoutTheHookFailsConnections(t *testing.T) {
	t.Parallel()
	c, client := rollOut(t, `dns.quintet.dev/pre-drain-hook: "false"`)
	t.Logf("%d of %d connections failed", len(client.failures), client.attempts)
	c.Expect(client.failures).To(ContainElement(MatchError(ContainSubstring("connection refused"))))
}

func TestProbesDropADeadMachineThatClusterAPIStillTrusts(t *testing.T) {
	c := newCluster(t, `dns.quintet.dev/probe: "true"`)
	dead, died := c.machines[0], time.Now()
	c.Expect(dead.listener.Close()).To(Succeed())
	c.expectRecord(c.machines[1:]...)
	t.Logf("BIND dropped the address %.1f s after the API server died", time.Since(died).Seconds())
	object, err := c.get(dead)
	c.Expect(err).NotTo(HaveOccurred())
	c.Expect(meta.IsStatusConditionTrue(object.Status.Conditions, clusterv1.MachineNodeReadyCondition)).To(BeTrue())

	c.listen(dead)
	c.expectRecord(c.machines...)
}
