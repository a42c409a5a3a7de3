package diskguard

import (
	"basislab/internal/disk"
	"basislab/internal/store"
)

const (
	// steadyLog is the size that the log keeps between checkpoints: privatepg's max_wal_size, and one more segment.
	steadyLog = 64 << 20
	// longestLog bounds the log. Writing or deleting a value logs about its size, but the log is trimmed meanwhile.
	longestLog = 1 << 30
	// ample is the largest reserve. While that much stays free, the database need not be measured.
	ample = disk.Least + steadyLog + longestLog
	// scarceBelow leaves as much again for a write whose size is not known.
	scarceBelow = 2 * ample
)

// reserveFor is the free space that would let the database write more bytes, and then delete all that it holds.
func reserveFor(f store.Footprint, more int64) int64 {
	logGrowth := max(steadyLog-f.Log, 0)
	logOfDeletion := min(f.Stored+more, longestLog)
	return disk.Least + logGrowth + logOfDeletion
}

// rule decides whether so many bytes may be written to a disk that has so many free.
type rule func(free, bytes int64) bool

func fitsAmply(free, bytes int64) bool { return free-bytes >= ample }

func fitsWithReserve(f store.Footprint) rule {
	return func(free, bytes int64) bool { return free-bytes >= reserveFor(f, bytes) }
}

// fitsInGaps also counts the gaps that deleted rows left in the database's files.
// A gap serves only its own table, so the disk must also hold the bytes themselves, and half of the reserve.
func fitsInGaps(f store.Footprint) rule {
	return func(free, bytes int64) bool {
		reserve := reserveFor(f, bytes)
		return free+f.Gaps()-bytes >= reserve && free >= max(bytes+disk.Least, reserve/2)
	}
}
