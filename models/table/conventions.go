package table

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"basislab/internal/message"
	"basislab/models/table/internal/grid"
	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// Conventions are how a table writes its values, whatever its layout. A model
// keeps those of its training table, so that new rows are read the same way.
type Conventions struct {
	// Decimal is "point" or "comma", and DateOrder "day-first" or "month-first". Each is empty if the table did not show it.
	Decimal   string `json:"decimal,omitempty"`
	DateOrder string `json:"date_order,omitempty"`
	// Missing holds the table's own marks for a gap, such as -999.
	Missing []string `json:"missing,omitempty"`
}

// MissingNumbers returns the values of the marks for a gap that are numbers. Any spelling of one is a gap too.
func (c Conventions) MissingNumbers() []float64 {
	return numberStyle{}.numbersAmong(c.Missing, c.Decimal)
}

// Conventions returns those by which the table was read, whether they were given or the table settled them.
func (t *Table) Conventions() Conventions {
	c := Conventions{Decimal: t.Reading.Decimal, DateOrder: t.Reading.DateOrder, Missing: t.marks}
	if t.storesNumbers {
		c.Decimal = t.given.Decimal
		return c
	}
	for _, column := range t.Columns {
		if column.Type == Number && column.isUnsure() {
			c.Decimal = cmp.Or(c.Decimal, column.decimal)
		}
	}
	return c
}

// Under returns the table as it reads with the conventions of a model's training table to fall back on. A setting
// comes first, then what the table itself shows; their marks for a gap always apply. The two tables share their text.
func (t *Table) Under(training Conventions) *Table {
	if reflect.DeepEqual(training, t.training) {
		return t
	}
	under := *t
	under.training = training
	under.marks = slices.Concat(t.given.Missing, training.Missing)
	under.Notes = slices.Clone(t.Notes[:len(t.Notes)-t.valueNotes])
	under.Columns = nil
	for _, c := range t.Columns {
		under.addColumn(grid.Column{Name: c.Name, Unit: c.Unit, Unnamed: c.unnamed, Declared: c.declared, Cells: c.cells})
	}
	under.interpret(context.Background())
	return &under
}

// settleDecimal gives each column its decimal mark: the setting, or what it shows, or the table shows, or training did.
func (t *Table) settleDecimal() {
	t.Reading.Decimal = cmp.Or(t.given.Decimal, t.shownDecimal())
	var inherited []string
	for _, c := range t.Columns {
		c.decimal = c.knownDecimal()
		switch {
		case c.decimal != "":
		case t.training.Decimal != "":
			c.decimal = t.training.Decimal
			if c.hasThousandsMark() {
				inherited = append(inherited, c.Name)
			}
		case c.mayAssumePoint():
			c.decimal = notation.Point
		}
	}
	if len(inherited) > 0 {
		note := message.PrivateNotef("The mark in %s was read as a thousands mark, since the training table had a decimal %s.",
			message.QuoteList(inherited), t.training.Decimal)
		t.Notes = append(t.Notes, note)
	}
}

// shownDecimal returns the mark that most of the table's numbers show, if any shows one.
func (t *Table) shownDecimal() string {
	if t.storesNumbers {
		return notation.Point
	}
	var points, commas int
	for _, c := range t.Columns {
		if c.Type == Number {
			points += c.evidence[notation.ShowsPoint]
			commas += c.evidence[notation.ShowsComma]
		}
	}
	return majorityMark(points, commas)
}

// knownDecimal returns the column's mark as far as its own file and the settings tell it.
func (c *Column) knownDecimal() string {
	t := c.table
	switch {
	case c.declared.Holds == source.Numbers:
		return notation.Point
	case t.storesNumbers && !c.declared.IsText: // the reader wrote its stored numbers with this mark
		return t.Reading.Decimal
	}
	shown := majorityMark(c.evidence[notation.ShowsPoint], c.evidence[notation.ShowsComma])
	return cmp.Or(t.given.Decimal, shown, t.Reading.Decimal)
}

// mayAssumePoint serves a column with no clue to its mark. There 1.234 has a decimal point,
// except where semicolons hint at a decimal comma, and 1,234 is always asked about.
func (c *Column) mayAssumePoint() bool {
	hintsAtComma := c.evidence[notation.UnsurePoint] > 0 && c.table.Reading.Delimiter == "semicolon"
	return c.evidence[notation.UnsureComma] == 0 && !hintsAtComma
}

func majorityMark(points, commas int) string {
	switch {
	case commas > points:
		return notation.Comma
	case points > 0:
		return notation.Point
	}
	return ""
}

// isUnsure reports whether a cell, such as 1.234, is a number under both decimal marks.
func (c *Column) isUnsure() bool {
	return c.evidence[notation.UnsurePoint]+c.evidence[notation.UnsureComma] > 0
}

// hasThousandsMark reports whether such a cell has the mark that is not the column's decimal mark.
func (c *Column) hasThousandsMark() bool {
	if c.decimal == notation.Comma {
		return c.evidence[notation.UnsurePoint] > 0
	}
	return c.evidence[notation.UnsureComma] > 0
}

// settleDateOrder takes the setting, or else the order that the columns of dates show, if they agree.
func (t *Table) settleDateOrder() {
	var shown []string
	for _, c := range t.Columns {
		if c.dateOrder != "" && !slices.Contains(shown, c.dateOrder) {
			shown = append(shown, c.dateOrder)
		}
	}
	t.Reading.DateOrder = t.given.DateOrder
	if len(shown) == 1 {
		t.Reading.DateOrder = cmp.Or(t.given.DateOrder, shown[0])
	}
}
