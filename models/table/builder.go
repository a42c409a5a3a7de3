package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// builder sorts the records below the header into rows and everything else.
type builder struct {
	table *Table
	shape layout
	// doubtful holds lines that are a footer if the file ends with them.
	doubtful []record
	bytes    int
	skipped  map[string][]int
}

func newBuilder(t *Table, shape layout) *builder {
	for i, name := range shape.names {
		t.Columns = append(t.Columns, &Column{Name: name, Unit: shape.units[i], table: t, unnamed: shape.unnamed[i]})
	}
	return &builder{table: t, shape: shape, skipped: map[string][]int{}}
}

var summaryLabel = regexp.MustCompile(`(?i)^(grand |sub)?(totals?|sum|summe|gesamt|mean|average):?$`)

func (b *builder) add(r record) error {
	filled := trim(r.cells)
	switch {
	case filled == 0:
		return nil
	case b.shape.declared:
	case r.cells[0] != "" && r.cells[0][0] == '#' && !b.shape.fits(r):
		b.skip("a comment", r)
		return nil
	case slices.Equal(r.cells, b.shape.header):
		b.skip("the header again", r)
		return nil
	case len(b.doubtful) < 20 && b.mayBeFooter(r, filled):
		b.doubtful = append(b.doubtful, record{slices.Clone(r.cells), r.line})
		return nil
	}
	for _, row := range b.doubtful {
		if err := b.addRow(row); err != nil {
			return err
		}
	}
	b.doubtful = nil
	return b.addRow(r)
}

func (b *builder) mayBeFooter(r record, filled int) bool {
	first, width := r.cells[0], len(b.shape.names)
	if first == "" || first[0] <= '9' && first[0] >= '+' || IsNumber(first) {
		return false
	}
	if len(first) < 13 && summaryLabel.MatchString(first) {
		return !b.table.Columns[0].holds(first)
	}
	lone := filled == 1 && (len(r.cells) < width || b.shape.numeric[0] && width > 1 && !isMissing(first, Number))
	return lone && !b.table.Columns[0].holds(first) || strings.HasPrefix(first, "```")
}

func (b *builder) addRow(r record) error {
	t, width := b.table, len(b.shape.names)
	if len(r.cells) < b.shape.leastWidth || slices.ContainsFunc(r.cells[min(width, len(r.cells)):], func(c string) bool { return c != "" }) {
		return Errorf("line %d has %s where the table has %d; look there for a stray or missing %s or quote, or change the delimiter setting",
			r.line, Count(len(r.cells), "cell"), b.shape.leastWidth, cmp.Or(t.Reading.Delimiter, "cell"))
	}
	if t.Rows() == MaxRows {
		return errTooManyRows
	}
	if t.Rows()*width > MaxCells || b.bytes > MaxUnpackedBytes {
		return Errorf("the table has more than %d cells, or more than 1 GB of text", MaxCells)
	}
	before := b.bytes
	for i, c := range t.Columns {
		if i < len(r.cells) {
			c.text.Grow(len(r.cells[i])) // it doubles, where an append would add a quarter
			c.text.WriteString(r.cells[i])
			b.bytes += len(r.cells[i])
		}
		if len(c.ends) == cap(c.ends) {
			c.ends = slices.Grow(c.ends, len(c.ends))
		}
		c.ends = append(c.ends, uint32(c.text.Len())) // MaxUnpackedBytes keeps it in range
	}
	t.Lines = append(t.Lines, int32(r.line))
	return t.charge(b.bytes - before + 16*width)
}

func (b *builder) skip(reason string, r record) {
	b.skipped[reason] = append(b.skipped[reason], r.line)
}

func (b *builder) finish() error {
	t := b.table
	for _, r := range b.doubtful {
		b.skip("a total or remark below the table", r)
	}
	for _, reason := range []string{"a comment", "the header again", "a total or remark below the table"} {
		if lines := b.skipped[reason]; len(lines) > 0 {
			t.Notes = append(t.Notes, Notef("Skipped %s as %s, starting on line %d.", Count(len(lines), "line"), reason, lines[0]))
		}
	}
	if t.Rows() == 0 {
		return Errorf("the file has column names but no rows")
	}
	t.Columns = slices.DeleteFunc(t.Columns, func(c *Column) bool { return c.unnamed && c.text.Len() == 0 })
	return nil
}

// OfRow returns a table of one row, as a form gives it.
func OfRow(names, cells []string) *Table {
	t := &Table{Reading: Options{Delimiter: "comma"}, charge: func(int) error { return nil }}
	trim(cells)
	_ = newBuilder(t, declaredLayout(names)).addRow(record{cells, 0}) // it has a cell for each name
	t.inferTypes()
	return t
}
