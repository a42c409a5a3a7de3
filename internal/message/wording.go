package message

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// longestText is the most characters of a user's text that a message shows whole.
	longestText = 60
	// keptText is the number of characters that remain of a longer one.
	keptText = 57
	// longestList is the most names that a message lists.
	longestList = 12
)

// Quote sets user text apart in a message, shortened if it is long.
func Quote(text string) string { return strconv.Quote(Shorten(text)) }

// Shorten cuts text that is too long for a message or a preview.
func Shorten(text string) string {
	start := text[:min(len(text), utf8.UTFMax*(longestText+1))] // a cell may hold megabytes
	runes := []rune(start)
	if len(runes) > longestText {
		return string(runes[:keptText]) + "…"
	}
	return text
}

// QuoteList quotes the first of some names, and counts the rest.
func QuoteList(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), longestList)] {
		quoted = append(quoted, Quote(name))
	}
	list := strings.Join(quoted, ", ")
	if len(names) > len(quoted) {
		return fmt.Sprintf("%s and %d more", list, len(names)-len(quoted))
	}
	return list
}

// Count writes "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// ListInWords writes "a, b and c". It needs at least one part.
func ListInWords(parts []string) string {
	last := len(parts) - 1
	if last < 1 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}

// ListNumbers writes "1, 4, 5".
func ListNumbers(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, ", ")
}
