package lab

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"

	"basislab/experiments"
	"basislab/internal/disk"
	"basislab/internal/refusal"
	"basislab/internal/store"
)

// PostgreSQL stops when its write-ahead log meets a full disk, and then cannot even delete. So whatever grows the
// private database first asks for room, and is refused while there is still enough for the log.
const (
	// steadyLog is the size that the log keeps between checkpoints: privatepg's max_wal_size, and one more segment.
	steadyLog = 64 << 20
	// Writing or deleting a value logs about its size. The log is trimmed meanwhile, and lags behind by less than longestLog.
	longestLog = 1 << 30
	// ample is the free space above which nothing needs to be measured.
	ample = disk.Least + steadyLog + longestLog
)

// ErrDiskFull is for anything that the server's disk has no room for.
var ErrDiskFull = refusal.New(refusal.DiskFull,
	"the server's disk is too full to store this; delete some tables or runs, or ask its operator to make room")

// reserveFor is the free space that would let the database write more bytes, and then delete all that it holds.
func reserveFor(f store.Footprint, more int64) int64 {
	return disk.Least + max(steadyLog-f.Log, 0) + min(f.Stored+more, longestLog)
}

// fitsInGaps reports whether bytes fit once the gaps that deleted rows left in the database's files are counted.
// A gap serves only its own table, so the disk must also hold the bytes themselves, and half of the reserve.
func fitsInGaps(f store.Footprint, free, bytes int64) bool {
	reserve := reserveFor(f, bytes)
	return free+f.Gaps()-bytes >= reserve && free >= max(bytes+disk.Least, reserve/2)
}

// diskLedger holds the room that was granted to writes that may not have reached the disk yet.
type diskLedger struct {
	mutex  sync.Mutex
	grants []grant
	// reclaiming lets one request at a time vacuum the database.
	reclaiming sync.Mutex
	// usableGaps is how much of the database's gaps a vacuum has made usable.
	usableGaps atomic.Int64
}

// needsVacuum reports whether much was deleted since the last vacuum.
// New rows would then be written behind the dead ones, and the files could never shrink.
func (d *diskLedger) needsVacuum(f store.Footprint) bool {
	const much = 8 << 20
	usable := min(d.usableGaps.Load(), f.Gaps())
	d.usableGaps.Store(usable)
	return f.Gaps() > usable+much
}

// grant lasts until the request or the fit that asked for it is done.
type grant struct {
	done  func() error
	bytes int64
}

// grantIf grants bytes if fits accepts them together with all other grants.
func (d *diskLedger) grantIf(ctx context.Context, bytes int64, fits func(total int64) bool) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.grants = slices.DeleteFunc(d.grants, func(g grant) bool { return g.done() != nil })
	total := bytes
	for _, g := range d.grants {
		total += g.bytes
	}
	if !fits(total) {
		return false
	}
	if bytes > 0 {
		d.grants = append(d.grants, grant{ctx.Err, bytes})
	}
	return true
}

// claimDisk refuses bytes that the database's disk has no room for. The room is the caller's until ctx ends.
func (l *Lab) claimDisk(ctx context.Context, q store.Queries, bytes int) error {
	if _, err := disk.Measure(l.config.DataDir); err != nil {
		return nil //nolint:nilerr // a disk that we cannot see is left to the database's own errors
	}
	grantIf := func(fits func(free, total int64) bool) bool {
		return l.ledger.grantIf(ctx, int64(bytes), func(total int64) bool {
			space, err := disk.Measure(l.config.DataDir)
			return err == nil && fits(space.Free, total)
		})
	}
	if grantIf(func(free, total int64) bool { return free-total >= ample }) {
		return nil
	}
	footprint, err := q.Footprint(ctx)
	if err != nil {
		return err
	}
	fitsAsItIs := func(free, total int64) bool { return free-total >= reserveFor(footprint, total) }
	if !l.ledger.needsVacuum(footprint) && grantIf(fitsAsItIs) {
		return nil
	}
	if footprint, err = l.reclaim(ctx, q); err != nil {
		return err
	}
	if grantIf(func(free, total int64) bool { return fitsInGaps(footprint, free, total) }) {
		return nil
	}
	return ErrDiskFull
}

// reclaim frees what deleted rows and the old log take up, and measures the database again.
func (l *Lab) reclaim(ctx context.Context, q store.Queries) (store.Footprint, error) {
	const forItsOwnLog = disk.Least / 2
	l.ledger.reclaiming.Lock()
	defer l.ledger.reclaiming.Unlock()
	space, err := disk.Measure(l.config.DataDir)
	if err != nil {
		return store.Footprint{}, err
	}
	if space.Free < forItsOwnLog {
		return store.Footprint{}, ErrDiskFull
	}
	if err := l.store.Reclaim(ctx); err != nil {
		return store.Footprint{}, err
	}
	footprint, err := q.Footprint(ctx)
	l.ledger.usableGaps.Store(footprint.Gaps())
	return footprint, err
}

// finishRun stores a run's result, if the disk has room for it.
func (l *Lab) finishRun(ctx context.Context, q store.Queries, claim store.Claim, result *experiments.Result, model []byte) error {
	space, err := disk.Measure(l.config.DataDir)
	if err == nil && space.Free < 2*ample { // measuring a result means encoding it twice
		documents, err := json.Marshal([]any{result.Summary, result.Steps, result.Detail})
		if err != nil {
			return err
		}
		if err := l.claimDisk(ctx, q, len(model)+len(documents)); err != nil {
			return err
		}
	}
	return q.FinishRun(ctx, claim, result, model)
}

// diskIsFull reports whether the private database's disk is known to be full.
func (l *Lab) diskIsFull() bool { return l.config.DataDir != "" && disk.Full(l.config.DataDir) }
