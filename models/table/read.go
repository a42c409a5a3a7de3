package table

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
)

// Read reads delimited text, which may be gzipped. A fault in the file is an
// [InputError].
func Read(r io.Reader, options Options) (*Table, error) {
	t := &Table{Reading: options}
	err := t.read(&limited{r, MaxFileBytes, fmt.Sprintf("the file is larger than %d MB", MaxFileBytes>>20)})
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return nil, Errorf("the file is not UTF-8 text; save it as UTF-8 CSV, or name its encoding in the encoding setting (such as windows-1252)")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader):
		return nil, Errorf("the file is damaged or cut short: %v", err)
	case err != nil:
		return nil, err
	}
	t.inferTypes()
	return t, nil
}

func (t *Table) read(r io.Reader) error {
	if err := t.Reading.check(); err != nil {
		return err
	}
	next, err := open(bufio.NewReader(r), &t.Reading)
	if err != nil {
		return err
	}
	head, err := take(next, headRecords)
	if err != nil {
		return err
	}
	if len(head) == 0 {
		return Errorf("the file is empty")
	}
	shape, err := findLayout(head, t.Reading.Header)
	if err != nil {
		return err
	}
	if len(shape.names) > MaxColumns {
		return Errorf("the file has %d columns; the limit is %d", len(shape.names), MaxColumns)
	}
	t.Reading.Header, t.Notes = shape.headerLine, shape.notes
	b := newBuilder(t, shape)
	for _, r := range head[shape.firstRow:] {
		if err := b.add(r); err != nil {
			return err
		}
	}
	for {
		r, err := next()
		if errors.Is(err, io.EOF) {
			return b.finish()
		}
		if err == nil {
			err = b.add(r)
		}
		if err != nil {
			return err
		}
	}
}

// open tells the file's format from its first bytes.
func open(file *bufio.Reader, options *Options) (records, error) {
	magic, _ := file.Peek(4)
	switch {
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		unpacked, err := gzip.NewReader(file)
		if err != nil {
			return nil, err
		}
		return textRecords(&limited{unpacked, MaxUnpackedBytes, "the file is larger than 1 GB when unpacked"}, options)
	case slices.Contains([]string{"PK\x03\x04", "\xd0\xcf\x11\xe0", "PAR1"}, string(magic)):
		return nil, Errorf("the file is a workbook, an archive or Parquet; save the table as CSV")
	}
	return textRecords(file, options)
}

// take returns copies of the next n records that hold anything.
func take(next records, n int) ([]record, error) {
	var head []record
	for len(head) < n {
		r, err := next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return head, err
		}
		if trim(r.cells) > 0 {
			head = append(head, record{slices.Clone(r.cells), r.line})
		}
	}
	return head, nil
}

// trim strips the space around each cell, and counts those that hold anything.
func trim(cells []string) (filled int) {
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			filled++
		}
	}
	return filled
}

// limited fails, where io.LimitReader would silently cut the table short.
type limited struct {
	from    io.Reader
	left    int64
	message string
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, Errorf("%s", l.message)
	}
	return n, err
}

// builder sorts the records below the header into rows and everything else.
type builder struct {
	table *Table
	shape layout
	// doubtful holds lines that are a footer if the file ends with them.
	doubtful []record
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
		return Errorf("the file has more than %d rows, which is the limit", MaxRows)
	}
	for i, c := range t.Columns {
		if i < len(r.cells) {
			c.text.WriteString(r.cells[i])
		}
		c.ends = append(c.ends, uint32(c.text.Len())) // MaxUnpackedBytes keeps it in range
	}
	t.Lines = append(t.Lines, int32(r.line))
	return nil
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
