package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"basislab/internal/message"
)

// gapCodes are the numbers that instruments and archives write where they have no value, with either sign.
var gapCodes = func() map[float64]bool {
	// The ends of 16-bit and 32-bit integers, and the fill values of climate files.
	codes := map[float64]bool{32767: true, 32768: true, 65535: true, 2147483647: true, 2147483648: true, 1e20: true, 1e30: true}
	for digits := 1; digits <= 9; digits++ {
		for _, fraction := range []string{"", ".9", ".99", ".999"} {
			code, _ := strconv.ParseFloat(strings.Repeat("9", digits)+fraction, 64)
			codes[code] = true
		}
	}
	for _, code := range []float64{777, 888, 7777, 8888, 998, 9998, 999.25} { // surveys' other refusals; well logs
		codes[code] = true
	}
	return codes
}()

// Question returns what must be asked before a model learns from the column as some type: whether a number such as
// -999, far from all others, is a mark for a gap. Predictions need not ask, since the model knows the answer.
func (c *Column) Question(as Type) error {
	if as != Number || c.table.noQuestions {
		return nil
	}
	values, err := c.Values(as)
	if err != nil {
		return err
	}
	low, high := extremes(values, func(float64) bool { return true })
	if !isGapCode(low) && !isGapCode(high) {
		return nil
	}
	low, high = extremes(values, func(v float64) bool { return !isGapCode(v) })
	if low >= high { // the rest has no range to lie outside
		return nil
	}
	outside := map[float64]int{}
	for _, v := range values {
		if v < low || v > high {
			outside[v]++
		}
	}
	answered := c.style.numbersAmong(c.table.given.NotMissing, c.decimal)
	isSuspect := func(v float64) bool {
		return outside[v] > 0 && standsApart(v, outside[v], low, high) && !slices.Contains(answered, v)
	}
	row := slices.IndexFunc(values, isSuspect)
	if row < 0 {
		return nil
	}
	least, greatest := extremes(values, func(v float64) bool { return !isSuspect(v) })
	return c.errorAt(row, fmt.Sprintf("looks like a mark for a missing value: it is in %s, "+
		"and the other values lie from %.4g to %.4g; add %s to the missing setting or, "+
		"if it is a real value, to the not-missing setting",
		message.Count(outside[values[row]], "row"), least, greatest, c.Text(row)))
}

func isGapCode(v float64) bool { return gapCodes[math.Abs(v)] }

// extremes returns the least and the greatest of the values that count, gaps aside.
func extremes(values []float64, counts func(float64) bool) (low, high float64) {
	low = math.Inf(1)
	high = math.Inf(-1)
	for _, v := range values {
		if v < low && counts(v) {
			low = v
		}
		if v > high && counts(v) {
			high = v
		}
	}
	return low, high
}

// standsApart reports whether a code, which some rows have, is unlikely to be a measurement like those from low to high.
func standsApart(code float64, rows int, low, high float64) bool {
	// A short code, such as 9 or 99, is a common number too, so it must come more than once.
	const shortCode = 99
	// A code stands apart if it lies so many times the range of the rest beyond them.
	const farRanges = 2
	isLoneShortCode := math.Abs(code) <= shortCode && rows == 1
	isSmallPositive := code > 0 && code < shortCode
	if isLoneShortCode || isSmallPositive {
		return false
	}
	isOnlyNegative := code < 0 && low >= 0
	distance := max(low-code, code-high)
	return isOnlyNegative || distance > farRanges*(high-low)
}
