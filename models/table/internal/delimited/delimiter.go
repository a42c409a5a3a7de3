package delimited

import (
	"bytes"
	"regexp"
	"strings"

	"basislab/models/table/internal/grid"
	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// delimiters are tried in this order, and the first wins a tie.
var delimiters = []struct {
	name string
	mark byte
}{
	{name: "tab", mark: '\t'},
	{name: "semicolon", mark: ';'},
	{name: "pipe", mark: '|'},
	{name: "comma", mark: ','},
	{name: "space", mark: ' '},
}

// chooseDelimiter takes the delimiter under which most lines have one width and most cells look like single values.
func chooseDelimiter(job *source.Job, sample []byte) string {
	best := "comma"
	bestScore := 0.0
	for _, d := range delimiters {
		head := sampleRecords(job, sample, d.mark)
		width := grid.CommonWidth(head)
		if width == 1 && isOneColumnOfValues(head) && bytes.ContainsAny(sample, ", ") {
			return d.name
		}
		score, numbers := scoreSplit(head, width)
		splitsPhrases := d.mark == ' ' && numbers == 0
		if width > 1 && !splitsPhrases && score > bestScore {
			best = d.name
			bestScore = score
		}
	}
	return best
}

// sampleRecords splits the first lines that the settings leave in. A fault in them is found when the file is read.
func sampleRecords(job *source.Job, sample []byte, delimiter byte) []source.Record {
	const enoughRecords = 100
	records := newSplitter(bytes.NewReader(sample), delimiter)
	var head []source.Record
	for len(head) < enoughRecords {
		r, err := records.next()
		if err != nil {
			break
		}
		filled := source.Trim(r.Cells)
		if filled > 0 && r.Line >= job.Header && !job.Skipped.Has(r.Line) {
			head = append(head, r.Clone())
		}
	}
	return head
}

// joinedCells matches text that looks like several cells left in one.
var joinedCells = regexp.MustCompile(`[,;|\t]|\d +[-+\d]`)

// scoreSplit counts the records of a width, less a penalty for each cell that looks like several. It counts their numbers too.
func scoreSplit(head []source.Record, width int) (score float64, numbers int) {
	const penalty = 0.9 // of a cell's share of its record: below 1, so that a record of such cells still counts for something
	for _, r := range head {
		if len(r.Cells) != width {
			continue
		}
		score++
		for _, cell := range r.Cells {
			if notation.IsNumber(cell) {
				numbers++
			} else if joinedCells.MatchString(cell) {
				score -= penalty / float64(width)
			}
		}
	}
	return score, numbers
}

// isOneColumnOfValues recognises one name above values such as "0,5" or "12 kg", which hold a delimiter.
func isOneColumnOfValues(head []source.Record) bool {
	name := head[0].Cells[0]
	if len(head) < 2 || strings.Contains(name, ",") || notation.IsNumber(name) {
		return false
	}
	for _, r := range head[1:] {
		cell := r.Cells[0]
		_, unit := notation.CutUnit(cell)
		isQuantity := unit != "" && !strings.Contains(name, " ")
		belongs := isQuantity || notation.IsValue(cell) || notation.IsMissingValue(cell) || grid.IsTotal(cell)
		if len(r.Cells) > 1 || !belongs {
			return false
		}
	}
	return true
}
