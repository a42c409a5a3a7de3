package table

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// Type is how a column's cells are understood.
type Type string

// The types of column.
const (
	Number   Type = "number"
	Date     Type = "date"
	Category Type = "category"
)

// Column is one column's text, with the type that it appears to have. It can be read as any type.
type Column struct {
	Name, Unit string
	Type       Type

	table    *Table
	unnamed  bool
	declared source.Declaration
	cells    *source.Texts

	style numberStyle
	// evidence counts the cells that give each kind of evidence of the decimal mark.
	evidence [notation.KindsOfEvidence]int
	// decimal is that mark, or is empty while it cannot be told.
	decimal string
	// numbers holds the values under that mark. It is nil unless every cell is a number or is missing.
	numbers []float64
	// dateOrder is the order of day and month, if a cell shows it.
	dateOrder string
}

// Text returns a cell as written, less the space around it.
func (c *Column) Text(row int) string { return c.cells.At(row) }

// isMissing reports whether a cell is a gap when the column is read as some type.
func (c *Column) isMissing(cell string, as Type) bool {
	switch {
	case cell == "" || slices.Contains(c.table.marks, cell):
		return true
	case as != Category:
		return notation.IsMissingValue(cell)
	case c.declared.OwnGaps || slices.Contains(c.table.given.NotMissing, cell):
		return false
	}
	return notation.IsMissingLevel(cell)
}

// Values reads the column as numbers, or as dates in days since 1970, with
// NaN where a value is missing. The caller must not change the result.
func (c *Column) Values(as Type) ([]float64, error) {
	if as == Date && !c.style.clock { // a time alone is one on the first day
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
		value, _, ok := c.style.parse(cell, c.decimal)
		if !ok && c.Type == Category {
			return parseBoolean(cell)
		}
		return value, ok
	})
}

// firstUnsure returns the first row whose number reads differently under the two decimal marks.
func (c *Column) firstUnsure() int {
	for row := range c.cells.Len() {
		_, shows, _ := c.style.parse(c.Text(row), notation.Point)
		if shows.IsUnsure() {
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

// parse reads every cell with a function. A cell that it cannot read must be a gap.
func (c *Column) parse(as Type, parse func(string) (float64, bool)) ([]float64, error) {
	values := make([]float64, c.cells.Len())
	marks := c.table.marks
	var markedNumbers []float64
	if as == Number {
		markedNumbers = c.style.numbersAmong(marks, c.decimal)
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
		case c.isMissing(cell, as) || c.table.IsSummary(row):
			values[row] = math.NaN()
		default:
			return nil, c.errorAt(row, c.faultOf(cell, as))
		}
	}
	return values, nil
}

// largestNumber leaves room to square and sum any values without overflow.
const largestNumber = 1e100

// faultOf says what is wrong with a cell that is not of its column's type, and what to do about it.
func (c *Column) faultOf(cell string, as Type) string {
	if written, ok := notation.CensoringLimit(cell); ok && as == Number {
		limit := "the limit"
		if notation.IsNumber(written) {
			limit += ", " + written + ","
		}
		return "is a limit, not a number; write " + limit + " in its place, or make the column a category. " +
			"As a missing value it would be filled with the average, far from the limit"
	}
	kind := string(as)
	if as == Number && c.style.unit != "" {
		kind += " in " + c.style.unit
	}
	return "is not a " + kind + "; correct it, add it to the marks for a missing value, or make the column a category. " +
		"If the line is no row, name it in the skip or the header setting"
}

// dates takes the order of day and month from the setting, the column, the table or the training table, or else asks.
func (c *Column) dates() ([]float64, error) {
	t := c.table
	order := cmp.Or(t.given.DateOrder, c.dateOrder, t.Reading.DateOrder, t.training.DateOrder)
	if order != "" {
		return c.datesInOrder(order)
	}
	dayFirst, err := c.datesInOrder(notation.DayFirst)
	if err != nil {
		return nil, err
	}
	monthFirst := notation.DateParser{Order: notation.MonthFirst}
	for row, days := range dayFirst {
		if math.IsNaN(days) || !notation.StartsWithDayOrMonth(c.Text(row)) {
			continue
		}
		if other, ok := monthFirst.Parse(c.Text(row)); ok && other != days {
			return nil, c.errorAt(row, "could start with the day or the month; set the date order to day-first or month-first")
		}
	}
	return dayFirst, nil
}

func (c *Column) datesInOrder(order string) ([]float64, error) {
	parser := notation.DateParser{Order: order}
	return c.parse(Date, parser.Parse)
}

// shownOrder returns the order of day and month of the first date that can be read in one alone.
func (c *Column) shownOrder() string {
	dayFirst := notation.DateParser{Order: notation.DayFirst}
	monthFirst := notation.DateParser{Order: notation.MonthFirst}
	for row := range c.cells.Len() {
		cell := c.Text(row)
		if !notation.StartsWithDayOrMonth(cell) || slices.Contains(c.table.marks, cell) {
			continue
		}
		asDayFirst := dayFirst.Reads(cell)
		asMonthFirst := monthFirst.Reads(cell)
		switch {
		case asDayFirst && !asMonthFirst:
			return dayFirst.Order
		case asMonthFirst && !asDayFirst:
			return monthFirst.Order
		}
	}
	return ""
}

// errorAt blames a cell. In fault, a semicolon parts what is wrong from the advice on settings.
func (c *Column) errorAt(row int, fault string) error {
	line := c.table.Lines[row]
	name := message.Quote(c.Name)
	cell := message.Quote(c.Text(row))
	if line == formLine { // a form has no lines, and no settings
		fault, _, _ = strings.Cut(fault, ";")
		return message.Errorf("for %s, %s %s", name, cell, fault)
	}
	return message.Errorf("line %d, column %s: %s %s", line, name, cell, fault)
}
