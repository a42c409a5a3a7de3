package table

import (
	"slices"
	"strings"
)

// record is one row of a file, before it is known to be title, header or data.
type record struct {
	cells []string
	line  int
	// breaks counts the line ends within its cells.
	breaks int
	// typed marks the cells that a workbook stores as something other than text. It is nil for other formats.
	typed []bool
}

// records returns the next record, or io.EOF. It may reuse the record's slices.
type records func() (record, error)

func (r record) clone() record {
	r.cells = slices.Clone(r.cells)
	r.typed = slices.Clone(r.typed)
	return r
}

func (r record) isEmpty() bool { return !anyFilled(r.cells) }

func (r record) textBytes() int {
	bytes := 0
	for _, cell := range r.cells {
		bytes += len(cell)
	}
	return bytes
}

func isFilled(cell string) bool { return cell != "" }

func anyFilled(cells []string) bool { return slices.ContainsFunc(cells, isFilled) }

// trim strips the space around each cell, and counts those that hold anything.
func trim(cells []string) (filled int) {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		if cells[i] != "" {
			filled++
		}
	}
	return filled
}

// withoutEmptyEnd drops the empty cells that follow the last filled one.
func withoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
