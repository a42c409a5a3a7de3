// Package display writes numbers and cells as a reader sees them, on pages and in sentences.
package display

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
	"basislab/models/table/notation"
)

// absent stands for a value that is missing or not finite.
const absent = "–"

// Number rounds to significant digits, with an exponent only for the very large or small.
func Number[F ~float64](value F, digits int) string {
	// From here on, a row of zeros is harder to read than an exponent.
	const leastWithExponent = 1e10

	v := float64(value)
	if !dense.IsFinite(v) {
		return absent
	}
	text := strconv.FormatFloat(v, 'g', digits, 64)
	if math.Abs(v) < 1 || math.Abs(v) >= leastWithExponent {
		return text
	}
	rounded, _ := strconv.ParseFloat(text, 64) // FormatFloat wrote it
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Percent writes a share to a tenth of a percent.
func Percent[F ~float64](share F) string {
	if math.IsNaN(float64(share)) {
		return absent
	}
	text := strconv.FormatFloat(100*float64(share), 'f', 1, 64)
	return strings.TrimSuffix(text, ".0") + "%"
}

// FromLog writes the number whose logarithm is given, however large or small it is.
func FromLog[F ~float64](log F) string {
	// A float64 overflows a little beyond this power of ten.
	const mostDecades = 300

	decades := float64(log) / math.Ln10
	if math.Abs(decades) > mostDecades {
		return fmt.Sprintf("1e%+.0f", decades)
	}
	return Number(math.Exp(float64(log)), 3)
}

// Amount writes a quantity of a variable to three digits, with the variable's unit if it has one.
func Amount[F ~float64](of models.Variable, value F) string {
	return strings.TrimSpace(Number(value, 3) + " " + of.Unit)
}

// Cell writes a raw value as the user would: a level by its name, a date as a date, and a number to so many digits.
func Cell(v models.Variable, raw float64, digits int) string {
	switch {
	case math.IsNaN(raw), v.Type == table.Category && raw < 0:
		return absent
	case v.Type == table.Category:
		return v.Levels[int(raw)]
	case v.Type == table.Date:
		return notation.FormatDate(raw)
	}
	return Number(raw, digits+sharedDigits(v))
}

// sharedDigits counts the leading digits that a variable's values have in common, as 1990 to 1999 have two or three.
// They do nothing to tell the values apart.
func sharedDigits(v models.Variable) int {
	// With a cell's own seven, this comes to the sixteen digits that a float64 holds.
	const most = 9

	low, high := v.Range()
	size := max(math.Abs(low), math.Abs(high))
	digits := math.Log10(size / (high - low))
	return int(min(max(digits, 0), most))
}

// Baseline names the prediction that uses no input, for a task.
func Baseline(task string) string {
	if task == models.Classification {
		return "the commonest class"
	}
	return "the mean"
}

// Sentences joins those of some sentences that are not empty.
func Sentences(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
}
