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

const (
	delveAddress = "https://www.cs.toronto.edu/~delve/data/pumadyn/desc.html"
	uciAddress   = "https://archive.ics.uci.edu/dataset/"
)

//nolint:gosec // It takes the field Credit for a credential.
var (
	puma8 = &Source{
		Name: "pumadyn-8nh", Credit: "Z. Ghahramani, DELVE", Address: delveAddress,
		stems: []string{"pumadyn8nh", "puma8nh"}, rows: 8192, inputs: 8,
	}
	puma32 = &Source{
		Name: "pumadyn-32nh", Credit: "Z. Ghahramani, DELVE", Address: delveAddress,
		stems: []string{"pumadyn32nh", "puma32nh"}, rows: 8192, inputs: 32,
	}
	// standIn takes the place of puma32, once noise is added to it.
	standIn = &Source{
		Name: "pumadyn-32nm", Credit: "Z. Ghahramani, DELVE; it circulates as puma32H", Address: "https://www.openml.org/d/308",
		stems: []string{"pumadyn32nm", "puma32h"}, rows: 8192, inputs: 32,
	}
	sonar = &Source{
		Name: "sonar", Credit: "R. P. Gorman and T. J. Sejnowski, 1988", Address: uciAddress + "151",
		stems: []string{"sonar"}, rows: 208, inputs: 60, classes: 2, rarest: 97,
	}
	vowel = &Source{
		Name: "vowel", Credit: "D. Deterding, M. Niranjan and T. Robinson, 1989", Address: uciAddress + "152",
		stems: []string{"vowel"}, rows: 990, inputs: 10, classes: 11,
	}
	hepatitis = &Source{
		Name: "hepatitis", Credit: "G. Gong and B. Cestnik, 1988", Address: uciAddress + "46",
		stems: []string{"hepatitis"}, rows: 155, inputs: 19, classes: 2, rarest: 32,
	}
	letters = &Source{
		Name: "letter", Credit: "P. W. Frey and D. J. Slate, 1991", Address: uciAddress + "59",
		stems: []string{"letter"}, rows: 20000, inputs: 16, classes: 26,
	}
)

// nameHolds reports whether a file's name holds a stem, whatever its case and its marks.
func nameHolds(name, stem string) bool {
	withoutMarks := strings.NewReplacer("-", "", "_", "", " ", "", ".", "")
	return strings.Contains(withoutMarks.Replace(strings.ToLower(name)), stem)
}

// Suits reports whether a file's name suggests this table.
func (s *Source) Suits(name string) bool {
	return slices.ContainsFunc(s.stems, func(stem string) bool { return nameHolds(name, stem) })
}

// Tables holds the outside tables that were supplied.
type Tables map[*Source]*suppliedTable

// suppliedTable is the cells of an outside table, as [plainCells] writes them.
type suppliedTable struct {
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
	supplied := &suppliedTable{noisy: nameHolds(fileName, "noisy")}
	columns := slices.Clone(t.Columns)
	splitAt := slices.IndexFunc(columns, (*table.Column).IsSplit)
	if splitAt >= 0 {
		for r := range s.rows {
			supplied.split = append(supplied.split, strings.ToLower(columns[splitAt].Text(r)))
		}
		columns = slices.Delete(columns, splitAt, splitAt+1)
	}
	inputs, target := s.findColumns(columns)
	if target == nil {
		return message.Errorf("%s is not %s, which has %d inputs and its target", message.Quote(fileName), s.Name, s.inputs)
	}
	var err error
	if supplied.inputs, err = plainRows(inputs, s.rows); err != nil {
		return err
	}
	if supplied.y, err = plainCells(target, s.targetType()); err != nil {
		return err
	}
	tables[s] = supplied
	return nil
}

// findColumns takes the last column that can be the target, and the last of the others as inputs. Any before those name
// the row or its speaker. The target is nil if the columns are not the source's.
func (s *Source) findColumns(columns []*table.Column) (inputs []*table.Column, target *table.Column) {
	spare := len(columns) - s.inputs - 1
	if spare < 0 || spare > 0 && s.targetType() == table.Number {
		return nil, nil
	}
	for i, column := range slices.Backward(columns) {
		if s.canBeTarget(column) {
			others := slices.Concat(columns[:i], columns[i+1:])
			return others[spare:], column
		}
	}
	return nil, nil
}

func (s *Source) targetType() table.Type {
	if s.classes > 0 {
		return table.Category
	}
	return table.Number
}

func (s *Source) canBeTarget(c *table.Column) bool {
	if s.targetType() == table.Number {
		return true
	}
	levels := c.Levels()
	return len(levels.Names) == s.classes && (s.rarest == 0 || slices.Min(levels.Counts) == s.rarest)
}

// levelPrefix starts the name of each level in a sheet.
const levelPrefix = "c"

func levelName(number int) string { return levelPrefix + strconv.Itoa(number) }

// plainRows returns the [plainCells] of some columns, row by row.
func plainRows(columns []*table.Column, rows int) ([][]string, error) {
	byRow := make([][]string, rows)
	for _, column := range columns {
		cells, err := plainCells(column, column.Type)
		if err != nil {
			return nil, err
		}
		for r, cell := range cells {
			byRow[r] = append(byRow[r], cell)
		}
	}
	return byRow, nil
}

// plainCells writes numbers in one form, and levels as c1, c2, …, so that no text of the file is published with the results.
func plainCells(c *table.Column, as table.Type) ([]string, error) {
	if as == table.Category {
		return writeValues(c.Levels().Codes, func(code float64) string { return levelName(int(code) + 1) }), nil
	}
	numbers, err := c.Values(table.Number)
	if err != nil {
		return nil, err
	}
	return writeValues(numbers, func(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }), nil
}

// writeValues leaves the cell of a missing value empty.
func writeValues(values []float64, write func(float64) string) []string {
	cells := make([]string, len(values))
	for r, v := range values {
		if !math.IsNaN(v) {
			cells[r] = write(v)
		}
	}
	return cells
}

// sheetOf writes the rows to which partOf gives a part, and leaves out the rest.
func (t *suppliedTable) sheetOf(partOf func(row int) string) string {
	var rows sheet
	for r, inputs := range t.inputs {
		part := partOf(r)
		if part != "" {
			rows.addCells(part, inputs, t.y[r])
		}
	}
	return rows.String()
}
