package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"basislab/internal/message"
	"basislab/models/table/internal/arff"
	"basislab/models/table/internal/delimited"
	"basislab/models/table/internal/parquet"
	"basislab/models/table/internal/source"
	"basislab/models/table/internal/xlsx"
	"basislab/models/table/limits"
)

// The first bytes of each format. A file that has none of them is text.
const (
	gzipMagic        = "\x1f\x8b"
	oldWorkbookMagic = "\xd0\xcf\x11\xe0"
	zipMagic         = "PK\x03\x04"
	parquetMagic     = "PAR1"
)

// open tells the file's format from its first bytes.
func open(job *source.Job, from io.Reader) (*source.File, error) {
	file := bufio.NewReader(from)
	start, _ := file.Peek(len(parquetMagic))
	switch magic := string(start); {
	case strings.HasPrefix(magic, gzipMagic):
		return openGzip(job, file)
	case magic == oldWorkbookMagic:
		return nil, message.Errorf("the file is an old or encrypted Excel workbook; save it as xlsx or CSV")
	case magic == zipMagic:
		return openIndexed(job, file, "an xlsx workbook", xlsx.Open)
	case magic == parquetMagic:
		return openIndexed(job, file, "Parquet", parquet.Open)
	}
	return openText(job, file)
}

// openText decodes text to UTF-8, and opens it as ARFF or as delimited text.
func openText(job *source.Job, file io.Reader) (*source.File, error) {
	const (
		sampleBytes = 256 << 10 // the start of the text, from which its format and its delimiter are told
		bytesPerNUL = 8         // with more NULs than one in so many bytes, it is binary, or UTF-16 without its mark
	)
	decoder, err := newDecoder(job.Encoding)
	if err != nil {
		return nil, err
	}
	text := bufio.NewReaderSize(transform.NewReader(file, decoder), sampleBytes)
	sample, err := text.Peek(sampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.Count(sample, []byte{0}) > len(sample)/bytesPerNUL {
		return nil, encoding.ErrInvalidUTF8
	}
	if arff.Recognises(sample) {
		return arff.Open(job, text)
	}
	return delimited.Open(job, text, sample)
}

// newDecoder follows a byte-order mark, or else the named encoding. Without either, the text must be UTF-8.
func newDecoder(name string) (transform.Transformer, error) {
	var decoder transform.Transformer = transform.Nop
	if name != "" {
		named, err := htmlindex.Get(name)
		if err != nil {
			return nil, message.Errorf("the encoding %s is not known; try windows-1252, utf-16le or shift_jis",
				message.Quote(name))
		}
		decoder = named.NewDecoder()
	}
	return transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator), nil
}

func openGzip(job *source.Job, file io.Reader) (*source.File, error) {
	packed, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	if err := checkUnpackedSize(job.Meter, packed); err != nil {
		return nil, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return openText(job, job.Meter.Reader(unpacked, limits.MaxUnpackedBytes, limits.ErrUnpackedTooLarge))
}

// checkUnpackedSize refuses a small file that unpacks past the limit, before any of it is kept.
// It gives up as soon as the file shrinks no more than tables do, since it would then only slow the reading.
func checkUnpackedSize(meter *limits.Meter, packed []byte) error {
	const (
		step             = 4 << 20 // the bytes that are unpacked between two looks at the ratio
		usualCompression = 20      // the most by which an ordinary table shrinks
	)
	rest := bytes.NewReader(packed)
	unpacked, err := gzip.NewReader(rest)
	if err != nil {
		return err
	}
	for size := step; size <= limits.MaxUnpackedBytes+step; size += step {
		_, err := io.CopyN(io.Discard, unpacked, step)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		consumed := len(packed) - rest.Len()
		if size < usualCompression*consumed {
			return nil
		}
		if err := meter.Check(); err != nil {
			return err
		}
	}
	return limits.ErrUnpackedTooLarge
}

// indexedFormat opens a file that has its index at the end, and so is needed whole.
type indexedFormat func(job *source.Job, whole []byte) (*source.File, error)

func openIndexed(job *source.Job, file io.Reader, name string, format indexedFormat) (*source.File, error) {
	whole, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	opened, err := guarded(name, func() (*source.File, error) { return format(job, whole) })
	if errors.Is(err, io.EOF) {
		return nil, io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, err
	}
	next := opened.Next
	opened.Next = func() (source.Record, error) { return guarded(name, next) }
	return opened, nil
}

// guarded words a library's errors, and its panics on a damaged file, for the user.
func guarded[T any](format string, read func() (T, error)) (result T, err error) {
	damaged := func(cause any) error { return message.Errorf("the file is damaged, or is not %s: %v", format, cause) }
	defer func() {
		cause := recover()
		if cause != nil {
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
