package table

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"basislab/internal/message"
)

// sheet holds only the cells that have a value, so that one far from the table costs no more than any other.
// It is read whole because its merged ranges come last.
type sheet struct {
	book   *workbook
	rows   []sheetRow
	merged []cellRange
	used   [sheetColumns]bool
	// unsaved holds, by column, the formulas that have no value.
	unsaved map[int]*tally
}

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

// sheetParser turns a sheet's XML into a sheet.
type sheetParser struct {
	*sheet
	mostRows int
	inData   bool
	line     int
	row      []sheetCell
	// The cell that is open.
	column     int
	kind       string
	style      int
	hasFormula bool
	content    richText
	// What the sheet holds so far.
	cells, textBytes int
}

// readSheet reads a sheet, or stops after some rows that hold anything.
func (b *workbook) readSheet(entry sheetEntry, mostRows int) (*sheet, error) {
	p := sheetParser{sheet: &sheet{book: b, unsaved: map[int]*tally{}}, mostRows: mostRows}
	return p.sheet, b.walk(entry.part, MaxUnpackedBytes, p.take)
}

func (p *sheetParser) take(token xml.Token) error {
	if p.inData {
		if err := p.content.take(token); err != nil {
			return err
		}
	}
	switch token := token.(type) {
	case xml.StartElement:
		return p.open(token)
	case xml.EndElement:
		return p.close(token.Name.Local)
	}
	return nil
}

func (p *sheetParser) open(element xml.StartElement) error {
	switch name := element.Name.Local; {
	case name == "sheetData":
		p.inData = true
	case name == "mergeCell":
		return p.addMerged(attribute(element, "ref"))
	case !p.inData:
	case name == "row":
		return p.openRow(attribute(element, "r"))
	case name == "c":
		return p.openCell(element)
	case name == "f":
		p.hasFormula = true
	}
	return nil
}

func (p *sheetParser) close(name string) error {
	switch {
	case !p.inData:
	case name == "sheetData":
		p.inData = false
	case name == "row":
		return p.closeRow()
	case name == "c":
		return p.closeCell()
	}
	return nil
}

// openRow takes a row's number. Without one, the row follows the last.
func (p *sheetParser) openRow(number string) error {
	line, err := strconv.Atoi(cmp.Or(number, strconv.Itoa(p.line+1)))
	switch {
	case err != nil || line <= p.line:
		return fmt.Errorf("row %s is out of order", message.Quote(number))
	case line > MaxRows+headRecords:
		return errTooManyRows
	}
	p.line = line
	p.column = -1
	return nil
}

func (p *sheetParser) closeRow() error {
	if len(p.row) > 0 {
		p.rows = append(p.rows, sheetRow{line: p.line, cells: slices.Clone(p.row)})
		p.row = p.row[:0]
	}
	if len(p.rows) == p.mostRows {
		return errEnough
	}
	return nil
}

func (p *sheetParser) openCell(element xml.StartElement) error {
	p.column++
	if reference := attribute(element, "r"); reference != "" {
		number, err := excelize.ColumnNameToNumber(strings.TrimRight(reference, "0123456789"))
		if err != nil {
			return err
		}
		p.column = number - 1
	}
	if p.column >= sheetColumns || len(p.row) >= sheetColumns {
		return errTooManyColumns(sheetColumns + 1)
	}
	p.kind = attribute(element, "t")
	p.style, _ = strconv.Atoi(cmp.Or(attribute(element, "s"), "0"))
	p.hasFormula = false
	return nil
}

func (p *sheetParser) closeCell() error {
	const bytesPerCell = 48 // the cell, and its share of a narrow row
	stored := p.content.flush()
	if stored == "" {
		if p.hasFormula && p.kind != "str" { // whose value may be an empty text
			p.countUnsaved()
		}
		return nil
	}
	cell, err := p.cellOf(stored)
	if err != nil || cell.text == "" {
		return err
	}
	p.cells++
	p.textBytes += len(cell.text)
	switch {
	case p.cells > MaxCells:
		return errTooManyCells
	case p.textBytes > MaxUnpackedBytes:
		return errUnpackedTooLarge
	}
	// A shared string is no copy yet, but it will be one in its column.
	if err := p.book.meter.charge(bytesPerCell + 2*len(cell.text)); err != nil {
		return err
	}
	p.used[p.column] = true
	p.row = append(p.row, cell)
	return nil
}

// cellOf reads a stored value by the type of its cell. Source: ECMA-376, part 1, 18.18.11.
func (p *sheetParser) cellOf(stored string) (sheetCell, error) {
	cell := sheetCell{column: int32(p.column), text: stored}
	switch p.kind {
	case "s":
		shared, ok := p.book.sharedString(stored)
		if !ok {
			return cell, fmt.Errorf("row %d refers to a text that the workbook lacks", p.line)
		}
		cell.text = shared
	case "inlineStr", "str", "d":
	case "b":
		isTrue, _ := strconv.ParseBool(stored)
		cell.text = strings.ToUpper(strconv.FormatBool(isTrue))
	case "e": // whichever error it is, the cell has no value
		cell.text = "#N/A"
	default:
		cell.text = p.book.numberText(stored, p.style)
		cell.typed = true
	}
	return cell, nil
}

func (p *sheetParser) countUnsaved() {
	if p.unsaved[p.column] == nil {
		p.unsaved[p.column] = &tally{firstLine: p.line}
	}
	p.unsaved[p.column].lines++
}

func (p *sheetParser) addMerged(reference string) error {
	const bytesPerRange = 96
	first, last, isRange := strings.Cut(reference, ":")
	if !isRange {
		return nil
	}
	left, top, firstErr := excelize.CellNameToCoordinates(first)
	right, bottom, lastErr := excelize.CellNameToCoordinates(last)
	if err := errors.Join(firstErr, lastErr); err != nil {
		return err
	}
	p.merged = append(p.merged, cellRange{top: top, left: left - 1, bottom: bottom, right: right - 1})
	return p.book.meter.charge(bytesPerRange)
}

// looksLikeTable reports whether three rows have two cells or more.
func (s *sheet) looksLikeTable() bool {
	wide := 0
	for _, row := range s.rows {
		if len(row.cells) >= 2 {
			wide++
		}
	}
	return wide >= 3
}

// formulaNotes names the formulas that were saved without a value, as libraries write them.
func (s *sheet) formulaNotes() []message.Note {
	var firsts []string
	count := 0
	for _, column := range slices.Sorted(maps.Keys(s.unsaved)) {
		letters, _ := excelize.ColumnNumberToName(column + 1)
		firsts = append(firsts, letters+strconv.Itoa(s.unsaved[column].firstLine))
		count += s.unsaved[column].lines
	}
	if count == 0 {
		return nil
	}
	return []message.Note{message.Notef("The workbook has no value for %s, starting at %s, and such cells count as missing. "+
		"To compute them, open it in a spreadsheet program and save it.", message.Count(count, "formula"), message.QuoteList(firsts))}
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
	keepsEmpty := last-first < MaxColumns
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
func (s *sheet) records() (records, error) {
	places, width := s.places()
	if len(s.rows)*width > MaxCells {
		return nil, errTooManyCells
	}
	slices.SortFunc(s.merged, func(a, b cellRange) int { return cmp.Compare(a.top, b.top) })
	filler := mergeFiller{waiting: s.merged, places: places}
	r := record{cells: make([]string, width), typed: make([]bool, width)}
	return func() (record, error) {
		if len(s.rows) == 0 {
			return record{}, io.EOF
		}
		row := s.rows[0]
		s.rows[0] = sheetRow{} // frees its cells as the columns fill
		s.rows = s.rows[1:]
		clear(r.cells)
		clear(r.typed)
		r.line = row.line
		for _, cell := range row.cells {
			r.cells[places[cell.column]] = cell.text
			r.typed[places[cell.column]] = cell.typed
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
func (m *mergeFiller) fill(r record, ownCells int) error {
	m.open = slices.DeleteFunc(m.open, func(merged mergedCell) bool { return merged.bottom < r.line })
	for ; len(m.waiting) > 0 && m.waiting[0].top <= r.line; m.waiting = m.waiting[1:] {
		span := m.waiting[0]
		if span.top < r.line || span.left >= len(m.places) || m.places[span.left] < 0 || span.right < span.left {
			continue // it has no value
		}
		at := m.places[span.left]
		isTitle := ownCells == 1 && span.right > span.left && !r.typed[at] // or a remark, which must stay alone on its line
		if r.cells[at] != "" && !isTitle {
			m.open = append(m.open, mergedCell{cellRange: span, text: r.cells[at], typed: r.typed[at]})
		}
	}
	covered := 0
	for _, merged := range m.open {
		places := m.places[merged.left:min(merged.right+1, len(m.places))]
		covered += len(places)
		if covered > len(m.places) {
			return fmt.Errorf("merged cells overlap in row %d", r.line)
		}
		for _, at := range places {
			if at >= 0 {
				r.cells[at] = merged.text
				r.typed[at] = merged.typed
			}
		}
	}
	return nil
}
