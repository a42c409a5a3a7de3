package source

import (
	"bytes"
	"io"

	"basislab/internal/message"
	"basislab/models/table/limits"
)

// The limits on one record of text. The CSV reader takes some 50 bytes for each cell before it returns any.
const (
	MaxLineBytes = 8 << 20
	// maxLineDelimiters includes those within quotes, and the spaces that align columns.
	maxLineDelimiters = 250_000
)

// LineReader ends every line with "\n", however the file ends it, and stops a record that would fill memory.
type LineReader struct {
	from      io.Reader
	delimiter byte
	// afterReturn says that the last byte was "\r", so that a "\n" after it ends no other line.
	afterReturn bool
	ended       bool
	totalBytes  int64
	// These count what has been read since the last record, which ended on lastLine.
	bytes, delimiters int
	lastLine          int
}

// NewLineReader reads text whose cells are separated by a delimiter. If that is a space, tabs become spaces.
func NewLineReader(text io.Reader, delimiter byte) *LineReader {
	return &LineReader{from: text, delimiter: delimiter}
}

// EndRecord tells the reader that a record has ended on some line, so that the limits apply afresh.
func (l *LineReader) EndRecord(line int) {
	l.bytes = 0
	l.delimiters = 0
	l.lastLine = line
}

// EndsAt reports whether the text is known to end at an offset into what the reader has given.
func (l *LineReader) EndsAt(offset int64) bool { return l.ended && offset >= l.totalBytes }

func (l *LineReader) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	if n == 0 || err != nil {
		l.ended = true
	}
	text := l.normalise(p[:n])
	l.totalBytes += int64(len(text))
	l.bytes += len(text)
	l.delimiters += bytes.Count(text, []byte{l.delimiter})
	switch {
	case l.bytes > MaxLineBytes:
		return 0, message.Errorf("from line %d on, a line is longer than %d MB, or a quote is opened and never closed",
			l.lastLine+1, MaxLineBytes>>20)
	case l.delimiters > maxLineDelimiters:
		return 0, message.Errorf("from line %d on, a line has far more than the limit of %d columns, or a quote is never closed",
			l.lastLine+1, limits.MaxColumns)
	}
	return len(text), err
}

// normalise rewrites line ends in place, and tabs where spaces separate the cells.
func (l *LineReader) normalise(text []byte) []byte {
	tabsAreSpaces := l.delimiter == ' '
	if !tabsAreSpaces && !l.afterReturn && bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	kept := text[:0]
	for _, b := range text {
		switch {
		case b == '\r':
			kept = append(kept, '\n')
		case b == '\n' && l.afterReturn:
		case b == '\t' && tabsAreSpaces:
			kept = append(kept, ' ')
		default:
			kept = append(kept, b)
		}
		l.afterReturn = b == '\r'
	}
	return kept
}
