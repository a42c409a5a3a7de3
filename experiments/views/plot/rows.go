package plot

import (
	"basislab/experiments"
	"basislab/experiments/views/display"
	"basislab/models"
	"basislab/models/dense"
)

// Row is one row of the user's table.
type Row struct {
	Line   int      `json:"line"`
	Cells  []string `json:"cells" doc:"One for each input."`
	Target string   `json:"target"`
}

// cellDigits is enough to give most cells back as they were typed.
const cellDigits = 7

// NewRow writes row r of some rows as text.
func NewRow(m *models.Model, rows experiments.Rows, r int) Row {
	row := Row{
		Line:   int(rows.Lines[r]),
		Target: display.Cell(m.Target, float64(rows.Target[r]), cellDigits),
	}
	for i, in := range m.Inputs {
		row.Cells = append(row.Cells, display.Cell(in.Variable, float64(rows.Inputs[i][r]), cellDigits))
	}
	return row
}

// Points are sampled training rows.
type Points struct {
	X      []Float `json:"x"`
	Y      []Float `json:"y,omitempty"`
	Target []Float `json:"target"`
}

// maxPoints keeps the dots from hiding the model that is drawn beneath them.
const maxPoints = 800

// NewPoints places some of the rows along one input or two.
func NewPoints(rows experiments.Rows, along Plane) *Points {
	kept := dense.Spaced(len(rows.Target), maxPoints)
	points := &Points{
		X:      dense.Pick(rows.Inputs[along.X], kept),
		Target: dense.Pick(rows.Target, kept),
	}
	if along.IsSurface() {
		points.Y = dense.Pick(rows.Inputs[along.Y], kept)
	}
	return points
}
