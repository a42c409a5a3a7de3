// Package disk measures how much room a file system has.
package disk

// Space describes the file system that holds a folder.
type Space struct {
	// Free is how many bytes an ordinary user can still write, and Total how many it holds in all.
	Free, Total int64
	// Device is equal for two folders on one file system.
	Device uint64
}

// Least is the free space below which PostgreSQL may fail: one 16 MB segment of its write-ahead log,
// and as much again for everything else that it writes.
const Least = 32 << 20

// Full reports whether the file system that holds a folder is known to have less than [Least] free.
func Full(folder string) bool {
	space, err := Measure(folder)
	return err == nil && space.Free < Least
}
