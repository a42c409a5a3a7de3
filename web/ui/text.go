package ui

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"basislab/experiments"
	"basislab/experiments/views/display"
)

// MaxPastedBytes bounds a table that is pasted.
const MaxPastedBytes = 32 << 20

func Automatic(settled string) string { return strings.TrimSuffix("automatic: "+settled, ": ") }

func BlankIfZero(line int) string {
	if line == 0 {
		return ""
	}
	return strconv.Itoa(line)
}

// Score writes a score that was stored as null if it was not finite.
func Score(v *experiments.Float, digits int) string {
	if v == nil {
		return "–"
	}
	return display.Number(*v, digits)
}

// Sentence gives a message, which is worded to follow a colon, a capital and a full stop.
func Sentence(message string) string { return Capital(strings.TrimSuffix(message, ".")) + "." }

func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
