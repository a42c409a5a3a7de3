package grid

import (
	"slices"
	"strings"

	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// profile is what a table's rows look like. Titles, headers and comments are the lines that differ from it.
type profile struct {
	// width is the number of cells that a row must have.
	width int
	// numeric marks the columns that hold numbers or dates.
	numeric []bool
	// delimiter is the name of the one that separates the cells.
	delimiter string
	// marks are the user's marks for a gap.
	marks []string
}

// measure finds the table's width and its numeric columns. Titles come first, so it judges by the later half of the records.
func (p *profile) measure(head []source.Record) {
	p.width = max(CommonWidth(head), 1)
	p.numeric = make([]bool, p.width)
	for j := range p.numeric {
		var values, words int
		for _, r := range head[len(head)/2:] {
			switch {
			case len(r.Cells) != p.width || p.isGap(r.Cells[j]):
			case notation.IsValue(r.Cells[j]):
				values++
			default:
				words++
			}
		}
		p.numeric[j] = values > 0 && values >= words
	}
}

// CommonWidth returns the most frequent number of cells outside comments. On a tie, the later wins.
func CommonWidth(head []source.Record) int {
	counts := map[int]int{}
	width := 0
	for _, r := range head {
		if isCommentMark(r.Cells[0]) || strings.HasPrefix(r.Cells[0], "# ") {
			continue
		}
		n := len(r.Cells)
		counts[n]++
		if counts[n] > counts[width] || counts[n] == counts[width] && n > 1 {
			width = n
		}
	}
	return width
}

func (p *profile) isGap(cell string) bool {
	return notation.IsMissingValue(cell) || slices.Contains(p.marks, cell)
}

func (p *profile) hasNumbers() bool { return slices.Contains(p.numeric, true) }

// inColumns drops the cells beyond the columns that were measured.
func (p *profile) inColumns(cells []string) []string { return cells[:min(len(cells), len(p.numeric))] }

// census counts the values and the words among the cells of the numeric columns.
func (p *profile) census(cells []string) (values, words int) {
	for j, cell := range p.inColumns(cells) {
		switch {
		case !p.numeric[j]:
		case notation.IsValue(cell):
			values++
		case !p.isGap(cell):
			words++
		}
	}
	return values, words
}

// fits reports whether a record has the width and the types of a row.
func (p *profile) fits(r source.Record) bool {
	values, words := p.census(r.Cells)
	return len(r.Cells) >= p.width && words == 0 && (values > 0 || !p.hasNumbers())
}

// repeatsLevel reports whether record i shares a category with a different record below.
func (p *profile) repeatsLevel(head []source.Record, i int) bool {
	for j := range p.inColumns(head[i].Cells) {
		if !p.numeric[j] && repeatsCell(head, i, j) {
			return true
		}
	}
	return false
}

// repeatsCell reports whether cell j of record i comes again in a different record below.
func repeatsCell(head []source.Record, i, j int) bool {
	cells := head[i].Cells
	return cells[j] != "" && slices.ContainsFunc(head[i+1:], func(r source.Record) bool {
		return j < len(r.Cells) && r.Cells[j] == cells[j] && !slices.Equal(r.Cells, cells)
	})
}

// distinctCells counts the different texts in column j of some records.
func distinctCells(records []source.Record, j int) int {
	seen := map[string]bool{}
	for _, r := range records {
		if j < len(r.Cells) {
			seen[r.Cells[j]] = true
		}
	}
	return len(seen)
}

// commentMarks start a comment in the programs that write columns between spaces.
var commentMarks = []string{"#", "##", "%", "//", ";", "!"}

func isCommentMark(cell string) bool { return slices.Contains(commentMarks, cell) }

// looksLikeComment reports whether a record starts as a comment does. #N/A does not.
func looksLikeComment(r source.Record) bool {
	first := r.Cells[0]
	return isCommentMark(first) || strings.HasPrefix(first, "#") && !notation.IsMissingValue(first)
}

// startsWithCommentMark reports whether record i starts with such a mark, standing alone, that is no column's name.
// Between spaces it never is a name. Between tabs it is one if the column below it could number the rows.
func (p *profile) startsWithCommentMark(head []source.Record, i int) bool {
	first := head[i].Cells[0]
	if !isCommentMark(first) {
		return false
	}
	rows := head[i+1:]
	isNoCounter := first == "#" && distinctCells(rows, 0) < len(rows)
	return p.delimiter == "space" || p.delimiter == "tab" && isNoCounter
}

func isFilled(cell string) bool { return cell != "" }

func countFilled(cells []string) int {
	filled := 0
	for _, cell := range cells {
		if cell != "" {
			filled++
		}
	}
	return filled
}

// withoutEmptyEnd drops the empty cells that follow the last filled one.
func withoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
