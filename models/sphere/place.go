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
	}
	return models.SphereAround(farthestCorner(m.Inputs))
}

// Place returns a model that predicts as m does, with its inputs on a sphere
// from [Around].
func Place(m *models.Model, on *models.Sphere) *models.Model {
	placed := *m
	if placed.Sphere = on; m.Sphere != nil {
		return &placed
	}
	from := dense.Indices(m.Network.Inputs)
	if placed.Sphere.Map == models.Lift {
		from = append(from, -1)
	}
	placed.Network.Blocks = slices.Clone(m.Network.Blocks)
	for i, b := range m.Network.Blocks { // a round Gaussian would respond to the lifted coordinate too
		if b.Kind.Family() == "gaussian" {
			placed.Network.Blocks[i] = withOwnMetrics(b)
		}
	}
	placed.Network = placed.Network.Remap(from)
	params := placed.Network.Params()
	for p, slot := range placed.Network.Slots() {
		switch slot.Role {
		case unit.Sensitivity:
			params[p] *= placed.Sphere.Radius
		case unit.Position:
			params[p] /= placed.Sphere.Radius
		}
	}
	placed.Network.SetParams(params)
	return &placed
}

func withOwnMetrics(b unit.Block) unit.Block {
	out := unit.BlankBlock(unit.Gaussian, b.Units, b.Inputs)
	for k := range b.Units {
		shape := b.Kind.Shape(b, k)
		copy(out.Field(0).Row(k), shape.Weights)
		copy(out.Field(1).Row(k), shape.Centre)
	}
	return out
}

// farthestCorner returns, as one column, each input's longest features.
func farthestCorner(inputs models.Inputs) dense.Matrix {
	var corner []float64
	for _, in := range inputs {
		low, high := in.Range()
		values := []float64{low, high, math.NaN()}
		for level := range in.Levels {
			values = append(values, float64(level))
		}
		corner = append(corner, math.Sqrt(floats.Max(models.Inputs{in}.Features(dense.FromRows(values)).ColumnSquares())))
	}
	return dense.From(len(corner), 1, corner)
}

// SigmoidOf returns unit k's argument, if the unit is a sigmoid in any of its forms.
func SigmoidOf(n models.Network, k int) (Ridge, bool) {
	b, at := n.Unit(k)
	switch b.Kind {
	case unit.Sigmoid:
		return Ridge{b.Field(0).Row(at), b.Field(1).Data[at]}, true
	case unit.ConstrainedSigmoid:
		shape := b.Kind.Shape(b, at)
		return Ridge{shape.Weights, shape.Offset}, true
	case unit.RadialSigmoid:
		return Radial{b.Field(0).Row(at), b.Field(1).Data[at], b.Field(2).Data[at]}.Ridge(), true
	case unit.DummySigmoid:
		away := 1 - b.Field(1).Data[at]
		return Radial{b.Field(0).Row(at), 0.5, away * away / 2}.Ridge(), true
	}
	return Ridge{}, false
}
