package etcd_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd/etcdtest"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
)

// These sort next to each other, and share stems.
const (
	mine   etcd.Prefix = "/tenants/team-1/00000000000000aa"
	next   etcd.Prefix = "/tenants/team-1/00000000000000ab"
	longer etcd.Prefix = "/tenants/team-10/00000000000000aa"
)

func start(t *testing.T, flags ...string) (*WithT, *etcdtest.Server) {
	t.Helper()
	t.Parallel()
	g, server := NewWithT(t), etcdtest.Start(t, flags...)
	g.Expect(server.EnableAuth(t.Context())).To(Succeed())
	return g, server
}

func asTenant(t *testing.T, server *etcdtest.Server, prefix etcd.Prefix) *clientv3.Client {
	t.Helper()
	g := NewWithT(t)
	g.Expect(server.Grant(t.Context(), prefix)).To(Succeed())
	pair, err := server.ClientCA.Issue(pki.Leaf{CommonName: prefix.User()}, time.Now())
	g.Expect(err).NotTo(HaveOccurred())
	return server.As(t, pair)
}

func TestATenantsCertificateIsRefusedOutsideItsPrefix(t *testing.T) {
	g, server := start(t)
	ctx, tenant := t.Context(), asTenant(t, server, mine)
	denied := MatchError(rpctypes.ErrPermissionDenied)

	g.Expect(tenant.Put(ctx, string(mine)+"/secrets/a", "v")).Error().NotTo(HaveOccurred())
	for _, key := range []string{string(next) + "/secrets/a", string(longer) + "/secrets/a", string(mine), string(mine) + "0", "/registry/secrets/a"} {
		g.Expect(tenant.Get(ctx, key)).Error().To(denied, key)
		g.Expect(tenant.Put(ctx, key, "v")).Error().To(denied, key)
		g.Expect(tenant.Delete(ctx, key)).Error().To(denied, key)
		g.Expect(tenant.Txn(ctx).If(clientv3.Compare(clientv3.Value(key), "=", "v")).Commit()).Error().To(denied, key)
		watch := <-tenant.Watch(ctx, key)
		g.Expect(watch.Err()).To(MatchError(ContainSubstring("permission denied")), key)
	}
	g.Expect(tenant.Get(ctx, string(mine)+"/", clientv3.WithFromKey())).Error().To(denied)
	g.Expect(tenant.Compact(ctx, 1)).Error().To(denied)
	g.Expect(tenant.UserGrantRole(ctx, mine.User(), etcd.RootUser)).Error().To(denied)
	// An API server asks for this, to learn the database's size and etcd's features.
	g.Expect(tenant.Status(ctx, server.Endpoints[0])).Error().NotTo(HaveOccurred())
}

func TestEraseRemovesExactlyOneTenant(t *testing.T) {
	g, server := start(t, "--max-txn-ops=5000")
	ctx, tenant := t.Context(), asTenant(t, server, mine)
	others := []string{string(mine), string(mine) + ".", string(mine) + "0", string(next) + "/a", string(longer) + "/a"}
	var puts []clientv3.Op
	for _, key := range others {
		puts = append(puts, clientv3.OpPut(key, "v"))
	}
	for i := range 4500 {
		puts = append(puts, clientv3.OpPut(fmt.Sprintf("%s/%d", mine, i), "v"))
	}
	g.Expect(server.Root.Txn(ctx).Then(puts...).Commit()).Error().NotTo(HaveOccurred())
	g.Expect(server.Grant(ctx, next)).To(Succeed())

	g.Expect(server.Erase(ctx, mine)).To(Succeed())
	g.Expect(server.Erase(ctx, mine)).To(Succeed())

	left, err := server.Root.Get(ctx, "/", clientv3.WithPrefix())
	g.Expect(err).NotTo(HaveOccurred())
	var keys []string
	for _, kv := range left.Kvs {
		keys = append(keys, string(kv.Key))
	}
	g.Expect(keys).To(ConsistOf(others))
	g.Expect(server.Root.UserList(ctx)).To(HaveField("Users", ConsistOf(etcd.RootUser, next.User())))
	g.Expect(server.Root.RoleList(ctx)).To(HaveField("Roles", ConsistOf(etcd.RootUser, next.User())))
	g.Expect(tenant.Put(ctx, string(mine)+"/late", "v")).Error().To(MatchError(rpctypes.ErrPermissionDenied))
	for _, malformed := range []etcd.Prefix{"", "/", "/tenants", "/tenants/team-1"} {
		g.Expect(server.Erase(ctx, malformed)).To(MatchError(ContainSubstring("not a tenant's prefix")))
	}
}

func TestGrantFinishesAnInterruptedOneAndNarrowsAWidenedOne(t *testing.T) {
	g, server := start(t)
	ctx, root := t.Context(), server.Root
	g.Expect(root.RoleAdd(ctx, mine.User())).Error().NotTo(HaveOccurred())
	tenant := asTenant(t, server, mine)
	g.Expect(tenant.Put(ctx, string(mine)+"/a", "v")).Error().NotTo(HaveOccurred())

	g.Expect(root.RoleGrantPermission(ctx, mine.User(), "/", "0", clientv3.PermissionType(clientv3.PermRead))).Error().NotTo(HaveOccurred())
	g.Expect(root.UserGrantRole(ctx, mine.User(), etcd.RootUser)).Error().NotTo(HaveOccurred())
	g.Expect(server.Grant(ctx, mine)).To(Succeed())
	g.Expect(tenant.Get(ctx, string(next)+"/a")).Error().To(MatchError(rpctypes.ErrPermissionDenied))

	settled, err := root.AuthStatus(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(server.Grant(ctx, mine)).To(Succeed())
	g.Expect(root.AuthStatus(ctx)).To(HaveField("AuthRevision", settled.AuthRevision))
}

func TestCheckIsolationNeedsATrustedSignerAndARootUser(t *testing.T) {
	g, server := start(t)
	ctx := t.Context()
	g.Expect(server.CheckIsolation(ctx, time.Now())).To(Succeed())

	check := func(config etcd.Config) error {
		client, err := etcd.Connect(config)
		g.Expect(err).NotTo(HaveOccurred())
		defer client.Close()
		return client.CheckIsolation(ctx, time.Now())
	}
	untrusted, ordinary := server.Config, server.Config
	untrusted.ClientCA = etcdtest.NewCA(t)
	g.Expect(check(untrusted)).To(MatchError(ContainSubstring("--trusted-ca-file")))
	ordinary.Admin, _ = server.ClientCA.Issue(pki.Leaf{CommonName: "someone"}, time.Now())
	g.Expect(check(ordinary)).To(MatchError(ContainSubstring("root role")))
}

func TestMaintenanceBringsAFullEtcdBack(t *testing.T) {
	g, server := start(t, "--quota-backend-bytes=4194304")
	ctx, now, upkeep := t.Context(), time.Now(), &etcd.Upkeep{}
	put := func() error {
		_, err := server.Root.Put(ctx, "key", strings.Repeat("x", 200<<10))
		return err
	}
	g.Eventually(put, operatortest.Patience).Should(MatchError(rpctypes.ErrNoSpace))
	health, err := server.Health(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(health.Alarms).To(HaveLen(1))

	g.Expect(server.Maintain(ctx, upkeep, health, now)).To(Succeed())
	g.Expect(server.Maintain(ctx, upkeep, health, now.Add(etcd.Retention-time.Second))).To(Succeed())
	g.Expect(server.Root.Get(ctx, "key", clientv3.WithRev(2))).Error().NotTo(HaveOccurred(), "recent history must stay")
	g.Expect(server.Maintain(ctx, upkeep, health, now.Add(etcd.Retention))).To(Succeed())
	g.Expect(server.Root.Get(ctx, "key", clientv3.WithRev(2))).Error().To(MatchError(rpctypes.ErrCompacted))

	g.Eventually(func(g Gomega) {
		health, err := server.Health(ctx)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(server.Maintain(ctx, upkeep, health, now.Add(etcd.Retention))).To(Succeed())
		g.Expect(health.NearQuota()).To(BeFalse())
		g.Expect(put()).To(Succeed())
	}, operatortest.Patience, 100*time.Millisecond).Should(Succeed())
}

func TestDefragmentationSparesTheQuorum(t *testing.T) {
	const gib = 1 << 30
	member := func(id uint64, size, inUse int64) etcd.Member {
		return etcd.Member{ID: id, Leader: id == 1, Size: size, InUse: inUse, Quota: 8 * gib}
	}
	wasteful := func(id uint64) etcd.Member { return member(id, 3*gib, gib) }
	tight := func(id uint64) etcd.Member { return member(id, gib, gib) }
	for name, c := range map[string]struct {
		total   int
		members []etcd.Member
		want    uint64
	}{
		"a follower goes first":         {3, []etcd.Member{wasteful(1), wasteful(2), wasteful(3)}, 2},
		"the leader goes last":          {3, []etcd.Member{wasteful(1), tight(2), tight(3)}, 1},
		"not while a member is down":    {3, []etcd.Member{wasteful(1), wasteful(2)}, 0},
		"a lone member with room waits": {1, []etcd.Member{wasteful(1)}, 0},
		"a lone member short of room":   {1, []etcd.Member{member(1, 7*gib, 5*gib)}, 1},
		"not with nothing to gain":      {1, []etcd.Member{member(1, 7*gib, 7*gib)}, 0},
	} {
		got, due := (&etcd.Upkeep{}).NextToDefragment(&etcd.Health{Total: c.total, Members: c.members})
		if got.ID != c.want || due != (c.want != 0) {
			t.Errorf("%s: got member %d, want %d", name, got.ID, c.want)
		}
	}
}
