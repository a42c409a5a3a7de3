package table

import (
	"bytes"
	"cmp"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

func (job *reading) openWorkbook(file []byte) (_ *source, err error) {
	t := job.table
	book, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{UnzipSizeLimit: MaxUnpackedBytes})
	if err != nil && strings.Contains(err.Error(), "unzip size") {
		return nil, errUnpackedTooLarge
	} else if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = book.Close()
		}
	}()
	t.Sheets = book.GetSheetList()
	shown, err := t.chooseSheet(book)
	if err != nil {
		return nil, err
	}
	stored, err := firstRows(book, t.Reading.Sheet, true)
	if err != nil {
		return nil, err
	}
	sheet := newSheetReader(shown, stored)
	if properties, err := book.GetWorkbookProps(); err == nil && properties.Date1904 != nil {
		sheet.from1904 = *properties.Date1904
	}
	if sheet.rows, err = book.Rows(t.Reading.Sheet); err != nil {
		return nil, err
	}
	return &source{next: sheet.next, close: func() { _, _ = sheet.rows.Close(), book.Close() }}, nil
}

// chooseSheet takes the sheet that was asked for, or else the first visible one
// that looks like a table. It returns that sheet's first rows, as Excel shows them.
func (t *Table) chooseSheet(book *excelize.File) ([][]string, error) {
	if wanted := t.Reading.Sheet; wanted != "" {
		at := slices.IndexFunc(t.Sheets, func(name string) bool { return strings.EqualFold(name, wanted) })
		if at < 0 {
			return nil, Errorf("the workbook has no sheet %s; its sheets are %s", Quote(wanted), QuoteList(t.Sheets))
		}
		t.Reading.Sheet = t.Sheets[at]
		return firstRows(book, t.Sheets[at], false)
	}
	var chosen [][]string
	for _, name := range t.Sheets {
		rows, err := firstRows(book, name, false)
		if visible, _ := book.GetSheetVisible(name); err != nil || !visible || len(slices.Concat(rows...)) == 0 {
			continue
		}
		tabular := len(slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return trim(row) < 2 })) >= 3
		if chosen == nil || tabular {
			chosen, t.Reading.Sheet = rows, name
		}
		if tabular {
			break
		}
	}
	if chosen == nil {
		return nil, Errorf("the file is empty, or is an archive and not an xlsx workbook")
	}
	if len(t.Sheets) > 1 {
		t.Notes = append(t.Notes, Note{Private: true, Text: "Read the sheet " + Quote(t.Reading.Sheet) + ", of " + QuoteList(t.Sheets) + "; the sheet setting chooses another."})
	}
	return chosen, nil
}

func firstRows(book *excelize.File, sheet string, raw bool) (head [][]string, err error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	for len(head) < headRecords && err == nil && rows.Next() {
		var cells []string
		cells, err = rows.Columns(excelize.Options{RawCellValue: raw})
		head = append(head, cells)
	}
	return head, cmp.Or(err, rows.Close())
}

// sheetReader gives a sheet's stored values, which have all their digits. Only
// the way that a cell is shown tells a date from a number.
type sheetReader struct {
	rows        *excelize.Rows
	line        int
	left, right int // the columns in use
	dates       map[int]bool
	from1904    bool
}

var shownAsDate = regexp.MustCompile(`(?i)^\d+[-/.]\d+[-/.]\d|^\d{4}[-/]\d\d$|^\d\d?/\d{4}$|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b|年`)

func newSheetReader(shown, stored [][]string) *sheetReader {
	s := &sheetReader{left: MaxColumns, dates: map[int]bool{}}
	for r, row := range stored[:min(len(stored), len(shown))] {
		for c, cell := range row {
			if cell == "" {
				continue
			}
			s.left, s.right = min(s.left, c), max(s.right, c+1)
			if _, err := strconv.ParseFloat(cell, 64); err == nil && c < len(shown[r]) && shownAsDate.MatchString(shown[r][c]) && !IsNumber(shown[r][c]) {
				s.dates[c] = true
			} else if err == nil {
				delete(s.dates, c) // the date above was part of a title
			}
		}
	}
	s.left = min(s.left, s.right)
	return s
}

func (s *sheetReader) next() (record, error) {
	if !s.rows.Next() {
		return record{}, cmp.Or(s.rows.Error(), io.EOF)
	}
	s.line++
	cells, err := s.rows.Columns(excelize.Options{RawCellValue: true})
	cells = append(cells, make([]string, max(s.right-len(cells), 0))...)
	for c := range s.dates {
		if serial, notNumber := strconv.ParseFloat(cells[c], 64); notNumber == nil {
			if date, beforeTime := excelize.ExcelDateToTime(serial, s.from1904); beforeTime == nil {
				cells[c] = formatTime(date.Round(time.Millisecond))
			}
		}
	}
	if trim(cells[:s.left]) > 0 {
		return record{}, Errorf("row %d has a cell to the left of the table", s.line)
	}
	return record{cells: cells[s.left:], line: s.line}, err
}
