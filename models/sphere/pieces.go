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

// piece stands in for one unit: constant + Σ heights·block.
type piece struct {
	block    unit.Block
	heights  []float64
	constant float64
	// bound is the most by which it differs from the unit on the sphere, and miss is the [Match.Error] of its Gaussians.
	bound, miss float64
}

// weighted returns the piece as a network, in place of a unit that has these output weights.
func (p piece) weighted(inputs int, weights []float64) models.Network {
	outer := dense.New(len(weights), len(p.heights))
	outer.AddProduct(1, dense.From(len(weights), 1, weights), dense.From(1, len(p.heights), p.heights))
	n := models.NewNetwork(inputs, len(weights)).With(p.block, outer)
	n.Bias = scaled(p.constant, weights)
	return n
}

// oneUnit makes a block of one unit from its vector and its single numbers.
func oneUnit(kind unit.Kind, vector []float64, numbers ...float64) unit.Block {
	return unit.Block{Kind: kind, Units: 1, Inputs: len(vector), Params: slices.Concat(vector, numbers)}
}

func (c *converter) sigmoid(k int) (Ridge, error) {
	unit, ok := SigmoidOf(c.network, k)
	if !ok {
		return unit, errors.New("it is not a sigmoid")
	}
	if unit.Norm() == 0 {
		return unit, ErrNoCentre
	}
	return unit, nil
}

func toRadial(c *converter, k int) (piece, error) {
	u, err := c.sigmoid(k)
	if err != nil {
		return piece{}, err
	}
	r, err := u.Radial()
	return piece{block: oneUnit(unit.RadialSigmoid, r.Centre, r.Lambda, r.LogC), heights: []float64{1}}, err
}

func toDummy(c *converter, k int) (piece, error) {
	u, err := c.sigmoid(k)
	if err != nil {
		return piece{}, err
	}
	if _, v, exists := u.Dummy(); exists {
		return piece{block: oneUnit(unit.DummySigmoid, u.W, v[0]), heights: []float64{1}}, nil
	}
	if _, v, exists := u.Mirror().Dummy(); exists {
		return piece{block: oneUnit(unit.DummySigmoid, u.Mirror().W, v[0]), heights: []float64{-1}, constant: 1}, nil
	}
	return piece{}, errors.New("a dummy input exists only where |θ| ≥ (1 + |w|²)/2")
}

// toGaussians takes the fewest Gaussians that meet the tolerance or, failing that, the best of at most so many.
func toGaussians(most int) func(*converter, int) (piece, error) {
	return func(c *converter, k int) (piece, error) {
		unit, err := c.sigmoid(k)
		if err != nil {
			return piece{}, err
		}
		sides, err := Sides(unit, c.x, c.placement)
		if err != nil {
			return piece{}, err
		}
		var match Match
		for match = range Matches(sides, most) {
			if match.Error <= c.tolerance {
				break
			}
		}
		return match.piece(), nil
	}
}

func (m Match) piece() piece {
	block := unit.Block{Kind: unit.Multiscale, Units: len(m.Scales), Inputs: len(m.Centre), Params: slices.Clone(m.Centre)}
	if block.Units == 1 {
		block.Kind = unit.SphericalGaussian
	}
	for _, scale := range m.Scales {
		block.Params = append(block.Params, math.Sqrt(scale))
	}
	p := piece{block: block, heights: m.Heights, bound: m.Bound(m.Radial), miss: m.Error}
	if m.Mirrored {
		p.heights = scaled(-1, p.heights)
		p.constant = 1
	}
	return p
}

// leastGap keeps a sigmoid's height, which is about 1/(4·gap), far from overflow. At
// that gap it is within 4e-22 of the Gaussian's own value everywhere, so it meets any tolerance.
const leastGap = 1e-22

func toSigmoid(c *converter, k int) (piece, error) {
	b, at := c.network.Unit(k)
	shape := b.Kind.Shape(b, at)
	width := math.Abs(shape.Weights[0])
	if !shape.Radial() || slices.ContainsFunc(shape.Weights, func(w float64) bool { return math.Abs(w) != width }) {
		return piece{}, errors.New("it is not a Gaussian with one width along every axis of the sphere")
	}
	g := Gaussian{1, width * width / 2, shape.Centre}
	// A converted Gaussian can have a huge weight and be tiny on all rows. Its tolerance is a share of its height there.
	reached := 1.0
	if c.x.Cols > 0 {
		reached = min(shape.Profile(floats.Min(shape.Coordinates(c.x))), 1)
	}
	height, u, bound, err := g.Sigmoid(LogCFor(max(c.tolerance*reached, leastGap)))
	if err != nil {
		return piece{}, err
	}
	return piece{block: oneUnit(unit.Sigmoid, u.W, u.Theta), heights: []float64{height}, bound: bound}, nil
}
