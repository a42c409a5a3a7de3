package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// findNames returns the index of the first record that has all of some names, or −1.
func (l *layout) findNames(head []record, names []string) int {
	if len(names) == 0 {
		return -1
	}
	for i := range head {
		if l.startsWithCommentMark(head, i) && len(head[i].cells) != l.leastWidth+1 {
			continue
		}
		cells := l.headerNames(head, i)
		if isComment(head[i]) && len(withoutEmptyEnd(cells)) != l.leastWidth {
			continue
		}
		present := map[string]bool{}
		for _, cell := range cells {
			present[strings.ToLower(cleanText(cell))] = true
		}
		lacksOne := slices.ContainsFunc(names, func(name string) bool { return !present[strings.ToLower(name)] })
		if !lacksOne {
			return i
		}
	}
	return -1
}

// guessHeader returns the index of the record that names the columns, or −1.
func (l *layout) guessHeader(head []record) int {
	firstRow := slices.IndexFunc(head, func(r record) bool { return l.fits(r) && trim(r.cells) > min(1, l.leastWidth-1) })
	if firstRow < 0 || !l.hasNumbers() {
		return l.firstFullLine(head)
	}
	if at := l.headerAfterBlankLine(head, firstRow); at >= 0 {
		return at
	}
	if l.namesLookLikeValues(head, firstRow) {
		return firstRow
	}
	return l.fullestLine(head, firstRow)
}

// firstFullLine serves a table in which no number sets the rows apart from the names.
func (l *layout) firstFullLine(head []record) int {
	for i, r := range head {
		isFull := trim(r.cells) >= max(l.leastWidth-1, 1) && len(r.cells) >= l.leastWidth
		if l.startsWithCommentMark(head, i) {
			isFull = len(r.cells) == l.leastWidth+1
		}
		if isFull {
			l.note("Line %d was taken for the column names. If it is a row like the others, set header to -1.", r.line)
			return i
		}
	}
	return -1
}

// headerAfterBlankLine finds a header below export details such as "Samples,120", which can pass for rows.
func (l *layout) headerAfterBlankLine(head []record, firstRow int) int {
	const mostDetails = 15
	if l.numeric[0] {
		return -1
	}
	for i := firstRow + 1; i < min(len(head)-1, mostDetails); i++ {
		r := head[i]
		values, words := l.census(r.cells)
		followsBlank := r.line > head[i-1].line+1
		holdsNames := values == 0 && words > 0 && trim(r.cells) == l.leastWidth
		cameBefore := slices.ContainsFunc(head[:i], func(earlier record) bool { return slices.Equal(earlier.cells, r.cells) })
		if followsBlank && holdsNames && !cameBefore && !repeats(head, i, 0) {
			return i
		}
	}
	return -1
}

// candidate is a line that could be the header.
type candidate struct {
	at int
	// names counts the cells that are not gaps, and wordlike the distinct ones that do not start with a digit.
	names, wordlike int
	hasValues       bool
}

func (l *layout) newCandidate(at int, cells []string) candidate {
	values, _ := l.census(cells)
	c := candidate{at: at, hasValues: values > 0}
	wordlike := map[string]bool{}
	for _, cell := range cells {
		if cell == "" || l.isGap(cell) && cell != "Na" || censored.MatchString(cell) { // Na is sodium
			continue
		}
		c.names++
		if cell[0] < '0' || cell[0] > '9' {
			wordlike[cell] = true
		}
	}
	// The lines of a wider block above the table gain nothing by their width.
	c.names = min(c.names, l.leastWidth)
	c.wordlike = min(len(wordlike), l.leastWidth)
	return c
}

// fullestLine returns the line above the first row that has the most names, or −1. Of equals the lower wins,
// unless it looks like a row, or like units or formats for the names above it.
func (l *layout) fullestLine(head []record, firstRow int) int {
	best := candidate{at: -1}
	rival := -1
	for i := range firstRow {
		cells := l.headerNames(head, i)
		next := l.newCandidate(i, cells)
		found := best.at >= 0
		tie := found && next.names == best.names && !best.hasValues
		adjacent := tie && i == best.at+1 && !isComment(head[best.at])
		switch {
		case len(cells) < l.leastWidth && !l.leavesLastUnnamed(head, i):
		case next.names < best.names || l.leastWidth > 2 && trim(cells) < 2:
		case l.startsWithCommentMark(head, i) && len(head[i].cells) != l.leastWidth+1:
		case isComment(head[i]) && (trim(cells) != l.leastWidth || found && !isComment(head[best.at])):
		case l.isRowOfGaps(cells):
		case found && l.repeatsLevel(head, i): // a row with a stray word
		case tie && next.hasValues, adjacent && next.wordlike < best.wordlike:
		case adjacent && next.wordlike == best.wordlike && l.isUnits(head[i]):
		default:
			rival = -1
			if adjacent {
				rival = best.at
			}
			best = next
		}
	}
	if rival >= 0 {
		l.note("Line %d was taken for the column names. If they are on line %d, set header to %d.",
			head[best.at].line, head[rival].line, head[rival].line)
	}
	return best.at
}

// isRowOfGaps reports whether the numeric columns hold marks for a gap, such as NA, and nothing else.
func (l *layout) isRowOfGaps(cells []string) bool {
	marked := false
	for j, cell := range cells[:min(len(cells), len(l.numeric))] {
		switch {
		case !l.numeric[j] || cell == "":
		case isMissing(cell, Category) || slices.Contains(l.marks, cell):
			marked = true
		default:
			return false
		}
	}
	return marked
}

// namesLookLikeValues recognises a header of numbers: pandas' 0, 1, 2…, or
// wavelengths beside a label column whose name is none of its labels.
func (l *layout) namesLookLikeValues(head []record, at int) bool {
	const fewestWavelengths = 5
	cells := head[at].cells
	if at > 0 && trim(head[at-1].cells) >= l.leastWidth-1 || len(cells) < 3 {
		return false
	}
	counting := true
	numbers := slices.DeleteFunc(slices.Clone(cells), func(c string) bool { return c == "" })
	for j, cell := range numbers {
		counting = counting && cell == strconv.Itoa(j)
	}
	var values []float64
	for j, cell := range cells[:min(len(cells), len(l.numeric))] {
		value, _, ok := parseNumber(cell, "point")
		if ok && l.numeric[j] {
			values = append(values, value)
		}
	}
	label := slices.Index(l.numeric, false)
	return counting || label >= 0 && len(values) >= fewestWavelengths && slices.IsSorted(values) && !repeats(head, at, label)
}

// repeatsLevel reports whether a record shares a category with a different record below.
func (l *layout) repeatsLevel(head []record, i int) bool {
	cells := head[i].cells
	for _, below := range head[i+1:] {
		if slices.Equal(below.cells, cells) {
			continue
		}
		for j := range min(len(l.numeric), len(cells), len(below.cells)) {
			if !l.numeric[j] && cells[j] != "" && cells[j] == below.cells[j] {
				return true
			}
		}
	}
	return false
}

// repeats reports whether cell j of record i comes again in a different record below.
func repeats(head []record, i, j int) bool {
	cells := head[i].cells
	return cells[j] != "" && slices.ContainsFunc(head[i+1:], func(r record) bool {
		return j < len(r.cells) && r.cells[j] == cells[j] && !slices.Equal(r.cells, cells)
	})
}

// distinctCells counts the different texts in column j of some records.
func distinctCells(rows []record, j int) int {
	seen := map[string]bool{}
	for _, r := range rows {
		if j < len(r.cells) {
			seen[r.cells[j]] = true
		}
	}
	return len(seen)
}

// commentMarks start a comment in the programs that write columns between spaces.
var commentMarks = []string{"#", "##", "%", "//", ";", "!"}

// startsWithCommentMark reports whether record i starts with such a mark, standing alone, that is no column's name.
// Between spaces it never is a name. Between tabs it is one if the column below it could number the rows.
func (l *layout) startsWithCommentMark(head []record, i int) bool {
	if !slices.Contains(commentMarks, head[i].cells[0]) {
		return false
	}
	rows := head[i+1:]
	isNoCounter := head[i].cells[0] == "#" && distinctCells(rows, 0) < len(rows)
	return l.delimiter == "space" || l.delimiter == "tab" && isNoCounter
}

// headerNames returns the cells of record i as column names.
func (l *layout) headerNames(head []record, i int) []string {
	names := slices.Clone(head[i].cells)
	switch { // NumPy writes the header as a comment
	case slices.Contains(commentMarks, names[0]) && len(withoutEmptyEnd(names)) > l.leastWidth:
		names = names[1:]
	case strings.HasPrefix(names[0], "# "):
		names[0] = names[0][2:]
	}
	if l.lacksOneName(head[i]) && !l.leavesLastUnnamed(head, i) {
		return append([]string{""}, names...) // R names no column for its row names
	}
	return names
}

func (l *layout) lacksOneName(r record) bool {
	return len(r.cells) == l.leastWidth-1 && len(r.cells) > 1 && !isComment(r)
}

// leavesLastUnnamed reports whether a header that is one name short lacks the last, not that of R's row names:
// the last column is empty, some rows do without it, or the first column repeats itself or has fractions.
func (l *layout) leavesLastUnnamed(head []record, i int) bool {
	if !l.lacksOneName(head[i]) {
		return false
	}
	var whole []record
	lastIsUsed := false
	for _, r := range head[i+1:] {
		values, words := l.census(r.cells)
		if len(r.cells) == l.leastWidth-1 && values > 0 && words == 0 {
			return true
		}
		if len(r.cells) == l.leastWidth {
			if IsNumber(r.cells[0]) && strings.ContainsAny(r.cells[0], ".,") {
				return true
			}
			whole = append(whole, r)
			lastIsUsed = lastIsUsed || r.cells[l.leastWidth-1] != ""
		}
	}
	return !lastIsUsed || distinctCells(whole, 0) < len(whole)
}

var unitPattern = regexp.MustCompile(`(?i)^(-|[(\[].*[)\]]|.*[/%°^²³·$€£‰].*|` +
	`[kmµμunpcdg]?(m|g|s|l|v|a|w|j|n|k|pa|hz|mol|wh|bar|ohm|Ω|ev|cal|m2|m3)|` +
	`h|hr|d|min|sec|yr|lbs?|ft|in|t|(?-i:C)|f|deg|deg ?[cf]|rad|rpm|pp[mb]|psi|db|atm|usd|eur|gbp|a\.?u\.?|` +
	`(day|week|month|year|hour|minute|second|metre|meter|degree|gram|unit|count)s?|text|date|none)$`)

func onlyDashes(r record) bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return cell != "" && cell != "-" })
}

// isUnits reports whether a record holds no value and mostly units, or only the dashes that stand for none.
func (l *layout) isUnits(r record) bool {
	var units, others int
	for j, cell := range r.cells[:min(len(r.cells), len(l.numeric))] {
		switch {
		case cell == "" || cell == "-" || !l.numeric[j]:
		case isValue(cell):
			return false
		case unitPattern.MatchString(cell) && !l.isGap(cell):
			units++
		default:
			others++
		}
	}
	return onlyDashes(r) || units > 0 && units >= others
}

// maxDescriptionLines is the most lines of units, formats and roles below a header.
const maxDescriptionLines = 3

// describesColumns reports whether record i, below the header at 0, gives the columns' formats or roles.
// Such a line has no value, no mark for a gap, and no level that a row has.
func (l *layout) describesColumns(head []record, i int, everyRow bool) bool {
	r := head[i]
	values, words := l.census(r.cells)
	hasMark := slices.ContainsFunc(r.cells, func(cell string) bool { return cell != "" && l.isGap(cell) })
	isCopy := func(other record) bool { return other.line != r.line && slices.Equal(other.cells, r.cells) }
	comesAgain := slices.ContainsFunc(head, isCopy)
	if values > 0 || hasMark || isComment(r) || comesAgain || l.repeatsLevel(head, i) {
		return false
	}
	if everyRow { // new rows may have new levels, and none may be lost to a guess
		return words >= 2
	}
	oddCells := words
	rows := head[i+1:]
	for j, cell := range r.cells[:min(len(r.cells), len(l.numeric))] {
		const rowsPerLevel = 3
		if cell != "" && !l.numeric[j] && len(rows) > 0 && rowsPerLevel*distinctCells(rows, j) <= len(rows) {
			oddCells++
		}
	}
	followsDescription := i > 1
	return oddCells >= 2 || followsDescription && oddCells == 1 && trim(r.cells) == 1
}
