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

// Place returns a shallow model that predicts as m does, with its inputs on a sphere from [Around].
func Place(m *models.Model, on *models.Sphere) *models.Model {
	placed := *m
	placed.Layer = placeLayer(m.Layer, on)
	return &placed
}

func placeLayer(layer models.Layer, on *models.Sphere) models.Layer {
	if layer.Sphere != nil {
		layer.Sphere = on
		return layer
	}
	from := dense.Indices(layer.Network.Inputs)
	if on.Map == models.Lift {
		from = append(from, -1) // No unit responds to the lifted coordinate.
	}
	layer.Sphere = on
	layer.Network = withOwnMetrics(layer.Network).Remap(from)
	undoDivision(layer.Network, on.Radius)
	return layer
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
func SigmoidOf(n models.Network, k int) (Ridge, bool) {
	b, at := n.Unit(k)
	if b.Kind.Family() != unit.SigmoidFamily {
		return Ridge{}, false
	}
	sigmoid, _ := b.Select([]int{at}).Ridges()
	return RidgeAt(sigmoid.Gate, 0), true
}
