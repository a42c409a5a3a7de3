package xlsx

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"basislab/internal/message"
	"basislab/models/table/limits"
)

// sheetParser turns a sheet's XML into a sheet.
type sheetParser struct {
	*sheet
	book     *workbook
	mostRows int
	inData   bool
	line     int
	row      []sheetCell
	// These describe the cell that is open.
	column     int
	kind       string
	style      int
	hasFormula bool
	content    richText
	// These count what the sheet holds so far.
	cells, textBytes int
}

// readSheet reads a sheet, or stops after some rows that hold anything.
func (b *workbook) readSheet(entry sheetEntry, mostRows int) (*sheet, error) {
	p := sheetParser{sheet: &sheet{unsaved: map[int]*unsavedFormulas{}}, book: b, mostRows: mostRows}
	return p.sheet, b.walk(entry.part, limits.MaxUnpackedBytes, p.take)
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
	case line > limits.MaxRows+limits.HeadRecords:
		return limits.ErrTooManyRows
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
	reference := attribute(element, "r")
	if reference != "" {
		number, err := excelize.ColumnNameToNumber(strings.TrimRight(reference, "0123456789"))
		if err != nil {
			return err
		}
		p.column = number - 1
	}
	if p.column >= limits.MaxRecordCells || len(p.row) >= limits.MaxRecordCells {
		return limits.TooManyColumns(limits.MaxRecordCells + 1)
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
		mayBeEmptyText := p.kind == "str"
		if p.hasFormula && !mayBeEmptyText {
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
	case p.cells > limits.MaxCells:
		return limits.ErrTooManyCells
	case p.textBytes > limits.MaxUnpackedBytes:
		return limits.ErrUnpackedTooLarge
	}
	// A shared string is no copy yet, but it will be one in its column.
	if err := p.book.meter.Charge(bytesPerCell + 2*len(cell.text)); err != nil {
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
	case "s": // the index of a shared string
		shared, ok := p.book.sharedString(stored)
		if !ok {
			return cell, fmt.Errorf("row %d refers to a text that the workbook lacks", p.line)
		}
		cell.text = shared
	case "inlineStr", "str", "d": // text, a formula's text, or a date in ISO 8601
	case "b": // a boolean
		isTrue, _ := strconv.ParseBool(stored)
		cell.text = strings.ToUpper(strconv.FormatBool(isTrue))
	case "e": // an error; whichever it is, the cell has no value
		cell.text = "#N/A"
	default: // a number
		cell.text = p.book.numberText(stored, p.style)
		cell.typed = true
	}
	return cell, nil
}

func (p *sheetParser) countUnsaved() {
	if p.unsaved[p.column] == nil {
		p.unsaved[p.column] = &unsavedFormulas{firstLine: p.line}
	}
	p.unsaved[p.column].count++
}

func (p *sheetParser) addMerged(reference string) error {
	const bytesPerRange = 96 // the range, in a slice that doubles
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
	return p.book.meter.Charge(bytesPerRange)
}
