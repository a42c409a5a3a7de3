package papers

import (
	"crypto/sha256"
	_ "embed" // the checksums
	"encoding/hex"
	"strings"
	"sync"
)

// publicChecksums has a line for each table that a reproduction makes from public data: its checksum, then its name.
// After a change to a protocol, `go test ./experiments/papers -run Checksums -update` writes it again.
//
//go:embed public_tables.txt
var publicChecksums string

var publicTables = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for line := range strings.Lines(publicChecksums) {
		sum, _, _ := strings.Cut(line, " ")
		known[sum] = true
	}
	return known
})

// IsPublic reports whether a table that this reproduction made, given as a [Batch]'s CSV, holds public data alone.
// Only the content counts, since a user can rename a file or a stored table.
func (r *Reproduction) IsPublic(csv string) bool {
	return r.Sources == nil || publicTables()[checksum(csv)]
}

// checksum is the SHA-256 of a sheet's cells. A sheet is written from parsed values, so the upload's format, header and
// way of writing numbers play no part. Each column's levels are numbered as they first appear, so neither do their names.
func checksum(csv string) string {
	type level struct {
		column int
		name   string
	}
	numbers := map[level]int{}
	hash := sha256.New()
	for line := range strings.Lines(csv) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), ",")
		for column, cell := range cells {
			if !strings.HasPrefix(cell, levelPrefix) {
				continue
			}
			key := level{column: column, name: cell}
			if _, ok := numbers[key]; !ok {
				numbers[key] = len(numbers)
			}
			cells[column] = levelName(numbers[key])
		}
		hash.Write([]byte(strings.Join(cells, ",") + "\n"))
	}
	return hex.EncodeToString(hash.Sum(nil))
}
