package xlsx

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
)

// sheet holds only the cells that have a value, so that one far from the table costs no more than any other.
// It is read whole because its merged ranges come last.
type sheet struct {
	rows   []sheetRow
	merged []cellRange
	used   [limits.MaxRecordCells]bool
	// unsaved holds, by column, the formulas that have no value.
	unsaved map[int]*unsavedFormulas
}

type unsavedFormulas struct{ count, firstLine int }

type sheetRow struct {
	line  int
	cells []sheetCell
}

type sheetCell struct {
	text   string
	column int32 // from 0
	typed  bool  // stored as something other than text
}

// cellRange counts lines from 1 and columns from 0, and includes its ends.
type cellRange struct{ top, left, bottom, right int }

// looksLikeTable reports whether a sheet has more than a cover or notes would: a header and two rows, of several cells.
func (s *sheet) looksLikeTable() bool {
	const fewestRows = 3
	wideRows := 0
	for _, row := range s.rows {
		if len(row.cells) > 1 {
			wideRows++
		}
	}
	return wideRows >= fewestRows
}

// noteOnUnsaved names the formulas that were saved without a value, as libraries write them.
func (s *sheet) noteOnUnsaved() message.Note {
	var firsts []string
	count := 0
	for _, column := range slices.Sorted(maps.Keys(s.unsaved)) {
		letters, _ := excelize.ColumnNumberToName(column + 1)
		firsts = append(firsts, letters+strconv.Itoa(s.unsaved[column].firstLine))
		count += s.unsaved[column].count
	}
	return message.Notef("The workbook has no value for %s, starting at %s, and such cells count as missing. "+
		"To compute them, open it in a spreadsheet program and save it.",
		message.Count(count, "formula"), message.QuoteList(firsts))
}

// places gives each of the sheet's columns its place in a record, or −1. The empty columns
// between the others keep their places, unless that makes the table too wide.
func (s *sheet) places() (places []int, width int) {
	first := slices.Index(s.used[:], true)
	last := first
	for column, used := range s.used {
		if used {
			last = column
		}
	}
	keepsEmpty := last-first < limits.MaxColumns
	places = make([]int, last+1)
	for column := range places {
		places[column] = -1
		if s.used[column] || keepsEmpty && column > first {
			places[column] = width
			width++
		}
	}
	return places, width
}

// records returns the rows that hold anything, with each merged cell's value throughout its range.
func (s *sheet) records() (source.Records, error) {
	places, width := s.places()
	if len(s.rows)*width > limits.MaxCells {
		return nil, limits.ErrTooManyCells
	}
	slices.SortFunc(s.merged, func(a, b cellRange) int { return cmp.Compare(a.top, b.top) })
	filler := mergeFiller{waiting: s.merged, places: places}
	r := source.Record{Cells: make([]string, width), Typed: make([]bool, width)}
	return func() (source.Record, error) {
		if len(s.rows) == 0 {
			return source.Record{}, io.EOF
		}
		row := s.rows[0]
		s.rows[0] = sheetRow{} // frees its cells as the columns fill
		s.rows = s.rows[1:]
		clear(r.Cells)
		clear(r.Typed)
		r.Line = row.line
		for _, cell := range row.cells {
			r.Cells[places[cell.column]] = cell.text
			r.Typed[places[cell.column]] = cell.typed
		}
		return r, filler.fill(r, len(row.cells))
	}, nil
}

// mergeFiller goes down a sheet with the merged ranges that cover the present row.
type mergeFiller struct {
	waiting []cellRange // sorted by their top rows
	open    []mergedCell
	places  []int
}

type mergedCell struct {
	cellRange
	text  string
	typed bool
}

// fill completes a record that has some number of cells of its own.
func (m *mergeFiller) fill(r source.Record, ownCells int) error {
	m.open = slices.DeleteFunc(m.open, func(merged mergedCell) bool { return merged.bottom < r.Line })
	for len(m.waiting) > 0 && m.waiting[0].top <= r.Line {
		m.begin(m.waiting[0], r, ownCells)
		m.waiting = m.waiting[1:]
	}
	covered := 0
	for _, merged := range m.open {
		places := m.places[merged.left:min(merged.right+1, len(m.places))]
		covered += len(places)
		if covered > len(m.places) {
			return fmt.Errorf("merged cells overlap in row %d", r.Line)
		}
		for _, at := range places {
			if at >= 0 {
				r.Cells[at] = merged.text
				r.Typed[at] = merged.typed
			}
		}
	}
	return nil
}

// begin opens a range with the value of its first cell, if the record has one there.
func (m *mergeFiller) begin(span cellRange, r source.Record, ownCells int) {
	startsInRecord := span.top == r.Line && span.left < len(m.places) && m.places[span.left] >= 0
	if !startsInRecord || span.right < span.left {
		return
	}
	at := m.places[span.left]
	isTitle := ownCells == 1 && span.right > span.left && !r.Typed[at] // or a remark, which must stay alone on its line
	if r.Cells[at] != "" && !isTitle {
		m.open = append(m.open, mergedCell{cellRange: span, text: r.Cells[at], typed: r.Typed[at]})
	}
}
