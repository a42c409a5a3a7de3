// Package arff reads Weka's format: @attribute lines that name and type the columns, then @data and the rows.
//
// arff.go reads the attributes and rows.go the rows. syntax.go knows quotes and comments, and javadate.go
// the formats of dates.
//
// Source: the Weka wiki, "ARFF (stable version)".
package arff

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/limits"
)

const quotedPattern = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

var (
	startPattern = regexp.MustCompile(`^(?i)(\s*%.*)*\s*@relation\s`)
	// attributePattern captures the name, the word for the type or "{" for a nominal attribute, and what follows it.
	attributePattern = regexp.MustCompile(`^(?i)@attribute\s+(` + quotedPattern + `|[^\s{]+)\s*(\{|\w*)\s*(.*)$`)
)

// Recognises reports whether a text starts as ARFF does.
func Recognises(start []byte) bool { return startPattern.Match(start) }

// attribute is a column, and how its values are read.
type attribute struct {
	source.Declaration
	// zero is what a sparse row leaves out.
	zero string
	// dates is set for an attribute that gives the format of its dates.
	dates *javaDateFormat
}

type reader struct {
	job        *source.Job
	lines      *source.LineReader
	scanner    *bufio.Scanner
	line       int
	attributes []attribute
	// notedWeights says that the user has been told of the rows' weights.
	notedWeights bool
}

// Open reads the attributes from text in UTF-8.
func Open(job *source.Job, text io.Reader) (*source.File, error) {
	const noDelimiter = 0 // a row is split only as far as it has attributes, so its commas need no limit
	r := &reader{job: job, lines: source.NewLineReader(text, noDelimiter)}
	r.scanner = bufio.NewScanner(r.lines)
	r.scanner.Buffer(nil, 2*source.MaxLineBytes) // so that the line reader's own error comes first
	if err := r.readAttributes(); err != nil {
		return nil, err
	}
	file := &source.File{Next: r.nextRow, StoresNumbers: true}
	for _, a := range r.attributes {
		file.Columns = append(file.Columns, a.Declaration)
	}
	return file, nil
}

// nextLine returns the next line that is neither blank, a comment, nor named in the skip setting.
func (r *reader) nextLine() (string, error) {
	for r.scanner.Scan() {
		r.line++
		content := strings.TrimSpace(r.scanner.Text())
		if content == "" {
			continue
		}
		r.lines.EndRecord(r.line)
		if content[0] != '%' && !r.job.Skipped.Has(r.line) {
			return content, nil
		}
	}
	return "", cmp.Or(r.scanner.Err(), io.EOF)
}

// readAttributes reads up to the @data line.
func (r *reader) readAttributes() error {
	for {
		content, err := r.nextLine()
		if errors.Is(err, io.EOF) || len(r.attributes) > limits.MaxColumns {
			return message.Errorf("the ARFF file has no @data line, or more than %d attributes", limits.MaxColumns)
		}
		if err != nil {
			return err
		}
		if strings.HasPrefix(strings.ToLower(content), "@data") && len(r.attributes) > 0 {
			return nil
		}
		match := attributePattern.FindStringSubmatch(content)
		if match == nil {
			continue
		}
		if err := r.addAttribute(unquote(match[1]), strings.ToLower(match[2]), withoutComment(match[3])); err != nil {
			return err
		}
	}
}

func (r *reader) addAttribute(name, kind, details string) error {
	a := attribute{zero: "0"}
	a.Name = name
	switch kind {
	case "numeric", "real", "integer":
		a.Holds = source.Numbers
	case "{":
		a.Holds = source.Categories
		a.OwnGaps = true
		a.zero = firstLevel(strings.TrimSuffix(details, "}"))
	case "string":
		a.IsText = true
		a.OwnGaps = true
	case "date":
		a.Holds = source.Dates
		a.zero = "1970-01-01"
		if details != "" {
			a.dates = newJavaDateFormat(unquote(details))
		}
	case "relational":
		return message.Errorf("line %d: the attribute %s is relational; a table has one value in each cell",
			r.line, message.Quote(name))
	}
	r.attributes = append(r.attributes, a)
	return nil
}

func firstLevel(levels string) string {
	separators := commasOrSpaces
	if strings.Contains(levels, ",") {
		separators = commas
	}
	return unquote(split(levels, separators, 1)[0])
}
