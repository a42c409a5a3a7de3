package grid

import (
	"cmp"
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
	"basislab/models/table/notation"
)

// builder sorts the records below the header into rows and everything else.
type builder struct {
	Grid
	job   *source.Job
	file  *source.File
	shape *layout
	// textBytes is the length of all the cells so far.
	textBytes int
	// pending holds lines that are a footer if the file ends with them.
	pending []source.Record
	// nextLine is the line that follows the last record.
	nextLine int
	tallies  []tally
}

// tally counts the lines that one note tells of.
type tally struct {
	format           string
	lines, firstLine int
}

// The notes on lines, each with a place for their number and for the first.
const (
	skippedComments = "Skipped %s as a comment, starting on line %d."
	skippedHeaders  = "Skipped %s as the header again, starting on line %d."
	skippedFooter   = "Skipped %s as a total or remark below the table, starting on line %d."
	skippedBlanks   = "Skipped %s with nothing at all on it, starting on line %d."
	skippedRemarks  = "Ignored a remark after the last column on %s, starting on line %d."
)

func newBuilder(job *source.Job, file *source.File, shape *layout) *builder {
	b := &builder{job: job, file: file, shape: shape, nextLine: shape.lastLineAbove + 1}
	b.Grid = Grid{Columns: shape.columns, HeaderLine: shape.headerLine, Summaries: map[int]bool{}}
	for j := range b.Columns {
		column := &b.Columns[j]
		column.Cells = new(source.Texts)
		column.Cells.Reserve(column.Declared.TextBytes)
		if file.IsSheet() {
			column.Declared.IsText = true // until a cell shows otherwise
		}
	}
	return b
}

// emptyRow returns a row of gaps, which is a record without cells.
func emptyRow(line int) source.Record { return source.Record{Line: line} }

func isEmptyRow(r source.Record) bool { return r.Cells == nil }

// add takes the next record.
func (b *builder) add(r source.Record) error {
	filled := source.Trim(r.Cells)
	if b.file.Columns != nil {
		return b.addRow(r)
	}
	if b.job.EveryRow {
		if err := b.addBlankLinesAbove(r); err != nil {
			return err
		}
	}
	switch {
	case filled == 0:
		return b.addEmpty(r)
	case b.isComment(r):
		b.count(skippedComments, r.Line)
	case slices.Equal(r.Cells, b.shape.header):
		b.count(skippedHeaders, r.Line)
	case len(b.pending) < maxFooterLines && b.mayBeFooter(r, filled):
		return b.addPending(r)
	default:
		return b.addAfterPending(r)
	}
	return nil
}

// addEmpty takes a record whose cells are all empty.
func (b *builder) addEmpty(r source.Record) error {
	if !b.job.EveryRow {
		return nil
	}
	hasNoDelimiter := len(r.Cells) == 1 && len(b.Columns) > 1
	if hasNoDelimiter {
		b.count(skippedBlanks, r.Line)
		return nil
	}
	return b.addAfterPending(emptyRow(r.Line))
}

// addBlankLinesAbove makes rows of the blank lines in a sheet or a single column. Where a row of gaps
// would have delimiters, a blank line is no row, as pandas and R agree.
func (b *builder) addBlankLinesAbove(r source.Record) error {
	areRows := b.file.IsSheet() || len(b.Columns) == 1
	for line := b.nextLine; line < r.Line; line++ {
		switch {
		case b.job.Skipped.Has(line):
		case !areRows:
			b.count(skippedBlanks, line)
		default:
			if err := b.addAfterPending(emptyRow(line)); err != nil {
				return err
			}
		}
	}
	b.nextLine = r.LastLine() + 1
	return nil
}

// isComment tells a comment from a row whose first cell is a name such as #12.
func (b *builder) isComment(r source.Record) bool {
	first := r.Cells[0]
	if !strings.HasPrefix(first, "#") || b.shape.isGap(first) || b.shape.fits(r) {
		return false
	}
	if !b.job.EveryRow || len(r.Cells) < b.shape.width || strings.HasPrefix(first, "# ") {
		return true
	}
	// For a model, a whole line is a row, though it may be all gaps. What stands in a column that it does not use has no say.
	cells := slices.Clone(r.Cells)
	isFirstColumn := func(name string) bool { return strings.EqualFold(name, b.Columns[0].Name) }
	if !slices.ContainsFunc(b.job.Names, isFirstColumn) {
		cells[0] = ""
	}
	_, words := b.shape.census(cells)
	return words > 0
}

// addRow adds a record that must have the table's width, unless it is an empty row.
func (b *builder) addRow(r source.Record) error {
	beyondColumns := r.Cells[min(len(b.Columns), len(r.Cells)):]
	if !isEmptyRow(r) && len(r.Cells) < b.shape.width {
		return b.widthError(r)
	}
	if countFilled(beyondColumns) > 0 {
		if !b.endsInRemark(r) {
			return b.widthError(r)
		}
		b.count(skippedRemarks, r.Line)
	}
	return b.store(r)
}

// endsInRemark reports whether a record is a whole row followed by words, such as "provisional". A stray delimiter
// would have pushed the last column's number out instead.
func (b *builder) endsInRemark(r source.Record) bool {
	last := len(b.Columns) - 1
	endsInNumbers := len(b.shape.numeric) == len(b.Columns) && b.shape.numeric[last]
	if !endsInNumbers || !b.shape.fits(r) || !notation.IsValue(r.Cells[last]) {
		return false
	}
	remark := r.Cells[last+1]
	return !strings.ContainsAny(remark, "0123456789") && !b.shape.isGap(remark)
}

func (b *builder) widthError(r source.Record) error {
	advice := "name the line in the skip setting"
	if b.file.Columns == nil {
		advice = "change the delimiter setting, set header to the line of the column names, or " + advice
	}
	return message.Errorf("line %d has %s where the table has %d; look there for a stray or missing %s or quote, or %s",
		r.Line, message.Count(len(r.Cells), "cell"), b.shape.width, cmp.Or(b.shape.delimiter, "cell"), advice)
}

// store appends a record's cells to the columns.
func (b *builder) store(r source.Record) error {
	const bytesPerCell = 16 // its end, in a slice that doubles, and its value
	textBytes := r.TextBytes()
	b.textBytes += textBytes
	switch {
	case len(b.Lines) == limits.MaxRows:
		return limits.ErrTooManyRows
	case len(b.Lines)*len(b.Columns) > limits.MaxCells:
		return limits.ErrTooManyCells
	case b.textBytes > limits.MaxUnpackedBytes:
		return limits.ErrUnpackedTooLarge
	}
	if err := b.job.Meter.Charge(textBytes + bytesPerCell*len(b.Columns)); err != nil {
		return err
	}
	for j := range b.Columns {
		b.Columns[j].Cells.Append(cellAt(r.Cells, j))
	}
	for j := range min(len(r.Typed), len(b.Columns)) {
		if r.Typed[j] {
			b.Columns[j].Declared.IsText = false
		}
	}
	b.Lines = append(b.Lines, int32(r.Line))
	return nil
}

// count adds a line to the note of some format.
func (b *builder) count(format string, line int) {
	at := slices.IndexFunc(b.tallies, func(t tally) bool { return t.format == format })
	if at < 0 {
		at = len(b.tallies)
		b.tallies = append(b.tallies, tally{format: format, firstLine: line})
	}
	b.tallies[at].lines++
}

// finish is called at the end of the file.
func (b *builder) finish() (*Grid, error) {
	if err := b.addFooter(); err != nil {
		return nil, err
	}
	if len(b.Lines) == 0 {
		return nil, message.Errorf("the file has column names but no rows")
	}
	for _, t := range b.tallies {
		b.job.Note(message.Notef(t.format, message.Count(t.lines, "line"), t.firstLine))
	}
	b.Columns = slices.DeleteFunc(b.Columns, b.isVoid)
	if len(b.Columns) == 0 {
		return nil, source.ErrEmpty
	}
	return &b.Grid, nil
}

// isVoid reports whether a column has neither a name nor a value, as after a trailing delimiter, and no model needs it.
func (b *builder) isVoid(c Column) bool {
	return c.Unnamed && c.Cells.Joined() == "" && !slices.Contains(b.job.Names, c.Name)
}
