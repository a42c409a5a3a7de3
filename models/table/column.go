package table

import (
	"cmp"
	"math"
	"slices"
	"strings"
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

	table   *Table
	unnamed bool
	// All cells share one string, which spares the collector a pointer a cell.
	text strings.Builder
	ends []uint32

	marks   [5]int    // how many cells give each evidence
	decimal string    // empty while the mark cannot be told
	numbers []float64 // under that mark; nil unless every cell is a number or missing
}

// Text returns a cell as written, less the space around it.
func (c *Column) Text(row int) string {
	start := uint32(0)
	if row > 0 {
		start = c.ends[row-1]
	}
	return c.text.String()[start:c.ends[row]]
}

// holds reports whether one of the latest cells has this text.
func (c *Column) holds(text string) bool {
	for row := len(c.ends) - 1; row >= max(0, len(c.ends)-5000); row-- {
		if c.Text(row) == text {
			return true
		}
	}
	return false
}

func (c *Column) missing(cell string, in Type) bool {
	return isMissing(cell, in) || slices.Contains(c.table.Reading.Missing, cell)
}

// Values reads the column as numbers, or as dates in days since 1970, with
// NaN where a value is missing. The caller must not change the result.
func (c *Column) Values(as Type) ([]float64, error) {
	if as == Date {
		return c.dates()
	}
	if c.decimal == "" {
		row := 0
		for _, shows, _ := parseNumber(c.Text(row), "point"); shows < unsurePoint; _, shows, _ = parseNumber(c.Text(row), "point") {
			row++
		}
		return nil, c.errorAt(row, "could have a decimal mark or a thousands mark; set the decimal setting to point or comma")
	}
	if c.numbers != nil {
		return c.numbers, nil
	}
	return c.parse(Number, func(cell string) (float64, bool) {
		value, _, ok := parseNumber(cell, c.decimal)
		return value, ok
	})
}

func (c *Column) parse(as Type, parse func(string) (float64, bool)) ([]float64, error) {
	values, marked := make([]float64, len(c.ends)), c.markedNumbers()
	for row := range values {
		cell := c.Text(row)
		value, ok := parse(cell)
		switch {
		case ok && as == Number && math.Abs(value) > largestNumber:
			return nil, c.errorAt(row, "is too large to compute with; the limit is 1e100")
		case ok && (len(c.table.Reading.Missing) == 0 || !c.missing(cell, as) && !slices.Contains(marked, value)):
			values[row] = value
		case ok || c.missing(cell, as):
			values[row] = math.NaN()
		default:
			return nil, c.errorAt(row, "is not a "+string(as)+"; correct it, add it to the marks for a missing value, or make the column a category")
		}
	}
	return values, nil
}

// largestNumber leaves room to square and sum any values without overflow.
const largestNumber = 1e100

// markedNumbers returns the missing marks that are numbers, so that -999 covers -999.0.
func (c *Column) markedNumbers() (marked []float64) {
	for _, mark := range c.table.Reading.Missing {
		if value, _, ok := parseNumber(mark, cmp.Or(c.decimal, "point")); ok {
			marked = append(marked, value)
		}
	}
	return marked
}

// dates takes the one order of day and month that reads every cell.
func (c *Column) dates() ([]float64, error) {
	if order := c.table.Reading.DateOrder; order != "" {
		return c.parse(Date, (&dateParser{order: order}).parse)
	}
	dayFirst, dayErr := c.parse(Date, (&dateParser{order: "day-first"}).parse)
	monthFirst, monthErr := c.parse(Date, (&dateParser{order: "month-first"}).parse)
	switch {
	case monthErr != nil:
		return dayFirst, dayErr
	case dayErr != nil:
		return monthFirst, monthErr
	}
	for row := range dayFirst {
		if cmp.Compare(dayFirst[row], monthFirst[row]) != 0 {
			return nil, c.errorAt(row, "could start with the day or the month; set the date order to day-first or month-first")
		}
	}
	return dayFirst, nil
}

func (c *Column) errorAt(row int, fault string) error {
	if c.table.Lines[row] == 0 { // a form has no lines, and no settings
		fault, _, _ = strings.Cut(fault, ";")
		return Errorf("for %s, %s %s", Quote(c.Name), Quote(c.Text(row)), fault)
	}
	return Errorf("line %d, column %s: %s %s", c.table.Lines[row], Quote(c.Name), Quote(c.Text(row)), fault)
}
