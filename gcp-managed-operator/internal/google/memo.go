package google

import (
	"sync"
	"time"
)

// memo shares the result of a fetch, both while it runs and for a time after it succeeds.
// The values are shared, so callers must not change them.
type memo[V any] struct {
	entries sync.Map // of *memoEntry[V]
}

type memoEntry[V any] struct {
	once  sync.Once
	value V
	err   error
}

func (m *memo[V]) get(key string, keep time.Duration, fetch func() (V, error)) (V, error) {
	stored, _ := m.entries.LoadOrStore(key, &memoEntry[V]{})
	entry := stored.(*memoEntry[V])
	entry.once.Do(func() {
		drop := func() { m.entries.CompareAndDelete(key, entry) }
		if entry.value, entry.err = fetch(); entry.err != nil {
			drop()
		} else {
			time.AfterFunc(keep, drop)
		}
	})
	return entry.value, entry.err
}

// forget makes the next get fetch anew, even if a fetch is under way.
func (m *memo[V]) forget(key string) { m.entries.Delete(key) }
