package table

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"basislab/models/dense"
	"basislab/models/table/limits"
	"basislab/models/table/notation"
)

// identifierName matches the names that people, pandas and R give to a column that numbers the rows.
var identifierName = regexp.MustCompile(`^(?i:id|idx|index|row|rows?[ _.]?(id|no|num|number|names?)|no\.?|nr\.?|#|obs|` +
	`__index_level_\d+__|unnamed: \d+|\.\.\.1|(sample|case|serial|record)[ _.]?(id|no\.?|number))$|[ _.-](?i:id)$|[a-z](Id|ID)$`)

// Unusable says why a column should not be an input unless the user asks for
// it, or is empty if nothing speaks against it.
func (c *Column) Unusable() string {
	switch {
	case c.IsSplit():
		return "it marks the training and test rows"
	case c.declared.Unusable != "":
		return c.declared.Unusable
	case c.Type == Category:
		return c.unusableAsCategory()
	}
	values, err := c.Values(c.Type)
	if err != nil {
		return ""
	}
	hasValue := slices.ContainsFunc(values, func(v float64) bool { return !math.IsNaN(v) })
	switch {
	case !hasValue:
		return "it is empty"
	case !dense.Varies(values):
		return "it never varies"
	case c.Type == Number && c.numbersTheRows(values):
		return "it numbers the rows"
	}
	return ""
}

func (c *Column) unusableAsCategory() string {
	levels := c.Levels()
	switch {
	case len(levels.Names) <= 1 && levels.present() == c.cells.Len():
		return "it never varies"
	case !levels.areFreeText():
		return ""
	case c.style.unit != "" && !c.style.doubtful:
		return "only some of its cells are numbers in " + c.style.unit + "; make it a number to find the others"
	case c.declared.IsText && 2*c.evidence[notation.ShowsNothing] > levels.present():
		return "the file stores its digits as text, as it would an identifier; make it a number to use it"
	}
	return "it holds names or free text, not categories"
}

// present counts the rows that have a level.
func (l Levels) present() int {
	present := 0
	for _, n := range l.Counts {
		present += n
	}
	return present
}

// areFreeText reports whether too few rows share a level for a model to learn anything of it.
func (l Levels) areFreeText() bool {
	const (
		fewRows   = 4  // in fewer rows, levels may all differ by chance
		fewLevels = 20 // more levels than that must have two rows each, on average
	)
	distinct := len(l.Names)
	present := l.present()
	allDiffer := distinct == present && present >= fewRows
	mostDiffer := distinct > fewLevels && 2*distinct > present
	return distinct > limits.MaxLevels || allDiffer || mostDiffer
}

// numbersTheRows reports whether the column is an identifier. In a table that is sorted by class, one gives the class away.
func (c *Column) numbersTheRows(values []float64) bool {
	t := c.table
	isFirst := c == t.Columns[0]
	hasHeader := t.Reading.Header > 0
	// Beside one other column, 1, 2, 3… is a sweep and the only input.
	hasCompany := len(t.Columns) > 2
	switch {
	case identifierName.MatchString(c.Name), isFirst && hasHeader && c.unnamed:
		return distinctIntegers(values)
	case isFirst && hasHeader && hasCompany && c.Name == "X": // read.csv's name for R's own row numbers
		return values[0] == 1 && slices.IsSorted(values) && distinctIntegers(values)
	case isFirst && t.Reading.Header < 0 && hasCompany:
		return distinctIntegers(values) && nearlyConsecutive(values)
	}
	return false
}

func distinctIntegers(values []float64) bool {
	if slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) }) {
		return false
	}
	return len(slices.Compact(slices.Sorted(slices.Values(values)))) == len(values)
}

// nearlyConsecutive reports whether distinct integers fill their range, but for a few rows that were deleted.
func nearlyConsecutive(values []float64) bool {
	const (
		fewestRows = 4   // fewer could be consecutive by chance
		leastShare = 0.9 // of the range
	)
	span := slices.Max(values) - slices.Min(values) + 1
	return len(values) >= fewestRows && float64(len(values)) >= leastShare*span
}

// IsSplit reports whether the column holds only "train" and "test".
func (c *Column) IsSplit() bool {
	for row := range c.cells.Len() {
		cell := c.Text(row)
		if !strings.EqualFold(cell, "train") && !strings.EqualFold(cell, "test") {
			return false
		}
	}
	return true
}
