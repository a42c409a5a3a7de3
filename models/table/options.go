package table

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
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
}

// ParseOptions reads options from a form whose fields have their JSON names.
// Marks for a missing value are separated by semicolons.
func ParseOptions(form url.Values) (Options, error) {
	field := func(name string) string { return strings.TrimSpace(form.Get(name)) }
	o := Options{Delimiter: field("delimiter"), Decimal: field("decimal"), DateOrder: field("date_order"), Encoding: field("encoding"), Sheet: form.Get("sheet")}
	for mark := range strings.SplitSeq(field("missing"), ";") {
		if mark = strings.TrimSpace(mark); mark != "" {
			o.Missing = append(o.Missing, mark)
		}
	}
	var err error
	if o.Header, err = strconv.Atoi(cmp.Or(field("header"), "0")); err != nil {
		return o, errHeader
	}
	return o, o.check()
}

var errHeader = Errorf("the header setting must be a line number, or -1 for no header")

func (o Options) check() error {
	switch {
	case !slices.Contains([]string{"", "point", "comma"}, o.Decimal):
		return Errorf("the decimal mark must be point or comma, not %s", Quote(o.Decimal))
	case !slices.Contains([]string{"", "day-first", "month-first"}, o.DateOrder):
		return Errorf("the date order must be day-first or month-first, not %s", Quote(o.DateOrder))
	case o.Header < -1:
		return errHeader
	}
	return nil
}
