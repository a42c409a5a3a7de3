package table

import (
	"bytes"
	"regexp"
	"strings"
)

// joinedCells matches text that looks like several cells left in one.
var joinedCells = regexp.MustCompile(`[,;|\t]|\d +[-+\d]`)

// chooseDelimiter takes the delimiter under which most lines have one width and most cells look like single values.
func (job *reading) chooseDelimiter(sample []byte) string {
	best := "comma"
	bestScore := 0.0
	for _, d := range delimiters {
		head := job.sampleRecords(sample, d.mark)
		width := commonWidth(head)
		if width == 1 && isOneColumnOfValues(head) && bytes.ContainsAny(sample, ", ") {
			return d.name
		}
		score, numbers := scoreSplit(head, width)
		if width > 1 && (d.mark != ' ' || numbers > 0) && score > bestScore {
			best = d.name
			bestScore = score
		}
	}
	return best
}

// sampleRecords splits the first lines that the settings leave in. A fault in them is found when the file is read.
func (job *reading) sampleRecords(sample []byte, delimiter rune) []record {
	const enough = 100
	next := split(bytes.NewReader(sample), delimiter)
	var head []record
	for len(head) < enough {
		r, err := next()
		if err != nil {
			break
		}
		if trim(r.cells) > 0 && r.line >= job.Options.Header && !job.skipped.has(r.line) {
			head = append(head, r.clone())
		}
	}
	return head
}

// scoreSplit counts the records of a width, less most of a record's share for each cell that looks like several.
func scoreSplit(head []record, width int) (score float64, numbers int) {
	const penalty = 0.9
	for _, r := range head {
		if len(r.cells) != width {
			continue
		}
		score++
		for _, cell := range r.cells {
			if IsNumber(cell) {
				numbers++
			} else if joinedCells.MatchString(cell) {
				score -= penalty / float64(width)
			}
		}
	}
	return score, numbers
}

// isOneColumnOfValues recognises one name above values such as "0,5" or "12 kg", which hold a delimiter.
func isOneColumnOfValues(head []record) bool {
	name := head[0].cells[0]
	if len(head) < 2 || strings.Contains(name, ",") || IsNumber(name) {
		return false
	}
	for _, r := range head[1:] {
		cell := r.cells[0]
		_, unit := cutUnit(cell)
		isQuantity := unit != "" && !strings.Contains(name, " ")
		if len(r.cells) > 1 || !isValue(cell) && !isQuantity && !isMissing(cell, Number) && !isTotal(cell) {
			return false
		}
	}
	return true
}
