package plot

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/experiments"
	"basislab/models"
	"basislab/models/dense"
	"basislab/models/unit"
)

// Unit is one hidden unit, with its part in the output.
type Unit struct {
	// Number is its rank by share of the output, from 1. Index is its place in the network, from 0.
	Number int
	Index  int

	Kind  unit.Kind
	Shape unit.Shape
	// Weights has one weight for each output, and WeightNorm is its length.
	Weights    []float64
	WeightNorm float64
	// UnitDigest describes it on the training rows.
	experiments.UnitDigest
}

// UnitRef identifies a unit in every plot.
type UnitRef struct {
	Number int    `json:"number"`
	Kind   string `json:"kind"`
	Label  string `json:"label"`
	Family string `json:"family" enum:"sigmoid,gaussian,ridge,other"`
	Radial bool   `json:"radial"`
	// Share is the deviation of its contribution, over the sum of all units'.
	Share Float `json:"share"`
}

// Ref identifies the unit.
func (u Unit) Ref() UnitRef {
	ref := RefOfKind(u.Kind)
	ref.Number = u.Number
	ref.Radial = u.Shape.Radial()
	ref.Share = u.Share
	return ref
}

// RefOfKind gives no number and no share.
func RefOfKind(kind unit.Kind) UnitRef {
	return UnitRef{Kind: kind.Name(), Label: kind.Label(), Family: kind.Family()}
}

// RankUnits lists a network's units by their share of the output, the largest first. digests is in the network's order.
func RankUnits(network models.Network, digests []experiments.UnitDigest) []Unit {
	shares := make([]float64, network.Units())
	for k, digest := range digests {
		shares[k] = float64(digest.Share)
	}
	units := make([]Unit, network.Units())
	for k, number := range models.RanksOf(shares) {
		block, at := network.Unit(k)
		weights := network.CentredWeights(k)
		units[number-1] = Unit{
			Number:     number,
			Index:      k,
			Kind:       block.Kind,
			Shape:      block.Kind.Shape(block, at),
			Weights:    weights,
			WeightNorm: floats.Norm(weights, 2),
			UnitDigest: digests[k],
		}
	}
	return units
}

// Effects says how much the unit shapes the output at each point of an evaluation:
//
//	radial:  ‖v‖·|φ − rest|
//	ridge:   ‖v‖·|φ(z + stride) − φ(z − stride)|/2
//
// with v its output weights. So a radial unit counts where it departs from rest, and a ridge unit across its step,
// not on the plateaus to either side.
func (u Unit) Effects(on Evaluation) []float64 {
	effects := make([]float64, on.Values.Cols)
	if u.Shape.Radial() {
		for r, value := range on.Values.Row(u.Index) {
			effects[r] = u.WeightNorm * math.Abs(value-float64(u.Rest))
		}
		return effects
	}
	stride := float64(u.Stride)
	for r, z := range on.Coordinates.Row(u.Index) {
		rise := u.Shape.Profile(z+stride) - u.Shape.Profile(z-stride)
		effects[r] = u.WeightNorm * math.Abs(rise) / 2
	}
	return effects
}

// Evaluation is a network's units at some points. Both matrices are units × points.
type Evaluation struct {
	Values dense.Matrix
	// Coordinates holds each unit's distance or projection.
	Coordinates dense.Matrix
}

// Evaluate takes raw values through a network over the model's features. It works a
// block at a time, since a wide table's features at all the points would take gigabytes.
func Evaluate(m *models.Model, network models.Network, raw dense.Matrix) Evaluation {
	shapes := make([]unit.Shape, network.Units())
	for k := range shapes {
		block, at := network.Unit(k)
		shapes[k] = block.Kind.Shape(block, at)
	}
	e := Evaluation{
		Values:      dense.New(network.Units(), raw.Cols),
		Coordinates: dense.New(network.Units(), raw.Cols),
	}
	for from, to := range dense.Blocks(raw.Cols) {
		x := m.Features(raw.ColRange(from, to))
		e.Values.ColRange(from, to).Copy(network.Values(x))
		for k, shape := range shapes {
			copy(e.Coordinates.Row(k)[from:], shape.Coordinates(x))
		}
	}
	return e
}

// Outline traces a ridge unit's midline, or where a radial unit falls to half of the height that it reaches within the
// grid. It overwrites coordinates, the unit's distance or projection at each point of a square grid.
func Outline(shape unit.Shape, coordinates []float64, size int) Segments {
	const (
		// A unit that stays below this height lies out of the grid's reach.
		leastPeak = 0.02
		// At this distance, in widths, a bump has died away. A unit that is higher there is a bowl, with no half height.
		farAway = 100
	)
	if !shape.Radial() {
		return ZeroContour(coordinates, nil, size)
	}
	peak := shape.Profile(floats.Min(coordinates))
	if peak < leastPeak || shape.Profile(farAway) > peak {
		return nil
	}
	aboveHalf := coordinates
	for r, distance := range coordinates {
		aboveHalf[r] = shape.Profile(distance) - peak/2
	}
	return ZeroContour(aboveHalf, nil, size)
}
