// Package grid finds the table among a file's records, and collects its cells by column, still as text.
//
//   - grid.go: the steps of [Read]
//   - profile.go: what the rows look like, which is how other lines are told from them
//   - header.go: the line that names the columns
//   - description.go: the lines of units, formats and roles below it
//   - layout.go: the columns' names and the first row, from all of those
//   - builder.go and footer.go: the rows, without comments, repeated headers and totals
package grid

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
)

// Grid is a table's cells.
type Grid struct {
	Columns []Column
	// Lines holds the line of the file on which each row starts.
	Lines []int32
	// HeaderLine is −1 without a header, and 0 for a format that declares its columns.
	HeaderLine int
	// Summaries holds the rows that are totals or remarks, which only [source.Job.EveryRow] keeps.
	Summaries map[int]bool
}

// Column is one column's cells, with what the file says of them.
type Column struct {
	Name, Unit string
	// Unnamed marks a column whose name was made up.
	Unnamed  bool
	Declared source.Declaration
	Cells    *source.Texts
}

// Read reads a file to its end. What it skips, it tells in the job's notes.
func Read(job *source.Job, file *source.File) (*Grid, error) {
	records := &recordFilter{job: job, file: file}
	shape, firstRows, err := findTable(job, file, records)
	if err != nil {
		return nil, err
	}
	b := newBuilder(job, file, shape)
	for _, r := range firstRows {
		if err := b.add(r); err != nil {
			return nil, err
		}
	}
	for {
		r, err := records.next()
		if errors.Is(err, io.EOF) {
			return b.finish()
		}
		if err != nil {
			return nil, err
		}
		if err := b.add(r); err != nil {
			return nil, err
		}
	}
}

// recordFilter gives a file's records, less those that the settings leave out. Every record counts against
// the limits, even one that is dropped, so that no file keeps the reader busy for long.
type recordFilter struct {
	job            *source.Job
	file           *source.File
	records, cells int
}

func (f *recordFilter) next() (source.Record, error) {
	for {
		r, err := f.file.Next()
		if err != nil {
			return r, err
		}
		f.records++
		f.cells += len(r.Cells)
		switch {
		case f.records > limits.MaxRecords:
			return r, limits.ErrTooManyRows
		case f.cells > limits.MaxCells+limits.HeadRecords*limits.MaxColumns:
			return r, limits.ErrTooManyCells
		}
		if err := f.job.Meter.Check(); err != nil {
			return r, err
		}
		aboveHeader := f.file.Columns == nil && r.Line < f.job.Header
		if !aboveHeader && !f.job.Skipped.Has(r.Line) {
			return r, nil
		}
	}
}

// findTable settles the columns. It also returns the records that it had to read, from the first row on.
func findTable(job *source.Job, file *source.File, records *recordFilter) (*layout, []source.Record, error) {
	shape := &layout{job: job}
	shape.marks = job.Marks
	shape.delimiter = cmp.Or(file.Delimiter, job.Delimiter)
	if file.Columns != nil {
		shape.declare(file.Columns)
		return shape, nil, nil
	}
	head, err := readHead(job, records)
	if err != nil {
		return nil, nil, err
	}
	filled := slices.DeleteFunc(slices.Clone(head), func(r source.Record) bool { return countFilled(r.Cells) == 0 })
	if len(filled) == 0 && job.Header <= 0 {
		return nil, nil, source.ErrEmpty
	}
	if err := shape.find(filled); err != nil {
		return nil, nil, err
	}
	if len(shape.columns) > limits.MaxColumns {
		return nil, nil, limits.TooManyColumns(len(shape.columns))
	}
	firstRows := slices.DeleteFunc(head, func(r source.Record) bool { return r.Line <= shape.lastLineAbove })
	return shape, firstRows, nil
}

// readHead returns trimmed copies of the first records, among which the header is looked for.
func readHead(job *source.Job, records *recordFilter) ([]source.Record, error) {
	const (
		mostBytes   = 64 << 20 // very long records end the head early
		recordBytes = 256      // the record itself, in two slices that grow
	)
	var head []source.Record
	var filled, bytes int
	for filled < limits.HeadRecords && bytes < mostBytes {
		r, err := records.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if source.Trim(r.Cells) > 0 {
			filled++
		} else if !job.EveryRow {
			continue
		}
		if err := job.Meter.Charge(r.MemoryBytes() + recordBytes); err != nil {
			return nil, err
		}
		bytes += r.MemoryBytes()
		head = append(head, r.Clone())
	}
	return head, nil
}
