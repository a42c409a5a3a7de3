package views

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/models"
	"basislab/models/table"
)

// Axis describes a variable for a plot. Dates are days since 1970, and levels are their indices.
type Axis struct {
	Label  string     `json:"label"`
	Type   table.Type `json:"type"`
	Low    Float      `json:"low"`
	High   Float      `json:"high"`
	Levels []string   `json:"levels,omitempty"`
}

func axisOf(v models.Variable) Axis {
	if v.Type == table.Category {
		return Axis{v.Label(), v.Type, -0.5, Float(len(v.Levels)) - 0.5, v.Levels}
	}
	low, high := v.Range()
	return Axis{v.Label(), v.Type, Float(low), Float(high), nil}
}

// Row is one row of the user's table.
type Row struct {
	Line   int      `json:"line"`
	Cells  []string `json:"cells" doc:"One for each input."`
	Target string   `json:"target"`
}

func (s *Source) row(rows experiments.Rows, r int) Row {
	row := Row{Line: int(rows.Lines[r]), Target: Cell(s.Model.Target, float64(rows.Target[r]), 7)}
	for i, in := range s.Model.Inputs {
		row.Cells = append(row.Cells, Cell(in.Variable, float64(rows.Inputs[i][r]), 7))
	}
	return row
}

// Cell writes a raw value as the user would.
func Cell(v models.Variable, raw float64, digits int) string {
	switch {
	case math.IsNaN(raw) || v.Type == table.Category && raw < 0:
		return "–"
	case v.Type == table.Category:
		return v.Levels[int(raw)]
	case v.Type == table.Date:
		return table.FormatDate(raw)
	}
	// Enough digits to tell values apart, however far from zero they lie.
	low, high := v.Range()
	extra := math.Log10(max(math.Abs(low), math.Abs(high)) / (high - low))
	return Number(raw, digits+int(min(max(extra, 0), 9)))
}

// rounded keeps five digits of the values' range, which is plenty to draw and a third of the bytes.
func rounded(values []float64) []Float {
	out, low, high := experiments.Cast[Float](values), math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	if parts := math.Pow(10, max(5-math.Ceil(math.Log10(high-low)), 0)); parts < 1e22 {
		for i, v := range values {
			out[i] = Float(math.Round(v*parts) / parts)
		}
	}
	return out
}

func linspace(low, high Float, n int) []float64 {
	return floats.Span(make([]float64, n), float64(low), float64(high))
}
