package table

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"basislab/internal/message"
)

// Type is how a column's cells are understood.
type Type string

// The types of column.
const (
	Number   Type = "number"
	Date     Type = "date"
	Category Type = "category"
)

// Column is one column's text, with the type that it appears to have. It can
// be read as any type.
type Column struct {
	Name, Unit string
	Type       Type

	table    *Table
	unnamed  bool
	declared declaration
	// All cells share one string, which spares the collector a pointer a cell.
	text string
	ends []uint32

	evidence [kindsOfEvidence]int // how many cells give each
	decimal  string               // empty while the mark cannot be told
	numbers  []float64            // under that mark; nil unless every cell is a number or missing
	order    string               // of day and month, if a cell shows it
	notation notation
}

// Text returns a cell as written, less the space around it.
func (c *Column) Text(row int) string {
	start := uint32(0)
	if row > 0 {
		start = c.ends[row-1]
	}
	return c.text[start:c.ends[row]]
}

func (c *Column) missing(cell string, in Type) bool {
	switch {
	case cell == "" || slices.Contains(c.table.marks, cell):
		return true
	case in == Category && (c.declared.ownGaps || slices.Contains(c.table.given.NotMissing, cell)):
		return false
	}
	return isMissing(cell, in)
}

// Values reads the column as numbers, or as dates in days since 1970, with
// NaN where a value is missing. The caller must not change the result.
func (c *Column) Values(as Type) ([]float64, error) {
	if as == Date && !c.notation.clock { // a time alone is one on the first day
		return c.dates()
	}
	if c.decimal == "" {
		return nil, c.errorAt(c.firstUnsure(),
			"could have a decimal mark or a thousands mark; set the decimal setting to point or comma")
	}
	if c.numbers != nil {
		return c.numbers, nil
	}
	return c.parse(Number, func(cell string) (float64, bool) {
		value, _, ok := c.notation.parse(cell, c.decimal)
		if !ok && c.Type == Category {
			return parseBoolean(cell)
		}
		return value, ok
	})
}

// firstUnsure returns the first row whose number reads differently under the two decimal marks.
func (c *Column) firstUnsure() int {
	for row := range c.ends {
		if _, shows, _ := c.notation.parse(c.Text(row), "point"); shows >= unsurePoint {
			return row
		}
	}
	return 0
}

func parseBoolean(cell string) (float64, bool) {
	if strings.EqualFold(cell, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(cell, "false")
}

func (c *Column) parse(as Type, parse func(string) (float64, bool)) ([]float64, error) {
	values := make([]float64, len(c.ends))
	marks := c.table.marks
	var markedNumbers []float64
	if as == Number {
		markedNumbers = c.numbersAmong(marks)
	}
	for row := range values {
		cell := c.Text(row)
		value, ok := parse(cell)
		switch {
		case slices.Contains(marks, cell) || ok && slices.Contains(markedNumbers, value):
			values[row] = math.NaN()
		case ok && math.Abs(value) > largestNumber:
			return nil, c.errorAt(row, "is too large to compute with; the limit is 1e100")
		case ok:
			values[row] = value
		case c.missing(cell, as) || c.table.IsSummary(row):
			values[row] = math.NaN()
		default:
			return nil, c.errorAt(row, c.faultOf(cell, as))
		}
	}
	return values, nil
}

// largestNumber leaves room to square and sum any values without overflow.
const largestNumber = 1e100

// censored matches a value that is only known to lie beyond a limit, such as "<5" or "<LOD".
var censored = regexp.MustCompile(`^(?:[<>]=?|[≤≥]) *(.+)$`)

// faultOf says what is wrong with a cell that is not of its column's type, and what to do about it.
func (c *Column) faultOf(cell string, as Type) string {
	if match := censored.FindStringSubmatch(cell); match != nil && as == Number {
		limit := "the limit"
		if IsNumber(match[1]) {
			limit += ", " + match[1] + ","
		}
		return "is a limit, not a number; write " + limit + " in its place, or make the column a category. " +
			"As a missing value it would be filled with the average, far from the limit"
	}
	kind := string(as)
	if as == Number && c.notation.unit != "" {
		kind += " in " + c.notation.unit
	}
	return "is not a " + kind + "; correct it, add it to the marks for a missing value, or make the column a category. " +
		"If the line is no row, name it in the skip or the header setting"
}

// numbersAmong returns the marks that are numbers, so that -999 covers -999.0.
// They may come from a table with the other decimal mark.
func (c *Column) numbersAmong(marks []string) []float64 {
	var numbers []float64
	for _, mark := range marks {
		for _, decimal := range []string{cmp.Or(c.decimal, "point"), "point", "comma"} {
			if value, _, ok := c.notation.parse(mark, decimal); ok {
				numbers = append(numbers, value)
				break
			}
		}
	}
	return numbers
}

// dates takes the order of day and month from the setting, the column, the table or the training table, or else asks.
func (c *Column) dates() ([]float64, error) {
	t := c.table
	order := cmp.Or(t.given.DateOrder, c.order, t.Reading.DateOrder, t.training.DateOrder)
	if order != "" {
		return c.parse(Date, (&dateParser{order: order}).parse)
	}
	dayFirst, err := c.parse(Date, (&dateParser{order: "day-first"}).parse)
	if err != nil {
		return nil, err
	}
	monthFirst := dateParser{order: "month-first"}
	for row, days := range dayFirst {
		if math.IsNaN(days) || !startsWithDayOrMonth(c.Text(row)) {
			continue
		}
		if other, ok := monthFirst.parse(c.Text(row)); ok && other != days {
			return nil, c.errorAt(row, "could start with the day or the month; set the date order to day-first or month-first")
		}
	}
	return dayFirst, nil
}

// shownOrder returns the order of day and month of the first date that can be read in one alone.
func (c *Column) shownOrder() string {
	dayFirst := dateParser{order: "day-first"}
	monthFirst := dateParser{order: "month-first"}
	for row := range c.ends {
		cell := c.Text(row)
		if !startsWithDayOrMonth(cell) || slices.Contains(c.table.marks, cell) {
			continue
		}
		asDayFirst := dayFirst.reads(cell)
		asMonthFirst := monthFirst.reads(cell)
		switch {
		case asDayFirst && !asMonthFirst:
			return dayFirst.order
		case asMonthFirst && !asDayFirst:
			return monthFirst.order
		}
	}
	return ""
}

func (c *Column) errorAt(row int, fault string) error {
	if c.table.Lines[row] == 0 { // a form has no lines, and no settings
		fault, _, _ = strings.Cut(fault, ";")
		return message.Errorf("for %s, %s %s", message.Quote(c.Name), message.Quote(c.Text(row)), fault)
	}
	return message.Errorf("line %d, column %s: %s %s", c.table.Lines[row], message.Quote(c.Name), message.Quote(c.Text(row)), fault)
}
