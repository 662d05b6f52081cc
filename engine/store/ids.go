package store

import (
	"context"
	"sync"
	"time"
)

// idPool reserves few ids at a time when work is light, so that they stay short enough to type.
type idPool struct {
	sync.Mutex
	next, end, size int64
	filled          time.Time
}

// NewID returns an id for something that must be named before it is stored. Unlike those that a commit assigns,
// these ids say nothing about order.
func (s *Store) NewID(ctx context.Context) (int64, error) {
	pool := &s.ids
	pool.Lock()
	defer pool.Unlock()
	if pool.next == pool.end {
		size := int64(1)
		if time.Since(pool.filled) < time.Second {
			size = min(pool.size*2, 4096)
		}
		var first int64
		if err := s.write(ctx, func(t *tx) error {
			first = t.nextID
			t.nextID += size
			return nil
		}); err != nil {
			return 0, err
		}
		pool.next, pool.end, pool.size, pool.filled = first, first+size, size, time.Now()
	}
	pool.next++
	return pool.next - 1, nil
}
