package sphere

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// replacement stands in for one unit: constant + Σ heights·block. That of a constant unit has no block.
type replacement struct {
	block    unit.Block
	heights  []float64
	constant float64
	// bound is the most by which it differs from the unit on the sphere.
	bound float64
	// matchError is the [Match.Error] of its Gaussians, and 0 for the other forms.
	matchError float64
}

// replacer gives the replacement of unit k, or the reason why there is none. [ErrNoCentre] says that the unit is constant.
type replacer func(c *converter, k int) (replacement, error)

// singleUnit is a replacement by one unit of height 1.
func singleUnit(kind unit.Kind, vector []float64, numbers ...float64) replacement {
	return replacement{block: oneUnit(kind, vector, numbers...), heights: []float64{1}}
}

// oneUnit makes a block of one unit from its vector and its single numbers.
func oneUnit(kind unit.Kind, vector []float64, numbers ...float64) unit.Block {
	return unit.Block{Kind: kind, Units: 1, Inputs: len(vector), Params: slices.Concat(vector, numbers)}
}

// complement turns the replacement of a sigmoid's mirror image into that of the sigmoid, by σ(z) = 1 − σ(−z).
func (r replacement) complement() replacement {
	r.heights = dense.Scaled(-1, r.heights)
	r.constant = 1
	return r
}

// asNetwork returns the replacement as a network, in place of a unit that has these output weights.
func (r replacement) asNetwork(inputs int, weights []float64) models.Network {
	outputs := len(weights)
	products := dense.New(outputs, len(r.heights))
	products.AddProduct(1, dense.From(outputs, 1, weights), dense.RowVector(r.heights))
	n := models.NewNetwork(inputs, outputs).With(r.block, products)
	n.Bias = dense.Scaled(r.constant, weights)
	return n
}

func (c *converter) sigmoid(k int) (Ridge, error) {
	sigmoid, ok := SigmoidOf(c.network, k)
	if !ok {
		return Ridge{}, errors.New("it is not a sigmoid")
	}
	if sigmoid.Norm() == 0 {
		return Ridge{}, ErrNoCentre
	}
	return sigmoid, nil
}

func toRadial(c *converter, k int) (replacement, error) {
	sigmoid, err := c.sigmoid(k)
	if err != nil {
		return replacement{}, err
	}
	radial, err := sigmoid.Radial()
	if err != nil {
		return replacement{}, err
	}
	return singleUnit(unit.RadialSigmoid, radial.Centre, radial.Lambda, radial.LogC), nil
}

func toDummy(c *converter, k int) (replacement, error) {
	sigmoid, err := c.sigmoid(k)
	if err != nil {
		return replacement{}, err
	}
	if _, v, ok := sigmoid.Dummy(); ok {
		return singleUnit(unit.DummySigmoid, sigmoid.W, v[0]), nil
	}
	mirror := sigmoid.Mirror()
	if _, v, ok := mirror.Dummy(); ok {
		return singleUnit(unit.DummySigmoid, mirror.W, v[0]).complement(), nil
	}
	return replacement{}, errors.New("a dummy input exists only where |θ| ≥ (1 + |w|²)/2")
}

// toGaussians takes the fewest Gaussians that meet the tolerance or, failing that, the best of at most so many.
func toGaussians(most int) replacer {
	return func(c *converter, k int) (replacement, error) {
		sigmoid, err := c.sigmoid(k)
		if err != nil {
			return replacement{}, err
		}
		sides, err := Sides(sigmoid, c.x, c.placement)
		if err != nil {
			return replacement{}, err
		}
		var chosen Match
		for match := range Matches(sides, most) {
			chosen = match
			if match.Error <= c.tolerance {
				break
			}
		}
		return chosen.replacement(), nil
	}
}

func (m Match) replacement() replacement {
	block := unit.Block{Kind: unit.Multiscale, Units: len(m.Scales), Inputs: len(m.Centre), Params: slices.Clone(m.Centre)}
	if block.Units == 1 {
		block.Kind = unit.SphericalGaussian
	}
	for _, scale := range m.Scales {
		block.Params = append(block.Params, math.Sqrt(scale)) // The field is μ, and the scale is μ².
	}
	r := replacement{block: block, heights: m.Heights, bound: m.Bound(m.Radial), matchError: m.Error}
	if m.Mirrored {
		return r.complement()
	}
	return r
}

// leastGap keeps a sigmoid's height, which is about 1/(4·gap), far from overflow. At
// that gap it is within 4e-22 of the Gaussian's own value everywhere, so it meets any tolerance.
const leastGap = 1e-22

func toSigmoid(c *converter, k int) (replacement, error) {
	b, at := c.network.Unit(k)
	shape := b.Kind.Shape(b, at)
	weight := math.Abs(shape.Weights[0])
	differs := func(w float64) bool { return math.Abs(w) != weight }
	if !shape.Radial() || slices.ContainsFunc(shape.Weights, differs) {
		return replacement{}, errors.New("it is not a Gaussian with one width along every axis of the sphere")
	}
	gaussian := Gaussian{Height: 1, Scale: weight * weight / 2, Centre: shape.Centre}

	// A converted Gaussian can have a huge weight and be tiny on all rows. Its tolerance is a share of its height there.
	heightOnRows := 1.0
	if c.x.Cols > 0 {
		nearest := floats.Min(shape.Coordinates(c.x))
		heightOnRows = min(shape.Profile(nearest), 1)
	}
	gap := max(c.tolerance*heightOnRows, leastGap)
	height, sigmoid, bound, err := gaussian.Sigmoid(LogCFor(gap))
	if err != nil {
		return replacement{}, err
	}
	return replacement{block: oneUnit(unit.Sigmoid, sigmoid.W, sigmoid.Theta), heights: []float64{height}, bound: bound}, nil
}
