package diskguard

import (
	"context"
	"slices"
	"sync"
)

// ledger holds the room that was granted to writes that may not have reached the disk yet.
type ledger struct {
	mutex  sync.Mutex
	grants []grant
}

// grant lasts until the request or the fit that asked for it is done.
type grant struct {
	bytes int64
	// ended is the Err method of the asker's context.
	ended func() error
}

// grantIf grants bytes if fits accepts their sum with all other grants.
func (l *ledger) grantIf(ctx context.Context, bytes int64, fits func(total int64) bool) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.grants = slices.DeleteFunc(l.grants, func(g grant) bool { return g.ended() != nil })
	total := bytes
	for _, g := range l.grants {
		total += g.bytes
	}
	if !fits(total) {
		return false
	}
	if bytes > 0 {
		l.grants = append(l.grants, grant{bytes: bytes, ended: ctx.Err})
	}
	return true
}
