package arff

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

func (r *reader) nextRow() (source.Record, error) {
	line, err := r.nextLine()
	if err != nil {
		return source.Record{}, err
	}
	content := r.withoutWeight(withoutComment(line))
	var cells []string
	if pairs, found := strings.CutPrefix(content, "{"); found {
		cells, err = r.sparseRow(strings.TrimSuffix(pairs, "}"))
	} else {
		cells, err = r.denseRow(content, line)
	}
	return source.Record{Cells: cells, Line: r.line}, err
}

// weightPattern matches a row's weight, which follows its values in braces.
var weightPattern = regexp.MustCompile(`[,\s]\s*\{\s*([-+.\deE]+)\s*\}$`)

func (r *reader) withoutWeight(content string) string {
	if !strings.HasSuffix(content, "}") {
		return content
	}
	match := weightPattern.FindStringSubmatch(content)
	if match == nil {
		return content
	}
	weight, _ := strconv.ParseFloat(match[1], 64)
	if weight != 1 && !r.notedWeights {
		r.notedWeights = true
		r.job.Note(message.Notef("Rows have weights, first on line %d. They were not used: every row counts once.", r.line))
	}
	return strings.TrimSpace(strings.TrimSuffix(content, match[0]))
}

// denseRow reads a row that lists every value.
func (r *reader) denseRow(content, withComment string) ([]string, error) {
	cells := r.splitRow(content, withComment)
	for j := range min(len(cells), len(r.attributes)) {
		cell, err := r.cell(&r.attributes[j], cells[j])
		if err != nil {
			return nil, err
		}
		cells[j] = cell
	}
	return cells, nil
}

// splitRow takes the first split that gives each attribute a value. Weka separates values by commas or spaces,
// but other programs write "red clay" and "5%" without quotes.
func (r *reader) splitRow(content, withComment string) []string {
	width := len(r.attributes)
	atCommas := split(content, commas, width+1)
	if len(atCommas) == width {
		return atCommas
	}
	atSpaces := split(content, commasOrSpaces, width+1)
	if len(atSpaces) == width {
		return atSpaces
	}
	withPercentSigns := split(withComment, commas, width+1)
	if len(withPercentSigns) == width {
		return withPercentSigns
	}
	return atCommas
}

// sparseRow reads pairs of an index and a value, such as "0 1.5, 3 clay".
func (r *reader) sparseRow(pairs string) ([]string, error) {
	cells := make([]string, len(r.attributes))
	for j := range cells {
		cells[j] = r.attributes[j].zero
	}
	for _, pair := range split(pairs, commas, len(cells)+1) {
		if pair == "" {
			continue
		}
		end := strings.IndexAny(pair+" ", " \t")
		index, written := pair[:end], pair[end:]
		j, err := strconv.Atoi(index)
		if err != nil || j < 0 || j >= len(cells) {
			return nil, message.Errorf("line %d: %s is not the index of an attribute", r.line, message.Quote(index))
		}
		cells[j], err = r.cell(&r.attributes[j], strings.TrimSpace(written))
		if err != nil {
			return nil, err
		}
	}
	return cells, nil
}

// cell returns an attribute's value as a CSV would have it.
func (r *reader) cell(a *attribute, written string) (string, error) {
	if written == "?" { // in quotes, it is a value like any other
		return "", nil
	}
	cell := unquote(written)
	if a.dates == nil || notation.IsMissingValue(cell) || slices.Contains(r.job.Marks, cell) {
		return cell, nil
	}
	if date, ok := a.dates.parse(cell); ok {
		return notation.FormatTime(date), nil
	}
	if r.job.DateOrder != "" {
		return cell, nil
	}
	return "", message.Errorf("line %d, column %s: %s is not a date in the declared format, %s; correct it, "+
		"or set the date order to have such dates read without the format",
		r.line, message.Quote(a.Name), message.Quote(cell), message.Quote(a.dates.pattern))
}
