package arff

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

// javaDateFormat is a pattern of Java's SimpleDateFormat, in which ARFF declares its dates.
type javaDateFormat struct {
	pattern string
	layouts []string // Go's; none if the pattern has a field that Go lacks
}

var (
	javaDateToken = regexp.MustCompile(`'[^']*'|y+|M+|d+|H+|h+|m+|s+|S+|a+|E+|Z+|X+|z+|D+|.`)
	// javaDateFields gives Go's layout for each field, without padding where Go has such a one.
	javaDateFields = map[string]string{
		"y": "2006", "yy": "06", "yyy": "2006", "yyyy": "2006", "M": "1", "MM": "1", "MMM": "Jan", "MMMM": "January",
		"d": "2", "dd": "2", "DDD": "002", "H": "15", "HH": "15", "h": "3", "hh": "3", "m": "4", "mm": "4", "s": "5", "ss": "5",
		"a": "PM", "aa": "PM", "E": "Mon", "EE": "Mon", "EEE": "Mon", "EEEE": "Monday",
		"Z": "Z0700", "X": "Z07", "XX": "Z0700", "XXX": "Z07:00", "z": "MST", "zzz": "MST",
	}
	// paddedDateFields serve patterns such as yyyyMMdd, in which only its width ends a field.
	paddedDateFields = map[string]string{"MM": "01", "dd": "02", "hh": "03", "mm": "04", "ss": "05"}
)

func newJavaDateFormat(pattern string) *javaDateFormat {
	const longestPattern = 100 // bounds the work for each cell
	format := &javaDateFormat{pattern: pattern}
	if len(pattern) > longestPattern {
		return format
	}
	var padded, unpadded strings.Builder
	for _, token := range javaDateToken.FindAllString(pattern, -1) {
		layout, ok := layoutOfToken(token)
		if !ok {
			return format
		}
		unpadded.WriteString(layout)
		padded.WriteString(cmp.Or(paddedDateFields[token], layout))
	}
	format.layouts = []string{padded.String(), unpadded.String()}
	return format
}

// layoutOfToken translates a field or some literal text, unless it is a field that Go lacks.
func layoutOfToken(token string) (layout string, ok bool) {
	if layout, ok := javaDateFields[token]; ok {
		return layout, true
	}
	first := token[0]
	switch {
	case first == 'S': // the fraction of a second
		return strings.Repeat("0", len(token)), true
	case 'A' <= first && first <= 'Z', 'a' <= first && first <= 'z':
		return "", false
	}
	return strings.Trim(token, "'"), true
}

func (f *javaDateFormat) parse(cell string) (time.Time, bool) {
	for _, layout := range f.layouts {
		date, err := time.ParseInLocation(layout, cell, time.UTC)
		if err != nil {
			continue
		}
		if !strings.Contains(f.pattern, "y") { // Go starts from the year 0, and Java from 1970
			date = date.AddDate(1970, 0, 0)
		}
		return date, true
	}
	return time.Time{}, false
}
