package table

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// Options say how to read a file. Each zero value is settled from the file.
type Options struct {
	Delimiter string   `json:"delimiter,omitempty" placeholder:"NAME" help:"What separates cells: comma, semicolon, tab, pipe or space."`
	Decimal   string   `json:"decimal,omitempty" placeholder:"NAME" help:"The decimal mark: point or comma."`
	Header    int      `json:"header,omitempty" placeholder:"LINE" help:"The line that holds the column names; -1 if there is none."`
	DateOrder string   `json:"date_order,omitempty" placeholder:"NAME" help:"How to read 01/02/2024: day-first or month-first."`
	Encoding  string   `json:"encoding,omitempty" placeholder:"NAME" help:"The text encoding, such as windows-1252, if it is not UTF-8."`
	Sheet     string   `json:"sheet,omitempty" placeholder:"NAME" help:"The sheet of a workbook."`
	Missing   []string `json:"missing,omitempty" placeholder:"MARK" sep:"none" help:"One more mark for a missing value, such as -999."`
	// NotMissing answers [Column.Question].
	NotMissing []string `json:"not_missing,omitempty" placeholder:"VALUE" sep:"none" help:"A real value that looks like such a mark."`
	Skip       string   `json:"skip,omitempty" placeholder:"LINES" help:"Lines that are no part of the table, such as 2,5-9,120-."`
}

// ParseOptions reads options from a form whose fields have their JSON names.
// Marks for a missing value are separated by semicolons.
func ParseOptions(form url.Values) (Options, error) {
	field := func(name string) string { return strings.TrimSpace(form.Get(name)) }
	header, err := strconv.Atoi(cmp.Or(field("header"), "0"))
	o := Options{
		Delimiter:  field("delimiter"),
		Decimal:    field("decimal"),
		Header:     header,
		DateOrder:  field("date_order"),
		Encoding:   field("encoding"),
		Sheet:      form.Get("sheet"),
		Missing:    splitMarks(field("missing")),
		NotMissing: splitMarks(field("not_missing")),
		Skip:       field("skip"),
	}
	if err != nil {
		return o, errHeader
	}
	return o, o.check()
}

func splitMarks(list string) []string {
	var marks []string
	for mark := range strings.SplitSeq(list, ";") {
		mark = strings.TrimSpace(mark)
		if mark != "" {
			marks = append(marks, mark)
		}
	}
	return marks
}

// maxListed bounds each list among the options, since every cell or line is compared with it.
const maxListed = 100

var errHeader = message.Errorf("the header setting must be a line number, or -1 for no header")

func (o Options) check() error {
	switch {
	case !slices.Contains([]string{"", notation.Point, notation.Comma}, o.Decimal):
		return message.Errorf("the decimal mark must be point or comma, not %s", message.Quote(o.Decimal))
	case !slices.Contains([]string{"", notation.DayFirst, notation.MonthFirst}, o.DateOrder):
		return message.Errorf("the date order must be day-first or month-first, not %s", message.Quote(o.DateOrder))
	case o.Header < -1:
		return errHeader
	case len(o.Missing) > maxListed || len(o.NotMissing) > maxListed:
		return message.Errorf("a setting can list at most %d marks", maxListed)
	}
	_, err := parseLineRanges(o.Skip)
	return err
}

// parseLineRanges reads a list such as "2, 5-9, 120-", in which the last runs to the end of the file.
func parseLineRanges(list string) (source.LineRanges, error) {
	parts := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ';' })
	if len(parts) > maxListed {
		return nil, message.Errorf("the skip setting can list at most %d lines or ranges", maxListed)
	}
	ranges := make(source.LineRanges, len(parts))
	for i, part := range parts {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		to = cmp.Or(strings.TrimSpace(to), strconv.Itoa(math.MaxInt32))
		first, firstErr := strconv.Atoi(strings.TrimSpace(from))
		last, lastErr := strconv.Atoi(to)
		if firstErr != nil || lastErr != nil || first < 1 || last < first {
			return nil, message.Errorf("the skip setting must list lines or ranges of lines, such as 2,5-9,120-, not %s",
				message.Quote(part))
		}
		ranges[i] = source.LineRange{First: first, Last: last}
	}
	return ranges, nil
}
