package notation

import (
	"slices"
	"strings"
)

var missingMarks = []string{"", "?", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A", "<NA>", `\N`}

// longestMissingMark spares most words the comparisons. No mark in this file has more bytes.
const longestMissingMark = 8

// MissingMarks lists the cells that mean no value in a column of any type.
func MissingMarks() []string { return slices.Clone(missingMarks) }

// IsMissingLevel reports whether a cell means no value even among categories, where "None" or "-" can be a level.
func IsMissingLevel(cell string) bool {
	return len(cell) <= longestMissingMark && slices.Contains(missingMarks, cell)
}

// IsMissingValue reports whether a cell means no value among numbers or dates.
func IsMissingValue(cell string) bool {
	if len(cell) > longestMissingMark {
		return false
	}
	if slices.Contains(missingMarks, cell) {
		return true
	}
	switch strings.ToLower(cell) {
	case "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none", "nil", "missing", ".", "-", "--", "---", "–", "—":
		return true
	case "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv": // a spreadsheet's errors
		return true
	}
	return false
}
