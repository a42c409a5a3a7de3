package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// evidence is what one number shows of its file's decimal mark.
type evidence int

const (
	showsNothing evidence = iota // 12
	showsPoint                   // 1.5, 1,234,567
	showsComma                   // 1,5, 1.234,5
	unsurePoint                  // 1.234
	unsureComma                  // 1,234
	kindsOfEvidence
)

var (
	typography = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'",
		"$", "", "€", "", "£", "", "¥", "")
	// Digits in threes, or in the Indian twos, then the fraction and the exponent.
	pointNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}(([, ']\d{3})+|(,\d\d)+,\d{3}))(\.\d*)?([eEdD][-+]?\d+)?$`)
	commaNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?([eEdD][-+]?\d+)?$`)
	fromPoint   = strings.NewReplacer(",", "", " ", "", "'", "", "d", "e", "D", "e")
	fromComma   = strings.NewReplacer(".", "", " ", "", "'", "", ",", ".", "d", "e", "D", "e")
)

// IsNumber reports whether a cell is a number under either decimal mark.
func IsNumber(cell string) bool {
	_, _, ok := parseNumber(cell, "point")
	if !ok {
		_, _, ok = parseNumber(cell, "comma")
	}
	return ok
}

// parseNumber reads a finite number written with the given decimal mark.
func parseNumber(cell, decimal string) (value float64, shows evidence, ok bool) {
	mark, marks, digits, plain := -1, 0, 0, true
	var whole uint64 // the digits, without the mark
	for i := range len(cell) {
		switch c := cell[i]; {
		case c-'0' <= 9:
			whole, digits = 10*whole+uint64(c-'0'), digits+1
		case c == '.' || c == ',':
			mark, marks = i, marks+1
		case c != 'e' && c != 'E' && (c != '-' && c != '+' || i == len(cell)-1):
			return parseDressed(cell, decimal)
		default:
			plain = plain && i == 0 && c < 'E' // a leading sign
		}
	}
	// What remains is nearly every cell of nearly every file.
	if marks > 1 || marks == 1 && (cell[mark] == ',') != (decimal == "comma") {
		return parseDressed(cell, decimal)
	}
	fraction := 0
	if marks == 1 {
		shows, fraction = showsPoint, len(cell)-mark-1
		if before := digits - fraction; plain && fraction == 3 && before > 0 && before <= 3 && cell[mark-before] != '0' {
			shows = unsurePoint
		}
		if cell[mark] == ',' {
			shows++
		}
	}
	if plain && digits > 0 && digits <= 15 { // both terms are exact, so one division rounds correctly (Clinger 1990)
		if value = float64(whole) / math.Pow10(fraction); cell[0] == '-' {
			value = -value
		}
		return value, shows, true
	}
	value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return value, shows, err == nil
}

// parseDressed reads a number with thousands marks, a currency, a percent
// sign or an accountant's minus.
func parseDressed(cell, decimal string) (float64, evidence, bool) {
	if len(cell) > 64 || !strings.ContainsAny(cell, "0123456789０１２３４５６７８９") {
		return 0, 0, false
	}
	cell = strings.TrimSpace(typography.Replace(width.Narrow.String(cell)))
	divisor := 1.0
	if rest, found := strings.CutSuffix(cell, "%"); found {
		cell, divisor = strings.TrimSpace(rest), 100
	}
	if rest, found := strings.CutSuffix(cell, "-"); found {
		cell = "-" + rest
	} else if strings.HasPrefix(cell, "(") && strings.HasSuffix(cell, ")") {
		cell = "-" + cell[1:len(cell)-1]
	}
	asPoint, asComma := pointNumber.MatchString(cell), commaNumber.MatchString(cell)
	var shows evidence
	switch {
	case asPoint && !asComma:
		shows = showsPoint
	case asComma && !asPoint:
		shows = showsComma
	case strings.Contains(cell, "."):
		shows = unsurePoint
	case strings.Contains(cell, ","):
		shows = unsureComma
	}
	plain := fromPoint
	if decimal == "comma" {
		plain, asPoint = fromComma, asComma
	}
	if !asPoint {
		return 0, shows, false
	}
	value, err := strconv.ParseFloat(plain.Replace(cell), 64)
	return value / divisor, shows, err == nil && !math.IsInf(value, 0)
}

var missingMarks = []string{"", "?", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A", "<NA>", `\N`}

// MissingMarks lists the cells that mean no value in a column of any type.
func MissingMarks() []string { return slices.Clone(missingMarks) }

// isMissing reports whether a cell is a usual mark for no value. Fewer marks
// count among categories, where "None" or "-" can be a level.
func isMissing(cell string, in Type) bool {
	if len(cell) > 8 {
		return false
	}
	if slices.Contains(missingMarks, cell) {
		return true
	}
	if in == Category {
		return false
	}
	switch strings.ToLower(cell) {
	case "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none", "nil", "missing", ".", "-", "--", "---", "–", "—",
		"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv":
		return true
	}
	return false
}
