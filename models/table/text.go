package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// record is one row of a file, before it is known to be title, header or data.
type record struct {
	cells []string
	line  int
}

// records returns the next record, or io.EOF. It may reuse the cells' slice.
type records func() (record, error)

const sampleBytes = 256 << 10

// delimiters are tried in this order; the first wins a tie.
var delimiters = []struct {
	name string
	mark rune
}{{"tab", '\t'}, {"semicolon", ';'}, {"pipe", '|'}, {"comma", ','}, {"space", ' '}}

// openText opens ARFF or delimited text, and fills in the delimiter that it used.
func (t *Table) openText(r io.Reader) (*source, error) {
	options := &t.Reading
	var decoder transform.Transformer = transform.Nop
	if options.Encoding != "" {
		named, err := htmlindex.Get(options.Encoding)
		if err != nil {
			return nil, Errorf("the encoding %s is not known; try windows-1252, utf-16le or shift_jis", Quote(options.Encoding))
		}
		decoder = named.NewDecoder()
	}
	text := bufio.NewReaderSize(transform.NewReader(r, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator)), sampleBytes)
	sample, err := text.Peek(sampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.Count(sample, []byte{0}) > len(sample)/8 {
		return nil, encoding.ErrInvalidUTF8
	}
	if arffStart.Match(sample) {
		options.Decimal = "point"
		return openARFF(text)
	}
	if options.Delimiter == "" {
		options.Delimiter = chooseDelimiter(sample)
	}
	for _, d := range delimiters {
		if d.name == options.Delimiter {
			return &source{next: split(text, d.mark)}, nil
		}
	}
	return nil, Errorf("the delimiter must be comma, semicolon, tab, pipe or space, not %s", Quote(options.Delimiter))
}

func split(text io.Reader, delimiter rune) records {
	lines := &lineReader{from: text, tabsAreSpaces: delimiter == ' '}
	reader := csv.NewReader(lines)
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = delimiter, -1, true, true
	reader.TrimLeadingSpace = delimiter != '\t' // it would swallow empty cells between tabs
	return func() (record, error) {
		cells, err := reader.Read()
		if err != nil {
			return record{}, err
		}
		line, _ := reader.FieldPos(0)
		if last := len(cells) - 1; delimiter == ' ' && last > 0 && cells[last] == "" {
			cells = cells[:last]
		}
		if reader.InputOffset() >= lines.total && lines.ended && strings.HasSuffix(cells[len(cells)-1], "\n") {
			line, _ = reader.FieldPos(len(cells) - 1)
			return record{}, Errorf("line %d, column %d: a quote is opened and never closed", line, len(cells))
		}
		return record{cells, line}, nil
	}
}

const maxLineBytes = 8 << 20

// lineReader ends every line with "\n", however the file ends it, and stops a
// line that would fill memory.
type lineReader struct {
	from          io.Reader
	tabsAreSpaces bool
	afterReturn   bool
	ended         bool
	lineBytes     int
	total         int64
}

func (l *lineReader) Read(p []byte) (int, error) {
	n, err := l.from.Read(p)
	if l.tabsAreSpaces || l.afterReturn || bytes.IndexByte(p[:n], '\r') >= 0 {
		kept := p[:0]
		for _, b := range p[:n] {
			switch {
			case b == '\r':
				kept = append(kept, '\n')
			case b == '\t' && l.tabsAreSpaces:
				kept = append(kept, ' ')
			case b != '\n' || !l.afterReturn:
				kept = append(kept, b)
			}
			l.afterReturn = b == '\r'
		}
		n = len(kept)
	}
	l.lineBytes += n
	if end := bytes.LastIndexByte(p[:n], '\n'); end >= 0 {
		l.lineBytes = n - end - 1
	}
	if l.lineBytes > maxLineBytes {
		return 0, Errorf("a line is longer than %d MB, so this is not a table", maxLineBytes>>20)
	}
	l.total, l.ended = l.total+int64(n), n == 0 || l.ended || err != nil
	return n, err
}

// joinedCells matches text that looks like several cells left in one.
var joinedCells = regexp.MustCompile(`[,;|\t]|\d +[-+\d]`)

// chooseDelimiter takes the delimiter under which most lines have one width
// and most cells look like single values.
func chooseDelimiter(sample []byte) string {
	best, bestScore := "comma", 0.0
	for _, d := range delimiters {
		head, _ := take(split(bytes.NewReader(sample), d.mark), 100)
		width := commonWidth(head)
		var score, numbers float64
		for _, r := range head {
			if len(r.cells) != width {
				continue
			}
			score++
			for _, cell := range r.cells {
				if IsNumber(cell) {
					numbers++
				} else if joinedCells.MatchString(cell) {
					score -= 0.9 / float64(width)
				}
			}
		}
		// One name above decimal commas is one column.
		if width == 1 && numbers > 0 && int(numbers) == len(head)-1 && !strings.Contains(head[0].cells[0], ",") && bytes.ContainsRune(sample, ',') {
			return d.name
		}
		if width > 1 && (d.mark != ' ' || numbers > 0) && score > bestScore {
			best, bestScore = d.name, score
		}
	}
	return best
}
