package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"basislab/internal/message"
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
	names, counts := map[string]string{}, map[string]int{}
	for row := range c.ends {
		cell := c.Text(row)
		name, seen := names[cell]
		if !seen {
			name = c.levelName(row)
			names[cell] = name
		}
		counts[name]++
	}
	delete(counts, "")
	var levels Levels
	commonest := map[string]string{}
	sorted := sortedLevels(counts)
	for _, name := range sorted {
		if key := looseKey(name); counts[name] > counts[commonest[key]] {
			commonest[key] = name
		}
	}
	joins, codes := map[string]string{}, map[string]float64{"": math.NaN()}
	for _, name := range sorted {
		common := commonest[looseKey(name)]
		if c.declared.as != Category && isRareSpelling(name, counts[name], counts[common]) {
			joins[name] = common
			levels.Notes = append(levels.Notes, message.PrivateNotef("In %s, %s (%s) was taken for %s.",
				message.Quote(c.Name), message.Quote(name), message.Count(counts[name], "row"), message.Quote(common)))
			continue
		}
		codes[name], levels.Names = float64(len(levels.Names)), append(levels.Names, name)
	}
	levels.Codes, levels.Counts = make([]float64, len(c.ends)), make([]int, len(levels.Names))
	for row := range c.ends {
		name := names[c.Text(row)]
		if levels.Codes[row] = codes[cmp.Or(joins[name], name)]; name != "" {
			levels.Counts[int(levels.Codes[row])]++
		}
	}
	return levels
}

// isRareSpelling reports whether a spelling is so much rarer than the commonest of its kind that it must be a slip.
func isRareSpelling(name string, rows, commonRows int) bool {
	isSlip := rows <= 2 && commonRows >= 4*rows
	isHabit := commonRows >= 25*rows && len(name) > 2 // in a short code, such as aA, case may well matter
	return isSlip || isHabit
}

// Match returns each row's index into known levels: NaN where it is missing,
// and unknown where no level has its spelling, nor one alone a like spelling.
func (c *Column) Match(known []string, unknown float64) []float64 {
	exact, loose := map[string]float64{"": math.NaN()}, map[string]float64{}
	for i, level := range known {
		key := looseKey(level)
		_, taken := loose[key]
		if exact[level], loose[key] = float64(i), float64(i); taken {
			loose[key] = unknown
		}
	}
	codes, seen := make([]float64, len(c.ends)), map[string]float64{}
	for row := range codes {
		cell := c.Text(row)
		code, found := seen[cell]
		if !found {
			code = unknown
			if v, ok := loose[looseKey(c.levelName(row))]; ok {
				code = v
			}
			// As written comes first: in a file of few rows, the level "01" or "-" looks numeric.
			for _, name := range []string{c.levelName(row), cleanText(cell)} {
				if v, ok := exact[name]; ok {
					code = v
				}
			}
			seen[cell] = code
		}
		codes[row] = code
	}
	return codes
}

// levelName is empty for a missing cell. In a column of numbers, 1 and 1.0 are one level.
func (c *Column) levelName(row int) string {
	switch cell := c.Text(row); {
	case c.missing(cell, Category) || c.numbers != nil && math.IsNaN(c.numbers[row]):
		return ""
	case c.numbers != nil && c.notation.unit == "" && math.Abs(c.numbers[row]) < 1e15:
		return strconv.FormatFloat(c.numbers[row], 'f', -1, 64)
	default:
		return cleanText(cell)
	}
}

func sortedLevels(counts map[string]int) []string {
	type level struct {
		name  string
		value float64
	}
	levels := make([]level, 0, len(counts))
	for name := range counts {
		value, _, ok := parseNumber(name, "point")
		if !ok {
			value = math.Inf(1)
		}
		levels = append(levels, level{name, value})
	}
	slices.SortFunc(levels, func(a, b level) int { return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.name, b.name)) })
	names := make([]string, len(levels))
	for i, l := range levels {
		names[i] = l.name
	}
	return names
}

// looseKey is equal for spellings that differ only in letter case, width, a
// final full stop, or the way a number is written.
func looseKey(level string) string {
	if value, _, ok := parseNumber(level, "point"); ok && math.Abs(value) < 1e15 {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strings.TrimSuffix(strings.ToLower(norm.NFKC.String(level)), ".")
}

// cleanText gives names that look alike the same bytes: composed accents,
// single spaces, and no invisible characters.
func cleanText(text string) string {
	words := strings.FieldsFunc(norm.NFC.String(text), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' || r == '\u200b'
	})
	return strings.Join(words, " ")
}
