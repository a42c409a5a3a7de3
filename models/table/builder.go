package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"basislab/internal/message"
)

// builder sorts the records below the header into rows and everything else.
type builder struct {
	*reading
	file  *source
	shape layout
	texts []strings.Builder // one for each column
	bytes int
	// doubtful holds lines that are a footer if the file ends with them.
	doubtful []record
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

// maxFooterLines is the most lines that are taken for totals and remarks.
const maxFooterLines = 20

func newBuilder(job *reading, file *source, shape layout) *builder {
	t := job.table
	t.Reading.Header = shape.headerLine
	t.Notes = append(t.Notes, shape.notes...)
	t.summaries = map[int]bool{}
	for i, name := range shape.names {
		c := &Column{Name: name, Unit: shape.units[i], table: t, unnamed: shape.unnamed[i]}
		if file.columns != nil {
			c.declared = file.columns[i]
		}
		c.declared.text = c.declared.text || file.isSheet // until a cell shows otherwise
		t.Columns = append(t.Columns, c)
	}
	texts := make([]strings.Builder, len(t.Columns))
	for i, c := range t.Columns {
		texts[i].Grow(c.declared.textBytes)
	}
	return &builder{reading: job, file: file, shape: shape, texts: texts, nextLine: shape.lastLineAbove + 1}
}

func (b *builder) add(r record) error {
	filled := trim(r.cells)
	if b.file.columns != nil {
		return b.addRow(r)
	}
	if b.EveryRow {
		if err := b.addBlankLinesAbove(r); err != nil {
			return err
		}
	}
	switch {
	case filled == 0 && !b.EveryRow:
	case filled == 0 && len(r.cells) == 1 && len(b.shape.names) > 1:
		b.count(skippedBlanks, r.line)
	case filled == 0:
		return b.addInOrder(record{line: r.line})
	case b.isComment(r):
		b.count(skippedComments, r.line)
	case slices.Equal(r.cells, b.shape.header):
		b.count(skippedHeaders, r.line)
	case len(b.doubtful) < maxFooterLines && b.mayBeFooter(r, filled):
		return b.addDoubtful(r)
	default:
		return b.addInOrder(r)
	}
	return nil
}

// isComment tells a comment from a row whose first cell is a name such as #12.
func (b *builder) isComment(r record) bool {
	first := r.cells[0]
	if !strings.HasPrefix(first, "#") || b.shape.isGap(first) || b.shape.fits(r) {
		return false
	}
	if !b.EveryRow || len(r.cells) < b.shape.leastWidth || strings.HasPrefix(first, "# ") {
		return true
	}
	// For a model, a whole line is a row, though it may be all gaps. What stands in a column that it does not use has no say.
	cells := r.cells
	if !slices.ContainsFunc(b.Names, func(name string) bool { return strings.EqualFold(name, b.shape.names[0]) }) {
		cells = slices.Concat([]string{""}, cells[1:])
	}
	_, words := b.shape.census(cells)
	return words > 0
}

// addBlankLinesAbove makes rows of the blank lines in a sheet or a single column. Where a row of gaps
// would have delimiters, a blank line is no row, as pandas and R agree.
func (b *builder) addBlankLinesAbove(r record) error {
	areRows := b.file.isSheet || len(b.shape.names) == 1
	for line := b.nextLine; line < r.line; line++ {
		switch {
		case b.skipped.has(line):
		case !areRows:
			b.count(skippedBlanks, line)
		default:
			if err := b.addInOrder(record{line: line}); err != nil {
				return err
			}
		}
	}
	b.nextLine = r.line + r.breaks + 1
	return nil
}

func (b *builder) addDoubtful(r record) error {
	if err := b.meter.charge(r.textBytes() + stringBytes*len(r.cells)); err != nil {
		return err
	}
	b.doubtful = append(b.doubtful, r.clone())
	return nil
}

// addInOrder adds a row, and before it the doubtful lines, which it shows to be rows too.
func (b *builder) addInOrder(r record) error {
	if r.cells == nil && len(b.doubtful) > 0 && len(b.doubtful) < maxFooterLines { // an empty row shows nothing
		return b.addDoubtful(r)
	}
	for _, earlier := range b.doubtful {
		add := b.addRow
		if b.EveryRow && earlier.cells != nil && isTotal(earlier.cells[0]) {
			add = b.addSummary
		}
		if err := add(earlier); err != nil {
			return err
		}
	}
	b.doubtful = nil
	return b.addRow(r)
}

var (
	totalLabel = regexp.MustCompile(`(?i)^(grand |sub)?(totals?|sum|summe|gesamt|mean|average):?$`)
	// These may be names, so they count only below a total.
	statisticLabel = regexp.MustCompile(`(?i)^(median|sd|se|std|stdev|variance|min|max|count|n):?$`)
)

func isTotal(cell string) bool {
	const shortest, longest = len("sum"), len("grand totals:")
	return len(cell) >= shortest && len(cell) <= longest && cell[0] > '9' && totalLabel.MatchString(cell)
}

func isCodeFence(r record) bool { return len(r.cells) > 0 && strings.HasPrefix(r.cells[0], "```") }

// mayBeFooter reports whether a record is labelled as a total, or is a word or a remark alone on its line.
func (b *builder) mayBeFooter(r record, filled int) bool {
	first := r.cells[0]
	if isTotal(first) || isCodeFence(r) || len(b.doubtful) > 0 && statisticLabel.MatchString(first) {
		return true
	}
	if filled > 1 || len(b.shape.names) == 1 {
		return false
	}
	const fewestRows = 5 // with fewer, a new word in a column of words is likelier to be a level
	at := slices.IndexFunc(r.cells, isFilled)
	amongWords := len(r.cells) >= b.shape.leastWidth && at < len(b.shape.numeric) && !b.shape.numeric[at]
	if amongWords && b.table.Rows() < fewestRows {
		return false
	}
	lone := r.cells[at]
	startsAsValue := lone[0] >= '+' && lone[0] <= '9'
	return !startsAsValue && !isValue(lone) && !b.shape.isGap(lone)
}

// continuesColumn reports whether a record's first text is among the latest cells of its column, and so is a level.
func (b *builder) continuesColumn(r record) bool {
	const latest = 5000
	at := slices.IndexFunc(r.cells, isFilled)
	if at < 0 || at >= len(b.texts) {
		return false
	}
	c := b.table.Columns[at]
	c.text = b.texts[at].String()
	for row := max(0, len(c.ends)-latest); row < len(c.ends); row++ {
		if c.Text(row) == r.cells[at] {
			return true
		}
	}
	return false
}

// addSummary adds a total or a remark as a row, in which a word among numbers is a gap.
func (b *builder) addSummary(r record) error {
	b.table.summaries[b.table.Rows()] = true
	return b.store(r)
}

// addRow adds a record that must have the table's width. One without cells is an empty row.
func (b *builder) addRow(r record) error {
	extra := r.cells[min(len(b.shape.names), len(r.cells)):]
	switch {
	case r.cells == nil:
	case len(r.cells) < b.shape.leastWidth:
		return b.widthError(r)
	case !anyFilled(extra):
	case b.shape.endsInRemark(r):
		b.count(skippedRemarks, r.line)
	default:
		return b.widthError(r)
	}
	return b.store(r)
}

func (b *builder) widthError(r record) error {
	advice := "name the line in the skip setting"
	if b.file.columns == nil {
		advice = "change the delimiter setting, set header to the line of the column names, or " + advice
	}
	return message.Errorf("line %d has %s where the table has %d; look there for a stray or missing %s or quote, or %s",
		r.line, message.Count(len(r.cells), "cell"), b.shape.leastWidth, cmp.Or(b.table.Reading.Delimiter, "cell"), advice)
}

// store appends a record's cells to the columns.
func (b *builder) store(r record) error {
	const bytesPerCell = 16 // its end, in a slice that doubles, and its value
	t := b.table
	text := r.textBytes()
	b.bytes += text
	switch {
	case t.Rows() == MaxRows:
		return errTooManyRows
	case t.Rows()*len(t.Columns) > MaxCells:
		return errTooManyCells
	case b.bytes > MaxUnpackedBytes:
		return errUnpackedTooLarge
	}
	if err := b.meter.charge(text + bytesPerCell*len(t.Columns)); err != nil {
		return err
	}
	for i, c := range t.Columns {
		text := &b.texts[i]
		if i < len(r.cells) {
			text.Grow(len(r.cells[i])) // it doubles, where an append would add a quarter
			text.WriteString(r.cells[i])
		}
		if len(c.ends) == cap(c.ends) {
			c.ends = slices.Grow(c.ends, len(c.ends))
		}
		c.ends = append(c.ends, uint32(text.Len())) // MaxUnpackedBytes keeps it in range
	}
	for i, typed := range r.typed[:min(len(r.typed), len(t.Columns))] {
		if typed {
			t.Columns[i].declared.text = false
		}
	}
	t.Lines = append(t.Lines, int32(r.line))
	return nil
}

func (b *builder) count(format string, line int) {
	at := slices.IndexFunc(b.tallies, func(t tally) bool { return t.format == format })
	if at < 0 {
		at = len(b.tallies)
		b.tallies = append(b.tallies, tally{format: format, firstLine: line})
	}
	b.tallies[at].lines++
}

// addFooter deals with the lines that were still doubtful at the end of the file.
func (b *builder) addFooter() error {
	for _, r := range b.doubtful {
		var err error
		switch {
		case b.EveryRow && !isCodeFence(r):
			err = b.addSummary(r)
		case b.continuesColumn(r):
			err = b.addRow(r)
		default:
			b.count(skippedFooter, r.line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) finish() error {
	if err := b.addFooter(); err != nil {
		return err
	}
	t := b.table
	if t.Rows() == 0 {
		return message.Errorf("the file has column names but no rows")
	}
	for _, tally := range b.tallies {
		t.Notes = append(t.Notes, message.Notef(tally.format, message.Count(tally.lines, "line"), tally.firstLine))
	}
	for i, c := range t.Columns {
		c.text = b.texts[i].String()
	}
	isVoid := func(c *Column) bool {
		return c.unnamed && c.text == "" && !slices.Contains(b.Names, c.Name)
	}
	t.Columns = slices.DeleteFunc(t.Columns, isVoid)
	if len(t.Columns) == 0 {
		return message.Errorf("the file is empty")
	}
	return nil
}
