package grid

import (
	"slices"
	"strconv"
	"strings"

	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// The functions here return an index into head, the file's first records that hold anything, or notFound.
const notFound = -1

// findNames returns the first record that has all of some names.
func (l *layout) findNames(head []source.Record, names []string) int {
	if len(names) == 0 {
		return notFound
	}
	for i := range head {
		if l.isCommentOfAnotherWidth(head, i) {
			continue
		}
		cells := l.headerNames(head, i)
		if looksLikeComment(head[i]) && len(withoutEmptyEnd(cells)) != l.width {
			continue
		}
		if hasAllNames(cells, names) {
			return i
		}
	}
	return notFound
}

func hasAllNames(cells, names []string) bool {
	present := map[string]bool{}
	for _, cell := range cells {
		present[strings.ToLower(notation.CleanText(cell))] = true
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !present[strings.ToLower(name)] })
}

// isCommentOfAnotherWidth reports whether record i is a comment mark followed by too few or too many words to be the names.
func (l *layout) isCommentOfAnotherWidth(head []source.Record, i int) bool {
	return l.startsWithCommentMark(head, i) && len(head[i].Cells) != l.width+1
}

// guessHeader returns the record that names the columns.
func (l *layout) guessHeader(head []source.Record) int {
	fewestCells := min(2, l.width) // a number alone on its line is no row of a wider table
	firstRow := slices.IndexFunc(head, func(r source.Record) bool { return l.fits(r) && countFilled(r.Cells) >= fewestCells })
	if firstRow == notFound || !l.hasNumbers() {
		return l.firstFullLine(head)
	}
	afterBlankLine := l.headerAfterBlankLine(head, firstRow)
	if afterBlankLine != notFound {
		return afterBlankLine
	}
	if l.namesLookLikeValues(head, firstRow) {
		return firstRow
	}
	return l.fullestLine(head, firstRow)
}

// firstFullLine serves a table in which no number sets the rows apart from the names.
func (l *layout) firstFullLine(head []source.Record) int {
	for i, r := range head {
		isFull := countFilled(r.Cells) >= max(l.width-1, 1) && len(r.Cells) >= l.width
		if l.startsWithCommentMark(head, i) {
			isFull = len(r.Cells) == l.width+1
		}
		if isFull {
			l.note("Line %d was taken for the column names. If it is a row like the others, set header to -1.", r.Line)
			return i
		}
	}
	return notFound
}

// headerAfterBlankLine finds a header below export details such as "Samples,120", which can pass for rows.
func (l *layout) headerAfterBlankLine(head []source.Record, firstRow int) int {
	const mostDetails = 15 // lines; more than that are the table itself
	if l.numeric[0] {
		return notFound
	}
	for i := firstRow + 1; i < min(len(head)-1, mostDetails); i++ {
		r := head[i]
		values, words := l.census(r.Cells)
		followsBlank := r.Line > head[i-1].Line+1
		holdsNames := values == 0 && words > 0 && countFilled(r.Cells) == l.width
		if followsBlank && holdsNames && !hasCopy(head[:i], r) && !repeatsCell(head, i, 0) {
			return i
		}
	}
	return notFound
}

// hasCopy reports whether another of some records has the same cells as r.
func hasCopy(records []source.Record, r source.Record) bool {
	return slices.ContainsFunc(records, func(other source.Record) bool {
		return other.Line != r.Line && slices.Equal(other.Cells, r.Cells)
	})
}

// namesLookLikeValues recognises a header of numbers: pandas' 0, 1, 2…, or
// wavelengths beside a label column whose name is none of its labels.
func (l *layout) namesLookLikeValues(head []source.Record, at int) bool {
	const fewestCells, fewestWavelengths = 3, 5 // fewer could be in order by chance
	cells := head[at].Cells
	hasHeaderAbove := at > 0 && countFilled(head[at-1].Cells) >= l.width-1
	if hasHeaderAbove || len(cells) < fewestCells {
		return false
	}
	if countsFromZero(cells) {
		return true
	}
	var values []float64
	for j, cell := range l.inColumns(cells) {
		value, _, ok := notation.ParseNumber(cell, notation.Point)
		if ok && l.numeric[j] {
			values = append(values, value)
		}
	}
	label := slices.Index(l.numeric, false)
	areWavelengths := len(values) >= fewestWavelengths && slices.IsSorted(values)
	return areWavelengths && label >= 0 && !repeatsCell(head, at, label)
}

// countsFromZero reports whether the filled cells are 0, 1, 2….
func countsFromZero(cells []string) bool {
	next := 0
	for _, cell := range cells {
		if cell == "" {
			continue
		}
		if cell != strconv.Itoa(next) {
			return false
		}
		next++
	}
	return true
}

// candidate is a line that could be the header.
type candidate struct {
	at int
	// names counts the cells that are not gaps, and wordlike the distinct ones that do not start with a digit.
	names, wordlike int
	hasValues       bool
}

func (l *layout) newCandidate(at int, cells []string) candidate {
	const sodium = "Na" // which is otherwise a mark for a gap
	names := 0
	wordlike := map[string]bool{}
	for _, cell := range cells {
		if l.isGap(cell) && cell != sodium || notation.IsCensored(cell) {
			continue
		}
		names++
		if cell[0] < '0' || cell[0] > '9' {
			wordlike[cell] = true
		}
	}
	values, _ := l.census(cells)
	// The lines of a wider block above the table gain nothing by their width.
	return candidate{at: at, names: min(names, l.width), wordlike: min(len(wordlike), l.width), hasValues: values > 0}
}

// fullestLine returns the line above the first row that has the most names.
func (l *layout) fullestLine(head []source.Record, firstRow int) int {
	best := candidate{at: notFound}
	rival := notFound // the line just above the best, if it is as good
	for i := range firstRow {
		cells := l.headerNames(head, i)
		next := l.newCandidate(i, cells)
		if !l.mayBeHeader(head, i, cells) || !l.displaces(head, next, best) {
			continue
		}
		rival = notFound
		if tiesWithLineAbove(head, next, best) {
			rival = best.at
		}
		best = next
	}
	if rival != notFound {
		l.note("Line %d was taken for the column names. If they are on line %d, set header to %d.",
			head[best.at].Line, head[rival].Line, head[rival].Line)
	}
	return best.at
}

// mayBeHeader reports whether record i, with the given names, has the shape of a header.
func (l *layout) mayBeHeader(head []source.Record, i int, names []string) bool {
	isTooShort := len(names) < l.width && !l.leavesLastUnnamed(head, i)
	filled := source.Trim(names)
	isTitle := l.width > 2 && filled < 2
	isRemark := l.isCommentOfAnotherWidth(head, i) || looksLikeComment(head[i]) && filled != l.width
	return !isTooShort && !isTitle && !isRemark && !l.isRowOfGaps(names)
}

// displaces reports whether a line is a better header than the best one above it. Of two with as many names the lower
// wins, unless it looks like a row, or like units or formats for the names above it.
func (l *layout) displaces(head []source.Record, next, best candidate) bool {
	switch {
	case best.at == notFound:
		return true
	case next.names < best.names:
		return false
	case looksLikeComment(head[next.at]) && !looksLikeComment(head[best.at]):
		return false
	case l.repeatsLevel(head, next.at): // a row with a stray word
		return false
	case ties(next, best) && next.hasValues:
		return false
	case !tiesWithLineAbove(head, next, best):
		return true
	}
	return next.wordlike > best.wordlike || next.wordlike == best.wordlike && !l.isUnits(head[next.at])
}

func ties(next, best candidate) bool {
	return best.at != notFound && next.names == best.names && !best.hasValues
}

func tiesWithLineAbove(head []source.Record, next, best candidate) bool {
	return ties(next, best) && next.at == best.at+1 && !looksLikeComment(head[best.at])
}

// isRowOfGaps reports whether the numeric columns hold marks for a gap, such as NA, and nothing else.
func (l *layout) isRowOfGaps(cells []string) bool {
	marked := false
	for j, cell := range l.inColumns(cells) {
		switch {
		case !l.numeric[j] || cell == "":
		case notation.IsMissingLevel(cell) || slices.Contains(l.marks, cell):
			marked = true
		default:
			return false
		}
	}
	return marked
}

// headerNames returns the cells of record i as column names.
func (l *layout) headerNames(head []source.Record, i int) []string {
	names := slices.Clone(head[i].Cells)
	if isCommentMark(names[0]) && len(withoutEmptyEnd(names)) > l.width { // NumPy writes the header as a comment
		names = names[1:]
	} else {
		names[0] = strings.TrimPrefix(names[0], "# ")
	}
	if l.lacksOneName(head[i]) && !l.leavesLastUnnamed(head, i) { // R names no column for its row names
		return slices.Insert(names, 0, "")
	}
	return names
}

func (l *layout) lacksOneName(r source.Record) bool {
	return len(r.Cells) == l.width-1 && len(r.Cells) > 1 && !looksLikeComment(r)
}

// leavesLastUnnamed reports whether a header that is one name short lacks the last, not that of R's row names:
// the last column is empty, some rows do without it, or the first column repeats itself or has fractions.
func (l *layout) leavesLastUnnamed(head []source.Record, i int) bool {
	if !l.lacksOneName(head[i]) {
		return false
	}
	var wholeRows []source.Record
	lastIsUsed := false
	for _, r := range head[i+1:] {
		switch len(r.Cells) {
		case l.width - 1:
			values, words := l.census(r.Cells)
			if values > 0 && words == 0 {
				return true
			}
		case l.width:
			if notation.IsNumber(r.Cells[0]) && strings.ContainsAny(r.Cells[0], ".,") {
				return true
			}
			wholeRows = append(wholeRows, r)
			lastIsUsed = lastIsUsed || r.Cells[l.width-1] != ""
		}
	}
	return !lastIsUsed || distinctCells(wholeRows, 0) < len(wholeRows)
}
