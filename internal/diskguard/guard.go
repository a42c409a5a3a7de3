// Package diskguard keeps the disk from filling. PostgreSQL stops when its write-ahead log meets a full disk, and then
// cannot even delete. So whatever grows the private database first asks for room, and is refused while there is still
// enough for the log.
//
// guard.go grants room in the database, and spool.go in the temporary folder. reserve.go says how much must stay free,
// and ledger.go remembers what was granted.
package diskguard

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"syscall"

	"basislab/internal/disk"
	"basislab/internal/refusal"
	"basislab/internal/store"
)

// ErrFull is for anything that the server's disk has no room for.
var ErrFull = refusal.New(refusal.DiskFull,
	"the server's disk is too full to store this; delete some tables or runs, or ask its operator to make room")

// IsFull reports whether we, the system or the database refused a write for lack of room.
func IsFull(err error) bool {
	return errors.Is(err, ErrFull) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || store.DiskFull(err)
}

// Guard grants room on the disk of one database.
type Guard struct {
	store *store.Store
	// dataDir is empty for an outside database, whose disk we cannot see.
	dataDir string
	ledger  ledger
	// reclaiming lets one request at a time vacuum the database.
	reclaiming sync.Mutex
	// usableGaps is how much of the database's gaps a vacuum has made usable.
	usableGaps atomic.Int64
}

// New returns the guard of a database whose files are in dataDir. With an empty dataDir, it guards only the temporary folder.
func New(db *store.Store, dataDir string) *Guard { return &Guard{store: db, dataDir: dataDir} }

// Full reports whether the database's disk is known to be full.
func (g *Guard) Full() bool { return g.dataDir != "" && disk.Full(g.dataDir) }

// Scarce reports whether the database's disk has so little room that a write is worth measuring first.
func (g *Guard) Scarce() bool {
	space, err := disk.Measure(g.dataDir)
	return err == nil && space.Free < scarceBelow
}

// Claim refuses bytes that the database's disk has no room for. The room is the caller's until ctx ends.
// It tries the cheapest test first, and vacuums only as the last resort.
func (g *Guard) Claim(ctx context.Context, q store.Queries, bytes int) error {
	if !g.seesDisk() || g.grantIf(ctx, bytes, fitsAmply) {
		return nil
	}
	footprint, err := q.Footprint(ctx)
	if err != nil {
		return err
	}
	if !g.needsVacuum(footprint) && g.grantIf(ctx, bytes, fitsWithReserve(footprint)) {
		return nil
	}
	footprint, err = g.reclaim(ctx, q)
	if err != nil {
		return err
	}
	if g.grantIf(ctx, bytes, fitsInGaps(footprint)) {
		return nil
	}
	return ErrFull
}

// seesDisk is false for a disk that we cannot measure, which is left to the database's own errors.
func (g *Guard) seesDisk() bool {
	_, err := disk.Measure(g.dataDir)
	return err == nil
}

// grantIf grants bytes if they fit on the disk together with all other grants.
func (g *Guard) grantIf(ctx context.Context, bytes int, fits rule) bool {
	return g.ledger.grantIf(ctx, int64(bytes), func(total int64) bool {
		space, err := disk.Measure(g.dataDir)
		return err == nil && fits(space.Free, total)
	})
}

// needsVacuum reports whether much was deleted since the last vacuum.
// New rows would then be written behind the dead ones, and the files could never shrink.
func (g *Guard) needsVacuum(f store.Footprint) bool {
	const much = 8 << 20
	usable := min(g.usableGaps.Load(), f.Gaps())
	g.usableGaps.Store(usable)
	return f.Gaps() > usable+much
}

// reclaim frees what deleted rows and the old log take up, and measures the database again.
func (g *Guard) reclaim(ctx context.Context, q store.Queries) (store.Footprint, error) {
	const forItsOwnLog = disk.Least / 2
	g.reclaiming.Lock()
	defer g.reclaiming.Unlock()
	space, err := disk.Measure(g.dataDir)
	if err != nil {
		return store.Footprint{}, err
	}
	if space.Free < forItsOwnLog {
		return store.Footprint{}, ErrFull
	}
	if err := g.store.Reclaim(ctx); err != nil {
		return store.Footprint{}, err
	}
	footprint, err := q.Footprint(ctx)
	g.usableGaps.Store(footprint.Gaps())
	return footprint, err
}
