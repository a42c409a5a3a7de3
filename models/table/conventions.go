package table

// Conventions are how a table writes its values, whatever its layout. A model
// keeps those of its training table, so that new rows are read the same way.
type Conventions struct {
	// Decimal is "point" or "comma", and DateOrder "day-first" or "month-first". Each is empty if the table did not show it.
	Decimal   string `json:"decimal,omitempty"`
	DateOrder string `json:"date_order,omitempty"`
	// Missing holds the table's own marks for a gap, such as -999.
	Missing []string `json:"missing,omitempty"`
}

// Conventions returns those by which the table was read.
func (t *Table) Conventions() Conventions {
	return Conventions{Decimal: t.Reading.Decimal, DateOrder: t.Reading.DateOrder, Missing: t.Reading.Missing}
}
