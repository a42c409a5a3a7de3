package export

// This file has what the exports know of how a table writes its values. They
// read less than the table reader does. What they read, they read as it does,
// and the rest they refuse, so that none gives another answer than predict.

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"basislab/models"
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

// largestExactLevel bounds the levels that are compared by value, as in the table reader.
// Longer codes may differ in digits that a double drops.
const largestExactLevel = 1e15

// looseKey is equal for the spellings that predict takes for one level: those that
// differ in letter case, width, a final full stop, or the way a number is written.
func looseKey(level string) string {
	value, ok := plainNumber(level)
	if ok && math.Abs(value) < largestExactLevel {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return notation.FoldText(level)
}

func looseKeys(levels []string) []string {
	keys := make([]string, len(levels))
	for i, level := range levels {
		keys[i] = looseKey(level)
	}
	return keys
}
