package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// headRecords is how many records are looked at to find the header.
const headRecords = 200

// layout is where the table lies among a file's first records.
type layout struct {
	names, units []string
	unnamed      []bool
	numeric      []bool   // the columns that hold numbers or dates
	header       []string // as written, to know it when it is repeated
	headerLine   int      // −1 without a header
	firstRow     int      // an index into the head
	leastWidth   int      // shorter rows are faulty
	notes        []Note
	// declared marks a format that names its columns, in which every record is a row.
	declared bool
}

func declaredLayout(names []string) layout {
	l := layout{declared: true}
	l.name(names, nil)
	return l
}

// commonWidth returns the most frequent number of cells; on a tie, the later.
func commonWidth(head []record) int {
	counts, width := map[int]int{}, 0
	for _, r := range head {
		if n := len(r.cells); !strings.HasPrefix(r.cells[0], "# ") {
			if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > 1 {
				width = n
			}
		}
	}
	return width
}

func isValue(cell string) bool { return IsNumber(cell) || isDate(cell) }

func findLayout(head []record, headerLine int) (layout, error) {
	l := layout{leastWidth: max(commonWidth(head), 1), headerLine: -1}
	l.findNumeric(head)
	at := -1
	switch {
	case headerLine > 0:
		if at = slices.IndexFunc(head, func(r record) bool { return r.line == headerLine }); at < 0 {
			return l, Errorf("the header setting names line %d, which is empty or not among the first %d rows", headerLine, headRecords)
		}
	case headerLine == 0:
		at = l.findHeader(head)
	}
	above := at
	if at < 0 {
		l.firstRow = max(slices.IndexFunc(head, func(r record) bool { return len(r.cells) >= l.leastWidth && !isComment(r) }), 0)
		above = l.firstRow
		l.notes = append(l.notes, Notef("The file has no header, so its columns are named column1, column2 and so on."))
		l.name(nil, nil)
	} else {
		l.header, l.headerLine, l.firstRow = head[at].cells, head[at].line, at+1
		var units []string
		if at+1 < len(head) && l.isUnits(head[at+1]) {
			units, l.firstRow = head[at+1].cells, at+2
			l.notes = append(l.notes, Notef("Line %d was read as the columns' units.", head[at+1].line))
		}
		l.name(l.headerNames(head[at]), units)
	}
	if above > 0 {
		l.notes = append(l.notes, Notef("Skipped %s above the table, which starts on line %d.", Count(above, "line"), head[above].line))
	}
	return l, nil
}

// findNumeric marks the columns in which the later records hold mostly values.
func (l *layout) findNumeric(head []record) {
	l.numeric = make([]bool, l.leastWidth)
	for j := range l.numeric {
		balance, seen := 0, false
		for _, r := range head[len(head)/2:] {
			switch {
			case len(r.cells) != l.leastWidth || isMissing(r.cells[j], Number):
			case isValue(r.cells[j]):
				balance, seen = balance+1, true
			default:
				balance--
			}
		}
		l.numeric[j] = seen && balance >= 0
	}
}

// census counts a record's values and words in the numeric columns.
func (l *layout) census(cells []string) (values, words int) {
	for j, cell := range cells[:min(len(cells), len(l.numeric))] {
		switch {
		case !l.numeric[j] || isMissing(cell, Number):
		case isValue(cell):
			values++
		default:
			words++
		}
	}
	return values, words
}

// fits reports whether a record has the width and the types of a data row.
func (l *layout) fits(r record) bool {
	values, words := l.census(r.cells)
	return len(r.cells) >= l.leastWidth && words == 0 && (values > 0 || !slices.Contains(l.numeric, true))
}

func isComment(r record) bool {
	return strings.HasPrefix(r.cells[0], "#") && !isMissing(r.cells[0], Number)
}

// findHeader returns the index of the record that names the columns, or −1.
func (l *layout) findHeader(head []record) int {
	first := slices.IndexFunc(head, func(r record) bool { return l.fits(r) && trim(r.cells) > min(1, l.leastWidth-1) })
	if first < 0 || !slices.Contains(l.numeric, true) {
		return slices.IndexFunc(head, func(r record) bool { return trim(r.cells) >= max(l.leastWidth-1, 1) && len(r.cells) >= l.leastWidth })
	}
	// Export details such as "Samples,120" can pass for rows; a blank line then sets the real header apart.
	for i := first + 1; i < min(len(head)-1, 15); i++ {
		values, words := l.census(head[i].cells)
		if head[i].line > head[i-1].line+1 && values == 0 && words > 0 && trim(head[i].cells) == l.leastWidth && !l.numeric[0] &&
			!slices.ContainsFunc(head[:i], func(r record) bool { return slices.Equal(r.cells, head[i].cells) }) && !repeats(head, i, 0) {
			return i
		}
	}
	if l.namesLookLikeValues(head, first) {
		return first
	}
	// The fullest line wins, and the lower of equals.
	best, bestNames, bestIsPlain := -1, 0, false
	for i := range first {
		cells := l.headerNames(head[i])
		names := trim(cells)
		values, _ := l.census(cells)
		switch {
		case len(cells) < l.leastWidth || names < bestNames || l.leastWidth > 2 && names < 2:
		case isComment(head[i]) && (names != l.leastWidth || best >= 0 && !isComment(head[best])):
		case best >= 0 && l.repeatsLevel(head, i): // a row with a stray word
		case bestIsPlain && names == bestNames && (values > 0 || i == best+1 && l.isUnits(head[i])):
		default:
			best, bestNames, bestIsPlain = i, names, values == 0
		}
	}
	return best
}

// namesLookLikeValues recognises a header of numbers: pandas' 0, 1, 2…, or
// wavelengths beside a label column whose name is none of its labels.
func (l *layout) namesLookLikeValues(head []record, at int) bool {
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
	for j, cell := range cells {
		if v, _, ok := parseNumber(cell, "point"); ok && j < len(l.numeric) && l.numeric[j] {
			values = append(values, v)
		}
	}
	label := slices.Index(l.numeric, false)
	return counting || label >= 0 && len(values) >= 5 && slices.IsSorted(values) && !repeats(head, at, label)
}

// repeatsLevel reports whether a record shares a category with the rows below.
func (l *layout) repeatsLevel(head []record, i int) bool {
	for j, numeric := range l.numeric {
		if !numeric && j < len(head[i].cells) && repeats(head, i, j) {
			return true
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

var unitPattern = regexp.MustCompile(`(?i)^(-|[(\[].*[)\]]|.*[/%°^²³·$€£‰].*|[kmµμunpcdg]?(m|g|s|l|v|a|w|j|n|k|pa|hz|mol|wh|bar|ohm|Ω|ev|cal|m2|m3)|` +
	`h|hr|d|min|sec|yr|lbs?|ft|in|t|c|f|deg|deg ?[cf]|rad|rpm|pp[mb]|psi|db|atm|usd|eur|gbp|a\.?u\.?|(day|year|hour|minute|second|metre|meter|degree|gram|unit|count)s?|text|date|none)$`)

// isUnits reports whether a record holds no value and mostly units, or only the dashes that stand for none.
func (l *layout) isUnits(r record) bool {
	values, _ := l.census(r.cells)
	units, others, dashesOnly := 0, 0, true
	for j, cell := range r.cells[:min(len(r.cells), len(l.numeric))] {
		if cell != "" && cell != "-" {
			dashesOnly = false
		}
		switch {
		case cell == "" || cell == "-" || !l.numeric[j]:
		case unitPattern.MatchString(cell) && !isMissing(cell, Number):
			units++
		default:
			others++
		}
	}
	return dashesOnly || values == 0 && units > 0 && units >= others
}

// headerNames returns a record's cells as column names.
func (l *layout) headerNames(r record) []string {
	names := slices.Clone(r.cells)
	switch { // NumPy writes the header as a comment
	case names[0] == "#" && len(names) > l.leastWidth:
		names = names[1:]
	case len(names[0]) > 1 && strings.HasPrefix(names[0], "# "):
		names[0] = names[0][2:]
	}
	if len(names) == l.leastWidth-1 && len(names) > 1 && !isComment(r) {
		return append([]string{""}, names...) // R names no column for its row names
	}
	return names
}

// name gives every column a distinct name.
func (l *layout) name(names, units []string) {
	width := max(l.leastWidth, len(names))
	for len(names) > 0 && names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	if len(names) > 0 {
		l.leastWidth = len(names)
	}
	l.names, l.units, l.unnamed = make([]string, width), make([]string, width), make([]bool, width)
	copy(l.names, names)
	copy(l.units, units)
	taken := map[string]bool{}
	for j := range l.names {
		name := cleanText(l.names[j])
		if l.unnamed[j] = name == ""; l.unnamed[j] {
			name = fmt.Sprintf("column%d", j+1)
		}
		l.names[j] = name
		for copies := 2; taken[l.names[j]]; copies++ {
			l.names[j] = fmt.Sprintf("%s_%d", name, copies)
		}
		if l.names[j] != name {
			l.notes = append(l.notes, Note{Private: true, Text: fmt.Sprintf("Two columns are named %s; column %d is now %s.", Quote(name), j+1, Quote(l.names[j]))})
		}
		taken[l.names[j]] = true
		if l.units[j] = strings.Trim(cleanText(l.units[j]), "()[]"); l.units[j] == "-" {
			l.units[j] = ""
		}
	}
}
