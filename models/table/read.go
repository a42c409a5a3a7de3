package table

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"basislab/internal/message"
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

// Read reads a table. A fault in the file is an [message.InputError].
func (r Reader) Read(ctx context.Context, file io.Reader) (*Table, error) {
	job := r.start(ctx)
	err := job.readCells(&limited{from: file, left: MaxFileBytes, tooLarge: ErrFileTooLarge, meter: job.meter})
	switch {
	case job.meter.refusal != nil:
		return nil, job.meter.refusal
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return nil, message.Errorf("the file is not UTF-8 text; save it as UTF-8 CSV, " +
			"or name its encoding in the encoding setting (such as windows-1252)")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader):
		return nil, message.Errorf("the file is damaged or cut short: %v", err)
	case err != nil:
		return nil, err
	}
	job.table.interpret(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return job.table, nil
}

// OfRow returns a table of one row, as a form gives it. It needs a cell for each name.
func OfRow(names, cells []string) *Table {
	job := Reader{Options: Options{Delimiter: "comma"}}.start(context.Background())
	t := job.table
	t.Lines = []int32{0}
	for i, name := range names {
		text := strings.TrimSpace(cells[i])
		t.Columns = append(t.Columns, &Column{Name: name, table: t, text: text, ends: []uint32{uint32(len(text))}})
	}
	t.interpret(context.Background())
	return t
}

// reading is the state of one call to [Reader.Read].
type reading struct {
	Reader
	table   *Table
	meter   *meter
	skipped lineRanges
}

func (r Reader) start(ctx context.Context) *reading {
	t := &Table{Reading: r.Options, given: r.Options, training: r.Training, noQuestions: r.NoQuestions}
	t.marks = slices.Concat(r.Options.Missing, r.Training.Missing)
	return &reading{Reader: r, table: t, meter: &meter{ctx: ctx, reserve: r.Reserve}}
}

// readCells fills the table's columns with text.
func (job *reading) readCells(from io.Reader) error {
	if err := job.Options.check(); err != nil {
		return err
	}
	job.skipped, _ = parseLineRanges(job.Options.Skip) // checked above
	file, err := job.open(bufio.NewReader(from))
	if err != nil {
		return err
	}
	next := job.wanted(file)
	head, shape, err := job.findTable(file, next)
	if err != nil {
		return err
	}
	b := newBuilder(job, file, shape)
	for _, r := range head {
		if err := b.add(r); err != nil {
			return err
		}
	}
	for {
		r, err := next()
		if errors.Is(err, io.EOF) {
			return b.finish()
		}
		if err != nil {
			return err
		}
		if err := b.add(r); err != nil {
			return err
		}
	}
}

// maxRecords leaves room for a comment or an empty row beside each row.
const maxRecords = 2*MaxRows + headRecords

// wanted returns the file's records less those that the settings leave out. Every record counts against
// the limits, even one that is dropped, so that no file keeps the reader busy for long.
func (job *reading) wanted(file *source) records {
	var count, cells int
	return func() (record, error) {
		for {
			r, err := file.next()
			if err != nil {
				return r, err
			}
			count++
			cells += len(r.cells)
			switch {
			case count > maxRecords:
				return r, errTooManyRows
			case cells > MaxCells+headRecords*MaxColumns:
				return r, errTooManyCells
			}
			if err := job.meter.charge(0); err != nil {
				return r, err
			}
			aboveHeader := file.columns == nil && r.line < job.Options.Header
			if !aboveHeader && !job.skipped.has(r.line) {
				return r, nil
			}
		}
	}
}

// findTable settles the columns. It returns the records that it had to read, from the first row on.
func (job *reading) findTable(file *source, next records) ([]record, layout, error) {
	if file.columns != nil {
		return nil, declaredLayout(file.columns), nil
	}
	head, err := job.readHead(next)
	if err != nil {
		return nil, layout{}, err
	}
	filled := slices.DeleteFunc(slices.Clone(head), record.isEmpty)
	if len(filled) == 0 && job.Options.Header <= 0 {
		return nil, layout{}, message.Errorf("the file is empty")
	}
	shape, err := job.findLayout(filled)
	if err != nil {
		return nil, shape, err
	}
	if len(shape.names) > MaxColumns {
		return nil, shape, errTooManyColumns(len(shape.names))
	}
	return slices.DeleteFunc(head, func(r record) bool { return r.line <= shape.lastLineAbove }), shape, nil
}

// readHead returns copies of the first records, up to headRecords that hold anything.
func (job *reading) readHead(next records) ([]record, error) {
	const recordBytes = 256 // the record itself, in two slices that grow
	var head []record
	var text int
	for filled := 0; filled < headRecords && text < maxHeadBytes; {
		r, err := next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if trim(r.cells) > 0 {
			filled++
		} else if !job.EveryRow {
			continue
		}
		size := r.textBytes() + stringBytes*len(r.cells)
		if err := job.meter.charge(size + recordBytes); err != nil {
			return nil, err
		}
		text += size
		head = append(head, r.clone())
	}
	return head, nil
}
