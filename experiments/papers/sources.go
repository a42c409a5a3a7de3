package papers

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"basislab/internal/message"
	"basislab/models/table"
)

// Source is an outside table, which the user supplies. Its shape finds its
// columns in whichever form it comes, with or without a header.
type Source struct {
	Name    string `json:"name"`
	Credit  string `json:"credit"`
	Address string `json:"address"`

	// stems are what its file's name may hold, in lower case and without marks.
	stems                 []string
	rows, inputs, classes int
	// rarest is the size of the smaller of two classes, which tells the target from an input with two values.
	rarest int
}

const delve, uci = "https://www.cs.toronto.edu/~delve/data/pumadyn/desc.html", "https://archive.ics.uci.edu/dataset/"

var (
	puma8   = &Source{"pumadyn-8nh", "Z. Ghahramani, DELVE", delve, []string{"pumadyn8nh", "puma8nh"}, 8192, 8, 0, 0}
	puma32  = &Source{"pumadyn-32nh", "Z. Ghahramani, DELVE", delve, []string{"pumadyn32nh", "puma32nh"}, 8192, 32, 0, 0}
	standIn = &Source{"pumadyn-32nm", "Z. Ghahramani, DELVE; it circulates as puma32H", "https://www.openml.org/d/308", []string{"pumadyn32nm", "puma32h"}, 8192, 32, 0, 0}
	sonar   = &Source{"sonar", "R. P. Gorman and T. J. Sejnowski, 1988", uci + "151", []string{"sonar"}, 208, 60, 2, 97}
	vowel   = &Source{"vowel", "D. Deterding, M. Niranjan and T. Robinson, 1989", uci + "152", []string{"vowel"}, 990, 10, 11, 0}
	liver   = &Source{"hepatitis", "G. Gong and B. Cestnik, 1988", uci + "46", []string{"hepatitis"}, 155, 19, 2, 32}
	letters = &Source{"letter", "P. W. Frey and D. J. Slate, 1991", uci + "59", []string{"letter"}, 20000, 16, 26, 0}
)

func squashed(name string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "", ".", "").Replace(strings.ToLower(name))
}

// Suits reports whether a file's name suggests this table.
func (s *Source) Suits(name string) bool {
	return slices.ContainsFunc(s.stems, func(stem string) bool { return strings.Contains(squashed(name), stem) })
}

// Tables holds the outside tables that were supplied.
type Tables map[*Source]*outside

// outside is a supplied table's cells.
type outside struct {
	inputs [][]string // by row
	y      []string
	// split is nil unless the file marks its training and test rows.
	split []string
	// noisy marks a stand-in to which noise was already added.
	noisy bool
}

// Add checks that t is the source's table, and keeps it.
func (tables Tables) Add(s *Source, fileName string, t *table.Table) error {
	if t.Rows() != s.rows {
		return message.Errorf("%s has %d rows, and %s has %d", s.Name, s.rows, message.Quote(fileName), t.Rows())
	}
	o, columns := &outside{noisy: strings.Contains(squashed(fileName), "noisy")}, slices.Clone(t.Columns)
	if at := slices.IndexFunc(columns, (*table.Column).IsSplit); at >= 0 {
		for r := range s.rows {
			o.split = append(o.split, strings.ToLower(columns[at].Text(r)))
		}
		columns = slices.Delete(columns, at, at+1)
	}
	target := len(columns) - 1
	for target >= 0 && !s.isTarget(columns[target]) {
		target--
	}
	if target < 0 || len(columns) <= s.inputs || s.classes == 0 && len(columns) != s.inputs+1 {
		return message.Errorf("%s is not %s, which has %d inputs and its target", message.Quote(fileName), s.Name, s.inputs)
	}
	answers := columns[target]
	columns = slices.Delete(columns, target, target+1)
	o.inputs = make([][]string, s.rows)
	for _, c := range columns[len(columns)-s.inputs:] { // any before them name the row or its speaker
		cells, err := plainCells(c, c.Type)
		if err != nil {
			return err
		}
		for r, cell := range cells {
			o.inputs[r] = append(o.inputs[r], cell)
		}
	}
	var err error
	if s.classes > 0 {
		o.y, err = plainCells(answers, table.Category)
	} else {
		o.y, err = plainCells(answers, table.Number)
	}
	if err == nil {
		tables[s] = o
	}
	return err
}

func (s *Source) isTarget(c *table.Column) bool {
	if s.classes == 0 {
		return true
	}
	levels := c.Levels()
	return len(levels.Names) == s.classes && (s.rarest == 0 || slices.Min(levels.Counts) == s.rarest)
}

// levelPrefix starts the name of each level in a sheet.
const levelPrefix = "c"

// plainCells writes numbers in one form, and levels as c1, c2, …, so that no text of the file is published with the results.
func plainCells(c *table.Column, as table.Type) (cells []string, err error) {
	var values []float64
	if as == table.Category {
		values = c.Levels().Codes
	} else {
		values, err = c.Values(table.Number)
	}
	for _, v := range values {
		switch {
		case math.IsNaN(v):
			cells = append(cells, "")
		case as == table.Category:
			cells = append(cells, levelPrefix+strconv.Itoa(int(v)+1))
		default:
			cells = append(cells, strconv.FormatFloat(v, 'g', -1, 64))
		}
	}
	return cells, err
}

// sheetOf writes the rows to which part gives a name.
func (o *outside) sheetOf(part func(row int) string) string {
	var rows sheet
	for r, inputs := range o.inputs {
		if name := part(r); name != "" {
			rows.addCells(name, inputs, o.y[r])
		}
	}
	return rows.String()
}
