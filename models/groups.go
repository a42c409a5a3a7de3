package models

import (
	"slices"

	"basislab/models/dense"
	"basislab/models/table"
)

// Groups holds the random intercept of each group that training met, such as each patient. A row of such a
// group has that offset added to its scores. Any other row gets none, so the network alone predicts for a new group.
//
// The labels and the offsets are data. A reader who may not see the rows gets the model without them.
type Groups struct {
	// Column labels the groups. A table to predict for need not have it.
	Column string   `json:"column"`
	Labels []string `json:"labels"`
	// Offsets has a row for each output, with a number for each label.
	Offsets [][]float64 `json:"offsets"`
	// Narrowing is the factor on the interval's usual half-width for a known group, whose offset is no longer in doubt.
	Narrowing float64 `json:"narrowing"`
}

// Read returns each row's index into Labels, or [NewLevel] or NaN for a row of no known group.
// It returns nil if there are no groups, or the table lacks their column.
func (g *Groups) Read(t *table.Table) []float64 {
	if g == nil || t.Find(g.Column) == nil {
		return nil
	}
	return t.Find(g.Column).Match(g.Labels, NewLevel)
}

// AddOffsets adds to the scores (outputs × rows) the offset of each row's group. known is as Read gives it.
func (g *Groups) AddOffsets(scores dense.Matrix, known []float64) {
	for r, label := range known {
		if label >= 0 {
			for output, offsets := range g.Offsets {
				scores.Row(output)[r] += offsets[int(label)]
			}
		}
	}
}

// fits reports whether there is an offset for each label and each of so many outputs.
func (g *Groups) fits(outputs int) bool {
	if g == nil {
		return true
	}
	hasLabels := g.Column != "" && len(g.Labels) > 0 && !slices.Contains(g.Labels, "")
	return hasLabels && hasShape(g.Offsets, outputs, len(g.Labels)) && g.Narrowing > 0
}
