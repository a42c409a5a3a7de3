package notation

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// The decimal marks, as settings and model files name them.
const (
	Point = "point"
	Comma = "comma"
)

// Evidence is what one number shows of its file's decimal mark.
type Evidence int

// The kinds of evidence.
const (
	ShowsNothing Evidence = iota // 12
	ShowsPoint                   // 1.5 or 1,234,567
	ShowsComma                   // 1,5 or 1.234,5
	UnsurePoint                  // 1.234
	UnsureComma                  // 1,234
	KindsOfEvidence
)

// IsUnsure reports whether the number has one value under a decimal point, and another under a decimal comma.
func (e Evidence) IsUnsure() bool { return e == UnsurePoint || e == UnsureComma }

const (
	// exactDigits is the most decimal digits that a float64 always holds exactly.
	exactDigits = 15
	// groupDigits is the number of digits after a thousands mark.
	groupDigits = 3
	// longestNumber keeps long text away from the regular expressions.
	longestNumber = 64
)

// IsNumber reports whether a cell is a number under either decimal mark.
func IsNumber(cell string) bool {
	_, _, ok := ParseNumber(cell, Point)
	if !ok {
		_, _, ok = ParseNumber(cell, Comma)
	}
	return ok
}

// IsValue reports whether a cell is a number or a date.
func IsValue(cell string) bool { return IsNumber(cell) || IsDate(cell) }

// ParseNumber reads a finite number that is written with the given decimal mark.
//
// Nearly every cell is a sign, up to 15 digits and a mark. Its value is digits/10^fraction. Both terms
// are exact, so the one division rounds correctly.
//
// Source: Clinger (1990), "How to read floating point numbers accurately".
// Cost: one pass and no allocation for such a cell.
func ParseNumber(cell, decimal string) (value float64, shows Evidence, ok bool) {
	var integer uint64 // the digits, without the mark
	var digits, marks, markAt int
	simple := true // no exponent, and no sign but a leading one
	for i := range len(cell) {
		switch c := cell[i]; {
		case '0' <= c && c <= '9':
			integer = 10*integer + uint64(c-'0')
			digits++
		case c == '.' || c == ',':
			markAt = i
			marks++
		case c == 'e' || c == 'E':
			simple = false
		case isSign(c) && i < len(cell)-1:
			simple = simple && i == 0
		default:
			return parseFormatted(cell, decimal)
		}
	}
	fraction := 0
	if marks > 0 {
		isComma := cell[markAt] == ','
		if marks > 1 || isComma != (decimal == Comma) {
			return parseFormatted(cell, decimal)
		}
		fraction = len(cell) - markAt - 1
		mayGroup := simple && fraction == groupDigits && isLeadingGroup(cell[:markAt], digits-fraction)
		shows = evidenceOfMark(isComma, mayGroup)
	}
	if !simple || digits == 0 || digits > exactDigits {
		value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
		return value, shows, err == nil
	}
	value = float64(integer) / math.Pow10(fraction)
	if cell[0] == '-' {
		value = -value
	}
	return value, shows, true
}

func isSign(c byte) bool { return c == '-' || c == '+' }

// isLeadingGroup reports whether the digits with which a text ends could stand before a thousands mark.
func isLeadingGroup(text string, digits int) bool {
	return digits > 0 && digits <= groupDigits && text[len(text)-digits] != '0'
}

// evidenceOfMark returns what a number's only mark shows. mayGroup says that it could be a thousands mark too.
func evidenceOfMark(isComma, mayGroup bool) Evidence {
	switch {
	case isComma && mayGroup:
		return UnsureComma
	case isComma:
		return ShowsComma
	case mayGroup:
		return UnsurePoint
	}
	return ShowsPoint
}

var (
	// typography turns typeset signs and spaces into ASCII, and drops currencies.
	typography = strings.NewReplacer(
		"−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'",
		"$", "", "€", "", "£", "", "¥", "")

	// These match digits in threes, or in the Indian twos, then the fraction and the exponent, which Fortran starts with D.
	pointNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}(([, ']\d{3})+|(,\d\d)+,\d{3}))(\.\d*)?([eEdD][-+]?\d+)?$`)
	commaNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?([eEdD][-+]?\d+)?$`)

	// These rewrite such numbers for strconv.
	fromPoint = strings.NewReplacer(",", "", " ", "", "'", "", "d", "e", "D", "e")
	fromComma = strings.NewReplacer(".", "", " ", "", "'", "", ",", ".", "d", "e", "D", "e")
)

// parseFormatted reads a number with thousands marks, a currency, a percent sign or an accountant's minus.
func parseFormatted(cell, decimal string) (float64, Evidence, bool) {
	if len(cell) > longestNumber || !strings.ContainsAny(cell, "0123456789０１２３４５６７８９") {
		return 0, ShowsNothing, false
	}
	number, divisor := withoutSymbols(cell)
	fitsPoint := pointNumber.MatchString(number)
	fitsComma := commaNumber.MatchString(number)
	shows := ShowsNothing
	switch {
	case fitsPoint && !fitsComma:
		shows = ShowsPoint
	case fitsComma && !fitsPoint:
		shows = ShowsComma
	case strings.Contains(number, "."):
		shows = UnsurePoint
	case strings.Contains(number, ","):
		shows = UnsureComma
	}
	switch {
	case decimal == Comma && fitsComma:
		number = fromComma.Replace(number)
	case decimal != Comma && fitsPoint:
		number = fromPoint.Replace(number)
	default:
		return 0, shows, false
	}
	value, err := strconv.ParseFloat(number, 64)
	return value / divisor, shows, err == nil && !math.IsInf(value, 0)
}

// withoutSymbols drops a currency or a percent sign, and moves an accountant's minus, as in 5- or (5), to the front.
// The divisor is 100 for a percentage, and otherwise 1.
func withoutSymbols(cell string) (number string, divisor float64) {
	number = strings.TrimSpace(typography.Replace(width.Narrow.String(cell)))
	divisor = 1
	if rest, found := strings.CutSuffix(number, "%"); found {
		number = strings.TrimSpace(rest)
		divisor = 100
	}
	if rest, found := strings.CutSuffix(number, "-"); found {
		return "-" + rest, divisor
	}
	if strings.HasPrefix(number, "(") && strings.HasSuffix(number, ")") {
		return "-" + number[1:len(number)-1], divisor
	}
	return number, divisor
}
