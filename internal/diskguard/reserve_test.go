package diskguard

import (
	"testing"

	"basislab/internal/store"
)

const megabyte = 1 << 20

func TestTheReserveCoversTheLogOfDeletingEverything(t *testing.T) {
	cases := []struct {
		name                    string
		log, stored, more, want int64
	}{
		{"a new database, whose log has yet to grow", 16, 0, 0, 32 + 48},
		{"a log at its steady size", 64, 100, 10, 32 + 110},
		{"a log beyond its steady size", 200, 100, 10, 32 + 110},
		{"a large database, whose log is trimmed meanwhile", 64, 5000, 10, 32 + 1024},
	}
	for _, c := range cases {
		footprint := store.Footprint{Log: c.log * megabyte, Stored: c.stored * megabyte}
		got := reserveFor(footprint, c.more*megabyte)
		if got != c.want*megabyte {
			t.Errorf("%s: the reserve is %d MB, want %d", c.name, got/megabyte, c.want)
		}
	}
}

func TestEachRuleHasItsLeastFreeSpace(t *testing.T) {
	// With 100 MB stored, a write of 10 MB needs a reserve of 142 MB, and one of 200 MB a reserve of 332 MB.
	withGaps := func(gaps int64) store.Footprint {
		return store.Footprint{Log: steadyLog, Stored: 100 * megabyte, Files: (100 + gaps) * megabyte}
	}
	cases := []struct {
		name             string
		fits             rule
		bytes, leastFree int64
	}{
		{"amply", fitsAmply, 10, 10 + 1120},
		{"with the reserve, and no gap counted", fitsWithReserve(withGaps(50)), 10, 10 + 142},
		{"in small gaps", fitsInGaps(withGaps(50)), 10, 10 + 142 - 50},
		{"in large gaps, with half of the reserve", fitsInGaps(withGaps(900)), 10, 142 / 2},
		{"in large gaps, with room for the write itself", fitsInGaps(withGaps(900)), 200, 200 + 32},
	}
	for _, c := range cases {
		free, bytes := c.leastFree*megabyte, c.bytes*megabyte
		if !c.fits(free, bytes) || c.fits(free-1, bytes) {
			t.Errorf("%s: %d MB should need exactly %d MB free", c.name, c.bytes, c.leastFree)
		}
	}
}
