package grid

import (
	"slices"

	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// maxDescriptionLines is the most lines of units, formats and roles below a header.
const maxDescriptionLines = 3

// readDescriptions passes the lines about the columns that follow the header, head[0].
// It returns the units, if a line has them, and the last record above the rows.
func (l *layout) readDescriptions(head []source.Record) (units []string, last source.Record) {
	last = head[0]
	for i := 1; i < len(head) && i <= maxDescriptionLines; i++ {
		r := head[i]
		isRowOfDashes := l.job.EveryRow && onlyDashes(r)
		switch {
		case units == nil && l.isUnits(r) && !isRowOfDashes:
			units = r.Cells
			l.note("Line %d was read as the columns' units.", r.Line)
		case l.describesColumns(head, i):
			l.note("Skipped line %d, which describes the columns and is no row.", r.Line)
		default:
			return units, last
		}
		last = r
	}
	return units, last
}

func onlyDashes(r source.Record) bool {
	return !slices.ContainsFunc(r.Cells, func(cell string) bool { return cell != "" && cell != "-" })
}

// isUnits reports whether a record holds no value and mostly units, or only the dashes that stand for none.
func (l *layout) isUnits(r source.Record) bool {
	var units, others int
	for j, cell := range l.inColumns(r.Cells) {
		switch {
		case cell == "" || cell == "-" || !l.numeric[j]:
		case notation.IsValue(cell):
			return false
		case notation.IsUnit(cell) && !l.isGap(cell):
			units++
		default:
			others++
		}
	}
	return onlyDashes(r) || units > 0 && units >= others
}

// describesColumns reports whether record i, below the header at 0, gives the columns' formats or roles.
// Such a line has no value, no mark for a gap, and no level that a row has.
func (l *layout) describesColumns(head []source.Record, i int) bool {
	const fewestOddCells = 2 // one alone is likelier to be a fault in a row
	r := head[i]
	values, words := l.census(r.Cells)
	hasMark := slices.ContainsFunc(r.Cells, func(cell string) bool { return cell != "" && l.isGap(cell) })
	if values > 0 || hasMark || looksLikeComment(r) || hasCopy(head, r) || l.repeatsLevel(head, i) {
		return false
	}
	if l.job.EveryRow { // new rows may have new levels, and none may be lost to a guess
		return words >= fewestOddCells
	}
	oddCells := words + l.cellsAboveCategories(r, head[i+1:])
	followsDescription := i > 1
	isLoneRole := followsDescription && oddCells == 1 && countFilled(r.Cells) == 1
	return oddCells >= fewestOddCells || isLoneRole
}

// cellsAboveCategories counts a record's filled cells in the columns of words in which the rows share a few levels.
func (l *layout) cellsAboveCategories(r source.Record, rows []source.Record) int {
	const rowsPerLevel = 3 // with fewer, a word that no row repeats is nothing odd
	if len(rows) == 0 {
		return 0
	}
	count := 0
	for j, cell := range l.inColumns(r.Cells) {
		if cell != "" && !l.numeric[j] && rowsPerLevel*distinctCells(rows, j) <= len(rows) {
			count++
		}
	}
	return count
}
