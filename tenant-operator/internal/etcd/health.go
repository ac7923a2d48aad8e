package etcd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/util/version"
)

// defaultQuota stands in for the quota of etcd 3.5, which does not report it.
const defaultQuota = 2 << 30

// Member is one etcd server that answers and has a leader.
type Member struct {
	ID       uint64
	Endpoint string
	Version  *version.Version
	Leader   bool
	// Size is the size of the database file, and InUse the part that defragmenting would keep.
	Size, InUse, Quota int64
}

// Health is one look at an etcd.
type Health struct {
	// Total counts all members, and Members lists the healthy ones. There is at least one.
	Total    int
	Members  []Member
	Revision int64
	Alarms   []*etcdserverpb.AlarmMember
}

// Health asks every endpoint. It fails if etcd has no quorum.
func (c *Client) Health(ctx context.Context) (*Health, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	list, err := c.etcd.MemberList(ctx)
	if err != nil {
		return nil, err
	}
	alarms, err := c.etcd.AlarmList(ctx)
	if err != nil {
		return nil, err
	}
	statuses := make([]*clientv3.StatusResponse, len(c.Endpoints))
	var asked sync.WaitGroup
	for i, endpoint := range c.Endpoints {
		// A member that fails to answer is left out, which is how it is reported.
		asked.Go(func() { statuses[i], _ = c.etcd.Status(ctx, endpoint) })
	}
	asked.Wait()

	health := &Health{Total: len(list.Members), Alarms: alarms.Alarms}
	for i, status := range statuses {
		if status == nil || status.Leader == 0 ||
			slices.ContainsFunc(health.Members, func(m Member) bool { return m.ID == status.Header.MemberId }) {
			continue
		}
		release, err := version.ParseGeneric(status.Version)
		if err != nil {
			return nil, err
		}
		health.Revision = max(health.Revision, status.Header.Revision)
		health.Members = append(health.Members, Member{
			ID: status.Header.MemberId, Endpoint: c.Endpoints[i], Version: release, Leader: status.Leader == status.Header.MemberId,
			Size: status.DbSize, InUse: status.DbSizeInUse, Quota: cmp.Or(status.DbSizeQuota, defaultQuota),
		})
	}
	if len(health.Members) == 0 {
		return nil, errors.New("no member reports a leader")
	}
	return health, nil
}

// NearQuota reports whether a member's file is at 80% of its quota.
func (h *Health) NearQuota() bool { return slices.ContainsFunc(h.Members, Member.nearQuota) }

func (m Member) nearQuota() bool { return m.Size >= m.Quota/5*4 }
