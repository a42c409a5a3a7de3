package notation

import "regexp"

var (
	// unitPattern matches a dash, anything in brackets or with a sign such as / or °, an SI unit, or another common one.
	unitPattern = regexp.MustCompile(`(?i)^(-|[(\[].*[)\]]|.*[/%°^²³·$€£‰].*|` +
		`[kmµμunpcdg]?(m|g|s|l|v|a|w|j|n|k|pa|hz|mol|wh|bar|ohm|Ω|ev|cal|m2|m3)|` +
		`h|hr|d|min|sec|yr|lbs?|ft|in|t|(?-i:C)|f|deg|deg ?[cf]|rad|rpm|pp[mb]|psi|db|atm|usd|eur|gbp|a\.?u\.?|` +
		`(day|week|month|year|hour|minute|second|metre|meter|degree|gram|unit|count)s?|text|date|none)$`)

	// quantityPattern matches a number, perhaps a space, then letters and signs such as kg, °C, m/s or cm-1.
	quantityPattern = regexp.MustCompile(`^([-+−]?[.,]?\d(?:[\d.,']|[eE][-+]?\d)*)[ \x{a0}\x{202f}]?` +
		`([\pL°‰][\pL°‰/%^²³·]{0,11}-?\d?)$`)

	censoredPattern = regexp.MustCompile(`^(?:[<>]=?|[≤≥]) *(.+)$`)
)

// IsUnit reports whether a text looks like a unit of measurement.
func IsUnit(text string) bool { return unitPattern.MatchString(text) }

// CutUnit splits a cell such as "12.5 kg". For any other cell, the unit is empty.
func CutUnit(cell string) (number, unit string) {
	if len(cell) > longestNumber || IsNumber(cell) {
		return cell, ""
	}
	match := quantityPattern.FindStringSubmatch(cell)
	if match == nil || !IsNumber(match[1]) {
		return cell, ""
	}
	return match[1], match[2]
}

// IsCensored reports whether a cell is only known to lie beyond a limit, as "<5" and "<LOD" are.
func IsCensored(cell string) bool { return censoredPattern.MatchString(cell) }

// CensoringLimit returns the limit of such a cell, as it is written.
func CensoringLimit(cell string) (limit string, ok bool) {
	match := censoredPattern.FindStringSubmatch(cell)
	if match == nil {
		return "", false
	}
	return match[1], true
}
