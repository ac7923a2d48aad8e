package etcd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/util/version"
)

const (
	// defaultQuota stands in for the quota of etcd 3.5, which does not report it.
	defaultQuota = 2 << 30
	// Retention is how much history stays for watches and paged lists, as in an API server's own compaction.
	Retention = 5 * time.Minute
)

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

// NextToDefragment returns the member to defragment now, if any. A member serves nothing while it
// defragments, so all must be healthy, the leader goes last, and a lone member waits until space is short.
func (h *Health) NextToDefragment() (Member, bool) {
	var next Member
	if len(h.Members) < h.Total {
		return next, false
	}
	for _, member := range h.Members {
		free := member.Size - member.InUse
		pressed := member.nearQuota() && free >= member.Size/10
		wasteful := h.Total >= 3 && free >= member.Size/2 && free >= 100<<20
		if (pressed || wasteful) && (next.ID == 0 || next.Leader) {
			next = member
		}
	}
	return next, next.ID != 0
}

// Compactor remembers a past revision. Losing it only delays the next compaction.
type Compactor struct {
	revision int64
	seen     time.Time
}

// Compact drops the history that is older than Retention.
func (c *Client) Compact(ctx context.Context, compactor *Compactor, health *Health, now time.Time) error {
	if compactor.revision > 0 && now.Sub(compactor.seen) < Retention {
		return nil
	}
	// After a restore the remembered revision may lie ahead.
	if compactor.revision > 0 && compactor.revision <= health.Revision {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		if _, err := c.etcd.Compact(ctx, compactor.revision); ignore(err, rpctypes.ErrCompacted) != nil {
			return fmt.Errorf("compacting etcd: %w", err)
		}
	}
	*compactor = Compactor{revision: health.Revision, seen: now}
	return nil
}

// Reclaim defragments at most one member, and lifts the out-of-space alarm once all have room again.
func (c *Client) Reclaim(ctx context.Context, health *Health) error {
	if member, due := health.NextToDefragment(); due {
		if _, err := c.etcd.Defragment(ctx, member.Endpoint); err != nil {
			return fmt.Errorf("defragmenting %s: %w", member.Endpoint, err)
		}
		return nil
	}
	if len(health.Members) < health.Total || slices.ContainsFunc(health.Members, func(m Member) bool { return m.Size >= m.Quota/20*19 }) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for _, alarm := range health.Alarms {
		if alarm.Alarm == etcdserverpb.AlarmType_NOSPACE {
			if _, err := c.etcd.AlarmDisarm(ctx, (*clientv3.AlarmMember)(alarm)); err != nil {
				return fmt.Errorf("lifting etcd's alarm: %w", err)
			}
		}
	}
	return nil
}
