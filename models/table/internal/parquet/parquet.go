// Package parquet reads an Apache Parquet file of flat columns.
//
// The Parquet library allocates whatever size a file claims, and unpacks a page however far it goes. So each claim
// is checked here first: a few damaged bytes would otherwise take all the memory there is.
//
//   - footer.go, pages.go and encodings.go: those checks, on the file's index, its pages and their values
//   - schema.go: the columns, with what pandas records of them
//   - types.go: each type's values as text
//   - cursor.go: the values of one column, a page at a time
package parquet

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
)

// Open measures the table from the file's index and its pages' headers, and refuses too large a one before it reads a row.
func Open(job *source.Job, whole []byte) (*source.File, error) {
	if err := checkFooter(job.Meter, whole); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(bytes.NewReader(whole), int64(len(whole)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	columns := readColumns(file)
	rows, err := countRows(file, len(columns))
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(columns, column.isFlat) {
		return nil, message.Errorf("column %s holds lists or records; a table has one value in each cell",
			message.Quote(columns[0].Name))
	}
	if err := checkPages(job.Meter, whole, file.Metadata(), columns); err != nil {
		return nil, err
	}
	if err := measureText(job.Meter, file, columns, rows); err != nil {
		return nil, err
	}
	opened := &source.File{Next: newRowReader(file, columns, rows).next, StoresNumbers: true}
	for _, c := range columns {
		opened.Columns = append(opened.Columns, c.Declaration)
	}
	return opened, nil
}

func countRows(file *parquet.File, columns int) (int, error) {
	rows := 0
	for _, group := range file.Metadata().RowGroups {
		if group.NumRows < 0 {
			return 0, errors.New("a row group has a negative number of rows")
		}
		rows += int(min(group.NumRows, limits.MaxRows+1))
	}
	switch {
	case columns == 0:
		return 0, source.ErrEmpty
	case columns > limits.MaxColumns:
		return 0, limits.TooManyColumns(columns)
	case rows > limits.MaxRows:
		return 0, limits.ErrTooManyRows
	case rows*columns > limits.MaxCells:
		return 0, limits.ErrTooManyCells
	}
	return rows, nil
}

// measureText adds up the strings, one of which a dictionary can put in every row at no cost to the file.
func measureText(meter *limits.Meter, file *parquet.File, columns []column, rows int) error {
	total := 0
	for j, c := range columns {
		if !c.IsText {
			continue
		}
		cursor := valueCursor{groups: file.RowGroups(), leaf: c.leaf}
		for range rows {
			value, err := cursor.next()
			if err != nil {
				return err
			}
			if !value.IsNull() {
				columns[j].TextBytes += len(value.ByteArray())
			}
		}
		total += columns[j].TextBytes
		if total > limits.MaxUnpackedBytes {
			return limits.ErrUnpackedTooLarge
		}
		if err := meter.Check(); err != nil {
			return err
		}
	}
	return meter.Charge(total)
}

// rowReader puts the columns' values together as records. A row's number stands for its line.
type rowReader struct {
	columns    []column
	cursors    []valueCursor
	cells      []string
	line, rows int
}

func newRowReader(file *parquet.File, columns []column, rows int) *rowReader {
	cursors := make([]valueCursor, len(columns))
	for j, c := range columns {
		cursors[j] = valueCursor{groups: file.RowGroups(), leaf: c.leaf}
	}
	return &rowReader{columns: columns, cursors: cursors, cells: make([]string, len(columns)), rows: rows}
}

func (r *rowReader) next() (source.Record, error) {
	if r.line == r.rows {
		return source.Record{}, io.EOF
	}
	r.line++
	for j := range r.columns {
		if !r.columns[j].isFlat() {
			continue
		}
		value, err := r.cursors[j].next()
		if err != nil {
			return source.Record{}, err
		}
		r.cells[j] = ""
		if !value.IsNull() {
			r.cells[j] = r.columns[j].text(value)
		}
	}
	return source.Record{Cells: r.cells, Line: r.line}, nil
}
