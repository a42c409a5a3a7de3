package xlsx

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"basislab/models/table/notation"
)

// numberFormat is what a cell's format shows a stored number as. Nothing else tells a date from a number.
type numberFormat uint8

const (
	plainNumber numberFormat = iota
	calendarDate
	clockTime // a time of day or a duration
)

// builtInFormat knows the formats that a workbook need not list. Those from 27 to 81 are East Asian and Thai.
// Source: ECMA-376, part 1, 18.8.30.
func builtInFormat(id int) numberFormat {
	within := func(first, last int) bool { return id >= first && id <= last }
	switch {
	case within(18, 21), within(45, 47), within(32, 35), within(55, 56), within(75, 76), within(78, 80):
		return clockTime
	case within(14, 22), within(27, 36), within(50, 58), within(71, 81):
		return calendarDate
	}
	return plainNumber
}

var (
	// formatLiteral matches what a format code shows as it is, or does not show: quoted text, an escaped character,
	// padding, the word General, and a colour, condition or locale in brackets.
	formatLiteral = regexp.MustCompile(`(?i)"[^"]*"|\\.|[_*].|general|am/pm|a/p|\[[^\]]*\]`)
	elapsedTime   = regexp.MustCompile(`(?i)^\[(h+|m+|s+)\]$`)
)

// formatOfCode reads a code such as dd/mm/yyyy, [h]:mm or 0 "marks".
func formatOfCode(code string) numberFormat {
	fields := formatLiteral.ReplaceAllStringFunc(code, func(literal string) string {
		if elapsedTime.MatchString(literal) {
			return "h"
		}
		return ""
	})
	fields, _, _ = strings.Cut(strings.ToLower(fields), ";") // the section for positive numbers
	hasTime := strings.ContainsAny(fields, "hs")
	// Seconds may have a fraction. Any other place for a digit makes the letters a unit, as in 0.0 mm.
	hasDigits := strings.ContainsAny(fields, "0#?") && !strings.Contains(fields, "s.0") && !strings.Contains(fields, "h.0")
	hasMonth := strings.Contains(fields, "m") && !hasTime // beside h or s, m is minutes
	switch {
	case hasDigits:
		return plainNumber
	case hasMonth || strings.ContainsAny(fields, "yd"):
		return calendarDate
	case hasTime:
		return clockTime
	}
	return plainNumber
}

// numberText writes a stored number as a CSV would have it, with all its digits.
func (b *workbook) numberText(stored string, style int) string {
	const lastDay = 2958465 // 31 December 9999
	format := plainNumber
	if style >= 0 && style < len(b.styles) {
		format = b.styles[style]
	}
	if format != plainNumber {
		days, err := strconv.ParseFloat(stored, 64)
		if err == nil && math.Abs(days) <= lastDay {
			return b.timeText(days, format)
		}
	}
	if b.decimal == notation.Comma {
		return strings.Replace(stored, ".", ",", 1)
	}
	return stored
}

// timeText writes a number of days as a date or as a time.
func (b *workbook) timeText(days float64, format numberFormat) string {
	const (
		// Day 60 is 29 February 1900, which never was, so the days before it count from a day later.
		falseLeapDay = 60
		// A longer duration, in 1927 and after, is a date of which only the time is shown.
		longestDuration = 10_000
	)
	milliseconds := int64(math.Round(days * notation.SecondsPerDay * 1000))
	if format == clockTime && math.Abs(days) < longestDuration {
		return notation.FormatClock(time.Duration(milliseconds) * time.Millisecond)
	}
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case b.from1904:
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	case days > 0 && days < falseLeapDay:
		epoch = epoch.AddDate(0, 0, 1)
	}
	return notation.FormatTime(time.UnixMilli(epoch.UnixMilli() + milliseconds))
}
