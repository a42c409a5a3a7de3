package table

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// notation is how a column writes its numbers, if they are more than digits: with a unit after each, or as a clock shows them.
type notation struct {
	unit  string
	clock bool
	// doubtful marks cells such as 1A and 2A, which are likelier to be labels than amperes.
	doubtful bool
}

// clockUnit is the unit of a time of day or a duration. It is that of dates, and of times in a spreadsheet.
const clockUnit = "days"

// parse is [parseNumber] for a cell in this notation. A bare number is taken to have the unit.
func (n notation) parse(cell, decimal string) (float64, evidence, bool) {
	if n.clock {
		if days, ok := parseClock(cell); ok {
			return days, showsNothing, true
		}
		return 0, showsNothing, false
	}
	if n.unit != "" {
		cell = strings.TrimSpace(strings.TrimSuffix(cell, n.unit))
	}
	return parseNumber(cell, decimal)
}

var (
	// A number, perhaps a space, then letters and signs such as kg, °C, m/s or cm-1.
	quantityPattern = regexp.MustCompile(`^([-+−]?[.,]?\d(?:[\d.,']|[eE][-+]?\d)*)[ \x{a0}\x{202f}]?` +
		`([\pL°‰][\pL°‰/%^²³·]{0,11}-?\d?)$`)
	clockPattern = regexp.MustCompile(`^(?i)(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(am|pm)?$`)
)

// cutUnit splits a cell such as "12.5 kg". The unit is empty for any other.
func cutUnit(cell string) (number, unit string) {
	const longest = 64
	if len(cell) > longest || IsNumber(cell) {
		return cell, ""
	}
	match := quantityPattern.FindStringSubmatch(cell)
	if match == nil || !IsNumber(match[1]) {
		return cell, ""
	}
	return match[1], match[2]
}

// parseClock reads hours and minutes, with or without seconds, as days. The hours of a duration may pass 24.
func parseClock(cell string) (days float64, ok bool) {
	match := clockPattern.FindStringSubmatch(cell)
	if match == nil {
		return 0, false
	}
	hours, _ := strconv.Atoi(match[2])
	minutes, _ := strconv.Atoi(match[3])
	seconds, _ := strconv.ParseFloat(strings.Replace(match[4], ",", ".", 1), 64) // 0 without them
	if half := strings.ToLower(match[5]); half != "" {
		if hours > 12 {
			return 0, false
		}
		hours %= 12
		if half == "pm" {
			hours += 12
		}
	}
	days = (float64(3600*hours+60*minutes) + seconds) / secondsPerDay
	if match[1] == "-" {
		days = -days
	}
	return days, true
}

// formatClock writes a time of day or a duration as [parseClock] reads it.
func formatClock(d time.Duration) string {
	sign := ""
	if d < 0 {
		sign = "-"
		d = -d
	}
	return fmt.Sprintf("%s%02d:%s", sign, d/time.Hour, time.Time{}.Add(d%time.Hour).Format("04:05.999999999"))
}

// findNotation returns the notation that most of the column's first cells have.
func (c *Column) findNotation() notation {
	const sample = 50
	var cells, clocks int
	units := map[string]int{}
	commonest := ""
	hasFraction := false
	for row := 0; row < len(c.ends) && cells < sample; row++ {
		cell := c.Text(row)
		if c.missing(cell, Number) || c.table.IsSummary(row) {
			continue
		}
		cells++
		if strings.Contains(cell, ":") && clockPattern.MatchString(cell) {
			clocks++
		}
		number, unit := cutUnit(cell)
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
		return notation{unit: clockUnit, clock: true}
	case 2*units[commonest] > cells:
		isGluedLetter := utf8.RuneCountInString(commonest) == 1 && !strings.Contains(c.text, " "+commonest)
		isKnown := unitPattern.MatchString(commonest) && !isGluedLetter
		return notation{unit: commonest, doubtful: !isKnown && !hasFraction}
	}
	return notation{}
}

// NumberUnit returns the column's unit when it is read as numbers, whatever type it appears to have.
func (c *Column) NumberUnit() string { return cmp.Or(c.notation.unit, c.Unit) }

// CheckUnit refuses cells that carry another unit than the one that a model was trained in.
func (c *Column) CheckUnit(unit string) error {
	storedAsDays := c.notation.clock && c.table.Sheets != nil && !c.declared.text
	if c.notation.unit == "" || c.notation.unit == unit || storedAsDays && unit == "" {
		return nil
	}
	fault := "is not a number; the model was trained on numbers without a unit"
	if unit != "" {
		fault = "is not a number in " + unit + "; the model was trained in that unit"
	}
	for row := range c.ends {
		cell := c.Text(row)
		if !c.missing(cell, Number) && !IsNumber(cell) {
			return c.errorAt(row, fault)
		}
	}
	return nil
}
