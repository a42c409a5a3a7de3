package ui

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"basislab/experiments"
	"basislab/experiments/views/display"
)

// Sentence gives a message, which is worded to follow a colon, a capital and a full stop.
func Sentence(text string) string { return Capital(strings.TrimSuffix(text, ".")) + "." }

// Capital puts a text's first letter in upper case.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Score writes a score to some significant digits, or a dash for one that was stored as null because it was not finite.
func Score(score *experiments.Float, digits int) string {
	if score == nil {
		return "–"
	}
	return display.Number(*score, digits)
}

// BlankIfZero writes a number for which 0 means that it is not set.
func BlankIfZero(number int) string {
	if number == 0 {
		return ""
	}
	return strconv.Itoa(number)
}

// ByKey yields a map's entries in the order of their keys, so that a page is the same each time.
func ByKey[V any](entries map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if !yield(key, entries[key]) {
				return
			}
		}
	}
}
