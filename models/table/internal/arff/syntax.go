package arff

import (
	"regexp"
	"strings"
)

// The bytes that may separate values.
const (
	commas         = ","
	commasOrSpaces = ", \t"
)

// indexOutsideQuotes returns the index of the first byte of a set that is outside quotes, or the length of the text.
func indexOutsideQuotes(text, set string) int {
	var openQuote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case openQuote != 0 && c == '\\':
			i++
		case openQuote != 0 && c == openQuote:
			openQuote = 0
		case openQuote != 0:
		case isQuote(c) && startsValue(text, i): // so that O'Brien needs no quotes
			openQuote = c
		case strings.IndexByte(set, c) >= 0:
			return i
		}
	}
	return len(text)
}

func isQuote(c byte) bool { return c == '\'' || c == '"' }

func startsValue(text string, i int) bool {
	return i == 0 || strings.IndexByte(commasOrSpaces+"{", text[i-1]) >= 0
}

func withoutComment(line string) string {
	if !strings.Contains(line, "%") {
		return line
	}
	return strings.TrimSpace(line[:indexOutsideQuotes(line, "%")])
}

// split returns up to some number of values, still in their quotes.
func split(text, separators string, most int) []string {
	var values []string
	for len(values) < most {
		text = strings.TrimSpace(text)
		end := indexOutsideQuotes(text, separators)
		values = append(values, strings.TrimSpace(text[:end]))
		if end == len(text) {
			break
		}
		text = strings.TrimPrefix(strings.TrimSpace(text[end:]), ",")
	}
	return values
}

var escapePattern = regexp.MustCompile(`\\.`)

func unquote(value string) string {
	last := len(value) - 1
	if last < 1 || !isQuote(value[0]) || value[last] != value[0] {
		return value
	}
	return escapePattern.ReplaceAllStringFunc(value[1:last], unescape)
}

func unescape(escape string) string {
	switch escape {
	case `\n`:
		return "\n"
	case `\r`:
		return "\r"
	case `\t`:
		return "\t"
	}
	return escape[1:]
}
