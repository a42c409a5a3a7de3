// Package limits says how large a table may be, and meters the memory that reading one takes.
package limits

import "basislab/internal/message"

// The largest table that is read.
const (
	MaxFileBytes     = 250 << 20
	MaxUnpackedBytes = 1 << 30
	MaxRows          = 2_000_000
	MaxColumns       = 2_000
	MaxCells         = 150_000_000
	MaxLevels        = 1_000
)

// The limits on a file's records, which are its rows together with its titles, comments and totals.
const (
	// HeadRecords is the number of records among which the header is looked for.
	HeadRecords = 200
	// MaxRecords leaves room for a comment or an empty row beside each row.
	MaxRecords = 2*MaxRows + HeadRecords
	// MaxRecordCells is the width of a spreadsheet. No title or comment has more cells.
	MaxRecordCells = 16_384
)

// The errors for a table that is past a limit.
var (
	ErrFileTooLarge     = message.Errorf("the file is larger than %d MB", MaxFileBytes>>20)
	ErrUnpackedTooLarge = message.Errorf("the file is larger than %d GB when unpacked", MaxUnpackedBytes>>30)
	ErrTooManyRows      = message.Errorf("the file has more than %d rows, which is the limit", MaxRows)
	ErrTooManyCells     = message.Errorf("the table has more than %d cells, which is the limit", MaxCells)
)

// TooManyColumns returns the error for a table with more than [MaxColumns].
func TooManyColumns(columns int) error {
	return message.Errorf("the file has %d columns; the limit is %d", columns, MaxColumns)
}
