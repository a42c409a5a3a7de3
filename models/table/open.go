package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"basislab/internal/message"
)

// source is an opened file of any format.
type source struct {
	next records
	// columns is set by a format that declares them, in which every record is a row.
	columns []declaration
	// isSheet marks a workbook's sheet, in which a line without a record is an empty row.
	isSheet bool
}

// declaration is what a file itself says of a column. It wins over any guess.
type declaration struct {
	name string
	// as is the column's type, or empty.
	as Type
	// text marks cells that are stored as text, which need not be categories: see [Column.typeOfText].
	text bool
	// ownGaps marks a format with its own way to say that a value is missing, so that NA is a word like any other.
	ownGaps bool
	// unusable says why the column is no input, if the file tells.
	unusable string
	// textBytes is the length of all its cells, if that is known and charged for.
	textBytes int
}

// open tells the file's format from its first bytes.
func (job *reading) open(file *bufio.Reader) (*source, error) {
	magic, _ := file.Peek(4)
	switch {
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		return job.openGzip(file)
	case string(magic) == "\xd0\xcf\x11\xe0":
		return nil, message.Errorf("the file is an old or encrypted Excel workbook; save it as xlsx or CSV")
	case string(magic) == "PK\x03\x04":
		return job.openIndexed(file, "an xlsx workbook", job.openWorkbook)
	case string(magic) == "PAR1":
		return job.openIndexed(file, "Parquet", job.openParquet)
	}
	return job.openText(file)
}

func (job *reading) openGzip(file io.Reader) (*source, error) {
	packed, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	if err := job.checkUnpackedSize(packed); err != nil {
		return nil, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return job.openText(&limited{from: unpacked, left: MaxUnpackedBytes, tooLarge: errUnpackedTooLarge, meter: job.meter})
}

// checkUnpackedSize refuses a small file that unpacks past the limit, before any of it is kept.
// It gives up as soon as the file shrinks no more than tables do, since it would then only slow the reading.
func (job *reading) checkUnpackedSize(packed []byte) error {
	const step, usualPacking = 4 << 20, 20
	rest := bytes.NewReader(packed)
	unpacked, err := gzip.NewReader(rest)
	if err != nil {
		return err
	}
	for size := step; size <= MaxUnpackedBytes+step; size += step {
		_, err := io.CopyN(io.Discard, unpacked, step)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || size < usualPacking*(len(packed)-rest.Len()) {
			return err
		}
		if err := job.meter.charge(0); err != nil {
			return err
		}
	}
	return errUnpackedTooLarge
}

// openIndexed opens a format that has its index at the end, and stores numbers as numbers.
func (job *reading) openIndexed(file io.Reader, format string, open func(whole []byte) (*source, error)) (*source, error) {
	whole, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	job.table.storesNumbers = true
	s, err := guarded(format, func() (*source, error) { return open(whole) })
	if errors.Is(err, io.EOF) {
		return nil, io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, err
	}
	next := s.next
	s.next = func() (record, error) { return guarded(format, next) }
	return s, nil
}

// guarded words a library's errors, and its panics on a damaged file, for the user.
func guarded[T any](format string, read func() (T, error)) (result T, err error) {
	damaged := func(cause any) error { return message.Errorf("the file is damaged, or is not %s: %v", format, cause) }
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	result, err = read()
	if err == nil || errors.Is(err, io.EOF) {
		return result, err
	}
	if worded, ok := errors.AsType[*message.InputError](err); ok {
		return result, worded
	}
	return result, damaged(err)
}
