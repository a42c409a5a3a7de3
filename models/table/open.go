package table

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
)

// source is an opened file of any format.
type source struct {
	next records
	// names and types are set by a format that declares its columns. A type may be empty.
	names []string
	types []Type
	close func()
}

// open tells the file's format from its first bytes.
func (t *Table) open(file *bufio.Reader) (*source, error) {
	magic, _ := file.Peek(4)
	switch {
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		unpacked, err := gzip.NewReader(file)
		if err != nil {
			return nil, err
		}
		return t.openText(&limited{unpacked, MaxUnpackedBytes, unpackedTooLarge, t.charge})
	case string(magic) == "\xd0\xcf\x11\xe0":
		return nil, Errorf("the file is an old or encrypted Excel workbook; save it as xlsx or CSV")
	case string(magic) != "PK\x03\x04" && string(magic) != "PAR1":
		return t.openText(file)
	}
	whole, err := io.ReadAll(file) // both have their index at the end
	if err != nil {
		return nil, err
	}
	if err := t.charge(8 * len(whole)); err != nil { // what they unpack before the first row
		return nil, err
	}
	t.Reading.Decimal = cmp.Or(t.Reading.Decimal, "point")
	if whole[1] == 'K' {
		return guarded("an xlsx workbook", func() (*source, error) { return t.openWorkbook(whole) })
	}
	return guarded("Parquet", func() (*source, error) { return openParquet(whole) })
}

const unpackedTooLarge = "the file is larger than 1 GB when unpacked"

// guarded words a library's errors, and its panics on a damaged file, for the user.
func guarded(format string, open func() (*source, error)) (s *source, err error) {
	explain := func(err *error, panicked any) {
		if _, worded := errors.AsType[*InputError](*err); panicked != nil || *err != nil && !worded && !errors.Is(*err, io.EOF) {
			*err = Errorf("the file is damaged, or is not %s: %v", format, cmp.Or(panicked, any(*err)))
		}
	}
	defer func() {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		explain(&err, recover())
	}()
	if s, err = open(); err != nil {
		return nil, err
	}
	next := s.next
	s.next = func() (r record, err error) {
		defer func() { explain(&err, recover()) }()
		return next()
	}
	return s, nil
}
