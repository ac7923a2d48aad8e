package etcd

import (
	"context"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
)

// Retention is how much history stays for watches and paged lists, as in an API server's own compaction.
const Retention = 5 * time.Minute

// Upkeep is what maintenance remembers of one etcd. Losing it only delays the next compaction.
type Upkeep struct {
	revision int64
	seen     time.Time
	// defragmented lists the members that have been since the last compaction.
	defragmented []uint64
}

// Maintain drops the history that is older than Retention, defragments at most one member,
// and lifts the out-of-space alarm once all members have room again.
func (c *Client) Maintain(ctx context.Context, upkeep *Upkeep, health *Health, now time.Time) error {
	if now.Sub(upkeep.seen) >= Retention {
		// After a restore the remembered revision may lie ahead.
		if upkeep.revision > 0 && upkeep.revision <= health.Revision {
			if _, err := c.etcd.Compact(ctx, upkeep.revision, clientv3.WithCompactPhysical()); ignore(err, rpctypes.ErrCompacted) != nil {
				return fmt.Errorf("compacting etcd: %w", err)
			}
		}
		*upkeep = Upkeep{revision: health.Revision, seen: now}
	}
	if len(c.Endpoints) < health.Total && health.NearQuota() {
		return fmt.Errorf("etcd is short of space, and cannot be defragmented without an endpoint for each of its %d members", health.Total)
	}
	if member, due := upkeep.NextToDefragment(health); due {
		upkeep.defragmented = append(upkeep.defragmented, member.ID)
		if _, err := c.etcd.Defragment(ctx, member.Endpoint); err != nil {
			return fmt.Errorf("defragmenting %s: %w", member.Endpoint, err)
		}
		return nil
	}
	if len(health.Members) < health.Total || slices.ContainsFunc(health.Members, func(m Member) bool { return m.Size >= m.Quota/20*19 }) {
		return nil
	}
	for _, alarm := range health.Alarms {
		if outOfSpace(alarm) {
			if _, err := c.etcd.AlarmDisarm(ctx, (*clientv3.AlarmMember)(alarm)); err != nil {
				return fmt.Errorf("lifting etcd's alarm: %w", err)
			}
		}
	}
	return nil
}

// NextToDefragment returns the member to defragment now, if any. A member serves nothing while it
// defragments, so all must be healthy, the leader goes last, and a lone member waits until space is short.
func (u *Upkeep) NextToDefragment(health *Health) (Member, bool) {
	var next Member
	if len(health.Members) < health.Total {
		return next, false
	}
	// etcd counts freed pages only at a later write, so a full one may never show what there is to gain.
	full := slices.ContainsFunc(health.Alarms, outOfSpace)
	for _, member := range health.Members {
		free := member.Size - member.InUse
		pressed := member.nearQuota() && (full || free >= member.Size/10)
		wasteful := health.Total >= 3 && free >= member.Size/2 && free >= 100<<20
		if (pressed || wasteful) && !slices.Contains(u.defragmented, member.ID) && (next.ID == 0 || next.Leader) {
			next = member
		}
	}
	return next, next.ID != 0
}

func outOfSpace(alarm *etcdserverpb.AlarmMember) bool {
	return alarm.Alarm == etcdserverpb.AlarmType_NOSPACE
}
