package plot

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/table"
)

// Axis describes a variable for a plot. Dates are days since 1970, and levels are their indices.
type Axis struct {
	Label  string     `json:"label"`
	Type   table.Type `json:"type"`
	Low    Float      `json:"low"`
	High   Float      `json:"high"`
	Levels []string   `json:"levels,omitempty"`
	Log    bool       `json:"log,omitempty" doc:"Whether it is drawn on a logarithmic scale. Its values are still in the user's units."`
}

// Rounded is as the function of that name, but on a logarithmic axis it keeps five digits of each value.
func (a Axis) Rounded(values []float64) []Float {
	if !a.Log {
		return Rounded(values)
	}
	rounded := make([]Float, len(values))
	for i, v := range values {
		rounded[i] = Rounded([]float64{v, 0})[0]
	}
	return rounded
}

// RoundedRows rounds each row of a matrix of values on the axis.
func (a Axis) RoundedRows(m dense.Matrix) (rows [][]Float) {
	for _, row := range m.RowSlices() {
		rows = append(rows, a.Rounded(row))
	}
	return rows
}

// AxisOf spans a variable's range. Each level of a category gets a band of width 1 around its index.
func AxisOf(v models.Variable) Axis {
	axis := Axis{Label: v.Label(), Type: v.Type}
	if v.Type == table.Category {
		axis.Low = -0.5
		axis.High = Float(len(v.Levels)) - 0.5
		axis.Levels = v.Levels
		return axis
	}
	low, high := v.Range()
	axis.Low = Float(low)
	axis.High = Float(high)
	return axis
}

// Rounded keeps five digits of the values' range, which is plenty to draw and a third of the bytes.
func Rounded(values []float64) []Float {
	const (
		digits = 5
		// From here on, a float64 no longer holds every power of ten exactly. A range of zero also ends up here.
		inexactScale = 1e22
	)
	low := math.Inf(1)
	high := math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) {
			low = min(low, v)
			high = max(high, v)
		}
	}
	decimals := max(digits-math.Ceil(math.Log10(high-low)), 0)
	scale := math.Pow(10, decimals)

	rounded := experiments.Cast[Float](values)
	if scale < inexactScale {
		for i, v := range values {
			rounded[i] = Float(math.Round(v*scale) / scale)
		}
	}
	return rounded
}

// Linspace returns n evenly spaced values, the ends included.
func Linspace(low, high Float, n int) []float64 {
	return floats.Span(make([]float64, n), float64(low), float64(high))
}

// Tabulate evaluates a function at some points, and rounds the values for drawing.
func Tabulate(at []float64, f func(float64) float64) []Float {
	values := make([]float64, len(at))
	for i, x := range at {
		values[i] = f(x)
	}
	return Rounded(values)
}

// Largest returns the indices of the n largest values, the largest first. Equal values keep their order.
func Largest[F ~float64](values []F, n int) []int {
	order := dense.Indices(len(values))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order[:min(n, len(order))]
}
