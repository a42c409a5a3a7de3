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

const previewRows, histogramBins = 6, 20

// NewProfile describes a table, under the types that the user chose by column name.
func NewProfile(t *table.Table, types map[string]table.Type) Profile {
	p, notes := Profile{ReadAs: t.Reading, Sheets: t.Sheets, Notes: []string{}}, slices.Clone(t.Notes)
	for _, c := range t.Columns {
		column := ColumnProfile{Name: c.Name, Unit: c.Unit, Type: c.Type, Split: c.IsSplit()}
		switch chosen := types[c.Name]; {
		case chosen == "" || column.Split:
			column.Ignored = c.Unusable()
		case chosen == experiments.Ignore:
			column.Ignored = "you left it out"
		default:
			column.Type = chosen
		}
		if column.Type == table.Category {
			notes = append(notes, column.countLevels(c, t.Rows())...)
		} else if values, err := c.Values(column.Type); err != nil {
			column.Problem = err.Error()
		} else {
			column.binValues(values)
			if question := c.Question(column.Type); question != nil {
				column.Problem = question.Error()
			}
		}
		p.Columns = append(p.Columns, column)
	}
	for r := range min(t.Rows(), previewRows) {
		row := plot.Row{Line: int(t.Lines[r])}
		for _, c := range t.Columns {
			row.Cells = append(row.Cells, message.Shorten(c.Text(r)))
		}
		p.Preview = append(p.Preview, row)
	}
	for _, note := range notes {
		p.Notes = append(p.Notes, note.Text)
	}
	return p
}

func (p *ColumnProfile) countLevels(c *table.Column, rows int) []message.Note {
	levels := c.Levels()
	p.Missing, p.Range = rows, message.Count(len(levels.Names), "level")
	for i, count := range levels.Counts {
		p.Missing -= count
		p.Bins = append(p.Bins, Bin{message.Shorten(levels.Names[i]), count})
	}
	slices.SortStableFunc(p.Bins, func(a, b Bin) int { return cmp.Compare(b.Count, a.Count) })
	if p.Bins = p.Bins[:min(len(p.Bins), histogramBins)]; len(levels.Names) <= 4 && len(levels.Names) > 0 {
		var counted []string
		for _, bin := range p.Bins {
			counted = append(counted, fmt.Sprintf("%s (%d)", bin.Label, bin.Count))
		}
		p.Range = strings.Join(counted, ", ")
	}
	return levels.Notes
}

func (p *ColumnProfile) binValues(values []float64) {
	present := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	if p.Missing = len(values) - len(present); len(present) == 0 {
		return
	}
	low, high := floats.Min(present), floats.Max(present)
	variable := models.Variable{Type: p.Type, Low: low, High: math.Nextafter(high, math.Inf(1))}
	between := func(from, to float64) string {
		return display.Cell(variable, from, 4) + " to " + display.Cell(variable, to, 4)
	}
	width := (variable.High - low) / histogramBins
	p.Range, p.Bins = between(low, high), make([]Bin, histogramBins)
	for i := range p.Bins {
		p.Bins[i].Label = between(low+float64(i)*width, low+float64(i+1)*width)
	}
	for _, v := range present {
		p.Bins[min(int((v-low)/(variable.High-low)*histogramBins), histogramBins-1)].Count++
	}
}
