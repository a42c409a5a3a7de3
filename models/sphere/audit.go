package sphere

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
)

// Close is the error, as a share of a unit's standard deviation, within which
// Gaussians are said to match it.
const Close = 0.1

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
		case models.Sensitivity:
			params[p] *= placed.Sphere.Radius
		case models.Position:
			params[p] /= placed.Sphere.Radius
		}
	}
	placed.Network.SetParams(params)
	return &placed
}

func withOwnMetrics(b models.Block) models.Block {
	out := models.BlankBlock(models.Gaussian, b.Units, b.Inputs)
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
	case models.Sigmoid:
		return Ridge{b.Field(0).Row(at), b.Field(1).Data[at]}, true
	case models.ConstrainedSigmoid:
		shape := b.Kind.Shape(b, at)
		return Ridge{shape.Weights, shape.Offset}, true
	case models.RadialSigmoid:
		return Radial{b.Field(0).Row(at), b.Field(1).Data[at], b.Field(2).Data[at]}.Ridge(), true
	case models.DummySigmoid:
		away := 1 - b.Field(1).Data[at]
		return Radial{b.Field(0).Row(at), 0.5, away * away / 2}.Ridge(), true
	}
	return Ridge{}, false
}

// Side is a sigmoid seen from one of its two centres.
type Side struct {
	Radial
	// Mirrored says that the unit is 1 less this radial form.
	Mirrored bool
	// Squares holds each row's squared distance from the centre.
	Squares []float64

	samples Samples
}

// Match is Gaussians that stand in for a sigmoid.
type Match struct {
	*Side
	Sum
	// Error is the root mean squared error over the unit's standard deviation.
	Error float64
}

// Sides returns a sigmoid from both its centres, to be matched on the columns
// of x or, if there are none, on the whole sphere.
func Sides(unit Ridge, x dense.Matrix) (sides [2]*Side, err error) {
	for i, ridge := range []Ridge{unit, unit.Mirror()} {
		side := &Side{Mirrored: i == 1}
		if side.Radial, err = ridge.Radial(); err != nil {
			return sides, err
		}
		if sides[i], side.samples = side, OnSphere(side.LogC, side.Lambda); x.Cols > 0 {
			side.Squares = models.Shape{Weights: scaled(-2, side.Centre), Offset: 2}.Coordinates(x)
			side.samples = OnData(side.Radial, side.Squares)
		}
	}
	return sides, nil
}

// BestMatch fits so many Gaussians from each side, and keeps the closer fit.
func BestMatch(sides [2]*Side, count int) (best Match) {
	for _, side := range sides {
		sum := side.samples.WithRatio(count, side.Lambda)
		// The floor is for a unit that is all but constant, which any wide Gaussian matches.
		match := Match{side, sum, math.Sqrt(sum.Miss / max(side.samples.spread(), 1e-12*floats.Sum(side.samples.Weights)))}
		if best.Side == nil || match.Error < best.Error {
			best = match
		}
	}
	return best
}

// Tally sums up an audit.
type Tally struct {
	Sigmoids int `json:"sigmoids"`
	AboveOne int `json:"above_one" doc:"How many have C ≥ 1, from either centre."`
	Matched  int `json:"matched" doc:"How many one Gaussian matches on the data, within 10% of their standard deviation."`
}

// Add counts a unit, given its match by one Gaussian.
func (t *Tally) Add(sides [2]*Side, single Match) {
	if t.Sigmoids++; max(sides[0].LogC, sides[1].LogC) >= 0 {
		t.AboveOne++
	}
	if single.Error <= Close {
		t.Matched++
	}
}

// Count audits a model's sigmoids on some rows.
func Count(m *models.Model, raw dense.Matrix) (tally Tally) {
	placed := Place(m, Around(m, raw))
	x := placed.Features(raw)
	for k := range placed.Network.Units() {
		if unit, ok := SigmoidOf(placed.Network, k); ok {
			if sides, err := Sides(unit, x); err == nil {
				tally.Add(sides, BestMatch(sides, 1))
			}
		}
	}
	return tally
}
