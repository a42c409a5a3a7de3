package table

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"basislab/internal/message"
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
	under.Columns = make([]*Column, len(t.Columns))
	for i, c := range t.Columns {
		under.Columns[i] = &Column{
			Name: c.Name, Unit: c.Unit, table: &under, unnamed: c.unnamed, declared: c.declared, text: c.text, ends: c.ends,
		}
	}
	under.interpret(context.Background())
	return &under
}

// settleDecimal gives each column its decimal mark: the setting, or what it shows, or the table shows, or training did.
func (t *Table) settleDecimal() {
	var points, commas int
	for _, c := range t.Columns {
		if c.Type == Number {
			points += c.evidence[showsPoint]
			commas += c.evidence[showsComma]
		}
	}
	given := t.given.Decimal
	shown := majorityMark(points, commas)
	if t.storesNumbers {
		shown = "point"
	}
	t.Reading.Decimal = cmp.Or(given, shown)
	var inherited []string
	for _, c := range t.Columns {
		c.decimal = cmp.Or(given, majorityMark(c.evidence[showsPoint], c.evidence[showsComma]), shown)
		switch {
		case c.declared.as == Number:
			c.decimal = "point"
		case t.storesNumbers && !c.declared.text: // the reader wrote its stored numbers with this mark
			c.decimal = t.Reading.Decimal
		case c.decimal != "":
		case t.training.Decimal != "":
			c.decimal = t.training.Decimal
			if c.hasThousandsMark() {
				inherited = append(inherited, c.Name)
			}
		// With no clue, 1.234 has a decimal point, except where semicolons hint at a decimal comma.
		case c.evidence[unsureComma] == 0 && (c.evidence[unsurePoint] == 0 || t.Reading.Delimiter != "semicolon"):
			c.decimal = "point"
		}
	}
	if len(inherited) > 0 {
		note := message.PrivateNotef("The mark in %s was read as a thousands mark, since the training table had a decimal %s.",
			message.QuoteList(inherited), t.training.Decimal)
		t.Notes = append(t.Notes, note)
	}
}

func majorityMark(points, commas int) string {
	switch {
	case commas > points:
		return "comma"
	case points > 0:
		return "point"
	}
	return ""
}

// isUnsure reports whether a cell, such as 1.234, is a number under both decimal marks.
func (c *Column) isUnsure() bool { return c.evidence[unsurePoint]+c.evidence[unsureComma] > 0 }

// hasThousandsMark reports whether such a cell has the mark that is not the column's decimal mark.
func (c *Column) hasThousandsMark() bool {
	if c.decimal == "comma" {
		return c.evidence[unsurePoint] > 0
	}
	return c.evidence[unsureComma] > 0
}

// settleDateOrder takes the setting, or else the order that the columns of dates show, if they agree.
func (t *Table) settleDateOrder() {
	var shown []string
	for _, c := range t.Columns {
		if c.order != "" && !slices.Contains(shown, c.order) {
			shown = append(shown, c.order)
		}
	}
	t.Reading.DateOrder = t.given.DateOrder
	if len(shown) == 1 {
		t.Reading.DateOrder = cmp.Or(t.given.DateOrder, shown[0])
	}
}
