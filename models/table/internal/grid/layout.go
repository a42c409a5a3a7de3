package grid

import (
	"fmt"
	"slices"
	"strings"

	"basislab/internal/message"
	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// layout is where the table lies among a file's first records.
type layout struct {
	profile
	job *source.Job
	// columns have their names and units, and no cells yet.
	columns []Column
	// header holds the names as written, to know the line when it is repeated.
	header     []string
	headerLine int
	// lastLineAbove is the last line before the rows.
	lastLineAbove int
}

func (l *layout) note(format string, args ...any) { l.job.Note(message.Notef(format, args...)) }

// declare takes the columns of a format that lists them.
func (l *layout) declare(declared []source.Declaration) {
	names := make([]string, len(declared))
	for j, column := range declared {
		names[j] = column.Name
	}
	l.nameColumns(names, nil)
	for j := range l.columns {
		l.columns[j].Declared = declared[j]
	}
}

// find finds the header and the first row among records that all hold something.
func (l *layout) find(head []source.Record) error {
	l.measure(head)
	at, err := l.findHeader(head)
	if err != nil {
		return err
	}
	if at == notFound {
		l.startWithoutHeader(head)
		return nil
	}
	l.noteLinesAbove(head, at)
	l.startBelowHeader(head[at:])
	return nil
}

// findHeader follows the header setting. Without one, it looks for a model's names, and then it guesses.
func (l *layout) findHeader(head []source.Record) (int, error) {
	setting := l.job.Header
	switch {
	case setting < 0:
		return notFound, nil
	case setting > 0 && len(head) > 0 && head[0].Line == setting: // the lines above it have been dropped
		return 0, nil
	case setting > 0:
		return notFound, message.Errorf(
			"the header setting names line %d, which is empty, skipped or past the end of the file", setting)
	}
	at := l.findNames(head, l.job.Names)
	if at == notFound {
		return l.guessHeader(head), nil
	}
	l.measure(head[at:])
	return at, nil
}

func (l *layout) noteLinesAbove(head []source.Record, start int) {
	if start > 0 {
		l.note("Skipped %s above the table, which starts on line %d.", message.Count(start, "line"), head[start].Line)
	}
}

func (l *layout) startWithoutHeader(head []source.Record) {
	l.headerLine = -1
	isRow := func(r source.Record) bool { return len(r.Cells) >= l.width && !looksLikeComment(r) }
	firstRow := max(slices.IndexFunc(head, isRow), 0)
	l.note("The file has no header, so its columns are named column1, column2 and so on.")
	l.noteLinesAbove(head, firstRow)
	if firstRow > 0 {
		above := head[firstRow-1]
		l.lastLineAbove = above.LastLine()
		if l.startsWithCommentMark(head, firstRow-1) && len(above.Cells) == l.width {
			l.note("Line %d was taken for a comment, as it has one name too few. "+
				"If %s is the first column's name, set header to %d.", above.Line, above.Cells[0], above.Line)
		}
	}
	l.nameColumns(nil, nil)
}

// startBelowHeader takes the names from head[0], and passes the lines below it that are about the columns.
func (l *layout) startBelowHeader(head []source.Record) {
	l.header = head[0].Cells
	l.headerLine = head[0].Line
	units, last := l.readDescriptions(head)
	l.lastLineAbove = last.LastLine()
	if l.lacksOneName(head[0]) {
		unnamed := "first"
		if l.leavesLastUnnamed(head, 0) {
			unnamed = "last"
		}
		l.note("Line %d has a name too few, so the %s column was taken to be the one without a name.", l.headerLine, unnamed)
	}
	l.nameColumns(l.headerNames(head, 0), units)
}

// nameColumns gives every column a distinct name. From here on, a row must reach the last column that the file names.
func (l *layout) nameColumns(names, units []string) {
	l.columns = make([]Column, max(l.width, len(names)))
	names = withoutEmptyEnd(names)
	if len(names) > 0 {
		l.width = len(names)
	}
	taken := map[string]bool{}
	copies := map[string]int{}
	for j := range l.columns {
		column := &l.columns[j]
		name := notation.CleanText(cellAt(names, j))
		if name == "" {
			column.Unnamed = true
			name = fmt.Sprintf("column%d", j+1)
		}
		column.Unit = cleanUnit(cellAt(units, j), name)
		column.Name = name
		for taken[column.Name] {
			copies[name]++
			column.Name = fmt.Sprintf("%s_%d", name, copies[name]+1)
		}
		taken[column.Name] = true
		if column.Name != name {
			l.job.Note(message.PrivateNotef("Two columns are named %s; column %d is now %s.",
				message.Quote(name), j+1, message.Quote(column.Name)))
		}
	}
}

// cellAt returns cell j, which is empty beyond the end of a short record.
func cellAt(cells []string, j int) string {
	if j < len(cells) {
		return cells[j]
	}
	return ""
}

// cleanUnit returns the unit that a cell gives the column of some name, or "".
func cleanUnit(cell, name string) string {
	unit := strings.Trim(notation.CleanText(cell), "()[]")
	isMergedName := unit == name && !notation.IsUnit(name) // a workbook's cell may span both lines
	if unit == "-" || isMergedName {
		return ""
	}
	return unit
}
