// Package profile describes a table for the page on which the user checks how it was read.
package profile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/experiments/views/plot"
	"basislab/internal/message"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// Profile is what the data check shows of a table.
type Profile struct {
	Columns []ColumnProfile `json:"columns"`
	Preview []plot.Row      `json:"preview"`
	// ReadAs is the reading settings, with what the file settled filled in.
	ReadAs table.Options `json:"read_as"`
	Sheets []string      `json:"sheets,omitempty"`
	Notes  []string      `json:"notes"`
}

// ColumnProfile describes a column under its present type.
type ColumnProfile struct {
	Name string     `json:"name"`
	Unit string     `json:"unit,omitempty"`
	Type table.Type `json:"type" enum:"number,date,category"`
	// Ignored says why the column is not an input, if it is not.
	Ignored string `json:"ignored,omitempty"`
	// Split marks a column of train and test.
	Split bool `json:"split,omitempty"`
	// Problem says why it cannot be read as its type, or what must be answered before it is fitted.
	Problem string `json:"problem,omitempty"`
	Missing int    `json:"missing"`
	// Range is in words; Bins is a histogram, or the commonest levels.
	Range string `json:"range"`
	Bins  []Bin  `json:"bins,omitempty"`
}

// Bin is a bar of a histogram.
type Bin struct {
	Label string `json:"label"`
	Count int    `json:"count"`
}

const (
	// previewRows is enough to see whether the header and the delimiter were found.
	previewRows = 6
	// histogramBins is as many bars as fit beside a column's name.
	histogramBins = 20
	// listedLevels is as many levels as fit, with their counts, in place of a range.
	listedLevels = 4
	// rangeDigits is how many digits the ends of a range and of a bin are written to.
	rangeDigits = 4
)

// NewProfile describes a table, under the types that the user chose by column name.
func NewProfile(t *table.Table, types map[string]table.Type) Profile {
	p := Profile{Preview: preview(t), ReadAs: t.Reading, Sheets: t.Sheets, Notes: []string{}}
	notes := slices.Clone(t.Notes)
	for _, c := range t.Columns {
		column := newColumnProfile(c, types[c.Name])
		if column.Type == table.Category {
			levels := c.Levels()
			column.describeLevels(levels.Names, levels.Counts, t.Rows())
			notes = append(notes, levels.Notes...)
		} else {
			column.describeValues(c)
		}
		p.Columns = append(p.Columns, column)
	}
	for _, note := range notes {
		p.Notes = append(p.Notes, note.Text)
	}
	return p
}

// preview returns the first rows, as they were typed.
func preview(t *table.Table) []plot.Row {
	var rows []plot.Row
	for r := range min(t.Rows(), previewRows) {
		row := plot.Row{Line: int(t.Lines[r])}
		for _, c := range t.Columns {
			row.Cells = append(row.Cells, message.Shorten(c.Text(r)))
		}
		rows = append(rows, row)
	}
	return rows
}

// newColumnProfile settles a column's type, and whether it is an input. chosen is empty if the user chose nothing.
func newColumnProfile(c *table.Column, chosen table.Type) ColumnProfile {
	column := ColumnProfile{Name: c.Name, Unit: c.Unit, Type: c.Type, Split: c.IsSplit()}
	switch {
	case chosen == "" || column.Split:
		column.Ignored = c.Unusable()
	case chosen == experiments.Ignore:
		column.Ignored = "you left it out"
	default:
		column.Type = chosen
	}
	return column
}

// describeLevels gives a category a bar for each of its commonest levels.
func (p *ColumnProfile) describeLevels(names []string, counts []int, rows int) {
	p.Missing = rows
	for i, count := range counts {
		p.Missing -= count
		p.Bins = append(p.Bins, Bin{Label: message.Shorten(names[i]), Count: count})
	}
	slices.SortStableFunc(p.Bins, func(a, b Bin) int { return cmp.Compare(b.Count, a.Count) })
	p.Bins = p.Bins[:min(len(p.Bins), histogramBins)]

	if len(names) == 0 || len(names) > listedLevels {
		p.Range = message.Count(len(names), "level")
		return
	}
	var listed []string
	for _, bin := range p.Bins {
		listed = append(listed, fmt.Sprintf("%s (%d)", bin.Label, bin.Count))
	}
	p.Range = strings.Join(listed, ", ")
}

// describeValues reads a column as numbers or dates, or says why it cannot.
func (p *ColumnProfile) describeValues(c *table.Column) {
	values, err := c.Values(p.Type)
	if err != nil {
		p.Problem = err.Error()
		return
	}
	if err := c.Question(p.Type); err != nil {
		p.Problem = err.Error()
	}
	present := dense.Present(values)
	p.Missing = len(values) - len(present)
	if len(present) > 0 {
		p.Range, p.Bins = histogram(present, p.Type)
	}
}

// histogram returns the values' range in words, and their counts in bins of equal width.
func histogram(values []float64, columnType table.Type) (valueRange string, bins []Bin) {
	low := floats.Min(values)
	high := floats.Max(values)
	// The bins end just above the greatest value, so that they have a width even if all values are equal.
	end := math.Nextafter(high, math.Inf(1))
	variable := models.Variable{Type: columnType, Low: low, High: end}
	between := func(from, to float64) string {
		return display.Cell(variable, from, rangeDigits) + " to " + display.Cell(variable, to, rangeDigits)
	}

	width := (end - low) / histogramBins
	bins = make([]Bin, histogramBins)
	for i := range bins {
		bins[i].Label = between(low+float64(i)*width, low+float64(i+1)*width)
	}
	for _, v := range values {
		bin := int((v - low) / (end - low) * histogramBins)
		bins[min(bin, histogramBins-1)].Count++
	}
	return between(low, high), bins
}
