package sphere

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// Around returns the sphere for a model: its own, or one that takes in the rows
// of raw. With no rows it takes in the training ranges or, where those are
// unknown, three standard deviations.
func Around(m *models.Model, raw dense.Matrix) *models.Sphere {
	switch {
	case m.Sphere != nil:
		return m.Sphere
	case raw.Cols > 0:
		return models.SphereAround(m.Inputs.Features(raw))
	default:
		return models.SphereAround(farthestCorner(m.Inputs))
	}
}

// farthestCorner returns, as one column, the greatest length of each input's features.
func farthestCorner(inputs models.Inputs) dense.Matrix {
	corner := dense.New(len(inputs), 1)
	for i, in := range inputs {
		low, high := in.Range()
		extremes := []float64{low, high, math.NaN()}
		for level := range in.Levels {
			extremes = append(extremes, float64(level))
		}
		features := models.Inputs{in}.Features(dense.RowVector(extremes))
		corner.Set(i, 0, math.Sqrt(floats.Max(features.ColumnSquares())))
	}
	return corner
}

// Place returns a model that predicts as m does, with its inputs on a sphere
// from [Around].
func Place(m *models.Model, on *models.Sphere) *models.Model {
	placed := *m
	placed.Sphere = on
	if m.Sphere != nil {
		return &placed
	}
	from := dense.Indices(m.Network.Inputs)
	if on.Map == models.Lift {
		from = append(from, -1) // No unit responds to the lifted coordinate.
	}
	placed.Network = withOwnMetrics(m.Network).Remap(from)
	undoDivision(placed.Network, on.Radius)
	return &placed
}

// withOwnMetrics gives every Gaussian a weight for each input, so that it can ignore one. A round Gaussian cannot.
func withOwnMetrics(n models.Network) models.Network {
	n.Blocks = slices.Clone(n.Blocks)
	for i, b := range n.Blocks {
		if b.Kind.Family() != unit.GaussianFamily {
			continue
		}
		metrics := dense.New(b.Units, b.Inputs)
		centres := dense.New(b.Units, b.Inputs)
		for k := range b.Units {
			shape := b.Kind.Shape(b, k)
			copy(metrics.Row(k), shape.Weights)
			copy(centres.Row(k), shape.Centre)
		}
		n.Blocks[i] = unit.NewBlock(unit.Gaussian, b.Units, b.Inputs, metrics, centres)
	}
	return n
}

// undoDivision changes a network, in place, to give at x/radius what it gave at x.
func undoDivision(n models.Network, radius float64) {
	params := n.Params()
	for p, slot := range n.Slots() {
		switch slot.Role {
		case unit.Sensitivity:
			params[p] *= radius
		case unit.Position:
			params[p] /= radius
		}
	}
	n.SetParams(params)
}

// SigmoidOf returns unit k's argument, if the unit is of the [unit.SigmoidFamily].
// The two radial forms are this package's own, and it undoes their identities. Any other states its argument in its shape.
func SigmoidOf(n models.Network, k int) (Ridge, bool) {
	b, at := n.Unit(k)
	if b.Kind.Family() != unit.SigmoidFamily {
		return Ridge{}, false
	}
	shape := b.Kind.Shape(b, at)
	switch b.Kind {
	case unit.RadialSigmoid:
		radial := Radial{Centre: shape.Centre, Lambda: b.Field(1).Data[at], LogC: b.Field(2).Data[at]}
		return radial.Ridge(), true
	case unit.DummySigmoid:
		alongDummy := 1 - b.Field(1).Data[at]
		radial := Radial{Centre: shape.Centre, Lambda: 0.5, LogC: alongDummy * alongDummy / 2}
		return radial.Ridge(), true
	default:
		return Ridge{W: shape.Weights, Theta: shape.Offset}, !shape.Radial()
	}
}
