package table

import (
	"cmp"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// inferTypes settles each column's type and decimal mark.
func (t *Table) inferTypes() {
	t.eachColumn((*Column).infer)
	var points, commas int
	for _, c := range t.Columns {
		if c.Type == Number {
			points, commas = points+c.marks[showsPoint], commas+c.marks[showsComma]
		}
	}
	given, shown := t.Reading.Decimal, majorityMark(points, commas)
	t.Reading.Decimal = cmp.Or(given, shown)
	t.eachColumn(func(c *Column) {
		c.decimal = cmp.Or(given, majorityMark(c.marks[showsPoint], c.marks[showsComma]), shown)
		// With no clue, 1.234 has a decimal point, except where semicolons hint at a decimal comma.
		if c.decimal == "" && c.marks[unsureComma] == 0 && (c.marks[unsurePoint] == 0 || t.Reading.Delimiter != "semicolon") {
			c.decimal = "point"
		}
		if c.decimal != "point" || len(t.Reading.Missing) > 0 {
			c.numbers = nil
		}
		if c.Type == Number && c.numbers == nil {
			c.numbers, _ = c.Values(Number) // the fault is reported to whoever uses the column
		}
	})
}

func (t *Table) eachColumn(do func(*Column)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, c := range t.Columns {
		group.Go(func() error { do(c); return nil })
	}
	_ = group.Wait()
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

// infer counts what the cells look like. A few words never make a column of
// numbers a category: they are faults, to be reported with their line.
func (c *Column) infer() {
	var numbers, dates, words int
	values, clean := make([]float64, len(c.ends)), true
	distinctWords, date := map[string]bool{}, dateParser{order: "day-first"}
	for row := range values {
		cell := c.Text(row)
		if words > 0 && distinctWords[cell] {
			words++
			continue
		}
		value, shows, ok := parseNumber(cell, "point")
		values[row] = value
		if !ok && c.missing(cell, Number) {
			values[row] = math.NaN()
			continue
		}
		clean = clean && ok && math.Abs(value) <= largestNumber
		if !ok {
			_, shows, ok = parseNumber(cell, "comma")
		}
		if ok {
			numbers++
			c.marks[shows]++
		} else if _, ok := date.parse(cell); ok || isDate(cell) {
			dates++
		} else if words++; len(distinctWords) <= MaxLevels {
			distinctWords[cell] = true
		}
		if row == 2000 && numbers+dates == 0 && words > 1000 {
			break
		}
	}
	switch {
	case c.Type != "": // the format declared it
	case dates > 0 && dates >= numbers+words:
		c.Type = Date
	case numbers >= words || len(distinctWords) <= 2 && c.marks[showsPoint]+c.marks[showsComma] >= 10:
		c.Type = Number
		if clean {
			c.numbers = values
		}
	default:
		c.Type = Category
	}
}

var identifierName = regexp.MustCompile(`^(?i:id|idx|index|row|rows?[ _.]?(id|no|num|number|names?)|no\.?|nr\.?|#|obs|__index_level_\d+__|unnamed: \d+|\.\.\.1|(sample|case|serial|record)[ _.]?(id|no\.?|number))$|[ _.-](?i:id)$|[a-z](Id|ID)$`)

// Unusable says why a column should not be an input unless the user asks for
// it, or is empty if nothing speaks against it.
func (c *Column) Unusable() string {
	if c.IsSplit() {
		return "it marks the training and test rows"
	}
	if c.Type == Category {
		levels := c.Levels()
		present := 0
		for _, n := range levels.Counts {
			present += n
		}
		switch distinct := len(levels.Names); {
		case distinct <= 1 && present == len(c.ends):
			return "it never varies"
		case distinct > MaxLevels || distinct == present && present >= 4 || distinct > 20 && 2*distinct > present:
			return "it holds names or free text, not categories"
		}
		return ""
	}
	values, err := c.Values(c.Type)
	if err != nil {
		return ""
	}
	first := slices.IndexFunc(values, func(v float64) bool { return !math.IsNaN(v) })
	switch {
	case first < 0:
		return "it is empty"
	case !slices.ContainsFunc(values, func(v float64) bool { return v != values[first] && !math.IsNaN(v) }):
		return "it never varies"
	case c.Type == Number && c.namedAsIdentifier() && distinctIntegers(values):
		return "it numbers the rows"
	}
	return ""
}

func (c *Column) namedAsIdentifier() bool {
	first := c == c.table.Columns[0] && c.table.Reading.Header > 0
	// read.csv names R's own row numbers X; a real X seldom counts 1, 2, 3… beside two other columns.
	return identifierName.MatchString(c.Name) || first && (c.unnamed || c.Name == "X" && len(c.table.Columns) > 2 && c.Text(0) == "1" && slices.IsSorted(c.numbers))
}

func distinctIntegers(values []float64) bool {
	if slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) }) {
		return false
	}
	return len(slices.Compact(slices.Sorted(slices.Values(values)))) == len(values)
}

// IsSplit reports whether the column holds only "train" and "test".
func (c *Column) IsSplit() bool {
	for row := range c.ends {
		if cell := c.Text(row); !strings.EqualFold(cell, "train") && !strings.EqualFold(cell, "test") {
			return false
		}
	}
	return true
}
