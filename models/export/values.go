package export

// This file has what the exports know of how a table writes its values. They
// read less than the table reader does. What they read, they read as it does,
// and the rest they refuse, so that none gives another answer than predict.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"basislab/internal/message"
	"basislab/models"
	"basislab/models/table"
	"basislab/models/table/notation"
)

// numberPattern matches a plain number with a decimal point, in Go, Python, R and RE2 alike.
const numberPattern = `[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?`

var plainNumberPattern = regexp.MustCompile("^" + numberPattern + "$")

// variantCharacters matches a character that the table reader would compose, fold or drop: a control character,
// a combining accent, an unusual space, a superscript, a micro sign, a ligature, a full-width form and so on.
// R and ONNX cannot do that, so they refuse a text with one unless it is a level as it stands.
const variantCharacters = `[\x01-\x1f` + "\u007f-\u00a0\u00aa\u00b2-\u00b5\u00b9\u00ba\u00bc-\u00be\u0300-\u036f\u1100-\u11ff" +
	"\u2000-\u200b\u2026-\u202f\u205f-\u218f\u2460-\u24ff\u3000\u3099\u309a\u3200-\u33ff\ufb00-\uffef]"

func plainNumber(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && plainNumberPattern.MatchString(text)
}

func isPlainNumber(text string) bool { return plainNumberPattern.MatchString(text) }

// gapMarks lists the texts that stand for a gap in any column.
func gapMarks(m *models.Model) []string {
	return slices.Concat(notation.MissingMarks(), m.Reading.Missing)
}

// isNumbered reports whether a category's levels are all numbers.
func isNumbered(in models.Input) bool {
	return in.Levels != nil && !slices.ContainsFunc(in.Levels, func(level string) bool { return !isPlainNumber(level) })
}

// looseKey is equal for the spellings that predict takes for one level: those that
// differ in letter case, width, a final full stop, or the way a number is written.
func looseKey(level string) string {
	if value, ok := plainNumber(level); ok {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strings.TrimSuffix(strings.ToLower(norm.NFKC.String(level)), ".")
}

func looseKeys(levels []string) []string {
	keys := make([]string, len(levels))
	for i, level := range levels {
		keys[i] = looseKey(level)
	}
	return keys
}

func hasType(m *models.Model, as table.Type) bool {
	return slices.ContainsFunc(m.Inputs, func(in models.Input) bool { return in.Type == as })
}

const plainNumbers = "Numbers must be plain: 0.39 for 39%, with no unit, currency or thousands mark."

// numberNeeds is what every export needs of its numbers.
func numberNeeds(m *models.Model) (needs []string) {
	if hasType(m, table.Number) {
		needs = append(needs, plainNumbers)
	}
	if slices.ContainsFunc(m.Inputs, func(in models.Input) bool { return in.Unit == "days" }) {
		needs = append(needs, "A time such as 10:52:00 must be given as a fraction of a day.")
	}
	return needs
}

func gapNeeds(m *models.Model, usual string) string {
	if len(m.Reading.Missing) == 0 {
		return "A gap is " + usual + "."
	}
	return "A gap is " + usual + ", or " + message.QuoteList(m.Reading.Missing) + " as in the training table."
}

func (d dialect) needs(m *models.Model) []string {
	needs := numberNeeds(m)
	if m.Reading.Decimal == "comma" {
		needs = append(needs, "A number that is given as text has a decimal comma.")
	}
	if hasType(m, table.Date) {
		examples := map[string]string{"day-first": " or 21/07/2023", "month-first": " or 07/21/2023"}
		needs = append(needs, "A date must be "+d.dates+", or text such as 2023-07-21"+examples[m.Reading.DateOrder]+".")
	}
	return append(needs, gapNeeds(m, d.gaps))
}

func onnxNeeds(m *models.Model) []string {
	needs := numberNeeds(m)
	if hasType(m, table.Date) {
		needs = append(needs, "A date must be days since 1970.")
	}
	if !hasType(m, table.Category) {
		return append(needs, gapNeeds(m, "NaN"))
	}
	return append(needs, "A category is text, spelled as in the training table.", gapNeeds(m, `NaN or ""`))
}
