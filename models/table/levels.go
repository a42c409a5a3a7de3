package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// Levels is a column read as categories.
type Levels struct {
	// Names are sorted, numbers by value.
	Names  []string
	Counts []int
	// Codes holds each row's index into Names, or NaN where it is missing.
	Codes []float64
	Notes []message.Note
}

// Levels reads the column as categories. A rare spelling of a common level,
// such as one "Clay" among many "clay", joins it with a note.
func (c *Column) Levels() Levels {
	nameOfCell, counts := c.countSpellings()
	spellings := sortedLevels(counts)
	joins := c.rareSpellings(spellings, counts)
	var levels Levels
	codes := map[string]int{}
	for _, name := range spellings {
		if common, found := joins[name]; found {
			levels.Notes = append(levels.Notes, message.PrivateNotef("In %s, %s (%s) was taken for %s.",
				message.Quote(c.Name), message.Quote(name), message.Count(counts[name], "row"), message.Quote(common)))
			continue
		}
		codes[name] = len(levels.Names)
		levels.Names = append(levels.Names, name)
	}
	levels.Codes = make([]float64, c.cells.Len())
	levels.Counts = make([]int, len(levels.Names))
	for row := range levels.Codes {
		name := nameOfCell[c.Text(row)]
		if name == "" {
			levels.Codes[row] = math.NaN()
			continue
		}
		code := codes[cmp.Or(joins[name], name)]
		levels.Codes[row] = float64(code)
		levels.Counts[code]++
	}
	return levels
}

// countSpellings returns the name of each distinct cell's level, and the number of rows with each name, gaps aside.
func (c *Column) countSpellings() (nameOfCell map[string]string, counts map[string]int) {
	nameOfCell = map[string]string{}
	counts = map[string]int{}
	for row := range c.cells.Len() {
		cell := c.Text(row)
		name, seen := nameOfCell[cell]
		if !seen {
			name = c.levelName(row)
			nameOfCell[cell] = name
		}
		counts[name]++
	}
	delete(counts, "")
	return nameOfCell, counts
}

// rareSpellings maps each rare spelling to the commonest one that is like it. Levels that a file declares are left apart.
func (c *Column) rareSpellings(spellings []string, counts map[string]int) map[string]string {
	if c.declared.Holds == source.Categories {
		return nil
	}
	commonest := map[string]string{}
	for _, name := range spellings {
		key := looseKey(name)
		if counts[name] > counts[commonest[key]] {
			commonest[key] = name
		}
	}
	joins := map[string]string{}
	for _, name := range spellings {
		common := commonest[looseKey(name)]
		if isRareSpelling(name, counts[name], counts[common]) {
			joins[name] = common
		}
	}
	return joins
}

// isRareSpelling reports whether a spelling is so much rarer than the commonest of its kind that it must be a slip.
func isRareSpelling(name string, rows, commonRows int) bool {
	const (
		// A spelling in no more than mostSlips rows is a slip if the common one has slipRatio times as many.
		mostSlips, slipRatio = 2, 4
		// A spelling in more rows must be rarer still.
		habitRatio = 25
		// In a short code, such as aA, case may well matter.
		longestCode = 2
	)
	isSlip := rows <= mostSlips && commonRows >= slipRatio*rows
	isHabit := commonRows >= habitRatio*rows && len(name) > longestCode
	return isSlip || isHabit
}

// Match returns each row's index into known levels: NaN where it is missing,
// and unknown where no level has its spelling, nor one alone a like spelling.
func (c *Column) Match(known []string, unknown float64) []float64 {
	index := newLevelIndex(known, unknown)
	codes := make([]float64, c.cells.Len())
	codeOfCell := map[string]float64{}
	for row := range codes {
		cell := c.Text(row)
		code, seen := codeOfCell[cell]
		if !seen {
			code = index.find(cell, c.levelName(row))
			codeOfCell[cell] = code
		}
		codes[row] = code
	}
	return codes
}

// levelIndex finds a model's levels by their names, and by their loose keys.
type levelIndex struct {
	exact, loose map[string]float64
	unknown      float64
}

func newLevelIndex(levels []string, unknown float64) levelIndex {
	index := levelIndex{exact: map[string]float64{"": math.NaN()}, loose: map[string]float64{}, unknown: unknown}
	for i, level := range levels {
		index.exact[level] = float64(i)
		key := looseKey(level)
		if _, found := index.loose[key]; found {
			index.loose[key] = unknown
		} else {
			index.loose[key] = float64(i)
		}
	}
	return index
}

// find tries the cell as written before the name that its column gives it: in a file of few rows,
// the level "01" or "-" looks numeric.
func (index levelIndex) find(cell, name string) float64 {
	if code, ok := index.exact[notation.CleanText(cell)]; ok {
		return code
	}
	if code, ok := index.exact[name]; ok {
		return code
	}
	if code, ok := index.loose[looseKey(name)]; ok {
		return code
	}
	return index.unknown
}

// largestExactLevel bounds the numbers that are compared by value. Longer codes may differ in digits that a float64 drops.
const largestExactLevel = 1e15

// levelName is empty for a missing cell. In a column of numbers, 1 and 1.0 are one level.
func (c *Column) levelName(row int) string {
	switch cell := c.Text(row); {
	case c.isMissing(cell, Category) || c.numbers != nil && math.IsNaN(c.numbers[row]):
		return ""
	case c.numbers != nil && c.style.unit == "" && math.Abs(c.numbers[row]) < largestExactLevel:
		return strconv.FormatFloat(c.numbers[row], 'f', -1, 64)
	default:
		return notation.CleanText(cell)
	}
}

// sortedLevels lists the names: numbers first, by value, and then the others as text.
func sortedLevels(counts map[string]int) []string {
	type level struct {
		name  string
		value float64
	}
	levels := make([]level, 0, len(counts))
	for name := range counts {
		value, _, ok := notation.ParseNumber(name, notation.Point)
		if !ok {
			value = math.Inf(1)
		}
		levels = append(levels, level{name: name, value: value})
	}
	slices.SortFunc(levels, func(a, b level) int {
		return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.name, b.name))
	})
	names := make([]string, len(levels))
	for i, l := range levels {
		names[i] = l.name
	}
	return names
}

// looseKey is equal for spellings that differ only in letter case, width, a
// final full stop, or the way a number is written.
func looseKey(level string) string {
	if value, _, ok := notation.ParseNumber(level, notation.Point); ok && math.Abs(value) < largestExactLevel {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return notation.FoldText(level)
}
