package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"basislab/internal/message"
)

const sampleBytes = 256 << 10

// delimiters are tried in this order; the first wins a tie.
var delimiters = []struct {
	name string
	mark rune
}{{"tab", '\t'}, {"semicolon", ';'}, {"pipe", '|'}, {"comma", ','}, {"space", ' '}}

// openText opens ARFF or delimited text, and fills in the delimiter that it used.
func (job *reading) openText(r io.Reader) (*source, error) {
	options := &job.table.Reading
	var decoder transform.Transformer = transform.Nop
	if options.Encoding != "" {
		named, err := htmlindex.Get(options.Encoding)
		if err != nil {
			return nil, message.Errorf("the encoding %s is not known; try windows-1252, utf-16le or shift_jis", message.Quote(options.Encoding))
		}
		decoder = named.NewDecoder()
	}
	decoded := transform.NewReader(r, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator))
	text := bufio.NewReaderSize(decoded, sampleBytes)
	sample, err := text.Peek(sampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.Count(sample, []byte{0}) > len(sample)/8 {
		return nil, encoding.ErrInvalidUTF8
	}
	if arffStart.Match(sample) {
		return job.openARFF(text)
	}
	if options.Delimiter == "" {
		options.Delimiter = job.chooseDelimiter(sample)
	}
	for _, d := range delimiters {
		if d.name == options.Delimiter {
			return &source{next: split(text, d.mark)}, nil
		}
	}
	return nil, message.Errorf("the delimiter must be comma, semicolon, tab, pipe or space, not %s", message.Quote(options.Delimiter))
}

// The limits on one record. The CSV reader takes some 50 bytes for each cell before it returns any.
const (
	maxLineBytes = 8 << 20
	// maxLineDelimiters includes those within quotes, and the spaces that align columns.
	maxLineDelimiters = 250_000
	// sheetColumns is the width of a spreadsheet. No title or comment has more cells.
	sheetColumns = 16_384
)

func split(text io.Reader, delimiter rune) records {
	lines := &lineReader{from: text, delimiter: byte(delimiter)}
	reader := csv.NewReader(lines)
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = delimiter != '\t' // it would swallow empty cells between tabs
	return func() (record, error) {
		cells, err := reader.Read()
		if err != nil {
			return record{}, err
		}
		last := len(cells) - 1
		line, _ := reader.FieldPos(0)
		lastCellLine, _ := reader.FieldPos(last)
		if reader.InputOffset() >= lines.total && lines.ended && strings.HasSuffix(cells[last], "\n") {
			return record{}, message.Errorf("line %d, column %d: a quote is opened and never closed", lastCellLine, len(cells))
		}
		lastLine := lastCellLine + strings.Count(cells[last], "\n")
		lines.endRecord(lastLine)
		if delimiter == ' ' && last > 0 && cells[last] == "" {
			cells = cells[:last]
		}
		if len(cells) > sheetColumns {
			return record{}, errTooManyColumns(len(cells))
		}
		return record{cells: cells, line: line, breaks: lastLine - line}, nil
	}
}

// lineReader ends every line with "\n", however the file ends it, and stops a record that would fill memory.
type lineReader struct {
	from        io.Reader
	delimiter   byte
	afterReturn bool
	ended       bool
	total       int64
	// What has been read since the last record, which ended on lastLine.
	bytes, delimiters, lastLine int
}

func (l *lineReader) endRecord(line int) {
	l.bytes = 0
	l.delimiters = 0
	l.lastLine = line
}

func (l *lineReader) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	l.ended = l.ended || n == 0 || err != nil
	text := l.normalise(p[:n])
	l.total += int64(len(text))
	l.bytes += len(text)
	l.delimiters += bytes.Count(text, []byte{l.delimiter})
	switch {
	case l.bytes > maxLineBytes:
		return 0, message.Errorf("from line %d on, a line is longer than %d MB, or a quote is opened and never closed",
			l.lastLine+1, maxLineBytes>>20)
	case l.delimiters > maxLineDelimiters:
		return 0, message.Errorf("from line %d on, a line has far more than the limit of %d columns, or a quote is never closed",
			l.lastLine+1, MaxColumns)
	}
	return len(text), err
}

// normalise rewrites line ends in place, and tabs where spaces separate the cells.
func (l *lineReader) normalise(text []byte) []byte {
	tabsAreSpaces := l.delimiter == ' '
	if !tabsAreSpaces && !l.afterReturn && bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	kept := text[:0]
	for _, b := range text {
		switch {
		case b == '\r':
			kept = append(kept, '\n')
		case b == '\t' && tabsAreSpaces:
			kept = append(kept, ' ')
		case b != '\n' || !l.afterReturn:
			kept = append(kept, b)
		}
		l.afterReturn = b == '\r'
	}
	return kept
}
