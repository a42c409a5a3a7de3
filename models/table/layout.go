package table

import (
	"fmt"
	"slices"
	"strings"

	"basislab/internal/message"
)

// The header is looked for in so many records, or fewer if they are very long.
const (
	headRecords  = 200
	maxHeadBytes = 64 << 20
)

// layout is where the table lies among a file's first records.
type layout struct {
	names, units []string
	unnamed      []bool
	numeric      []bool   // the columns that hold numbers or dates
	header       []string // as written, to know it when it is repeated
	headerLine   int      // −1 without a header
	// lastLineAbove is the last line before the rows.
	lastLineAbove int
	leastWidth    int // shorter rows are faulty
	notes         []message.Note

	delimiter string
	marks     []string // the user's marks for a gap
}

func declaredLayout(columns []declaration) layout {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.name
	}
	var l layout
	l.name(names, nil)
	return l
}

// findLayout finds the header and the first row among records that all hold something.
func (job *reading) findLayout(head []record) (layout, error) {
	l := layout{headerLine: -1, delimiter: job.table.Reading.Delimiter, marks: job.table.marks}
	l.measure(head)
	at := -1
	switch line := job.Options.Header; {
	case line > 0 && (len(head) == 0 || head[0].line != line):
		return l, message.Errorf("the header setting names line %d, which is empty, skipped or past the end of the file", line)
	case line > 0:
		at = 0
	case line == 0:
		at = l.findNames(head, job.Names)
		if at >= 0 {
			l.measure(head[at:])
		} else {
			at = l.guessHeader(head)
		}
	}
	if at < 0 {
		l.startWithoutHeader(head)
	} else {
		l.noteLinesAbove(head, at)
		l.startBelowHeader(head[at:], job.EveryRow)
	}
	return l, nil
}

func (l *layout) note(format string, args ...any) {
	l.notes = append(l.notes, message.Notef(format, args...))
}

func (l *layout) noteLinesAbove(head []record, start int) {
	if start > 0 {
		l.note("Skipped %s above the table, which starts on line %d.", message.Count(start, "line"), head[start].line)
	}
}

func (l *layout) startWithoutHeader(head []record) {
	first := max(slices.IndexFunc(head, func(r record) bool { return len(r.cells) >= l.leastWidth && !isComment(r) }), 0)
	l.note("The file has no header, so its columns are named column1, column2 and so on.")
	l.noteLinesAbove(head, first)
	if first > 0 {
		above := head[first-1]
		l.lastLineAbove = above.line + above.breaks
		if l.startsWithCommentMark(head, first-1) && len(above.cells) == l.leastWidth {
			l.note("Line %d was taken for a comment, as it has one name too few. "+
				"If %s is the first column's name, set header to %d.",
				above.line, above.cells[0], above.line)
		}
	}
	l.name(nil, nil)
}

// startBelowHeader takes the names from head[0], and passes the lines below it that are about the columns.
func (l *layout) startBelowHeader(head []record, everyRow bool) {
	l.header = head[0].cells
	l.headerLine = head[0].line
	var units []string
	last := 0
	for i := 1; i < len(head) && i <= maxDescriptionLines; i++ {
		r := head[i]
		isUnits := units == nil && l.isUnits(r) && (!everyRow || !onlyDashes(r))
		if !isUnits && !l.describesColumns(head, i, everyRow) {
			break
		}
		if isUnits {
			units = r.cells
			l.note("Line %d was read as the columns' units.", r.line)
		} else {
			l.note("Skipped line %d, which describes the columns and is no row.", r.line)
		}
		last = i
	}
	if l.lacksOneName(head[0]) {
		unnamed := "first"
		if l.leavesLastUnnamed(head, 0) {
			unnamed = "last"
		}
		l.note("Line %d has a name too few, so the %s column was taken to be the one without a name.", l.headerLine, unnamed)
	}
	l.lastLineAbove = head[last].line + head[last].breaks
	l.name(l.headerNames(head, 0), units)
}

// measure finds the table's width, and the columns in which the later records hold mostly values.
func (l *layout) measure(head []record) {
	l.leastWidth = max(commonWidth(head), 1)
	l.numeric = make([]bool, l.leastWidth)
	for j := range l.numeric {
		var values, words int
		for _, r := range head[len(head)/2:] {
			switch {
			case len(r.cells) != l.leastWidth || l.isGap(r.cells[j]):
			case isValue(r.cells[j]):
				values++
			default:
				words++
			}
		}
		l.numeric[j] = values > 0 && values >= words
	}
}

// commonWidth returns the most frequent number of cells outside comments; on a tie, the later.
func commonWidth(head []record) int {
	counts := map[int]int{}
	width := 0
	for _, r := range head {
		if slices.Contains(commentMarks, r.cells[0]) || strings.HasPrefix(r.cells[0], "# ") {
			continue
		}
		n := len(r.cells)
		counts[n]++
		if counts[n] > counts[width] || counts[n] == counts[width] && n > 1 {
			width = n
		}
	}
	return width
}

func isValue(cell string) bool { return IsNumber(cell) || isDate(cell) }

func (l *layout) isGap(cell string) bool {
	return isMissing(cell, Number) || slices.Contains(l.marks, cell)
}

// census counts a record's values and words in the numeric columns.
func (l *layout) census(cells []string) (values, words int) {
	for j, cell := range cells[:min(len(cells), len(l.numeric))] {
		switch {
		case !l.numeric[j]:
		case isValue(cell):
			values++
		case !l.isGap(cell):
			words++
		}
	}
	return values, words
}

func (l *layout) hasNumbers() bool { return slices.Contains(l.numeric, true) }

// fits reports whether a record has the width and the types of a data row.
func (l *layout) fits(r record) bool {
	values, words := l.census(r.cells)
	return len(r.cells) >= l.leastWidth && words == 0 && (values > 0 || !l.hasNumbers())
}

// endsInRemark reports whether a record is a whole row followed by words, such as "provisional". A stray delimiter
// would have pushed the last column's number out instead.
func (l *layout) endsInRemark(r record) bool {
	width := len(l.names)
	if len(l.numeric) != width || !l.numeric[width-1] || !l.fits(r) || !isValue(r.cells[width-1]) {
		return false
	}
	first := r.cells[width]
	hasNoDigit := !strings.ContainsAny(first, "0123456789")
	return hasNoDigit && !l.isGap(first)
}

func isComment(r record) bool {
	first := r.cells[0]
	return strings.HasPrefix(first, "#") && !isMissing(first, Number) || slices.Contains(commentMarks, first)
}

// name gives every column a distinct name.
func (l *layout) name(names, units []string) {
	width := max(l.leastWidth, len(names))
	names = withoutEmptyEnd(names)
	if len(names) > 0 {
		l.leastWidth = len(names)
	}
	l.names = make([]string, width)
	l.units = make([]string, width)
	l.unnamed = make([]bool, width)
	copy(l.names, names)
	copy(l.units, units)
	taken := map[string]bool{}
	copies := map[string]int{}
	for j := range l.names {
		name := cleanText(l.names[j])
		if name == "" {
			l.unnamed[j] = true
			name = fmt.Sprintf("column%d", j+1)
		}
		l.names[j] = name
		for taken[l.names[j]] {
			copies[name]++
			l.names[j] = fmt.Sprintf("%s_%d", name, copies[name]+1)
		}
		if l.names[j] != name {
			l.notes = append(l.notes, message.PrivateNotef("Two columns are named %s; column %d is now %s.", message.Quote(name), j+1,
				message.Quote(l.names[j])))
		}
		taken[l.names[j]] = true
		l.units[j] = strings.Trim(cleanText(l.units[j]), "()[]")
		if l.units[j] == "-" || l.units[j] == name && !unitPattern.MatchString(name) { // a name merged over both lines
			l.units[j] = ""
		}
	}
}
