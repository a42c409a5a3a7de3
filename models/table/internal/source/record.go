package source

import (
	"slices"
	"strings"

	"basislab/models/table/limits"
)

// Record is one row of a file, before it is known to be a title, the header or data.
type Record struct {
	Cells []string
	// Line is the line on which it starts, and Breaks counts the line ends within its cells.
	Line, Breaks int
	// Typed marks the cells that a workbook stores as something other than text. It is nil for other formats.
	Typed []bool
}

// Records returns the next record, or io.EOF. It may reuse the record's slices.
type Records func() (Record, error)

// Clone returns a record that outlives the next call of [Records].
func (r Record) Clone() Record {
	r.Cells = slices.Clone(r.Cells)
	r.Typed = slices.Clone(r.Typed)
	return r
}

// LastLine returns the line on which the record ends.
func (r Record) LastLine() int { return r.Line + r.Breaks }

// TextBytes returns the length of all the cells.
func (r Record) TextBytes() int {
	bytes := 0
	for _, cell := range r.Cells {
		bytes += len(cell)
	}
	return bytes
}

// MemoryBytes returns what keeping the cells costs.
func (r Record) MemoryBytes() int { return r.TextBytes() + limits.StringBytes*len(r.Cells) }

// Trim strips the space around each cell, and counts the cells that then hold anything.
func Trim(cells []string) (filled int) {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		if cells[i] != "" {
			filled++
		}
	}
	return filled
}
