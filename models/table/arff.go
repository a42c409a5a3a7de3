package table

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"basislab/internal/message"
)

// ARFF is Weka's format: @attribute lines that name and type the columns, then @data.
// Source: the Weka wiki, "ARFF (stable version)".

const arffQuoted = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

var (
	arffStart     = regexp.MustCompile(`^(?i)(\s*%.*)*\s*@relation\s`)
	arffAttribute = regexp.MustCompile(`^(?i)@attribute\s+(` + arffQuoted + `|[^\s{]+)\s*(\{|\w*)\s*(.*)$`)
	arffWeight    = regexp.MustCompile(`[,\s]\s*\{\s*([-+.\deE]+)\s*\}$`)
	arffEscape    = regexp.MustCompile(`\\.`)
)

// arffColumn is how an attribute's values are read.
type arffColumn struct {
	name string
	// zero is what a sparse row leaves out.
	zero string
	// dates is set for an attribute that gives the format of its dates.
	dates *javaDateFormat
}

type arffReader struct {
	*reading
	lines    *lineReader
	scanner  *bufio.Scanner
	line     int
	columns  []arffColumn
	weighted bool
}

func (job *reading) openARFF(text io.Reader) (*source, error) {
	job.table.storesNumbers = true
	a := &arffReader{reading: job, lines: &lineReader{from: text}}
	a.scanner = bufio.NewScanner(a.lines)
	a.scanner.Buffer(nil, 2*maxLineBytes)
	var declared []declaration
	for {
		content, err := a.nextLine()
		if errors.Is(err, io.EOF) || len(declared) > MaxColumns {
			return nil, message.Errorf("the ARFF file has no @data line, or more than %d attributes", MaxColumns)
		}
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(strings.ToLower(content), "@data") && len(declared) > 0 {
			return &source{next: a.nextRow, columns: declared}, nil
		}
		match := arffAttribute.FindStringSubmatch(content)
		if match == nil {
			continue
		}
		column, err := a.addAttribute(unquote(match[1]), strings.ToLower(match[2]), withoutComment(match[3]))
		if err != nil {
			return nil, err
		}
		declared = append(declared, column)
	}
}

// nextLine returns the next line that is neither blank, a comment, nor named in the skip setting.
func (a *arffReader) nextLine() (string, error) {
	for a.scanner.Scan() {
		a.line++
		content := strings.TrimSpace(a.scanner.Text())
		if content != "" {
			a.lines.endRecord(a.line)
		}
		if content != "" && content[0] != '%' && !a.skipped.has(a.line) {
			return content, nil
		}
	}
	return "", cmp.Or(a.scanner.Err(), io.EOF)
}

// addAttribute takes the word for an attribute's type, or "{" for a nominal one, and what follows it.
func (a *arffReader) addAttribute(name, kind, details string) (declaration, error) {
	declared := declaration{name: name}
	column := arffColumn{name: name, zero: "0"}
	switch kind {
	case "numeric", "real", "integer":
		declared.as = Number
	case "{":
		declared.as = Category
		declared.ownGaps = true
		levels := strings.TrimSuffix(details, "}")
		column.zero = unquote(splitARFF(levels, !strings.Contains(levels, ","), 1)[0])
	case "string":
		declared.text = true
		declared.ownGaps = true
	case "date":
		declared.as = Date
		column.zero = "1970-01-01"
		if details != "" {
			column.dates = newJavaDateFormat(unquote(details))
		}
	case "relational":
		return declared, message.Errorf("line %d: the attribute %s is relational; a table has one value in each cell", a.line,
			message.Quote(name))
	}
	a.columns = append(a.columns, column)
	return declared, nil
}

func (a *arffReader) nextRow() (record, error) {
	whole, err := a.nextLine()
	if err != nil {
		return record{}, err
	}
	content := a.withoutWeight(withoutComment(whole))
	if pairs, isSparse := strings.CutPrefix(content, "{"); isSparse {
		return a.sparseRow(strings.TrimSuffix(pairs, "}"))
	}
	cells := a.splitRow(content, whole)
	for i := range min(len(cells), len(a.columns)) {
		if cells[i], err = a.value(i, cells[i]); err != nil {
			return record{}, err
		}
	}
	return record{cells: cells, line: a.line}, nil
}

// splitRow takes the first split that gives each attribute a value. Weka separates values by commas or spaces,
// but other programs write "red clay" and "5%" without quotes.
func (a *arffReader) splitRow(content, withComment string) []string {
	width := len(a.columns)
	atCommas := splitARFF(content, false, width+1)
	if len(atCommas) == width {
		return atCommas
	}
	if atSpaces := splitARFF(content, true, width+1); len(atSpaces) == width {
		return atSpaces
	}
	if whole := splitARFF(withComment, false, width+1); len(whole) == width {
		return whole
	}
	return atCommas
}

func (a *arffReader) withoutWeight(content string) string {
	if !strings.HasSuffix(content, "}") {
		return content
	}
	match := arffWeight.FindStringSubmatch(content)
	if match == nil {
		return content
	}
	weight, _ := strconv.ParseFloat(match[1], 64)
	if weight != 1 && !a.weighted {
		a.weighted = true
		note := message.Notef("Rows have weights, first on line %d. They were not used: every row counts once.", a.line)
		a.table.Notes = append(a.table.Notes, note)
	}
	return strings.TrimSpace(strings.TrimSuffix(content, match[0]))
}

func (a *arffReader) sparseRow(content string) (record, error) {
	cells := make([]string, len(a.columns))
	for i, column := range a.columns {
		cells[i] = column.zero
	}
	pairs := splitARFF(content, false, len(cells)+1)
	for _, pair := range slices.DeleteFunc(pairs, func(pair string) bool { return pair == "" }) {
		end := strings.IndexAny(pair+" ", " \t")
		at, err := strconv.Atoi(pair[:end])
		if err != nil || at < 0 || at >= len(cells) {
			return record{}, message.Errorf("line %d: %s is not the index of an attribute", a.line, message.Quote(pair[:end]))
		}
		if cells[at], err = a.value(at, strings.TrimSpace(pair[end:])); err != nil {
			return record{}, err
		}
	}
	return record{cells: cells, line: a.line}, nil
}

// value returns a cell as a CSV would have it.
func (a *arffReader) value(column int, written string) (string, error) {
	if written == "?" { // in quotes, it is a value like any other
		return "", nil
	}
	cell := unquote(written)
	dates := a.columns[column].dates
	if dates == nil || isMissing(cell, Date) || slices.Contains(a.table.marks, cell) {
		return cell, nil
	}
	if date, ok := dates.parse(cell); ok {
		return formatTime(date), nil
	}
	if a.Options.DateOrder != "" {
		return cell, nil
	}
	return "", message.Errorf("line %d, column %s: %s is not a date in the declared format, %s; correct it, "+
		"or set the date order to have such dates read without the format",
		a.line, message.Quote(a.columns[column].name), message.Quote(cell), message.Quote(dates.pattern))
}

// outsideQuotes returns the index of the first byte of a set that is outside quotes, or the length of the text.
// A quote opens only at the start of a value, so that O'Brien needs none.
func outsideQuotes(text, set string) int {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case (c == '\'' || c == '"') && (i == 0 || strings.IndexByte(", \t{", text[i-1]) >= 0):
			quote = c
		case strings.IndexByte(set, c) >= 0:
			return i
		}
	}
	return len(text)
}

func withoutComment(line string) string {
	if !strings.Contains(line, "%") {
		return line
	}
	return strings.TrimSpace(line[:outsideQuotes(line, "%")])
}

// splitARFF returns up to some number of values, still in their quotes.
func splitARFF(text string, atSpaces bool, most int) []string {
	separators := ","
	if atSpaces {
		separators = ", \t"
	}
	var values []string
	for len(values) < most {
		text = strings.TrimSpace(text)
		end := outsideQuotes(text, separators)
		values = append(values, strings.TrimSpace(text[:end]))
		if end == len(text) {
			break
		}
		text = strings.TrimPrefix(strings.TrimSpace(text[end:]), ",")
	}
	return values
}

func unquote(cell string) string {
	last := len(cell) - 1
	if last < 1 || cell[0] != '\'' && cell[0] != '"' || cell[last] != cell[0] {
		return cell
	}
	return arffEscape.ReplaceAllStringFunc(cell[1:last], func(escape string) string {
		return cmp.Or(map[string]string{`\n`: "\n", `\r`: "\r", `\t`: "\t"}[escape], escape[1:])
	})
}
