package table

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"basislab/models/table/notation"
)

// numberStyle is how a column writes its numbers, if they are more than digits:
// with a unit after each, or as a clock shows them.
type numberStyle struct {
	unit  string
	clock bool
	// doubtful marks cells such as 1A and 2A, which are likelier to be labels than amperes.
	doubtful bool
}

// parse is [notation.ParseNumber] for a cell in this style. A bare number is taken to have the unit.
func (s numberStyle) parse(cell, decimal string) (float64, notation.Evidence, bool) {
	if s.clock {
		days, ok := notation.ParseClock(cell)
		return days, notation.ShowsNothing, ok
	}
	if s.unit != "" {
		cell = strings.TrimSpace(strings.TrimSuffix(cell, s.unit))
	}
	return notation.ParseNumber(cell, decimal)
}

// numbersAmong returns the values of the marks that are numbers, so that -999 covers -999.0.
// They may come from a table with the other decimal mark, so the given one is only tried first.
func (s numberStyle) numbersAmong(marks []string, decimal string) []float64 {
	decimals := []string{cmp.Or(decimal, notation.Point), notation.Point, notation.Comma}
	var numbers []float64
	for _, mark := range marks {
		for _, decimal := range decimals {
			if value, _, ok := s.parse(mark, decimal); ok {
				numbers = append(numbers, value)
				break
			}
		}
	}
	return numbers
}

// findStyle returns the style that most of the column's first cells have.
func (c *Column) findStyle() numberStyle {
	const sample = 50 // cells; enough for a majority, and few enough for regular expressions
	var cells, clocks int
	units := map[string]int{}
	commonest := ""
	hasFraction := false
	for row := 0; row < c.cells.Len() && cells < sample; row++ {
		cell := c.Text(row)
		if c.isMissing(cell, Number) || c.table.IsSummary(row) {
			continue
		}
		cells++
		if notation.LooksLikeClock(cell) {
			clocks++
		}
		number, unit := notation.CutUnit(cell)
		if unit == "" {
			continue
		}
		units[unit]++
		if units[unit] > units[commonest] {
			commonest = unit
		}
		hasFraction = hasFraction || strings.ContainsAny(number, ".,")
	}
	switch {
	case 2*clocks > cells:
		return numberStyle{unit: notation.ClockUnit, clock: true}
	case 2*units[commonest] > cells:
		isGluedLetter := utf8.RuneCountInString(commonest) == 1 && !strings.Contains(c.cells.Joined(), " "+commonest)
		isKnown := notation.IsUnit(commonest) && !isGluedLetter
		return numberStyle{unit: commonest, doubtful: !isKnown && !hasFraction}
	}
	return numberStyle{}
}

// NumberUnit returns the column's unit when it is read as numbers, whatever type it appears to have.
func (c *Column) NumberUnit() string { return cmp.Or(c.style.unit, c.Unit) }

// CheckUnit refuses cells that carry another unit than the one that a model was trained in.
func (c *Column) CheckUnit(unit string) error {
	storedAsDays := c.style.clock && c.table.Sheets != nil && !c.declared.IsText
	if c.style.unit == "" || c.style.unit == unit || storedAsDays && unit == "" {
		return nil
	}
	fault := "is not a number; the model was trained on numbers without a unit"
	if unit != "" {
		fault = "is not a number in " + unit + "; the model was trained in that unit"
	}
	for row := range c.cells.Len() {
		cell := c.Text(row)
		if !c.isMissing(cell, Number) && !notation.IsNumber(cell) {
			return c.errorAt(row, fault)
		}
	}
	return nil
}
