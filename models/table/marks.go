package table

// MissingNumbers returns the values of the marks for a gap that are numbers. Any spelling of one is a gap too.
func (c Conventions) MissingNumbers() []float64 {
	return (&Column{decimal: c.Decimal}).numbersAmong(c.Missing)
}
