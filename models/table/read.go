package table

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
)

// Read reads delimited text or ARFF, gzipped or not, an xlsx workbook, or
// Parquet. A fault in the file is an [InputError].
func Read(r io.Reader, options Options) (*Table, error) {
	return ReadMetered(r, options, func(int) error { return nil })
}

// ReadMetered is [Read] that tells charge of the memory that it takes as it goes, and stops at charge's error.
func ReadMetered(r io.Reader, options Options, charge func(bytes int) error) (*Table, error) {
	var refused error
	t := &Table{Reading: options, charge: func(bytes int) error {
		if refused == nil {
			refused = charge(bytes)
		}
		return refused
	}}
	err := t.read(&limited{r, MaxFileBytes, ErrFileTooLarge.Error(), t.charge})
	t.charge = nil
	switch {
	case refused != nil: // a library may have reworded it
		return nil, refused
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

// ErrFileTooLarge is for a caller that knows a file's size before reading it.
var ErrFileTooLarge = Errorf("the file is larger than %d MB", MaxFileBytes>>20)

var errTooManyRows = Errorf("the file has more than %d rows, which is the limit", MaxRows)

func (t *Table) read(r io.Reader) error {
	if err := t.Reading.check(); err != nil {
		return err
	}
	file, err := t.open(bufio.NewReader(r))
	if err != nil {
		return err
	}
	if file.close != nil {
		defer file.close()
	}
	next := file.next
	head, err := take(next, headRecords)
	if err != nil {
		return err
	}
	if len(head) == 0 && file.names == nil {
		return Errorf("the file is empty")
	}
	shape := declaredLayout(file.names)
	if file.names == nil {
		if shape, err = findLayout(head, t.Reading.Header); err != nil {
			return err
		}
	}
	if len(shape.names) > MaxColumns {
		return Errorf("the file has %d columns; the limit is %d", len(shape.names), MaxColumns)
	}
	t.Reading.Header, t.Notes = shape.headerLine, append(t.Notes, shape.notes...)
	b := newBuilder(t, shape)
	for i, declared := range file.types {
		t.Columns[i].Type = declared
	}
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
	charge  func(bytes int) error
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, Errorf("%s", l.message)
	}
	if refused := l.charge(3 * n); refused != nil { // a buffer that grows by doubling, and the cells' text
		return 0, refused
	}
	return n, err
}
