package table

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"basislab/internal/message"
	"basislab/models/table/internal/grid"
	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
)

// Reader reads delimited text or ARFF, gzipped or not, an xlsx workbook, or Parquet. Its zero value is ready for use.
type Reader struct {
	Options Options
	// Training and Names are what a model knows of the table: the conventions to fall back on, and columns that it must have.
	Training Conventions
	Names    []string
	// EveryRow keeps empty rows, totals and remarks, so that what is computed for each row lines up with the file.
	EveryRow bool
	// NoQuestions is for repeating a fit that has been accepted before. See [Column.Question].
	NoQuestions bool
	// Reserve, if it is set, is asked for memory before it is taken. Its error ends the reading.
	Reserve func(bytes int) error
}

// Read is [Reader.Read] for a small table, which needs neither a context nor a limit on memory.
func Read(file io.Reader, options Options) (*Table, error) {
	return Reader{Options: options}.Read(context.Background(), file)
}

// Read reads a table. A fault in the file is a [message.InputError].
func (r Reader) Read(ctx context.Context, file io.Reader) (*Table, error) {
	meter := limits.NewMeter(ctx, r.Reserve)
	t, err := r.readCells(meter, meter.Reader(file, limits.MaxFileBytes, limits.ErrFileTooLarge))
	switch {
	case meter.Refusal() != nil:
		return nil, meter.Refusal()
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return nil, message.Errorf("the file is not UTF-8 text; save it as UTF-8 CSV, " +
			"or name its encoding in the encoding setting (such as windows-1252)")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader):
		return nil, message.Errorf("the file is damaged or cut short: %v", err)
	case err != nil:
		return nil, err
	}
	t.interpret(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return t, nil
}

// readCells returns a table whose columns have their text, and no type yet.
func (r Reader) readCells(meter *limits.Meter, from io.Reader) (*Table, error) {
	job, err := r.newJob(meter)
	if err != nil {
		return nil, err
	}
	file, err := open(job, from)
	if err != nil {
		return nil, err
	}
	cells, err := grid.Read(job, file)
	if err != nil {
		return nil, err
	}
	t := &Table{
		Lines:         cells.Lines,
		Reading:       r.Options,
		Sheets:        file.Sheets,
		Notes:         job.Notes,
		given:         r.Options,
		training:      r.Training,
		marks:         job.Marks,
		summaries:     cells.Summaries,
		storesNumbers: file.StoresNumbers,
		noQuestions:   r.NoQuestions,
	}
	t.Reading.Delimiter = cmp.Or(file.Delimiter, r.Options.Delimiter)
	t.Reading.Sheet = cmp.Or(file.Sheet, r.Options.Sheet)
	t.Reading.Header = cells.HeaderLine
	for _, c := range cells.Columns {
		t.addColumn(c)
	}
	return t, nil
}

func (r Reader) newJob(meter *limits.Meter) (*source.Job, error) {
	if err := r.Options.check(); err != nil {
		return nil, err
	}
	skipped, _ := parseLineRanges(r.Options.Skip) // checked above
	return &source.Job{
		Delimiter: r.Options.Delimiter,
		Decimal:   r.Options.Decimal,
		DateOrder: r.Options.DateOrder,
		Encoding:  r.Options.Encoding,
		Sheet:     r.Options.Sheet,
		Header:    r.Options.Header,
		Skipped:   skipped,
		Marks:     slices.Concat(r.Options.Missing, r.Training.Missing),
		Names:     r.Names,
		EveryRow:  r.EveryRow,
		Meter:     meter,
	}, nil
}

func (t *Table) addColumn(c grid.Column) {
	column := &Column{Name: c.Name, Unit: c.Unit, table: t, unnamed: c.Unnamed, declared: c.Declared, cells: c.Cells}
	t.Columns = append(t.Columns, column)
}

// formLine is the line of the row that a form gives.
const formLine = 0

// OfRow returns a table of one row, as a form gives it. It needs a cell for each name.
func OfRow(names, cells []string) *Table {
	options := Options{Delimiter: "comma"}
	t := &Table{Lines: []int32{formLine}, Reading: options, given: options}
	for i, name := range names {
		cell := new(source.Texts)
		cell.Append(strings.TrimSpace(cells[i]))
		t.addColumn(grid.Column{Name: name, Cells: cell})
	}
	t.interpret(context.Background())
	return t
}
