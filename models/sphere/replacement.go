package sphere

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
	"basislab/models/match"
	"basislab/models/unit"
)

// replacement stands in for one unit: constant + Σ heights·units. That of a constant unit has no block.
type replacement struct {
	blocks []unit.Block
	// heights has an entry for each unit of the blocks.
	heights  []float64
	constant float64
	// bound is the most by which it differs from the unit on the sphere.
	bound float64
	// matchError is the [match.Match.Error] of its Gaussians, and 0 for the other forms.
	matchError float64
}

// replacer gives the replacement of unit k, or the reason why there is none. [ErrNoCentre] says that the unit is constant.
type replacer func(r *rewriter, k int) (replacement, error)

func (r *replacement) add(b unit.Block, heights ...float64) {
	r.blocks = append(r.blocks, b)
	r.heights = append(r.heights, heights...)
}

// singleUnit is a replacement by one unit of height 1.
func singleUnit(kind unit.Kind, vector []float64, numbers ...float64) replacement {
	var r replacement
	r.add(oneUnit(kind, vector, numbers...), 1)
	return r
}

// oneUnit makes a block of one unit from its first vector and the numbers that follow it.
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
	products := dense.New(len(weights), len(r.heights))
	products.AddProduct(1, dense.From(len(weights), 1, weights), dense.RowVector(r.heights))
	return models.Network{Inputs: inputs, Blocks: r.blocks, Weights: products, Bias: dense.Scaled(r.constant, weights)}
}

// ridgeUnit is one of a network's ridge units, with its arguments.
type ridgeUnit struct {
	match.Unit
	gate, up Ridge
	// place is its index among the ridge units.
	place int
}

func (r *rewriter) ridgeUnit(k int) (ridgeUnit, error) {
	place, found := slices.BinarySearchFunc(r.ridges.List, k, func(u match.Unit, k int) int { return cmp.Compare(u.Index, k) })
	if !found {
		return ridgeUnit{}, errors.New("it is not a sigmoid, nor a unit like the ReLU")
	}
	u := ridgeUnit{Unit: r.ridges.List[place], gate: RidgeAt(r.ridges.Gate, place), place: place}
	if u.IsGated {
		u.up = RidgeAt(*r.ridges.Up, place)
	} else if u.Norm == 0 {
		return u, ErrNoCentre
	}
	return u, nil
}

// toRadial gives φ(z₀ − λD), times y₀ − κD′ for a gated unit. A sigmoid's form has ln C = −z₀ in place of z₀.
func toRadial(r *rewriter, k int) (replacement, error) {
	u, err := r.ridgeUnit(k)
	if err != nil {
		return replacement{}, err
	}
	centre, rate, peak := u.gate.ByDistance()
	kind := u.Activation.Radial
	numbers := []float64{rate, peak}
	if u.IsGated {
		upCentre, upRate, upPeak := u.up.ByDistance()
		kind = u.Activation.RadialGated
		numbers = slices.Concat(numbers, upCentre, []float64{upRate, upPeak})
	}
	if u.Activation.HasAlpha() {
		numbers = append(numbers, u.Alpha)
	}
	if kind == unit.RadialSigmoid {
		numbers = []float64{rate, -peak}
	}
	return singleUnit(kind, centre, numbers...), nil
}

func toDummy(r *rewriter, k int) (replacement, error) {
	u, err := r.ridgeUnit(k)
	if err != nil {
		return replacement{}, err
	}
	if _, v, ok := u.gate.Dummy(); ok {
		return singleUnit(unit.DummySigmoid, u.gate.W, v[0]), nil
	}
	mirror := u.gate.Mirror()
	if _, v, ok := mirror.Dummy(); ok {
		return singleUnit(unit.DummySigmoid, mirror.W, v[0]).complement(), nil
	}
	return replacement{}, errors.New("a dummy input exists only where |θ| ≥ (1 + |w|²)/2")
}

// toGaussians writes the Gaussians that were matched to the unit.
func toGaussians(r *rewriter, k int) (replacement, error) {
	u, err := r.ridgeUnit(k)
	if err != nil {
		return replacement{}, err
	}
	matched := r.matches[u.place]
	centre := u.gate.CentreOf(matched.Sum)
	gaussians := matched.Gaussians(u.Unit)
	var heights, mus []float64
	for j, scale := range gaussians.Scales {
		heights = append(heights, gaussians.Heights[j]*math.Exp(scale*gaussians.Nearest))
		mus = append(mus, math.Sqrt(scale))
	}

	found := replacement{bound: matched.Bound(u.Unit), matchError: matched.Error}
	if u.IsGated {
		found.bound *= math.Abs(u.up.Theta) + u.up.Norm()
		found.add(oneUnit(unit.Linear, u.up.W, u.up.Theta), matched.Constant)
		for j, mu := range mus {
			numbers := slices.Concat([]float64{mu}, u.up.W, []float64{u.up.Theta})
			found.add(oneUnit(unit.GatedGaussian, centre, numbers...), heights[j])
		}
		return found, nil
	}
	found.constant = matched.Constant
	if len(mus) == 1 {
		found.add(oneUnit(unit.SphericalGaussian, centre, mus...), heights...)
	} else if len(mus) > 1 {
		params := slices.Concat(centre, mus)
		found.add(unit.Block{Kind: unit.Multiscale, Units: len(mus), Inputs: len(centre), Params: params}, heights...)
	}
	return found, nil
}

// leastGap keeps a sigmoid's height, which is about 1/(4·gap), far from overflow. At
// that gap it is within 4e-22 of the Gaussian's own value everywhere, so it meets any tolerance.
const leastGap = 1e-22

func toSigmoid(r *rewriter, k int) (replacement, error) {
	b, at := r.network.Unit(k)
	shape := b.Kind.Shape(b, at)
	weight := math.Abs(shape.Weights[0])
	differs := func(w float64) bool { return math.Abs(w) != weight }
	if !shape.Radial() || slices.ContainsFunc(shape.Weights, differs) {
		return replacement{}, errors.New("it is not a Gaussian with one width along every axis of the sphere")
	}
	gaussian := Gaussian{Height: 1, Scale: weight * weight / 2, Centre: shape.Centre}

	// A converted Gaussian can have a huge weight and be tiny on all rows. Its tolerance is a share of its height there.
	heightOnRows := 1.0
	if r.x.Cols > 0 {
		nearest := floats.Min(shape.Coordinates(r.x))
		heightOnRows = min(shape.Profile(nearest), 1)
	}
	gap := max(r.Matcher(&r.form).Tolerance*heightOnRows, leastGap)
	height, sigmoid, bound, err := gaussian.Sigmoid(LogCFor(gap))
	if err != nil {
		return replacement{}, err
	}
	found := replacement{bound: bound}
	found.add(oneUnit(unit.Sigmoid, sigmoid.W, sigmoid.Theta), height)
	return found, nil
}
